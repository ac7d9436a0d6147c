//! A game has one result: what the players are shown is what its replays say.

use crate::sim::*;
use networmrace::engine::bots::Level;
use networmrace::engine::keys::Keys;
use networmrace::engine::rules::{Preset, Rules};
use networmrace::engine::{Mode, Simulation};
use networmrace::net::client::Autopilot;
use networmrace::net::play_event::PlayEvent;
use networmrace::net::protocol::*;
use networmrace::replay::{Recorder, RecorderConfig, Replay, ReplayFolder, Summary};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

const ANN: usize = 1;

fn file_of(play_events: Vec<PlayEvent>) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let replay_folder = ReplayFolder { folder: folder.path().into(), budget_bytes: u64::MAX };
    let listener =
        Recorder::start(RecorderConfig { replay_folder: Some(replay_folder.clone()), ghost_folder: None }).listener();
    for event in play_events {
        listener(RoomId(0), event);
    }
    drop(listener);
    std::fs::read(&replay_folder.files()[0]).unwrap()
}

fn summary_of(file: &[u8]) -> Summary {
    Replay::from_bytes(file).unwrap().summary()
}

/// A finished game as format 1 stored it: without the result, which is the last record but one.
fn in_format_1(file: &[u8]) -> Vec<u8> {
    let (start, mut rest) = file.split_at(12);
    let mut records = Vec::new();
    while !rest.is_empty() {
        let length = 6 + u32::from_le_bytes(rest[1..5].try_into().unwrap()) as usize;
        records.push(rest.split_off(..length).unwrap());
    }
    records.remove(records.len() - 2);
    [&start[..11], &[1], &records.concat()].concat()
}

fn finish(sim: &mut Sim) -> GameResult {
    sim.run_until(400.0, |sim| sim.view(HOST).results.is_some());
    let Some(Results::Game(result)) = sim.view(HOST).results.as_deref() else { panic!("it was training") };
    result.clone()
}

/// Each standing as "place name score", with a star for a winner and "left" for a leaver.
fn lines(result: &GameResult) -> Vec<String> {
    let line = |standing: &Standing| {
        let mark = match (standing.won, standing.has_left) {
            (true, _) => "*",
            (false, true) => " left",
            (false, false) => "",
        };
        format!("{} {} {}{mark}", standing.place, standing.profile.name, standing.total())
    };
    result.standings.iter().map(line).collect()
}

fn points_of(sim: &Sim, name: &str) -> u32 {
    let live = sim.room().live().unwrap();
    let (worm, entrant) = live.header().worms().find(|(_, entrant)| entrant.profile.name.as_str() == name).unwrap();
    entrant.score_before + live.round().worm_state(worm).points
}

fn arena() -> Rules {
    Rules { countdown_s: 1, kills_to_win: 0, ..Preset::first_of(Mode::Arena).rules }
}

#[test]
fn a_leader_who_leaves_loses_by_forfeit_and_stays_in_the_standings() {
    for rules in [arena(), Rules { target_score: 9, ..quick_rules() }] {
        let mut sim = Sim::lobby(rules, &["Ann"]);
        sim.nodes[HOST].play_events = Some(Vec::new());
        sim.nodes[ANN].autopilot = Some(Autopilot::new(1));
        sim.ask_as_host(GamemasterRequest::Start);
        sim.run_until(200.0, |sim| points_of(sim, "Ann") == 2);
        sim.nodes[ANN].client.leave();

        let result = finish(&mut sim);
        assert_eq!(lines(&result), ["1 Host 0*", "2 Ann 2 left"]);
        let file = file_of(sim.nodes[HOST].play_events.take().unwrap());
        let replay = summary_of(&file).result;
        assert_eq!(summary_of(&in_format_1(&file)).result, replay);
        assert!(result.is_forfeit);
        assert!(replay.is_forfeit);
        assert_eq!(replay.winner, Some(name("Host")));
    }
}

#[test]
fn a_released_file_of_format_2_gives_its_result() {
    let result = summary_of(include_bytes!("../replays/format-2-forfeit.wormreplay")).result;
    let scores: Vec<_> = result.players.iter().map(|player| (player.score, player.has_left)).collect();
    assert_eq!(result.winner, Some(name("Hal")));
    assert!(result.is_forfeit);
    assert_eq!(scores, vec![(0, false), (3, true)]);
}

