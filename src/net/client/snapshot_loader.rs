//! Turns a snapshot into a round. It waits for the round's map, and then plays up to the snapshot's
//! last tick a slice at a time, so that the window never waits long for the client.

use super::MapFetcher;
use crate::engine::keys::KeyChange;
use crate::engine::rules::Unplayable;
use crate::engine::units::Tick;
use crate::engine::{Round, Side, Simulation, WORMS_MAX};
use crate::map::Map;
use crate::net::protocol::{Entrant, LOCAL_PLAYERS_MAX, Snapshot};
use std::collections::VecDeque;
use std::sync::Arc;

/// A snapshot is played in slices of this many worm-steps. One takes about a millisecond in the slowest mode.
const WORM_STEPS_A_SLICE: usize = 1200;

/// Why a snapshot cannot be played.
#[derive(Debug)]
pub enum BadSnapshot {
    /// The snapshot's parts do not fit together.
    Inconsistent,
    Unplayable(#[expect(dead_code, reason = "the log shows it through Debug")] Unplayable),
}

/// A snapshot that has not been played to its end yet.
pub struct SnapshotLoader {
    pub snapshot: Box<Snapshot>,
    /// None while the map is still on its way.
    loading: Option<LoadedRound>,
}

/// The round of a snapshot, as far as it has been played.
pub struct LoadedRound {
    pub round: Round,
    pub map: Option<Arc<Map>>,
    changes_left: VecDeque<(Tick, KeyChange)>,
}

impl SnapshotLoader {
    pub fn new(snapshot: Box<Snapshot>) -> Result<SnapshotLoader, BadSnapshot> {
        let Snapshot { header, history, .. } = &*snapshot;
        let is_consistent = header.entrants.len() == header.setup.sides.len()
            && (1..=WORMS_MAX).contains(&header.entrants.len())
            && header.entrants.iter().all(|entrant| entrant.driver.slot().is_none_or(|slot| slot < LOCAL_PLAYERS_MAX))
            && history.range().start == 0
            && history.range().end <= Round::TICKS_MAX;
        if is_consistent { Ok(SnapshotLoader { snapshot, loading: None }) } else { Err(BadSnapshot::Inconsistent) }
    }

    /// False while it waits for its map.
    pub fn is_under_way(&self) -> bool {
        self.loading.is_some()
    }

    /// Adds a worm that has dropped in since the snapshot was made.
    pub fn admit(&mut self, entrant: Entrant, side: Side) {
        let is_admitted = self.snapshot.header.admit(entrant, side).is_some();
        if is_admitted && let Some(loading) = &mut self.loading {
            loading.round.admit(side);
        }
    }

    /// Plays a slice, and returns the round if that was the last.
    pub fn play_slice(&mut self, maps: &MapFetcher) -> Result<Option<LoadedRound>, BadSnapshot> {
        if self.loading.is_none() {
            self.loading = self.begin(maps)?;
        }
        let Some(LoadedRound { round, changes_left, .. }) = &mut self.loading else { return Ok(None) };
        for _ in 0..WORM_STEPS_A_SLICE / self.snapshot.header.entrants.len() {
            if round.tick() == self.snapshot.history.range().end || round.outcome().is_some() {
                return Ok(self.loading.take());
            }
            let mut changes = Vec::new();
            while let Some((_, change)) = changes_left.pop_front_if(|(tick, _)| *tick == round.tick()) {
                changes.push(change);
            }
            round.step(&changes);
        }
        Ok(None)
    }

    /// The round at its first tick, or None if its map has not come yet.
    fn begin(&self, maps: &MapFetcher) -> Result<Option<LoadedRound>, BadSnapshot> {
        let Snapshot { header, history, .. } = &*self.snapshot;
        let mut map = None;
        if let Some(info) = &header.map {
            let Some(fetched) = maps.get(info.id) else { return Ok(None) };
            map = Some(fetched.for_round(header.setup.seed));
        }
        let round = header.round(map.as_deref()).map_err(BadSnapshot::Unplayable)?;
        Ok(Some(LoadedRound { round, map, changes_left: history.changes().collect() }))
    }
}
