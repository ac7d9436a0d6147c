//! One shoot-out.
//!
//! A prediction lets shots fly and tiles break. But nobody is hurt or comes back to life in one, and
//! only the player's own worms pick anything up.

use super::{Blocks, Bullet, Event, EventKind, Fighter, FloorPlan, HANDLING, Life, PickUp, Stock, Weapon, spawning};
use crate::engine::core::geometry::{Point, Start};
use crate::engine::core::keys::{KeyChange, Keys};
use crate::engine::core::random::{KeyedRng, Purpose};
use crate::engine::core::units::{Px, TICKS_PER_SECOND, Tick};
use crate::engine::core::{Side, WormId};
use crate::engine::modes::driving::{self, RADIUS};
use crate::engine::rules::Rules;
use crate::engine::simulation::{Outcome, Rollback, Setup};
use std::sync::Arc;

/// Nothing hurts a worm for this long after it spawns, unless it fires.
const PROTECTION_TICKS: Tick = 150;
const PICK_UP_REACH: Px = Px(RADIUS.0 + Px::new(16).0);
/// The health that a health pick-up gives back.
const HEALING: u8 = 50;
/// A tie at the time limit plays on, for at most this long.
const OVERTIME_TICKS: Tick = 60 * TICKS_PER_SECOND;

/// The part of a round that a prediction copies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct RoundState {
    pub tick: Tick,
    pub fighters: Vec<Fighter>,
    pub bullets: Vec<Bullet>,
    pub blocks: Blocks,
    /// The tick at which each pad got its pick-up, or will get its next.
    stocked_at: Vec<Tick>,
}

/// A pad with the pick-up that lies on it.
#[derive(Clone, Copy, Debug)]
pub struct StockedPad {
    /// The pad's index in the floor plan.
    index: usize,
    pub at: Point,
    pub pick_up: PickUp,
}

/// One shoot-out.
#[derive(Clone, Debug)]
pub struct Round {
    pub(super) rules: Rules,
    pub(super) seed: u64,
    pub(super) state: RoundState,
    pub(super) rollback: Rollback<RoundState>,
    pub(super) events: Vec<Event>,
    pub(super) outcome: Option<Outcome>,
    pub(super) checksum: u64,
    /// Two sides have been present at once, so a side that is left alone wins.
    had_opponents: bool,
}

impl Round {
    pub fn new(setup: &Setup, plan: &Arc<FloorPlan>) -> Round {
        let mut round = Round::with_starts(setup, plan, &[]);
        // The order is drawn by lot, because the first to be placed have the most room.
        let mut waiting: Vec<WormId> = WormId::first(setup.sides.len()).collect();
        let mut rng = KeyedRng::new(setup.seed, Purpose::Grid, 0, 0);
        while !waiting.is_empty() {
            round.spawn(rng.draw(&mut waiting));
        }
        round.events.clear();
        round
    }

    /// A round from starts of the caller's choice, with no protection.
    pub fn with_starts(setup: &Setup, plan: &Arc<FloorPlan>, starts: &[Start]) -> Round {
        let mut fighters: Vec<Fighter> =
            WormId::first(setup.sides.len()).zip(&setup.sides).map(|(id, &side)| Fighter::awaited(id, side)).collect();
        for (fighter, &start) in fighters.iter_mut().zip(starts) {
            fighter.spawn(start, 0);
        }
        let stocked_at = vec![0; plan.pads.len()];
        Round {
            rules: setup.rules,
            seed: setup.seed,
            state: RoundState { tick: 0, fighters, bullets: Vec::new(), blocks: Blocks::new(plan), stocked_at },
            rollback: Rollback::default(),
            events: Vec::new(),
            outcome: None,
            checksum: setup.seed,
            had_opponents: false,
        }
    }

    pub fn blocks(&self) -> &Blocks {
        &self.state.blocks
    }

    pub fn fighters(&self) -> &[Fighter] {
        &self.state.fighters
    }

    pub fn fighter(&self, id: WormId) -> &Fighter {
        &self.state.fighters[id.index()]
    }

