//! Circuit over the network: cups, prediction, and maps that travel.

use crate::sim::*;
use networmrace::engine::bots::Level;
use networmrace::engine::keys::Keys;
use networmrace::engine::rules::{Preset, Rules};
use networmrace::engine::{Mode, Simulation, WormId};
use networmrace::map::{Cache, Library};
use networmrace::net::client::{Autopilot, ClientStats, MapStatus};
use networmrace::net::protocol::*;

const ANN: usize = 1;

fn one_lap() -> Rules {
    Rules { laps: 1, countdown_s: 1, ..Preset::first_of(Mode::Circuit).rules }
}

fn tick_at(sim: &Sim, node: usize) -> u32 {
    sim.nodes[node].client.active_round().map_or(0, |active_round| active_round.round().tick())
}

fn server_tick(sim: &Sim) -> u32 {
    sim.room().live().map_or(0, |live| live.round().tick())
}

/// Gives the host a map of this many kB that nobody else has, and chooses it.
fn choose_own_map(sim: &mut Sim, kilobytes: u32) {
    let mut library = Library::default();
    library.add(own_map(kilobytes)).unwrap();
    sim.nodes[HOST].client.set_local_maps(library.clone());
    sim.server.set_library(library);
    sim.ask_as_host(GamemasterRequest::Maps(vec![name("../own")]));
}

#[test]
fn a_cup_plays_the_chosen_tracks_in_order_and_adds_up_the_points() {
    let mut sim = Sim::lobby(one_lap(), &["Ann"]);
    sim.ask_as_host(GamemasterRequest::Maps(["pretzel", "No such", "Meadow"].map(name).into()));
    sim.ask_as_host(GamemasterRequest::AddBot(Level::Easy));
    for node in &mut sim.nodes {
        node.autopilot = Some(Autopilot::new(1));
    }
    sim.ask_as_host(GamemasterRequest::Start);
    let mut tracks = Vec::new();
    sim.run_until(120.0, |sim| {
        if let Some(map) = sim.nodes[ANN].client.active_round().and_then(|active_round| active_round.map()) {
            tracks.push(map.info.name.to_string());
        }
        sim.view(ANN).results.is_some()
    });
    tracks.dedup();
    assert_eq!(tracks, ["Pretzel", "Meadow"]);
    let Some(Results::Game(GameResult { standings, rounds: 2, .. })) = sim.view(ANN).results.as_deref() else {
        panic!()
    };
    assert_eq!(standings.iter().map(Standing::total).sum::<u32>(), 2 * (3 + 2 + 1));
}

#[test]
fn a_racer_who_leaves_keeps_nobody_waiting() {
    let mut sim = Sim::playing(one_lap(), &["Ann", "Bob"]);
    sim.nodes[2].client.leave();
    for node in &mut sim.nodes {
        node.autopilot = Some(Autopilot::new(1));
    }
    sim.run_until(32.0, |sim| sim.room().live().unwrap().header().number == 2);
}

#[test]
fn your_turn_and_your_shot_are_in_the_next_frame_at_any_round_trip() {
    for round_trip_ms in [0, 100, 250] {
        let mut sim = Sim::lobby(one_lap(), &["Ann"]);
        sim.nodes[ANN].quality = LinkQuality { round_trip_ms, ..LinkQuality::default() };
        sim.run(4.0);
        sim.ask_as_host(GamemasterRequest::Start);
        sim.run(3.5);
        let frame = |sim: &mut Sim| {
            let node = &mut sim.nodes[ANN];
            let scene = node.client.scene(node.now).unwrap();
            (scene.heads[1].heading_rad, scene.picture.circuit().unwrap().shots.len())
        };
        let (heading_rad, _) = frame(&mut sim);
        sim.hold(ANN, Keys::RIGHT.with(Keys::FIRE));
        sim.run(0.004);
        assert!(matches!(frame(&mut sim), (turned, 1) if turned > heading_rad), "at {round_trip_ms} ms");
    }
}

