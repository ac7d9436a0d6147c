//! The way back to a held seat after a crash. While in a game, a copy keeps a locked file fresh;
//! one that is fresh but unlocked was left by a copy that died, or quit with its link down.

use crate::net::address::Address;
use crate::net::protocol::{RejoinToken, SEAT_HELD_FOR};
use crate::net::transport::Fingerprint;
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
pub struct RejoinTicket {
    pub address: Address,
    /// The token goes only to the server with this key, since it also restores a login.
    pub key: Fingerprint,
    pub token: RejoinToken,
}

/// Dropping it deletes the file.
pub struct Kept(Worker<()>);

impl RejoinTicket {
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

    /// A ticket that was left behind, and until when it is good. Stale and broken ones are deleted.
    pub fn find(folder: &Path) -> Option<(RejoinTicket, SystemTime)> {
        let mut newest: Option<(RejoinTicket, SystemTime)> = None;
        for (path, until) in left_behind(folder) {
            if until <= SystemTime::now() {
                _ = fs::remove_file(path);
            } else if let Some(ticket) = read(&path).filter(|_| newest.as_ref().is_none_or(|newest| newest.1 < until)) {
                newest = Some((ticket, until));
            }
        }
        newest
    }

    /// Deletes it, once it has been used or has turned out void.
    pub fn discard(&self, folder: &Path) {
        for (path, _) in left_behind(folder).filter(|(path, _)| read(path).as_ref() == Some(self)) {
            _ = fs::remove_file(path);
        }
    }
}

/// The files that no running copy holds, each with the time until which its seat is held.
fn left_behind(folder: &Path) -> impl Iterator<Item = (PathBuf, SystemTime)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)).filter_map(|entry| {
        File::open(entry.path()).ok()?.try_lock().ok()?;
        let until = entry.metadata().ok()?.modified().ok()? + SEAT_HELD_FOR + FRESHEN_EVERY;
        Some((entry.path(), until))
    })
}

fn read(path: &Path) -> Option<RejoinTicket> {
    toml_edit::de::from_str(&super::file::read(path).ok()?).ok()
}

impl Kept {
    /// For when the server cannot be told that we leave, and so goes on holding the seat.
    pub fn leave_behind(self) {
        self.0.give(());
    }
}
