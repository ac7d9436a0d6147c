//! The traffic that waits for the transports to send it.

use super::connection::ConnectionId;
use crate::net::protocol::{DisconnectReason, Packet, ServerDatagram, Traffic, Update};
use std::collections::VecDeque;

/// Outgoing traffic for all connections, in order.
#[derive(Default)]
pub struct Outbox {
    queue: VecDeque<(ConnectionId, Traffic)>,
}

impl Outbox {
    pub fn send(&mut self, to: ConnectionId, update: &Update) {
        self.send_packet(to, Packet::message(update));
    }

    pub fn send_datagram(&mut self, to: ConnectionId, datagram: &ServerDatagram) {
        self.send_packet(to, Packet::datagram(datagram));
    }

    pub fn send_packet(&mut self, to: ConnectionId, packet: Packet) {
        self.queue.push_back((to, Traffic::Packet(packet)));
    }

    /// Closes a connection. A client that is given no reason takes the link for lost, and may rejoin.
    pub fn close(&mut self, connection: ConnectionId, reason: Option<DisconnectReason>) {
        self.queue.push_back((connection, Traffic::Close(reason)));
    }

    pub fn pop(&mut self) -> Option<(ConnectionId, Traffic)> {
        self.queue.pop_front()
    }
}
