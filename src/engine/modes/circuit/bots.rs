//! Circuit's bots. Each tries a few ways of holding the keys on a copy of its worm, each followed
//! by plain steering along the route, and takes the one that gets furthest.

use super::round::SHOT_SPEED;
use super::{Guidance, HANDLING, Racer, Round, Slick};
use crate::engine::core::WormId;
use crate::engine::core::geometry::{Point, Segment};
use crate::engine::core::keys::Keys;
use crate::engine::core::random::KeyedRng;
use crate::engine::core::units::{Px, Tick};
use crate::engine::modes::driving::bot_steering::{KeyPlan, advance_along, keys_towards};
use crate::engine::modes::driving::paths::{self, PathGrid};
use crate::engine::modes::driving::{CollisionMap, RADIUS, Worm};
use crate::engine::simulation::Simulation;
use crate::engine::simulation::bots::{Level, PlanRequest};
use std::collections::BTreeMap;

/// A bot that makes no progress for this long looks for another way to its checkpoint.
const STUCK_TICKS: Tick = 100;
/// The most cells that the search for a detour looks at.
const DETOUR_EFFORT: u32 = 20_000;
/// A bot on a detour plans this often.
const DETOUR_REACTION_TICKS: Tick = 4;

/// What a [`Level`] means in Circuit.
struct Skill {
    /// How long the bot follows a plan before it makes another.
    reaction: Tick,
    /// How far the bot looks ahead.
    foresight: Tick,
    /// The bot lets go of the gas above this speed.
    speed_limit: Px,
    /// The most that chance adds to a plan's score, in px of progress.
    noise_px: u32,
    /// How many of its chances to fire or drop oil the bot takes.
    weapon_percent: u32,
    /// The bot fires if it would miss by less than this.
    aim_tolerance: Px,
    avoids_oil: bool,
}

impl Skill {
    fn of(level: Level) -> Skill {
        match level {
            Level::Easy => Skill {
                reaction: 14,
                foresight: 30,
                speed_limit: Px::per_tick(245),
                noise_px: 20,
                weapon_percent: 6,
                aim_tolerance: Px::new(70),
                avoids_oil: false,
            },
            Level::Normal => Skill {
                reaction: 12,
                foresight: 36,
                speed_limit: Px::per_tick(325),
                noise_px: 8,
                weapon_percent: 15,
                aim_tolerance: Px::new(40),
                avoids_oil: true,
            },
            Level::Hard => Skill {
                reaction: 8,
                foresight: 44,
                speed_limit: Px::per_tick(600),
                noise_px: 1,
                weapon_percent: 40,
                aim_tolerance: Px::new(16),
                avoids_oil: true,
            },
        }
    }
}

/// What the bots of one race remember.
#[derive(Default)]
pub struct BotState {
    bots: BTreeMap<WormId, RaceBot>,
}

#[derive(Default)]
struct RaceBot {
    plan: KeyPlan,
    /// The furthest that the bot has come along the route, in the units of [`Px`].
    furthest: i64,
    /// The tick of the bot's last progress, or 0 before its first plan.
    progressed_at: Tick,
    detour: Option<Detour>,
    searches_again_at: Tick,
}

/// A way to the next gate for a bot that is stuck, or that has missed the gate.
struct Detour {
    /// How many gates the bot had passed when the way was found.
    passed: u32,
    /// The waypoints, with the gate first.
    way: Vec<Point>,
}

impl BotState {
    pub(super) fn plan(&mut self, round: &Round, PlanRequest { bot: id, level, mut rng, .. }: PlanRequest) -> Tick {
        let bot = self.bots.entry(id).or_default();
        let racer = round.racer(id);
        bot.update_detour(round, racer);
        if let Some(keys) = bot.follow_detour(round, racer) {
            bot.plan = KeyPlan { keys, turn_for: DETOUR_REACTION_TICKS, from: round.tick() };
            return DETOUR_REACTION_TICKS;
        }
        let skill = Skill::of(level);
        bot.plan = choose_plan(round, racer, &skill, &mut rng);
        if racer.is_racing() && rng.between(1..=100) <= skill.weapon_percent {
            bot.plan = bot.plan.with(weapon_key(round, racer, skill.aim_tolerance).without(racer.worm.keys()));
        }
        skill.reaction
    }

