//! Duels between Arena's bots, over the shipped arenas in turn and from both seats.

use clap::Parser;
use networmrace::engine::arena::Round;
use networmrace::engine::bots::{Bots, Level};
use networmrace::engine::rules::Preset;
use networmrace::engine::{Mode, Outcome, Setup, Side, Simulation, WormId};
use networmrace::map::Library;

#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 200)]
    duels: u64,
    #[arg(long, default_value_t = 0)]
    first_seed: u64,
}

fn main() {
    let Options { duels, first_seed } = Options::parse();
    let maps = Library::shipped().pick(Mode::Arena, &[]);
    println!("| Duel | Won | Lost | Drawn | Kills to deaths | Mean length |\n|---|---|---|---|---|---|");
    for [better, worse] in [[Level::Hard, Level::Normal], [Level::Normal, Level::Easy]] {
        let mut won = 0;
        let mut lost = 0;
        let mut drawn = 0;
        let mut kills = 0;
        let mut deaths = 0;
        let mut ticks = 0;
        for seed in first_seed..first_seed + duels {
            let map = maps[seed as usize / 2 % maps.len()].for_round(seed);
            let seat = seed as u8 % 2;
            let setup = Setup { rules: Preset::first_of(Mode::Arena).rules, seed, sides: vec![Side(0), Side(1)] };
            let mut round = Round::new(&setup, map.layout().arena().expect("it is an arena"));
            let mut bots = Bots::new([(WormId(seat), better), (WormId(1 - seat), worse)], !seed);
            while round.outcome().is_none() {
                round.step(&bots.steer(&round));
            }
            match round.outcome() {
                Some(Outcome::Won(side)) if side == Side(seat) => won += 1,
                Some(Outcome::Won(_)) => lost += 1,
                _ => drawn += 1,
            }
            kills += round.kills_of(Side(seat));
            deaths += round.kills_of(Side(1 - seat));
            ticks += u64::from(round.tick());
        }

        println!(
            "| {better:?} against {worse:?} | {won} | {lost} | {drawn} | {kills} to {deaths} | {} s |",
            ticks / 60 / duels
        );
    }
}
