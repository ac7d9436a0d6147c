//! Worms that meet push each other apart. Every bump is worked out from the same places and
//! speeds, and then all are added up, so the order of the worms decides nothing.

use super::{CollisionMap, RADIUS, Worm};
use crate::engine::core::WormId;
use crate::engine::core::geometry::{Point, Segment};
use crate::engine::core::units::Px;

/// Softer meetings are not worth a sound.
const NOTICED: Px = Px::per_tick(70);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bump {
    pub worms: [WormId; 2],
    pub at: Point,
}

pub fn bump(worms: &mut [(WormId, &mut Worm)], ground: &impl CollisionMap) -> Vec<Bump> {
    let (mut bumps, mut pushes) = (Vec::new(), Vec::new());
    for (first, (a_id, a)) in worms.iter().enumerate() {
        for (second, (b_id, b)) in worms.iter().enumerate().skip(first + 1) {
            if !a.at.is_within(RADIUS * 2, b.at) {
                continue;
            }
            let apart = (a.at - b.at).resized(Px::ONE);
            let closing = (b.velocity - a.velocity).along(apart).max(Px::ZERO);
            let (shift, push) = (apart.times(RADIUS - a.at.distance(b.at) / 2), apart.times(closing * 3 / 4));
            pushes.extend([(first, shift, push), (second, shift.scaled(-1, 1), push.scaled(-1, 1))]);
            let at = Segment { from: a.at, to: b.at }.at(1, 2);
            bumps.extend((closing > NOTICED).then_some(Bump { worms: [*a_id, *b_id], at }));
        }
    }
    pushes.sort_by_key(|&(index, ..)| index);
    for own in pushes.chunk_by(|a, b| a.0 == b.0) {
        let sum = |(shift, push): (Point, Point), more: &(usize, Point, Point)| (shift + more.1, push + more.2);
        let ((shift, push), worm) = (own.iter().fold(Default::default(), sum), &mut worms[own[0].0].1);
        worm.shove(shift, ground);
        worm.push(push);
    }
    bumps
}
