//! One race.

use super::{Event, EventKind, HANDLING, Racer, Track};
use crate::engine::chance::{Chance, Purpose};
use crate::engine::driving::{self, Flight, RADIUS, Shot};
use crate::engine::geometry::{Point, Segment, Start};
use crate::engine::keys::{KeyChange, Keys};
use crate::engine::rules::Rules;
use crate::engine::units::{Px, TICKS_PER_SECOND, Tick};
use crate::engine::{Outcome, Setup, Side, WormId};
use std::sync::Arc;

pub(super) const SHOT_SPEED: Px = Px::per_tick(900);
const SHOT_TICKS: Tick = 50;
const RELOAD: Tick = 20;
/// Nobody is shot on the grid.
const CEASEFIRE: Tick = 2 * TICKS_PER_SECOND;
const STUN: Tick = 36;
const SKID: Tick = 32;
/// One mishap must not lead straight to the next.
const SPARED_FOR: Tick = 100;
const SLICK_LASTS: Tick = 30 * TICKS_PER_SECOND;
const SLICKS_MAX: usize = 48;
/// A lighter touch of a wall is not worth a sound.
const SCRAPE: Px = Px::per_tick(45);
/// Everyone drives on behind the results for this long.
const LAP_OF_HONOUR: Tick = 6 * TICKS_PER_SECOND;
/// A race that nobody finishes ends when even this pace would have.
const CRAWL_PX_S: u32 = 50;
const TICKS_MAX: Tick = 30 * 60 * TICKS_PER_SECOND;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slick {
    pub owner: WormId,
    pub at: Point,
    pub since: Tick,
}

impl Slick {
    pub const RADIUS: Px = Px::new(20);
}

/// The part of a round that a prediction copies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct State {
    pub tick: Tick,
    pub racers: Vec<Racer>,
    pub shots: Vec<Shot>,
    pub slicks: Vec<Slick>,
    /// When the stragglers are timed out.
    pub deadline: Tick,
}

#[derive(Clone, Debug)]
pub struct Round {
    pub(super) rules: Rules,
    pub(super) track: Arc<Track>,
    pub(super) training: bool,
    pub(super) state: State,
    /// During a prediction: the confirmed state, and its number of events.
    pub(super) confirmed: Option<(State, usize)>,
    pub(super) events: Vec<Event>,
    pub(super) decided: Option<(Tick, Outcome)>,
    /// As they stood when the race was decided.
    final_places: Option<Vec<u32>>,
    pub(super) checksum: u64,
}

impl Round {
    /// The places on the grid are drawn by lot.
    pub fn new(setup: &Setup, track: &Arc<Track>) -> Round {
        let (mut places, mut chance) =
            (track.grid[..setup.sides.len()].to_vec(), Chance::new(setup.seed, Purpose::Grid, 0, 0));
        Round::staged(setup, track, &setup.sides.iter().map(|_| chance.draw(&mut places)).collect::<Vec<_>>())
    }

    /// A round from starts of the caller's choice.
    pub fn staged(setup: &Setup, track: &Arc<Track>, starts: &[Start]) -> Round {
        let (rules, training) = (setup.rules, setup.is_training());
        let places = WormId::first(starts.len()).zip(&setup.sides).zip(starts);
        let mut racers: Vec<Racer> = places
            .map(|((id, &side), &start)| {
                Racer::new(id, side, start, track.route.index_on_grid(start.at, Point::unit(start.heading)))
            })
            .collect();
        racers.iter_mut().filter(|_| !training).for_each(|racer| racer.restock(&rules));
        let crawl = (60 + rules.laps * track.route.length_px() / CRAWL_PX_S) * TICKS_PER_SECOND;
        let state = State { tick: 0, racers, shots: Vec::new(), slicks: Vec::new(), deadline: crawl.min(TICKS_MAX) };
        let (track, events) = (track.clone(), Vec::new());
        Round {
            rules,
            track,
            training,
            state,
            confirmed: None,
            events,
            decided: None,
            final_places: None,
            checksum: setup.seed,
        }
    }

    pub fn track(&self) -> &Arc<Track> {
        &self.track
    }

    pub fn racers(&self) -> &[Racer] {
        &self.state.racers
    }

    pub fn racer(&self, id: WormId) -> &Racer {
        &self.state.racers[id.index()]
    }

