//! Power-ups lying on the field: when and where they appear, and whom they then act on.

use super::effects::Effect;
use super::trails::Trails;
use super::{PowerUp, Target, Tuning, Worm};
use crate::engine::core::WormId;
use crate::engine::core::geometry::{Point, Rect};
use crate::engine::core::random::{KeyedRng, Purpose};
use crate::engine::core::units::{Px, TICKS_PER_SECOND, Tick};
use crate::engine::rules::Rules;

pub const DROP_RADIUS: Px = Px::new(15);
/// Fewer keep the field readable.
const DROPS_MAX: usize = 12;
/// What another player does to you starts this much later. That is a warning, and it lets the news
/// cross the network first, so that the path you see needs no correction.
const WIND_UP: Tick = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DroppedPowerUp {
    pub power_up: PowerUp,
    pub at: Point,
    pub since: Tick,
}

impl DroppedPowerUp {
    pub(super) fn is_of_use(&self, tick: Tick, tuning: &Tuning) -> bool {
        tick + TICKS_PER_SECOND < ends_by(self.power_up, tuning)
    }
}

/// Wrap runs out well before the walls close in, so that they catch nobody half way through.
fn ends_by(power_up: PowerUp, tuning: &Tuning) -> Tick {
    if power_up == PowerUp::Wrap { tuning.walls_close_at.saturating_sub(3 * TICKS_PER_SECOND) } else { Tick::MAX }
}

/// The tick of the next power-up after `tick`. A bigger crowd gets them more often.
pub fn next_due(rules: &Rules, seed: u64, worms: usize, tick: Tick) -> Tick {
    if rules.power_up_every_s == 0 {
        return Tick::MAX;
    }
    let mean = rules.power_up_every_s * TICKS_PER_SECOND / (worms as u32).div_ceil(16).max(1);
    tick + KeyedRng::new(seed, Purpose::PowerUp, 0, tick).between(mean * 2 / 3..=mean * 4 / 3)
}

/// A power-up on free ground, out of every worm's immediate reach, if a few tries find such a spot.
pub fn choose(
    rules: &Rules,
    seed: u64,
    tick: Tick,
    walls: Rect,
    trails: &Trails,
    worms: &[Worm],
    drops: &[DroppedPowerUp],
) -> Option<DroppedPowerUp> {
    let mut rng = KeyedRng::new(seed, Purpose::PowerUp, 1, tick);
    let tickets: Vec<PowerUp> = (PowerUp::ALL.into_iter().zip(rules.frequencies))
        .flat_map(|(power_up, frequency)| std::iter::repeat_n(power_up, [0, 1, 3, 6][frequency as usize]))
        .collect();
    if tickets.is_empty() || drops.len() >= DROPS_MAX {
        return None;
    }
    let power_up = tickets[rng.between(0..=tickets.len() as u32 - 1) as usize];
    let is_free = |&at: &Point| {
        let is_near = |worm: &Worm| worm.alive && worm.at.is_within(DROP_RADIUS + worm.radius + worm.speed() * 30, at);
        !trails.touch(at, DROP_RADIUS + Px::new(2), None)
            && !worms.iter().any(is_near)
            && !drops.iter().any(|drop| drop.at.is_within(DROP_RADIUS * 3, at))
    };
    let at = (0..24).map(|_| rng.point_in(walls.shrunk(DROP_RADIUS * 2))).find(is_free)?;
    Some(DroppedPowerUp { power_up, at, since: tick })
}

/// Gives the effect of a power-up that the worm at `taker` took to each worm that it acts on.
pub fn apply(power_up: PowerUp, taker: WormId, tick: Tick, tuning: &Tuning, worms: &mut [Worm]) {
    let info = power_up.info();
    let side = worms[taker.index()].side;
    for worm in worms.iter_mut().filter(|worm| worm.alive && info.seconds > 0) {
        let from = match info.target {
            Target::You if worm.id == taker => tick,
            Target::Others if worm.side != side => tick + WIND_UP,
            Target::All => tick,
            Target::You | Target::Others => continue,
        };
        worm.effects.push(Effect {
            power_up,
            from,
            until: ends_by(power_up, tuning).clamp(from + 1, from + info.seconds * TICKS_PER_SECOND),
        });
    }
}
