//! Who crashes in a tick, where, and into what. All worms move at once, and are tested on exact
//! geometry at each instant of the tick.

use super::Hit;
use super::trails::{Mark, Trails};
use super::worm::Sweep;
use crate::engine::core::WormId;
use crate::engine::core::geometry::{Point, Rect, Segment};
use crate::engine::core::units::Px;
use std::ops::ControlFlow;

/// How many instants of a tick are tested. At the highest speed they are a third of a pixel apart.
const INSTANTS: i64 = 32;

/// A margin for the rounding of an instant's position, which can put it a little off its path.
const ROUNDING: Px = Px(16);

/// One worm's crash.
#[derive(Clone, Copy, Debug)]
pub struct Crash {
    pub worm: WormId,
    /// Where the centre of the worm's head stops.
    pub centre: Point,
    pub contact: Point,
    pub hit: Hit,
}

/// Something that a worm might touch in this tick.
enum Obstacle {
    Wall,
    Mark {
        owner: WormId,
        mark: Mark,
    },
    /// Another worm as it moves, by the index of its sweep.
    Rival(usize),
}

/// A sweep, by its index, and an obstacle that is near enough to need an exact test.
struct Candidate {
    sweep: usize,
    obstacle: Obstacle,
}

/// Finds the crashes of the worms for which `can_crash` holds; the others only get in their way.
/// The `sweeps` are sorted by x.
pub fn find_crashes(
    sweeps: &[Sweep],
    walls: Rect,
    trails: Option<&Trails>,
    can_crash: impl Fn(WormId) -> bool,
) -> Vec<Crash> {
    let candidates = find_candidates(sweeps, walls, trails, can_crash);
    let mut crashes = Vec::new();
    if candidates.is_empty() {
        return crashes;
    }
    for instant in 1..=INSTANTS {
        // Worms that crash at one instant do not see each other's crashes.
        let earlier_count = crashes.len();
        for own_candidates in candidates.chunk_by(|a, b| a.sweep == b.sweep) {
            if let Some(crash) = crash_at(instant, own_candidates, sweeps, walls, &crashes[..earlier_count]) {
                crashes.push(crash);
            }
        }
    }
    crashes
}

/// Tests one worm against its `candidates` at one instant, unless it has crashed `earlier`.
fn crash_at(instant: i64, candidates: &[Candidate], sweeps: &[Sweep], walls: Rect, earlier: &[Crash]) -> Option<Crash> {
    let stopped_at = |worm: WormId| earlier.iter().find(|crash| crash.worm == worm).map(|crash| crash.centre);
    let Sweep { neck, path, radius, .. } = sweeps[candidates[0].sweep];
    let worm = neck.worm;
    if stopped_at(worm).is_some() {
        return None;
    }
    let centre = path.at(instant, INSTANTS);
    let crash_into = |candidate: &Candidate| match candidate.obstacle {
        Obstacle::Wall => Some(Crash { worm, centre, contact: wall_contact(walls, centre, radius)?, hit: Hit::Wall }),
        Obstacle::Mark { owner, mark } => {
            if !mark.touches(centre, radius) {
                return None;
            }
            let hit = if owner == worm { Hit::OwnTrail } else { Hit::Trail(owner) };
            Some(Crash { worm, centre, contact: body_contact(centre, radius, mark.path, mark.radius), hit })
        }
        Obstacle::Rival(index) => {
            let rival = &sweeps[index];
            let stopped = stopped_at(rival.neck.worm);
            let head = stopped.unwrap_or(rival.path.at(instant, INSTANTS));
            let body = Segment { from: if rival.lays_trail { rival.path.from } else { head }, to: head };
            let reach = radius + rival.radius;
            let hit = if stopped.is_none() && head.is_within(reach, centre) {
                Hit::Head(rival.neck.worm)
            } else if body.is_within(reach, centre) {
                Hit::Trail(rival.neck.worm)
            } else {
                return None;
            };
            Some(Crash { worm, centre, contact: body_contact(centre, radius, body, rival.radius), hit })
        }
    };
    candidates.iter().filter_map(crash_into).min_by_key(|crash| (crash.hit, crash.contact.x, crash.contact.y))
}

/// Finds what each sweep could touch, sorted by sweep. In most ticks that is nothing.
fn find_candidates(
    sweeps: &[Sweep],
    walls: Rect,
    trails: Option<&Trails>,
    can_crash: impl Fn(WormId) -> bool,
) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for (index, sweep) in sweeps.iter().enumerate().filter(|(_, sweep)| can_crash(sweep.neck.worm)) {
        if !sweep.wraps && !walls.shrunk(sweep.radius).contains(sweep.path.to) {
            candidates.push(Candidate { sweep: index, obstacle: Obstacle::Wall });
        }
        if let Some(trails) = trails
            && !sweep.ghost
        {
            let reach = sweep.radius + sweep.length / 2 + ROUNDING;
            let _ = trails.visit_touching(sweep.path.at(1, 2), reach, Some(sweep.neck), |owner, &mark| {
                if sweep.path.comes_within(sweep.radius + mark.radius + ROUNDING, mark.path) {
                    candidates.push(Candidate { sweep: index, obstacle: Obstacle::Mark { owner, mark } });
                }
                ControlFlow::Continue(())
            });
        }
    }

    // The sweeps come sorted by x, so each needs to look only at its near neighbours.
    let reach = sweeps.iter().map(|sweep| sweep.radius + sweep.length).max().unwrap_or_default() * 2;
    for (first, a) in sweeps.iter().enumerate() {
        let later = sweeps.iter().enumerate().skip(first + 1);
        for (second, b) in later.take_while(|(_, b)| b.path.from.x - a.path.from.x <= reach) {
            let can_meet = a.path.from.is_within(reach, b.path.from)
                && a.path.comes_within(a.radius + b.radius + ROUNDING, b.path)
                && !a.ghost
                && !b.ghost;
            if can_meet && can_crash(a.neck.worm) {
                candidates.push(Candidate { sweep: first, obstacle: Obstacle::Rival(second) });
            }
            if can_meet && can_crash(b.neck.worm) {
                candidates.push(Candidate { sweep: second, obstacle: Obstacle::Rival(first) });
            }
        }
    }
    candidates.sort_by_key(|candidate| candidate.sweep);
    candidates
}

/// Where a head touches a wall, if it does.
fn wall_contact(walls: Rect, centre: Point, radius: Px) -> Option<Point> {
    let free = walls.shrunk(radius);
    match centre {
        Point { x, y } if x < free.min.x => Some(Point { x: walls.min.x, y }),
        Point { x, y } if x > free.max.x => Some(Point { x: walls.max.x, y }),
        Point { x, y } if y < free.min.y => Some(Point { x, y: walls.min.y }),
        Point { x, y } if y > free.max.y => Some(Point { x, y: walls.max.y }),
        _ => None,
    }
}

/// Where a head meets a body that it just touches.
fn body_contact(centre: Point, radius: Px, body: Segment, body_radius: Px) -> Point {
    let nearest = (0..=INSTANTS).map(|part| body.at(part, INSTANTS)).min_by_key(|at| at.distance(centre));
    Segment { from: centre, to: nearest.unwrap_or(body.to) }.at(radius.0.into(), (radius + body_radius).0.into())
}
