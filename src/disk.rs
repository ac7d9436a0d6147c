//! Saving a file so that nothing is lost: neither half of it in a crash, nor another of its name.

use crate::text::Text;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The start of the name of a file that is being written, and that then takes the real file's place.
const DRAFT_PREFIX: &str = ".networmrace-draft-";
/// On Windows a virus scanner holds a new file for a moment, and it cannot be renamed meanwhile.
const RENAME_ATTEMPTS: u32 = 10;
const RENAME_PAUSE: Duration = Duration::from_millis(50);

/// All or nothing, and readable by its owner alone. A link keeps pointing at the file.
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

/// A file named `stem.ending` in `folder`, or with a number after the stem if that is taken.
pub fn create_new(folder: &Path, stem: &str, ending: &str) -> io::Result<(PathBuf, File)> {
    fs::create_dir_all(folder)?;
    let names = (1..).map(|nth| if nth == 1 { format!("{stem}.{ending}") } else { format!("{stem} ({nth}).{ending}") });
    let mut attempts = names.map(|name| folder.join(name)).map(|path| File::create_new(&path).map(|file| (path, file)));
    attempts
        .find(|made| !made.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::AlreadyExists))
        .expect("it never ends")
}

/// A typed name that is safe to give a file on any system, or why it is not.
pub fn file_stem<const MAX: usize>(typed: &str) -> Result<String, String> {
    let name = Text::<MAX>::new(typed).map_err(|bad| format!("That name will not do. {bad}"))?.to_string();
    let before_dots = name.split('.').next().unwrap_or_default().trim().to_uppercase();
    let is_device = ["", "CON", "PRN", "AUX", "NUL", "COM", "LPT"]
        .contains(&before_dots.trim_end_matches(|c: char| c.is_ascii_digit()))
        && !before_dots.starts_with(|c: char| c.is_ascii_digit());
    if is_device || !name.chars().all(|c| c.is_alphanumeric() || " -_'.()".contains(c)) {
        return Err("Use only letters, digits, spaces and dashes, since the name becomes a file name.".into());
    }
    Ok(name)
}
