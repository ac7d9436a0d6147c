//! One shoot-out.

use super::{Blocks, Bullet, Event, EventKind, Fighter, HANDLING, Life, PickUp, Plan, Stock, Weapon, spawning};
use crate::engine::chance::{Chance, Purpose};
use crate::engine::driving::{self, RADIUS};
use crate::engine::geometry::{Point, Start};
use crate::engine::keys::{KeyChange, Keys};
use crate::engine::rules::Rules;
use crate::engine::units::{Px, TICKS_PER_SECOND, Tick};
use crate::engine::{Outcome, Setup, Side, WormId};
use std::sync::Arc;

const PROTECTION: Tick = 150;
const PICK_UP_REACH: Px = Px(RADIUS.0 + Px::new(16).0);
const HEALING: u8 = 50;
/// A tie at the time limit plays on, for at most this long.
const OVERTIME: Tick = 60 * TICKS_PER_SECOND;

/// The part of a round that a prediction copies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct State {
    pub tick: Tick,
    pub fighters: Vec<Fighter>,
    pub bullets: Vec<Bullet>,
    pub blocks: Blocks,
    /// For each pad, since when it has had its pick-up, or when it will.
    pub stocked_at: Vec<Tick>,
}

/// In a prediction shots fly and tiles break, but nobody is hurt or comes back to life, and only
/// one's own worms pick anything up.
#[derive(Clone, Debug)]
pub(super) struct Guess {
    pub own: Vec<WormId>,
    pub confirmed: State,
    pub events: usize,
}

#[derive(Clone, Debug)]
pub struct Round {
    pub(super) rules: Rules,
    pub(super) seed: u64,
    pub(super) state: State,
    pub(super) guess: Option<Guess>,
    pub(super) events: Vec<Event>,
    pub(super) outcome: Option<Outcome>,
    pub(super) checksum: u64,
    had_opponents: bool,
}

impl Round {
    pub fn new(setup: &Setup, plan: &Arc<Plan>) -> Round {
        let mut round = Round::staged(setup, plan, &[]);
        // By lot, because the first to be placed have the most room.
        let (mut waiting, mut chance) =
            (WormId::first(setup.sides.len()).collect(), Chance::new(setup.seed, Purpose::Grid, 0, 0));
        setup.sides.iter().for_each(|_| round.spawn(chance.draw(&mut waiting)));
        round.events.clear();
        round
    }