    /// All that has happened in this round, oldest first.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// For each worm, counted from 1. Those who are level share one.
    pub fn places(&self) -> Vec<u32> {
        if let Some(places) = &self.final_places {
            return places.clone();
        }
        let ranks: Vec<_> = self.racers().iter().map(|racer| racer.rank(&self.track)).collect();
        ranks.iter().map(|rank| 1 + ranks.iter().filter(|&other| other < rank).count() as u32).collect()
    }

    pub(super) fn is_over(&self) -> bool {
        self.decided.is_some_and(|(since, _)| self.state.tick >= since + LAP_OF_HONOUR)
    }

    pub(super) fn play(&mut self, changes: &[KeyChange]) {
        for change in changes {
            if let Some(racer) = self.state.racers.get_mut(change.worm.index()) {
                racer.is_gone |= change.keys == Keys::GONE;
                racer.worm.hold(change.keys.unless_gone());
            }
        }
        let before: Vec<Point> = self.racers().iter().map(|racer| racer.worm.at).collect();
        self.use_weapons();
        self.drive();
        self.fly_shots(&before);
        self.skid();
        self.count_laps(&before);
        self.state.tick += 1;
    }

    fn report(&mut self, worm: WormId, at: Point, kind: EventKind) {
        self.events.push(Event { tick: self.state.tick, worm, at, kind });
    }

    fn use_weapons(&mut self) {
        let State { tick, racers, shots, slicks, .. } = &mut self.state;
        for racer in racers.iter_mut().filter(|racer| racer.is_racing() && *tick >= racer.armed_at.max(CEASEFIRE)) {
            let (owner, worm) = (racer.id, racer.worm);
            let (kind, at) = if worm.pressed().has(Keys::FIRE) && racer.shots > 0 {
                racer.shots -= 1;
                let velocity = Point::unit(worm.heading).times(SHOT_SPEED);
                shots.push(Shot { owner, at: worm.at, velocity, ticks_left: SHOT_TICKS });
                (EventKind::Fired, worm.at)
            } else if worm.pressed().has(Keys::OIL) && racer.oil > 0 {
                racer.oil -= 1;
                slicks.push(Slick { owner, at: worm.at, since: *tick });
                (EventKind::DroppedOil, worm.at)
            } else {
                continue;
            };
            racer.armed_at = *tick + RELOAD;
            self.events.push(Event { tick: *tick, worm: owner, at, kind });
        }
    }

    fn drive(&mut self) {
        let (terrain, tick) = (&self.track.terrain, self.state.tick);
        for racer in &mut self.state.racers {
            if let Some(knock) = racer.worm.drive(&HANDLING, terrain).filter(|knock| knock.speed > SCRAPE) {
                let kind = if knock.is_big() { EventKind::BigHit } else { EventKind::Scraped };
                self.events.push(Event { tick, worm: racer.id, at: knock.at, kind });
            }
        }
        let racing = self.state.racers.iter_mut().filter(|racer| racer.is_racing());
        for bump in driving::bump(&mut racing.map(|racer| (racer.id, &mut racer.worm)).collect::<Vec<_>>(), terrain) {
            self.report(bump.worms[0], bump.at, EventKind::Bumped(bump.worms[1]));
        }
    }

    fn fly_shots(&mut self, before: &[Point]) {
        let mut shots = std::mem::take(&mut self.state.shots);
        shots.retain_mut(|shot| {
            let side = self.racer(shot.owner).side;
            let rivals = self.racers().iter().filter(|racer| racer.is_racing() && racer.side != side);
            let paths = rivals.map(|racer| (racer.id, Segment { from: before[racer.id.index()], to: racer.worm.at }));
            match shot.fly(&self.track.terrain, paths) {
                Flight::Onward => return true,
                Flight::Spent => {}
                Flight::HitWall => self.report(shot.owner, shot.at, EventKind::Missed),
                Flight::HitWorms(worms) => worms.into_iter().for_each(|worm| self.spin_out(worm, shot)),
            }
            false
        });
        self.state.shots = shots;
    }

    fn spin_out(&mut self, id: WormId, shot: &Shot) {
        let racer = &mut self.state.racers[id.index()];
        if self.state.tick < racer.spared_until {
            return self.report(shot.owner, shot.at, EventKind::Missed);
        }
        (racer.worm.velocity, racer.worm.stunned) = (racer.worm.velocity.scaled(1, 2), STUN);
        racer.spared_until = self.state.tick + SPARED_FOR;
        self.report(id, shot.at, EventKind::ShotBy(shot.owner));
    }

