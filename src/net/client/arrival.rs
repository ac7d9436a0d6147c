//! A snapshot on its way to being the round on the screen: it waits for its map, and is then played
//! up to its present, a slice at a time, so that the window never waits for a long one.

use super::Maps;
use crate::engine::keys::KeyChange;
use crate::engine::rules::Unplayable;
use crate::engine::units::Tick;
use crate::engine::{Round, Side, Simulation, WORMS_MAX};
use crate::map::Map;
use crate::net::protocol::{Entrant, LOCAL_PLAYERS_MAX, Snapshot};
use std::collections::VecDeque;
use std::sync::Arc;

/// About a millisecond, in the costliest mode.
const WORM_STEPS_A_SLICE: usize = 1200;

#[derive(Debug, thiserror::Error)]
pub enum BadSnapshot {
    #[error("its parts do not fit together")]
    Inconsistent,
    #[error(transparent)]
    Unplayable(#[from] Unplayable),
}

pub struct Arrival {
    pub snapshot: Box<Snapshot>,
    /// Once its map is here.
    begun: Option<Begun>,
}

pub struct Begun {
    pub round: Round,
    pub map: Option<Arc<Map>>,
    changes_left: VecDeque<(Tick, KeyChange)>,
}

impl Arrival {
    pub fn new(snapshot: Box<Snapshot>) -> Result<Arrival, BadSnapshot> {
        let Snapshot { header, history, .. } = &*snapshot;
        let fits = header.entrants.len() == header.setup.sides.len()
            && (1..=WORMS_MAX).contains(&header.entrants.len())
            && header.entrants.iter().all(|entrant| entrant.driver.slot().is_none_or(|slot| slot < LOCAL_PLAYERS_MAX))
            && history.range().start == 0
            && history.range().end <= Round::TICKS_MAX;
        if fits { Ok(Arrival { snapshot, begun: None }) } else { Err(BadSnapshot::Inconsistent) }
    }

    pub fn is_under_way(&self) -> bool {
        self.begun.is_some()
    }

    pub fn admit(&mut self, entrant: Entrant, side: Side) {
        if let (Some(_), Some(begun)) = (self.snapshot.header.admit(entrant, side), &mut self.begun) {
            begun.round.admit(side);
        }
    }

    /// Plays a slice, and gives the round once that was the last.
    pub fn work(&mut self, maps: &Maps) -> Result<Option<Begun>, BadSnapshot> {
        let Snapshot { header, history, .. } = &*self.snapshot;
        let Begun { round, changes_left, .. } = match (&mut self.begun, header.map.as_ref().map(|map| maps.get(map.id)))
        {
            (Some(begun), _) => begun,
            (None, Some(None)) => return Ok(None),
            (begun @ None, map) => {
                let map = map.flatten().map(|map| map.for_round(header.setup.seed));
                begun.insert(Begun {
                    round: header.round(map.as_deref())?,
                    map,
                    changes_left: history.changes().collect(),
                })
            }
        };
        for _ in 0..WORM_STEPS_A_SLICE / header.entrants.len() {
            if round.tick() == history.range().end || round.outcome().is_some() {
                return Ok(self.begun.take());
            }
            let due = std::iter::from_fn(|| changes_left.pop_front_if(|(tick, _)| *tick == round.tick()));
            let changes: Vec<KeyChange> = due.map(|(_, change)| change).collect();
            round.step(&changes);
        }
        Ok(None)
    }
}
