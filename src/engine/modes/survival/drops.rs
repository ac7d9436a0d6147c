//! Power-ups lying on the field: when and where they appear, and whom they then act on.

use super::effects::Effect;
use super::trails::Trails;
use super::{Tuning, Worm};
use crate::engine::core::geometry::{Point, Rect};
use crate::engine::core::random::{KeyedRng, Purpose};
use crate::engine::core::units::{Px, TICKS_PER_SECOND, Tick};
use crate::engine::core::{PowerUp, Target, WormId};
use crate::engine::rules::{Frequency, Rules};

/// The radius of a power-up that lies on the field.
pub const DROP_RADIUS: Px = Px::new(15);
/// More power-ups than this would make the field hard to read.
const DROPS_MAX: usize = 12;
/// How many random positions are tried for each power-up.
const PLACING_TRIES: usize = 24;
/// What another player does to you starts this much later. That is a warning, and it lets the news
/// cross the network first, so that the path you see needs no correction.
const HOSTILE_DELAY_TICKS: Tick = 24;

/// A power-up that lies on the field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DroppedPowerUp {
    pub power_up: PowerUp,
    pub at: Point,
    pub since: Tick,
}

impl DroppedPowerUp {
    /// Whether its effect could still last over a second if it were taken at `tick`.
    pub(super) fn is_of_use(&self, tick: Tick, tuning: &Tuning) -> bool {
        tick + TICKS_PER_SECOND < latest_end(self.power_up, tuning)
    }
}

/// The tick by which an effect must end. Wrap ends well before the walls close in, so that they catch
/// nobody half way through.
fn latest_end(power_up: PowerUp, tuning: &Tuning) -> Tick {
    if power_up == PowerUp::Wrap { tuning.walls_close_at.saturating_sub(3 * TICKS_PER_SECOND) } else { Tick::MAX }
}

fn weight(frequency: Frequency) -> usize {
    match frequency {
        Frequency::Off => 0,
        Frequency::Rare => 1,
        Frequency::Normal => 3,
        Frequency::Often => 6,
    }
}

/// The tick of the next power-up after `tick`. More worms get them more often.
pub fn next_due(rules: &Rules, seed: u64, worms: usize, tick: Tick) -> Tick {
    if rules.power_up_every_s == 0 {
        return Tick::MAX;
    }
    let mean = rules.power_up_every_s * TICKS_PER_SECOND / (worms as u32).div_ceil(16).max(1);
    tick + KeyedRng::new(seed, Purpose::PowerUp, 0, tick).between(mean * 2 / 3..=mean * 4 / 3)
}

/// Chooses a power-up and a free position for it, out of every worm's immediate reach, if a few tries find one.
pub fn choose(
    rules: &Rules,
    seed: u64,
    tick: Tick,
    walls: Rect,
    trails: &Trails,
    worms: &[Worm],
    drops: &[DroppedPowerUp],
) -> Option<DroppedPowerUp> {
    let weighted: Vec<PowerUp> = (PowerUp::ALL.into_iter().zip(rules.frequencies))
        .flat_map(|(power_up, frequency)| std::iter::repeat_n(power_up, weight(frequency)))
        .collect();
    if weighted.is_empty() || drops.len() >= DROPS_MAX {
        return None;
    }
    let mut rng = KeyedRng::new(seed, Purpose::PowerUp, 1, tick);
    let power_up = *rng.choose(&weighted);
    let is_free = |&at: &Point| {
        let is_near = |worm: &Worm| worm.alive && worm.at.is_within(DROP_RADIUS + worm.radius + worm.speed() * 30, at);
        !trails.touch(at, DROP_RADIUS + Px::new(2), None)
            && !worms.iter().any(is_near)
            && !drops.iter().any(|drop| drop.at.is_within(DROP_RADIUS * 3, at))
    };
    let at = (0..PLACING_TRIES).map(|_| rng.point_in(walls.shrunk(DROP_RADIUS * 2))).find(is_free)?;
    Some(DroppedPowerUp { power_up, at, since: tick })
}

/// Gives the effect of a power-up that `taker` took to each worm that it acts on.
pub fn apply(power_up: PowerUp, taker: WormId, tick: Tick, tuning: &Tuning, worms: &mut [Worm]) {
    let info = power_up.info();
    if info.seconds == 0 {
        return;
    }
    let taker_side = worms[taker.index()].side;
    for worm in worms.iter_mut().filter(|worm| worm.alive) {
        let from = match info.target {
            Target::You if worm.id == taker => tick,
            Target::Others if worm.side != taker_side => tick + HOSTILE_DELAY_TICKS,
            Target::All => tick,
            Target::You | Target::Others => continue,
        };
        let until = latest_end(power_up, tuning).clamp(from + 1, from + info.seconds * TICKS_PER_SECOND);
        worm.effects.push(Effect { power_up, from, until });
    }
}
