//! Races bots on each shipped track, or on a map of your own, and reports how each level does.

use clap::Parser;
use networmrace::engine::bots::{Bots, Level};
use networmrace::engine::circuit::{EventKind, Round};
use networmrace::engine::rules::Preset;
use networmrace::engine::{Setup, Side, Simulation, WormId};
use networmrace::map::{Files, Library, Map};
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[derive(Parser)]
struct Options {
    folder: Option<PathBuf>,
    #[arg(long, default_value_t = 200)]
    seeds: u64,
    #[arg(long, default_value_t = 8)]
    worms: usize,
    #[arg(long, default_value = "circuit")]
    preset: String,
}

/// The totals of one level's races on one track.
#[derive(Default)]
struct RaceStats {
    finishes_s: Vec<f64>,
    best_lap_s: Vec<f64>,
    big_hits: usize,
    shots_taken: usize,
    key_changes: usize,
    ticks: u32,
    thinking: Duration,
    stepping: Duration,
}

impl RaceStats {
    fn race(&mut self, mut round: Round, level: Level, seed: u64) {
        let mut bots = Bots::new(WormId::first(round.racers().len()).map(|worm| (worm, level)), !seed);
        while round.outcome().is_none() {
            let started = Instant::now();
            let changes = bots.steer(&round);
            let thought = Instant::now();
            round.step(&changes);
            self.stepping += thought.elapsed();
            self.thinking += thought - started;
            self.key_changes += changes.len();
        }
        self.ticks += round.tick();
        self.finishes_s.extend(round.racers().iter().filter_map(|racer| Some(racer.finish?.seconds())));
        self.best_lap_s.extend(round.racers().iter().filter_map(|racer| Some(racer.best_lap?.seconds())));
        self.big_hits += round.events().iter().filter(|event| event.kind == EventKind::BigHit).count();
        self.shots_taken += round.events().iter().filter(|event| matches!(event.kind, EventKind::ShotBy(_))).count();
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Options { folder, seeds, worms, preset } = Options::parse();
    let rules = Preset::named(&preset).ok_or("no such preset")?.rules;
    let maps = match folder {
        Some(folder) => vec![Map::new(&Files::read(&folder)?)?],
        None => Library::shipped().pick(rules.mode, &[]),
    };
    println!(
        "| Track | Level | Finished | Mean race, s | Worst | Mean best lap | Big hits, shots taken a race | Key changes/s | Thinking, µs a tick | ns a worm-step |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|");
    for (map, level) in maps.iter().flat_map(|map| Level::ALL.map(|level| (map, level))) {
        let track = map.layout().track().ok_or("that is no track")?;
        let mut stats = RaceStats::default();
        for seed in 0..seeds {
            stats.race(
                Round::new(&Setup { rules, seed, sides: (0..worms as u8).map(Side).collect() }, track),
                level,
                seed,
            );
        }
        let starts = seeds as f64 * worms as f64;
        let worm_ticks = f64::from(stats.ticks) * worms as f64;
        let mean = |all: &[f64]| all.iter().sum::<f64>() / all.len() as f64;
        println!(
            "| {} | {level:?} | {} of {starts} | {:.1} | {:.1} | {:.2} | {:.1}, {:.1} | {:.1} | {} | {:.0} |",
            map.info.name,
            stats.finishes_s.len(),
            mean(&stats.finishes_s),
            stats.finishes_s.iter().fold(0.0, |worst, &seconds| seconds.max(worst)),
            mean(&stats.best_lap_s),
            stats.big_hits as f64 / starts,
            stats.shots_taken as f64 / starts,
            stats.key_changes as f64 * 60.0 / worm_ticks,
            (stats.thinking / stats.ticks).as_micros(),
            stats.stepping.as_nanos() as f64 / worm_ticks,
        );
    }
    Ok(())
}
