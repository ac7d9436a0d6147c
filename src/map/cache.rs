//! Keeps the maps that came from servers, so that a map is downloaded again only if it has changed.
//!
//! A file's name is the hash of its content. Nothing else of a map ever becomes part of a path.

use super::files::read_at_most;
use super::{Map, MapId, PACKED_BYTES_MAX};
use std::cmp::Reverse;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

/// When the cache grows past this size, the maps that were used longest ago are deleted.
const BUDGET_BYTES: u64 = 256 << 20;
const EXTENSION: &str = "wormmap";

/// The folder that holds the downloaded maps. A file's modification time says when it was last used.
#[derive(Clone, Debug)]
pub struct Cache(pub PathBuf);

impl Cache {
    /// Loads a map and marks it as used. A damaged file counts as missing.
    pub fn get(&self, id: MapId) -> Option<Arc<Map>> {
        let path = self.path(id);
        let packed = read_at_most(File::open(&path).ok()?, PACKED_BYTES_MAX).ok()??;
        if let Ok(file) = File::options().write(true).open(&path) {
            _ = file.set_modified(SystemTime::now());
        }
        Map::unpack(id, packed).ok()
    }

    /// Stores a map, and deletes old ones if the cache is then over its budget.
    pub fn put(&self, map: &Map) -> io::Result<()> {
        fs::create_dir_all(self.folder())?;
        fs::write(self.path(map.info.id), map.packed())?;
        self.shrink_below(BUDGET_BYTES)
    }

    fn folder(&self) -> &PathBuf {
        &self.0
    }

    fn path(&self, id: MapId) -> PathBuf {
        self.folder().join(format!("{id}.{EXTENSION}"))
    }

    fn shrink_below(&self, budget_bytes: u64) -> io::Result<()> {
        let mut files = Vec::new();
        for entry in fs::read_dir(self.folder())?.flatten() {
            let path = entry.path();
            if path.extension().is_some_and(|extension| extension == EXTENSION)
                && let Ok(metadata) = path.metadata()
            {
                files.push((path, metadata));
            }
        }
        files.sort_by_key(|(_, metadata)| Reverse(metadata.modified().ok()));
        let mut bytes_left = budget_bytes;
        for (path, metadata) in files {
            bytes_left = bytes_left.saturating_sub(metadata.len());
            if bytes_left == 0 {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::Library;
    use std::time::Duration;

    #[test]
    fn the_map_used_longest_ago_goes_first_and_a_damaged_one_is_not_used() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache(folder.path().into());
        let maps = &Library::shipped().maps()[..3];
        for (seconds, map) in (0..).zip(maps) {
            cache.put(map).unwrap();
            let file = File::options().write(true).open(cache.path(map.info.id)).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)).unwrap();
        }
        assert_eq!(cache.get(maps[0].info.id).as_ref(), Some(&maps[0]));
        cache.shrink_below(u64::from(maps[0].info.packed_bytes + maps[2].info.packed_bytes) + 1).unwrap();
        assert_eq!([0, 1, 2].map(|index| cache.get(maps[index].info.id).is_some()), [true, false, true]);

        fs::write(cache.path(maps[0].info.id), maps[2].packed()).unwrap();
        assert_eq!(cache.get(maps[0].info.id), None);
    }
}
