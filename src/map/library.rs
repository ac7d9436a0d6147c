//! The maps that a server can offer: those shipped, and those in a folder.

use super::{Files, Map, MapError, MapId};
use crate::engine::Mode;
use crate::text::Name;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

/// Beyond those shipped.
const MAPS_MAX: usize = 64;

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

/// The shipped maps come first. No two have the same name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Library(Arc<Vec<Arc<Map>>>);

impl Default for Library {
    fn default() -> Library {
        Library::shipped().clone()
    }
}

impl Library {
    pub fn shipped() -> &'static Library {
        static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
            let map = |text: &str| {
                // A checkout on Windows must give the same ids.
                let files = Files { toml: text.replace('\r', ""), ..Files::default() };
                Arc::new(Map::unbuilt(&files, files.pack()).expect("shipped maps are valid"))
            };
            Library(Arc::new(SHIPPED.map(map).into()))
        });
        &LIBRARY
    }

    /// With the maps in the folders of `folder`, and why each of the others is left out.
    pub fn load(folder: &Path) -> (Library, Vec<(PathBuf, MapError)>) {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let is_plain = |entry: &std::fs::DirEntry| !entry.file_name().to_string_lossy().starts_with(['.', '_']);
        let mut folders: Vec<PathBuf> =
            entries.filter(is_plain).map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
        folders.sort();
        let (mut library, mut faults) = (Library::shipped().clone(), Vec::new());
        for folder in folders {
            let map = match library.0.len() < SHIPPED.len() + MAPS_MAX {
                true => Files::read(&folder).and_then(|files| Map::new(&files)),
                false => Err(MapError::TooMany),
            };
            faults.extend(map.and_then(|map| library.add(map)).err().map(|fault| (folder, fault)));
        }
        (library, faults)
    }

    pub fn add(&mut self, map: Arc<Map>) -> Result<(), MapError> {
        if self.named(&map.info.name).is_some() {
            return Err(MapError::NameTaken(map.info.name.clone()));
        }
        Arc::make_mut(&mut self.0).push(map);
        Ok(())
    }

    pub fn maps(&self) -> &[Arc<Map>] {
        &self.0
    }

    pub fn get(&self, id: MapId) -> Option<&Arc<Map>> {
        self.0.iter().find(|map| map.info.id == id)
    }

    pub fn named(&self, name: &Name) -> Option<&Arc<Map>> {
        self.0.iter().find(|map| map.info.name.reads_like(name))
    }

    /// Those of `names` that are for `mode`, or if there are none, its shipped maps.
    pub fn pick(&self, mode: Mode, names: &[Name]) -> Vec<Arc<Map>> {
        let fits = |map: &&Arc<Map>| map.info.mode == mode;
        let picked: Vec<Arc<Map>> = names.iter().filter_map(|name| self.named(name)).filter(fits).cloned().collect();
        if picked.is_empty() { Library::shipped().0.iter().filter(fits).cloned().collect() } else { picked }
    }
}
