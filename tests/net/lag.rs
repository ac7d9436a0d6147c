//! Prediction, the clock, repair and reconnection.

use crate::sim::*;
use networmrace::engine::keys::{KeyChange, Keys};
use networmrace::engine::rules::Rules;
use networmrace::engine::{Simulation, WormId};
use networmrace::net::client::{Autopilot, Ending, Head, Status};
use networmrace::net::protocol::*;

const ANN: usize = 1;
const BAD: LinkQuality = LinkQuality { round_trip_ms: 150, jitter_ms: 15, loss: 0.05, doubling: 0.0 };

fn delayed(round_trip_ms: u64) -> LinkQuality {
    LinkQuality { round_trip_ms, ..LinkQuality::default() }
}

/// The host and Ann, half a second into a round, with her clock settled on a link of `quality`.
fn playing_over(quality: LinkQuality, rules: Rules) -> Sim {
    let mut sim = Sim::lobby(rules, &["Ann"]);
    sim.nodes[ANN].quality = quality;
    sim.run(4.0);
    sim.ask_as_host(GamemasterRequest::Start);
    sim.run(1.5);
    sim
}

fn large_field() -> Rules {
    Rules { field_width_px: 4096, start_area_percent: 30, target_score: 99, ..quick_rules() }
}

/// The position in ticks of `node`'s next frame, and `worm` in it.
fn frame(sim: &mut Sim, node: usize, worm: usize) -> (f64, Head) {
    let node = &mut sim.nodes[node];
    let scene = node.client.scene(node.now).unwrap();
    (scene.position, scene.heads[worm])
}

/// How far a drawn head was from where the server's trail has it at that time.
fn error_px(sim: &Sim, (position, head): &(f64, Head)) -> f32 {
    let path = sim.round().trails().of(head.id)[*position as usize].path;
    let [x, y] = path.at((position.fract() * 1000.0) as i64, 1000).to_f32();
    (x - head.at[0]).hypot(y - head.at[1])
}

fn is_in_step(sim: &Sim, node: usize) -> bool {
    sim.status(node) == &Status::Joined
        && sim.nodes[node]
            .client
            .active_round()
            .is_some_and(|active_round| active_round.round().tick() + 15 > sim.round().tick())
}

#[test]
fn your_worm_answers_at_once_and_the_server_confirms_the_path_you_saw() {
    for round_trip_ms in [0, 100, 250] {
        let mut sim = playing_over(delayed(round_trip_ms), large_field());
        let mut frames = Vec::new();
        for keys in [Keys::LEFT, Keys::RIGHT, Keys::NONE, Keys::RIGHT] {
            let heading = frame(&mut sim, ANN, 1).1.heading_rad;
            sim.hold(ANN, keys);
            for nth in 0..20 {
                sim.run(0.016);
                frames.push(frame(&mut sim, ANN, 1));
                assert!(nth > 0 || keys == Keys::NONE || frames.last().unwrap().1.heading_rad != heading);
            }
        }
        sim.run(1.0);
        // A key acts from the start of the tick being drawn, which bends that one tick a little.
        assert!(frames.iter().all(|frame| error_px(&sim, frame) < 0.07), "at {round_trip_ms} ms");
    }
}

#[test]
fn the_same_keys_give_the_same_path_at_any_frame_rate() {
    let [slow, usual, fast] = [8, 4, 2].map(|steps_a_frame| {
        let mut sim = playing_over(delayed(100), large_field());
        for step in 0..400 {
            if step % 37 == 0 {
                sim.hold(ANN, Keys::steering(step / 37 % 3 - 1));
            }
            if step % steps_a_frame == 0 {
                frame(&mut sim, ANN, 1);
            }
            sim.run(0.004);
        }
        sim.round().trails().of(WormId(1)).to_vec()
    });
    assert!(slow == usual);
    assert!(usual == fast);
    assert!(slow.len() > 100);
}

#[test]
fn a_rivals_turn_is_corrected_without_a_jump_and_stays_within_a_width() {
    let mut sim = playing_over(delayed(100), large_field());
    let mut frames = vec![frame(&mut sim, ANN, 0)];
    for nth in 0..120 {
        sim.hold(HOST, Keys::steering(nth / 20 % 2 * 2 - 1));
        sim.run(0.016);
        frames.push(frame(&mut sim, ANN, 0));
    }
    sim.run(1.0);
    let worst = frames.iter().map(|frame| error_px(&sim, frame)).fold(0.0, f32::max);
    let stride = |pair: &[(f64, Head)]| (pair[0].1.at[0] - pair[1].1.at[0]).hypot(pair[0].1.at[1] - pair[1].1.at[1]);
    assert!((1.0..6.0).contains(&worst), "{worst}");
    assert!(frames.windows(2).map(stride).all(|px| px < 2.6));
}

