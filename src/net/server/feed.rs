//! What the server keeps sending to one seated client: which ticks it gets and when, and the map that it lacks.

use super::map_sender::MapSender;
use crate::engine::Simulation;
use crate::engine::units::Tick;
use crate::net::loss::LossMeter;
use crate::net::protocol::{ClientDatagram, MapRequest, MemberId, RoundProgress, ServerDatagram, Update};
use crate::net::room::{LiveRound, Room};
use crate::net::time::ServerTime;
use std::time::Duration;

/// When nothing happens, a datagram still goes out after this many ticks.
const HEARTBEAT: Tick = 6;
/// A lossy link gets its next datagram sooner, in case the last was lost.
const LOSSY_HEARTBEAT: Tick = 4;
/// Each tick is in this many datagrams, unless acknowledged first. Repeating it until then would make 64 players'
/// bytes grow with the round trip.
const COPIES: usize = 3;
/// This many changes fit the smallest datagram that QUIC guarantees.
const CHANGES_PER_DATAGRAM: usize = 400;
const CATCH_UP_DATAGRAMS_MAX: usize = 8;
const CATCH_UP_EVERY: Duration = Duration::from_millis(80);

/// The stream of datagrams and map pieces to one connection.
#[derive(Default)]
pub struct Feed {
    last_number: u8,
    client_loss: LossMeter,
    /// The transit time of the slowest datagram that has not been answered yet.
    transit_ms: Option<i32>,
    cursor: Option<TickCursor>,
    map_sender: Option<Box<MapSender>>,
}

/// How far the client is through a round.
struct TickCursor {
    round_id: u8,
    acknowledged: Tick,
    /// The ticks at which the last datagrams ended, newest first.
    sent_up_to: [Tick; COPIES],
    /// Whether the client has reported a hole that has not been filled yet.
    has_hole: bool,
    next_catch_up: ServerTime,
}

impl TickCursor {
    fn new(now: ServerTime, live: &LiveRound) -> TickCursor {
        TickCursor {
            round_id: live.header().id,
            acknowledged: 0,
            // A newcomer's snapshot may be a moment old.
            sent_up_to: [live.round().tick().saturating_sub(HEARTBEAT); COPIES],
            has_hole: false,
            next_catch_up: now,
        }
    }
}

impl Feed {
    pub fn handle_datagram(&mut self, now: ServerTime, datagram: &ClientDatagram, live: Option<&LiveRound>) {
        self.client_loss.record(datagram.number);
        match datagram.map_request {
            Some(MapRequest { map, received: Some(received) }) => {
                let sender = self.map_sender.get_or_insert_with(|| Box::new(MapSender::new(now, map, received)));
                sender.acknowledge(now, map, received);
            }
            _ => self.map_sender = None,
        }
        if let Some(stamp_ms) = datagram.stamp_ms {
            let transit_ms = now.millis().saturating_sub(stamp_ms).clamp(i32::MIN.into(), i32::MAX.into()) as i32;
            self.transit_ms = self.transit_ms.max(Some(transit_ms));
        }
        if let Some(cursor) = &mut self.cursor
            && let Some(steering) = &datagram.steering
            && let Some(live) = live
            && steering.round == cursor.round_id
            && cursor.round_id == live.header().id
            && steering.confirmed <= live.round().tick()
        {
            // The client can go back: a snapshot that was held up puts it where that snapshot was made.
            cursor.acknowledged = steering.confirmed;
            cursor.has_hole = steering.missing;
        }
    }

    /// The datagrams that are due now.
    pub fn poll_datagrams(
        &mut self,
        now: ServerTime,
        live: Option<&LiveRound>,
        member: MemberId,
    ) -> Vec<ServerDatagram> {
        let owes_answer = self.transit_ms.is_some();
        let Some(live) = live else {
            return if owes_answer { vec![self.next_datagram(now, None)] } else { Vec::new() };
        };
        let tick = live.round().tick();
        let mut cursor = match self.cursor.take() {
            Some(cursor) if cursor.round_id == live.header().id => cursor,
            _ => TickCursor::new(now, live),
        };

        let catches_up = cursor.has_hole && now >= cursor.next_catch_up;
        let is_running = live.pace().is_running(now) && live.round().outcome().is_none();
        let heartbeat = if self.client_loss.percent() > 0 { LOSSY_HEARTBEAT } else { HEARTBEAT };
        let is_due = live.has_urgent_tick_since(cursor.sent_up_to[0])
            || tick >= cursor.sent_up_to[0] + heartbeat
            || (owes_answer && !is_running);

        let mut datagrams = Vec::new();
        if catches_up || is_due {
            let mut from = cursor.acknowledged;
            if catches_up {
                cursor.has_hole = false;
                cursor.next_catch_up = now + CATCH_UP_EVERY;
            } else {
                from = from.max(cursor.sent_up_to[COPIES - 1]);
            }
            datagrams = self.datagrams_from(now, live, member, from);
            cursor.sent_up_to.rotate_right(1);
            cursor.sent_up_to[0] = tick;
        }
        self.cursor = Some(cursor);
        datagrams
    }

    /// Packs the ticks from `from` towards the present into at least one datagram.
    fn datagrams_from(
        &mut self,
        now: ServerTime,
        live: &LiveRound,
        member: MemberId,
        mut from: Tick,
    ) -> Vec<ServerDatagram> {
        let present = live.round().tick();
        let mut datagrams = Vec::new();
        while datagrams.is_empty() || (from < present && datagrams.len() < CATCH_UP_DATAGRAMS_MAX) {
            let ticks = live.ticks_from(from, CHANGES_PER_DATAGRAM);
            from = ticks.range().end;
            let handled = (from == present).then(|| live.handled(member));
            datagrams.push(self.next_datagram(now, Some(RoundProgress { round: live.header().id, ticks, handled })));
        }
        datagrams
    }

    pub fn poll_map_piece(&mut self, now: ServerTime, room: &Room) -> Option<Update> {
        let sender = self.map_sender.as_mut()?;
        sender.poll_piece(now, room.map(sender.map())?)
    }

    /// Numbers and stamps a datagram. It answers the client's datagrams since the last.
    pub fn next_datagram(&mut self, now: ServerTime, progress: Option<RoundProgress>) -> ServerDatagram {
        self.last_number = self.last_number.wrapping_add(1);
        ServerDatagram {
            number: self.last_number,
            stamp_ms: (now.millis() as u16).to_le_bytes(),
            transit_ms: self.transit_ms.take(),
            up_loss_percent: self.client_loss.percent(),
            progress,
        }
    }
}
