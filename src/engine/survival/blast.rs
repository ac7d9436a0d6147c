//! The Blast power-up: a shot that leaves by itself, at the first trail to come up ahead.

use super::trails::Trails;
use super::{PowerUp, Worm};
use crate::engine::geometry::{Point, Segment};
use crate::engine::units::{Px, Tick};

/// Far enough ahead that the hole is on everyone's screen before the worm is in it.
const RANGE: Tick = 30;

/// Where a worm's shot hits, and the radius of the hole. That uses the power-up up.
pub fn fire(worm: &mut Worm, trails: &Trails) -> Option<(Point, Px)> {
    let loaded =
        worm.effects.iter().position(|effect| effect.power_up == PowerUp::Blast).filter(|_| !worm.is_ghost())?;
    let ahead = Segment { from: worm.at, to: worm.at.moved(worm.heading, worm.speed() * RANGE as i32) };
    let probes = i64::from((worm.speed() * RANGE as i32).0 / worm.radius.0) + 1;
    let at = (1..=probes)
        .map(|probe| ahead.at(probe, probes))
        .find(|&at| trails.touch(at, worm.radius, Some(worm.neck())))?;
    worm.effects.remove(loaded);
    Some((at.moved(worm.heading, worm.radius * 2), worm.radius * 5 + Px::new(8)))
}
