//! Replays of games played in the simulator: what they show, their size, and what can befall their files.

use crate::sim::*;
use networmrace::engine::bots::Level;
use networmrace::engine::rules::{Preset, Rules};
use networmrace::engine::{Mode, ReplaySource, Simulation, WormId, WormState};
use networmrace::net::client::Autopilot;
use networmrace::net::play_event::PlayEvent;
use networmrace::net::protocol::*;
use networmrace::replay::{Playback, Recorder, RecorderConfig, RecorderEvent, Replay, ReplayError, ReplayFolder};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

const ANN: usize = 1;
const PRESETS: [&str; 3] = ["party", "circuit", "arena"];

/// The server's worms, by round and tick.
type Truth = BTreeMap<(u32, u32), Vec<WormState>>;

/// Plays a game, and returns what Ann's computer saw of it over a bad link with an outage.
fn play(preset: &str, bots: usize, seconds: f64) -> (Vec<PlayEvent>, Truth) {
    let rules = Preset::named(preset).unwrap().rules;
    let mut sim = Sim::lobby(Rules { countdown_s: 1, ..rules }, &["Ann"]);
    let mut truth = BTreeMap::new();
    for _ in 0..bots {
        sim.ask_as_host(GamemasterRequest::AddBot(Level::Normal));
    }
    for node in &mut sim.nodes {
        node.autopilot = Some(Autopilot::new(1));
    }
    sim.nodes[ANN].play_events = Some(Vec::new());
    sim.nodes[ANN].quality = LinkQuality { round_trip_ms: 150, jitter_ms: 15, loss: 0.05, doubling: 0.02 };
    sim.ask_as_host(GamemasterRequest::Start);
    sim.run(4.0);
    sim.nodes[ANN].cut_until = sim.after(3.0);
    let end = sim.after(seconds);
    sim.run_until(seconds + 1.0, |sim| {
        if let Some(live) = sim.room().live() {
            let worm_states = || WormId::first(bots + 2).map(|worm| live.round().worm_state(worm)).collect();
            truth.entry((live.header().number, live.round().tick())).or_insert_with(worm_states);
        }
        sim.now >= end
    });
    (sim.nodes[ANN].play_events.take().unwrap(), truth)
}

fn record(replay_folder: &ReplayFolder, play_events: &[PlayEvent]) {
    let recorder = Recorder::start(RecorderConfig { replay_folder: Some(replay_folder.clone()), ghost_folder: None });
    let listener = recorder.listener();
    for event in play_events.iter() {
        listener(RoomId(0), event.clone());
    }
}

fn replay_folder_in(folder: &Path) -> ReplayFolder {
    ReplayFolder { folder: folder.into(), budget_bytes: u64::MAX }
}

fn bytes_of(play_events: &[PlayEvent]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    record(&replay_folder_in(folder.path()), play_events);
    std::fs::read(replay_folder_in(folder.path()).files().pop().unwrap()).unwrap()
}

