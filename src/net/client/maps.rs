//! Getting the room's maps: from those at hand, from the cache, or else from the server.

use crate::map::{Cache, Library, Map, MapId, MapInfo, PACKED_BYTES_MAX};
use crate::net::protocol::Fetch;
use bytes::Bytes;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Work too slow for the client's thread. Answer with [`super::Client::map_chore_done`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MapChore {
    Find(MapId),
    Unpack(MapId, Bytes),
}

pub struct MapChoreDone(MapId, State);

impl MapChore {
    pub fn work(self, cache: Option<&Cache>) -> MapChoreDone {
        match self {
            MapChore::Find(id) => MapChoreDone(
                id,
                cache.and_then(|cache| cache.get(id)).map_or(State::Fetching(Vec::new()), State::Ready),
            ),
            MapChore::Unpack(id, packed) => {
                let map = Map::unpack(id, packed).inspect(|map| {
                    if let Some(Err(error)) = cache.map(|cache| cache.put(map)) {
                        log::warn!("Could not keep the map {}: {error}", map.info.name);
                    }
                });
                MapChoreDone(id, map.map_or_else(|fault| State::Failed(fault.to_string()), State::Ready))
            }
        }
    }
}

enum State {
    Finding,
    Fetching(Vec<u8>),
    Unpacking,
    Ready(Arc<Map>),
    Failed(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum MapStatus {
    Ready(Arc<Map>),
    /// With the share that has come.
    Coming(f32),
    Failed(String),
    NotWanted,
}

#[derive(Default)]
pub struct Maps {
    pub at_hand: Library,
    /// The most urgent first.
    wanted: Vec<MapInfo>,
    states: BTreeMap<MapId, State>,
}

impl Maps {
    pub fn get(&self, id: MapId) -> Option<&Arc<Map>> {
        if let Some(State::Ready(map)) = self.states.get(&id) { Some(map) } else { self.at_hand.get(id) }
    }

    pub fn status(&self, info: &MapInfo) -> MapStatus {
        match (self.get(info.id), self.states.get(&info.id)) {
            (Some(map), _) => MapStatus::Ready(map.clone()),
            (_, Some(State::Fetching(bytes))) => {
                MapStatus::Coming(bytes.len() as f32 / info.packed_bytes.max(1) as f32)
            }
            (_, Some(State::Unpacking)) => MapStatus::Coming(1.0),
            (_, Some(State::Failed(why))) => MapStatus::Failed(why.clone()),
            _ if self.wanted.contains(info) => MapStatus::Coming(0.0),
            _ => MapStatus::NotWanted,
        }
    }

    pub(super) fn want(&mut self, wanted: Vec<MapInfo>) {
        // One that is being worked on stays, so that a server cannot start any number of chores.
        self.states.retain(|id, state| {
            matches!(state, State::Finding | State::Unpacking) || wanted.iter().any(|info| info.id == *id)
        });
        self.wanted = wanted;
    }

    fn lacking(&self) -> Option<&MapInfo> {
        let has_failed = |id| matches!(self.states.get(&id), Some(State::Failed(_)));
        self.wanted.iter().find(|info| self.get(info.id).is_none() && !has_failed(info.id))
    }

    pub(super) fn fetch(&self) -> Option<Fetch> {
        let map = self.lacking()?.id;
        let received =
            if let Some(State::Fetching(bytes)) = self.states.get(&map) { Some(bytes.len() as u32) } else { None };
        Some(Fetch { map, received })
    }

    pub fn poll_chore(&mut self) -> Option<MapChore> {
        let &MapInfo { id, packed_bytes, .. } = self.lacking()?;
        if self.states.values().any(|state| matches!(state, State::Finding | State::Unpacking)) {
            return None;
        }
        let (state, chore) = match self.states.get_mut(&id) {
            _ if packed_bytes as usize > PACKED_BYTES_MAX => {
                (State::Failed(crate::map::Fault::TooLarge.to_string()), None)
            }
            None => (State::Finding, Some(MapChore::Find(id))),
            Some(State::Fetching(bytes)) if bytes.len() >= packed_bytes as usize => {
                (State::Unpacking, Some(MapChore::Unpack(id, std::mem::take(bytes).into())))
            }
            Some(_) => return None,
        };
        self.states.insert(id, state);
        chore
    }

    pub(super) fn chore_done(&mut self, MapChoreDone(id, state): MapChoreDone) {
        self.states.insert(id, state);
    }

    pub(super) fn take_piece(&mut self, map: MapId, from: u32, piece: &[u8]) {
        if let (Some(info), Some(State::Fetching(bytes))) =
            (self.wanted.iter().find(|info| info.id == map), self.states.get_mut(&map))
            && let Some(known) = bytes.len().checked_sub(from as usize)
        {
            bytes.extend(piece.iter().skip(known).take((info.packed_bytes as usize).saturating_sub(bytes.len())));
        }
    }
}