#[test]
fn a_winner_who_leaves_before_the_results_are_shown_has_still_won() {
    let mut sim = Sim::playing(Rules { target_score: 1, ..quick_rules() }, &["Ann"]);
    sim.nodes[ANN].autopilot = Some(Autopilot::new(1));
    sim.run_until(60.0, |sim| points_of(sim, "Ann") == 1);
    sim.nodes[ANN].client.leave();
    let result = finish(&mut sim);
    assert_eq!(lines(&result), ["1 Ann 1*", "2 Host 0"]);
    assert!(!result.is_forfeit);
}

#[test]
fn a_team_plays_on_without_its_leaver() {
    let mut sim = Sim::playing(Rules { teams: 2, target_score: 1, ..quick_rules() }, &["Ann", "Bob"]);
    sim.nodes[HOST].autopilot = Some(Autopilot::new(1));
    sim.nodes[2].client.leave();
    let result = finish(&mut sim);
    assert_eq!(lines(&result), ["1 Host 1*", "1 Bob 0 left", "2 Ann 0"]);
}

/// Plays a short game in which people and bots come, leave and are kicked out. Some are draws.
fn play_random_game(seed: u64) -> Sim {
    let mut rng = Pcg32::seed_from_u64(seed);
    let teams = [0, 0, 2][rng.random_range(0..3)];
    let rules = match seed % 6 {
        0 => Rules { kills_to_win: 1, time_limit_min: 1, ..arena() },
        1 => Rules { countdown_s: 1, laps: 1, finish_within_s: 5, ..Preset::first_of(Mode::Circuit).rules },
        2 => Rules { single_round: true, ..quick_rules() },
        _ => Rules { target_score: 4, ..quick_rules() },
    };
    let mut sim = Sim::lobby(Rules { teams, ..rules }, &["Ann", "Bob"][..rng.random_range(1..=2)]);
    sim.ask_as_host(GamemasterRequest::Maps(vec![name("Meadow")]));
    sim.nodes[HOST].autopilot = (rules.mode != Mode::Survival).then(|| Autopilot::new(seed));
    sim.nodes[HOST].play_events = Some(Vec::new());
    if seed % 12 == 2 {
        // Worms that all circle from the start crash in the same tick.
        for node in 0..sim.nodes.len() {
            sim.hold(node, Keys::LEFT);
        }
    }

    sim.ask_as_host(GamemasterRequest::Start);
    for step in 0..rng.random_range(0..6) {
        sim.run(rng.random_range(0.0..3.0));
        if sim.room().live().is_none() {
            break;
        }
        match rng.random_range(0..5) {
            0 => sim.ask_as_host(GamemasterRequest::AddBot(Level::Easy)),
            1 => {
                let node = sim.join(&[["Ann", &format!("New {step}")][rng.random_range(0..2)]]);
                sim.ask(node, Request::Ready(true));
            }
            2 => sim.ask_as_host(GamemasterRequest::Kick {
                player: PlayerId(rng.random_range(1..4)),
                reason: None,
                ban: false,
            }),
            _ => {
                let node = rng.random_range(1..sim.nodes.len());
                sim.nodes[node].client.leave();
            }
        }
    }
    sim
}

#[test]
fn the_results_and_both_replays_agree_on_random_games() {
    let mut kinds_of_ending = std::collections::BTreeSet::new();
    for seed in 0..36 {
        let mut sim = play_random_game(seed);
        let result = finish(&mut sim);
        kinds_of_ending.insert((result.winner().is_some(), result.is_forfeit));

        let shown: Vec<_> = result.standings.iter().map(|it| (&it.profile.name, it.total(), it.has_left)).collect();
        let stayed = || result.standings.iter().filter(|standing| !standing.has_left);
        let best = stayed().map(Standing::total).max();
        assert!(result.standings.iter().all(|it| !it.won || (!it.has_left && Some(it.total()) == best)), "seed {seed}");
        assert!(result.standings.is_sorted_by_key(|standing| standing.place), "seed {seed}");

        let servers = sim.server_play_events;
        for play_events in [sim.nodes[HOST].play_events.take().unwrap(), servers] {
            let replay = summary_of(&file_of(play_events));
            let recorded: Vec<_> = replay.result.players.iter().map(|it| (&it.name, it.score, it.has_left)).collect();
            assert_eq!(recorded, shown, "seed {seed}");
            assert_eq!(replay.result.winner.map(|name| name.to_string()), result.winner().map(Standing::side_name));
            assert!(replay.is_complete, "seed {seed}");
            assert!(replay.result.is_forfeit == result.is_forfeit, "seed {seed}");
        }
    }
    assert_eq!(kinds_of_ending.len(), 3, "wins, forfeits and draws all came up: {kinds_of_ending:?}");
}
