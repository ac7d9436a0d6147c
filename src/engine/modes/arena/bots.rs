//! Arena's bots. They know the arena and its pick-ups, as the minimap shows them, but of an enemy
//! only what they have seen, or felt from being hit.

use super::{Blocks, Fighter, FloorPlan, HANDLING, PickUp, Round, TILE, Weapon};
use crate::engine::core::WormId;
use crate::engine::core::geometry::{Point, Segment};
use crate::engine::core::keys::Keys;
use crate::engine::core::random::KeyedRng;
use crate::engine::core::units::{Angle, Px, TICKS_PER_SECOND, Tick};
use crate::engine::modes::driving::bot_steering::{KeyPlan, advance_along, keys_towards};
use crate::engine::modes::driving::paths::{self, PathGrid};
use crate::engine::modes::driving::{CollisionMap, Shot};
use crate::engine::simulation::Simulation;
use crate::engine::simulation::bots::{Level, PlanRequest};
use std::collections::BTreeMap;

/// A bot sees about as far as a player's screen reaches.
const VIEW_DISTANCE: Px = Px::new(520);
/// A bot goes after an enemy for this long since it last saw it.
const PURSUIT_TICKS: Tick = 7 * TICKS_PER_SECOND;
/// A bot knows where its attacker is for this long after being hit.
const ATTACKER_KNOWN_TICKS: Tick = 20;
/// A bot with this much health or less takes a health pick-up that is near.
const TOP_UP_HEALTH: u8 = 60;
/// The most tiles that the search for a way looks at.
const PATH_EFFORT: u32 = 8000;
/// A way that is older than this is searched again, since tiles may have broken.
const WAY_AGE_MAX: Tick = 2 * TICKS_PER_SECOND;

/// What a [`Level`] means in Arena.
struct Skill {
    /// How long the bot follows a plan before it makes another.
    reaction: Tick,
    /// The time from seeing an enemy to acting on it.
    attack_delay: Tick,
    /// How far the bot's aim can be off to each side, in tenths of a degree.
    aim_error: u32,
    /// How much of an enemy's motion the bot allows for.
    lead_percent: i64,
    /// How many of its chances to fire the bot takes.
    fire_percent: u32,
    /// The health below which the bot leaves a fight that it is losing.
    retreats_below: u8,
    /// How far the bot goes out of its way for a pick-up.
    pick_up_range: Px,
}

impl Skill {
    fn of(level: Level) -> Skill {
        match level {
            Level::Easy => Skill {
                reaction: 16,
                attack_delay: 42,
                aim_error: 130,
                lead_percent: 30,
                fire_percent: 55,
                retreats_below: 21,
                pick_up_range: Px::new(120),
            },
            Level::Normal => Skill {
                reaction: 11,
                attack_delay: 22,
                aim_error: 60,
                lead_percent: 70,
                fire_percent: 80,
                retreats_below: 31,
                pick_up_range: Px::new(330),
            },
            Level::Hard => Skill {
                reaction: 6,
                attack_delay: 4,
                aim_error: 8,
                lead_percent: 100,
                fire_percent: 100,
                retreats_below: 41,
                pick_up_range: Px::new(700),
            },
        }
    }
}

/// What the bots of one shoot-out remember.
#[derive(Default)]
pub struct BotState {
    bots: BTreeMap<WormId, ArenaBot>,
}

/// What one bot remembers of its current life.
#[derive(Default)]
struct ArenaBot {
    plan: KeyPlan,
    deaths: u32,
    sighting: Option<Sighting>,
    patrols_to: Option<Point>,
    /// The waypoints to the bot's goal, with the goal first.
    way: Vec<Point>,
    way_found_at: Tick,
}

/// Where an enemy was last seen.
#[derive(Clone, Copy)]
struct Sighting {
    enemy: WormId,
    at: Point,
    /// The tick since which the bot has had some enemy in view, with no long break.
    first_seen: Tick,
    last_seen: Tick,
}

impl BotState {
    pub(super) fn plan(&mut self, round: &Round, PlanRequest { bot: id, level, mut rng, .. }: PlanRequest) -> Tick {
        let bot = self.bots.entry(id).or_default();
        let me = round.fighter(id);
        let skill = Skill::of(level);
        if bot.deaths != me.deaths || !me.is_alive() {
            *bot = ArenaBot { deaths: me.deaths, ..ArenaBot::default() };
        }
        if me.is_alive() {
            bot.plan = KeyPlan { from: round.tick(), ..bot.choose_plan(round, me, &skill, &mut rng) };
        }
        skill.reaction
    }

