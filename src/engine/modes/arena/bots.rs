//! Arena's bots. They know the arena and its pick-ups, as the minimap shows them, but of an enemy
//! only what they have seen, or felt from being hit.

use super::{Blocks, Fighter, FloorPlan, HANDLING, PickUp, Round, TILE, Tile, Weapon};
use crate::engine::core::WormId;
use crate::engine::core::geometry::{Point, Segment};
use crate::engine::core::keys::Keys;
use crate::engine::core::random::KeyedRng;
use crate::engine::core::units::{Angle, Px, TICKS_PER_SECOND, Tick};
use crate::engine::modes::driving::bot_steering::{KeyPlan, chase, next_waypoint};
use crate::engine::modes::driving::{CollisionMap, Shot, paths};
use crate::engine::simulation::Simulation;
use crate::engine::simulation::bots::{Level, PlanRequest};
use std::collections::BTreeMap;

/// About as far as a player's screen reaches.
const SIGHT: Px = Px::new(520);
const HUNTS_FOR: Tick = 7 * TICKS_PER_SECOND;
const PATH_EFFORT: u32 = 8000;

struct Skill {
    reaction: Tick,
    /// From seeing an enemy to acting on it.
    startle: Tick,
    /// To each side, in tenths of a degree.
    aim_error: u32,
    /// How much of an enemy's motion it allows for, in percent.
    lead: i64,
    /// Out of 100 chances to fire.
    trigger: u32,
    retreats_below: u8,
    /// How far it goes out of its way for a weapon.
    greed: Px,
}

impl Skill {
    fn of(level: Level) -> Skill {
        let (reaction, startle, aim_error, lead, trigger, retreats_below, greed_px) = match level {
            Level::Easy => (16, 42, 130, 30, 55, 21, 120),
            Level::Normal => (11, 22, 60, 70, 80, 31, 330),
            Level::Hard => (6, 4, 8, 100, 100, 41, 700),
        };
        Skill { reaction, startle, aim_error, lead, trigger, retreats_below, greed: Px::new(greed_px) }
    }
}

#[derive(Clone, Copy)]
struct Sighting {
    enemy: WormId,
    at: Point,
    first: Tick,
    last: Tick,
}

#[derive(Default)]
struct ArenaBot {
    plan: KeyPlan,
    deaths: u32,
    sighting: Option<Sighting>,
    patrols_to: Option<Point>,
    /// Its end first, and when it was found.
    way: (Vec<Point>, Tick),
}

#[derive(Default)]
pub struct BotState(BTreeMap<WormId, ArenaBot>);

impl BotState {
    pub(super) fn plan(&mut self, round: &Round, PlanRequest { bot, level, mut rng, .. }: PlanRequest) -> Tick {
        let (mind, me, skill) = (self.0.entry(bot).or_default(), round.fighter(bot), Skill::of(level));
        if mind.deaths != me.deaths || !me.is_alive() {
            *mind = ArenaBot { deaths: me.deaths, ..ArenaBot::default() };
        }
        if me.is_alive() {
            mind.plan = KeyPlan { from: round.tick(), ..mind.decide(round, me, &skill, &mut rng) };
        }
        skill.reaction
    }

    pub(super) fn keys(&self, bot: WormId, tick: Tick) -> Keys {
        self.0.get(&bot).map_or(Keys::NONE, |mind| mind.plan.keys_at(tick))
    }
}

impl ArenaBot {
    fn decide(&mut self, round: &Round, me: &Fighter, skill: &Skill, rng: &mut KeyedRng) -> KeyPlan {
        let (here, tick) = (me.worm.at, round.tick());
        let visible = self.look_around(round, me);
        let enemy = visible.filter(|_| self.sighting.is_some_and(|seen| tick >= seen.first + skill.startle));
        let nearest = |is_wanted: fn(PickUp) -> bool| {
            round
                .stocked_pads()
                .filter(|pad| is_wanted(pad.pick_up))
                .map(|pad| pad.at)
                .min_by_key(|at| at.distance(here))
        };
        let health = nearest(|pick_up| pick_up == PickUp::Health);
        // Turning one's back on an enemy who is nearly done for would be the greater risk.
        let is_losing = me.health < skill.retreats_below && enemy.is_none_or(|enemy| enemy.health > me.health);
        let weapon = nearest(|pick_up| pick_up != PickUp::Health)
            .filter(|at| me.weapon == Weapon::Peashooter && at.is_within(skill.greed, here));
        let top_up = health.filter(|at| me.health <= 60 && at.is_within(skill.greed, here));
        let goal = match (health.filter(|_| is_losing), enemy) {
            (Some(health), _) => health,
            (None, Some(enemy)) => return attack(round, me, enemy, skill, rng),
            (None, None) => top_up
                .or(weapon)
                .or(self.sighting.map(|seen| seen.at))
                .unwrap_or_else(|| self.patrol(round.blocks(), here, rng)),
        };
        self.travel(round, me, goal, skill)
    }

