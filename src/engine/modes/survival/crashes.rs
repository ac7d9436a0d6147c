//! Who crashes in a tick, where, and into what. All worms move at once, and are judged on exact
//! geometry at each instant of the tick.

use super::Hit;
use super::trails::{Mark, Trails};
use super::worm::Sweep;
use crate::engine::core::WormId;
use crate::engine::core::geometry::{Point, Rect, Segment};
use crate::engine::core::units::Px;
use std::ops::ControlFlow;

/// At the highest speed, a third of a pixel apart.
const INSTANTS: i64 = 32;

/// More than an instant's position can be off its path.
const ROUNDING: Px = Px(16);

#[derive(Clone, Copy, Debug)]
pub struct Crash {
    pub worm: WormId,
    pub centre: Point,
    pub contact: Point,
    pub hit: Hit,
}

enum Hazard {
    Wall,
    Mark(WormId, Mark),
    /// An index into this tick's sweeps.
    Mover(usize),
}

/// Judges the worms for which `is_mortal` holds; the others only get in their way.
pub fn find_crashes(
    sweeps: &[Sweep],
    walls: Rect,
    trails: Option<&Trails>,
    is_mortal: impl Fn(WormId) -> bool,
) -> Vec<Crash> {
    let hazards = hazards_in_reach(sweeps, walls, trails, is_mortal);
    let mut crashes: Vec<Crash> = Vec::new();
    if hazards.is_empty() {
        return crashes;
    }
    for instant in 1..=INSTANTS {
        // Those who crash at one instant do not see each other's verdicts.
        let earlier = crashes.len();
        for own_hazards in hazards.chunk_by(|a, b| a.0 == b.0) {
            let stopped_at = |sweep: &Sweep| {
                crashes[..earlier].iter().find(|crash| crash.worm == sweep.neck.worm).map(|crash| crash.centre)
            };
            let sweep = &sweeps[own_hazards[0].0];
            if stopped_at(sweep).is_some() {
                continue;
            }
            let (worm, centre, radius) = (sweep.neck.worm, sweep.path.at(instant, INSTANTS), sweep.radius);
            let touch = |hazard: &Hazard| match *hazard {
                Hazard::Wall => wall_contact(walls, centre, radius).map(|contact| (Hit::Wall, contact)),
                Hazard::Mark(owner, mark) => mark.touches(centre, radius).then(|| {
                    let hit = if owner == worm { Hit::OwnTrail } else { Hit::Trail(owner) };
                    (hit, contact(centre, radius, mark.path, mark.radius))
                }),
                Hazard::Mover(index) => {
                    let rival = &sweeps[index];
                    let stopped = stopped_at(rival);
                    let head = stopped.unwrap_or(rival.path.at(instant, INSTANTS));
                    let body = Segment { from: if rival.lays_trail { rival.path.from } else { head }, to: head };
                    let reach = radius + rival.radius;
                    let head_on = stopped.is_none() && head.is_within(reach, centre);
                    let hit = if head_on { Hit::Head(rival.neck.worm) } else { Hit::Trail(rival.neck.worm) };
                    (head_on || body.is_within(reach, centre))
                        .then(|| (hit, contact(centre, radius, body, rival.radius)))
                }
            };
            let touched = own_hazards.iter().filter_map(|(_, hazard)| touch(hazard));
            if let Some((hit, contact)) = touched.min_by_key(|&(hit, at)| (hit, at.x, at.y)) {
                crashes.push(Crash { worm, centre, contact, hit });
            }
        }
    }
    crashes
}

/// What each sweep could touch, by the index of the sweep. In most ticks, nothing.
fn hazards_in_reach(
    sweeps: &[Sweep],
    walls: Rect,
    trails: Option<&Trails>,
    is_mortal: impl Fn(WormId) -> bool,
) -> Vec<(usize, Hazard)> {
    let mut hazards = Vec::new();
    for (index, sweep) in sweeps.iter().enumerate().filter(|(_, sweep)| is_mortal(sweep.neck.worm)) {
        if !sweep.wraps && !walls.shrunk(sweep.radius).contains(sweep.path.to) {
            hazards.push((index, Hazard::Wall));
        }
        if let Some(trails) = trails.filter(|_| !sweep.ghost) {
            let reach = sweep.radius + sweep.length / 2 + ROUNDING;
            let _ = trails.visit_touching(sweep.path.at(1, 2), reach, Some(sweep.neck), |owner, mark| {
                if sweep.path.comes_within(sweep.radius + mark.radius + ROUNDING, mark.path) {
                    hazards.push((index, Hazard::Mark(owner, *mark)));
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
            let can_meet = || a.path.comes_within(a.radius + b.radius + ROUNDING, b.path) && !a.ghost && !b.ghost;
            if a.path.from.is_within(reach, b.path.from) && can_meet() {
                hazards.extend(is_mortal(a.neck.worm).then_some((first, Hazard::Mover(second))));
                hazards.extend(is_mortal(b.neck.worm).then_some((second, Hazard::Mover(first))));
            }
        }
    }
    hazards.sort_by_key(|&(index, _)| index);
    hazards
}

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
fn contact(centre: Point, radius: Px, body: Segment, body_radius: Px) -> Point {
    let nearest = (0..=INSTANTS).map(|part| body.at(part, INSTANTS)).min_by_key(|at| at.distance(centre));
    Segment { from: centre, to: nearest.unwrap_or(body.to) }.at(radius.0.into(), (radius + body_radius).0.into())
}
