//! The client's clock, which runs ahead of the server by just enough that inputs arrive before their ticks.
//!
//! The server reports each datagram's transit: its own clock on arrival less the client's stamp.
//! That is the one-way delay plus the clocks' difference, which is exactly the lead that the
//! datagram needed. Since stamps are never adjusted, there is no feedback loop to oscillate.

use crate::net::time::ServerTime;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

const SAMPLES_MAX: usize = 64;
/// A larger difference in transit time is taken for a jump of a clock or a stall of the network, not for jitter.
const JUMP_MS: i64 = 250;
/// This many high transits in a row are a jump, not a spike.
const JUMP_SAMPLES: usize = 4;
/// The lead covers no more jitter than this. More would cost more in wrong predictions than it saves in late inputs.
const JITTER_MAX_MS: i64 = 120;
/// Extra lead for a thread that wakes a little late.
const SAFETY: Duration = Duration::from_millis(5);
/// While the player steers, the lead grows by at most the time that passes divided by this, which nobody sees.
const GROWTH_DIVISOR: i64 = 12;
/// The lead shrinks more slowly than it grows.
const SHRINK_DIVISOR: i64 = 50;
/// A new clock is sampled more often until it has this many samples.
const SAMPLES_ENOUGH: usize = 8;

/// What one answered datagram says about the link.
#[derive(Clone, Copy)]
struct Sample {
    transit_ms: i64,
    round_trip_ms: i64,
}

/// Estimates the server's time, and the lead that inputs need.
pub struct Clock {
    welcomed_at: Instant,
    server_time_at_welcome: ServerTime,
    samples: VecDeque<Sample>,
    /// The lead was `last_lead_us` at `last_lead_at`, and moves from there towards the target.
    last_lead_at: Instant,
    last_lead_us: i64,
    target_lead_us: i64,
}

impl Clock {
    pub fn new(now: Instant, server_now: ServerTime) -> Clock {
        Clock {
            welcomed_at: now,
            server_time_at_welcome: server_now,
            samples: VecDeque::new(),
            last_lead_at: now,
            last_lead_us: 0,
            target_lead_us: 0,
        }
    }

    pub fn needs_more_samples(&self) -> bool {
        self.samples.len() < SAMPLES_ENOUGH
    }

    /// The unadjusted time that datagrams are stamped with.
    pub fn stamp(&self, now: Instant) -> ServerTime {
        self.server_time_at_welcome + (now - self.welcomed_at)
    }

    /// The stamp plus the lead.
    pub fn ahead(&self, now: Instant) -> ServerTime {
        ServerTime(self.stamp(now).0.saturating_add(self.lead_us(now)))
    }

    /// Takes the server's answer to a datagram. While `is_steering`, a small change of lead is made gradually.
    pub fn add_sample(
        &mut self,
        now: Instant,
        transit_ms: i32,
        server_stamp_ms: u16,
        extra_lead: Duration,
        is_steering: bool,
    ) {
        // The clocks' difference cancels between the way there and the way back.
        let back_ms = (self.stamp(now).millis() as u16).wrapping_sub(server_stamp_ms);
        let round_trip_ms = i64::from(back_ms.wrapping_add(transit_ms as u16) as i16).max(0);
        let is_first_sample = self.samples.is_empty();
        self.keep_sample(Sample { transit_ms: transit_ms.into(), round_trip_ms });

        let lead_us = self.lead_us(now);
        let target_us = self.transit_to_cover_ms() * 1000 + (SAFETY + extra_lead).as_micros() as i64;
        let is_gradual = is_steering && !is_first_sample && (target_us - lead_us).abs() < JUMP_MS * 1000;
        self.last_lead_at = now;
        self.last_lead_us = if is_gradual { lead_us } else { target_us };
        self.target_lead_us = target_us;
    }

    /// A low quantile of the round trips, since a playing server reads its socket only once a tick.
    pub fn round_trip_ms(&self) -> u16 {
        self.quantile(30, |sample| sample.round_trip_ms) as u16
    }

    /// How early a typical input reaches the server.
    pub fn margin_ms(&self) -> i64 {
        self.target_lead_us / 1000 - self.quantile(50, |sample| sample.transit_ms)
    }

    /// Adds a sample, and forgets those from before a jump.
    fn keep_sample(&mut self, sample: Sample) {
        // Nothing arrives sooner than the link allows, so a low transit is believed at once.
        self.samples.retain(|older| older.transit_ms < sample.transit_ms + JUMP_MS);
        self.samples.push_back(sample);
        let lowest_ms = self.quantile(0, |sample| sample.transit_ms);
        let has_jumped =
            self.samples.iter().rev().take(JUMP_SAMPLES).all(|sample| sample.transit_ms > lowest_ms + JUMP_MS);
        let kept = if has_jumped { JUMP_SAMPLES } else { SAMPLES_MAX };
        self.samples.drain(..self.samples.len().saturating_sub(kept));
    }

    /// The lead covers all but the very worst transits, since an average would hide spikes.
    fn transit_to_cover_ms(&self) -> i64 {
        let recent = self.samples.iter().rev().take(2 * JUMP_SAMPLES);
        let lowest_recent_ms = recent.map(|sample| sample.transit_ms).min().unwrap_or(0);
        self.quantile(98, |sample| sample.transit_ms).min(lowest_recent_ms + JITTER_MAX_MS)
    }

    fn lead_us(&self, now: Instant) -> i64 {
        let elapsed_us = now.saturating_duration_since(self.last_lead_at).as_micros() as i64;
        let least_us = self.last_lead_us - elapsed_us / SHRINK_DIVISOR;
        let most_us = self.last_lead_us + elapsed_us / GROWTH_DIVISOR;
        self.target_lead_us.clamp(least_us, most_us)
    }

    /// The worst one sample in every 32 never counts.
    fn quantile(&self, percent: usize, value_of: impl Fn(&Sample) -> i64) -> i64 {
        let mut values: Vec<i64> = self.samples.iter().map(value_of).collect();
        values.sort_unstable();
        let highest_counted = values.len().saturating_sub(1 + values.len() / 32);
        let index = (values.len() * percent / 100).min(highest_counted);
        values.get(index).copied().unwrap_or(0)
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
            clock.add_sample(now, transit_ms, clock.stamp(now).millis() as u16, Duration::ZERO, true);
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
