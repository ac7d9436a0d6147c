//! The course of a game: starting, rounds, teams, pausing and ending.

use crate::sim::*;
use networmrace::engine::bots::Level;
use networmrace::engine::keys::Keys;
use networmrace::engine::rules::Rules;
use networmrace::engine::{Side, Simulation, TrainingResult};
use networmrace::net::client::Autopilot;
use networmrace::net::protocol::*;
use networmrace::net::room::RoomKind;
use networmrace::text::Name;
use networmrace::wording;

/// The final standings, as "name score", with a star for a winner.
fn finish(sim: &mut Sim) -> Vec<String> {
    sim.run_until(200.0, |sim| sim.view(HOST).results.is_some());
    sim.run(0.1);
    let Some(Results::Game(GameResult { standings, .. })) = sim.view(HOST).results.as_deref() else {
        panic!("training")
    };
    let line = |standing: &Standing| {
        format!("{} {}{}", standing.profile.name, standing.scores.last().unwrap(), if standing.won { "*" } else { "" })
    };
    standings.iter().map(line).collect()
}

/// Lets `node` outlive those who only go straight on.
fn play_well(sim: &mut Sim, node: usize) {
    sim.nodes[node].autopilot = Some(Autopilot::new(1));
}

#[test]
fn a_game_is_rounds_up_to_the_target_and_then_only_the_always_ready_are_ready() {
    let mut sim = Sim::playing(quick_rules(), &["Ann"]);
    sim.ask(1, Request::AlwaysReady(true));
    play_well(&mut sim, 1);
    assert_eq!(finish(&mut sim), ["Ann 2*", "Host 0"]);
    assert_eq!(sim.names(1, |player| player.ready), vec!["1 Ann".to_owned()]);
    assert_eq!(sim.names(1, |player| player.in_game), Vec::<String>::new());
}

#[test]
fn a_tie_at_the_target_plays_on() {
    let mut sim = Sim::playing(Rules { target_score: 1, min_speed_px_s: 40, ..quick_rules() }, &["Ann", "Bob"]);
    // Two circle at once and die together, after the third has crashed on a tighter schedule.
    sim.hold(2, Keys::LEFT);
    sim.run(0.5);
    sim.ask(HOST, Request::Pause);
    for node in [HOST, 1] {
        sim.hold(node, Keys::LEFT);
    }
    sim.ask(HOST, Request::Resume);
    sim.run_until(20.0, |sim| {
        sim.nodes[HOST].client.active_round().is_none_or(|active_round| active_round.header().number == 2)
    });
    let scores: Vec<u32> = sim.nodes[HOST]
        .client
        .active_round()
        .unwrap()
        .header()
        .entrants
        .iter()
        .map(|entrant| entrant.score_before)
        .collect();
    assert_eq!(scores, [1, 1, 0]);
}

#[test]
fn a_single_round_ends_the_game_whatever_the_score() {
    let mut sim = Sim::playing(Rules { single_round: true, ..quick_rules() }, &["Ann"]);
    play_well(&mut sim, HOST);
    assert_eq!(finish(&mut sim), ["Host 1*", "Ann 0"]);
}

#[test]
fn one_worm_alone_trains_until_its_crash() {
    let mut sim = Sim::playing(quick_rules(), &[]);
    sim.run_until(20.0, |sim| sim.round().outcome().is_some());
    let ticks = sim.round().tick();
    sim.run(3.0);
    let Some(&Results::Training { solo, .. }) = sim.view(HOST).results.as_deref() else { panic!("no training result") };
    assert_eq!(solo, TrainingResult::Survived(ticks));
}

#[test]
fn two_players_on_each_of_two_computers_are_four_worms_with_their_own_keys() {
    let mut sim = Sim::lobby(slow_rules(), &["Ann"]);
    sim.ask(HOST, Request::Players(group(&["Host", "Hal"])));
    sim.ask(1, Request::Players(group(&["Ann", "Amy"])));
    sim.ask_as_host(GamemasterRequest::Start);
    sim.run(1.5);
    let node = &mut sim.nodes[1];
    node.client.hold(node.now, 1, Keys::GAS);
    sim.hold(HOST, Keys::LEFT);
    sim.run(0.2);
    let keys: Vec<Keys> = sim.round_at(1).worms().iter().map(|worm| worm.keys()).collect();
    assert_eq!(keys, [Keys::LEFT, Keys::NONE, Keys::NONE, Keys::GAS]);
}

#[test]
fn teams_win_together_and_one_team_alone_cannot_start() {
    let mut sim = Sim::lobby(Rules { teams: 2, ..quick_rules() }, &["Ann", "Bob"]);
    sim.ask(1, Request::Team(PlayerId(1), Side(0)));
    sim.ask_as_host(GamemasterRequest::Start);
    assert_eq!(sim.last_line(HOST), wording::refusal(&Refusal::OneTeam));
    sim.ask(1, Request::Team(PlayerId(0), Side(1)));
    sim.ask(HOST, Request::Team(PlayerId(2), Side(1)));
    sim.ask_as_host(GamemasterRequest::Start);
    play_well(&mut sim, 1);
    assert_eq!(finish(&mut sim), ["Host 2*", "Ann 2*", "Bob 0"]);
}

