//! Maps that came from servers, kept so that only a changed one travels again. A file's name is
//! the hash of its content, and nothing else of a map ever becomes a path.

use super::files::read_at_most;
use super::{Map, MapId, PACKED_BYTES_MAX};
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

/// Past this, those that were used longest ago go.
const BUDGET_BYTES: u64 = 256 << 20;
const ENDING: &str = "wormmap";

#[derive(Clone, Debug)]
pub struct Cache(pub PathBuf);

impl Cache {
    fn path(&self, id: MapId) -> PathBuf {
        self.0.join(format!("{id}.{ENDING}"))
    }

    /// A damaged file is as good as none.
    pub fn get(&self, id: MapId) -> Option<Arc<Map>> {
        let packed = read_at_most(File::open(self.path(id)).ok()?, PACKED_BYTES_MAX).ok()??;
        _ = File::options().write(true).open(self.path(id)).and_then(|file| file.set_modified(SystemTime::now()));
        Map::unpack(id, packed).ok()
    }

    pub fn put(&self, map: &Map) -> io::Result<()> {
        fs::create_dir_all(&self.0)?;
        fs::write(self.path(map.info.id), map.packed())?;
        self.trim(BUDGET_BYTES)
    }

    fn trim(&self, mut bytes_left: u64) -> io::Result<()> {
        let paths = fs::read_dir(&self.0)?.flatten().map(|entry| entry.path());
        let ours = paths.filter(|path| path.extension().is_some_and(|ending| ending == ENDING));
        let mut files: Vec<_> = ours.filter_map(|path| Some((path.metadata().ok()?, path))).collect();
        files.sort_by_key(|(metadata, _)| std::cmp::Reverse(metadata.modified().ok()));
        for (metadata, path) in files {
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

    #[test]
    fn the_map_used_longest_ago_goes_first_and_a_damaged_one_is_not_used() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, maps) = (Cache(folder.path().into()), &Library::shipped().maps()[..3]);
        for (seconds, map) in (0..).zip(maps) {
            cache.put(map).unwrap();
            let file = File::options().write(true).open(cache.path(map.info.id)).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(seconds)).unwrap();
        }
        assert_eq!(cache.get(maps[0].info.id).as_ref(), Some(&maps[0]));
        cache.trim(u64::from(maps[0].info.packed_bytes + maps[2].info.packed_bytes) + 1).unwrap();
        assert_eq!([0, 1, 2].map(|nth| cache.get(maps[nth].info.id).is_some()), [true, false, true]);
        fs::write(cache.path(maps[0].info.id), maps[2].packed()).unwrap();
        assert_eq!(cache.get(maps[0].info.id), None);
    }
}
