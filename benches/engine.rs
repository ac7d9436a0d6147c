//! The cost of a step, of the bots, and of a late join. Run with `cargo bench --bench engine`.

use networmrace::engine::bots::{Bots, Level};
use networmrace::engine::keys::KeyChange;
use networmrace::engine::rules::{Preset, Rules};
use networmrace::engine::survival::Round;
use networmrace::engine::{Setup, Side, Simulation, WormId};
use std::time::{Duration, Instant};

const REPEATS: usize = 7;

/// A round as bots played it.
struct Recording {
    setup: Setup,
    ticks: Vec<Vec<KeyChange>>,
    thinking: Vec<Duration>,
}

fn record(rules: Rules, worms: usize, seed: u64) -> Recording {
    let setup = Setup { rules, seed, sides: (0..worms as u8).map(Side).collect() };
    let mut round = Round::new(&setup).expect("there is room");
    let mut bots = Bots::new(WormId::first(worms).map(|worm| (worm, Level::Hard)), !seed);
    let (mut ticks, mut thinking) = (Vec::new(), Vec::new());
    while round.outcome().is_none() {
        let started = Instant::now();
        ticks.push(bots.steer(&round));
        thinking.extend(round.worms().iter().all(|worm| worm.alive).then(|| started.elapsed()));
        round.step(&ticks[ticks.len() - 1]);
    }
    Recording { setup, ticks, thinking }
}

/// The time and the worm-steps of each quarter of the round's worm-steps. Each is the best of a few
/// runs, since these machines are noisy.
fn replay(recording: &Recording) -> [(Duration, usize); 4] {
    let fresh = || Round::new(&recording.setup).expect("there is room");
    let (mut round, mut total) = (fresh(), 0);
    let steps_after = recording.ticks.iter().map(|changes| {
        total += round.worms().iter().filter(|worm| worm.alive).count();
        round.step(changes);
        total
    });
    let steps: Vec<usize> = std::iter::once(0).chain(steps_after).collect();
    let bound = |quarter: usize| steps.partition_point(|&steps| steps < total * quarter / 4);
    let mut best = [0, 1, 2, 3].map(|quarter| (Duration::MAX, steps[bound(quarter + 1)] - steps[bound(quarter)]));
    for _ in 0..REPEATS {
        let mut round = fresh();
        for (quarter, (best, _)) in best.iter_mut().enumerate() {
            let started = Instant::now();
            recording.ticks[bound(quarter)..bound(quarter + 1)].iter().for_each(|changes| _ = round.step(changes));
            *best = started.elapsed().min(*best);
        }
    }
    best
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
        let recordings: Vec<Recording> = (0..rounds).map(|seed| record(rules, worms, seed)).collect();
        let quarters: Vec<_> = recordings.iter().map(replay).collect();
        let ns_a_step = |quarter: usize| {
            let (time, steps): (Vec<Duration>, Vec<usize>) = quarters.iter().map(|quarters| quarters[quarter]).unzip();
            time.iter().sum::<Duration>().as_nanos() / steps.iter().sum::<usize>() as u128
        };
        let whole = quarters.iter().flatten().map(|(time, _)| *time).sum::<Duration>() / rounds as u32;
        let mut thinking: Vec<Duration> = recordings.iter().flat_map(|recording| recording.thinking.clone()).collect();
        thinking.sort();
        let (mean, p99) =
            (thinking.iter().sum::<Duration>() / thinking.len() as u32, thinking[thinking.len() * 99 / 100]);
        println!("| {name} | {worms} | {} | {} | {whole:.1?} | {mean:.1?} | {p99:.1?} |", ns_a_step(0), ns_a_step(3));
    }
}
