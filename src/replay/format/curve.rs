//! One number over time, compressed into a few arcs of parabolas that stay within a tolerance of it.
//!
//! A run of ticks is stored as a list of segments, and then [`END_OF_SEGMENTS`].
//!
//! - A smooth segment is its length, its residual, and its bulge plus a quarter of the residual. The residual
//!   is how far the end value is from where the slope of the previous segment leads. Both numbers are near 0
//!   for a worm that moves steadily, so they compress well.
//! - A stepped segment is its length, and the change of the value in its last tick.

use super::ReplayError;
use crate::engine::units::Tick;
use std::ops::Range;

/// Stored in place of a segment's length. The value stays as it is for the rest of the run.
const END_OF_SEGMENTS: i32 = 0;
/// A fit may fail at one length and hold at a greater one, so this many more lengths are tried.
const EXTRA_FIT_ATTEMPTS: usize = 3;

/// How a value changes over time, which decides how its segments are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CurveKind {
    /// A coordinate or a heading, stored approximately.
    Smooth,
    /// A count or a state, stored exactly.
    Stepped,
}

/// An arc of a parabola that starts where the previous segment ends.
#[derive(Clone, Copy, Debug, Default)]
struct CurveSegment {
    end: Tick,
    end_value: i32,
    /// How far the middle of the arc is above the straight line between its ends.
    bulge: i32,
}

/// A value for each tick. It is 0 before the first segment, and constant after the last.
#[derive(Clone, Debug, Default)]
pub struct Curve {
    segments: Vec<CurveSegment>,
}

impl Curve {
    /// The longest segment. This limit also keeps [`interpolate`] from overflowing.
    pub const SEGMENT_TICKS_MAX: Tick = 1024;

    /// The value at `tick`. Ticks count from 1 here, so that the first stored value can differ from 0.
    pub fn at(&self, tick: Tick) -> i32 {
        let index = self.segments.partition_point(|segment| segment.end <= tick);
        let previous = index.checked_sub(1).map_or(CurveSegment::default(), |index| self.segments[index]);
        match self.segments.get(index) {
            Some(segment) if segment.end_value != previous.end_value || segment.bulge != 0 => {
                let elapsed = i64::from(tick - previous.end);
                let length = i64::from(segment.end - previous.end);
                interpolate(previous.end_value, segment.end_value, segment.bulge, elapsed, length)
            }
            _ => previous.end_value,
        }
    }

    /// Adds `values`, to within `tolerance`, for the ticks after `from`. Appends the stored form to `out`.
    pub fn encode_smooth(&mut self, from: Tick, mut values: &[i32], tolerance: u32, out: &mut Vec<i32>) {
        let mut tick = from;
        loop {
            let start_value = self.last_segment().end_value;
            if values.iter().all(|value| value.abs_diff(start_value) <= tolerance) {
                break;
            }
            let (length, bulge) = longest_fit(start_value, values, tolerance);
            let end = tick + length as Tick;
            let end_value = values[length - 1];
            let residual = end_value.wrapping_sub(start_value).wrapping_sub(self.predicted_rise(tick, length as Tick));
            out.extend([length as i32, residual, bulge.wrapping_add(residual / 4)]);
            self.push(tick, CurveSegment { end, end_value, bulge });
            tick = end;
            values = &values[length..];
        }
        out.push(END_OF_SEGMENTS);
    }

    /// Adds `values` exactly, for the ticks after `from`. Appends the stored form to `out`.
    pub fn encode_stepped(&mut self, from: Tick, values: &[i32], out: &mut Vec<i32>) {
        let mut last_step = from;
        let mut previous = self.last_segment().end_value;
        for (end, &value) in (from + 1..).zip(values) {
            if value != previous {
                out.extend([(end - last_step) as i32, value.wrapping_sub(previous)]);
                self.push_step(end, value);
                last_step = end;
                previous = value;
            }
        }
        out.push(END_OF_SEGMENTS);
    }

    /// Adds the segments that one call of an `encode` function stored for `ticks`.
    pub fn decode(
        &mut self,
        ticks: Range<Tick>,
        kind: CurveKind,
        numbers: &mut impl Iterator<Item = i32>,
    ) -> Result<(), ReplayError> {
        let mut next_number = || numbers.next().ok_or(ReplayError::Damaged);
        let mut tick = ticks.start;
        loop {
            let length = match next_number()? {
                END_OF_SEGMENTS => return Ok(()),
                length => length as Tick,
            };
            if length > (ticks.end - tick).min(Curve::SEGMENT_TICKS_MAX) {
                return Err(ReplayError::Damaged);
            }
            let end = tick + length;
            let start_value = self.last_segment().end_value;
            match kind {
                CurveKind::Smooth => {
                    let residual = next_number()?;
                    let bulge = next_number()?.wrapping_sub(residual / 4);
                    let end_value = start_value.wrapping_add(self.predicted_rise(tick, length)).wrapping_add(residual);
                    self.push(tick, CurveSegment { end, end_value, bulge });
                }
                CurveKind::Stepped => self.push_step(end, start_value.wrapping_add(next_number()?)),
            }
            tick = end;
        }
    }

