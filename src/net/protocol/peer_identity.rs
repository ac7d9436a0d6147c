//! The identity that limits and bans key on, whatever transport a peer uses.

use crate::text::{ChatLine, Name};
use serde::{Deserialize, Serialize};
use std::net::{IpAddr, Ipv6Addr};

/// An IPv6 computer picks new addresses at will from the network that these bits name.
const IPV6_PREFIX_MASK: u128 = u128::MAX << 64;
/// The first byte of IPv6's multicast range, from which no connection can come.
const PUBLIC_KEY_MARK: u8 = 0xff;

/// One peer for the purpose of limits and bans: an IPv4 address, an IPv6 /64, or a public key.
///
/// An identity is stored, sent and typed as an IP address. For a public key that is a stand-in, made from the key's
/// hash, so that `bans.toml` and `admin unban` serve every transport.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "IpAddr", into = "IpAddr")]
pub struct PeerIdentity(IpAddr);

impl PeerIdentity {
    pub fn from_public_key(key: &[u8]) -> PeerIdentity {
        let digest = ring::digest::digest(&ring::digest::SHA256, key);
        let mut octets: [u8; 16] = *digest.as_ref().first_chunk().expect("it has 32 bytes");
        octets[0] = PUBLIC_KEY_MARK;
        IpAddr::from(octets).into()
    }

    /// Whether the peer is on the server's own computer.
    pub fn is_loopback(self) -> bool {
        self.0.is_loopback()
    }
}

impl From<IpAddr> for PeerIdentity {
    fn from(address: IpAddr) -> PeerIdentity {
        match address.to_canonical() {
            IpAddr::V6(address) if !address.is_loopback() => {
                PeerIdentity(Ipv6Addr::from_bits(address.to_bits() & IPV6_PREFIX_MASK).into())
            }
            whole => PeerIdentity(whole),
        }
    }
}

impl From<PeerIdentity> for IpAddr {
    fn from(PeerIdentity(address): PeerIdentity) -> IpAddr {
        address
    }
}

/// A peer that is kept out of a room, or out of a whole server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ban {
    #[serde(rename = "address")]
    pub peer: PeerIdentity,
    /// The player who was banned, unless an admin gave only an address.
    pub player: Option<Name>,
    pub reason: Option<ChatLine>,
}