    pub(super) fn keys(&self, bot: WormId, tick: Tick) -> Keys {
        // Every bot is on the gas from the start, whenever its first plan is due.
        self.bots.get(&bot).map_or(Keys::GAS, |bot| bot.plan.keys_at(tick))
    }
}

impl RaceBot {
    fn note_progress(&mut self, distance: i64, tick: Tick) {
        self.furthest = distance;
        self.progressed_at = tick;
    }

    /// Ends a detour whose gate has been passed, and searches for one if the route will not do.
    fn update_detour(&mut self, round: &Round, racer: &Racer) {
        let track = round.track();
        let tick = round.tick();
        let distance = track.route.distance(racer.route_index, racer.worm.at);
        if distance > self.furthest + i64::from(RADIUS.0) || self.progressed_at == 0 {
            self.note_progress(distance, tick.max(1));
        }
        if self.detour.as_ref().is_some_and(|detour| detour.passed != racer.passed) {
            self.detour = None;
            self.note_progress(distance, tick);
        }
        let is_stuck = tick > self.progressed_at + STUCK_TICKS;
        let has_missed_gate = matches!(racer.guidance(track), Some((Guidance::MissedCheckpoint, _)))
            || racer.route_index > track.route.index_of_gate(racer.passed) + 3;
        if is_stuck || (has_missed_gate && self.detour.is_none() && tick >= self.searches_again_at) {
            let mut effort = DETOUR_EFFORT;
            let cost = |at| paths::driving_cost(&track.terrain, at);
            let way = paths::find(track.gate(racer.passed).middle, racer.worm.at, PathGrid::Fine, &mut effort, cost);
            self.detour = way.map(|way| Detour { passed: racer.passed, way });
            self.note_progress(distance, tick);
            self.searches_again_at = tick + STUCK_TICKS;
        }
    }

    /// Moves on along the detour, if there is one, and returns the keys that follow it.
    fn follow_detour(&mut self, round: &Round, racer: &Racer) -> Option<Keys> {
        let way = &mut self.detour.as_mut()?.way;
        let worm = &racer.worm;
        let waypoints_before = way.len();
        let mut target = advance_along(way, worm.at, &round.track().terrain);
        if way.len() < waypoints_before {
            self.progressed_at = round.tick();
        }
        if way.len() == 1 {
            // The way ends on the gate, which must be crossed, so the bot aims beyond it.
            let forward = round.track().gate(racer.passed).forward;
            let direction = if (target - worm.at).along(forward) < Px::ZERO { -1 } else { 1 };
            target = target + forward.times(RADIUS * 2 * direction);
        }
        let keys = keys_towards(worm, &HANDLING, target);
        Some(if worm.speed() > HANDLING.top_speed / 2 { keys.without(Keys::GAS) } else { keys })
    }
}

/// Scores a few ways of holding the keys until the bot's next plan, and returns the best.
fn choose_plan(round: &Round, racer: &Racer, skill: &Skill, rng: &mut KeyedRng) -> KeyPlan {
    let held = racer.worm.keys();
    // The limit is a little higher while the gas is down, so that the pedal does not flutter.
    let speed_limit = if held.has(Keys::GAS) { skill.speed_limit + skill.speed_limit / 12 } else { skill.speed_limit };
    let fastest_pedal = if racer.worm.speed() < speed_limit { Keys::GAS } else { Keys::NONE };

    let short_turn = skill.reaction / 2;
    let turn = |keys, turn_for| KeyPlan { keys, turn_for, from: round.tick() };
    let straight = turn(Keys::NONE, 0);
    let left = turn(Keys::LEFT, skill.reaction);
    let right = turn(Keys::RIGHT, skill.reaction);
    let turns = [straight, turn(Keys::LEFT, short_turn), turn(Keys::RIGHT, short_turn), left, right];
    let mut plans = turns.map(|plan| plan.with(fastest_pedal)).to_vec();
    for plan in [left, straight, right] {
        plans.push(plan.with(Keys::BRAKE));
        if fastest_pedal != Keys::NONE {
            plans.push(plan);
        }
    }

    let score = |&plan: &KeyPlan| {
        // Fewer changes of keys look better, and cost fewer bytes.
        let changes = i64::from(plan.keys != held) + i64::from(plan.turn_for == short_turn);
        let noise_sixteenths = i64::from(rng.between(0..=skill.noise_px * 16));
        let changes_sixteenths = changes * i64::from(32 + 8 * skill.noise_px);
        simulated_progress(round, racer, plan, skill) + ((noise_sixteenths - changes_sixteenths) << 12)
    };
    plans.into_iter().max_by_key(score).unwrap_or_default()
}

