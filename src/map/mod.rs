//! Maps: folders that players write, checked and turned into what the rules and the screen need.
//!
//! A folder is read into [`Files`]. Its map.toml is parsed (`manifest`) and built into the engine's [`Layout`]
//! (`layout`), which gives a [`Map`]. [`art`] paints a map's images. docs/maps.md describes the files.

mod advice;
pub mod art;
mod cache;
mod error;
mod files;
mod layout;
mod library;
mod manifest;
mod png;
mod theme;

pub use advice::advice;
pub use cache::Cache;
pub use error::{MapError, SizeSource};
pub use files::{Files, MapId, PACKED_BYTES_MAX};
pub use library::Library;
pub use png::Png;

use crate::engine::arena::FloorPlan;
use crate::engine::{Layout, Mode};
use crate::text::{ChatLine, Name};
use bytes::Bytes;
use manifest::Manifest;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::{Arc, OnceLock};

/// The description of a map that is sent to players, who may not have the map itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapInfo {
    pub id: MapId,
    pub mode: Mode,
    pub name: Name,
    pub about: Option<ChatLine>,
    pub packed_bytes: u32,
}

/// A track or an arena that has passed its checks. Two maps are equal if their ids are.
pub struct Map {
    pub info: MapInfo,
    /// A hash of only what affects driving on a track. Lap records and ghosts are stored under it, so they
    /// survive a change of the map's name or looks.
    pub shape: MapId,
    /// Tells apart the versions of a map whose tiles can differ from round to round.
    pub seed: Option<u64>,
    packed: Bytes,
    manifest: Manifest,
    /// A shipped or generated map builds its layout on first use. Any other has it from the start.
    layout: OnceLock<Layout>,
}

impl Map {
    /// Checks everything but the pixels of the background and the foreground, which [`art`] reads.
    pub fn new(files: &Files) -> Result<Arc<Map>, MapError> {
        // Packing and building each take up to a third of a second for the largest maps.
        std::thread::scope(|scope| {
            let packing = scope.spawn(|| files.pack());
            let layout = layout::build(&Manifest::parse(&files.toml)?, files)?;
            let (id, packed) = packing.join().expect("packing does not fail");
            Ok(Arc::new(Map { layout: layout.into(), ..Map::without_layout(files, id, packed)? }))
        })
    }

    /// Checks a map that came from another computer, the cache or a replay.
    pub fn unpack(id: MapId, packed: Bytes) -> Result<Arc<Map>, MapError> {
        let files = Files::unpack(id, &packed)?;
        let map = Map::without_layout(&files, id, packed)?;
        let layout = layout::build(&map.manifest, &files)?;
        Ok(Arc::new(Map { layout: layout.into(), ..map }))
    }

    /// A map whose layout has been neither built nor checked.
    fn without_layout(files: &Files, id: MapId, packed: Bytes) -> Result<Map, MapError> {
        let manifest = Manifest::parse(&files.toml)?;
        let info = MapInfo {
            id,
            mode: manifest.mode(),
            name: manifest.name.clone().or_else(|| files.folder_name.clone()).ok_or(MapError::Nameless)?,
            about: manifest.about.clone(),
            packed_bytes: packed.len() as u32,
        };
        let shape = layout::shape_hash(&manifest, files);
        Ok(Map { info, shape, seed: None, packed, manifest, layout: OnceLock::new() })
    }

    /// The map as it is in the round with this seed. Only an arena with `seed = "random"` differs.
    pub fn for_round(self: &Arc<Map>, seed: u64) -> Arc<Map> {
        let Some(manifest) = self.manifest.with_round_seed(seed) else { return self.clone() };
        Arc::new(Map {
            info: self.info.clone(),
            shape: self.shape,
            seed: Some(seed),
            packed: self.packed.clone(),
            manifest,
            layout: OnceLock::new(),
        })
    }

    /// The map with the tiles that a replay has stored, which today's generator may no longer produce.
    pub fn with_tiles(&self, tiles: &str) -> Result<Arc<Map>, MapError> {
        let manifest = self.manifest.with_tiles(tiles);
        let layout = Layout::Arena(Arc::new(FloorPlan::read(tiles)?));
        Ok(Arc::new(Map {
            info: MapInfo { mode: manifest.mode(), ..self.info.clone() },
            shape: self.shape,
            seed: MapId::of(tiles.as_bytes()).0.first_chunk().copied().map(u64::from_le_bytes),
            packed: self.packed.clone(),
            manifest,
            layout: layout.into(),
        }))
    }

    /// The map as the rules see it.
    pub fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| layout::build(&self.manifest, &self.files()).expect("shipped maps are valid"))
    }

    /// The map's compressed files, as they are sent and stored.
    pub fn packed(&self) -> &Bytes {
        &self.packed
    }

    fn files(&self) -> Files {
        Files::unpack(self.info.id, &self.packed).expect("the files were packed or checked when the map was made")
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.info.fmt(f)
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Map) -> bool {
        self.info.id == other.info.id
    }
}

impl Eq for Map {}
