//! Note files on disk for the mappings that may be open, so that a later run can remove what a killed one left.
//!
//! Each mapping has one file. A running copy of the game keeps its file locked, and the system
//! unlocks it when that copy ends in any way. A note that can be locked is therefore a leftover.

use super::router::MappingEntry;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::net::IpAddr;
use std::path::{Path, PathBuf};

const FOLDER_NAME: &str = "open-ports";
const BYTES_MAX: u64 = 1024;

/// What a note says.
#[derive(Serialize, Deserialize)]
pub struct NoteContent {
    pub router_ip: IpAddr,
    pub entry: MappingEntry,
}

/// A locked note. Dropping it unlocks the file and leaves it for a later run.
pub struct NoteFile {
    path: PathBuf,
    file: File,
}

impl NoteFile {
    /// Takes over any leftover note of the same mapping. If another thread or copy is removing that
    /// leftover, this waits for it, so that the new mapping is not removed in its place.
    pub fn write(config_dir: &Path, content: &NoteContent) -> io::Result<NoteFile> {
        let folder = config_dir.join(FOLDER_NAME);
        fs::create_dir_all(&folder)?;
        let name = format!("{}-{}-to-{}.toml", content.router_ip, content.entry.public_port, content.entry.local);
        // Windows allows no colon in a file's name.
        let path = folder.join(name.replace(':', "-"));
        let text = toml_edit::ser::to_string_pretty(content).expect("it is plain data");
        loop {
            let mut file = File::options().write(true).create(true).truncate(false).open(&path)?;
            file.lock()?;
            // Whoever held the lock before may have deleted the file.
            if path.try_exists()? {
                file.set_len(0)?;
                file.write_all(text.as_bytes())?;
                file.sync_all()?;
                return Ok(NoteFile { path, file });
            }
        }
    }

    /// The paths of all notes, whether they are leftovers or not.
    pub fn paths(config_dir: &Path) -> Vec<PathBuf> {
        let Ok(files) = fs::read_dir(config_dir.join(FOLDER_NAME)) else { return Vec::new() };
        files.flatten().map(|file| file.path()).collect()
    }

    /// Locks and reads the note at `path`, unless a running copy holds it or it is not a note.
    pub fn take_leftover(path: PathBuf) -> Option<(NoteFile, NoteContent)> {
        let file = File::options().read(true).write(true).open(&path).ok()?;
        file.try_lock().ok()?;
        let note = NoteFile { path, file };
        let text = io::read_to_string((&note.file).take(BYTES_MAX)).ok()?;
        let content = toml_edit::de::from_str(&text).ok()?;
        Some((note, content))
    }

    pub fn delete(self) {
        // Another copy may have opened the file already, and must then find nothing in it.
        _ = self.file.set_len(0);
        _ = fs::remove_file(&self.path);
    }
}

impl Drop for NoteFile {
    fn drop(&mut self) {
        // Closing the file would not unlock it while a child process that is starting shares it.
        _ = self.file.unlock();
    }
}
