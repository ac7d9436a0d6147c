//! One round of Survival: the step that the server, every client's prediction and the tools all play.
//!
//! A prediction has no events. A rival never crashes in one, since the trail that it would really lay
//! could kill you, and your own worm stops at a contact until the server has confirmed the crash.

use super::crashes::find_crashes;
use super::drops::{self, DROP_RADIUS, DroppedPowerUp};
use super::trails::{Checkpoint, Trails};
use super::worm::{HeadReach, Surroundings, Sweep};
use super::{Event, Tuning, Worm, blast, starts};
use crate::engine::core::geometry::{Point, Rect, Start};
use crate::engine::core::keys::KeyChange;
use crate::engine::core::units::Tick;
use crate::engine::core::{PowerUp, Side, WORMS_MAX, WormId};
use crate::engine::rules::{Rules, Unplayable};
use crate::engine::simulation::{Outcome, Rollback, Setup, checksum_after};

/// The part of a round that a prediction copies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct RoundState {
    pub tick: Tick,
    worms: Vec<Worm>,
    drops: Vec<DroppedPowerUp>,
    /// A prediction has taken an Erase. It ignores the trails from then on, since erasing them cannot be undone.
    is_erase_predicted: bool,
}

/// One round of Survival.
#[derive(Clone, Debug)]
pub struct Round {
    pub(super) rules: Rules,
    seed: u64,
    tuning: Tuning,
    pub(super) is_training: bool,
    pub(super) state: RoundState,
    pub(super) rollback: Rollback<RoundState, Checkpoint>,
    pub(super) trails: Trails,
    pub(super) events: Vec<Event>,
    erasures: u32,
    next_drop_at: Tick,
    pub(super) outcome: Option<Outcome>,
    pub(super) checksum: u64,
    /// The indices of the worms confirmed alive, from west to east. That order changes little in a
    /// tick, so it is cheap to sort.
    living: Vec<usize>,
    /// The moves of the tick being played. They are kept here to reuse the allocation.
    sweeps: Vec<Sweep>,
}

impl Round {
    pub fn new(setup: &Setup) -> Result<Round, Unplayable> {
        let starts = starts::choose(&setup.rules, setup.sides.len(), setup.seed)?;
        Ok(Round::with_starts(setup, Tuning::new(setup), &starts))
    }

    /// A round with a tuning and starts of the caller's choice.
    pub fn with_starts(setup: &Setup, tuning: Tuning, starts: &[Start]) -> Round {
        let Setup { rules, seed, ref sides } = *setup;
        let worms: Vec<Worm> = (WormId::first(starts.len()).zip(sides).zip(starts))
            .map(|((id, &side), &start)| Worm::new(id, side, start, &tuning, seed))
            .collect();
        Round {
            rules,
            seed,
            tuning,
            is_training: setup.is_training(),
            trails: Trails::new(tuning.field, worms.len()),
            events: Vec::new(),
            erasures: 0,
            next_drop_at: drops::next_due(&rules, seed, worms.len(), 0),
            outcome: None,
            rollback: Rollback::default(),
            checksum: seed,
            living: (0..worms.len()).collect(),
            sweeps: Vec::new(),
            state: RoundState { tick: 0, worms, drops: Vec::new(), is_erase_predicted: false },
        }
    }

    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    /// The size of the field.
    pub fn field(&self) -> Point {
        self.tuning.field
    }

    pub fn worms(&self) -> &[Worm] {
        &self.state.worms
    }

    pub fn worm(&self, id: WormId) -> &Worm {
        &self.state.worms[id.index()]
    }

    /// The power-ups that lie on the field.
    pub fn drops(&self) -> &[DroppedPowerUp] {
        &self.state.drops
    }

    pub fn trails(&self) -> &Trails {
        &self.trails
    }

    /// All that has happened in this round, oldest first.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// How many times the trails have been erased.
    pub fn erasures(&self) -> u32 {
        self.erasures
    }

