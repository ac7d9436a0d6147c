//! The size of half an hour's replay, and the time to open it and to seek in it. Run with
//! `cargo bench --bench replays`.

use networmrace::engine::bots::{Bots, Level};
use networmrace::engine::rules::{Preset, Rules};
use networmrace::engine::{Goal, Setup, Side, Simulation, WormId};
use networmrace::map::Library;
use networmrace::net::colour::Colour;
use networmrace::net::play_event::PlayEvent;
use networmrace::net::protocol::{Driver, Entrant, PlayerId, Profile, RoomId, RoundHeader, Ticks};
use networmrace::replay::{Playback, Recorder, RecorderConfig, Replay, ReplayFolder};
use std::sync::Arc;
use std::time::{Duration, Instant};

const TICKS: u32 = 30 * 60 * 60;

fn record(rules: Rules, worms: u8, shelf: &ReplayFolder) {
    let (sink, mut left) =
        (Recorder::start(RecorderConfig { replay_folder: Some(shelf.clone()), ghost_folder: None }).listener(), TICKS);
    let map = Library::shipped().pick(rules.mode, &[]).first().cloned();
    let entrant = |nth: u8| Entrant {
        player: PlayerId(nth),
        driver: Driver::Bot(Level::Normal),
        profile: Profile { name: format!("Bot {nth}").parse().expect("it is short"), colour: Colour::PALETTE[0] },
        score_before: 0,
    };
    for number in 1.. {
        let header = RoundHeader {
            id: number as u8,
            number,
            goal: Goal::Rounds(99),
            map: map.as_ref().map(|map| map.info.clone()),
            setup: Setup { rules, seed: number.into(), sides: (0..worms).map(Side).collect() },
            entrants: (0..worms).map(entrant).collect(),
            drop_ins: 0,
        };
        let (mut round, mut changes) = (header.round(map.as_deref()).expect("there is room"), Vec::new());
        let mut crew = Bots::new(WormId::first(worms.into()).map(|worm| (worm, Level::Easy)), 0);
        while round.outcome().is_none() && round.tick() < left {
            let due = crew.steer(&round);
            changes.extend(due.iter().map(|&change| (round.tick(), change)));
            round.step(&due);
        }
        sink(
            RoomId(0),
            PlayEvent::Round { header: Arc::new(header), map: map.clone(), viewer: None, is_snapshot: true },
        );
        sink(RoomId(0), PlayEvent::Ticks(Ticks::pack(0..round.tick(), &changes, 0)));
        left -= round.tick();
        if left == 0 {
            return;
        }
    }
}

fn main() {
    println!("| Preset | Worms | kB a minute | Opening | Slowest of 100 seeks |\n|---|---|---|---|---|");
    for (name, worms) in [("party", 8), ("party", 64), ("circuit", 8), ("arena", 8), ("arena", 64)] {
        let folder = tempfile::tempdir().expect("there is a folder");
        let shelf = ReplayFolder { folder: folder.path().into(), budget_bytes: u64::MAX };
        let rules = Preset::named(name).expect("it is shipped").rules;
        record(Rules { kills_to_win: 0, time_limit_min: 30, ..rules }, worms, &shelf);
        let (path, started) = (shelf.files().remove(0), Instant::now());
        let (game, opening) = (Replay::load(&path).expect("it was just recorded"), started.elapsed());
        let seek = |nth: usize| {
            let (reel, started) = (&game.rounds[nth % game.rounds.len()], Instant::now());
            Playback::new(reel.clone()).scene(f64::from(reel.ticks()) * (nth + 1) as f64 / 100.0);
            started.elapsed()
        };
        let (slowest, kilobytes): (Option<Duration>, _) =
            ((0..100).map(seek).max(), path.metadata().map_or(0, |file| file.len()) / 1000);
        println!("| {name} | {worms} | {} | {opening:.0?} | {:.0?} |", kilobytes / 30, slowest.unwrap_or_default());
    }
}
