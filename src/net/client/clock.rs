//! Running ahead of the server by just enough that inputs arrive before their ticks.
//!
//! The server reports each datagram's transit: its own clock on arrival less the client's stamp.
//! That is the one-way delay plus the clocks' difference, which is exactly the lead that the
//! datagram needed. Since stamps are never adjusted, there is no feedback loop to oscillate.

use crate::net::time::ServerTime;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

const SAMPLES_MAX: usize = 64;
/// Transits further apart than this are no jitter: a clock has jumped, or a queue has burst.
const JUMP_MS: i64 = 250;
/// So many high transits in a row are a jump, not a spike.
const JUMP_SAMPLES: usize = 4;
/// Beyond this, more lead would cost more in wrong guesses than it saves in late inputs.
const JITTER_MAX_MS: i64 = 120;
/// For a thread that wakes a little late.
const SAFETY: Duration = Duration::from_millis(5);
/// While steering, the lead changes by at most a 12th of the time that passes when it grows, and a
/// 50th when it shrinks, which nobody sees.
const SLEW: (i64, i64) = (12, 50);

#[derive(Clone, Copy)]
struct Sample {
    transit_ms: i64,
    round_trip_ms: i64,
}

pub struct Clock {
    welcomed: (Instant, ServerTime),
    samples: VecDeque<Sample>,
    /// The lead at a known instant, from which it slews to its target.
    anchor: (Instant, i64),
    target_us: i64,
}

impl Clock {
    pub fn new(now: Instant, server_now: ServerTime) -> Clock {
        Clock { welcomed: (now, server_now), samples: VecDeque::new(), anchor: (now, 0), target_us: 0 }
    }

    pub fn is_new(&self) -> bool {
        self.samples.len() < 8
    }

    pub fn stamp(&self, now: Instant) -> ServerTime {
        self.welcomed.1 + (now - self.welcomed.0)
    }

    pub fn ahead(&self, now: Instant) -> ServerTime {
        ServerTime(self.stamp(now).0.saturating_add(self.lead_us(now)))
    }

    /// `spare` is added to the lead. While `is_steering`, small changes are slewed.
    pub fn measure(&mut self, now: Instant, transit_ms: i32, server_stamp_ms: u16, spare: Duration, is_steering: bool) {
        // The clocks' difference cancels between the way there and the way back.
        let back_ms = (self.stamp(now).millis() as u16).wrapping_sub(server_stamp_ms);
        let round_trip_ms = i64::from(back_ms.wrapping_add(transit_ms as u16) as i16).max(0);
        let (transit_ms, was_new) = (i64::from(transit_ms), self.samples.is_empty());
        // Nothing arrives sooner than the link allows, so a low transit is believed at once.
        self.samples.retain(|older| older.transit_ms < transit_ms + JUMP_MS);
        self.samples.push_back(Sample { transit_ms, round_trip_ms });
        let floor_ms = self.quantile(0, |sample| sample.transit_ms);
        let has_jumped =
            self.samples.iter().rev().take(JUMP_SAMPLES).all(|sample| sample.transit_ms > floor_ms + JUMP_MS);
        self.samples.drain(..self.samples.len().saturating_sub(if has_jumped { JUMP_SAMPLES } else { SAMPLES_MAX }));

        // All but the very worst, since an average hides spikes.
        let recent = self.samples.iter().rev().take(2 * JUMP_SAMPLES);
        let jitter_max_ms = recent.map(|sample| sample.transit_ms).fold(transit_ms, i64::min) + JITTER_MAX_MS;
        let worst_ms = self.quantile(98, |sample| sample.transit_ms).min(jitter_max_ms);
        let (lead_us, target_us) = (self.lead_us(now), worst_ms * 1000 + (SAFETY + spare).as_micros() as i64);
        let slews = is_steering && !was_new && (target_us - lead_us).abs() < JUMP_MS * 1000;
        (self.anchor, self.target_us) = ((now, if slews { lead_us } else { target_us }), target_us);
    }

    /// A low quantile, since a playing server reads its socket only once a tick.
    pub fn round_trip_ms(&self) -> u16 {
        self.quantile(30, |sample| sample.round_trip_ms) as u16
    }

    pub fn margin_ms(&self) -> i64 {
        self.target_us / 1000 - self.quantile(50, |sample| sample.transit_ms)
    }

    fn lead_us(&self, now: Instant) -> i64 {
        let (since, lead_us) = self.anchor;
        let elapsed_us = now.saturating_duration_since(since).as_micros() as i64;
        self.target_us.clamp(lead_us - elapsed_us / SLEW.1, lead_us + elapsed_us / SLEW.0)
    }

    fn quantile(&self, percent: usize, of: impl Fn(&Sample) -> i64) -> i64 {
        let mut values: Vec<i64> = self.samples.iter().map(of).collect();
        values.sort_unstable();
        values
            .get((values.len() * percent / 100).min(values.len().saturating_sub(1 + values.len() / 32)))
            .copied()
            .unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lead in ms after these transits, 100 ms apart.
    fn lead_after(transits_ms: &[&[i32]]) -> i64 {
        let mut now = Instant::now();
        let mut clock = Clock::new(now, ServerTime(0));
        for &transit_ms in transits_ms.iter().copied().flatten() {
            now += Duration::from_millis(100);
            let before = clock.ahead(now);
            clock.measure(now, transit_ms, clock.stamp(now).millis() as u16, Duration::ZERO, true);
            let step_ms = (clock.ahead(now).0 - before.0).abs() / 1000;
            assert!(step_ms == 0 || step_ms >= JUMP_MS || clock.samples.len() == 1, "a visible step of {step_ms} ms");
        }
        clock.lead_us(now) / 1000
    }

    #[test]
    fn the_lead_covers_jitter_ignores_a_spike_and_comes_down_again() {
        assert_eq!(lead_after(&[&[50, 80].repeat(20)]), 85);
        assert_eq!(lead_after(&[&[50; 60], &[900], &[50; 3]]), 55);
        assert_eq!(lead_after(&[&[50, 80].repeat(20), &[50; 90]]), 55);
    }

    #[test]
    fn the_lead_follows_a_longer_route() {
        assert_eq!(lead_after(&[&[20; 60], &[200; 30]]), 205);
    }

    #[test]
    fn a_clock_that_slept_or_leapt_is_right_again_at_once() {
        assert_eq!(lead_after(&[&[50; 60], &[30_050; JUMP_SAMPLES]]), 30_055);
        assert_eq!(lead_after(&[&[50; 60], &[-5_000]]), -4_995);
    }
}
