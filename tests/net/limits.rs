//! The limits of docs/limits.md that a room, a server or a client keeps.

use crate::sim::*;
use crate::sim_directory::*;
use networmrace::engine::bots::Level;
use networmrace::engine::keys::Keys;
use networmrace::engine::rules::{Preset, Rules};
use networmrace::engine::{Mode, Simulation};
use networmrace::net::client::Status;
use networmrace::net::protocol::*;
use networmrace::net::room::RoomKind;
use networmrace::net::server::{Limits, ServerConfig};

#[test]
fn limits_hold_for_each_address_and_in_total_but_not_for_loopback() {
    let limits = Limits { rooms: 4, players: 7, connections_per_address: 2, rooms_per_address: 1, ..Limits::default() };
    let mut sim = Sim::with(ServerConfig { limits, ..config() }, 1);
    let neighbours = ["A", "B", "C"].map(|player| sim.join_from("192.0.2.1", player));
    let local = ["D", "E", "F", "G", "H", "I"].map(|player| sim.join_from("127.0.0.1", player));
    assert_eq!(
        [neighbours[2], local[4], local[5]].map(|node| sim.disconnect_reason(node)),
        [Some(&DisconnectReason::TooManyFromAddress), None, Some(&DisconnectReason::ServerFull)]
    );
    sim.ask(local[0], Request::Players(group(&["D", "D2"])));
    assert_eq!(sim.refusal(local[0]), Some(DisconnectReason::ServerFull.into()));

    let created = [neighbours[0], neighbours[1], local[0], local[1], local[2]].map(|node| {
        sim.ask_server(node, create(&format!("Room {node}"), None));
        sim.view(node).am_gamemaster()
    });
    assert_eq!(created, [true, false, true, true, false]);

    // Though it is full in every way, the server still takes back one whose seat it holds.
    sim.nodes[neighbours[1]].frozen_until = sim.after(999.0);
    let again = sim.add(
        EntryRequest::Rejoin(sim.nodes[neighbours[1]].client.token().unwrap()),
        sim.nodes[neighbours[1]].origin,
        LinkQuality::default(),
    );
    sim.run(0.1);
    assert_eq!(sim.room_of(again), Some("Open"));
}

#[test]
fn joins_and_messages_are_limited_for_each_address() {
    let mut sim = Sim::with(config(), 1);
    let nodes: Vec<usize> = (0..16).map(|nth| sim.join_from("192.0.2.1", &format!("P{nth}"))).collect();
    let other = sim.join_from("192.0.2.2", "Other");
    let flood = |sim: &mut Sim, count: usize, request: Request| {
        for &node in nodes.iter() {
            for _ in 0..count {
                sim.nodes[node].client.request(&request);
            }
        }
        sim.ask(other, request);
        (sim.refusal(nodes[15]), sim.refusal(other))
    };
    let missing = Some(DisconnectReason::RoomClosed(None).into());
    assert_eq!(
        flood(&mut sim, 20, Request::Directory(enter(9))),
        (Some(DisconnectReason::Busy.into()), missing.clone())
    );
    assert_eq!(
        flood(&mut sim, 5, Request::Directory(DirectoryRequest::Admin(AdminRequest::Players))),
        (Some(Refusal::TooFast), missing.clone())
    );
    sim.ask_server(nodes[15], enter(9));
    assert_eq!(flood(&mut sim, 150, Request::Ready(false)), (Some(Refusal::TooFast), missing));
}

#[test]
fn one_address_neither_buries_the_gamemaster_in_requests_nor_keeps_others_out() {
    let mut sim = Sim::new(RoomKind::Embedded { ask_first: true }, quick_rules(), 1);
    let mut asked = 0;
    for nth in 0..100 {
        sim.join_from("192.0.2.1", &format!("Pest {nth}"));
        let applicants = sim.view(HOST).access.applicants.clone();
        assert!(applicants.len() <= 4);
        if let Some(applicant) = applicants.first().filter(|_| nth > 5) {
            sim.ask_as_host(GamemasterRequest::Decide { applicant: applicant.id, accept: false });
            asked += 1;
        }
    }
    let friend = sim.join_from("192.0.2.2", "Ann");
    assert_eq!(asked, 8);
    assert_eq!(sim.status(friend), &Status::Waiting { game_running: false });
}