fn released(preset: &str) -> String {
    format!("{}/tests/replays/format-1-{preset}.wormreplay", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn a_replay_shows_what_the_server_played_in_under_30_kb_a_minute() {
    for preset in PRESETS {
        let (play_events, truth) = play(preset, 6, 40.0);
        let bytes = bytes_of(&play_events);
        let game = Replay::from_bytes(&bytes).unwrap();
        let mut compared = 0;
        for round in &game.rounds {
            let (source, within_px): (&dyn ReplaySource, _) = (&**round, if round.map.is_some() { 1.0 } else { 0.2 });
            for (&(_, tick), worm_states) in
                truth.range((round.header.number, 0)..=(round.header.number, round.ticks()))
            {
                for (worm, real) in source.worms().zip(worm_states) {
                    let shown = source.worm_state(worm, tick);
                    let off_px = (shown.at.x - real.at.x).to_f32().abs().max((shown.at.y - real.at.y).to_f32().abs());
                    assert!(off_px < within_px, "{preset}, tick {tick}: {off_px} px");
                    assert_eq!(shown.alive, real.alive, "{preset}, tick {tick}");
                    assert_eq!(shown.points, real.points, "{preset}, tick {tick}");
                    compared += 1;
                }
            }
        }
        let map_bytes = game.last_round().map.as_ref().map_or(0, |map| map.packed().len());
        let bytes_a_minute = (bytes.len() - map_bytes) as u64 * 3600 / game.summary().ticks;
        println!("{preset}: {bytes_a_minute} bytes a minute");
        assert!(compared > 8 * 1500, "{preset}: {compared}, {bytes_a_minute}");
        assert!(bytes_a_minute < 30_000, "{preset}: {compared}, {bytes_a_minute}");
    }
}

#[test]
fn a_seek_in_any_order_gives_the_render_state_that_playing_through_does() {
    for preset in PRESETS {
        let round = Replay::load(released(preset).as_ref()).unwrap().rounds[0].clone();
        let mut through = Playback::new(round.clone());
        let mut at = |tick: u32| (through.scene(tick.into()).unwrap().picture, through.history().event_count());
        let render_states: Vec<_> = (0..=round.ticks()).map(&mut at).collect();
        let mut seeking = Playback::new(round);
        let mut rng = Pcg32::seed_from_u64(1);
        for _ in 0..30 {
            let tick = rng.random_range(0..render_states.len());
            let shown = (seeking.scene(tick as f64).unwrap().picture, seeking.history().event_count());
            assert!(shown == render_states[tick], "{preset}, tick {tick}");
        }
    }
}

#[test]
fn a_file_that_breaks_off_plays_up_to_there_and_a_damaged_one_says_so() {
    let whole = std::fs::read(released("party")).unwrap();
    let ticks = |bytes: &[u8]| Replay::from_bytes(bytes).map(|game| game.summary().ticks);
    let mut before = 0;
    for length in (0..whole.len()).step_by(37) {
        let played = match ticks(&whole[..length]) {
            Err(ReplayError::Empty) => 0,
            other => other.unwrap(),
        };
        assert!((before..=before + 360).contains(&played), "{length} bytes");
        if played > 0 {
            assert_eq!(ticks(&[&whole[..length], &[0; 4096]].concat()).unwrap(), played, "{length} bytes, then zeros");
        }
        before = played;
    }
    assert!(before + 181 >= ticks(&whole).unwrap());
    let changed = |at: usize, byte: u8| ticks(&[&whole[..at], &[byte], &whole[at + 1..]].concat());
    assert!(matches!(changed(0, b'x'), Err(ReplayError::NotAReplay)));
    assert!(matches!(changed(11, 3), Err(ReplayError::LaterFormat)));
    for at in (12..whole.len() - 200).step_by(53) {
        assert!(matches!(changed(at, !whole[at]), Err(ReplayError::Damaged)), "byte {at}");
    }
    let huge = tempfile::NamedTempFile::new().unwrap();
    huge.as_file().set_len((1 << 30) + 1).unwrap();
    assert!(matches!(Replay::load(huge.path()), Err(ReplayError::TooLarge)));
}

#[test]
fn the_budget_takes_the_oldest_recordings_and_nothing_renamed_or_brought_in() {
    let folder = tempfile::tempdir().unwrap();
    let play_events = play("classic", 0, 1.0).0;
    let replay_folder =
        ReplayFolder { budget_bytes: bytes_of(&play_events).len() as u64 * 5 / 2, ..replay_folder_in(folder.path()) };
    record(&replay_folder, &play_events);
    let kept = replay_folder.rename(&replay_folder.files()[0], "Mine").unwrap();
    let brought = folder.path().join("2020-01-01 12.00.00 Survival.wormreplay");
    std::fs::write(&brought, bytes_of(&play_events)).unwrap();
    record(&replay_folder, &play_events);
    let restored = replay_folder.files().remove(0);
    let backup = std::fs::read(&replay_folder.files()[0]).unwrap();
    replay_folder.delete(&restored).unwrap();
    std::fs::write(&restored, backup).unwrap();
    for _ in 0..6 {
        record(&replay_folder, &play_events);
    }
    let automatic: Vec<_> = replay_folder.files().into_iter().filter(|path| replay_folder.is_automatic(path)).collect();
    assert!(kept.exists());
    assert!(brought.exists());
    assert!(restored.exists());
    // The budget is applied as a recording begins.
    assert_eq!(automatic.len(), 3);
    assert_eq!(replay_folder.files().len(), 6);
    assert!(replay_folder.rename(&automatic[0], "Mine").unwrap_err().contains("already"));
}

#[test]
fn a_time_trial_keeps_its_best_lap_as_a_ghost() {
    let folder = tempfile::tempdir().unwrap();
    let mut sim = Sim::lobby(Preset::first_of(Mode::Circuit).rules, &[]);
    sim.nodes[HOST].autopilot = Some(Autopilot::new(1));
    sim.nodes[HOST].play_events = Some(Vec::new());
    sim.ask_as_host(GamemasterRequest::Start);
    sim.run(30.0);
    let play_events = sim.nodes[HOST].play_events.take().unwrap();
    let start = |play_events: &[PlayEvent]| {
        let recorder =
            Recorder::start(RecorderConfig { replay_folder: None, ghost_folder: Some(folder.path().into()) });
        let listener = recorder.listener();
        for event in play_events.iter() {
            listener(RoomId(0), event.clone());
        }
        recorder
    };
    drop(start(&play_events));
    let next_day = start(&play_events[..1]);
    let wait = || {
        std::thread::sleep(std::time::Duration::from_millis(5));
        next_day.take_events().into_iter().find_map(|event| match event {
            RecorderEvent::Ghost(ghost) => ghost,
            _ => None,
        })
    };
    let ghost = std::iter::repeat_with(wait).take(4000).flatten().next().unwrap();
    assert_eq!(Some(ghost.lap), sim.room().live().unwrap().round().circuit().unwrap().racers()[0].best_lap);
    assert!(ghost.at(0.0) != ghost.at(5.0));
    assert!(ghost.at(ghost.lap.seconds() + 0.1).is_none());
}

#[test]
fn each_released_file_gives_its_summary_and_pictures_with_no_display() {
    let folder = tempfile::tempdir().unwrap();
    for preset in PRESETS {
        let png = folder.path().join("last.png");
        let mut command = Command::new(env!("CARGO_BIN_EXE_networmrace"));
        let output = command
            .env_remove("DISPLAY")
            .args(["replay", &released(preset), "--json", "--png"])
            .arg(&png)
            .output()
            .unwrap();
        let summary = std::fs::read_to_string(Path::new(&released(preset)).with_extension("json")).unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), summary);
        let colours: std::collections::BTreeSet<_> =
            image::open(png).unwrap().to_rgb8().pixels().map(|pixel| pixel.0).collect();
        assert!(colours.len() > 500, "{preset}");
    }
}
