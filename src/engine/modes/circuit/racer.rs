//! One worm's race: its checkpoints, laps and times.

use super::{RaceTime, Track};
use crate::engine::core::geometry::{Point, Segment, Start};
use crate::engine::core::units::{Px, Tick};
use crate::engine::core::{Side, WormId};
use crate::engine::modes::driving::Worm;
use crate::engine::rules::Rules;
use std::cmp::Reverse;

/// A worm is told that it goes the wrong way after this long, so that a spin or a bump does not count.
const WRONG_WAY_AFTER: Tick = 12;
/// A worm that is this near to the route counts as following it.
const ON_THE_ROUTE: Px = Px::new(90);

/// A warning for a player who has lost the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guidance {
    MissedCheckpoint,
    WrongWay,
}

/// A worm in a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Racer {
    pub id: WormId,
    pub side: Side,
    pub worm: Worm,
    /// How many gates the worm has passed, the start line being the first.
    pub passed: u32,
    pub laps_done: u32,
    pub lap_began: RaceTime,
    pub best_lap: Option<RaceTime>,
    pub finish: Option<RaceTime>,
    /// The worm's player has left.
    pub is_gone: bool,
    /// The shots that are left for this lap.
    pub shots: u32,
    /// The oil slicks that are left for this lap.
    pub oil: u32,
    pub points: u32,
    /// The first tick at which the worm can fire or drop oil again.
    pub(super) reloaded_at: Tick,
    /// Shots and oil do nothing to the worm until this tick.
    pub(super) immune_until: Tick,
    /// The index of the route's point that the worm is at.
    pub(super) route_index: i32,
    pub(super) has_missed_gate: bool,
    pub(super) wrong_way_for: Tick,
}

impl Racer {
    pub(super) fn new(id: WormId, side: Side, start: Start, route_index: i32) -> Racer {
        Racer {
            id,
            side,
            worm: Worm::new(start),
            passed: 0,
            laps_done: 0,
            lap_began: RaceTime::default(),
            best_lap: None,
            finish: None,
            is_gone: false,
            shots: 0,
            oil: 0,
            points: 0,
            reloaded_at: 0,
            immune_until: 0,
            route_index,
            has_missed_gate: false,
            wrong_way_for: 0,
        }
    }

    /// Whether the worm has neither finished nor left. Only such worms bump, shoot and are hit.
    pub fn is_racing(&self) -> bool {
        self.finish.is_none() && !self.is_gone
    }

    /// What the worm's player must be told, and the place that their arrow points to.
    pub fn guidance(&self, track: &Track) -> Option<(Guidance, Point)> {
        match self {
            _ if !self.is_racing() => None,
            Racer { has_missed_gate: true, .. } => Some((Guidance::MissedCheckpoint, track.gate(self.passed).middle)),
            Racer { wrong_way_for: WRONG_WAY_AFTER.., .. } => {
                Some((Guidance::WrongWay, track.route.point(self.route_index + 6)))
            }
            _ => None,
        }
    }

    /// A key that sorts the leader first. A shortcut gains nothing beyond the gate that it left out.
    pub(super) fn rank(&self, track: &Track) -> impl Ord + use<> {
        let route = &track.route;
        let next = route.index_of_gate(self.passed);
        let distance = route.distance(self.route_index, self.worm.at).min(route.distance(next, route.point(next)));
        let progress = self.is_racing().then_some((self.passed, distance));
        (self.finish.is_none(), self.finish, Reverse(progress))
    }

    pub(super) fn restock(&mut self, rules: &Rules) {
        self.shots = rules.shots_per_lap;
        self.oil = rules.oil_per_lap;
    }

    /// Follows the worm's move of this tick, which began at `from`. Returns the lap time if that move ended a lap.
    pub(super) fn update_progress(
        &mut self,
        from: Point,
        tick: Tick,
        track: &Track,
        rules: &Rules,
    ) -> Option<RaceTime> {
        let path = Segment { from, to: self.worm.at };
        let gate = track.gate(self.passed);
        self.route_index = track.route.nearest_index(self.route_index, path.to);
        let forward = track.route.forward(self.route_index);
        let faces_back = Point::unit(self.worm.heading).along(forward) < -Px::ONE / 3;
        let goes_back = self.worm.velocity.along(forward) < -Px::ONE / 2;
        self.wrong_way_for =
            if faces_back && (goes_back || self.wrong_way_for > 0) { self.wrong_way_for + 1 } else { 0 };

        // Crossing either way counts, so that going back for a missed gate needs no second turn.
        let Some(part) = path.crossing(gate.line, RaceTime::PARTS) else {
            // Where the road runs over itself, the way to one gate may lead through another.
            let is_on_its_way = self.route_index < track.route.index_of_gate(self.passed) - 1
                && path.to.is_within(ON_THE_ROUTE, track.route.point(self.route_index));
            self.has_missed_gate |= self.passed > 0 && !is_on_its_way && self.skips_gate(path, track);
            return None;
        };
        let is_lap = self.passed > 0 && (self.passed as usize).is_multiple_of(track.gates.len());
        self.route_index = track.route.index_of_gate(self.passed);
        self.has_missed_gate = false;
        self.passed += 1;
        if is_lap && self.is_racing() { Some(self.end_lap(RaceTime::at(tick, part), rules)) } else { None }
    }

    /// Whether `path` goes forward past the side of the next gate, or through a later one.
    fn skips_gate(&self, path: Segment, track: &Track) -> bool {
        let crosses = |line: Segment, forward: Point| {
            line.bounds().overlaps(path.bounds())
                && path.crossing(line, 1).is_some()
                && (path.to - path.from).along(forward) > Px::ZERO
        };
        let next = track.gate(self.passed);
        let mut later = (1..=track.gates.len() as u32 / 2).map(|ahead| track.gate(self.passed + ahead));
        crosses(next.extended, next.forward) || later.any(|gate| crosses(gate.line, gate.forward))
    }

    /// Counts a lap that ends `now`, and returns its time.
    fn end_lap(&mut self, now: RaceTime, rules: &Rules) -> RaceTime {
        let lap = RaceTime { micros: now.micros - self.lap_began.micros };
        self.lap_began = now;
        self.best_lap = Some(self.best_lap.map_or(lap, |best| best.min(lap)));
        self.laps_done += 1;
        self.finish = (self.laps_done == rules.laps).then_some(now);
        lap
    }
}