    /// A round from starts of the caller's choice, with no protection.
    pub fn staged(setup: &Setup, plan: &Arc<Plan>, starts: &[Start]) -> Round {
        let mut fighters: Vec<Fighter> =
            WormId::first(setup.sides.len()).zip(&setup.sides).map(|(id, &side)| Fighter::awaited(id, side)).collect();
        fighters.iter_mut().zip(starts).for_each(|(fighter, &start)| fighter.spawn(start, 0));
        let state = State {
            tick: 0,
            fighters,
            bullets: Vec::new(),
            blocks: Blocks::new(plan),
            stocked_at: vec![0; plan.pads.len()],
        };
        let Setup { rules, seed, .. } = *setup;
        Round {
            rules,
            seed,
            state,
            guess: None,
            events: Vec::new(),
            outcome: None,
            checksum: seed,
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

    /// What lies on the pads, with the number of each pad.
    pub fn pick_ups(&self) -> impl Iterator<Item = (usize, Point, PickUp)> {
        let pads = self.blocks().plan.pads.iter().zip(&self.state.stocked_at).enumerate();
        pads.filter(|&(_, (_, &since))| self.rules.pick_ups_every_s > 0 && since <= self.state.tick).map(
            |(nth, (pad, &since))| {
                let any = || {
                    Weapon::PICK_UPS[Chance::new(self.seed, Purpose::PowerUp, nth as u8, since).between(0..=3) as usize]
                };
                let pick_up = match pad.stock {
                    Stock::Health => PickUp::Health,
                    Stock::Weapon(weapon) => PickUp::Weapon(weapon),
                    Stock::AnyWeapon => PickUp::Weapon(any()),
                };
                (nth, pad.at, pick_up)
            },
        )
    }

    pub(super) fn report(&mut self, worm: WormId, at: Point, kind: EventKind) {
        self.events.push(Event { tick: self.state.tick, worm, at, kind });
    }

    pub(super) fn play(&mut self, changes: &[KeyChange]) {
        for change in changes {
            let Some(fighter) = self.state.fighters.get_mut(change.worm.index()) else { continue };
            fighter.worm.hold(change.keys.unless_gone());
            match fighter.life {
                _ if change.keys == Keys::GONE => fighter.life = Life::Gone,
                Life::Awaited => fighter.life = Life::Dead { until: 0 },
                _ => {}
            }
        }
        let before: Vec<Point> = self.fighters().iter().map(|fighter| fighter.worm.at).collect();
        self.fire();
        let State { fighters, blocks, .. } = &mut self.state;
        let mut living: Vec<_> = fighters
            .iter_mut()
            .filter(|fighter| fighter.is_alive())
            .map(|fighter| (fighter.id, &mut fighter.worm))
            .collect();
        living.iter_mut().for_each(|(_, worm)| _ = worm.drive(&HANDLING, blocks));
        driving::bump(&mut living, blocks);
        self.fly_bullets(&before);
        self.pick_up();
        for id in WormId::first(self.fighters().len()) {
            if self.guess.is_none() && matches!(self.fighter(id).life, Life::Dead { until } if until <= self.state.tick)
            {
                self.spawn(id);
            }
        }
        self.state.tick += 1;
    }

    fn spawn(&mut self, id: WormId) {
        let chance = Chance::new(self.seed, Purpose::Starts, id.0, self.fighter(id).deaths);
        let start = spawning::choose(self.blocks(), self.fighters(), self.fighter(id).side, chance);
        self.state.fighters[id.index()].spawn(start, self.state.tick + PROTECTION);
        self.report(id, start.at, EventKind::Spawned);
    }

    /// Worms that reach a pick-up in the same tick all get it. Health is left for those who need it.
    fn pick_up(&mut self) {
        let may_take = |fighter: &&Fighter| {
            fighter.is_alive() && self.guess.as_ref().is_none_or(|guess| guess.own.contains(&fighter.id))
        };
        let mut taken = Vec::new();
        for fighter in self.fighters().iter().filter(may_take) {
            let is_near = |at: Point| fighter.worm.at.is_within(PICK_UP_REACH, at);
            if self.blocks().plan.pads.iter().any(|pad| is_near(pad.at)) {
                let wanted = |&(_, at, pick_up): &(usize, Point, PickUp)| {
                    is_near(at) && (pick_up != PickUp::Health || fighter.health < Fighter::HEALTH)
                };
                taken.extend(self.pick_ups().filter(wanted).map(|found| (fighter.id, found)));
            }
        }
        for (id, (pad, at, pick_up)) in taken {
            let fighter = &mut self.state.fighters[id.index()];
            match pick_up {
                PickUp::Health => fighter.health = (fighter.health + HEALING).min(Fighter::HEALTH),
                PickUp::Weapon(weapon) => fighter.arm(weapon),
            }
            self.state.stocked_at[pad] = self.state.tick + self.rules.pick_ups_every_s * TICKS_PER_SECOND;
            self.report(id, at, EventKind::Took(pick_up));
        }
    }

    /// After a confirmed tick.
    pub(super) fn judge(&mut self) {
        let mut sides: Vec<Side> =
            self.fighters().iter().filter(|fighter| fighter.is_present()).map(|fighter| fighter.side).collect();
        sides.sort();
        sides.dedup();
        self.had_opponents |= sides.len() > 1;
        let (is_unopposed, limit) =
            (self.had_opponents && sides.len() < 2, self.rules.time_limit_min * 60 * TICKS_PER_SECOND);
        let kills: Vec<u32> = sides.iter().map(|&side| self.kills_of(side)).collect();
        let best = kills.iter().copied().max().unwrap_or(0);
        let mut leaders = sides.iter().zip(kills).filter(|&(_, kills)| kills == best).map(|(&side, _)| side);
        let winner = leaders.next().filter(|_| leaders.next().is_none());
        let is_due = is_unopposed || self.state.tick >= limit || (1..=best).contains(&self.rules.kills_to_win);
        let is_out_of_time = self.state.tick >= limit + OVERTIME || sides.is_empty();
        self.outcome = winner.filter(|_| is_due).map(Outcome::Won).or(is_out_of_time.then_some(Outcome::Draw));
    }
}
