//! Circuit's bots. They try a few ways of holding the keys on a copy of their worm, each followed
//! by plain chasing of the route, and take the one that gets furthest.

use super::round::SHOT_SPEED;
use super::{Guidance, HANDLING, Racer, Round, Slick};
use crate::engine::core::WormId;
use crate::engine::core::geometry::{Point, Segment};
use crate::engine::core::keys::Keys;
use crate::engine::core::random::KeyedRng;
use crate::engine::core::units::{Px, Tick};
use crate::engine::modes::driving::bot_steering::{KeyPlan, chase, next_waypoint};
use crate::engine::modes::driving::{CollisionMap, RADIUS, Worm, paths};
use crate::engine::simulation::Simulation;
use crate::engine::simulation::bots::{Level, PlanRequest};
use std::collections::BTreeMap;

/// With no progress for this long, a bot looks for another way to its checkpoint.
const PATIENCE: Tick = 100;
const DETOUR_EFFORT: u32 = 20_000;

struct Skill {
    reaction: Tick,
    foresight: Tick,
    /// It lifts off above this speed.
    nerve: Px,
    /// How much chance sways its choice, in px of progress.
    whim: u32,
    /// Out of 100 chances to fire or drop oil.
    aggression: u32,
    /// It fires if it would miss by less than this.
    aim: Px,
    minds_oil: bool,
}

impl Skill {
    fn of(level: Level) -> Skill {
        let (reaction, foresight, nerve_px_s, whim, aggression, aim_px) = match level {
            Level::Easy => (14, 30, 245, 20, 6, 70),
            Level::Normal => (12, 36, 325, 8, 15, 40),
            Level::Hard => (8, 44, 600, 1, 40, 16),
        };
        Skill {
            reaction,
            foresight,
            nerve: Px::per_tick(nerve_px_s),
            whim,
            aggression,
            aim: Px::new(aim_px),
            minds_oil: level != Level::Easy,
        }
    }
}

#[derive(Default)]
struct RaceBot {
    plan: KeyPlan,
    /// The furthest that it has come, and when.
    record: (i64, Tick),
    /// A way to the gate after that many, its end first.
    detour: Option<(u32, Vec<Point>)>,
    searches_again_at: Tick,
}

#[derive(Default)]
pub struct BotState(BTreeMap<WormId, RaceBot>);

impl BotState {
    pub(super) fn plan(&mut self, round: &Round, PlanRequest { bot, level, mut rng, .. }: PlanRequest) -> Tick {
        let (mind, racer, skill) = (self.0.entry(bot).or_default(), round.racer(bot), Skill::of(level));
        if let Some(keys) = mind.detour_keys(round, racer) {
            mind.plan = KeyPlan { keys, turn_for: 4, from: round.tick() };
            return 4;
        }
        mind.plan = choose(round, racer, &skill, &mut rng);
        if racer.is_racing() && rng.between(1..=100) <= skill.aggression {
            mind.plan = mind.plan.with(weapon(round, racer, skill.aim).without(racer.worm.keys()));
        }
        skill.reaction
    }

    pub(super) fn keys(&self, bot: WormId, tick: Tick) -> Keys {
        // All are on the gas from the start, whenever their turn to think comes.
        self.0.get(&bot).map_or(Keys::GAS, |mind| mind.plan.keys_at(tick))
    }
}

impl RaceBot {
    /// None while the route will do.
    fn detour_keys(&mut self, round: &Round, racer: &Racer) -> Option<Keys> {
        let (track, worm, tick) = (round.track(), &racer.worm, round.tick());
        let come = track.route.distance(racer.nearest, worm.at);
        if come > self.record.0 + i64::from(RADIUS.0) || self.record.1 == 0 {
            self.record = (come, tick.max(1));
        }
        self.detour.take_if(|(passed, _)| *passed != racer.passed).inspect(|_| self.record = (come, tick));
        let has_missed = matches!(racer.guidance(track), Some((Guidance::MissedCheckpoint, _)))
            || racer.nearest > track.route.index_of_gate(racer.passed) + 3;
        if tick > self.record.1 + PATIENCE || (has_missed && self.detour.is_none() && tick >= self.searches_again_at) {
            let gate = track.gate(racer.passed);
            let cost = |at| paths::driving_cost(&track.terrain, at);
            let way = paths::find([gate.middle, worm.at], paths::Grid::Fine, &mut { DETOUR_EFFORT }, cost);
            self.detour = way.map(|way| (racer.passed, way));
            (self.record, self.searches_again_at) = ((come, tick), tick + PATIENCE);
        }
        let (_, way) = self.detour.as_mut()?;
        let (left, next) = (way.len(), next_waypoint(way, worm.at, &track.terrain));
        if way.len() < left {
            self.record.1 = tick;
        }
        // The way ends on the gate, which must be crossed.
        let forward = track.gate(racer.passed).forward;
        let beyond = forward.times(RADIUS * 2 * if (way[0] - worm.at).along(forward) < Px::ZERO { -1 } else { 1 });
        let keys = chase(worm, &HANDLING, if way.len() > 1 { next } else { way[0] + beyond });
        Some(if worm.speed() > HANDLING.top_speed / 2 { keys.without(Keys::GAS) } else { keys })
    }
}

