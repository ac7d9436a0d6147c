//! The maps that a server can offer: those shipped with the game, and those in a folder.

use super::{Files, Map, MapError, MapId};
use crate::engine::Mode;
use crate::text::Name;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

/// The most maps that are loaded from a folder.
const CUSTOM_MAPS_MAX: usize = 64;

const SHIPPED: [&str; 8] = [
    include_str!("../../assets/maps/meadow/map.toml"),
    include_str!("../../assets/maps/downtown/map.toml"),
    include_str!("../../assets/maps/dunes/map.toml"),
    include_str!("../../assets/maps/pretzel/map.toml"),
    include_str!("../../assets/maps/courtyard/map.toml"),
    include_str!("../../assets/maps/warehouse/map.toml"),
    include_str!("../../assets/maps/bunkers/map.toml"),
    include_str!("../../assets/maps/shuffle/map.toml"),
];

/// A list of maps that is cheap to clone. The shipped maps come first, and no two maps have the same name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Library {
    maps: Arc<Vec<Arc<Map>>>,
}

impl Default for Library {
    fn default() -> Library {
        Library::shipped().clone()
    }
}

impl Library {
    /// The maps that are built into the game.
    pub fn shipped() -> &'static Library {
        static LIBRARY: LazyLock<Library> =
            LazyLock::new(|| Library { maps: Arc::new(SHIPPED.map(shipped_map).into()) });
        &LIBRARY
    }

    /// Loads one map from each sub-folder of `folder`, after the shipped maps. Also returns each sub-folder
    /// that was left out, with the reason.
    pub fn load(folder: &Path) -> (Library, Vec<(PathBuf, MapError)>) {
        let mut map_folders = crate::disk::list_folder(folder);
        map_folders.retain(|path| !is_hidden(path) && path.is_dir());
        map_folders.sort();
        let mut library = Library::shipped().clone();
        let mut errors = Vec::new();
        for map_folder in map_folders {
            if let Err(error) = library.add_from_folder(&map_folder) {
                errors.push((map_folder, error));
            }
        }
        (library, errors)
    }

    fn add_from_folder(&mut self, folder: &Path) -> Result<(), MapError> {
        if self.maps.len() >= SHIPPED.len() + CUSTOM_MAPS_MAX {
            return Err(MapError::TooMany);
        }
        self.add(Map::new(&Files::read(folder)?)?)
    }

    pub fn add(&mut self, map: Arc<Map>) -> Result<(), MapError> {
        if self.named(&map.info.name).is_some() {
            return Err(MapError::NameTaken(map.info.name.clone()));
        }
        Arc::make_mut(&mut self.maps).push(map);
        Ok(())
    }

    pub fn maps(&self) -> &[Arc<Map>] {
        &self.maps
    }

    pub fn get(&self, id: MapId) -> Option<&Arc<Map>> {
        self.maps.iter().find(|map| map.info.id == id)
    }

    /// Finds a map by its name, ignoring letter case and spaces.
    pub fn named(&self, name: &Name) -> Option<&Arc<Map>> {
        self.maps.iter().find(|map| map.info.name.reads_like(name))
    }

    /// The maps among `names` that are for `mode`, in that order. If there are none, the mode's shipped maps.
    pub fn pick(&self, mode: Mode, names: &[Name]) -> Vec<Arc<Map>> {
        let is_for_mode = |map: &&Arc<Map>| map.info.mode == mode;
        let picked: Vec<_> = names.iter().filter_map(|name| self.named(name)).filter(is_for_mode).cloned().collect();
        if picked.is_empty() { Library::shipped().maps.iter().filter(is_for_mode).cloned().collect() } else { picked }
    }
}

/// A shipped map is built only when it is played, which keeps the game's start quick.
fn shipped_map(toml: &str) -> Arc<Map> {
    // A checkout with Windows line endings must give the same ids.
    let files = Files { toml: toml.replace('\r', ""), ..Files::default() };
    let (id, packed) = files.pack();
    Arc::new(Map::without_layout(&files, id, packed).expect("shipped maps are valid"))
}

/// Whether a folder is one such as `.git` or `__MACOSX`, which is not meant as a map.
fn is_hidden(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(['.', '_']))
}