    pub fn walls_at(&self, tick: Tick) -> Rect {
        self.tuning.walls_at(tick)
    }

    /// Puts a power-up on the field, as the round otherwise does at random.
    pub fn drop_power_up(&mut self, power_up: PowerUp, at: Point) {
        self.state.drops.push(DroppedPowerUp { power_up, at, since: self.state.tick });
    }

    /// Plays the part of a tick that a prediction plays too. Worms move on after the outcome is known.
    pub(super) fn play_tick(&mut self, changes: &[KeyChange]) {
        for change in changes {
            if let Some(worm) = self.state.worms.get_mut(change.worm.index()) {
                worm.steering.hold(change.keys.unless_gone());
            }
        }
        let walls = self.walls_at(self.state.tick + 1);
        self.steer_worms(walls);
        if self.has_power_ups() && !self.state.is_erase_predicted {
            self.fire_blasts();
        }
        self.move_worms(walls);
        self.state.tick += 1;
        if self.has_power_ups() {
            self.take_drops(walls);
            self.swap_colours();
        }
    }

    /// Plays the rest of a confirmed tick: scores, new power-ups and the checksum.
    pub(super) fn confirm_tick(&mut self, has_new_events: bool) {
        if has_new_events {
            if self.outcome.is_none() {
                self.update_scores();
            }
            self.living.retain(|&index| self.state.worms[index].alive);
        }
        if self.state.tick >= self.next_drop_at {
            self.drop_random_power_up();
        }
        let worms = self.living.iter().map(|&index| &self.state.worms[index]);
        let digest = |worm: &Worm| (worm.id, [worm.at.x.0, worm.at.y.0, worm.heading.0, worm.radius.0]);
        self.checksum = checksum_after(self.checksum, worms.map(digest));
    }

    fn has_power_ups(&self) -> bool {
        self.rules.power_up_every_s > 0
    }

    /// Updates each living worm's effects and heading, and fills `sweeps` with where each is going.
    fn steer_worms(&mut self, walls: Rect) {
        self.living.sort_by_key(|&index| self.state.worms[index].at.x);
        let heads: Vec<HeadReach> = if self.has_power_ups() {
            self.living.iter().map(|&index| self.state.worms[index].head_reach()).collect()
        } else {
            Vec::new()
        };
        let surroundings = Surroundings { walls, trails: &self.trails, heads: &heads };
        self.sweeps.clear();
        for &index in &self.living {
            let worm = &mut self.state.worms[index];
            if worm.alive {
                worm.update_effects(&self.tuning, self.state.tick, surroundings);
                self.sweeps.push(worm.steer(&self.tuning, self.seed, self.state.tick));
            }
        }
    }

    /// Every worm aims before any hole is made.
    fn fire_blasts(&mut self) {
        let mut holes = Vec::new();
        for &index in &self.living {
            let worm = &mut self.state.worms[index];
            if self.rollback.knows_keys_of(worm.id)
                && let Some(hole) = blast::fire(worm, &self.trails)
            {
                holes.push(hole);
            }
        }
        holes.sort_by_key(|hole| hole.by);
        for hole in holes {
            self.trails.blast(hole.at, hole.radius);
            if !self.rollback.is_predicting() {
                self.events.push(Event::Blasted { worm: hole.by, at: hole.at, radius: hole.radius });
            }
        }
    }

    /// Moves each worm to the end of its sweep, or to where it crashes.
    fn move_worms(&mut self, walls: Rect) {
        let trails = if self.state.is_erase_predicted { None } else { Some(&self.trails) };
        let mut crashes = find_crashes(&self.sweeps, walls, trails, |worm| self.rollback.knows_keys_of(worm));
        for sweep in &self.sweeps {
            let worm = &mut self.state.worms[sweep.neck.worm.index()];
            let crash = crashes.iter().find(|crash| crash.worm == worm.id);
            worm.alive = crash.is_none();
            worm.advance(sweep, crash.map_or(sweep.path.to, |crash| crash.centre), &mut self.trails);
            if sweep.wraps {
                worm.wrap_into(walls);
            }
        }
        if !self.rollback.is_predicting() {
            crashes.sort_by_key(|crash| crash.worm);
            for crash in crashes {
                self.events.push(Event::Crashed { worm: crash.worm, at: crash.contact, hit: crash.hit });
            }
        }
    }

