//! Tracing where a worm would go, and searching for a way through.

use crate::engine::core::WormId;
use crate::engine::core::geometry::{Point, Rect, Segment};
use crate::engine::core::units::{Angle, Px, Tick};
use crate::engine::modes::survival::trails::Neck;
use crate::engine::modes::survival::{Round, Turning, Worm};
use crate::engine::simulation::Simulation;

/// Bots plan in strides of this many ticks.
pub const STRIDE: Tick = 3;
/// The search steers once in this many strides.
const LEG: usize = 4;

/// The steering of one stride: -1 left, 0 straight, 1 right.
pub type Steer = i8;

/// Where a stride ends.
#[derive(Clone, Copy, Debug)]
pub struct Stride {
    pub at: Point,
    pub heading: Angle,
    side: Steer,
    /// All the turning so far, right less left, in 1/2^32 of a circle.
    wound: i64,
}

impl Stride {
    pub fn of(worm: &Worm) -> Stride {
        Stride { at: worm.at, heading: worm.heading, side: 0, wound: 0 }
    }

    pub fn next(self, side: Steer, turning: Turning, speed: Px) -> Stride {
        let (aim, turn) = match turning {
            Turning::Continuous { per_tick } => (per_tick.half() * STRIDE as i32, per_tick * STRIDE as i32),
            Turning::Quantum { step_deg } => (Angle::degrees(step_deg), Angle::degrees(step_deg)),
        };
        Stride {
            at: self.at.moved(self.heading + aim * side.into(), speed * STRIDE as i32),
            heading: self.heading + turn * side.into(),
            side,
            wound: self.wound + i64::from(turn.0) * i64::from(side),
        }
    }
}

/// The strides that a worm survives, at most as many as it looks ahead.
#[derive(Clone, Debug, Default)]
pub struct Course(pub Vec<Stride>);

impl Course {
    pub fn moves(&self) -> Vec<Steer> {
        self.0.iter().map(|step| step.side).collect()
    }
}

pub struct Scout<'a> {
    round: &'a Round,
    worm: &'a Worm,
    turning: Turning,
    speed: Px,
    /// The worm's radius, and a little for what falls between two probes.
    radius: Px,
    probes_a_stride: i64,
    foresight: usize,
}

struct Search {
    course: Vec<Stride>,
    longest: Vec<Stride>,
    first_side: Steer,
    probes_left: u32,
}

impl<'a> Scout<'a> {
    pub fn new(round: &'a Round, worm: WormId, foresight: usize) -> Scout<'a> {
        let worm = round.worm(worm);
        let speed = worm.speed();
        let probes_a_stride = i64::from((speed * STRIDE as i32).0 / (worm.radius * 2).0) + 1;
        let (turning, radius) = (worm.turning(round.tuning()), worm.radius + worm.radius / 5);
        Scout { round, worm, turning, speed, radius, probes_a_stride, foresight }
    }

    /// Turning to `side` for `strides`. With wide quantum steps, one turn after about that long.
    pub fn arc(&self, side: Steer, strides: usize) -> Vec<Steer> {
        if self.turning.makes_corners() {
            (1..=strides + 2).map(|stride| if stride == strides { side } else { 0 }).collect()
        } else {
            vec![side; strides]
        }
    }

    /// Follows `opening` as far as it is safe, then searches for the longest way on.
    pub fn explore(&self, opening: &[Steer], first_side: Steer, probes: u32) -> Course {
        let mut search =
            Search { course: Vec::with_capacity(self.foresight), longest: Vec::new(), first_side, probes_left: probes };
        let whole = opening.iter().all(|&side| self.stride(&mut search.course, side));
        search.longest.clone_from(&search.course);
        if !whole {
            // Back off far enough to leave room for a swerve.
            search.course.truncate(search.course.len().saturating_sub(3 * LEG));
        }
        if probes > 0 {
            self.search(&mut search);
        } else {
            while whole && self.stride(&mut search.longest, 0) {}
        }
        Course(search.longest)
    }

    /// Depth first, straight on before turning. True once a way reaches as far as the bot sees.
    fn search(&self, search: &mut Search) -> bool {
        let depth = search.course.len();
        let last_side = search.course.last().map_or(0, |step| step.side);
        let turn = if last_side == 0 { search.first_side } else { last_side };
        for side in [0, turn, -turn] {
            if search.probes_left == 0 || search.longest.len() >= self.foresight {
                break;
            }
            let is_turning = |stride: usize| stride == 0 || !self.turning.makes_corners();
            let whole =
                (0..LEG).all(|stride| self.stride(&mut search.course, if is_turning(stride) { side } else { 0 }));
            search.probes_left = search.probes_left.saturating_sub(LEG as u32 * self.probes_a_stride as u32);
            if search.course.len() > search.longest.len() {
                search.longest.clone_from(&search.course);
            }
            if whole && self.search(search) {
                return true;
            }
            search.course.truncate(depth);
        }
        search.longest.len() >= self.foresight
    }

    /// Adds a stride to `course`, unless it crashes or is beyond sight.
    fn stride(&self, course: &mut Vec<Stride>, side: Steer) -> bool {
        if course.len() >= self.foresight {
            return false;
        }
        let from = course.last().copied().unwrap_or(Stride::of(self.worm));
        let step = from.next(side, self.turning, self.speed);
        let ticks_ahead = (course.len() as Tick + 1) * STRIDE;
        let travelled = self.speed * (ticks_ahead - STRIDE) as i32;
        // The first stride starts from wherever the worm is, even if that is a close shave.
        let radius = if course.is_empty() { self.worm.radius } else { self.radius };
        let neck = Some(self.worm.neck()).filter(|_: &Neck| travelled < self.worm.radius * 4);
        let walls: Rect = self.round.walls_at(self.round.tick() + ticks_ahead).shrunk(radius);
        let path = Segment { from: from.at, to: step.at };
        let hits_trail = |probe| self.round.trails().touch(path.at(probe, self.probes_a_stride), radius, neck);
        let is_safe =
            walls.contains(step.at) && !(1..=self.probes_a_stride).any(hits_trail) && !self.closes_loop(course, step);
        if is_safe {
            course.push(step);
        }
        is_safe
    }

    fn closes_loop(&self, course: &[Stride], step: Stride) -> bool {
        const OVER_HALF_A_CIRCLE: i64 = 9 << 28;
        let reach = self.radius * 2 + self.speed * STRIDE as i32 / 2;
        let is_crossed = |earlier: &Stride| {
            (step.wound - earlier.wound).abs() > OVER_HALF_A_CIRCLE && earlier.at.is_within(reach, step.at)
        };
        step.wound.abs() > OVER_HALF_A_CIRCLE / 2 && course.iter().any(is_crossed)
    }
}
