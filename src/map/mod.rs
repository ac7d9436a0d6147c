//! Maps: folders that players write, checked and turned into what the rules and the screen need.

mod advice;
pub mod art;
mod cache;
mod design;
mod fault;
mod files;
mod library;
mod png;

pub use advice::advice;
pub use cache::Cache;
pub use fault::Fault;
pub use files::{Files, MapId, PACKED_BYTES_MAX, Png};
pub use library::Library;

use crate::engine::{Layout, Mode};
use crate::text::{ChatLine, Name};
use bytes::Bytes;
use design::Design;
use serde::{Deserialize, Serialize};
use std::sync::{Arc, OnceLock};

/// What can be said of a map to someone who does not have it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapInfo {
    pub id: MapId,
    pub mode: Mode,
    pub name: Name,
    pub about: Option<ChatLine>,
    pub packed_bytes: u32,
}

pub struct Map {
    pub info: MapInfo,
    /// The same for as long as it drives the same, however it looks and whatever it is called.
    pub shape: MapId,
    /// For a map that is new in each round.
    pub seed: Option<u64>,
    packed: Bytes,
    design: Design,
    layout: OnceLock<Layout>,
}

impl Map {
    /// Checks all but the pixels of its pictures, which [`art`] reads.
    pub fn new(files: &Files) -> Result<Arc<Map>, Fault> {
        // Each takes up to a third of a second for the largest maps.
        let (packed, layout) = std::thread::scope(|scope| {
            let packing = scope.spawn(|| files.pack());
            let layout = Design::read(&files.toml).and_then(|design| design.build(files));
            (packing.join().expect("packing does not fail"), layout)
        });
        Ok(Arc::new(Map { layout: layout?.into(), ..Map::unbuilt(files, packed)? }))
    }

    /// From another computer, or the cache.
    pub fn unpack(id: MapId, packed: Bytes) -> Result<Arc<Map>, Fault> {
        let files = Files::unpack(id, &packed)?;
        let map = Map::unbuilt(&files, (id, packed))?;
        Ok(Arc::new(Map { layout: map.design.build(&files)?.into(), ..map }))
    }

    /// A shipped map is built only when it is played.
    fn unbuilt(files: &Files, (id, packed): (MapId, Bytes)) -> Result<Map, Fault> {
        let design = Design::read(&files.toml)?;
        let name = design.name.clone().or_else(|| files.folder_name.clone()).ok_or(Fault::Nameless)?;
        let info =
            MapInfo { id, mode: design.mode(), name, about: design.about.clone(), packed_bytes: packed.len() as u32 };
        Ok(Map { info, shape: design.shape(files), seed: None, packed, design, layout: OnceLock::new() })
    }

    /// As it is in the round with this seed.
    pub fn for_round(self: &Arc<Map>, seed: u64) -> Arc<Map> {
        let Map { info, shape, packed, .. } = &**self;
        let drawn = |design| Map {
            info: info.clone(),
            shape: *shape,
            seed: Some(seed),
            packed: packed.clone(),
            design,
            layout: OnceLock::new(),
        };
        self.design.drawn_with(seed).map_or_else(|| self.clone(), |design| Arc::new(drawn(design)))
    }

    pub fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| self.design.build(&self.files()).expect("shipped maps are valid"))
    }

    /// Compressed, as it travels.
    pub fn packed(&self) -> &Bytes {
        &self.packed
    }

    fn files(&self) -> Files {
        Files::unpack(self.info.id, &self.packed).expect("they were packed or checked here")
    }
}

impl std::fmt::Debug for Map {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.info.fmt(f)
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Map) -> bool {
        self.info.id == other.info.id
    }
}

impl Eq for Map {}