#[test]
fn an_idle_player_watches_and_enters_when_the_rules_allow() {
    for (latecomers_play, playing) in [(true, 3), (false, 2)] {
        let mut sim = Sim::lobby(Rules { latecomers_play, target_score: 9, ..quick_rules() }, &["Ann"]);
        let idle = sim.join(&["Idle"]);
        sim.ask_as_host(GamemasterRequest::Start);
        assert_eq!(sim.round_at(idle).worms().len(), 2);
        sim.ask(idle, Request::Ready(true));
        sim.run_until(20.0, |sim| sim.nodes[idle].client.active_round().unwrap().header().number == 2);
        assert_eq!(sim.round_at(idle).worms().len(), playing);
    }
}

#[test]
fn rules_reach_everyone_clear_readiness_and_are_locked_in_a_game() {
    let mut sim = Sim::lobby(quick_rules(), &["Ann", "Bob"]);
    sim.ask(2, Request::AlwaysReady(true));
    sim.ask_as_host(GamemasterRequest::Rules(slow_rules()));
    assert_eq!(sim.view(1).rules, slow_rules());
    assert_eq!(sim.names(1, |player| player.ready), vec!["2 Bob".to_owned()]);
    sim.ask_as_host(GamemasterRequest::Start);
    sim.ask_as_host(GamemasterRequest::Rules(quick_rules()));
    assert_eq!(sim.view(1).rules, slow_rules());
    assert_eq!(sim.last_line(HOST), wording::refusal(&Refusal::GameRunning));
    sim.ask_as_host(GamemasterRequest::EndGame);
    assert!(sim.nodes[1].client.active_round().is_none());
    assert!(sim.last_line(1) == "The game was ended early");
}

#[test]
fn a_start_with_no_room_is_refused_with_the_cause() {
    let mut sim = Sim::lobby(Rules { min_speed_px_s: 600, max_speed_px_s: 600, ..quick_rules() }, &["Ann"]);
    sim.ask_as_host(GamemasterRequest::Start);
    assert!(sim.last_line(HOST).contains("Lower the minimum speed"));
    assert!(sim.room().live().is_none());
}

#[test]
fn the_last_player_left_wins() {
    let mut sim = Sim::playing(Rules { target_score: 50, ..quick_rules() }, &["Ann"]);
    play_well(&mut sim, HOST);
    sim.nodes[1].client.leave();
    assert_eq!(finish(&mut sim), ["Host 1*", "Ann 0"]);
}

#[test]
fn a_pause_holds_the_round_names_who_asked_and_counts_back_in() {
    for anyone_pauses in [false, true] {
        let mut sim = Sim::playing(Rules { anyone_pauses, ..slow_rules() }, &["Ann"]);
        sim.ask(1, Request::Pause);
        sim.ask(HOST, Request::Pause);
        let tick = sim.round().tick();
        let paused_by = Name::new(if anyone_pauses { "Ann" } else { "Host" }).ok();
        sim.run(30.0);
        assert_eq!(sim.round_at(1).tick(), tick);
        assert_eq!(&sim.view(1).stage, &Stage::Playing { paused_by });
        sim.ask(HOST, Request::Resume);
        let waited = sim.run_until(2.0, |sim| sim.round().tick() > tick);
        assert!((0.85..1.0).contains(&waited), "{waited}");
    }
}

#[test]
fn game_speed_and_fast_forward_change_the_ticks_a_second() {
    let ticks_a_second = |sim: &mut Sim| {
        let before = sim.round().tick();
        sim.run(1.0);
        sim.round().tick() - before
    };
    let mut sim = Sim::lobby(Rules { game_speed_percent: 50, ..slow_rules() }, &[]);
    for level in [Level::Easy; 2] {
        sim.ask_as_host(GamemasterRequest::AddBot(level));
    }
    sim.ask_as_host(GamemasterRequest::Start);
    sim.hold(HOST, Keys::LEFT);
    sim.run(1.0);
    assert_eq!(ticks_a_second(&mut sim), 30);
    sim.run(6.0);
    assert!(!sim.round().worms()[0].alive);
    assert_eq!(ticks_a_second(&mut sim), 90);
}

#[test]
fn an_open_room_starts_3_s_after_all_are_ready_or_15_s_after_the_first() {
    for (ready, seconds) in [(3, 3.0), (2, 15.0)] {
        let mut sim = Sim::new(RoomKind::Open, slow_rules(), 1);
        let nodes = ["Ann", "Bob", "Cat"].map(|name| sim.join(&[name]));
        for &node in nodes[..ready].iter() {
            sim.nodes[node].client.request(&Request::Ready(true));
        }
        let waited = sim.run_until(20.0, |sim| sim.room().live().is_some());
        assert!((waited - seconds).abs() < 0.05, "{waited}");
        assert!(sim.round().worms().len() == ready, "{waited}");
    }
}

#[test]
fn in_an_open_room_training_gives_way_to_a_newcomer() {
    let mut sim = Sim::new(RoomKind::Open, slow_rules(), 1);
    for name in ["Ann", "Bob"] {
        let node = sim.join(&[name]);
        sim.ask(node, Request::AlwaysReady(true));
        sim.run(4.0);
        assert_eq!(sim.round().worms().len(), node + 1);
    }
}
