//! A dedicated server's accounts and bans, in the config folder.

use super::file;
use crate::disk;
use crate::net::protocol::Ban;
use crate::net::server::Account;
use crate::net::transport::ServerStorage;
use crate::saver::Saver;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const FORMAT: u32 = 1;

/// The content of accounts.toml or bans.toml.
#[derive(Serialize, Deserialize)]
struct ListFile<T> {
    format: u32,
    #[serde(default = "Vec::new")]
    entries: Vec<T>,
}

pub fn accounts_path(folder: &Path) -> PathBuf {
    folder.join("accounts.toml")
}

pub fn bans_path(folder: &Path) -> PathBuf {
    folder.join("bans.toml")
}

/// A missing file gives an empty list.
pub fn load<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>, String> {
    let unreadable = |cause: String| format!("{} cannot be read: {cause}", path.display());
    let text = match file::read(path) {
        Ok(text) => text,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        Err(error) => return Err(unreadable(error.to_string())),
    };
    let list: ListFile<T> = file::parse_without_quoting(&text).map_err(unreadable)?;
    if list.format > FORMAT {
        return Err(unreadable("it is from a later version of the game".into()));
    }
    Ok(list.entries)
}

/// Replaces the file in one step. Only its owner can read it.
pub fn save<T: Serialize>(path: &Path, entries: Vec<T>) -> Result<(), String> {
    let text = toml_edit::ser::to_string_pretty(&ListFile { format: FORMAT, entries }).expect("it is plain data");
    disk::write(path, &text).map_err(|error| format!("Could not save {}: {error}", path.display()))
}

/// Gives a running server the accounts and bans in `folder`. It fails if the accounts cannot be read now.
pub fn server_storage(folder: &Path) -> Result<ServerStorage, String> {
    let mut accounts = AccountsWatcher { path: accounts_path(folder), loaded: None, reported: None };
    load::<Account>(&accounts.path)?;
    let bans_path = bans_path(folder);
    let saver = Saver::start(move |bans: &Vec<Ban>| save(&bans_path, bans.clone()), |fault| log::error!("{fault}"));
    Ok(ServerStorage {
        changed_accounts: Box::new(move || accounts.load_if_changed()),
        save_bans: Box::new(move |bans| saver.save(bans.to_vec())),
    })
}

/// Lets changes to the accounts take effect without a restart.
struct AccountsWatcher {
    path: PathBuf,
    /// The version that was last loaded.
    loaded: Option<FileVersion>,
    /// The version whose fault was last logged.
    reported: Option<FileVersion>,
}

impl AccountsWatcher {
    /// Returns None if the file is unchanged or broken, so the server keeps the last good accounts.
    /// A broken file is tried again at each call, because a change of its owner leaves its version as it is.
    fn load_if_changed(&mut self) -> Option<Vec<Account>> {
        let version = Some(FileVersion::of(&self.path));
        if self.loaded == version {
            return None;
        }
        match load(&self.path) {
            Ok(accounts) => {
                self.loaded = version;
                Some(accounts)
            }
            Err(fault) => {
                if self.reported != version {
                    log::error!("{fault}");
                }
                self.reported = version;
                None
            }
        }
    }
}

/// Tells one state of a file from another. Both fields are None for a missing file.
#[derive(Clone, Copy, PartialEq)]
struct FileVersion {
    modified: Option<SystemTime>,
    bytes: Option<u64>,
}

impl FileVersion {
    fn of(path: &Path) -> FileVersion {
        let metadata = path.metadata().ok();
        FileVersion {
            modified: metadata.as_ref().and_then(|metadata| metadata.modified().ok()),
            bytes: metadata.map(|metadata| metadata.len()),
        }
    }
}