#[test]
fn guests_bots_and_starts_cannot_take_a_dedicated_servers_time() {
    let mut sim = Sim::with(ServerConfig { limits: Limits { bots: 40, ..Limits::default() }, ..config() }, 1);
    let bots = ["192.0.2.1", "192.0.2.2"].map(|address| {
        let node = sim.join_from(address, "Ann");
        sim.ask_server(node, create(address, None));
        for _ in 0..33 {
            sim.ask(node, Request::Gamemaster(GamemasterRequest::AddBot(Level::Easy)));
        }
        assert_eq!(sim.refusal(node), Some(Refusal::TooManyBots));
        sim.view(node).players.len() - 1
    });
    assert_eq!(bots, [32, 8]);
    for request in [GamemasterRequest::Start, GamemasterRequest::EndGame].iter().cycle().take(21) {
        sim.nodes[1].client.request(&Request::Gamemaster(request.clone()));
    }
    sim.run(0.1);
    assert_eq!(sim.refusal(1), Some(Refusal::TooFast));
    assert_eq!(sim.nodes[1].client.stats().snapshots, 10);
}

#[test]
fn changes_that_all_must_hear_of_snapshots_and_datagrams_are_rationed() {
    let mut sim = Sim::playing(slow_rules(), &["Ann"]);
    for _ in 0..9 {
        sim.forge(1, Packet::message(&Request::Repair));
    }
    for nth in 0..61 {
        sim.forge(1, Packet::message(&Request::AlwaysReady(nth % 2 == 0)));
    }
    let up =
        Packet::datagram(&ClientDatagram { number: 0, stamp_ms: None, ping_ms: 0, steering: None, map_request: None });
    for _ in 0..400 {
        sim.forge(1, up.clone());
    }
    // This datagram would end the connection if it were read.
    sim.forge(1, Packet::Datagram(vec![0xff].into()));
    sim.run(0.1);
    assert_eq!(sim.status(1), &Status::Joined);
    assert_eq!(sim.refusal(1), Some(Refusal::TooFast));
    assert_eq!(sim.nodes[1].client.stats().snapshots, 1 + 2);
}

#[test]
fn a_computer_brings_8_players_and_a_password_has_128_characters() {
    let profile = group(&["Ann"]).profiles()[0].clone();
    assert_eq!([8, 9].map(|count| PlayerGroup::try_from(vec![profile.clone(); count]).is_ok()), [true, false]);
    assert_eq!([128, 129].map(|count| Password::try_from("é".repeat(count)).is_ok()), [true, false]);
}

#[test]
fn a_server_refuses_its_257th_ban_and_a_room_forgets_its_oldest() {
    let mut sim = with_accounts(config());
    let admin = sim.operator(Some("Root"));
    for nth in 0..=256u32 {
        assert_eq!(sim.refusal(admin), None);
        sim.operate(admin, AdminRequest::BanAddress { address: (10 << 24 | nth).to_be_bytes().into(), reason: None });
    }
    assert_eq!(sim.refusal(admin), Some(Refusal::TooManyBans));

    let mut sim = Sim::lobby(quick_rules(), &[]);
    for nth in 0..=256 {
        sim.join_from(&format!("10.0.{}.{}", nth / 256, nth % 256), "Ann");
        sim.ask_as_host(GamemasterRequest::Kick { player: PlayerId(1), reason: None, ban: true });
    }
    let [second, first] = ["10.0.0.1", "10.0.0.0"].map(|address| sim.join_from(address, "Ann"));
    assert_eq!([second, first].map(|node| sim.disconnect_reason(node)), [Some(&DisconnectReason::Banned(None)), None]);
}

