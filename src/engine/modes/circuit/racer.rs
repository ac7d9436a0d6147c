//! One worm's race: its checkpoints, laps and times.

use super::{RaceTime, Track};
use crate::engine::core::geometry::{Point, Segment, Start};
use crate::engine::core::units::{Px, Tick};
use crate::engine::core::{Side, WormId};
use crate::engine::modes::driving::Worm;
use crate::engine::rules::Rules;
use std::cmp::Reverse;

/// Long enough that a spin or a bump is not taken for it.
const WRONG_WAY_AFTER: Tick = 12;
const ON_THE_ROUTE: Px = Px::new(90);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guidance {
    MissedCheckpoint,
    WrongWay,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Racer {
    pub id: WormId,
    pub side: Side,
    pub worm: Worm,
    /// How many gates it has passed, the start line being the first.
    pub passed: u32,
    pub laps_done: u32,
    pub lap_began: RaceTime,
    pub best_lap: Option<RaceTime>,
    pub finish: Option<RaceTime>,
    /// Its player has left.
    pub is_gone: bool,
    pub shots: u32,
    pub oil: u32,
    pub points: u32,
    /// The first tick at which it can fire or drop oil again.
    pub(super) reloaded_at: Tick,
    /// Until this tick, shots and oil do nothing to it.
    pub(super) immune_until: Tick,
    /// The point of the route that it is at.
    pub(super) nearest: i32,
    pub(super) has_missed: bool,
    pub(super) wrong_way_for: Tick,
}

impl Racer {
    pub(super) fn new(id: WormId, side: Side, start: Start, nearest: i32) -> Racer {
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
            nearest,
            has_missed: false,
            wrong_way_for: 0,
        }
    }

    /// The others are out of everyone's way.
    pub fn is_racing(&self) -> bool {
        self.finish.is_none() && !self.is_gone
    }

    /// What its player must be told, and the place that their arrow points to.
    pub fn guidance(&self, track: &Track) -> Option<(Guidance, Point)> {
        match self {
            _ if !self.is_racing() => None,
            Racer { has_missed: true, .. } => Some((Guidance::MissedCheckpoint, track.gate(self.passed).middle)),
            Racer { wrong_way_for: WRONG_WAY_AFTER.., .. } => {
                Some((Guidance::WrongWay, track.route.point(self.nearest + 6)))
            }
            _ => None,
        }
    }

    /// Less is better. A shortcut gains nothing beyond the gate that it left out.
    pub(super) fn rank(&self, track: &Track) -> impl Ord + use<> {
        let (route, next) = (&track.route, track.route.index_of_gate(self.passed));
        let come = route.distance(self.nearest, self.worm.at).min(route.distance(next, route.point(next)));
        let progress = self.is_racing().then_some((self.passed, come));
        (self.finish.is_none(), self.finish, Reverse(progress))
    }

    pub(super) fn restock(&mut self, rules: &Rules) {
        (self.shots, self.oil) = (rules.shots_per_lap, rules.oil_per_lap);
    }

    /// Follows the worm's move of this tick, which began at `from`. Returns the lap time if that move ended a lap.
    pub(super) fn update_progress(
        &mut self,
        from: Point,
        tick: Tick,
        track: &Track,
        rules: &Rules,
    ) -> Option<RaceTime> {
        let (path, gate) = (Segment { from, to: self.worm.at }, track.gate(self.passed));
        self.nearest = track.route.follow(self.nearest, path.to);
        let forward = track.route.forward(self.nearest);
        let faces_back = Point::unit(self.worm.heading).along(forward) < -Px::ONE / 3;
        let goes_back = self.worm.velocity.along(forward) < -Px::ONE / 2;
        self.wrong_way_for =
            if faces_back && (goes_back || self.wrong_way_for > 0) { self.wrong_way_for + 1 } else { 0 };

        // Either way counts, so that going back for a missed one needs no second turn.
        let Some(part) = path.crossing(gate.line, RaceTime::PARTS) else {
            // Where the road runs over itself, the way to one gate may lead through another.
            let is_on_its_way = self.nearest < track.route.index_of_gate(self.passed) - 1
                && path.to.is_within(ON_THE_ROUTE, track.route.point(self.nearest));
            self.has_missed |= self.passed > 0 && !is_on_its_way && self.skips_gate(path, track);
            return None;
        };
        let is_lap = self.passed > 0 && (self.passed as usize).is_multiple_of(track.gates.len());
        (self.nearest, self.has_missed) = (track.route.index_of_gate(self.passed), false);
        self.passed += 1;
        (is_lap && self.is_racing()).then(|| self.end_lap(RaceTime::at(tick, part), rules))
    }

    fn skips_gate(&self, path: Segment, track: &Track) -> bool {
        let later = (1..=track.gates.len() as u32 / 2).map(|ahead| track.gate(self.passed + ahead));
        let mut lines =
            later.map(|gate| (gate, gate.line)).chain([track.gate(self.passed)].map(|gate| (gate, gate.beside)));
        lines.any(|(gate, line)| {
            line.bounds().overlaps(path.bounds())
                && path.crossing(line, 1).is_some()
                && (path.to - path.from).along(gate.forward) > Px::ZERO
        })
    }

    fn end_lap(&mut self, now: RaceTime, rules: &Rules) -> RaceTime {
        let lap = RaceTime { micros: now.micros - std::mem::replace(&mut self.lap_began, now).micros };
        self.best_lap = Some(self.best_lap.map_or(lap, |best| best.min(lap)));
        self.laps_done += 1;
        self.finish = (self.laps_done == rules.laps).then_some(now);
        lap
    }
}
