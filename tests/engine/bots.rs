//! Survival's bots.

use crate::helpers::*;
use networmrace::engine::bots::{Bots, Level};
use networmrace::engine::rules::{Preset, Rules};
use networmrace::engine::survival::Round;
use networmrace::engine::{Outcome, Side, Simulation, WormId};

fn play(rules: Rules, levels: &[Level], seed: u64) -> Round {
    let mut round = Round::new(&free_for_all(rules, levels.len(), seed)).unwrap();
    let mut bots = Bots::new(WormId::first(levels.len()).zip(levels.iter().copied()), !seed);
    while round.outcome().is_none() {
        round.step(&bots.steer(&round));
    }
    round
}

#[test]
fn each_level_beats_the_one_below_on_every_preset() {
    for preset in Preset::shipped() {
        for pair in [[Level::Hard, Level::Normal], [Level::Normal, Level::Easy]] {
            let wins = (0..20)
                .filter(|&seed| play(preset.rules, &pair, seed).outcome() == Some(Outcome::Won(Side(0))))
                .count();
            assert!(wins >= 14, "{pair:?} on {}: {wins} of 20", preset.name);
        }
    }
}

/// Players on different systems stay in step only if this holds on each. A change of these figures
/// is a change of the rules, and needs a new protocol version. golden.rs pins every mode in the same way.
#[test]
fn a_party_round_comes_out_the_same_everywhere() {
    let mut round = Round::new(&free_for_all(Preset::named("party").unwrap().rules, 16, 7)).unwrap();
    while round.outcome().is_none() {
        let worm = WormId((round.tick() % 16) as u8);
        round.press(worm, &[networmrace::engine::keys::Keys::steering((round.tick() / 7 % 3) as i32 - 1)]);
    }
    assert_eq!((round.tick(), round.checksum()), (394, 11286828291451561094));
}
