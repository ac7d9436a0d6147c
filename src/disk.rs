//! File system helpers that lose nothing: a crash never leaves half a file, and a new file never replaces another.

use crate::text::Text;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A draft is a temporary file that takes the real file's place once it is complete. Its name starts with this.
const DRAFT_PREFIX: &str = ".networmrace-draft-";
/// Renaming is tried again because a virus scanner on Windows briefly locks each new file.
const RENAME_ATTEMPTS: u32 = 10;
const RENAME_PAUSE: Duration = Duration::from_millis(50);

/// Replaces a file's content atomically, and makes it readable by its owner alone. If `path` is a symbolic
/// link, the link stays and its target is replaced.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    remove_abandoned_drafts(folder);
    let mut draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).tempfile_in(folder)?;
    draft.write_all(content.as_ref())?;
    draft.as_file().sync_all()?;
    for _ in 1..RENAME_ATTEMPTS {
        match draft.persist(&path) {
            Ok(_) => return Ok(()),
            Err(failure) => draft = failure.file,
        }
        std::thread::sleep(RENAME_PAUSE);
    }
    draft.persist(&path)?;
    Ok(())
}

/// The paths of the entries in `folder`, in no particular order. A folder that cannot be read counts as empty.
pub fn list_folder(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    entries.flatten().map(|entry| entry.path()).collect()
}

/// Deletes the drafts in `folder` that a copy of the game was writing when it was killed.
pub fn remove_abandoned_drafts(folder: &Path) {
    remove_old_files(folder, |name| name.starts_with(DRAFT_PREFIX));
}

/// Deletes the files in `folder` whose names match, unless they are new enough to be in use.
pub fn remove_old_files(folder: &Path, is_temporary: impl Fn(&str) -> bool) {
    const IN_USE_FOR: Duration = Duration::from_secs(60);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if is_temporary(&entry.file_name().to_string_lossy()) && age() > Some(IN_USE_FOR) {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// Creates `stem.extension` in `folder`. If that name is taken, a number is added after the stem.
pub fn create_new(folder: &Path, stem: &str, extension: &str) -> io::Result<(PathBuf, File)> {
    fs::create_dir_all(folder)?;
    let mut path = folder.join(format!("{stem}.{extension}"));
    let mut number = 1;
    loop {
        match File::create_new(&path) {
            Ok(file) => return Ok((path, file)),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                number += 1;
                path = folder.join(format!("{stem} ({number}).{extension}"));
            }
            Err(error) => return Err(error),
        }
    }
}

/// Checks that a typed name of at most `MAX` characters is safe as a file name on every system. The error is a
/// sentence for the player.
pub fn file_stem<const MAX: usize>(typed: &str) -> Result<String, String> {
    let name = Text::<MAX>::new(typed).map_err(|error| format!("That name will not do. {error}"))?.to_string();
    let has_only_safe_characters = name.chars().all(|c| c.is_alphanumeric() || " -_'.()".contains(c));
    if !has_only_safe_characters || is_reserved_name(&name) {
        return Err("Use only letters, digits, spaces and dashes, since the name becomes a file name.".into());
    }
    Ok(name)
}

/// Whether `name` starts with a dot, or is one that Windows keeps for a device, such as `NUL` or `COM1.txt`.
fn is_reserved_name(name: &str) -> bool {
    let before_dot = name.split('.').next().unwrap_or_default().trim().to_uppercase();
    let without_number = before_dot.trim_end_matches(|c: char| c.is_ascii_digit());
    before_dot.is_empty() || ["CON", "PRN", "AUX", "NUL", "COM", "LPT"].contains(&without_number)
}
