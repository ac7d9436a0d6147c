//! A bitmap of a map, with fast tests of discs against it.

use crate::engine::core::geometry::Point;
use crate::engine::core::units::Px;
use std::ops::Range;

/// One bit for each pixel of a map. All that lies outside the map counts as set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PixelMask {
    size: [i32; 2],
    /// The words in a row. Each row has a word of margin at both ends, so that [`PixelMask::window`] needs no
    /// special cases.
    stride: usize,
    words: Vec<u64>,
}

impl PixelMask {
    /// The bit of [`PixelMask::window`] that holds the pixel that was asked for.
    pub const MIDDLE: i32 = 32;

    pub fn all_set(size: [u32; 2]) -> PixelMask {
        let stride = size[0].div_ceil(64) as usize + 2;
        PixelMask { size: size.map(|side| side as i32), stride, words: vec![u64::MAX; stride * size[1] as usize] }
    }

    pub fn size(&self) -> [i32; 2] {
        self.size
    }

    pub fn clear(&mut self, columns: Range<i32>, y: i32) {
        let start = columns.start.max(0) + 64;
        let end = columns.end.min(self.size[0]) + 64;
        if start < end && (0..self.size[1]).contains(&y) {
            for word in start / 64..=(end - 1) / 64 {
                let from_bit = |x: i32| u64::MAX.unbounded_shl((x - word * 64).max(0) as u32);
                self.words[y as usize * self.stride + word as usize] &= !from_bit(start) | from_bit(end);
            }
        }
    }

    /// Clears the pixels whose middles lie in a disc.
    pub fn clear_disc(&mut self, centre: Point, radius: Px) {
        // Lengths are in sixteenths of a pixel here, which keeps the square root short.
        let [x, y, radius] = [centre.x, centre.y, radius].map(|length| length.0 >> 12);
        for row in (y - radius + 8) >> 4..=(y + radius - 8) >> 4 {
            let half = (radius.pow(2) - (row * 16 + 8 - y).pow(2)).max(0).isqrt();
            self.clear((x - half + 8) >> 4..(x + half + 8) >> 4, row);
        }
    }

    /// Returns 64 pixels of row `y`, with the one at `x` in bit [`PixelMask::MIDDLE`].
    #[inline]
    pub fn window(&self, x: i32, y: i32) -> u64 {
        let first = x - PixelMask::MIDDLE + 64;
        if !(0..self.size[1]).contains(&y) || !(0..self.size[0] + 64).contains(&first) {
            return u64::MAX;
        }
        let index = y as usize * self.stride + first as usize / 64;
        ((u128::from(self.words[index + 1]) << 64 | u128::from(self.words[index])) >> (first % 64)) as u64
    }

    /// Whether the pixel at a point is set.
    pub fn has(&self, at: Point) -> bool {
        self.window(at.x.floor(), at.y.floor()) >> PixelMask::MIDDLE & 1 == 1
    }

    /// Whether the middle of any set pixel lies in a disc.
    pub fn touches(&self, at: Point, radius: Px) -> bool {
        let half = Px::ONE / 2;
        let square = |length: Px| i64::from(length.0).pow(2);
        // `x` is the first pixel whose middle is right of the disc's centre, and `offset` is how far right.
        let x = (at.x + half).floor();
        let offset = Px(x << 16) + half - at.x;
        ((at.y - radius).floor()..=(at.y + radius).floor()).any(|y| {
            let window = self.window(x, y);
            let right = Px::new((window >> PixelMask::MIDDLE).trailing_zeros()) + offset;
            let left = Px::new((window << PixelMask::MIDDLE).leading_zeros() + 1) - offset;
            square(left.min(right)) + square(Px(y << 16) + half - at.y) < square(radius)
        })
    }

    /// The direction from the set pixels within `reach` towards `at`, the nearest counting most.
    /// That evens out the steps of a slanting edge.
    pub fn away(&self, at: Point, reach: Px) -> Point {
        let x = at.x.floor();
        let columns = reach.floor() + 1;
        let near = ((1 << (2 * columns + 1)) - 1) << (PixelMask::MIDDLE - columns);
        let from_middle = |pixel: i32, to: Px| i64::from((to.0 - (pixel << 16) - (1 << 15)) / 256);
        let mut sum = [0; 2];
        for y in (at.y - reach).floor()..=(at.y + reach).floor() {
            let dy = from_middle(y, at.y);
            let mut bits = self.window(x, y) & near;
            while bits != 0 {
                let dx = from_middle(x + bits.trailing_zeros() as i32 - PixelMask::MIDDLE, at.x);
                let weight = (i64::from(reach.0 / 256).pow(2) - dx * dx - dy * dy).max(0);
                sum[0] += dx * weight;
                sum[1] += dy * weight;
                bits &= bits - 1;
            }
        }
        let largest = sum[0].abs().max(sum[1].abs()).max(1);
        let [x, y] = sum.map(|part| Px::ONE.scaled(part, largest));
        Point { x, y }.resized(Px::ONE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn a_disc_touches_what_a_look_at_every_pixel_finds(
            set in prop::collection::vec((0..100, 0..50), 0..12),
            (x, y, radius) in (-70i32 << 16..170 << 16, -9i32 << 16..60 << 16, 1i32 << 16..24 << 16),
        ) {
            let mut mask = PixelMask::all_set([100, 50]);
            let is_set = |x: i32, y: i32| !(0..100).contains(&x) || !(0..50).contains(&y) || set.contains(&(x, y));
            let pixels = || (-100..200).flat_map(|x| (-40..90).map(move |y| (x, y)));
            for (x, y) in pixels().filter(|&(x, y)| !is_set(x, y)) {
                mask.clear(x..x + 1, y);
            }
            let at = Point { x: Px(x), y: Px(y) };
            let middle = |pixel: i32| Px((pixel << 16) + (1 << 15));
            let touches = |(x, y)| Point { x: middle(x), y: middle(y) }.is_within(Px(radius), at) && is_set(x, y);
            prop_assert_eq!(mask.touches(at, Px(radius)), pixels().any(touches));
        }
    }
}
