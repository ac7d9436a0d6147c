//! Sending one client a map that it lacks.
//!
//! Only a window of bytes is on the way at once. The window shrinks as soon as pieces take longer to arrive, so that a
//! map never queues up in front of the game's datagrams.

use crate::map::{Map, MapId};
use crate::net::protocol::Update;
use crate::net::time::ServerTime;
use std::collections::VecDeque;
use std::time::Duration;

const WINDOW_BYTES_MIN: u32 = 1 << 10;
const WINDOW_BYTES_MAX: u32 = 40 << 10;
/// A piece that takes this much longer than the quickest, and an eighth of that, has met a queue.
const QUEUE_MAX: Duration = Duration::from_millis(22);
/// Jitter, or one lost packet, delays a run of pieces. The window shrinks only if this many in a row are slow.
const SAMPLES: usize = 16;
/// A client that gets no further for this long has started again.
const RESTART_AFTER: Duration = Duration::from_secs(3);

struct SentPiece {
    /// The offset of the byte after the piece.
    end: u32,
    sent_at: ServerTime,
}

/// One transfer of a map's packed bytes.
pub struct MapSender {
    map: MapId,
    acknowledged_bytes: u32,
    last_acknowledged_at: ServerTime,
    sent_bytes: u32,
    window_bytes: u32,
    in_flight: VecDeque<SentPiece>,
    quickest_round_trip: Duration,
    recent_round_trips: [Duration; SAMPLES],
}

impl MapSender {
    /// Starts a transfer to a client that has `received` bytes already.
    pub fn new(now: ServerTime, map: MapId, received: u32) -> MapSender {
        MapSender {
            map,
            acknowledged_bytes: received,
            last_acknowledged_at: now,
            sent_bytes: received,
            window_bytes: 2 * WINDOW_BYTES_MIN,
            in_flight: VecDeque::new(),
            quickest_round_trip: Duration::MAX,
            recent_round_trips: [Duration::ZERO; SAMPLES],
        }
    }

    pub fn map(&self) -> MapId {
        self.map
    }

    /// Takes the client's word on which map it wants and how much of it it has. If that does not fit this transfer,
    /// a new one starts.
    pub fn acknowledge(&mut self, now: ServerTime, map: MapId, received: u32) {
        let is_stuck = received <= self.acknowledged_bytes && now - self.last_acknowledged_at >= RESTART_AFTER;
        if map != self.map || received > self.sent_bytes || is_stuck {
            *self = MapSender::new(now, map, received);
        }
        while let Some(piece) = self.in_flight.pop_front_if(|piece| piece.end <= received) {
            self.adapt_window(now - piece.sent_at, piece.end - self.acknowledged_bytes);
            self.acknowledged_bytes = piece.end;
            self.last_acknowledged_at = now;
        }
    }

    fn adapt_window(&mut self, round_trip: Duration, piece_bytes: u32) {
        self.quickest_round_trip = self.quickest_round_trip.min(round_trip);
        self.recent_round_trips.rotate_right(1);
        self.recent_round_trips[0] = round_trip;
        let slow = self.quickest_round_trip + self.quickest_round_trip / 8 + QUEUE_MAX;
        if round_trip <= slow {
            self.window_bytes += piece_bytes / 2;
        } else if self.recent_round_trips.iter().all(|&recent| recent > slow) {
            self.window_bytes = self.window_bytes.saturating_sub(piece_bytes / 3);
        }
        self.window_bytes = self.window_bytes.clamp(WINDOW_BYTES_MIN, WINDOW_BYTES_MAX);
    }

    /// The next piece, if one is left and fits in the window.
    pub fn poll_piece(&mut self, now: ServerTime, map: &Map) -> Option<Update> {
        let from = self.sent_bytes;
        let piece_bytes = (self.window_bytes / 8).max(WINDOW_BYTES_MIN);
        let end = from.saturating_add(piece_bytes).min(map.info.packed_bytes);
        if end <= from || end - self.acknowledged_bytes > self.window_bytes {
            return None;
        }
        self.sent_bytes = end;
        self.in_flight.push_back(SentPiece { end, sent_at: now });
        Some(Update::MapPiece { map: self.map, from, bytes: map.packed()[from as usize..end as usize].to_vec() })
    }
}
