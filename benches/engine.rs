//! The cost of a step, of the bots, and of a late join. Run with `cargo bench --bench engine`.

use networmrace::engine::bots::{Bots, Level};
use networmrace::engine::keys::KeyChange;
use networmrace::engine::rules::{Preset, Rules};
use networmrace::engine::survival::Round;
use networmrace::engine::{Setup, Side, Simulation, WormId};
use std::time::{Duration, Instant};

const REPEATS: usize = 7;

/// A round as bots played it.
struct BotRound {
    setup: Setup,
    ticks: Vec<Vec<KeyChange>>,
    /// The bots' time in each tick that every worm was still alive in.
    thinking: Vec<Duration>,
}

fn record(rules: Rules, worms: usize, seed: u64) -> BotRound {
    let setup = Setup { rules, seed, sides: (0..worms as u8).map(Side).collect() };
    let mut round = Round::new(&setup).expect("there is room");
    let mut bots = Bots::new(WormId::first(worms).map(|worm| (worm, Level::Hard)), !seed);
    let mut ticks = Vec::new();
    let mut thinking = Vec::new();
    while round.outcome().is_none() {
        let started = Instant::now();
        ticks.push(bots.steer(&round));
        if round.worms().iter().all(|worm| worm.alive) {
            thinking.push(started.elapsed());
        }
        round.step(&ticks[ticks.len() - 1]);
    }
    BotRound { setup, ticks, thinking }
}

/// The cost of one quarter of a round. A worm-step is one tick of one living worm.
#[derive(Clone, Copy)]
struct Quarter {
    time: Duration,
    worm_steps: usize,
}

/// Times each quarter of the round's worm-steps. Each time is the best of a few runs, since timing is noisy.
fn replay(recording: &BotRound) -> [Quarter; 4] {
    let fresh = || Round::new(&recording.setup).expect("there is room");
    let mut round = fresh();
    let mut total = 0;
    let mut steps_before = vec![0];
    for changes in &recording.ticks {
        total += round.worms().iter().filter(|worm| worm.alive).count();
        steps_before.push(total);
        round.step(changes);
    }
    let first_tick = |quarter: usize| steps_before.partition_point(|&steps| steps < total * quarter / 4);
    let mut quarters = [0, 1, 2, 3].map(|index| Quarter {
        time: Duration::MAX,
        worm_steps: steps_before[first_tick(index + 1)] - steps_before[first_tick(index)],
    });
    for _ in 0..REPEATS {
        let mut round = fresh();
        for (index, quarter) in quarters.iter_mut().enumerate() {
            let started = Instant::now();
            for changes in &recording.ticks[first_tick(index)..first_tick(index + 1)] {
                round.step(changes);
            }
            quarter.time = quarter.time.min(started.elapsed());
        }
    }
    quarters
}

fn main() {
    println!(
        "| Preset | Worms | ns a worm-step, empty field | crowded | Whole round replayed | Hard bots a tick, mean | p99 |"
    );
    println!("|---|---|---|---|---|---|---|");
    for (name, worms, rounds) in
        [("classic", 2, 20), ("classic", 8, 8), ("classic", 64, 2), ("party", 8, 8), ("cycles", 8, 8)]
    {
        let rules = Preset::named(name).expect("it is shipped").rules;
        let recordings: Vec<BotRound> = (0..rounds).map(|seed| record(rules, worms, seed)).collect();
        let quarters: Vec<_> = recordings.iter().map(replay).collect();
        let ns_a_step = |quarter: usize| {
            let time: Duration = quarters.iter().map(|round| round[quarter].time).sum();
            let worm_steps: usize = quarters.iter().map(|round| round[quarter].worm_steps).sum();
            time.as_nanos() / worm_steps as u128
        };
        let whole = quarters.iter().flatten().map(|quarter| quarter.time).sum::<Duration>() / rounds as u32;
        let mut thinking: Vec<Duration> = recordings.iter().flat_map(|recording| recording.thinking.clone()).collect();
        thinking.sort();
        let mean = thinking.iter().sum::<Duration>() / thinking.len() as u32;
        let p99 = thinking[thinking.len() * 99 / 100];
        println!("| {name} | {worms} | {} | {} | {whole:.1?} | {mean:.1?} | {p99:.1?} |", ns_a_step(0), ns_a_step(3));
    }
}