    /// A slick is used up by those who reach it first.
    fn skid(&mut self) {
        let State { tick, racers, slicks, .. } = &mut self.state;
        let exposed: Vec<bool> = racers.iter().map(|racer| racer.is_racing() && *tick >= racer.spared_until).collect();
        // By age, so that slicks of one tick go together.
        let oldest = slicks.len().checked_sub(SLICKS_MAX).map_or(0, |surplus| slicks[surplus].since);
        slicks.retain(|slick| {
            let known = self.events.len();
            for racer in racers.iter_mut().filter(|racer| exposed[racer.id.index()]) {
                let is_leaving = racer.id == slick.owner && *tick < slick.since + 2 * TICKS_PER_SECOND;
                if !is_leaving && racer.worm.at.is_within(Slick::RADIUS + RADIUS / 2, slick.at) {
                    (racer.worm.skidding, racer.spared_until) = (SKID, *tick + SPARED_FOR);
                    let kind = EventKind::SkiddedOnOilOf(slick.owner);
                    self.events.push(Event { tick: *tick, worm: racer.id, at: racer.worm.at, kind });
                }
            }
            self.events.len() == known && *tick < slick.since + SLICK_LASTS && slick.since >= oldest
        });
    }

    fn count_laps(&mut self, before: &[Point]) {
        let State { tick, racers, deadline, .. } = &mut self.state;
        for (racer, &from) in racers.iter_mut().zip(before).filter(|_| *tick < *deadline) {
            let Some(lap) = racer.progress(from, *tick, &self.track, &self.rules) else { continue };
            let event = |kind| Event { tick: *tick, worm: racer.id, at: racer.worm.at, kind };
            self.events.extend([lap].into_iter().chain(racer.finish.map(|_| EventKind::Finished)).map(event));
            if !self.training {
                racer.restock(&self.rules);
            }
        }
        if racers.iter().any(|racer| racer.finish.is_some()) {
            *deadline = (*tick + self.rules.finish_within_s * TICKS_PER_SECOND).min(*deadline);
        }
    }

    /// After a confirmed tick. True if the race is decided by it.
    pub(super) fn judge(&mut self, has_finisher: bool) -> bool {
        let is_decided = self.state.tick >= self.state.deadline || !self.racers().iter().any(Racer::is_racing);
        if self.decided.is_some() || !(is_decided || has_finisher) {
            return false;
        }
        self.score(is_decided);
        if is_decided {
            let best = self.racers().iter().map(|racer| racer.points).max();
            let mut leaders = self.racers().iter().filter(|racer| Some(racer.points) == best).map(|racer| racer.side);
            let winner = leaders.next().filter(|&first| leaders.all(|side| side == first));
            let outcome =
                if self.training { Outcome::TrainingOver } else { winner.map_or(Outcome::Draw, Outcome::Won) };
            (self.decided, self.final_places) = (Some((self.state.tick, outcome)), Some(self.places()));
            for racer in self.racers().iter().filter(|racer| racer.is_racing()).copied().collect::<Vec<_>>() {
                self.report(racer.id, racer.worm.at, EventKind::TimedOut);
            }
        }
        is_decided
    }

    /// A point for each worm beaten and one for finishing. A team has the sum of its worms', made
    /// up to the size of the largest team.
    fn score(&mut self, is_decided: bool) {
        let places = self.places();
        let earned = |racer: &Racer| {
            let beaten = places.iter().filter(|&&other| other > places[racer.id.index()]).count() as u32;
            if racer.finish.is_some() { beaten + 1 } else { beaten * u32::from(is_decided) }
        };
        let team = |side: Side| self.racers().iter().filter(move |racer| racer.side == side);
        let largest = self.racers().iter().map(|racer| team(racer.side).count()).max().unwrap_or(1) as u32;
        let total =
            |racer: &Racer| team(racer.side).map(earned).sum::<u32>() * largest / team(racer.side).count() as u32;
        let points: Vec<u32> = self.racers().iter().map(total).collect();
        self.state.racers.iter_mut().zip(points).for_each(|(racer, points)| racer.points = points);
    }
}
