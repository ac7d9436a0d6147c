//! Worms that meet push each other apart. Every bump is worked out from the same positions and
//! speeds, and then all are added up, so the order of the worms decides nothing.

use super::{CollisionMap, RADIUS, Worm};
use crate::engine::core::WormId;
use crate::engine::core::geometry::{Point, Segment};
use crate::engine::core::units::Px;

/// Worms that meet more slowly than this are not worth an event.
const REPORTED_SPEED_MIN: Px = Px::per_tick(70);

/// Two worms that met hard enough to be heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bump {
    pub worms: [WormId; 2],
    pub at: Point,
}

/// What one bump does to one of its worms.
struct Impulse {
    worm_index: usize,
    /// The move that ends the overlap.
    shift: Point,
    /// The change of velocity.
    push: Point,
}

/// Pushes overlapping worms apart, and returns the hard bumps.
pub fn bump(worms: &mut [(WormId, &mut Worm)], ground: &impl CollisionMap) -> Vec<Bump> {
    let mut bumps = Vec::new();
    let mut impulses = Vec::new();
    for (first, (a_id, a)) in worms.iter().enumerate() {
        for (second, (b_id, b)) in worms.iter().enumerate().skip(first + 1) {
            if !a.at.is_within(RADIUS * 2, b.at) {
                continue;
            }
            let apart = (a.at - b.at).resized(Px::ONE);
            let closing_speed = (b.velocity - a.velocity).along(apart).max(Px::ZERO);
            let shift = apart.times(RADIUS - a.at.distance(b.at) / 2);
            let push = apart.times(closing_speed * 3 / 4);
            impulses.push(Impulse { worm_index: first, shift, push });
            impulses.push(Impulse { worm_index: second, shift: shift.scaled(-1, 1), push: push.scaled(-1, 1) });
            if closing_speed > REPORTED_SPEED_MIN {
                bumps.push(Bump { worms: [*a_id, *b_id], at: Segment { from: a.at, to: b.at }.at(1, 2) });
            }
        }
    }
    impulses.sort_by_key(|impulse| impulse.worm_index);
    for own in impulses.chunk_by(|a, b| a.worm_index == b.worm_index) {
        let (_, worm) = &mut worms[own[0].worm_index];
        worm.move_by(own.iter().fold(Point::default(), |sum, impulse| sum + impulse.shift), ground);
        worm.push(own.iter().fold(Point::default(), |sum, impulse| sum + impulse.push));
    }
    bumps
}