    /// Gives each power-up to every worm that reaches it in this tick, and removes those that have expired.
    fn take_drops(&mut self, walls: Rect) {
        let RoundState { tick, worms, drops, .. } = &mut self.state;
        let mut is_erase_taken = false;
        drops.retain(|&drop| {
            let reaches = |worm: &&Worm| worm.alive && worm.at.is_within(DROP_RADIUS + worm.radius, drop.at);
            let in_reach = self.living.iter().map(|&index| &worms[index]).filter(reaches).map(|worm| worm.id);
            let mut takers: Vec<WormId> = in_reach.filter(|&worm| self.rollback.knows_keys_of(worm)).collect();
            takers.sort();
            for &worm in &takers {
                is_erase_taken |= drop.power_up == PowerUp::Erase;
                drops::apply(drop.power_up, worm, *tick, &self.tuning, worms);
                if !self.rollback.is_predicting() {
                    self.events.push(Event::Took { worm, drop });
                }
            }
            takers.is_empty() && walls.contains(drop.at) && drop.is_of_use(*tick, &self.tuning)
        });
        if is_erase_taken {
            self.erase_trails();
        }
    }

    fn erase_trails(&mut self) {
        if self.rollback.is_predicting() {
            self.state.is_erase_predicted = true;
            return;
        }
        self.trails.erase();
        self.erasures += 1;
        for worm in &mut self.state.worms {
            worm.first_neck_mark = 0;
        }
    }

    /// Gives each worm under Swap the colour of the next living one, and each other worm its own.
    fn swap_colours(&mut self) {
        let worms = &mut self.state.worms;
        for &index in &self.living {
            let mut lender = index;
            if worms[index].modifiers.swapped {
                lender = (index + 1..worms.len()).chain(0..index).find(|&other| worms[other].alive).unwrap_or(index);
            }
            worms[index].colour_of = worms[lender].id;
        }
    }

    fn drop_random_power_up(&mut self) {
        let RoundState { tick, worms, drops, .. } = &mut self.state;
        let walls = self.tuning.walls_at(*tick);
        if let Some(drop) = drops::choose(&self.rules, self.seed, *tick, walls, &self.trails, worms, drops)
            && drop.is_of_use(*tick, &self.tuning)
        {
            drops.push(drop);
        }
        self.next_drop_at = drops::next_due(&self.rules, self.seed, worms.len(), *tick);
    }

    /// Gives the surviving sides a point for each side that has just died out, and decides the round.
    fn update_scores(&mut self) {
        let mut sides_before = 0;
        let mut sides_left = 0;
        for &index in &self.living {
            let worm = &self.state.worms[index];
            sides_before |= side_bit(worm.side);
            if worm.alive {
                sides_left |= side_bit(worm.side);
            }
        }
        for worm in self.state.worms.iter_mut().filter(|worm| sides_left & side_bit(worm.side) != 0) {
            worm.points += (sides_before & !sides_left).count_ones();
        }
        self.outcome = match (sides_left.count_ones(), self.is_training) {
            (0, true) => Some(Outcome::TrainingOver),
            (0, false) => Some(Outcome::Draw),
            (1, false) => self.worms().iter().find(|worm| worm.alive).map(|worm| Outcome::Won(worm.side)),
            _ => None,
        };
    }
}

/// A side's bit in a set of sides.
fn side_bit(side: Side) -> u64 {
    1 << (usize::from(side.0) % WORMS_MAX)
}
