//! One connection's datagrams: when the next is due, and what they say about the link.

use super::ClientRound;
use super::clock::Clock;
use crate::net::loss::LossMeter;
use crate::net::protocol::{ClientDatagram, MapRequest, ServerDatagram};
use std::time::{Duration, Instant};

/// A change of keys is sent this many more times, a tick apart. Later copies would come late anyway.
const REPEATS: u32 = 3;
const REPEAT_EVERY: Duration = Duration::from_micros(16_667);
/// The server sends a map's pieces only as fast as they are acknowledged, so progress is reported quickly.
const MAP_PROGRESS_EVERY: Duration = Duration::from_millis(6);

/// The figures that F3 shows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LinkStats {
    pub round_trip_ms: u16,
    /// How early a typical input reaches the server.
    pub margin_ms: i64,
    pub down_loss_percent: u8,
    pub up_loss_percent: u8,
}

/// The client's end of the datagrams on one connection.
#[derive(Default)]
pub struct DatagramLink {
    /// None until the server's welcome.
    pub clock: Option<Clock>,
    last_number: u8,
    last_sent: Option<Instant>,
    repeats_left: u32,
    /// The map that the client lacks, and how much of it has come.
    fetch: Option<MapRequest>,
    is_fetch_reported: bool,
    down_loss: LossMeter,
    up_loss_percent: u8,
}

impl DatagramLink {
    pub fn start_clock(&mut self, clock: Clock) {
        self.clock = Some(clock);
        self.last_sent = None;
    }

    pub fn stats(&self) -> LinkStats {
        LinkStats {
            round_trip_ms: self.round_trip_ms(),
            margin_ms: self.clock.as_ref().map_or(0, Clock::margin_ms),
            down_loss_percent: self.down_loss.percent(),
            up_loss_percent: self.up_loss_percent,
        }
    }

    pub fn receive(&mut self, now: Instant, datagram: &ServerDatagram, active_round: Option<&ClientRound>) {
        let Some(clock) = &mut self.clock else { return };
        self.down_loss.record(datagram.number);
        self.up_loss_percent = datagram.up_loss_percent;
        let Some(transit_ms) = datagram.transit_ms else { return };
        // On a lossy link, a change's first repeat must be on time too.
        let is_lossy = datagram.up_loss_percent > 0 || self.down_loss.percent() > 0;
        let extra_lead = if is_lossy { REPEAT_EVERY } else { Duration::ZERO };
        let is_steering = active_round.is_some_and(|active_round| active_round.pace().is_running(clock.ahead(now)));
        clock.add_sample(now, transit_ms, u16::from_le_bytes(datagram.stamp_ms), extra_lead, is_steering);
    }

    pub fn set_map_request(&mut self, fetch: Option<MapRequest>) {
        if self.fetch != fetch {
            self.fetch = fetch;
            self.is_fetch_reported = false;
        }
    }

    pub fn next_due(&self, now: Instant, active_round: Option<&ClientRound>) -> Instant {
        let interval = match active_round {
            _ if !self.is_fetch_reported => MAP_PROGRESS_EVERY,
            Some(active_round) if active_round.has_pending_changes() && self.repeats_left > 0 => REPEAT_EVERY,
            Some(active_round) if active_round.is_missing_ticks() || active_round.has_pending_changes() => {
                Duration::from_millis(50)
            }
            _ if self.fetch.is_some() => Duration::from_millis(100),
            Some(active_round) if active_round.is_steerable() && active_round.pace().percent > 0 => {
                Duration::from_millis(125)
            }
            _ if self.clock.as_ref().is_some_and(Clock::needs_more_samples) => Duration::from_millis(100),
            Some(_) => Duration::from_millis(250),
            None => Duration::from_millis(400),
        };
        self.last_sent.map_or(now, |last| last + interval)
    }

    /// Makes the datagram to send now, and counts it as sent.
    pub fn next_datagram(
        &mut self,
        now: Instant,
        active_round: Option<&ClientRound>,
        has_new_keys: bool,
    ) -> ClientDatagram {
        self.last_number = self.last_number.wrapping_add(1);
        self.last_sent = Some(now);
        self.is_fetch_reported = true;
        self.repeats_left = if has_new_keys { REPEATS } else { self.repeats_left.saturating_sub(1) };
        ClientDatagram {
            number: self.last_number,
            stamp_ms: self.clock.as_ref().map(|clock| clock.stamp(now).millis()),
            ping_ms: self.round_trip_ms(),
            steering: active_round.map(ClientRound::steering),
            map_request: self.fetch,
        }
    }

    fn round_trip_ms(&self) -> u16 {
        self.clock.as_ref().map_or(0, Clock::round_trip_ms)
    }
}