    /// The enemy in sight that is best to fight, who is then remembered.
    fn look_around(&mut self, round: &Round, me: &Fighter) -> Option<Fighter> {
        let (here, tick, known) = (me.worm.at, round.tick(), self.sighting.map(|seen| seen.enemy));
        let mut near: Vec<&Fighter> = round
            .fighters()
            .iter()
            .filter(|other| other.is_alive() && other.side != me.side && other.worm.at.is_within(SIGHT, here))
            .collect();
        near.sort_by_cached_key(|enemy| {
            (tick < enemy.protected_until, enemy.worm.at.distance(here) / if Some(enemy.id) == known { 2 } else { 1 })
        });
        let visible = near.into_iter().find(|enemy| round.blocks().is_in_sight(here, enemy.worm.at));
        let felt = me.last_hurt.filter(|&(_, when)| tick < when + 20).map(|(by, _)| round.fighter(by));
        if let Some(enemy) = visible.or(felt) {
            let first =
                self.sighting.filter(|seen| tick < seen.last + TICKS_PER_SECOND).map_or(tick, |seen| seen.first);
            self.sighting = Some(Sighting { enemy: enemy.id, at: enemy.worm.at, first, last: tick });
        }
        let is_cold = |seen: &mut Sighting| {
            tick > seen.last + HUNTS_FOR
                || !round.fighter(seen.enemy).is_alive()
                || (tick > seen.last && seen.at.is_within(TILE, here))
        };
        self.sighting.take_if(is_cold);
        visible.copied()
    }

    fn patrol(&mut self, blocks: &Blocks, here: Point, rng: &mut KeyedRng) -> Point {
        self.patrols_to.take_if(|to| to.is_within(TILE, here));
        *self.patrols_to.get_or_insert_with(|| {
            FloorPlan::middle(
                rng.draw(&mut blocks.plan.cells().filter(|&cell| blocks.plan.tile(cell) == Tile::Floor).collect()),
            )
        })
    }

    /// Around solid tiles, and through weak ones where that is shorter.
    fn travel(&mut self, round: &Round, me: &Fighter, goal: Point, skill: &Skill) -> KeyPlan {
        let (blocks, worm, (way, found_at)) = (round.blocks(), &me.worm, &mut self.way);
        if way.first().is_none_or(|&end| FloorPlan::cell(end) != FloorPlan::cell(goal))
            || round.tick() > *found_at + 2 * TICKS_PER_SECOND
        {
            let cost = |at: Point| match blocks.strength(FloorPlan::cell(at)) {
                0 => Some(if blocks.is_slow(at) { 3 } else { 1 }),
                Blocks::SOLID => None,
                _ => Some(6),
            };
            *way = paths::find([goal, worm.at], paths::Grid::Tiles(TILE), &mut { PATH_EFFORT }, cost)
                .unwrap_or(vec![goal]);
            *found_at = round.tick();
        }
        let next = next_waypoint(way, worm.at, blocks);
        if blocks.strength(FloorPlan::cell(next)) > 0 {
            let (turn, is_aimed) = aim(me, next - worm.at, TILE / 3, skill);
            return turn.with(if is_aimed { Keys::FIRE } else { Keys::NONE });
        }
        let (turn, _) = aim(me, next - worm.at, Px::ZERO, skill);
        turn.with(chase(worm, &HANDLING, next).without(Keys::TURNING))
    }
}

fn attack(round: &Round, me: &Fighter, enemy: Fighter, skill: &Skill, rng: &mut KeyedRng) -> KeyPlan {
    let (offset, range, info) = (enemy.worm.at - me.worm.at, me.weapon.range(), me.weapon.info());
    let distance = offset.length();
    // Where it will be when a shot gets there, seen from where we will be once we have turned.
    let ticks = i64::from(distance.0 / info.speed.0);
    let drift = (enemy.worm.velocity - me.worm.velocity).scaled(skill.reaction.into(), 2);
    let led = offset + (enemy.worm.velocity.scaled(ticks, 1) + drift).scaled(skill.lead, 100);
    let error =
        Angle(Angle::degrees(1).0 / 10) * (rng.between(0..=2 * skill.aim_error) as i32 - skill.aim_error as i32);
    let tolerance = Shot::REACH + distance.scaled((skill.aim_error / 10 + info.spread_deg).into(), 57);
    let (turn, is_aimed) = aim(me, Point::default().moved(led.direction() + error, distance), tolerance, skill);
    let stop = round.blocks().stops(Segment { from: me.worm.at, to: me.worm.at + led }, Shot::RADIUS);
    let is_wasted = stop.is_some_and(|at| {
        round.blocks().touching(at, Shot::RADIUS * 2).any(|(cell, _)| round.blocks().strength(cell) == Blocks::SOLID)
    });
    let fires = is_aimed
        && !is_wasted
        && distance < range
        && round.tick() >= enemy.protected_until
        && rng.between(1..=100) <= skill.trigger;
    let pedal = match (range / 2).min(Px::new(260)) {
        liked if distance > liked || is_wasted => Keys::GAS,
        liked if distance < liked / 2 => Keys::BRAKE,
        _ => Keys::NONE,
    };
    turn.with(pedal).with(if fires { Keys::FIRE } else { Keys::NONE })
}

/// The turn that points the nose along `offset`, and whether it is within `tolerance` of its end already.
fn aim(me: &Fighter, offset: Point, tolerance: Px, skill: &Skill) -> (KeyPlan, bool) {
    let (off, nose) = (offset.direction() + -me.worm.heading, Point::unit(me.worm.heading));
    let turn_for = HANDLING.ticks_to_turn(off).min(skill.reaction);
    let turn = KeyPlan { keys: Keys::steering(off.0), turn_for, from: 0 };
    (turn, offset.along(nose) > Px::ZERO && offset.along(nose.across()).abs() < tolerance)
}