    /// All that has happened in this round, oldest first.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn kills_of(&self, side: Side) -> u32 {
        self.fighters().iter().filter(|fighter| fighter.side == side).map(|fighter| fighter.kills).sum()
    }

    /// The pads that have a pick-up on them now.
    pub fn stocked_pads(&self) -> impl Iterator<Item = StockedPad> {
        self.blocks().plan.pads.iter().enumerate().filter_map(|(index, pad)| {
            let stocked_at = self.state.stocked_at[index];
            if self.rules.pick_ups_every_s == 0 || stocked_at > self.state.tick {
                return None;
            }
            let pick_up = match pad.stock {
                Stock::Health => PickUp::Health,
                Stock::Weapon(weapon) => PickUp::Weapon(weapon),
                Stock::AnyWeapon => {
                    let mut rng = KeyedRng::new(self.seed, Purpose::PowerUp, index as u8, stocked_at);
                    PickUp::Weapon(*rng.choose(&Weapon::PICK_UPS))
                }
            };
            Some(StockedPad { index, at: pad.at, pick_up })
        })
    }

    pub(super) fn add_event(&mut self, worm: WormId, at: Point, kind: EventKind) {
        self.events.push(Event { tick: self.state.tick, worm, at, kind });
    }

    /// Plays a tick, apart from its outcome.
    pub(super) fn play_tick(&mut self, changes: &[KeyChange]) {
        for change in changes {
            let Some(fighter) = self.state.fighters.get_mut(change.worm.index()) else { continue };
            fighter.worm.hold(change.keys.unless_gone());
            if change.keys == Keys::GONE {
                fighter.life = Life::Gone;
            } else if fighter.life == Life::Awaited {
                fighter.life = Life::Dead { until: 0 };
            }
        }
        let positions_before: Vec<Point> = self.fighters().iter().map(|fighter| fighter.worm.at).collect();
        self.fire_weapons();
        self.drive();
        self.fly_bullets(&positions_before);
        self.take_pick_ups();
        if !self.rollback.is_predicting() {
            self.respawn_the_dead();
        }
        self.state.tick += 1;
    }

    fn drive(&mut self) {
        let RoundState { fighters, blocks, .. } = &mut self.state;
        let mut living = Vec::with_capacity(fighters.len());
        for fighter in fighters.iter_mut().filter(|fighter| fighter.is_alive()) {
            fighter.worm.drive(&HANDLING, blocks);
            living.push((fighter.id, &mut fighter.worm));
        }
        driving::bump(&mut living, blocks);
    }

    fn respawn_the_dead(&mut self) {
        for id in WormId::first(self.fighters().len()) {
            if matches!(self.fighter(id).life, Life::Dead { until } if until <= self.state.tick) {
                self.spawn(id);
            }
        }
    }

    fn spawn(&mut self, id: WormId) {
        let rng = KeyedRng::new(self.seed, Purpose::Starts, id.0, self.fighter(id).deaths);
        let start = spawning::choose(self.blocks(), self.fighters(), self.fighter(id).side, rng);
        self.state.fighters[id.index()].spawn(start, self.state.tick + PROTECTION_TICKS);
        self.add_event(id, start.at, EventKind::Spawned);
    }

    /// Gives each pick-up to every worm that reaches it in this tick. Health is left for those who need it.
    fn take_pick_ups(&mut self) {
        let mut taken = Vec::new();
        for fighter in self.fighters() {
            let is_near = |at: Point| fighter.worm.at.is_within(PICK_UP_REACH, at);
            let may_take = fighter.is_alive() && self.rollback.knows_keys_of(fighter.id);
            // Most worms are near no pad, and that is cheaper to test than what the pads hold.
            if !may_take || !self.blocks().plan.pads.iter().any(|pad| is_near(pad.at)) {
                continue;
            }
            for pad in self.stocked_pads().filter(|pad| is_near(pad.at)) {
                if pad.pick_up != PickUp::Health || fighter.health < Fighter::HEALTH {
                    taken.push((fighter.id, pad));
                }
            }
        }
        for (id, pad) in taken {
            let fighter = &mut self.state.fighters[id.index()];
            match pad.pick_up {
                PickUp::Health => fighter.health = (fighter.health + HEALING).min(Fighter::HEALTH),
                PickUp::Weapon(weapon) => fighter.arm(weapon),
            }
            self.state.stocked_at[pad.index] = self.state.tick + self.rules.pick_ups_every_s * TICKS_PER_SECOND;
            self.add_event(id, pad.at, EventKind::Took(pad.pick_up));
        }
    }

    /// Decides after a confirmed tick whether the round is over.
    pub(super) fn update_outcome(&mut self) {
        let mut sides: Vec<Side> =
            self.fighters().iter().filter(|fighter| fighter.is_present()).map(|fighter| fighter.side).collect();
        sides.sort();
        sides.dedup();
        self.had_opponents |= sides.len() > 1;

        let kills: Vec<u32> = sides.iter().map(|&side| self.kills_of(side)).collect();
        let most_kills = kills.iter().copied().max().unwrap_or(0);
        let mut leaders = sides.iter().zip(kills).filter(|&(_, kills)| kills == most_kills).map(|(&side, _)| side);

        let time_limit = self.rules.time_limit_min * 60 * TICKS_PER_SECOND;
        let is_unopposed = self.had_opponents && sides.len() < 2;
        let has_enough_kills = self.rules.kills_to_win > 0 && most_kills >= self.rules.kills_to_win;
        let leader_wins = is_unopposed || has_enough_kills || self.state.tick >= time_limit;
        self.outcome = match leaders.next() {
            None => Some(Outcome::Draw),
            Some(leader) if leader_wins && leaders.next().is_none() => Some(Outcome::Won(leader)),
            Some(_) if self.state.tick >= time_limit + OVERTIME_TICKS => Some(Outcome::Draw),
            Some(_) => None,
        };
    }
}
