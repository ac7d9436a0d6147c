//! Random faults from a seed. Once the links have healed, every client must agree with the server.

use crate::sim::*;
use networmrace::engine::bots::Level;
use networmrace::engine::keys::Keys;
use networmrace::engine::rules::{Preset, Rules};
use networmrace::engine::{Round, Simulation, WormId};
use networmrace::map::Library;
use networmrace::net::client::{Autopilot, Status};
use networmrace::net::protocol::*;
use networmrace::net::room::RoomKind;
use networmrace::text::ChatLine;
use rand::RngExt;

fn add_random_guest(sim: &mut Sim) {
    let round_trip_ms = sim.rng.random_range(0..400);
    let quality = LinkQuality {
        round_trip_ms,
        jitter_ms: sim.rng.random_range(0..=round_trip_ms / 4),
        loss: sim.rng.random_range(0.0..0.2),
        doubling: sim.rng.random_range(0.0..0.1),
    };
    let names = [format!("P{}", sim.nodes.len()), format!("Q{}", sim.nodes.len())];
    let players = group(&[names[0].as_str(), names[1].as_str()][..sim.rng.random_range(1..=2)]);
    let node = sim.add_remote(EntryRequest::Join(JoinRequest { players, os: Os::Other, always_ready: true }), quality);
    sim.nodes[node].drift_ppm = sim.rng.random_range(-500..=500);
    if sim.rng.random_bool(0.7) {
        sim.nodes[node].autopilot = Some(Autopilot::new(sim.rng.random()));
    }
}

/// Causes one fault, request or change of keys. The width of an arm's range is its share of the chances.
fn do_something_random(sim: &mut Sim, seated: &mut Vec<usize>) {
    let node = sim.rng.random_range(0..sim.nodes.len());
    let duration_s = [0.2, 1.0, 3.0, 7.0][sim.rng.random_range(0..4)] * sim.rng.random_range(0.5..1.5);
    let until = sim.after(duration_s);
    let is_guest = node != HOST;
    let chances = if sim.nodes.len() < 4 { 4 } else { 240 };
    match sim.rng.random_range(0..chances) {
        0..4 => add_random_guest(sim),
        4..10 if is_guest => sim.nodes[node].cut_until = until,
        10..13 if is_guest => {
            sim.nodes[node].frozen_until = until;
            sim.nodes[node].sleeps = sim.rng.random();
        }
        13..15 if is_guest => {
            seated.retain(|&other| other != node);
            sim.nodes[node].client.leave();
        }
        15 => sim.server_frozen_until = sim.after(duration_s / 3.0),
        16..18 => sim.nodes[node].client.request(&Request::Pause),
        18..40 => sim.nodes[HOST].client.request(&Request::Resume),
        40..60 => sim.nodes[HOST].client.request(&Request::Gamemaster(GamemasterRequest::Start)),
        60 => sim.nodes[HOST].client.request(&Request::Gamemaster(GamemasterRequest::AddBot(Level::Easy))),
        61 => sim.nodes[HOST].client.request(&Request::Gamemaster(GamemasterRequest::EndGame)),
        62..66 => sim.nodes[node].client.request(&Request::Chat(ChatLine::new("hi").unwrap())),
        66..68 => sim.nodes[node].client.request(&Request::Repair),
        68..72 => sim.nodes[node].client.request(&Request::Ready(sim.rng.random_bool(0.8))),
        _ => {
            let keys = Keys::from(sim.rng.random::<u8>());
            sim.hold(node, keys);
        }
    }
}

fn run_seed(seed: u64) {
    let preset = &Preset::shipped()[seed as usize % Preset::shipped().len()];
    let game_speed_percent = [100, 100, 50, 200][seed as usize / Preset::shipped().len() % 4];
    let rules = Rules {
        countdown_s: 1,
        target_score: 4,
        laps: 1,
        kills_to_win: 3,
        finish_within_s: 5,
        anyone_pauses: true,
        game_speed_percent,
        ..preset.rules
    };
    let mut sim = Sim::new(RoomKind::Embedded { ask_first: false }, rules, seed);
    let mut library = Library::default();
    library.add(own_map(30)).unwrap();
    sim.server.set_library(library);
    sim.ask_as_host(GamemasterRequest::Maps(["../own", "Pretzel", "Warehouse", "Shuffle"].map(name).into()));
    sim.ask(HOST, Request::AlwaysReady(true));
    let mut seated = Vec::new();
    for _ in 0..400 {
        do_something_random(&mut sim, &mut seated);
        sim.run(0.05);
        for (index, node) in sim.nodes.iter_mut().enumerate() {
            node.client.scene(node.now);
            if *node.client.status() == Status::Joined && !seated.contains(&index) {
                seated.push(index);
            }
        }
    }

    let now = sim.now;
    sim.server_frozen_until = now;
    for node in &mut sim.nodes {
        node.quality.loss = 0.0;
        node.cut_until = now;
        node.frozen_until = now;
    }
    sim.run(6.0);
    sim.run_until(20.0, |sim| {
        sim.names(HOST, |player| player.loading_percent.is_some() && !player.reconnecting).is_empty()
    });
    sim.ask(HOST, Request::Ready(true));
    sim.ask_as_host(GamemasterRequest::Start);
    sim.ask(HOST, Request::Pause);
    sim.run(4.0);

    for &node in &seated {
        assert_eq!(sim.status(node), &Status::Joined, "node {node}");
        assert_eq!(sim.nodes[node].client.stats().desyncs, 0, "node {node}");
        let view = sim.view(node);
        let host_view = sim.view(HOST);
        assert_eq!(&view.players, &host_view.players, "node {node}");
        assert_eq!(&view.stage, &host_view.stage, "node {node}");
        assert_eq!(view.rules, host_view.rules, "node {node}");
        let (Some(active_round), Some(live)) = (sim.nodes[node].client.active_round(), sim.room().live()) else {
            assert!(sim.nodes[node].client.active_round().is_none(), "node {node}");
            assert!(sim.room().live().is_none(), "node {node}");
            continue;
        };
        let round = active_round.round();
        let truth = live.round();
        assert_eq!(&**active_round.header(), live.header(), "node {node}");
        assert_eq!(active_round.pace(), live.pace(), "node {node}");
        let state = |round: &Round| (round.tick(), round.render_state(), round.event_count(), round.checksum());
        assert_eq!(state(round), state(truth), "node {node}");
        if let Some((round, truth)) = round.survival().zip(truth.survival()) {
            assert!(WormId::first(truth.worms().len()).all(|worm| round.trails().of(worm) == truth.trails().of(worm)));
        }
    }
}

/// `SEEDS=10000 cargo test --release --test net chaos` is the long run; `FIRST_SEED` repeats one.
#[test]
fn all_agree_once_the_links_heal() {
    let number = |name, default: u64| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let first = number("FIRST_SEED", 0);
    let failed: Vec<u64> = (first..first + number("SEEDS", 48))
        .filter(|&seed| std::panic::catch_unwind(|| run_seed(seed)).is_err())
        .take(5)
        .collect();
    assert!(failed.is_empty(), "failing seeds: {failed:?}");
}
