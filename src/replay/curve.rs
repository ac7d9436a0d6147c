//! One number over time, as a few pieces of parabola that stay within a tolerance of it.

use super::file::Fault;
use crate::engine::units::Tick;

/// A fit may fail at one length and hold at a greater, so this many more are tried.
const PATIENCE: usize = 3;

/// It runs on from the end of the piece before.
#[derive(Clone, Copy, Debug, Default)]
struct Piece {
    end: Tick,
    value: i32,
    /// How far its middle is above the straight line.
    bow: i32,
}

#[derive(Clone, Debug, Default)]
pub struct Curve {
    /// Before the first it is 0, and after the last it stays.
    pieces: Vec<Piece>,
}

/// Rounded to the nearest.
fn value_within(from: i32, to: i32, bow: i32, (ticks, length): (i64, i64)) -> i32 {
    let scaled = i64::from(to.wrapping_sub(from)) * ticks * length + i64::from(bow) * 4 * ticks * (length - ticks);
    from.wrapping_add((scaled + length * length / 2).div_euclid(length * length) as i32)
}

impl Curve {
    /// No piece spans more, which also keeps the sums above from overflowing.
    pub const PIECE_MAX: Tick = 1024;

    /// Ticks count from 1 here, so that the value at the first can differ from 0.
    pub fn at(&self, tick: Tick) -> i32 {
        let next = self.pieces.partition_point(|piece| piece.end <= tick);
        let before = next.checked_sub(1).map_or(Piece::default(), |index| self.pieces[index]);
        match self.pieces.get(next) {
            Some(piece) if (piece.value, piece.bow) != (before.value, 0) => value_within(
                before.value,
                piece.value,
                piece.bow,
                ((tick - before.end).into(), (piece.end - before.end).into()),
            ),
            _ => before.value,
        }
    }

    fn last(&self) -> Piece {
        self.pieces.last().copied().unwrap_or_default()
    }

    /// How much it would rise in `length` ticks from `tick`, if it went on as it ended.
    fn rise(&self, tick: Tick, length: Tick) -> i32 {
        let [.., before, last] = self.pieces[..] else { return 0 };
        let span = i64::from(last.end - before.end);
        let slope = i64::from(last.value.wrapping_sub(before.value)) - 4 * i64::from(last.bow);
        if last.end == tick && span > 1 { (slope * i64::from(length) / span) as i32 } else { 0 }
    }

    fn push(&mut self, from: Tick, piece: Piece) {
        if self.last().end < from {
            self.pieces.push(Piece { end: from, value: self.last().value, bow: 0 });
        }
        self.pieces.push(piece);
    }

    /// Adds `values` for the ticks after `from`, and writes what [`Curve::read`] needs to do the same.
    /// With no tolerance it is a count, which moves in steps.
    pub fn write(&mut self, from: Tick, values: &[i32], tolerance: Option<u32>, out: &mut Vec<i32>) {
        let mut done = 0;
        while done < values.len() {
            let (start, rest, tick) = (self.last().value, &values[done..], from + done as Tick);
            let still = rest.iter().take_while(|value| value.abs_diff(start) <= tolerance.unwrap_or(0)).count();
            let (length, bow) = match tolerance {
                _ if still == rest.len() => break,
                Some(tolerance) => fit(start, rest, tolerance),
                None => (still + 1, 0),
            };
            let (end, value) = (tick + length as Tick, rest[length - 1]);
            if tolerance.is_some() {
                let surprise = value.wrapping_sub(start).wrapping_sub(self.rise(tick, length as Tick));
                out.extend([length as i32, surprise, bow.wrapping_add(surprise / 4)]);
            } else {
                out.extend([length as i32, value.wrapping_sub(start)]);
            }
            self.push(if tolerance.is_some() { tick } else { end - 1 }, Piece { end, value, bow });
            done += length;
        }
        out.push(0);
    }

    pub fn read(
        &mut self,
        ticks: std::ops::Range<Tick>,
        is_smooth: bool,
        mut next: impl FnMut() -> Result<i32, Fault>,
    ) -> Result<(), Fault> {
        let mut tick = ticks.start;
        while let length @ 1.. = next()? as Tick {
            if length > (ticks.end - tick).min(Curve::PIECE_MAX) {
                return Err(Fault::Damaged);
            }
            let (end, surprise) = (tick + length, next()?);
            let (rise, bow) =
                if is_smooth { (self.rise(tick, length), next()?.wrapping_sub(surprise / 4)) } else { (0, 0) };
            self.push(
                if is_smooth { tick } else { end - 1 },
                Piece { end, value: self.last().value.wrapping_add(rise).wrapping_add(surprise), bow },
            );
            tick = end;
        }
        Ok(())
    }
}

/// The length and the bow of the longest piece that fits.
fn fit(start: i32, values: &[i32], tolerance: u32) -> (usize, i32) {
    let mut best = (1, 0);
    for length in 2..=values.len() {
        let (end, whole) = (values[length - 1], length as i64);
        let (middle, half) = (values[length / 2 - 1], whole / 2);
        let above = i64::from(middle.wrapping_sub(value_within(start, end, 0, (half, whole))));
        let bow = (above * whole * whole / (4 * half * (whole - half))) as i32;
        if (1..)
            .zip(&values[..length])
            .all(|(ticks, value)| value.abs_diff(value_within(start, end, bow, (ticks, whole))) <= tolerance)
        {
            best = (length, bow);
        } else if length > best.0 + PATIENCE {
            break;
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn what_is_read_is_within_the_tolerance_of_what_was_written(
            turns in prop::collection::vec((1..40usize, -9..9, prop_oneof![9 => Just(0), 1 => any::<i32>()]), 1..30),
            tolerance in prop::option::of(0..5u32),
            strip in 1..200usize,
        ) {
            let (mut value, mut speed) = (0i32, 0);
            let steps = turns.iter().flat_map(|&(ticks, push, leap)| (0..ticks).map(move |nth| (push, if nth == 0 { leap } else { 0 })));
            let values: Vec<i32> = steps.map(|(push, leap)| {
                speed += push;
                value = value.wrapping_add(speed / 4).wrapping_add(leap);
                value
            }).collect();
            let (mut written, mut read) = (Curve::default(), Curve::default());
            for (from, part) in (0..).step_by(strip).zip(values.chunks(strip)) {
                let mut numbers = Vec::new();
                written.write(from, part, tolerance, &mut numbers);
                let mut numbers = numbers.into_iter();
                read.read(from..from + part.len() as Tick, tolerance.is_some(), || numbers.next().ok_or(Fault::Damaged)).unwrap();
                prop_assert_eq!(numbers.len(), 0);
            }
            for (tick, value) in (1..).zip(values) {
                prop_assert!(read.at(tick).abs_diff(value) <= tolerance.unwrap_or(0), "at {}", tick);
            }
        }
    }
}
