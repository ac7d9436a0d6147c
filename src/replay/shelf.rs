//! A folder of replays, and its budget. Each recording has an empty marker of the same name, which
//! goes as soon as the recording is renamed, deleted or missed. Only a marked file is ever deleted.

use super::file::{self, Label, Line, Record};
use crate::engine::Mode;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub const ENDING: &str = "wormreplay";
const MARKERS: &str = ".automatic";

#[derive(Clone, Debug)]
pub struct ReplayFolder {
    pub folder: PathBuf,
    /// For automatic recordings.
    pub budget_bytes: u64,
}

impl ReplayFolder {
    /// Newest first.
    pub fn files(&self) -> Vec<PathBuf> {
        let paths = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut replays: Vec<PathBuf> =
            paths.filter(|path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(ENDING))).collect();
        replays.sort_by_cached_key(|path| {
            std::cmp::Reverse((path.metadata().and_then(|file| file.modified()).ok(), path.clone()))
        });
        replays
    }

    fn marker(&self, path: &Path) -> PathBuf {
        self.folder.join(MARKERS).join(path.file_name().unwrap_or_default())
    }

    fn unmark(&self, path: &Path) -> io::Result<()> {
        if self.is_automatic(path) { fs::remove_file(self.marker(path)) } else { Ok(()) }
    }

    pub fn is_automatic(&self, path: &Path) -> bool {
        self.marker(path).exists()
    }

    /// Begins a recording.
    pub(super) fn create(&self, mode: Mode) -> io::Result<File> {
        fs::create_dir_all(self.folder.join(MARKERS))?;
        self.trim();
        let now = jiff::ZonedDateTime::now();
        let stem = format!("{} {}", now.strftime("%Y-%m-%d %H.%M.%S"), mode.about().name);
        let (path, mut file) = crate::disk::create_new(&self.folder, &stem, ENDING)?;
        let label = Label { recorded_at: now.timestamp().as_second() };
        let written =
            file.write_all(&[file::start(file::REPLAY_FORMAT), Record::Line(Line::Label(label)).to_bytes().0].concat());
        // With no marker, nothing would ever clear it away.
        written
            .and_then(|()| fs::write(self.marker(&path), ""))
            .inspect_err(|_| _ = fs::remove_file(&path))
            .map(|()| file)
    }

    /// The oldest go first.
    fn trim(&self) {
        let markers = fs::read_dir(self.folder.join(MARKERS)).into_iter().flatten().flatten();
        let paths = markers.map(|marker| self.folder.join(marker.file_name()));
        paths.filter(|path| !path.exists()).for_each(|path| _ = self.unmark(&path));
        let sized = |path: PathBuf| Some((path.metadata().ok()?.len(), path));
        let (files, mut bytes) = (self.files().into_iter().filter_map(sized).collect::<Vec<_>>(), 0);
        if files.iter().map(|(length, _)| length).sum::<u64>() <= self.budget_bytes {
            return;
        }
        for (length, path) in files.into_iter().filter(|(_, path)| self.is_automatic(path)) {
            bytes += length;
            if bytes > self.budget_bytes {
                self.delete(&path).unwrap_or_else(|fault| log::warn!("{}: {fault}", path.display()));
            }
        }
    }

    pub fn delete(&self, path: &Path) -> Result<(), String> {
        fs::remove_file(path).and_then(|()| self.unmark(path)).map_err(|error| format!("Could not delete it: {error}"))
    }

    /// That keeps it for good. It never replaces another.
    pub fn rename(&self, path: &Path, name: &str) -> Result<PathBuf, String> {
        let name = crate::disk::file_stem::<60>(name)?;
        let to = self.folder.join(format!("{name}.{ENDING}"));
        if to.try_exists().unwrap_or(true) {
            return Err(format!("There is already a replay named \u{201c}{name}\u{201d}."));
        }
        self.unmark(&to)
            .and_then(|()| fs::rename(path, &to))
            .and_then(|()| self.unmark(path))
            .map(|()| to)
            .map_err(|error| format!("Could not rename it: {error}"))
    }
}
