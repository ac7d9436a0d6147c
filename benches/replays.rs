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

const MINUTES: u32 = 30;
const TICKS: u32 = MINUTES * 60 * 60;
const SEEKS: usize = 100;

fn entrant(number: u8) -> Entrant {
    Entrant {
        player: PlayerId(number),
        driver: Driver::Bot(Level::Normal),
        profile: Profile { name: format!("Bot {number}").parse().expect("it is short"), colour: Colour::PALETTE[0] },
        score_before: 0,
    }
}

/// Records [`TICKS`] of rounds between bots, and returns once the file is written.
fn record(rules: Rules, worms: u8, folder: &ReplayFolder) {
    let config = RecorderConfig { replay_folder: Some(folder.clone()), ghost_folder: None };
    let listener = Recorder::start(config).listener();
    let map = Library::shipped().pick(rules.mode, &[]).first().cloned();
    let mut ticks_left = TICKS;
    for number in 1.. {
        let header = Arc::new(RoundHeader {
            id: number as u8,
            number,
            goal: Goal::Rounds(99),
            map: map.as_ref().map(|map| map.info.clone()),
            setup: Setup { rules, seed: number.into(), sides: (0..worms).map(Side).collect() },
            entrants: (0..worms).map(entrant).collect(),
            drop_ins: 0,
        });
        let mut round = header.round(map.as_deref()).expect("there is room");
        let mut bots = Bots::new(WormId::first(worms.into()).map(|worm| (worm, Level::Easy)), 0);
        let mut all_changes = Vec::new();
        while round.outcome().is_none() && round.tick() < ticks_left {
            let changes = bots.steer(&round);
            all_changes.extend(changes.iter().map(|&change| (round.tick(), change)));
            round.step(&changes);
        }
        listener(RoomId(0), PlayEvent::Round { header, map: map.clone(), viewer: None, is_snapshot: true });
        listener(RoomId(0), PlayEvent::Ticks(Ticks::pack(0..round.tick(), &all_changes, 0)));
        ticks_left -= round.tick();
        if ticks_left == 0 {
            return;
        }
    }
}

/// The longest time that a seek from the start of a round takes, over all rounds and depths.
fn slowest_seek(replay: &Replay) -> Duration {
    let mut slowest = Duration::ZERO;
    for (seek, round) in (1..=SEEKS).zip(replay.rounds.iter().cycle()) {
        let started = Instant::now();
        Playback::new(round.clone()).scene(f64::from(round.ticks()) * seek as f64 / SEEKS as f64);
        slowest = slowest.max(started.elapsed());
    }
    slowest
}

fn main() {
    println!("| Preset | Worms | kB a minute | Opening | Slowest of {SEEKS} seeks |\n|---|---|---|---|---|");
    for (preset, worms) in [("party", 8), ("party", 64), ("circuit", 8), ("arena", 8), ("arena", 64)] {
        let temporary = tempfile::tempdir().expect("there is a folder");
        let folder = ReplayFolder { folder: temporary.path().into(), budget_bytes: u64::MAX };
        let rules = Preset::named(preset).expect("it is shipped").rules;
        record(Rules { kills_to_win: 0, time_limit_min: 30, ..rules }, worms, &folder);
        let path = folder.files().remove(0);

        let started = Instant::now();
        let replay = Replay::load(&path).expect("it was just recorded");
        let opening = started.elapsed();
        let seeking = slowest_seek(&replay);
        let kilobytes_a_minute = path.metadata().map_or(0, |file| file.len()) / 1000 / u64::from(MINUTES);
        println!("| {preset} | {worms} | {kilobytes_a_minute} | {opening:.0?} | {seeking:.0?} |");
    }
}