#[test]
fn a_head_is_drawn_and_moves_while_it_lays_a_gap() {
    let mut sim = playing_over(delayed(0), Rules { gaps: true, ..large_field() });
    sim.run_until(5.0, |sim| {
        let node = &mut sim.nodes[ANN];
        node.client.scene(node.now).unwrap().picture.survival().unwrap().tips[1].is_empty()
            && sim.round().trails().of(WormId(1)).len() + 3 < sim.round().tick() as usize
    });
    let before = frame(&mut sim, ANN, 1).1;
    sim.run(0.016);
    assert!(before.body.alive);
    assert!(frame(&mut sim, ANN, 1).1.at != before.at);
}

#[test]
fn a_crash_is_shown_only_once_confirmed() {
    let mut sim = playing_over(delayed(250), large_field());
    sim.hold(ANN, Keys::LEFT);
    sim.run_until(4.0, |sim| !sim.round().worms()[1].alive);
    let (_, waiting) = frame(&mut sim, ANN, 1);
    assert!(waiting.body.alive);
    assert!(sim.round_at(ANN).events().is_empty());
    sim.run(0.14);
    let (_, crashed) = frame(&mut sim, ANN, 1);
    assert!(!crashed.body.alive);
    assert_eq!(crashed.at, waiting.at);
}

#[test]
fn on_a_bad_link_under_one_input_in_a_hundred_is_late() {
    let mut sim = playing_over(BAD, Rules { target_score: 999, ..large_field() });
    for node in &mut sim.nodes {
        node.autopilot = Some(Autopilot::new(3));
    }
    sim.nodes[ANN].drift_ppm = -300;
    sim.run(400.0);
    let stats = sim.nodes[ANN].client.stats();
    assert!(stats.inputs > 600, "{stats:?}");
    assert!(stats.late_inputs * 100 <= stats.inputs, "{stats:?}");
    assert!(stats.desyncs == 0, "{stats:?}");
}

#[test]
fn an_input_that_is_held_up_is_counted_late() {
    let mut sim = playing_over(delayed(100), slow_rules());
    sim.nodes[ANN].cut_until = sim.after(0.3);
    sim.hold(ANN, Keys::GAS);
    sim.run(1.0);
    sim.hold(ANN, Keys::BRAKE);
    sim.run(1.0);
    let stats = sim.nodes[ANN].client.stats();
    assert_eq!(stats.inputs, 2);
    assert_eq!(stats.late_inputs, 1);
}

#[test]
fn prediction_stops_in_an_outage_and_is_in_step_within_a_second_after_it() {
    let mut sim = playing_over(delayed(150), slow_rules());
    sim.nodes[ANN].cut_until = sim.after(3.0);
    sim.run(0.6);
    let (frozen, _) = frame(&mut sim, ANN, 1);
    sim.hold(HOST, Keys::GAS);
    sim.run(2.3);
    assert_eq!(frame(&mut sim, ANN, 1).0, frozen);
    assert_eq!(sim.status(ANN), &Status::Reconnecting);
    assert_eq!(sim.names(HOST, |player| player.reconnecting), ["1 Ann"]);
    sim.run_until(0.1 + 1.0, |sim| is_in_step(sim, ANN) && sim.names(HOST, |player| player.reconnecting).is_empty());
}

#[test]
fn a_laptop_that_slept_steers_on_time_again() {
    for seconds in [1.0, 3.0, 20.0] {
        let mut sim = playing_over(delayed(60), slow_rules());
        sim.nodes[ANN].frozen_until = sim.after(seconds);
        sim.nodes[ANN].sleeps = true;
        sim.run(seconds);
        sim.run_until(5.0, |sim| is_in_step(sim, ANN));
        sim.run(1.0);
        sim.hold(ANN, Keys::GAS);
        sim.run(0.5);
        let stats = sim.nodes[ANN].client.stats();
        assert_eq!(stats.inputs, 1, "after {seconds} s");
        assert_eq!(stats.late_inputs, 0, "after {seconds} s");
    }
}

#[test]
fn a_server_that_stood_still_counts_down_instead_of_racing_ahead() {
    let mut sim = playing_over(delayed(60), slow_rules());
    let tick = sim.round().tick();
    sim.server_frozen_until = sim.after(10.0);
    sim.run(10.5);
    assert_eq!(sim.round().tick(), tick);
    sim.run_until(4.0, |sim| is_in_step(sim, ANN) && sim.round().tick() > tick + 30);
}

