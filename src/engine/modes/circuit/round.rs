//! One race. A prediction plays all of it but the scores and the result.

use super::{Event, EventKind, HANDLING, Racer, Track};
use crate::engine::core::geometry::{Point, Segment, Start};
use crate::engine::core::keys::{KeyChange, Keys};
use crate::engine::core::random::{KeyedRng, Purpose};
use crate::engine::core::units::{Px, TICKS_PER_SECOND, Tick};
use crate::engine::core::{Side, WormId};
use crate::engine::modes::driving::{self, Flight, RADIUS, Shot};
use crate::engine::rules::Rules;
use crate::engine::simulation::{Outcome, Rollback, Setup};
use std::sync::Arc;

pub(super) const SHOT_SPEED: Px = Px::per_tick(900);
const SHOT_TICKS: Tick = 50;
const RELOAD_TICKS: Tick = 20;
/// Weapons work from this tick on, so that nobody is shot on the grid.
const WEAPONS_READY_AT: Tick = 2 * TICKS_PER_SECOND;
const STUN_TICKS: Tick = 36;
const SKID_TICKS: Tick = 32;
/// A worm that is shot or skids is immune for this long, so that one hit does not lead straight to the next.
const IMMUNE_TICKS: Tick = 100;
const SLICK_TICKS: Tick = 30 * TICKS_PER_SECOND;
/// A worm does not skid on its own slick for this long after dropping it.
const OWN_SLICK_SAFE_TICKS: Tick = 2 * TICKS_PER_SECOND;
const SLICKS_MAX: usize = 48;
/// A slower touch of a wall is not worth an event.
const SCRAPE_SPEED_MIN: Px = Px::per_tick(45);
/// Everyone drives on behind the results for this long.
const RESULTS_TICKS: Tick = 6 * TICKS_PER_SECOND;
/// A race that nobody finishes ends a minute after a worm of this speed would have finished.
const SLOWEST_PACE_PX_S: u32 = 50;
const DEADLINE_MAX: Tick = 30 * 60 * TICKS_PER_SECOND;

/// A patch of oil on the track.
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
pub(super) struct RoundState {
    pub tick: Tick,
    pub racers: Vec<Racer>,
    pub shots: Vec<Shot>,
    /// The slicks on the track, oldest first.
    pub slicks: Vec<Slick>,
    /// The tick at which those still racing are timed out.
    pub deadline: Tick,
}

/// How a race stood when it was decided.
#[derive(Clone, Debug)]
pub(super) struct RaceResult {
    pub outcome: Outcome,
    pub round_ends_at: Tick,
    places: Vec<u32>,
}

/// One race.
#[derive(Clone, Debug)]
pub struct Round {
    pub(super) rules: Rules,
    track: Arc<Track>,
    pub(super) is_training: bool,
    pub(super) state: RoundState,
    pub(super) rollback: Rollback<RoundState>,
    pub(super) events: Vec<Event>,
    pub(super) result: Option<RaceResult>,
    pub(super) checksum: u64,
}

impl Round {
    /// A race whose places on the grid are drawn by lot.
    pub fn new(setup: &Setup, track: &Arc<Track>) -> Round {
        let mut free_places = track.grid[..setup.sides.len()].to_vec();
        let mut rng = KeyedRng::new(setup.seed, Purpose::Grid, 0, 0);
        let starts: Vec<Start> = setup.sides.iter().map(|_| rng.draw(&mut free_places)).collect();
        Round::with_starts(setup, track, &starts)
    }

