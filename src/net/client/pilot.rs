//! A bot at a client's keys, for load tests and measurements.

use super::Client;
use crate::engine::bots::{Crew, Level};
use std::time::Instant;

pub struct Pilot {
    seed: u64,
    /// With the count of snapshots when it was formed.
    crew: Option<(u64, Crew)>,
}

impl Pilot {
    pub fn new(seed: u64) -> Pilot {
        Pilot { seed, crew: None }
    }

    /// Call it about once a tick. True if it changed any keys.
    pub fn fly(&mut self, now: Instant, client: &mut Client) -> bool {
        let Some(own) = client.play().map(|play| play.own_worms().collect::<Vec<_>>()) else { return false };
        let snapshots = client.tally().snapshots;
        if self.crew.as_ref().is_none_or(|&(formed, _)| formed != snapshots) {
            own.iter().for_each(|&(slot, _)| client.hold(now, slot, Default::default()));
            self.crew =
                Some((snapshots, Crew::new(own.iter().map(|&(_, worm)| (worm, Level::Normal)), self.seed ^ snapshots)));
        }
        let changes = self
            .crew
            .as_mut()
            .and_then(|(_, crew)| client.look_ahead(now, |round| crew.steer(round)))
            .unwrap_or_default();
        for (slot, worm) in own {
            changes.iter().filter(|change| change.worm == worm).for_each(|change| client.hold(now, slot, change.keys));
        }
        !changes.is_empty()
    }
}