#[test]
fn a_game_has_16_maps_and_an_arena_64_worms_counting_those_who_left() {
    let mut sim =
        Sim::lobby(Rules { countdown_s: 1, kills_to_win: 0, ..Preset::first_of(Mode::Arena).rules }, &["Ann"]);
    sim.ask_as_host(GamemasterRequest::Maps(vec![name("Warehouse"); 100]));
    assert_eq!(sim.view(1).playlist.len(), 16);
    sim.ask_as_host(GamemasterRequest::Start);
    for _ in 0..63 {
        sim.ask_as_host(GamemasterRequest::Kick { player: PlayerId(2), reason: None, ban: false });
        sim.ask_as_host(GamemasterRequest::AddBot(Level::Easy));
    }
    assert_eq!(sim.room().live().unwrap().header().entrants.len(), 64);
    assert_eq!(sim.names(1, |player| !player.in_game).len(), 1);
}

#[test]
fn a_long_snapshot_is_played_in_slices_and_its_player_drops_in_only_then() {
    let mut sim = Sim::lobby(Rules { countdown_s: 1, kills_to_win: 0, ..Preset::first_of(Mode::Arena).rules }, &[]);
    for _ in 0..9 {
        sim.ask_as_host(GamemasterRequest::AddBot(Level::Easy));
    }
    sim.ask_as_host(GamemasterRequest::Start);
    sim.run(60.0);
    let request = JoinRequest { players: group(&["Ann"]), os: Os::Linux, always_ready: true };
    let late = sim.add_remote(EntryRequest::Join(request), LinkQuality::default());
    sim.run(0.1);
    assert!(*sim.status(late) == Status::Joined);
    assert!(sim.nodes[late].client.active_round().is_none());
    assert!(!sim.view(late).am_in_game());
    sim.run(1.0);
    sim.hold(late, Keys::GAS);
    sim.run(1.0);
    let stats = sim.nodes[late].client.stats();
    assert_eq!(stats.snapshots, 1);
    assert_eq!(stats.desyncs, 0);
    assert_eq!(stats.inputs, 1);
    assert!(sim.view(late).am_in_game());
}

#[test]
fn a_client_accepts_no_more_from_a_server_than_its_screens_can_show() {
    let mut sim = Sim::playing(slow_rules(), &["Ann"]);
    let live = sim.room().live().unwrap();
    let listing = sim.server.listing();
    let standing = Standing {
        profile: group(&["Ann"]).profiles()[0].clone(),
        team: None,
        scores: vec![1; 999],
        place: 1,
        won: true,
        has_left: false,
    };
    let progress =
        Some(RoundProgress { round: live.header().id, ticks: Ticks::pack(0..100_000, &[], 0), handled: None });
    let packets = [
        Packet::message(&Update::Listing(Listing { rooms: vec![listing.rooms[0].clone(); 9999], ..listing })),
        Packet::message(&Update::GameOver(Results::Game(GameResult {
            standings: vec![standing; 999],
            rounds: 1,
            is_forfeit: false,
        }))),
        Packet::datagram(&ServerDatagram {
            number: 0,
            stamp_ms: [0; 2],
            transit_ms: None,
            up_loss_percent: 0,
            progress,
        }),
    ];
    let Node { client, now, .. } = &mut sim.nodes[1];
    for packet in packets {
        client.receive(*now, Traffic::Packet(packet));
    }
    let Some(Results::Game(GameResult { standings, .. })) = client.view().results.as_deref() else {
        panic!("no results")
    };
    assert_eq!(client.directory().listing.rooms.len(), 2048);
    assert_eq!(standings.len(), 128);
    assert_eq!(standings[0].scores.len(), 128);
    assert!(client.active_round().unwrap().round().tick() < 99);
}
