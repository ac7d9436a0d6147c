//! Sends one client the map that it lacks. Only so much is on the way at once, and less as soon as
//! pieces take longer to arrive, so that a map never queues up in front of the game's datagrams.

use crate::map::{Map, MapId};
use crate::net::protocol::Update;
use crate::net::time::ServerTime;
use std::collections::VecDeque;
use std::time::Duration;

const WINDOW_BYTES: (u32, u32) = (1 << 10, 40 << 10);
/// A piece that takes this much longer than the quickest, and an eighth of that, has met a queue.
const QUEUE_MAX: Duration = Duration::from_millis(22);
/// Jitter, or one lost packet, delays a run of pieces. Only if so many in a row are slow is less sent.
const SAMPLES: usize = 16;
/// A client that gets no further for this long has started again.
const RESTART_AFTER: Duration = Duration::from_secs(3);

pub struct Courier {
    pub map: MapId,
    received: (u32, ServerTime),
    sent: u32,
    window_bytes: u32,
    /// Where each piece ends, and when it left.
    on_the_way: VecDeque<(u32, ServerTime)>,
    quickest: Duration,
    recent: [Duration; SAMPLES],
}

impl Courier {
    /// Goes on with `old` if that is about the same map.
    pub fn hear(old: Option<Courier>, now: ServerTime, map: MapId, received: u32) -> Courier {
        let is_on_track = |old: &Courier| received > old.received.0 || now - old.received.1 < RESTART_AFTER;
        let mut courier =
            old.filter(|old| old.map == map && received <= old.sent && is_on_track(old)).unwrap_or(Courier {
                map,
                received: (received, now),
                sent: received,
                window_bytes: 2 * WINDOW_BYTES.0,
                on_the_way: VecDeque::new(),
                quickest: Duration::MAX,
                recent: Default::default(),
            });
        while let Some((end, left)) = courier.on_the_way.pop_front_if(|&mut (end, _)| end <= received) {
            courier.adapt(now - left, end - courier.received.0);
            courier.received = (end, now);
        }
        courier
    }

    fn adapt(&mut self, round_trip: Duration, bytes: u32) {
        self.quickest = self.quickest.min(round_trip);
        self.recent.rotate_right(1);
        self.recent[0] = round_trip;
        let slow = self.quickest + self.quickest / 8 + QUEUE_MAX;
        let window = if round_trip <= slow {
            self.window_bytes + bytes / 2
        } else if self.recent.iter().all(|&recent| recent > slow) {
            self.window_bytes.saturating_sub(bytes / 3)
        } else {
            self.window_bytes
        };
        self.window_bytes = window.clamp(WINDOW_BYTES.0, WINDOW_BYTES.1);
    }

    pub fn poll(&mut self, now: ServerTime, map: &Map) -> Option<Update> {
        let (from, piece) = (self.sent, (self.window_bytes / 8).max(WINDOW_BYTES.0));
        let end = from.saturating_add(piece).min(map.info.packed_bytes);
        (from < end && end - self.received.0 <= self.window_bytes).then(|| {
            self.sent = end;
            self.on_the_way.push_back((end, now));
            Update::MapPiece { map: self.map, from, bytes: map.packed()[from as usize..end as usize].to_vec() }
        })
    }
}
