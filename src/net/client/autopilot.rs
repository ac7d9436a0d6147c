//! A bot at a client's keys, for load tests and measurements.

use super::Client;
use crate::engine::Round;
use crate::engine::bots::{Bots, Level};
use crate::engine::keys::Keys;
use crate::engine::units::Tick;
use std::time::Instant;

/// Steers all of one client's worms as Normal bots would.
pub struct Autopilot {
    seed: u64,
    current: Option<CurrentBots>,
}

/// The bots for the round as it was loaded. A snapshot or a drop-in of our own calls for new ones.
struct CurrentBots {
    bots: Bots<Round>,
    snapshot_count: u64,
    worm_count: usize,
}

impl Autopilot {
    pub fn new(seed: u64) -> Autopilot {
        Autopilot { seed, current: None }
    }

    /// Call it about once a tick. True if it changed any keys.
    pub fn steer(&mut self, now: Instant, client: &mut Client) -> bool {
        let Some(own_worms) = client.active_round().map(|active_round| active_round.own_worms().collect::<Vec<_>>())
        else {
            return false;
        };
        let snapshot_count = client.stats().snapshots;
        self.current
            .take_if(|current| (current.snapshot_count, current.worm_count) != (snapshot_count, own_worms.len()));
        let CurrentBots { bots, .. } = self.current.get_or_insert_with(|| {
            for &(slot, _) in &own_worms {
                client.hold(now, slot, Keys::NONE);
            }
            let bots = Bots::new(own_worms.iter().map(|&(_, worm)| (worm, Level::Normal)), self.seed ^ snapshot_count);
            CurrentBots { bots, snapshot_count, worm_count: own_worms.len() }
        });

        let Some(server_time) = client.server_time(now) else { return false };
        let Some(active_round) =
            client.active_round.as_mut().filter(|active_round| active_round.takes_keys(server_time))
        else {
            return false;
        };
        let tick = active_round.position(server_time) as Tick;
        if bots.wants_to_plan(tick) {
            active_round.with_prediction(tick, |round| bots.plan(round));
        }
        let changes = bots.follow(active_round.round(), tick);
        for (slot, worm) in own_worms {
            for change in changes.iter().filter(|change| change.worm == worm) {
                client.hold(now, slot, change.keys);
            }
        }
        !changes.is_empty()
    }
}