#[test]
fn a_client_out_of_step_is_repaired_from_a_snapshot() {
    let mut sim = playing_over(delayed(100), slow_rules());
    let round = sim.room().live().unwrap().header().id;
    let tick = sim.round_at(ANN).tick();
    let ticks = Ticks::pack(tick..tick + 1, &[(tick, KeyChange { worm: WormId(0), keys: Keys::LEFT })], 0);
    let wrong = ServerDatagram {
        number: 0,
        stamp_ms: [0; 2],
        transit_ms: None,
        up_loss_percent: 0,
        progress: Some(RoundProgress { round, ticks, handled: None }),
    };
    let node = &mut sim.nodes[ANN];
    node.client.receive(node.now, Traffic::Packet(Packet::datagram(&wrong)));
    sim.hold(ANN, Keys::GAS);
    sim.run(0.5);
    sim.ask(HOST, Request::Pause);
    sim.run(0.5);
    assert_eq!(sim.nodes[ANN].client.stats().desyncs, 1);
    assert_eq!(sim.round_at(ANN).worms(), sim.round().worms());
    assert_eq!(sim.round().worms()[1].keys(), Keys::GAS);
}

#[test]
fn a_snapshot_that_was_held_up_does_not_leave_the_client_behind() {
    let mut sim = playing_over(delayed(100), slow_rules());
    let live = sim.room().live().unwrap();
    let old = Update::Round(Box::new(Snapshot {
        header: live.header().clone(),
        pace: live.pace(),
        history: live.ticks_from(0, 9),
    }));
    sim.run(2.0);
    let node = &mut sim.nodes[ANN];
    node.client.receive(node.now, Traffic::Packet(Packet::message(&old)));
    sim.run_until(1.0, |sim| is_in_step(sim, ANN));
}

#[test]
fn a_latecomer_sees_every_trail_within_a_second() {
    let mut sim = Sim::playing(large_field(), &["Ann"]);
    for node in &mut sim.nodes {
        node.autopilot = Some(Autopilot::new(3));
    }
    sim.run(20.0);
    let late = sim.add_remote(entry(&["Late"]), delayed(150));
    sim.run_until(1.0, |sim| is_in_step(sim, late));
    let seen = sim.round_at(late).trails().of(WormId(1));
    assert!(seen.len() > 1200);
    assert!(sim.round().trails().of(WormId(1)).starts_with(seen));
}

#[test]
fn a_dropped_player_keeps_seat_colour_and_score_for_a_minute() {
    for (outage_s, comes_back) in [(10.0, true), (55.0, true), (65.0, false)] {
        let mut sim = playing_over(delayed(60), Rules { target_score: 99, ..quick_rules() });
        sim.nodes[ANN].autopilot = Some(Autopilot::new(1));
        sim.run_until(20.0, |sim| sim.nodes[HOST].client.active_round().unwrap().header().number == 2);
        sim.ask(HOST, Request::Pause);
        let before = sim.view(HOST).players.clone();
        sim.nodes[ANN].cut_until = sim.after(outage_s);
        sim.run(outage_s + 1.0);
        if comes_back {
            assert_eq!(sim.status(ANN), &Status::Joined);
            assert_eq!(&sim.view(ANN).players, &before);
            assert_eq!(sim.nodes[ANN].client.active_round().unwrap().header().entrants[1].score_before, 1);
        } else {
            assert_eq!(sim.status(ANN), &Status::Ended(Ending::Lost));
            assert_eq!(sim.last_line(HOST).as_str(), "Ann lost the connection");
        }
    }
}

#[test]
fn a_relaunched_client_rejoins_with_no_new_request_and_steers_its_worm() {
    let mut sim = playing_over(delayed(60), slow_rules());
    sim.ask_as_host(GamemasterRequest::AskFirst(true));
    sim.hold(ANN, Keys::BRAKE);
    sim.run(0.5);
    sim.nodes[ANN].frozen_until = sim.after(999.0);
    let again = sim.add_remote(EntryRequest::Rejoin(sim.nodes[ANN].client.token().unwrap()), delayed(60));
    sim.run(0.5);
    assert_eq!(sim.round().worms()[1].keys(), Keys::NONE);
    sim.hold(again, Keys::GAS);
    sim.run(0.5);
    assert_eq!(sim.round().worms()[1].keys(), Keys::GAS);
    assert_eq!(sim.view(HOST).access.applicants.len(), 0);
    assert_eq!(sim.view(HOST).players.len(), 2);
}
