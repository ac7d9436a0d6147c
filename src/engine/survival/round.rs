//! One round: the step that the server, every client's prediction and the tools all play.

use super::drops::{self, DROP_RADIUS, Drop};
use super::judge::judge;
use super::worm::{Surroundings, Sweep};
use super::{Event, PowerUp, Tuning, Worm, blast, starts};
use crate::engine::contest::checksum_after;
use crate::engine::geometry::{Point, Rect, Start};
use crate::engine::keys::KeyChange;
use crate::engine::rules::{Rules, Unplayable};
use crate::engine::survival::trails::{Checkpoint, Trails};
use crate::engine::units::Tick;
use crate::engine::{Outcome, Setup, Side, Simulation, WORMS_MAX, WormId};

/// The part of a round that a prediction copies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct State {
    pub tick: Tick,
    worms: Vec<Worm>,
    drops: Vec<Drop>,
    /// Set only in a prediction, which must not really erase the trails.
    erase_predicted: bool,
}

/// In a prediction a rival never crashes, since its unseen trail could kill you; your own worm stops
/// at a contact until the server has ruled.
#[derive(Clone, Debug)]
pub(super) struct Guess {
    pub own: Vec<WormId>,
    pub confirmed: State,
    pub checkpoint: Checkpoint,
}

#[derive(Clone, Debug)]
pub struct Round {
    pub(super) rules: Rules,
    seed: u64,
    tuning: Tuning,
    pub(super) training: bool,
    pub(super) state: State,
    pub(super) guess: Option<Guess>,
    pub(super) trails: Trails,
    events: Vec<Event>,
    erasures: u32,
    next_drop: Tick,
    pub(super) outcome: Option<Outcome>,
    pub(super) checksum: u64,
    /// The worms confirmed alive, from west to east. That changes little in a tick, so it is cheap to sort.
    living: Vec<usize>,
    sweeps: Vec<Sweep>,
}

impl Round {
    pub fn new(setup: &Setup) -> Result<Round, Unplayable> {
        let starts = starts::choose(&setup.rules, setup.sides.len(), setup.seed)?;
        Ok(Round::staged(setup, Tuning::new(setup), &starts))
    }

    /// A round with a tuning and from starts of the caller's choice.
    pub fn staged(setup: &Setup, tuning: Tuning, starts: &[Start]) -> Round {
        let Setup { rules, seed, ref sides } = *setup;
        let worms: Vec<Worm> = (WormId::first(starts.len()).zip(sides).zip(starts))
            .map(|((id, &side), &start)| Worm::new(id, side, start, &tuning, seed))
            .collect();
        Round {
            rules,
            seed,
            tuning,
            training: setup.is_training(),
            trails: Trails::new(tuning.field, worms.len()),
            events: Vec::new(),
            erasures: 0,
            next_drop: drops::next_due(&rules, seed, worms.len(), 0),
            outcome: None,
            guess: None,
            checksum: seed,
            living: (0..worms.len()).collect(),
            sweeps: Vec::new(),
            state: State { tick: 0, worms, drops: Vec::new(), erase_predicted: false },
        }
    }

    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    pub fn field(&self) -> Point {
        self.tuning.field
    }

    pub fn worms(&self) -> &[Worm] {
        &self.state.worms
    }

    pub fn worm(&self, id: WormId) -> &Worm {
        &self.state.worms[id.index()]
    }

