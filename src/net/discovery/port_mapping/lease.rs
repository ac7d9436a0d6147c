//! One mapping on a router, from asking for it to removing it.

use super::notes::{NoteContent, NoteFile};
use super::removal;
use super::router::{Lookup, MappingEntry, Router, look_up};
use igd_next::AddPortError;
use std::net::SocketAddr;
use std::path::Path;

/// The port closes by itself within this time after a crash. Some routers take no less.
const LEASE_S: u32 = 120;
const PERMANENT: u32 = 0;
const GAME_NAME: &str = "Net Worm Race";

/// A mapping that is removed from the router when this is dropped.
pub struct Lease<'a, R: Router> {
    router: &'a R,
    entry: MappingEntry,
    note: Option<NoteFile>,
    /// Whether the router has granted the mapping, and not given the port to another since.
    is_granted: bool,
    is_permanent: bool,
}

impl<'a, R: Router> Lease<'a, R> {
    /// Maps `public_port` to `local`, where this copy of the game must be listening.
    pub fn open(
        router: &'a R,
        public_port: u16,
        local: SocketAddr,
        config_dir: Option<&Path>,
    ) -> Result<Self, AddPortError> {
        let entry = MappingEntry { public_port, local, description: description(config_dir) };
        // The note comes first, because the game may be killed before the router's answer arrives.
        let note = config_dir.and_then(|config_dir| write_note(config_dir, router, &entry));
        let mut lease = Lease { router, entry, note, is_granted: false, is_permanent: false };
        match lease.add() {
            Err(AddPortError::PortInUse) if lease.is_blocked_by_leftover() => lease.replace()?,
            added => added?,
        }
        Ok(lease)
    }

    pub fn public_port(&self) -> u16 {
        self.entry.public_port
    }

    pub fn is_permanent(&self) -> bool {
        self.is_permanent
    }

    /// A permanent mapping is renewed too, because a router may forget it when it restarts.
    pub fn renew(&mut self) -> Result<(), AddPortError> {
        match self.add() {
            // This is error 718, which some routers give even when the port is in use by this very mapping.
            Err(AddPortError::PortInUse) => {}
            added => return added,
        }
        match look_up(self.router, self.entry.public_port) {
            Lookup::Mapped(listed) if listed.local != self.entry.local => {
                self.is_granted = false;
                Err(AddPortError::PortInUse)
            }
            Lookup::Mapped(_) | Lookup::Unlisted if self.is_permanent => Ok(()),
            _ => self.replace(),
        }
    }

    fn add(&mut self) -> Result<(), AddPortError> {
        match self.router.add(&self.entry, LEASE_S) {
            Ok(()) => self.is_permanent = false,
            Err(AddPortError::OnlyPermanentLeasesSupported) => {
                self.router.add(&self.entry, PERMANENT)?;
                self.is_permanent = true;
            }
            Err(error) => return Err(error),
        }
        self.is_granted = true;
        Ok(())
    }

    fn replace(&mut self) -> Result<(), AddPortError> {
        // If removing fails, adding fails too and gives the error.
        _ = self.router.remove(self.entry.public_port);
        self.add()
    }

    /// A mapping of the game's that leads to this copy's own socket cannot belong to another running copy.
    fn is_blocked_by_leftover(&self) -> bool {
        match look_up(self.router, self.entry.public_port) {
            Lookup::Mapped(listed) => listed.local == self.entry.local && listed.description.starts_with(GAME_NAME),
            _ => false,
        }
    }
}

impl<R: Router> Drop for Lease<'_, R> {
    fn drop(&mut self) {
        if self.is_granted {
            removal::remove(self.router, &self.entry, self.note.take());
        } else {
            // The router may have carried out a request whose answer was lost.
            let lookup = look_up(self.router, self.entry.public_port);
            removal::remove_if_ours(self.router, &self.entry, lookup, self.note.take());
        }
    }
}

/// Copies with different config folders cannot see each other's notes. A mark that is made from the
/// folder's path keeps them from taking each other's mappings for leftovers.
fn description(config_dir: Option<&Path>) -> String {
    let Some(config_dir) = config_dir else { return GAME_NAME.to_owned() };
    let path = std::path::absolute(config_dir).unwrap_or_else(|_| config_dir.to_owned());
    let digest = ring::digest::digest(&ring::digest::SHA256, path.as_os_str().as_encoded_bytes());
    let mark = u32::from_be_bytes(*digest.as_ref().first_chunk().expect("it has 32 bytes"));
    format!("{GAME_NAME} {mark:08x}")
}

fn write_note(config_dir: &Path, router: &impl Router, entry: &MappingEntry) -> Option<NoteFile> {
    match NoteFile::write(config_dir, &NoteContent { router_ip: router.ip(), entry: entry.clone() }) {
        Ok(note) => Some(note),
        Err(error) => {
            let folder = config_dir.display();
            log::warn!("Could not note the open port in {folder}, so no later start can close it: {error}");
            None
        }
    }
}
