//! The way back to a held seat after a crash.
//!
//! While a copy of the game has a seat, it keeps a file locked and touches it every few seconds. A file that
//! is recent but not locked was left by a copy that died, or that quit while its link was down.

use super::file;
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

const FILE_PREFIX: &str = ".rejoin-";
const TOUCH_EVERY: Duration = Duration::from_secs(5);

/// All that is needed to take a seat again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RejoinTicket {
    pub address: Address,
    /// The token goes only to the server with this key, since it also restores a login.
    pub key: Fingerprint,
    pub token: RejoinToken,
}

/// A ticket that an earlier run left behind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeldSeat {
    pub ticket: RejoinTicket,
    /// When the server will give the seat up.
    pub until: SystemTime,
}

/// The file of a ticket that is in use. Dropping it deletes the file.
pub struct TicketFile(Worker<LeaveBehind>);

/// Tells the thread that keeps a ticket's file not to delete it.
struct LeaveBehind;

impl RejoinTicket {
    /// Writes the ticket into the config folder, and keeps it recent.
    pub fn keep(self, folder: &Path) -> TicketFile {
        let folder = folder.to_owned();
        TicketFile(Worker::start(move |commands| {
            if let Err(error) = self.keep_file(&folder, &commands) {
                log::warn!("Rejoining after a crash will not work: {error}");
            }
        }))
    }

    /// The newest ticket that was left behind. Files that are too old to be of use are deleted.
    pub fn find(folder: &Path) -> Option<HeldSeat> {
        let mut seats = Vec::new();
        for (path, until) in files_left_behind(folder) {
            if until <= SystemTime::now() {
                _ = fs::remove_file(path);
            } else if let Some(ticket) = read(&path) {
                seats.push(HeldSeat { ticket, until });
            }
        }
        seats.into_iter().max_by_key(|seat| seat.until)
    }

    /// Deletes the file that an earlier run left with this ticket, once that has been used or turned down.
    pub fn discard(&self, folder: &Path) {
        for (path, _) in files_left_behind(folder) {
            if read(&path).as_ref() == Some(self) {
                _ = fs::remove_file(path);
            }
        }
    }

    fn keep_file(&self, folder: &Path, commands: &Receiver<LeaveBehind>) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        // Only its owner can read a temporary file.
        let mut file = tempfile::Builder::new().prefix(FILE_PREFIX).tempfile_in(folder)?;
        file.as_file().lock()?;
        file.write_all(toml_edit::ser::to_string(self).map_err(io::Error::other)?.as_bytes())?;
        loop {
            match commands.recv_timeout(TOUCH_EVERY) {
                Err(RecvTimeoutError::Timeout) => file.as_file().set_modified(SystemTime::now())?,
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
                Ok(LeaveBehind) => {
                    file.keep()?;
                    return Ok(());
                }
            }
        }
    }
}

impl TicketFile {
    /// Keeps the file, for when the server cannot be told that we leave and so goes on holding the seat.
    pub fn leave_behind(self) {
        self.0.send(LeaveBehind);
    }
}

/// The files that no running copy holds, each with the time until which its seat is held.
fn files_left_behind(folder: &Path) -> impl Iterator<Item = (PathBuf, SystemTime)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(FILE_PREFIX)).filter_map(|entry| {
        File::open(entry.path()).ok()?.try_lock().ok()?;
        let until = entry.metadata().ok()?.modified().ok()? + SEAT_HELD_FOR + TOUCH_EVERY;
        Some((entry.path(), until))
    })
}

fn read(path: &Path) -> Option<RejoinTicket> {
    toml_edit::de::from_str(&file::read(path).ok()?).ok()
}