fn choose(round: &Round, racer: &Racer, skill: &Skill, rng: &mut KeyedRng) -> KeyPlan {
    let held = racer.worm.keys();
    // It waits until it is well below its nerve, rather than flutter on the pedal.
    let nerve = if held.has(Keys::GAS) { skill.nerve + skill.nerve / 12 } else { skill.nerve };
    let most = if racer.worm.speed() < nerve { Keys::GAS } else { Keys::NONE };
    let (short, whole) = (skill.reaction / 2, skill.reaction);
    let turns = [(0, 0), (-1, short), (1, short), (-1, whole), (1, whole)].map(|turn| (turn, most));
    let slowing =
        [(-1, whole), (0, 0), (1, whole)].into_iter().flat_map(|turn| [(turn, Keys::BRAKE), (turn, Keys::NONE)]);
    let moves = turns.into_iter().chain(slowing.filter(|&(_, pedal)| pedal != most));
    let moves = moves.map(|((side, turn_for), pedal)| KeyPlan {
        keys: Keys::steering(side).with(pedal),
        turn_for,
        from: round.tick(),
    });
    let scored = moves.map(|plan| {
        // Calm hands look better, and cost fewer bytes.
        let changes = i64::from(plan.keys != held) + i64::from(plan.turn_for == short);
        let mood = i64::from(rng.between(0..=skill.whim * 16)) - changes * i64::from(32 + 8 * skill.whim);
        (try_out(round, racer, plan, skill) + (mood << 12), plan)
    });
    scored.max_by_key(|&(score, _)| score).map(|(_, plan)| plan).unwrap_or_default()
}

/// How far it gets, less what it meets on the way.
fn try_out(round: &Round, racer: &Racer, plan: KeyPlan, skill: &Skill) -> i64 {
    let (track, mut worm, mut nearest, mut cost) = (round.track(), racer.worm, racer.nearest, Px::ZERO);
    let is_near = |at: Point| at.is_within(HANDLING.top_speed * skill.foresight as i32, racer.worm.at);
    let slicks: Vec<&Slick> = round.state.slicks.iter().filter(|slick| skill.minds_oil && is_near(slick.at)).collect();
    let others = round.racers().iter().filter(|other| other.id != racer.id && other.is_racing());
    let others: Vec<&Worm> =
        others.map(|other| &other.worm).filter(|other| other.at.is_within(RADIUS * 12, worm.at)).take(6).collect();
    for ticks in 0..skill.foresight {
        if ticks < skill.reaction {
            worm.hold(plan.keys_at(plan.from + ticks));
        } else if ticks % 2 == 0 {
            nearest = track.route.follow(nearest, worm.at);
            worm.hold(chase(&worm, &HANDLING, track.route.point(nearest + 2 + worm.speed().max(Px::ZERO).floor() / 2)));
        }
        cost += worm.drive(&HANDLING, &track.terrain).map_or(Px::ZERO, |wall_hit| Px::ONE + wall_hit.speed * 6);
        let is_met = |other: &&Worm| (other.at + other.velocity.scaled(ticks.into(), 1)).is_within(RADIUS * 2, worm.at);
        cost += Px::ONE * i32::from(ticks < 24 && others.iter().any(is_met));
        cost += Px::new(8) * i32::from(slicks.iter().any(|slick| slick.at.is_within(Slick::RADIUS + RADIUS, worm.at)));
    }
    nearest = track.route.follow(nearest, worm.at);
    let momentum = worm.velocity.along(track.route.forward(nearest + 2)) * 14;
    track.route.distance(nearest, worm.at) + i64::from((momentum - cost).0)
}

fn weapon(round: &Round, racer: &Racer, aim: Px) -> Keys {
    let (worm, nose) = (&racer.worm, Point::unit(racer.worm.heading));
    let mut rivals = round.racers().iter().filter(|other| other.side != racer.side && other.is_racing());
    let is_in_the_line = |rival: &Racer| {
        let (offset, closing) = (rival.worm.at - worm.at, nose.times(SHOT_SPEED) - rival.worm.velocity);
        Segment { from: Point::default(), to: closing.scaled(22, 1) }.is_within(aim, offset)
            && round.tick() >= rival.immune_until
            && round.track().terrain.is_in_sight(worm.at, rival.worm.at)
    };
    let is_on_our_tail = |rival: &Racer| {
        Segment { from: worm.at - nose.times(RADIUS * 5), to: worm.at - nose.times(RADIUS * 16) }
            .is_within(RADIUS * 2, rival.worm.at)
    };
    if racer.shots > 0 && rivals.clone().any(is_in_the_line) {
        Keys::FIRE
    } else if racer.oil > 0 && rivals.any(is_on_our_tail) {
        Keys::OIL
    } else {
        Keys::NONE
    }
}
