//! Keeping the list of rooms up to date for the clients that watch it.

use super::clients::Clients;
use super::connection::ConnectionId;
use super::directory::RoomDirectory;
use crate::net::protocol::{Listing, Packet, Update};
use crate::net::time::ServerTime;
use std::time::Duration;

const LISTING_EVERY: Duration = Duration::from_secs(1);

/// Holds the list that the watchers were last sent, and sends it again when it has changed.
#[derive(Default)]
pub struct ListingPublisher {
    last_sent: Listing,
    last_compared: ServerTime,
}

impl ListingPublisher {
    /// Starts or stops sending a client the list. A new watcher is sent it at once.
    pub fn set_watching(&mut self, id: ConnectionId, watches: bool, clients: &mut Clients, rooms: &RoomDirectory) {
        let Some(connection) = clients.find_mut(id) else { return };
        let is_new_watcher = watches && !connection.client.watches_listing;
        connection.client.watches_listing = watches;
        connection.client.knows_listing |= watches;
        if is_new_watcher {
            // The next change is news to this client, even if it undoes one that the others missed.
            self.last_sent = Listing::default();
            clients.outbox.send(id, &Update::Listing(rooms.listing()));
        }
    }

    pub fn publish(&mut self, now: ServerTime, clients: &mut Clients, rooms: &RoomDirectory) {
        let watchers = clients.listing_watchers();
        if watchers.is_empty() || now - self.last_compared < LISTING_EVERY {
            return;
        }
        self.last_compared = now;
        let listing = rooms.listing();
        if listing != self.last_sent {
            let packet = Packet::message(&Update::Listing(listing.clone()));
            for id in watchers {
                clients.outbox.send_packet(id, packet.clone());
            }
            self.last_sent = listing;
        }
    }
}
