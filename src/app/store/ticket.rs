//! The way back to a held seat after a crash. While in a game, a copy keeps a locked file fresh;
//! one that is fresh but unlocked was left by a copy that died, or quit with its link down.

use crate::net::address::Address;
use crate::net::protocol::{SEAT_HELD_FOR, Token};
use crate::worker::Worker;
use crossbeam_channel::{Receiver, RecvTimeoutError};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const PREFIX: &str = ".rejoin-";
const FRESHEN_EVERY: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ticket {
    pub address: Address,
    pub token: Token,
}

/// Dropping it deletes the file.
pub struct Kept(Worker<()>);

impl Ticket {
    pub fn keep(self, folder: &Path) -> Kept {
        let folder = folder.to_owned();
        let keep = move |stopped: Receiver<()>| -> io::Result<()> {
            fs::create_dir_all(&folder)?;
            // Only its owner can read a temporary file.
            let mut file = tempfile::Builder::new().prefix(PREFIX).tempfile_in(&folder)?;
            file.as_file().lock()?;
            file.write_all(toml_edit::ser::to_string(&self).map_err(io::Error::other)?.as_bytes())?;
            loop {
                match stopped.recv_timeout(FRESHEN_EVERY) {
                    Err(RecvTimeoutError::Timeout) => file.as_file().set_modified(SystemTime::now())?,
                    Err(RecvTimeoutError::Disconnected) => return Ok(()),
                    Ok(()) => return file.keep().map(drop).map_err(io::Error::from),
                }
            }
        };
        Kept(Worker::start(move |stopped| {
            keep(stopped).unwrap_or_else(|error| log::warn!("Rejoining after a crash will not work: {error}"))
        }))
    }

    /// A ticket that was left behind, and until when it is good. Stale ones are deleted.
    pub fn find(folder: &Path) -> Option<(Ticket, SystemTime)> {
        let good =
            left_behind(folder).filter(|(path, _, until)| *until > SystemTime::now() || fs::remove_file(path).is_err());
        good.map(|(_, ticket, until)| (ticket, until)).max_by_key(|&(_, until)| until)
    }

    /// Deletes it, once it has been used or has turned out void.
    pub fn discard(&self, folder: &Path) {
        left_behind(folder).filter(|(_, ticket, _)| ticket == self).for_each(|(path, ..)| _ = fs::remove_file(path));
    }
}

fn left_behind(folder: &Path) -> impl Iterator<Item = (PathBuf, Ticket, SystemTime)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)).filter_map(|entry| {
        File::open(entry.path()).ok()?.try_lock().ok()?;
        let until = entry.metadata().ok()?.modified().ok()? + SEAT_HELD_FOR + FRESHEN_EVERY;
        Some((entry.path(), toml_edit::de::from_str(&super::file::read(&entry.path()).ok()?).ok()?, until))
    })
}

impl Kept {
    /// For when the server cannot be told that we leave, and so goes on holding the seat.
    pub fn leave_behind(self) {
        self.0.give(());
    }
}
