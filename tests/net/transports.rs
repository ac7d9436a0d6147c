//! Peers that have a public key and no address, and a server thread with several transports.

use crate::sim::*;
use crate::sim_directory::*;
use crossbeam_channel::{Receiver, Sender};
use networmrace::net::client::Status;
use networmrace::net::origin::Origin;
use networmrace::net::protocol::*;
use networmrace::net::server::{ConnectionId, Limits, ServerConfig};
use networmrace::net::transport::{Poller, ServerThread, ServerThreadOptions, ServerTransport, TransportEvent};
use std::collections::VecDeque;
use std::time::{Duration, Instant};

fn join_with_key(sim: &mut Sim, key: u8, player: &str) -> usize {
    let node = sim.add(entry(&[player]), Origin::from_public_key(&[key; 32]), LinkQuality::default());
    sim.run(0.1);
    node
}

#[test]
fn a_key_is_limited_banned_and_unbanned_as_an_address_is() {
    let limits = Limits { connections_per_address: 1, ..Limits::default() };
    let mut sim = with_accounts(ServerConfig { limits, ..config() });
    let bob = join_with_key(&mut sim, 1, "Bob");
    let same_key = join_with_key(&mut sim, 1, "Cat");
    let other_key = join_with_key(&mut sim, 2, "Dan");
    assert_eq!(sim.disconnect_reason(same_key), Some(&DisconnectReason::TooManyFromAddress));

    let admin = sim.operator(Some("Root"));
    let ban_bob = AdminRequest::Kick { player: name("Bob"), room: None, reason: None, ban: true };
    let AdminReply::Bans(bans) = sim.operate(admin, ban_bob) else { panic!("nobody was banned") };
    let while_banned = join_with_key(&mut sim, 1, "Bob");
    assert_eq!(sim.disconnect_reason(bob), Some(&DisconnectReason::Banned(None)));
    assert_eq!(sim.disconnect_reason(while_banned), Some(&DisconnectReason::Banned(None)));
    assert_eq!(sim.status(other_key), &Status::Joined);

    sim.operate(admin, AdminRequest::Unban(bans[0].peer.into()));
    let afterwards = join_with_key(&mut sim, 1, "Bob");
    assert_eq!(sim.status(afterwards), &Status::Joined);
}

/// A transport with one connection, which joins at once and hands on what it is sent.
struct ScriptedTransport {
    incoming: VecDeque<TransportEvent>,
    outgoing: Sender<(ConnectionId, Traffic)>,
}

const ONLY_CONNECTION: ConnectionId = ConnectionId(1);

impl ScriptedTransport {
    fn joining_as(player: &str) -> (ScriptedTransport, Receiver<(ConnectionId, Traffic)>) {
        let incoming = [
            TransportEvent::Connected(Origin::from_public_key(player.as_bytes())),
            TransportEvent::Traffic(Traffic::Packet(Packet::message(&Hello::OURS))),
            TransportEvent::Traffic(Traffic::Packet(Packet::message(&entry(&[player])))),
        ];
        let (outgoing, sent) = crossbeam_channel::unbounded();
        (ScriptedTransport { incoming: incoming.into(), outgoing }, sent)
    }
}

impl ServerTransport for ScriptedTransport {
    fn register(&mut self, _: &Poller) -> std::io::Result<()> {
        Ok(())
    }

    fn receive(&mut self, _: Instant) {}

    fn poll_event(&mut self) -> Option<(ConnectionId, TransportEvent)> {
        Some((ONLY_CONNECTION, self.incoming.pop_front()?))
    }

    fn send(&mut self, _: Instant, to: ConnectionId, traffic: Traffic) {
        _ = self.outgoing.send((to, traffic));
    }

    fn flush(&mut self, _: Instant) -> Option<Instant> {
        None
    }
}

fn welcomed_as(sent: &Receiver<(ConnectionId, Traffic)>) -> MemberId {
    loop {
        let (connection, traffic) = sent.recv_timeout(Duration::from_secs(60)).unwrap();
        assert_eq!(connection, ONLY_CONNECTION);
        if let Traffic::Packet(Packet::Message(bytes)) = traffic
            && let Ok(Update::Welcome { member, .. }) = codec::decode(&bytes)
        {
            return member;
        }
    }
}

#[test]
fn two_transports_that_number_their_connections_alike_are_kept_apart() {
    let (first, sent_to_ann) = ScriptedTransport::joining_as("Ann");
    let (second, sent_to_bob) = ScriptedTransport::joining_as("Bob");
    let options =
        ServerThreadOptions { other_transports: vec![Box::new(first), Box::new(second)], ..Default::default() };
    let _server = ServerThread::start(config(), options).unwrap();
    assert_eq!(welcomed_as(&sent_to_ann), MemberId(1));
    assert_eq!(welcomed_as(&sent_to_bob), MemberId(2));
}
