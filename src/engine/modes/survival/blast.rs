//! The Blast power-up: a shot that fires by itself, at the first trail to come up ahead.

use super::Worm;
use super::trails::Trails;
use crate::engine::core::geometry::{Point, Segment};
use crate::engine::core::units::{Px, Tick};
use crate::engine::core::{PowerUp, WormId};

/// The shot reaches as far as the worm goes in this time, so that the hole is on everyone's screen
/// before the worm is in it.
const RANGE_TICKS: Tick = 30;

/// The disc of trail that a Blast removes.
pub struct Hole {
    pub by: WormId,
    pub at: Point,
    pub radius: Px,
}

/// Uses up the worm's Blast, if it has one and a trail is in range.
pub fn fire(worm: &mut Worm, trails: &Trails) -> Option<Hole> {
    let effect_index = worm.effects.iter().position(|effect| effect.power_up == PowerUp::Blast)?;
    if worm.is_ghost() {
        return None;
    }
    let range = worm.speed() * RANGE_TICKS as i32;
    let ahead = Segment { from: worm.at, to: worm.at.moved(worm.heading, range) };
    let probes = i64::from(range.0 / worm.radius.0) + 1;
    let hit_at = (1..=probes)
        .map(|probe| ahead.at(probe, probes))
        .find(|&at| trails.touch(at, worm.radius, Some(worm.neck())))?;
    worm.effects.remove(effect_index);
    Some(Hole { by: worm.id, at: hit_at.moved(worm.heading, worm.radius * 2), radius: worm.radius * 5 + Px::new(8) })
}