    fn last_segment(&self) -> CurveSegment {
        self.segments.last().copied().unwrap_or_default()
    }

    /// How much the curve would rise in `length` ticks from `tick`, if it kept the slope that it ends with.
    fn predicted_rise(&self, tick: Tick, length: Tick) -> i32 {
        let [.., previous, last] = self.segments[..] else { return 0 };
        let last_length = i64::from(last.end - previous.end);
        if last.end != tick || last_length <= 1 {
            return 0;
        }
        let rise_at_end_slope = i64::from(last.end_value.wrapping_sub(previous.end_value)) - 4 * i64::from(last.bulge);
        (rise_at_end_slope * i64::from(length) / last_length) as i32
    }

    /// Adds a segment that begins at `start`, after a flat one if there is a gap to fill.
    fn push(&mut self, start: Tick, segment: CurveSegment) {
        let last = self.last_segment();
        if last.end < start {
            self.segments.push(CurveSegment { end: start, end_value: last.end_value, bulge: 0 });
        }
        self.segments.push(segment);
    }

    fn push_step(&mut self, tick: Tick, value: i32) {
        self.push(tick - 1, CurveSegment { end: tick, end_value: value, bulge: 0 });
    }
}

/// The value `elapsed` ticks into a segment of `length` ticks, rounded to the nearest integer.
fn interpolate(from: i32, to: i32, bulge: i32, elapsed: i64, length: i64) -> i32 {
    let straight = i64::from(to.wrapping_sub(from)) * elapsed * length;
    let curved = i64::from(bulge) * 4 * elapsed * (length - elapsed);
    let scale = length * length;
    from.wrapping_add((straight + curved + scale / 2).div_euclid(scale) as i32)
}

/// The length and the bulge of the longest segment from `start_value` that fits the start of `values`.
fn longest_fit(start_value: i32, values: &[i32], tolerance: u32) -> (usize, i32) {
    let mut best_length = 1;
    let mut best_bulge = 0;
    for length in 2..=values.len() {
        let whole = length as i64;
        let half = whole / 2;
        let end_value = values[length - 1];
        // The bulge is chosen so that the arc passes through the middle value.
        let middle_value = values[length / 2 - 1];
        let above_line = i64::from(middle_value.wrapping_sub(interpolate(start_value, end_value, 0, half, whole)));
        let bulge = (above_line * whole * whole / (4 * half * (whole - half))) as i32;
        let fits = (1..).zip(&values[..length]).all(|(elapsed, value)| {
            value.abs_diff(interpolate(start_value, end_value, bulge, elapsed, whole)) <= tolerance
        });
        if fits {
            best_length = length;
            best_bulge = bulge;
        } else if length > best_length + EXTRA_FIT_ATTEMPTS {
            break;
        }
    }
    (best_length, best_bulge)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn what_is_read_is_within_the_tolerance_of_what_was_written(
            motions in prop::collection::vec((1..40usize, -9..9, prop_oneof![9 => Just(0), 1 => any::<i32>()]), 1..30),
            tolerance in prop::option::of(0..5u32),
            chunk_ticks in 1..200usize,
        ) {
            let mut values = Vec::new();
            let mut value = 0i32;
            let mut speed = 0;
            for (ticks, acceleration, jump) in motions {
                value = value.wrapping_add(jump);
                for _ in 0..ticks {
                    speed += acceleration;
                    value = value.wrapping_add(speed / 4);
                    values.push(value);
                }
            }

            let kind = if tolerance.is_some() { CurveKind::Smooth } else { CurveKind::Stepped };
            let mut written = Curve::default();
            let mut read = Curve::default();
            for (from, chunk) in (0..).step_by(chunk_ticks).zip(values.chunks(chunk_ticks)) {
                let mut numbers = Vec::new();
                match tolerance {
                    Some(tolerance) => written.encode_smooth(from, chunk, tolerance, &mut numbers),
                    None => written.encode_stepped(from, chunk, &mut numbers),
                }
                let mut numbers = numbers.into_iter();
                read.decode(from..from + chunk.len() as Tick, kind, &mut numbers).unwrap();
                prop_assert_eq!(numbers.len(), 0);
            }
            for (tick, value) in (1..).zip(values) {
                prop_assert!(read.at(tick).abs_diff(value) <= tolerance.unwrap_or(0), "at {}", tick);
            }
        }
    }
}
