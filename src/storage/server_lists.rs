//! A dedicated server's accounts and bans, in the config folder.

use crate::net::protocol::Ban;
use crate::net::server::Account;
use crate::net::transport::ServerStorage;
use crate::saver::Saver;
use crate::storage::file;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io;
use std::path::{Path, PathBuf};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored<T> {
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

/// No file is an empty list.
pub fn load<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>, String> {
    let fault = |cause: &dyn std::fmt::Display| format!("{} cannot be read: {cause}", path.display());
    let text = match file::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        read => read.map_err(|error| fault(&error))?,
    };
    match toml_edit::de::from_str(&text) {
        Ok(Stored { format: ..=FORMAT, entries }) => Ok(entries),
        Ok(_) => Err(fault(&"it is from a later version of the game")),
        Err(error) => Err(fault(&locate(&text, &error))),
    }
}

/// The error's own words would quote the line, which may hold a password or a hash.
pub fn locate(text: &str, error: &toml_edit::de::Error) -> String {
    let line = file::line_at(text, error.span().map_or(0, |span| span.start));
    format!("line {line}: {}", error.message())
}

/// All or nothing, and readable by its owner alone.
pub fn save<T: Serialize>(path: &Path, entries: Vec<T>) -> Result<(), String> {
    let text = toml_edit::ser::to_string_pretty(&Stored { format: FORMAT, entries }).expect("plain data");
    file::write(path, &text).map_err(|error| format!("Could not save {}: {error}", path.display()))
}

/// Accounts take effect without a restart. While their file is broken, the last good ones stay.
pub fn records(folder: &Path) -> Result<ServerStorage, String> {
    let (accounts, bans, mut seen, mut complained) = (accounts_path(folder), bans_path(folder), None, None);
    load::<Account>(&accounts)?;
    let changed_accounts = move || {
        let stamp = Some(accounts.metadata().ok().map(|file| (file.modified().ok(), file.len())));
        let loaded = (seen != stamp).then(|| load(&accounts))?;
        // A file that cannot be read is tried again, since mending its owner changes no stamp.
        match &loaded {
            Ok(_) => seen = stamp,
            Err(fault) if complained.replace(stamp) != Some(stamp) => log::error!("{fault}"),
            Err(_) => {}
        }
        loaded.ok()
    };
    let saver = Saver::start(move |list: &Vec<Ban>| save(&bans, list.clone()), |fault| log::error!("{fault}"));
    let save_bans = move |list: &[Ban]| saver.save(list.to_vec());
    Ok(ServerStorage { changed_accounts: Box::new(changed_accounts), save_bans: Box::new(save_bans) })
}
