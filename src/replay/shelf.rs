//! A folder of replays, and its budget. A recording is sealed with its own file name and a secret of
//! the folder's. Only a file whose seal still fits is ever deleted, so one that was renamed, or came
//! from elsewhere, is safe.

use super::file::{self, Label, Line, Record};
use super::game;
use crate::engine::Mode;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub const ENDING: &str = "wormreplay";
const SECRET: &str = ".recorder";

#[derive(Clone, Debug)]
pub struct Shelf {
    pub folder: PathBuf,
    /// For automatic recordings.
    pub budget_bytes: u64,
}

impl Shelf {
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

    fn seal(&self, path: &Path) -> io::Result<String> {
        let sealed =
            [&fs::read(self.folder.join(SECRET))?, path.file_name().unwrap_or_default().as_encoded_bytes()].concat();
        Ok(crate::map::MapId::of(&sealed).to_string())
    }

    pub fn is_automatic(&self, path: &Path) -> bool {
        let label = game::open(path).and_then(|mut reader| game::label(&mut reader));
        label.is_ok_and(|label| self.seal(path).is_ok_and(|seal| seal == label.seal))
    }

    /// Begins a recording.
    pub(super) fn create(&self, mode: Mode) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        if !fs::metadata(self.folder.join(SECRET)).is_ok_and(|secret| secret.len() > 0) {
            fs::write(self.folder.join(SECRET), format!("{:032x}", rand::random::<u128>()))?;
        }
        self.trim();
        let now = jiff::ZonedDateTime::now();
        let stem = format!("{} {}", now.strftime("%Y-%m-%d %H.%M.%S"), mode.about().name);
        let (path, mut file) = crate::disk::create_new(&self.folder, &stem, ENDING)?;
        let label = Label { recorded_at: now.timestamp().as_second(), seal: self.seal(&path)? };
        let written = file.write_all(&[file::start(), Record::Line(Line::Label(label)).to_bytes().0].concat());
        // With no seal, nothing would ever clear it away.
        written.inspect_err(|_| _ = fs::remove_file(&path)).map(|()| file)
    }

    /// The oldest go first.
    fn trim(&self) {
        let sized = |path: PathBuf| Some((path.metadata().ok()?.len(), path));
        let (files, mut bytes) = (self.files().into_iter().filter_map(sized).collect::<Vec<_>>(), 0);
        if files.iter().map(|(length, _)| length).sum::<u64>() <= self.budget_bytes {
            return;
        }
        for (length, path) in files.into_iter().filter(|(_, path)| self.is_automatic(path)) {
            bytes += length;
            if bytes > self.budget_bytes {
                fs::remove_file(&path)
                    .unwrap_or_else(|error| log::warn!("Could not delete {}: {error}", path.display()));
            }
        }
    }

    /// That keeps it for good. It never replaces another.
    pub fn rename(&self, path: &Path, name: &str) -> Result<PathBuf, String> {
        let name = crate::text::file_stem::<60>(name)?;
        let to = self.folder.join(format!("{name}.{ENDING}"));
        if to.try_exists().unwrap_or(true) {
            return Err(format!("There is already a replay named \u{201c}{name}\u{201d}."));
        }
        fs::rename(path, &to).map(|()| to).map_err(|error| format!("Could not rename it: {error}"))
    }
}