#[test]
fn eight_racers_on_a_bad_link_are_seldom_late_and_in_step_a_second_after_an_outage() {
    let mut sim = Sim::lobby(Rules { laps: 4, ..one_lap() }, &["A", "B", "C", "D", "E", "F", "G"]);
    for (seed, node) in sim.nodes.iter_mut().enumerate() {
        node.autopilot = Some(Autopilot::new(seed as u64));
        if seed != HOST {
            node.quality = LinkQuality { round_trip_ms: 150, jitter_ms: 15, loss: 0.05, doubling: 0.0 };
        }
    }
    sim.run(4.0);
    sim.ask_as_host(GamemasterRequest::Start);
    sim.run(45.0);
    let total =
        |count: fn(ClientStats) -> u64| sim.nodes[1..].iter().map(|node| count(node.client.stats())).sum::<u64>();
    let inputs = total(|stats| stats.inputs);
    let late = total(|stats| stats.late_inputs);
    let desyncs = total(|stats| stats.desyncs);
    assert!(inputs > 900, "{late} of {inputs}");
    assert!(late * 100 <= inputs, "{late} of {inputs}");
    assert!(desyncs == 0, "{late} of {inputs}");
    sim.nodes[ANN].cut_until = sim.after(3.0);
    sim.run(3.0);
    sim.run_until(1.0, |sim| tick_at(sim, ANN) + 15 > server_tick(sim));
}

#[test]
fn the_start_waits_for_a_map_which_then_never_travels_again() {
    let mut sim = Sim::lobby(one_lap(), &["Ann"]);
    let folder = tempfile::tempdir().unwrap();
    sim.nodes[ANN].quality.round_trip_ms = 100;
    sim.nodes[ANN].cache = Some(Cache(folder.path().into()));
    choose_own_map(&mut sim, 1000);
    sim.ask_as_host(GamemasterRequest::Start);
    sim.run(2.0);
    let info = sim.view(ANN).playlist[0].clone();
    assert!(matches!(sim.nodes[ANN].client.maps.status(&info), MapStatus::Coming(0.05..0.9)));
    assert_eq!(server_tick(&sim), 0);
    assert_eq!(sim.names(HOST, |player| player.loading_percent.is_some()), ["1 Ann"]);
    sim.run_until(6.0, |sim| sim.nodes[ANN].client.active_round().is_some());
    assert_eq!(server_tick(&sim), 0);
    sim.hold(ANN, Keys::GAS);
    sim.run(2.0);
    assert_eq!(sim.room().live().unwrap().round().worm_state(WormId(1)).keys, Keys::GAS);

    let files: Vec<_> = std::fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(files, [&*format!("{}.wormmap", info.id)]);
    let again = sim.add_remote(entry(&["Again"]), LinkQuality::default());
    sim.nodes[again].cache = sim.nodes[ANN].cache.clone();
    sim.run_until(0.5, |sim| tick_at(sim, again) > 0);
    assert!(sim.nodes[again].message_bytes < 5000);
    assert!(sim.nodes[ANN].message_bytes < 1_050_000);
}

#[test]
fn a_latecomer_gets_the_map_through_a_lost_link_while_the_race_goes_on() {
    let mut sim = Sim::lobby(Rules { laps: 9, ..one_lap() }, &[]);
    choose_own_map(&mut sim, 1000);
    sim.ask_as_host(GamemasterRequest::Start);
    let late =
        sim.add_remote(entry(&["Late"]), LinkQuality { round_trip_ms: 80, jitter_ms: 10, loss: 0.02, doubling: 0.05 });
    sim.run(2.5);
    sim.nodes[late].cut_until = sim.after(15.0);
    let seconds = sim.run_until(40.0, |sim| tick_at(sim, late) + 15 > server_tick(sim));
    assert!(f64::from(server_tick(&sim)) > seconds * 60.0);
    assert!(sim.nodes[late].message_bytes < 1_200_000);
}

#[test]
fn a_map_that_is_not_in_the_playlist_is_not_sent_whatever_a_client_asks() {
    let mut sim = Sim::lobby(one_lap(), &["Ann"]);
    let before = sim.nodes[ANN].message_bytes;
    choose_own_map(&mut sim, 100);
    sim.run(2.0);
    sim.ask_as_host(GamemasterRequest::Maps(vec![name("Meadow")]));
    let sent = sim.nodes[ANN].message_bytes;
    let meadow = Library::shipped().maps()[0].info.id;
    for (map, received) in [(own_map(100).info.id, 0), (meadow, u32::MAX), (meadow, u32::MAX - 1)] {
        sim.forge(
            ANN,
            Packet::datagram(&ClientDatagram {
                number: 0,
                stamp_ms: None,
                ping_ms: 0,
                steering: None,
                map_request: Some(MapRequest { map, received: Some(received) }),
            }),
        );
        sim.run(0.02);
    }
    assert!(sent - before > 100_000);
    assert!(sim.nodes[ANN].message_bytes < sent + 500);
}