    /// A race from starts of the caller's choice.
    pub fn with_starts(setup: &Setup, track: &Arc<Track>, starts: &[Start]) -> Round {
        let rules = setup.rules;
        let is_training = setup.is_training();
        let mut racers = Vec::new();
        for ((id, &side), &start) in WormId::first(starts.len()).zip(&setup.sides).zip(starts) {
            let route_index = track.route.index_on_grid(start.at, Point::unit(start.heading));
            let mut racer = Racer::new(id, side, start, route_index);
            if !is_training {
                racer.restock(&rules);
            }
            racers.push(racer);
        }
        let slowest_finish = (60 + rules.laps * track.route.length_px() / SLOWEST_PACE_PX_S) * TICKS_PER_SECOND;
        let deadline = slowest_finish.min(DEADLINE_MAX);
        Round {
            rules,
            track: track.clone(),
            is_training,
            state: RoundState { tick: 0, racers, shots: Vec::new(), slicks: Vec::new(), deadline },
            rollback: Rollback::default(),
            events: Vec::new(),
            result: None,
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

    /// Each worm's place, counted from 1. Worms that are level share one.
    pub fn places(&self) -> Vec<u32> {
        if let Some(result) = &self.result {
            return result.places.clone();
        }
        let ranks: Vec<_> = self.racers().iter().map(|racer| racer.rank(&self.track)).collect();
        ranks.iter().map(|rank| 1 + ranks.iter().filter(|&other| other < rank).count() as u32).collect()
    }

    /// Plays the part of a tick that a prediction plays too.
    pub(super) fn play_tick(&mut self, changes: &[KeyChange]) {
        for change in changes {
            if let Some(racer) = self.state.racers.get_mut(change.worm.index()) {
                racer.is_gone |= change.keys == Keys::GONE;
                racer.worm.hold(change.keys.unless_gone());
            }
        }
        let positions_before: Vec<Point> = self.racers().iter().map(|racer| racer.worm.at).collect();
        self.use_weapons();
        self.drive();
        self.fly_shots(&positions_before);
        self.skid_on_slicks();
        self.count_laps(&positions_before);
        self.state.tick += 1;
    }

    fn add_event(&mut self, worm: WormId, at: Point, kind: EventKind) {
        self.events.push(Event { tick: self.state.tick, worm, at, kind });
    }

    fn use_weapons(&mut self) {
        let RoundState { tick, racers, shots, slicks, .. } = &mut self.state;
        for racer in racers {
            if !racer.is_racing() || *tick < racer.reloaded_at.max(WEAPONS_READY_AT) {
                continue;
            }
            let at = racer.worm.at;
            let kind = if racer.worm.pressed().has(Keys::FIRE) && racer.shots > 0 {
                racer.shots -= 1;
                let velocity = Point::unit(racer.worm.heading).times(SHOT_SPEED);
                shots.push(Shot { owner: racer.id, at, velocity, ticks_left: SHOT_TICKS });
                EventKind::Fired
            } else if racer.worm.pressed().has(Keys::OIL) && racer.oil > 0 {
                racer.oil -= 1;
                slicks.push(Slick { owner: racer.id, at, since: *tick });
                EventKind::DroppedOil
            } else {
                continue;
            };
            racer.reloaded_at = *tick + RELOAD_TICKS;
            self.events.push(Event { tick: *tick, worm: racer.id, at, kind });
        }
    }

    fn drive(&mut self) {
        let terrain = &self.track.terrain;
        for racer in &mut self.state.racers {
            if let Some(hit) = racer.worm.drive(&HANDLING, terrain)
                && hit.speed > SCRAPE_SPEED_MIN
            {
                let kind = if hit.is_big() { EventKind::BigHit } else { EventKind::Scraped };
                self.events.push(Event { tick: self.state.tick, worm: racer.id, at: hit.at, kind });
            }
        }
        let racing = self.state.racers.iter_mut().filter(|racer| racer.is_racing());
        let mut worms: Vec<_> = racing.map(|racer| (racer.id, &mut racer.worm)).collect();
        for bump in driving::bump(&mut worms, terrain) {
            let [worm, other] = bump.worms;
            self.add_event(worm, bump.at, EventKind::Bumped(other));
        }
    }

    fn fly_shots(&mut self, positions_before: &[Point]) {
        let mut shots = std::mem::take(&mut self.state.shots);
        shots.retain_mut(|shot| {
            let side = self.racer(shot.owner).side;
            let rivals = self.racers().iter().filter(|racer| racer.is_racing() && racer.side != side);
            let paths =
                rivals.map(|racer| (racer.id, Segment { from: positions_before[racer.id.index()], to: racer.worm.at }));
            match shot.fly(&self.track.terrain, paths) {
                Flight::Onward => return true,
                Flight::Spent => {}
                Flight::HitWall => self.add_event(shot.owner, shot.at, EventKind::Missed),
                Flight::HitWorms(worms) => {
                    for worm in worms {
                        self.spin_out(worm, shot);
                    }
                }
            }
            false
        });
        self.state.shots = shots;
    }

    fn spin_out(&mut self, id: WormId, shot: &Shot) {
        let racer = &mut self.state.racers[id.index()];
        if self.state.tick < racer.immune_until {
            self.add_event(shot.owner, shot.at, EventKind::Missed);
            return;
        }
        racer.worm.velocity = racer.worm.velocity.scaled(1, 2);
        racer.worm.stunned = STUN_TICKS;
        racer.immune_until = self.state.tick + IMMUNE_TICKS;
        self.add_event(id, shot.at, EventKind::ShotBy(shot.owner));
    }

    /// Makes the worms that reach a slick first skid, which uses it up, and removes old slicks.
    fn skid_on_slicks(&mut self) {
        let RoundState { tick, racers, slicks, .. } = &mut self.state;
        let can_skid: Vec<bool> = racers.iter().map(|racer| racer.is_racing() && *tick >= racer.immune_until).collect();
        // The surplus is removed by age, so that slicks dropped in one tick go together.
        let oldest_kept = slicks.len().checked_sub(SLICKS_MAX).map_or(0, |surplus| slicks[surplus].since);
        slicks.retain(|slick| {
            let mut is_used = false;
            for racer in racers.iter_mut().filter(|racer| can_skid[racer.id.index()]) {
                let is_leaving = racer.id == slick.owner && *tick < slick.since + OWN_SLICK_SAFE_TICKS;
                if !is_leaving && racer.worm.at.is_within(Slick::RADIUS + RADIUS / 2, slick.at) {
                    is_used = true;
                    racer.worm.skidding = SKID_TICKS;
                    racer.immune_until = *tick + IMMUNE_TICKS;
                    let kind = EventKind::SkiddedOnOilOf(slick.owner);
                    self.events.push(Event { tick: *tick, worm: racer.id, at: racer.worm.at, kind });
                }
            }
            !is_used && *tick < slick.since + SLICK_TICKS && slick.since >= oldest_kept
        });
    }

    fn count_laps(&mut self, positions_before: &[Point]) {
        let RoundState { tick, racers, deadline, .. } = &mut self.state;
        if *tick >= *deadline {
            return;
        }
        for (racer, &from) in racers.iter_mut().zip(positions_before) {
            let Some(lap_time) = racer.update_progress(from, *tick, &self.track, &self.rules) else { continue };
            let lap = Event { tick: *tick, worm: racer.id, at: racer.worm.at, kind: EventKind::Lap(lap_time) };
            self.events.push(lap);
            if racer.finish.is_some() {
                self.events.push(Event { kind: EventKind::Finished, ..lap });
            }
            if !self.is_training {
                racer.restock(&self.rules);
            }
        }
        if racers.iter().any(|racer| racer.finish.is_some()) {
            *deadline = (*tick + self.rules.finish_within_s * TICKS_PER_SECOND).min(*deadline);
        }
    }

    /// Updates the points and the result after a confirmed tick. Returns true if that tick decided the race.
    pub(super) fn update_result(&mut self, has_finisher: bool) -> bool {
        if self.result.is_some() {
            return false;
        }
        let is_decided = self.state.tick >= self.state.deadline || !self.racers().iter().any(Racer::is_racing);
        if is_decided || has_finisher {
            self.update_points(is_decided);
        }
        if is_decided {
            let round_ends_at = self.state.tick + RESULTS_TICKS;
            self.result = Some(RaceResult { outcome: self.outcome_by_points(), round_ends_at, places: self.places() });
            for racer in self.state.racers.iter().filter(|racer| racer.is_racing()) {
                let kind = EventKind::TimedOut;
                self.events.push(Event { tick: self.state.tick, worm: racer.id, at: racer.worm.at, kind });
            }
        }
        is_decided
    }

    fn outcome_by_points(&self) -> Outcome {
        if self.is_training {
            return Outcome::TrainingOver;
        }
        let best = self.racers().iter().map(|racer| racer.points).max();
        let mut leaders = self.racers().iter().filter(|racer| Some(racer.points) == best).map(|racer| racer.side);
        match leaders.next() {
            Some(first) if leaders.all(|side| side == first) => Outcome::Won(first),
            _ => Outcome::Draw,
        }
    }

    /// Gives a point for each worm beaten and one for finishing. A team has the sum of its worms'
    /// points, scaled up to the size of the largest team.
    fn update_points(&mut self, is_decided: bool) {
        let places = self.places();
        let earned = |racer: &Racer| {
            let beaten = places.iter().filter(|&&other| other > places[racer.id.index()]).count() as u32;
            match racer.finish {
                Some(_) => beaten + 1,
                None if is_decided => beaten,
                None => 0,
            }
        };
        let team = |side: Side| self.racers().iter().filter(move |racer| racer.side == side);
        let largest = self.racers().iter().map(|racer| team(racer.side).count()).max().unwrap_or(1) as u32;
        let total =
            |racer: &Racer| team(racer.side).map(earned).sum::<u32>() * largest / team(racer.side).count() as u32;
        let points: Vec<u32> = self.racers().iter().map(total).collect();
        for (racer, points) in self.state.racers.iter_mut().zip(points) {
            racer.points = points;
        }
    }
}
