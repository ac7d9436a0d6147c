//! A stretch of confirmed ticks, at two bytes for each change of keys.

use crate::engine::WormId;
use crate::engine::keys::{KeyChange, Keys};
use crate::engine::units::Tick;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A word has 4 bits of ticks since the word before, then 6 bits of worm and 6 of keys.
const PAUSE_SHIFT: u32 = 12;
const WORM_MASK: u8 = 63;
/// A word with this pause holds no change, and only lets that many ticks pass.
const LONG_PAUSE: Tick = 15;

/// A range of ticks, with all the changes of keys in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ticks {
    from: Tick,
    count: Tick,
    /// The low bits of the round's checksum at the end.
    checksum: [u8; 2],
    words: Vec<[u8; 2]>,
}

impl Ticks {
    /// Packs `changes`, which must be in order and lie within `range`.
    pub fn pack(range: Range<Tick>, changes: &[(Tick, KeyChange)], checksum: u16) -> Ticks {
        let mut words = Vec::with_capacity(changes.len());
        let mut last_tick = range.start;
        for &(tick, KeyChange { worm, keys }) in changes {
            let pause = tick - last_tick;
            last_tick = tick;
            for _ in 0..pause / LONG_PAUSE {
                words.push(((LONG_PAUSE as u16) << PAUSE_SHIFT).to_le_bytes());
            }
            let change = u16::from(worm.0) << Keys::BITS | u16::from(keys.bits());
            let word = ((pause % LONG_PAUSE) as u16) << PAUSE_SHIFT | change;
            words.push(word.to_le_bytes());
        }
        Ticks { from: range.start, count: range.end - range.start, checksum: checksum.to_le_bytes(), words }
    }

    pub fn range(&self) -> Range<Tick> {
        self.from..self.from.saturating_add(self.count)
    }

    /// The memory that the ticks take.
    pub fn bytes(&self) -> usize {
        size_of::<Ticks>() + size_of_val(&self.words[..])
    }

    pub fn checksum(&self) -> u16 {
        u16::from_le_bytes(self.checksum)
    }

    /// The changes of each tick from `first` on, or nothing if the range begins later than that.
    pub fn each_from(&self, first: Tick) -> impl Iterator<Item = Vec<KeyChange>> {
        let mut all = self.changes().skip_while(move |&(tick, _)| tick < first).peekable();
        let end = if self.from <= first { self.range().end } else { first };
        (first..end).map(move |tick| {
            std::iter::from_fn(|| all.next_if(|&(at, _)| at == tick)).map(|(_, change)| change).collect()
        })
    }

    pub fn changes(&self) -> impl Iterator<Item = (Tick, KeyChange)> {
        let mut tick = self.from;
        self.words.iter().filter_map(move |&bytes| {
            let word = u16::from_le_bytes(bytes);
            let pause = Tick::from(word >> PAUSE_SHIFT);
            tick = tick.saturating_add(pause);
            let change =
                KeyChange { worm: WormId((word >> Keys::BITS) as u8 & WORM_MASK), keys: Keys::from(word as u8) };
            (pause < LONG_PAUSE).then_some((tick, change))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn changes_survive_packing(
            from in 0..5000u32,
            steps in prop::collection::vec((0..200u32, 0..64u8, 0..64u8), 0..50),
        ) {
            let mut tick = from;
            let changes: Vec<_> = steps.into_iter().map(|(pause, worm, keys)| {
                tick += pause;
                (tick, KeyChange { worm: WormId(worm), keys: keys.into() })
            }).collect();
            prop_assert_eq!(Ticks::pack(from..tick + 1, &changes, 0).changes().collect::<Vec<_>>(), changes);
        }
    }
}
