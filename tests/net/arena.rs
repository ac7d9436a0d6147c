//! Arena over the network: dropping in, broken tiles, and who decides a hit.

use crate::sim::*;
use networmrace::engine::arena::{Blocks, Round};
use networmrace::engine::bots::Level;
use networmrace::engine::keys::Keys;
use networmrace::engine::rules::{Preset, Rules};
use networmrace::engine::{Mode, Simulation, WormId};
use networmrace::net::client::{Autopilot, ClientStats};
use networmrace::net::protocol::*;

const ANN: usize = 1;
const BAD: LinkQuality = LinkQuality { round_trip_ms: 150, jitter_ms: 15, loss: 0.05, doubling: 0.0 };

fn endless_arena() -> Rules {
    Rules { countdown_s: 1, kills_to_win: 0, ..Preset::first_of(Mode::Arena).rules }
}

fn truth(sim: &Sim) -> &Round {
    sim.room().live().unwrap().round().arena().unwrap()
}

fn seen_by(sim: &Sim, node: usize) -> &Round {
    sim.nodes[node].client.active_round().unwrap().round().arena().unwrap()
}

fn drop_in(sim: &mut Sim, names: &[&str], quality: LinkQuality) -> usize {
    sim.add_remote(
        EntryRequest::Join(JoinRequest { players: group(names), os: Os::Linux, always_ready: true }),
        quality,
    )
}

#[test]
fn a_latecomer_drops_in_at_once_among_the_same_broken_tiles_and_nobody_needs_a_snapshot() {
    let mut sim = Sim::lobby(endless_arena(), &["Ann"]);
    sim.ask_as_host(GamemasterRequest::Maps(vec![name("Warehouse")]));
    sim.nodes[ANN].quality = BAD;
    for node in &mut sim.nodes {
        node.autopilot = Some(Autopilot::new(1));
    }
    sim.ask_as_host(GamemasterRequest::Start);
    sim.run(40.0);
    let late = drop_in(&mut sim, &["Bob", "Cat"], BAD);
    sim.run_until(1.5, |sim| {
        sim.nodes[late].client.active_round().is_some_and(|active_round| active_round.own_worms().count() == 2)
    });
    sim.hold(late, Keys::BRAKE);
    sim.ask_as_host(GamemasterRequest::AddBot(Level::Easy));
    sim.run(1.0);
    sim.ask(HOST, Request::Pause);
    sim.run(1.5);
    assert!(*truth(&sim).blocks() != Blocks::new(&truth(&sim).blocks().plan));
    assert!(truth(&sim).fighters().iter().all(|fighter| fighter.is_present()));
    assert_eq!(truth(&sim).fighters().len(), 5);
    assert_eq!(truth(&sim).worm_state(WormId(2)).keys, Keys::BRAKE);
    for node in [HOST, ANN, late] {
        let stats = sim.nodes[node].client.stats();
        assert!(seen_by(&sim, node).render_state() == truth(&sim).render_state(), "node {node}");
        assert!((stats.snapshots, stats.desyncs) == (1, 0), "node {node}");
    }
}

#[test]
fn whoever_gets_a_leavers_number_gets_neither_their_kills_nor_a_second_place_in_the_results() {
    let mut sim = Sim::playing(Rules { time_limit_min: 1, ..endless_arena() }, &["Ann", "Bob"]);
    sim.nodes[ANN].autopilot = Some(Autopilot::new(1));
    sim.run_until(55.0, |sim| truth(sim).fighter(WormId(1)).kills > 0);
    sim.nodes[ANN].client.leave();
    sim.run(0.2);
    drop_in(&mut sim, &["Cat"], LinkQuality::default());
    sim.run_until(130.0, |sim| sim.view(HOST).results.is_some());
    let Some(Results::Game(GameResult { standings, .. })) = sim.view(HOST).results.as_deref() else { panic!() };
    let scores: Vec<_> = standings.iter().map(|standing| (standing.profile.name.as_str(), standing.total())).collect();
    assert_eq!(scores, [("Host", 0), ("Bob", 0), ("Cat", 0), ("Ann", 1)]);
    assert_eq!(sim.view(HOST).playlist[0].name.as_str(), "Warehouse", "the next game has the next arena");
}

#[test]
fn your_shot_is_in_the_next_frame_at_any_round_trip() {
    for round_trip_ms in [0, 100, 250] {
        let mut sim = Sim::lobby(endless_arena(), &["Ann"]);
        sim.nodes[ANN].quality.round_trip_ms = round_trip_ms;
        sim.run(4.0);
        sim.ask_as_host(GamemasterRequest::Start);
        sim.run(2.0);
        sim.hold(ANN, Keys::FIRE);
        sim.run(0.004);
        let node = &mut sim.nodes[ANN];
        assert_eq!(
            node.client.scene(node.now).unwrap().picture.arena().unwrap().bullets.len(),
            1,
            "at {round_trip_ms} ms"
        );
    }
}

#[test]
fn eight_fighters_on_a_bad_link_are_seldom_late_and_break_tiles_while_they_roll_back() {
    let mut sim = Sim::lobby(endless_arena(), &["A", "B", "C", "D", "E", "F", "G"]);
    sim.ask_as_host(GamemasterRequest::Maps(vec![name("Warehouse")]));
    for (seed, node) in sim.nodes.iter_mut().enumerate() {
        node.autopilot = Some(Autopilot::new(seed as u64));
        if seed != HOST {
            node.quality = BAD;
        }
    }
    sim.run(4.0);
    sim.ask_as_host(GamemasterRequest::Start);
    sim.run(1.0);
    let mut broken_in_a_prediction = 0;
    for _ in 0..2400 {
        sim.run(0.016);
        let node = &mut sim.nodes[ANN];
        let predicted = node.client.scene(node.now).unwrap().picture.arena().unwrap().blocks.clone();
        broken_in_a_prediction += usize::from(
            predicted
                .plan
                .cells()
                .any(|cell| predicted.strength(cell) == 0 && seen_by(&sim, ANN).blocks().strength(cell) > 0),
        );
    }
    let total =
        |count: fn(ClientStats) -> u64| sim.nodes[1..].iter().map(|node| count(node.client.stats())).sum::<u64>();
    let inputs = total(|stats| stats.inputs);
    let late = total(|stats| stats.late_inputs);
    let desyncs = total(|stats| stats.desyncs);
    assert!(broken_in_a_prediction > 20, "{broken_in_a_prediction}, {late} of {inputs}");
    assert!(inputs > 600, "{broken_in_a_prediction}, {late} of {inputs}");
    assert!(late * 100 <= inputs, "{broken_in_a_prediction}, {late} of {inputs}");
    assert!(desyncs == 0, "{broken_in_a_prediction}, {late} of {inputs}");
    sim.nodes[ANN].cut_until = sim.after(3.0);
    sim.run(3.0);
    sim.run_until(1.0, |sim| seen_by(sim, ANN).tick() + 15 > truth(sim).tick());
}
