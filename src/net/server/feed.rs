//! What one connection is fed: which ticks it gets and when, and the maps that it lacks.

use super::courier::Courier;
use crate::engine::Simulation;
use crate::engine::units::Tick;
use crate::net::loss::LossMeter;
use crate::net::protocol::{ClientDatagram, MemberId, RoundProgress, ServerDatagram, Update};
use crate::net::room::{LiveRound, Room};
use crate::net::time::ServerTime;
use std::time::Duration;

/// With no news, a datagram still goes out after this many ticks.
const HEARTBEAT: Tick = 6;
/// On a lossy link, a datagram with news is followed up sooner, in case it was lost.
const LOSSY_HEARTBEAT: Tick = 4;
/// Each tick is in this many datagrams, unless acknowledged first. Repeating it until then would
/// make 64 players' bytes grow with the round trip.
const COPIES: usize = 3;
/// Fits the smallest datagram that QUIC guarantees.
const CHANGES_A_DATAGRAM: usize = 400;
const CATCH_UP_DATAGRAMS_MAX: usize = 8;
const CATCH_UP_EVERY: Duration = Duration::from_millis(80);

#[derive(Default)]
pub struct Feed {
    number: u8,
    up_loss: LossMeter,
    /// Of the slowest datagram not yet answered.
    transit_ms: Option<i32>,
    cursor: Option<Cursor>,
    courier: Option<Box<Courier>>,
}

/// How far the client is through a round.
struct Cursor {
    round: u8,
    acknowledged: Tick,
    /// Where the last datagrams ended, newest first.
    sent_to: [Tick; COPIES],
    missing: bool,
    next_catch_up: ServerTime,
}

impl Feed {
    pub fn hear(&mut self, now: ServerTime, up: &ClientDatagram, live: Option<&LiveRound>) {
        self.up_loss.record(up.number);
        self.courier = up.map_request.and_then(|fetch| {
            Some(Box::new(Courier::hear(self.courier.take().map(|old| *old), now, fetch.map, fetch.received?)))
        });
        let transit_ms =
            |stamp_ms| now.millis().saturating_sub(stamp_ms).clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        self.transit_ms = self.transit_ms.max(up.stamp_ms.map(transit_ms));
        if let (Some(cursor), Some(steering), Some(live)) = (&mut self.cursor, &up.steering, live)
            && steering.round == cursor.round
            && cursor.round == live.header().id
            && steering.confirmed <= live.round().tick()
        {
            // It can go back: a snapshot that was held up puts the client where that was made.
            (cursor.acknowledged, cursor.missing) = (steering.confirmed, steering.missing);
        }
    }

    pub fn poll(&mut self, now: ServerTime, live: Option<&LiveRound>, member: MemberId) -> Vec<ServerDatagram> {
        let is_asked = self.transit_ms.is_some();
        let Some(live) = live else { return Vec::from_iter(is_asked.then(|| self.down(now, None))) };
        let (round, tick) = (live.header().id, live.round().tick());
        let mut cursor = self.cursor.take().filter(|cursor| cursor.round == round).unwrap_or(Cursor {
            round,
            acknowledged: 0,
            // A newcomer's snapshot may be a moment old.
            sent_to: [tick.saturating_sub(HEARTBEAT); COPIES],
            missing: false,
            next_catch_up: now,
        });

        let catches_up = cursor.missing && now >= cursor.next_catch_up;
        let is_running = live.pace().is_running(now) && live.round().outcome().is_none();
        let heartbeat = if self.up_loss.percent() > 0 { LOSSY_HEARTBEAT } else { HEARTBEAT };
        let is_due = live.has_news_since(cursor.sent_to[0])
            || tick >= cursor.sent_to[0] + heartbeat
            || (is_asked && !is_running);
        let mut downs = Vec::new();
        if catches_up || is_due {
            let mut from = cursor.acknowledged.max(if catches_up { 0 } else { cursor.sent_to[COPIES - 1] });
            while downs.is_empty() || (from < tick && downs.len() < CATCH_UP_DATAGRAMS_MAX) {
                let ticks = live.ticks_from(from, CHANGES_A_DATAGRAM);
                from = ticks.range().end;
                downs.push(self.down(
                    now,
                    Some(RoundProgress { round, ticks, handled: (from == tick).then(|| live.handled(member)) }),
                ));
            }
            cursor.sent_to.rotate_right(1);
            cursor.sent_to[0] = tick;
        }
        if catches_up {
            (cursor.missing, cursor.next_catch_up) = (false, now + CATCH_UP_EVERY);
        }
        self.cursor = Some(cursor);
        downs
    }

    pub fn poll_piece(&mut self, now: ServerTime, room: &Room) -> Option<Update> {
        let courier = self.courier.as_mut()?;
        courier.poll(now, room.map(courier.map)?)
    }

    pub fn down(&mut self, now: ServerTime, progress: Option<RoundProgress>) -> ServerDatagram {
        self.number = self.number.wrapping_add(1);
        ServerDatagram {
            number: self.number,
            stamp_ms: (now.millis() as u16).to_le_bytes(),
            transit_ms: self.transit_ms.take(),
            up_loss_percent: self.up_loss.percent(),
            progress,
        }
    }
}