    pub(super) fn keys(&self, bot: WormId, tick: Tick) -> Keys {
        self.bots.get(&bot).map_or(Keys::NONE, |bot| bot.plan.keys_at(tick))
    }
}

impl ArenaBot {
    /// Retreats, attacks, fetches a pick-up, pursues or patrols, whichever is the first to apply.
    fn choose_plan(&mut self, round: &Round, me: &Fighter, skill: &Skill, rng: &mut KeyedRng) -> KeyPlan {
        let here = me.worm.at;
        let visible = self.update_sighting(round, me);
        let has_noticed = self.sighting.is_some_and(|seen| round.tick() >= seen.first_seen + skill.attack_delay);
        let enemy = if has_noticed { visible } else { None };
        let nearest = |is_wanted: fn(PickUp) -> bool| {
            let pads = round.stocked_pads().filter(|pad| is_wanted(pad.pick_up));
            pads.map(|pad| pad.at).min_by_key(|at| at.distance(here))
        };
        let is_in_range = |at: &Point| at.is_within(skill.pick_up_range, here);
        let health = nearest(|pick_up| pick_up == PickUp::Health);
        // Running from an enemy who is nearly dead would be the greater risk.
        let is_losing = me.health < skill.retreats_below && enemy.is_none_or(|enemy| enemy.health > me.health);
        let goal = if is_losing && let Some(at) = health {
            at
        } else if let Some(enemy) = enemy {
            return attack(round, me, enemy, skill, rng);
        } else if me.health <= TOP_UP_HEALTH
            && let Some(at) = health.filter(is_in_range)
        {
            at
        } else if me.weapon == Weapon::Peashooter
            && let Some(at) = nearest(|pick_up| pick_up != PickUp::Health).filter(is_in_range)
        {
            at
        } else if let Some(seen) = self.sighting {
            seen.at
        } else {
            self.update_patrol(&round.blocks().plan, here, rng)
        };
        self.travel(round, me, goal, skill)
    }

    /// Remembers the enemy that is best to fight, and returns it if it is in view.
    fn update_sighting<'a>(&mut self, round: &'a Round, me: &Fighter) -> Option<&'a Fighter> {
        let here = me.worm.at;
        let tick = round.tick();
        let known = self.sighting.map(|seen| seen.enemy);
        let is_near_enemy = |other: &&Fighter| {
            other.is_alive() && other.side != me.side && other.worm.at.is_within(VIEW_DISTANCE, here)
        };
        let mut near: Vec<&Fighter> = round.fighters().iter().filter(is_near_enemy).collect();
        // Protected enemies come last, and the one already being fought counts as twice as near.
        near.sort_by_cached_key(|enemy| {
            (tick < enemy.protected_until, enemy.worm.at.distance(here) / if Some(enemy.id) == known { 2 } else { 1 })
        });
        let visible = near.into_iter().find(|enemy| round.blocks().is_in_sight(here, enemy.worm.at));
        let attacker = match me.last_hurt {
            Some((by, when)) if tick < when + ATTACKER_KNOWN_TICKS => Some(round.fighter(by)),
            _ => None,
        };
        if let Some(enemy) = visible.or(attacker) {
            let first_seen = match self.sighting {
                Some(seen) if tick < seen.last_seen + TICKS_PER_SECOND => seen.first_seen,
                _ => tick,
            };
            self.sighting = Some(Sighting { enemy: enemy.id, at: enemy.worm.at, first_seen, last_seen: tick });
        }
        let is_stale = |seen: Sighting| {
            tick > seen.last_seen + PURSUIT_TICKS
                || !round.fighter(seen.enemy).is_alive()
                || (tick > seen.last_seen && seen.at.is_within(TILE, here))
        };
        if self.sighting.is_some_and(is_stale) {
            self.sighting = None;
        }
        visible
    }

    /// Returns the point that the bot patrols to, choosing a new one once it is there.
    fn update_patrol(&mut self, plan: &FloorPlan, here: Point, rng: &mut KeyedRng) -> Point {
        let goal = match self.patrols_to {
            Some(goal) if !goal.is_within(TILE, here) => goal,
            _ => FloorPlan::middle(*rng.choose(&plan.floor_cells())),
        };
        self.patrols_to = Some(goal);
        goal
    }

    /// Drives towards `goal` around solid tiles, and shoots through weak ones where that is shorter.
    fn travel(&mut self, round: &Round, me: &Fighter, goal: Point, skill: &Skill) -> KeyPlan {
        let blocks = round.blocks();
        let leads_to_goal = self.way.first().is_some_and(|&end| FloorPlan::cell(end) == FloorPlan::cell(goal));
        if !leads_to_goal || round.tick() > self.way_found_at + WAY_AGE_MAX {
            let cost = |at: Point| match blocks.strength(FloorPlan::cell(at)) {
                0 => Some(if blocks.is_slow(at) { 3 } else { 1 }),
                Blocks::SOLID => None,
                _ => Some(6),
            };
            let mut effort = PATH_EFFORT;
            self.way = paths::find(goal, me.worm.at, PathGrid::Tiles(TILE), &mut effort, cost).unwrap_or(vec![goal]);
            self.way_found_at = round.tick();
        }
        let next = advance_along(&mut self.way, me.worm.at, blocks);
        let turn = turn_towards(me, next - me.worm.at, skill);
        if blocks.strength(FloorPlan::cell(next)) == 0 {
            turn.with(keys_towards(&me.worm, &HANDLING, next).without(Keys::TURNING))
        } else if is_aimed(me, next - me.worm.at, TILE / 3) {
            turn.with(Keys::FIRE)
        } else {
            turn
        }
    }
}

