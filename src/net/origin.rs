//! Who is at the other end of a server's connection, as far as the transport can tell.

use super::protocol::{Ban, DisconnectReason, PeerIdentity};
use std::net::SocketAddr;

/// Where a connection comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The in-process channel of an embedded server. Whoever holds it is the gamemaster.
    Host,
    Remote {
        identity: PeerIdentity,
        /// The address is only ever shown, to the host or an admin. A relayed peer has none.
        address: Option<SocketAddr>,
    },
}

impl Origin {
    pub fn from_address(address: SocketAddr) -> Origin {
        Origin::Remote { identity: address.ip().into(), address: Some(address) }
    }

    /// The origin of a peer that has proved that it holds this key, and has no address.
    pub fn from_public_key(key: &[u8]) -> Origin {
        Origin::Remote { identity: PeerIdentity::from_public_key(key), address: None }
    }

    pub fn address(self) -> Option<SocketAddr> {
        match self {
            Origin::Host => None,
            Origin::Remote { address, .. } => address,
        }
    }

    /// What limits and bans key on. The host has no identity, and so is never limited or banned.
    pub fn identity(self) -> Option<PeerIdentity> {
        match self {
            Origin::Host => None,
            Origin::Remote { identity, .. } => Some(identity),
        }
    }

    /// The identity, unless it is exempt from the limits for one peer, as loopback is.
    pub fn limited_identity(self) -> Option<PeerIdentity> {
        self.identity().filter(|identity| !identity.is_loopback())
    }

    /// Fails if one of `bans` is against this origin.
    pub fn check_bans(self, bans: &[Ban]) -> Result<(), DisconnectReason> {
        match bans.iter().find(|ban| Some(ban.peer) == self.identity()) {
            Some(ban) => Err(DisconnectReason::Banned(ban.reason.clone())),
            None => Ok(()),
        }
    }
}
