//! Tracing where a worm would go, and searching for a way through. A course is a list of the strides
//! that a worm survives, at most as many as its bot looks ahead.

use crate::engine::core::WormId;
use crate::engine::core::geometry::{Point, Segment};
use crate::engine::core::units::{Angle, Px, Tick};
use crate::engine::modes::survival::{Round, Turning, Worm};
use crate::engine::simulation::Simulation;

/// Bots plan in strides of this many ticks.
pub const STRIDE_TICKS: Tick = 3;
/// The search branches once in this many strides.
const BRANCH_STRIDES: usize = 4;

/// The steering of one stride: -1 for left, 0 for straight on, 1 for right.
pub type Steer = i8;

/// One stride of a course, described by where it ends.
#[derive(Clone, Copy, Debug)]
pub struct Stride {
    pub at: Point,
    pub heading: Angle,
    pub steer: Steer,
    /// All the turning of the course so far, right less left, in 1/2^32 of a circle.
    total_turn: i64,
}

impl Stride {
    /// The point that a course of `worm` begins at.
    pub fn start_of(worm: &Worm) -> Stride {
        Stride { at: worm.at, heading: worm.heading, steer: 0, total_turn: 0 }
    }

    pub fn next(self, steer: Steer, turning: Turning, speed: Px) -> Stride {
        let turn = match turning {
            Turning::Continuous { per_tick } => per_tick * STRIDE_TICKS as i32,
            Turning::Quantum { step_deg } => Angle::degrees(step_deg),
        };
        // The chord of an arc points half way round it, but a corner is taken at once.
        let chord = match turning {
            Turning::Continuous { per_tick } => per_tick.half() * STRIDE_TICKS as i32,
            Turning::Quantum { .. } => turn,
        };
        Stride {
            at: self.at.moved(self.heading + chord * steer.into(), speed * STRIDE_TICKS as i32),
            heading: self.heading + turn * steer.into(),
            steer,
            total_turn: self.total_turn + i64::from(turn.0) * i64::from(steer),
        }
    }
}

/// Finds courses that one worm would survive.
pub struct CourseFinder<'a> {
    round: &'a Round,
    worm: &'a Worm,
    turning: Turning,
    speed: Px,
    /// The worm's radius, and a little more for what falls between two probes.
    radius: Px,
    probes_per_stride: i64,
    /// The most strides that a course has.
    foresight: usize,
}

/// The state of one depth-first search.
struct CourseSearch {
    course: Vec<Stride>,
    longest: Vec<Stride>,
    /// The turn that is tried first after going straight.
    preferred_turn: Steer,
    probes_left: u32,
}

impl<'a> CourseFinder<'a> {
    pub fn new(round: &'a Round, worm: WormId, foresight: usize) -> CourseFinder<'a> {
        let worm = round.worm(worm);
        let speed = worm.speed();
        CourseFinder {
            round,
            worm,
            turning: worm.turning(round.tuning()),
            speed,
            radius: worm.radius + worm.radius / 5,
            probes_per_stride: i64::from((speed * STRIDE_TICKS as i32).0 / (worm.radius * 2).0) + 1,
            foresight,
        }
    }

    /// The steering that turns for `strides`. A worm that makes corners turns once, after about that long.
    pub fn arc(&self, steer: Steer, strides: usize) -> Vec<Steer> {
        if self.turning.makes_corners() {
            (1..=strides + 2).map(|stride| if stride == strides { steer } else { 0 }).collect()
        } else {
            vec![steer; strides]
        }
    }

    /// Follows `opening` as far as it is safe, then searches for the longest way on.
    pub fn explore(&self, opening: &[Steer], preferred_turn: Steer, probes: u32) -> Vec<Stride> {
        let mut course = Vec::with_capacity(self.foresight);
        let is_opening_safe = opening.iter().all(|&steer| self.try_add_stride(&mut course, steer));
        if probes == 0 {
            while is_opening_safe && self.try_add_stride(&mut course, 0) {}
            return course;
        }
        let longest = course.clone();
        if !is_opening_safe {
            // Back off far enough to leave room for a swerve.
            course.truncate(course.len().saturating_sub(3 * BRANCH_STRIDES));
        }
        let mut search = CourseSearch { course, longest, preferred_turn, probes_left: probes };
        self.search(&mut search);
        search.longest
    }

    /// Searches depth first, straight on before turning. Returns true once a course is as long as the bot looks ahead.
    fn search(&self, search: &mut CourseSearch) -> bool {
        let depth = search.course.len();
        let last_steer = search.course.last().map_or(0, |stride| stride.steer);
        let turn = if last_steer == 0 { search.preferred_turn } else { last_steer };
        for steer in [0, turn, -turn] {
            if search.probes_left == 0 || search.longest.len() >= self.foresight {
                break;
            }
            let steer_in = |stride: usize| if stride == 0 || !self.turning.makes_corners() { steer } else { 0 };
            let is_safe = (0..BRANCH_STRIDES).all(|stride| self.try_add_stride(&mut search.course, steer_in(stride)));
            search.probes_left =
                search.probes_left.saturating_sub(BRANCH_STRIDES as u32 * self.probes_per_stride as u32);
            if search.course.len() > search.longest.len() {
                search.longest.clone_from(&search.course);
            }
            if is_safe && self.search(search) {
                return true;
            }
            search.course.truncate(depth);
        }
        search.longest.len() >= self.foresight
    }

    /// Adds a stride to `course` and returns true, unless the stride crashes or the course is long enough.
    fn try_add_stride(&self, course: &mut Vec<Stride>, steer: Steer) -> bool {
        if course.len() >= self.foresight {
            return false;
        }
        let from = course.last().copied().unwrap_or(Stride::start_of(self.worm));
        let stride = from.next(steer, self.turning, self.speed);
        let ticks_before = course.len() as Tick * STRIDE_TICKS;
        // The first stride starts from wherever the worm is, even if that is very near something.
        let radius = if course.is_empty() { self.worm.radius } else { self.radius };
        let is_near_neck = self.speed * (ticks_before as i32) < self.worm.radius * 4;
        let neck = is_near_neck.then_some(self.worm.neck());
        let walls = self.round.walls_at(self.round.tick() + ticks_before + STRIDE_TICKS).shrunk(radius);
        let path = Segment { from: from.at, to: stride.at };
        let hits_trail = |probe| self.round.trails().touch(path.at(probe, self.probes_per_stride), radius, neck);
        let is_safe = walls.contains(stride.at)
            && !(1..=self.probes_per_stride).any(hits_trail)
            && !self.closes_loop(course, stride);
        if is_safe {
            course.push(stride);
        }
        is_safe
    }

    /// Whether `stride` runs into the trail that `course` itself would lay.
    fn closes_loop(&self, course: &[Stride], stride: Stride) -> bool {
        const OVER_HALF_A_CIRCLE: i64 = 9 << 28;
        let reach = self.radius * 2 + self.speed * STRIDE_TICKS as i32 / 2;
        let is_crossed = |earlier: &Stride| {
            (stride.total_turn - earlier.total_turn).abs() > OVER_HALF_A_CIRCLE
                && earlier.at.is_within(reach, stride.at)
        };
        stride.total_turn.abs() > OVER_HALF_A_CIRCLE / 2 && course.iter().any(is_crossed)
    }
}