/// How far along the route a plan gets, less the cost of what it meets on the way, in the units of [`Px`].
fn simulated_progress(round: &Round, racer: &Racer, plan: KeyPlan, skill: &Skill) -> i64 {
    let track = round.track();
    let is_near = |at: Point| at.is_within(HANDLING.top_speed * skill.foresight as i32, racer.worm.at);
    let slicks: Vec<&Slick> = round.state.slicks.iter().filter(|slick| skill.avoids_oil && is_near(slick.at)).collect();
    let others = round.racers().iter().filter(|other| other.id != racer.id && other.is_racing());
    let others: Vec<&Worm> = others
        .map(|other| &other.worm)
        .filter(|other| other.at.is_within(RADIUS * 12, racer.worm.at))
        .take(6)
        .collect();

    let mut worm = racer.worm;
    let mut route_index = racer.route_index;
    let mut cost = Px::ZERO;
    for ticks in 0..skill.foresight {
        if ticks < skill.reaction {
            worm.hold(plan.keys_at(plan.from + ticks));
        } else if ticks % 2 == 0 {
            route_index = track.route.nearest_index(route_index, worm.at);
            let target = track.route.point(route_index + 2 + worm.speed().max(Px::ZERO).floor() / 2);
            worm.hold(keys_towards(&worm, &HANDLING, target));
        }
        if let Some(hit) = worm.drive(&HANDLING, &track.terrain) {
            cost += Px::ONE + hit.speed * 6;
        }
        let is_met = |other: &&Worm| (other.at + other.velocity.scaled(ticks.into(), 1)).is_within(RADIUS * 2, worm.at);
        if ticks < 24 && others.iter().any(is_met) {
            cost += Px::ONE;
        }
        if slicks.iter().any(|slick| slick.at.is_within(Slick::RADIUS + RADIUS, worm.at)) {
            cost += Px::new(8);
        }
    }
    route_index = track.route.nearest_index(route_index, worm.at);
    let momentum = worm.velocity.along(track.route.forward(route_index + 2)) * 14;
    track.route.distance(route_index, worm.at) + i64::from((momentum - cost).0)
}

/// The key of the weapon that would hit a rival now, if any would.
fn weapon_key(round: &Round, racer: &Racer, aim_tolerance: Px) -> Keys {
    let worm = &racer.worm;
    let forward = Point::unit(worm.heading);
    let rivals = || round.racers().iter().filter(|other| other.side != racer.side && other.is_racing());
    let is_in_line_of_fire = |rival: &Racer| {
        let closing = forward.times(SHOT_SPEED) - rival.worm.velocity;
        Segment { from: Point::default(), to: closing.scaled(22, 1) }.is_within(aim_tolerance, rival.worm.at - worm.at)
            && round.tick() >= rival.immune_until
            && round.track().terrain.is_in_sight(worm.at, rival.worm.at)
    };
    let behind = Segment { from: worm.at - forward.times(RADIUS * 5), to: worm.at - forward.times(RADIUS * 16) };
    if racer.shots > 0 && rivals().any(is_in_line_of_fire) {
        Keys::FIRE
    } else if racer.oil > 0 && rivals().any(|rival| behind.is_within(RADIUS * 2, rival.worm.at)) {
        Keys::OIL
    } else {
        Keys::NONE
    }
}
