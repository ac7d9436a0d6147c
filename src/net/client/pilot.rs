//! A bot at a client's keys, for load tests and measurements.

use super::Client;
use crate::engine::Round;
use crate::engine::bots::{Bots, Level};
use crate::engine::units::Tick;
use std::time::Instant;

pub struct Pilot {
    seed: u64,
    /// With the counts of snapshots and of our worms when it was formed: a drop-in brings no snapshot.
    crew: Option<((u64, usize), Bots<Round>)>,
}

impl Pilot {
    pub fn new(seed: u64) -> Pilot {
        Pilot { seed, crew: None }
    }

    /// Call it about once a tick. True if it changed any keys.
    pub fn fly(&mut self, now: Instant, client: &mut Client) -> bool {
        let Some(own) = client.play().map(|play| play.own_worms().collect::<Vec<_>>()) else { return false };
        let snapshots = client.tally().snapshots;
        if self.crew.as_ref().is_none_or(|&(formed, _)| formed != (snapshots, own.len())) {
            own.iter().for_each(|&(slot, _)| client.hold(now, slot, Default::default()));
            self.crew = Some((
                (snapshots, own.len()),
                Bots::new(own.iter().map(|&(_, worm)| (worm, Level::Normal)), self.seed ^ snapshots),
            ));
        }
        let (Some((_, crew)), Some(moment), Some(play)) = (&mut self.crew, client.moment(now), &mut client.play) else {
            return false;
        };
        if !play.takes_keys(moment) {
            return false;
        }
        let tick = play.position(moment) as Tick;
        if crew.wants_to_look(tick) {
            play.look_ahead(tick, |round| crew.plan(round));
        }
        let changes = crew.follow(play.round(), tick);
        for (slot, worm) in own {
            changes.iter().filter(|change| change.worm == worm).for_each(|change| client.hold(now, slot, change.keys));
        }
        !changes.is_empty()
    }
}
