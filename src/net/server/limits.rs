//! How many connections, players, rooms and bots a server takes, in all and from one peer.

use super::clients::Clients;
use super::connection::Connection;
use super::directory::RoomDirectory;
use crate::net::origin::Origin;
use crate::net::protocol::{DisconnectReason, LOCAL_PLAYERS_MAX, PlayerGroup, Refusal};

/// Operators have a limit of their own, so that one still gets in when the server is full of players.
const OPERATORS_PER_PEER_MAX: usize = 16;
/// A peer may bring this many players for each connection that it may have, so that it cannot fill the server with
/// groups of eight.
const PLAYERS_PER_CONNECTION: usize = 2;
/// A rejoin needs room for its handshake, however low the limit on connections is.
const HANDSHAKES_ALWAYS_ALLOWED: u16 = 16;

/// The `[limits]` of a server's file. An "address" is a [`PeerIdentity`](crate::net::protocol::PeerIdentity).
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub rooms: u16,
    /// The most people, whether in a room or choosing one.
    pub players: u16,
    /// The most bots in the rooms that players have created.
    pub bots: u16,
    pub bots_per_address: u16,
    pub connections_per_address: u16,
    pub rooms_per_address: u16,
}

/// The defaults for one address leave room for a LAN party behind one router.
impl Default for Limits {
    fn default() -> Limits {
        Limits {
            rooms: 256,
            players: 1024,
            bots: 128,
            bots_per_address: 32,
            connections_per_address: 128,
            rooms_per_address: 32,
        }
    }
}

impl Limits {
    /// Checks a new connection. Those that have said nothing yet are counted apart, so that they crowd nobody out.
    pub(super) fn check_handshakes(&self, clients: &Clients, origin: Origin) -> Result<(), DisconnectReason> {
        let most = self.connections_per_address.max(HANDSHAKES_ALWAYS_ALLOWED).into();
        let under_way = clients.connections_from(origin).filter(|connection| !connection.has_entered());
        if origin.limited_identity().is_some() && under_way.count() >= most {
            Err(DisconnectReason::Busy)
        } else {
            Ok(())
        }
    }

    pub(super) fn check_connections(&self, clients: &Clients, origin: Origin) -> Result<(), DisconnectReason> {
        let entered = clients.connections_from(origin).filter(|connection| connection.has_entered());
        if origin.limited_identity().is_some() && entered.count() >= self.connections_per_address.into() {
            return Err(DisconnectReason::TooManyFromAddress);
        }
        Ok(())
    }

    pub(super) fn check_operators(&self, clients: &Clients, origin: Origin) -> Result<(), DisconnectReason> {
        let is_operator =
            |connection: &&Connection| connection.has_entered() && connection.client.join_request.is_none();
        if clients.connections_from(origin).filter(is_operator).count() >= OPERATORS_PER_PEER_MAX {
            return Err(DisconnectReason::TooManyFromAddress);
        }
        Ok(())
    }

    /// Checks that there is room for `group` in place of the players that `connection` has brought so far.
    pub(super) fn check_players(
        &self,
        clients: &Clients,
        connection: &Connection,
        group: &PlayerGroup,
    ) -> Result<(), DisconnectReason> {
        let added = group.profiles().len().saturating_sub(connection.client.player_count());
        if added == 0 {
            return Ok(());
        }
        if clients.player_count() + added > self.players.into() {
            return Err(DisconnectReason::ServerFull);
        }
        let from_peer: usize = match connection.origin.limited_identity() {
            Some(_) => clients.connections_from(connection.origin).map(|other| other.client.player_count()).sum(),
            None => 0,
        };
        let most_from_peer = PLAYERS_PER_CONNECTION * usize::from(self.connections_per_address).max(LOCAL_PLAYERS_MAX);
        if from_peer + added > most_from_peer { Err(DisconnectReason::TooManyFromAddress) } else { Ok(()) }
    }

    /// Checks that one more bot may be added. Bots are limited because they think on the thread that plays every room.
    /// Those in a host's own room are the host's affair, and are not counted.
    pub(super) fn check_bots(&self, rooms: &RoomDirectory, origin: Origin) -> Result<(), Refusal> {
        let is_server_full = rooms.count_bots_in_created_rooms(|_| true) >= self.bots.into();
        let is_peer_full = origin.limited_identity().is_some_and(|peer| {
            rooms.count_bots_in_created_rooms(|creator| creator == peer) >= self.bots_per_address.into()
        });
        if is_server_full || is_peer_full { Err(Refusal::TooManyBots) } else { Ok(()) }
    }

    pub(super) fn check_rooms_of_peer(&self, rooms: &RoomDirectory, origin: Origin) -> Result<(), Refusal> {
        match origin.limited_identity() {
            Some(peer) if rooms.count_created_by(peer) >= self.rooms_per_address.into() => Err(Refusal::TooManyRooms),
            _ => Ok(()),
        }
    }
}