    pub fn drops(&self) -> &[Drop] {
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

    /// Lays a power-up on the field, as the round otherwise does by chance.
    pub fn lay(&mut self, power_up: PowerUp, at: Point) {
        self.state.drops.push(Drop { power_up, at, since: self.tick() });
    }

    /// Worms move on after the outcome is known.
    pub(super) fn confirm(&mut self, changes: &[KeyChange]) {
        let known = self.events.len();
        self.play(changes, None);
        if self.events.len() > known {
            if self.outcome.is_none() {
                self.score();
            }
            self.living.retain(|&index| self.state.worms[index].alive);
        }
        if self.tick() >= self.next_drop {
            let State { tick, worms, drops, .. } = &self.state;
            let drop = drops::place(&self.rules, self.seed, *tick, self.walls_at(*tick), &self.trails, worms, drops);
            self.next_drop = drops::next_due(&self.rules, self.seed, worms.len(), *tick);
            self.state.drops.extend(drop.filter(|drop| drop.is_of_use(drop.since, &self.tuning)));
        }
        let worms = self.living.iter().map(|&index| &self.state.worms[index]);
        let digest = |worm: &Worm| (worm.id, [worm.at.x.0, worm.at.y.0, worm.heading.0, worm.radius.0]);
        self.checksum = checksum_after(self.checksum, worms.map(digest));
    }

    /// In a prediction only the `own` worms crash and take power-ups, and nothing is reported.
    pub(super) fn play(&mut self, changes: &[KeyChange], own: Option<&[WormId]>) {
        let is_judged = |worm: WormId| own.is_none_or(|own| own.contains(&worm));
        let (tick, walls) = (self.tick(), self.walls_at(self.tick() + 1));
        let worms = &mut self.state.worms;
        for change in changes {
            if let Some(worm) = worms.get_mut(change.worm.index()) {
                worm.steering.hold(change.keys.unless_gone());
            }
        }

        self.living.sort_by_key(|&index| worms[index].at.x);
        self.sweeps.clear();
        let has_power_ups = self.rules.power_up_every_s > 0;
        let heads = self.living.iter().take(if has_power_ups { WORMS_MAX } else { 0 }).map(|&index| &worms[index]);
        let heads: Vec<_> = heads.map(|worm| (worm.id, worm.at, worm.reach())).collect();
        for &index in &self.living {
            let worm = &mut worms[index];
            if worm.alive {
                worm.update_effects(&self.tuning, tick, Surroundings { walls, trails: &self.trails, heads: &heads });
                self.sweeps.push(worm.sweep(&self.tuning, self.seed, tick));
            }
        }

        // All aim before any hole is made.
        let shooters = self
            .living
            .iter()
            .filter(|&&index| has_power_ups && !self.state.erase_predicted && is_judged(WormId(index as u8)));
        let mut holes: Vec<_> = shooters
            .filter_map(|&index| Some((worms[index].id, blast::fire(&mut worms[index], &self.trails)?)))
            .collect();
        holes.sort_by_key(|&(worm, _)| worm);
        for (worm, (at, radius)) in holes {
            self.trails.blast(at, radius);
            self.events.extend(own.is_none().then_some(Event::Blasted { worm, at, radius }));
        }
        let mut verdicts = judge(&self.sweeps, walls, (!self.state.erase_predicted).then_some(&self.trails), is_judged);
        for sweep in &self.sweeps {
            let worm = &mut worms[sweep.neck.worm.index()];
            let verdict = verdicts.iter().find(|verdict| verdict.worm == worm.id);
            worm.alive = verdict.is_none();
            worm.advance(sweep, verdict.map_or(sweep.path.to, |verdict| verdict.centre), &mut self.trails);
            if sweep.wraps {
                worm.wrap_into(walls);
            }
        }
        if own.is_none() {
            verdicts.sort_by_key(|verdict| verdict.worm);
            self.events.extend(verdicts.iter().map(|v| Event::Crashed { worm: v.worm, at: v.contact, hit: v.hit }));
        }
        self.state.tick += 1;
        if has_power_ups {
            self.take_drops(walls, own);
            self.swap_colours();
        }
    }

    /// Worms that reach a power-up in the same tick all get it.
    fn take_drops(&mut self, walls: Rect, own: Option<&[WormId]>) {
        let State { tick, worms, drops, erase_predicted } = &mut self.state;
        let (mut erase, mut takers) = (false, Vec::new());
        drops.retain(|&drop| {
            let reaches = |worm: &&Worm| worm.alive && worm.at.is_within(DROP_RADIUS + worm.radius, drop.at);
            takers.extend(self.living.iter().map(|&index| &worms[index]).filter(reaches).map(|worm| worm.id));
            takers.retain(|id| own.is_none_or(|own| own.contains(id)));
            takers.sort();
            let is_left = takers.is_empty();
            for worm in takers.drain(..) {
                erase |= drop.power_up == PowerUp::Erase;
                drops::hand_out(drop.power_up, worm.index(), *tick, &self.tuning, worms);
                self.events.extend(own.is_none().then_some(Event::Took { worm, drop }));
            }
            is_left && walls.contains(drop.at) && drop.is_of_use(*tick, &self.tuning)
        });
        if erase && own.is_some() {
            *erase_predicted = true;
        } else if erase {
            self.trails.erase();
            self.erasures += 1;
            worms.iter_mut().for_each(|worm| worm.neck_first = 0);
        }
    }

    /// Each worm under the effect wears the colour of the next living one.
    fn swap_colours(&mut self) {
        let worms = &mut self.state.worms;
        for &index in &self.living {
            let mut others = (index + 1..worms.len()).chain(0..index);
            let next = worms[index].mods.swapped.then(|| others.find(|&other| worms[other].alive)).flatten();
            worms[index].look = worms[next.unwrap_or(index)].id;
        }
    }

    fn score(&mut self) {
        let sides = |is_counted: fn(&&Worm) -> bool| {
            let worms = self.living.iter().map(|&index| &self.state.worms[index]);
            worms.filter(is_counted).fold(0, |sides, worm| sides | side_bit(worm.side))
        };
        let (living_before, living) = (sides(|_| true), sides(|worm| worm.alive));
        for worm in self.state.worms.iter_mut().filter(|worm| living & side_bit(worm.side) != 0) {
            worm.points += (living_before & !living).count_ones();
        }
        self.outcome = match (living.count_ones(), self.training) {
            (0, true) => Some(Outcome::TrainingOver),
            (0, false) => Some(Outcome::Draw),
            (1, false) => self.worms().iter().find(|worm| worm.alive).map(|worm| Outcome::Won(worm.side)),
            _ => None,
        };
    }
}

fn side_bit(side: Side) -> u64 {
    1 << (usize::from(side.0) % WORMS_MAX)
}