/// Turns to an enemy, keeps a good distance for the weapon, and fires when a shot could hit.
fn attack(round: &Round, me: &Fighter, enemy: &Fighter, skill: &Skill, rng: &mut KeyedRng) -> KeyPlan {
    let weapon = me.weapon.info();
    let offset = enemy.worm.at - me.worm.at;
    let distance = offset.length();
    // The bot aims where the enemy will be when a shot gets there, seen from where the bot will be once it has turned.
    let flight_ticks = i64::from(distance.0 / weapon.speed.0);
    let drift = (enemy.worm.velocity - me.worm.velocity).scaled(skill.reaction.into(), 2);
    let led_offset = offset + (enemy.worm.velocity.scaled(flight_ticks, 1) + drift).scaled(skill.lead_percent, 100);
    let error_tenths = rng.between(0..=2 * skill.aim_error) as i32 - skill.aim_error as i32;
    let aim = Point::default().moved(led_offset.direction() + Angle(Angle::degrees(1).0 / 10) * error_tenths, distance);
    // A radian is about 57 degrees.
    let tolerance = Shot::REACH + distance.scaled((skill.aim_error / 10 + weapon.spread_deg).into(), 57);

    let blocks = round.blocks();
    let stop = blocks.stops(Segment { from: me.worm.at, to: me.worm.at + led_offset }, Shot::RADIUS);
    let is_behind_solid = stop.is_some_and(|at| {
        blocks.touching(at, Shot::RADIUS * 2).any(|(cell, _)| blocks.strength(cell) == Blocks::SOLID)
    });
    let fires = is_aimed(me, aim, tolerance)
        && !is_behind_solid
        && distance < me.weapon.range()
        && round.tick() >= enemy.protected_until
        && rng.between(1..=100) <= skill.fire_percent;
    let best_distance = (me.weapon.range() / 2).min(Px::new(260));
    let pedal = if distance > best_distance || is_behind_solid {
        Keys::GAS
    } else if distance < best_distance / 2 {
        Keys::BRAKE
    } else {
        Keys::NONE
    };
    turn_towards(me, aim, skill).with(pedal).with(if fires { Keys::FIRE } else { Keys::NONE })
}

/// The turn that points a worm along `offset`.
fn turn_towards(me: &Fighter, offset: Point, skill: &Skill) -> KeyPlan {
    let turn = offset.direction() + -me.worm.heading;
    KeyPlan { keys: Keys::steering(turn.0), turn_for: HANDLING.ticks_to_turn(turn).min(skill.reaction), from: 0 }
}

/// Whether a shot fired now would pass within `tolerance` of the end of `offset`.
fn is_aimed(me: &Fighter, offset: Point, tolerance: Px) -> bool {
    let forward = Point::unit(me.worm.heading);
    offset.along(forward) > Px::ZERO && offset.along(forward.across()).abs() < tolerance
}
