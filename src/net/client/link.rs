//! One connection's datagrams: when the next is due, and what they say about the link.

use super::Play;
use super::clock::Clock;
use crate::net::loss::LossMeter;
use crate::net::protocol::{Down, Fetch, Up};
use std::time::{Duration, Instant};

/// A change of keys is sent this many more times, a tick apart; later copies would come late anyway.
const REPEATS: u32 = 3;
const REPEAT_EVERY: Duration = Duration::from_micros(16_667);

/// A map's pieces are sent as fast as they are acknowledged.
const FETCH_NEWS_EVERY: Duration = Duration::from_millis(6);

/// What F3 shows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LinkStats {
    pub round_trip_ms: u16,
    /// How early a typical input reaches the server.
    pub margin_ms: i64,
    pub down_loss_percent: u8,
    pub up_loss_percent: u8,
}

#[derive(Default)]
pub struct Link {
    /// From the welcome on.
    pub clock: Option<Clock>,
    number: u8,
    last_up: Option<Instant>,
    repeats_left: u32,
    /// What the server must know of the map that is lacking, and whether it has been told.
    fetch: (Option<Fetch>, bool),
    down_loss: LossMeter,
    up_loss_percent: u8,
}

impl Link {
    pub fn welcome(&mut self, clock: Clock) {
        (self.clock, self.last_up) = (Some(clock), None);
    }

    pub fn stats(&self) -> LinkStats {
        let (round_trip_ms, margin_ms) =
            self.clock.as_ref().map_or((0, 0), |clock| (clock.round_trip_ms(), clock.margin_ms()));
        LinkStats {
            round_trip_ms,
            margin_ms,
            down_loss_percent: self.down_loss.percent(),
            up_loss_percent: self.up_loss_percent,
        }
    }

    pub fn hear(&mut self, now: Instant, down: &Down, play: Option<&Play>) {
        let Some(clock) = &mut self.clock else { return };
        self.down_loss.heard(down.number);
        self.up_loss_percent = down.up_loss_percent;
        if let Some(transit_ms) = down.transit_ms {
            // On a lossy link, a change's first repeat must be on time too.
            let spare =
                if down.up_loss_percent > 0 || self.down_loss.percent() > 0 { REPEAT_EVERY } else { Duration::ZERO };
            let is_steering = play.is_some_and(|play| play.pace().is_running(clock.ahead(now)));
            clock.measure(now, transit_ms, u16::from_le_bytes(down.stamp_ms), spare, is_steering);
        }
    }

    pub fn set_fetch(&mut self, fetch: Option<Fetch>) {
        self.fetch = (fetch, self.fetch == (fetch, true));
    }

    pub fn next_up(&self, now: Instant, play: Option<&Play>) -> Instant {
        let every = match play {
            _ if !self.fetch.1 => FETCH_NEWS_EVERY,
            Some(play) if play.has_pending() && self.repeats_left > 0 => REPEAT_EVERY,
            Some(play) if play.is_missing_ticks() || play.has_pending() => Duration::from_millis(50),
            _ if self.fetch.0.is_some() => Duration::from_millis(100),
            Some(play) if play.is_steerable() && play.pace().percent > 0 => Duration::from_millis(125),
            _ if self.clock.as_ref().is_some_and(Clock::is_new) => Duration::from_millis(100),
            Some(_) => Duration::from_millis(250),
            None => Duration::from_millis(400),
        };
        self.last_up.map_or(now, |last| last + every)
    }

    pub fn up(&mut self, now: Instant, play: Option<&Play>, has_new_keys: bool) -> Up {
        (self.number, self.last_up, self.fetch.1) = (self.number.wrapping_add(1), Some(now), true);
        self.repeats_left = if has_new_keys { REPEATS } else { self.repeats_left.saturating_sub(1) };
        Up {
            number: self.number,
            stamp_ms: self.clock.as_ref().map(|clock| clock.stamp(now).millis()),
            ping_ms: self.stats().round_trip_ms,
            steering: play.map(Play::steering),
            fetch: self.fetch.0,
        }
    }
}
