//! What the server and the client do with messages that should not be.

use crate::sim::*;
use networmrace::engine::Simulation;
use networmrace::engine::keys::Keys;
use networmrace::net::client::Status;
use networmrace::net::origin::Origin;
use networmrace::net::protocol::*;
use networmrace::net::room::RoomKind;
use networmrace::net::server::ConnectionId;
use networmrace::net::time::ServerTime;
use rand::RngExt;

fn steering(round: u8, slot: u8) -> Packet {
    let changes = vec![SlotChange { tick: 0, slot, keys: Keys::LEFT }];
    Packet::datagram(&ClientDatagram {
        map_request: None,
        number: 0,
        stamp_ms: Some(i64::MIN),
        ping_ms: 0,
        steering: Some(Steering { round, confirmed: u32::MAX, missing: true, skipped: 0, changes }),
    })
}

#[test]
fn a_client_that_sends_what_it_never_may_is_disconnected() {
    let forbidden = [
        Packet::message(&Request::Gamemaster(GamemasterRequest::EndGame)),
        Packet::message(&Request::Gamemaster(GamemasterRequest::Kick {
            player: PlayerId(2),
            reason: None,
            ban: false,
        })),
        Packet::Message(vec![0xfd; 9].into()),
        Packet::Message(vec![0, 1, 0].into()),
        Packet::Datagram(vec![0xff].into()),
    ];
    for packet in forbidden {
        let mut sim = Sim::playing(slow_rules(), &["Ann", "Bob"]);
        sim.forge(1, packet);
        sim.run(0.1);
        assert_eq!(sim.disconnect_reason(1), Some(&DisconnectReason::Misbehaved));
        assert_eq!(sim.names(2, |player| player.in_game).len(), 2);
    }
}

#[test]
fn a_flood_of_requests_is_disconnected() {
    let mut sim = Sim::lobby(quick_rules(), &["Ann"]);
    for _ in 0..201 {
        sim.forge(1, Packet::message(&Request::Ready(true)));
    }
    sim.run(0.1);
    assert_eq!(sim.disconnect_reason(1), Some(&DisconnectReason::Misbehaved));
}

#[test]
fn steering_that_is_late_or_for_no_seat_of_ones_own_is_ignored() {
    let mut sim = Sim::playing(slow_rules(), &["Ann"]);
    let round = sim.room().live().unwrap().header().id;
    sim.forge(1, steering(round - 1, 0));
    sim.forge(1, steering(round, 1));
    sim.run(0.1);
    assert!(sim.round().worms().iter().all(|worm| worm.keys() == Keys::NONE));
    sim.ask_as_host(GamemasterRequest::EndGame);
    sim.forge(1, steering(round, 0));
    sim.run(0.1);
    assert_eq!(sim.status(1), &Status::Joined);
}

#[test]
fn the_handshake_refuses_another_version_another_game_and_silence() {
    let cases = [
        (
            Some(Packet::message(&Hello { version: VERSION + 1, ..Hello::OURS })),
            DisconnectReason::OtherVersion { version: VERSION },
        ),
        (Some(Packet::Message("GET / HTTP/3".into())), DisconnectReason::OtherGame),
        (Some(Packet::message(&Hello::OURS)), DisconnectReason::NoJoinRequest),
        (None, DisconnectReason::NoJoinRequest),
    ];
    for (first, disconnect_reason) in cases {
        let mut server = Sim::new(RoomKind::Open, quick_rules(), 1).server;
        server.connect(ServerTime(0), ConnectionId(1), Origin::from_address(([192, 0, 2, 1], 1).into()));
        if let Some(packet) = first {
            server.receive(ServerTime(0), ConnectionId(1), Traffic::Packet(packet));
        }
        server.advance(ServerTime(5_000_000));
        assert_eq!(
            std::iter::from_fn(|| server.poll_outgoing()).last(),
            Some((ConnectionId(1), Traffic::Close(Some(disconnect_reason))))
        );
    }
}

#[test]
fn the_bytes_that_every_version_must_understand_stay_as_they_are() {
    assert_eq!(&codec::encode(&Hello { version: 7, ..Hello::OURS })[..], b"networmrace\x07");
    assert_eq!(&codec::encode(&DisconnectReason::OtherVersion { version: 7 })[..], [0, 7]);
}

#[test]
fn a_client_drops_a_bad_message_and_carries_on() {
    let mut sim = Sim::playing(slow_rules(), &["Ann"]);
    let live = sim.room().live().unwrap();
    let mut header = live.header().clone();
    header.entrants.pop();
    let lopsided = Update::Round(Box::new(Snapshot { header, pace: live.pace(), history: live.ticks_from(0, 9) }));
    let node = &mut sim.nodes[1];
    for packet in
        [Packet::Message(vec![0xfd; 40].into()), Packet::Datagram(Vec::new().into()), Packet::message(&lopsided)]
    {
        node.client.receive(node.now, Traffic::Packet(packet));
    }
    let tick = sim.round().tick();
    sim.run(1.0);
    assert!(sim.status(1) == &Status::Joined);
    assert!(sim.round_at(1).tick() > tick + 50);
}

#[test]
fn damaged_messages_never_bring_a_client_down() {
    let mut sim = Sim::playing(quick_rules(), &["Ann", "Bob"]);
    sim.hold(2, Keys::LEFT);
    sim.run(0.5);
    let live = sim.room().live().unwrap();
    let snapshot = Snapshot { header: live.header().clone(), pace: live.pace(), history: live.ticks_from(0, 9) };
    let progress = Some(RoundProgress { round: live.header().id, ticks: live.ticks_from(10, 9), handled: Some(1) });
    let message = codec::encode(&Update::Round(Box::new(snapshot)));
    let datagram = codec::encode(&ServerDatagram {
        number: 1,
        stamp_ms: [0; 2],
        transit_ms: Some(3),
        up_loss_percent: 0,
        progress,
    });
    for nth in 0..6000 {
        let mut bytes = [&message, &datagram][nth % 2].to_vec();
        let at = sim.rng.random_range(0..bytes.len());
        bytes[at] = sim.rng.random();
        let node = &mut sim.nodes[1];
        node.client.receive(node.now, Traffic::Packet([Packet::Message, Packet::Datagram][nth % 2](bytes.into())));
        node.client.hold(node.now, 0, Keys::from(nth as u8));
        node.client.scene(node.now);
        while node.client.poll_action().is_some() {}
    }
    assert_eq!(sim.status(1), &Status::Joined);
}
