//! The bans that hold for a whole server.

use crate::net::origin::Origin;
use crate::net::protocol::{Ban, DisconnectReason, PeerIdentity, Refusal};

/// This limit keeps `bans.toml` within the size that is read back.
const BANS_MAX: usize = 256;

/// An admin's bans, with at most one for each peer.
pub struct BanList {
    bans: Vec<Ban>,
    is_unsaved: bool,
}

impl BanList {
    pub fn new(bans: Vec<Ban>) -> BanList {
        BanList { bans, is_unsaved: false }
    }

    pub fn to_vec(&self) -> Vec<Ban> {
        self.bans.clone()
    }

    pub fn check(&self, origin: Origin) -> Result<(), DisconnectReason> {
        origin.check_bans(&self.bans)
    }

    pub fn add(&mut self, ban: Ban) -> Result<(), Refusal> {
        self.bans.retain(|older| older.peer != ban.peer);
        if self.bans.len() >= BANS_MAX {
            return Err(Refusal::TooManyBans);
        }
        self.bans.push(ban);
        self.is_unsaved = true;
        Ok(())
    }

    pub fn lift(&mut self, peer: PeerIdentity) -> Result<(), Refusal> {
        let index = self.bans.iter().position(|ban| ban.peer == peer).ok_or(Refusal::NotBanned)?;
        self.bans.remove(index);
        self.is_unsaved = true;
        Ok(())
    }

    /// Returns the whole list if it has changed since the last call.
    pub fn take_unsaved(&mut self) -> Option<Vec<Ban>> {
        std::mem::take(&mut self.is_unsaved).then(|| self.to_vec())
    }
}
