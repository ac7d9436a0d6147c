//! Gets the room's maps: from this computer's own, from the cache, or else from the server.

use crate::map::{Cache, Library, Map, MapId, MapInfo, PACKED_BYTES_MAX};
use crate::net::protocol::MapRequest;
use bytes::Bytes;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Work that is too slow for the client's thread. Its result goes to [`super::Client::finish_map_job`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MapJob {
    FindInCache(MapId),
    Unpack(MapId, Bytes),
}

/// What a [`MapJob`] came to.
pub struct MapJobResult {
    map: MapId,
    stage: FetchStage,
}

impl MapJob {
    pub fn run(self, cache: Option<&Cache>) -> MapJobResult {
        match self {
            MapJob::FindInCache(map) => {
                let cached = cache.and_then(|cache| cache.get(map));
                MapJobResult { map, stage: cached.map_or(FetchStage::Downloading(Vec::new()), FetchStage::Ready) }
            }
            MapJob::Unpack(map, packed) => MapJobResult { map, stage: unpack(map, packed, cache) },
        }
    }
}

fn unpack(id: MapId, packed: Bytes, cache: Option<&Cache>) -> FetchStage {
    let map = match Map::unpack(id, packed) {
        Ok(map) => map,
        Err(error) => return FetchStage::Failed(error.to_string()),
    };
    if let Some(cache) = cache
        && let Err(error) = cache.put(&map)
    {
        log::warn!("Could not keep the map {}: {error}", map.info.name);
    }
    FetchStage::Ready(map)
}

enum FetchStage {
    SearchingCache,
    /// The packed bytes that have come so far.
    Downloading(Vec<u8>),
    Unpacking,
    Ready(Arc<Map>),
    Failed(String),
}

impl FetchStage {
    fn has_job_running(&self) -> bool {
        matches!(self, FetchStage::SearchingCache | FetchStage::Unpacking)
    }
}

/// Whether a map can be shown and played here yet.
#[derive(Clone, Debug, PartialEq)]
pub enum MapStatus {
    Ready(Arc<Map>),
    /// This share of the map has come, from 0 to 1.
    Coming(f32),
    /// The map cannot be used, for this reason.
    Failed(String),
    /// The map is not in the playlist, so it is not being fetched.
    NotWanted,
}

/// The maps that the room plays, and how far each has come.
#[derive(Default)]
pub struct MapFetcher {
    /// The maps that need no fetching: those shipped, and a host's own.
    pub(super) local: Library,
    /// The most urgent comes first.
    wanted: Vec<MapInfo>,
    stages: BTreeMap<MapId, FetchStage>,
}

impl MapFetcher {
    pub fn get(&self, id: MapId) -> Option<&Arc<Map>> {
        match self.stages.get(&id) {
            Some(FetchStage::Ready(map)) => Some(map),
            _ => self.local.get(id),
        }
    }

    pub fn status(&self, info: &MapInfo) -> MapStatus {
        if let Some(map) = self.get(info.id) {
            return MapStatus::Ready(map.clone());
        }
        match self.stages.get(&info.id) {
            Some(FetchStage::Downloading(bytes)) => {
                MapStatus::Coming(bytes.len() as f32 / info.packed_bytes.max(1) as f32)
            }
            Some(FetchStage::Unpacking) => MapStatus::Coming(1.0),
            Some(FetchStage::Failed(reason)) => MapStatus::Failed(reason.clone()),
            _ if self.wanted.contains(info) => MapStatus::Coming(0.0),
            _ => MapStatus::NotWanted,
        }
    }

    /// The next job to run. There is only one at a time.
    pub fn poll_job(&mut self) -> Option<MapJob> {
        let &MapInfo { id, packed_bytes, .. } = self.first_missing()?;
        if self.stages.values().any(FetchStage::has_job_running) {
            return None;
        }
        if packed_bytes as usize > PACKED_BYTES_MAX {
            self.stages.insert(id, FetchStage::Failed(crate::map::MapError::TooLarge.to_string()));
            return None;
        }
        match self.stages.get_mut(&id) {
            None => {
                self.stages.insert(id, FetchStage::SearchingCache);
                Some(MapJob::FindInCache(id))
            }
            Some(FetchStage::Downloading(bytes)) if bytes.len() >= packed_bytes as usize => {
                let packed = std::mem::take(bytes);
                self.stages.insert(id, FetchStage::Unpacking);
                Some(MapJob::Unpack(id, packed.into()))
            }
            Some(_) => None,
        }
    }

    pub(super) fn finish_job(&mut self, result: MapJobResult) {
        self.stages.insert(result.map, result.stage);
    }

    pub(super) fn set_wanted(&mut self, wanted: Vec<MapInfo>) {
        // A map whose job is running stays, so that a server cannot start any number of jobs.
        self.stages.retain(|id, stage| stage.has_job_running() || wanted.iter().any(|info| info.id == *id));
        self.wanted = wanted;
    }

    /// What to tell the server of the map that is needed most urgently.
    pub(super) fn next_request(&self) -> Option<MapRequest> {
        let map = self.first_missing()?.id;
        let received = match self.stages.get(&map) {
            Some(FetchStage::Downloading(bytes)) => Some(bytes.len() as u32),
            _ => None,
        };
        Some(MapRequest { map, received })
    }

    /// Adds what is new in a piece that begins at the byte `offset`. A piece that would leave a hole is dropped.
    pub(super) fn add_piece(&mut self, map: MapId, offset: u32, piece: &[u8]) {
        let Some(info) = self.wanted.iter().find(|info| info.id == map) else { return };
        let Some(FetchStage::Downloading(bytes)) = self.stages.get_mut(&map) else { return };
        let Some(already_here) = bytes.len().checked_sub(offset as usize) else { return };
        let still_missing = (info.packed_bytes as usize).saturating_sub(bytes.len());
        bytes.extend(piece.iter().skip(already_here).take(still_missing));
    }

    fn first_missing(&self) -> Option<&MapInfo> {
        let has_failed = |id| matches!(self.stages.get(&id), Some(FetchStage::Failed(_)));
        self.wanted.iter().find(|info| self.get(info.id).is_none() && !has_failed(info.id))
    }
}
