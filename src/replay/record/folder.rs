//! A folder of replays, whose automatic recordings are kept within a budget.
//!
//! Each automatic recording has an empty marker file of the same name in a sub-folder. The marker is removed
//! as soon as the recording is renamed, deleted or found missing. The budget only ever deletes a marked file.

use crate::engine::Mode;
use crate::replay::format::{FileFormat, Metadata, REPLAY_EXTENSION, Record, ReplayInfo};
use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const MARKER_FOLDER: &str = ".automatic";
const NAME_CHARS_MAX: usize = 60;

/// The folder that games are recorded to.
#[derive(Clone, Debug)]
pub struct ReplayFolder {
    pub folder: PathBuf,
    /// The space that automatic recordings may take. Other replays in the folder do not count.
    pub budget_bytes: u64,
}

impl ReplayFolder {
    /// The replays in the folder, newest first.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut replays = crate::disk::list_folder(&self.folder);
        replays
            .retain(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(REPLAY_EXTENSION)));
        replays.sort_by_cached_key(|path| {
            let modified = path.metadata().and_then(|metadata| metadata.modified()).ok();
            Reverse((modified, path.clone()))
        });
        replays
    }

    /// Whether the budget may delete this replay.
    pub fn is_automatic(&self, path: &Path) -> bool {
        self.marker_path(path).exists()
    }

    /// Deletes a replay. The error is a sentence for the player.
    pub fn delete(&self, path: &Path) -> Result<(), String> {
        let deleted = fs::remove_file(path).and_then(|()| self.remove_marker(path));
        deleted.map_err(|error| format!("Could not delete it: {error}"))
    }

    /// Renames a replay, which also keeps it for good, and returns its new path. It never replaces another
    /// file. The error is a sentence for the player.
    pub fn rename(&self, path: &Path, name: &str) -> Result<PathBuf, String> {
        let name = crate::disk::file_stem::<NAME_CHARS_MAX>(name)?;
        let new_path = self.folder.join(format!("{name}.{REPLAY_EXTENSION}"));
        if new_path.try_exists().unwrap_or(true) {
            return Err(format!("There is already a replay named \u{201c}{name}\u{201d}."));
        }
        self.rename_unmarked(path, &new_path).map_err(|error| format!("Could not rename it: {error}"))?;
        Ok(new_path)
    }

    /// Makes room within the budget, and then creates the file of an automatic recording with its first record.
    pub(super) fn create_recording(&self, mode: Mode) -> io::Result<File> {
        fs::create_dir_all(self.folder.join(MARKER_FOLDER))?;
        self.remove_orphaned_markers();
        self.delete_oldest_over_budget();

        let now = jiff::ZonedDateTime::now();
        let stem = format!("{} {}", now.strftime("%Y-%m-%d %H.%M.%S"), mode.name());
        let (path, mut file) = crate::disk::create_new(&self.folder, &stem, REPLAY_EXTENSION)?;
        let mut bytes = FileFormat::REPLAY.file_header();
        let info = ReplayInfo { recorded_at: now.timestamp().as_second() };
        Record::Metadata(Metadata::ReplayInfo(info)).encode(&mut bytes);
        if let Err(error) = file.write_all(&bytes).and_then(|()| fs::write(self.marker_path(&path), "")) {
            // Nothing would ever delete a file that has no marker.
            _ = fs::remove_file(&path);
            return Err(error);
        }
        Ok(file)
    }

    fn rename_unmarked(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.remove_marker(to)?;
        fs::rename(from, to)?;
        self.remove_marker(from)
    }

    fn marker_path(&self, path: &Path) -> PathBuf {
        self.folder.join(MARKER_FOLDER).join(path.file_name().unwrap_or_default())
    }

    fn remove_marker(&self, path: &Path) -> io::Result<()> {
        if self.is_automatic(path) { fs::remove_file(self.marker_path(path)) } else { Ok(()) }
    }

    fn remove_orphaned_markers(&self) {
        for marker in crate::disk::list_folder(&self.folder.join(MARKER_FOLDER)) {
            let recording = self.folder.join(marker.file_name().unwrap_or_default());
            if !recording.exists() {
                _ = self.remove_marker(&recording);
            }
        }
    }

    fn delete_oldest_over_budget(&self) {
        let size_of = |path: &PathBuf| path.metadata().map_or(0, |metadata| metadata.len());
        let files = self.files();
        // Most of the time everything fits, and no marker needs to be looked up.
        if files.iter().map(size_of).sum::<u64>() <= self.budget_bytes {
            return;
        }
        let mut total_bytes = 0;
        for path in files.iter().filter(|path| self.is_automatic(path)) {
            total_bytes += size_of(path);
            if total_bytes > self.budget_bytes
                && let Err(error) = self.delete(path)
            {
                log::warn!("{}: {error}", path.display());
            }
        }
    }
}
