//! Points and outcomes in Survival.

use crate::helpers::*;
use networmrace::engine::rules::Rules;
use networmrace::engine::survival::{Round, Tuning};
use networmrace::engine::{Goal, Outcome, Setup, Side, Simulation};

/// Plays a round in which each worm hits the east wall after its run. Returns the outcome and each worm's points.
fn race(sides: &[u8], runs_px: &[u32]) -> (Option<Outcome>, Vec<u32>) {
    let starts: Vec<_> = (1..).zip(runs_px).map(|(lane, run)| worm_at(960 - run, lane * 50, EAST)).collect();
    let setup = Setup { rules: classic(), seed: 0, sides: sides.iter().copied().map(Side).collect() };
    let mut round = Round::with_starts(&setup, Tuning::new(&setup), &starts);
    round.finish();
    (round.outcome(), round.worms().iter().map(|worm| worm.points).collect())
}

#[test]
fn a_worm_scores_one_for_each_opponent_outlived() {
    assert_eq!(race(&[0, 1, 2, 3], &[200, 400, 100, 300]), (Some(Outcome::Won(Side(1))), vec![1, 3, 0, 2]));
}

#[test]
fn a_dead_heat_scores_alike_and_nobody_wins() {
    assert_eq!(race(&[0, 1, 2], &[200, 100, 200]), (Some(Outcome::Draw), vec![1, 0, 1]));
}

#[test]
fn the_last_team_with_a_living_worm_takes_the_round() {
    assert_eq!(race(&[0, 0, 1, 1], &[100, 400, 200, 300]), (Some(Outcome::Won(Side(0))), vec![1, 1, 0, 0]));
}

#[test]
fn training_runs_until_the_crash() {
    assert_eq!(race(&[0], &[500]), (Some(Outcome::TrainingOver), vec![0]));
}

#[test]
fn the_target_is_ten_for_each_opponent_unless_set() {
    let set = Rules { target_score: 7, ..classic() };
    let single = Rules { single_round: true, ..classic() };
    assert_eq!(
        [classic().goal(4, 0), set.goal(4, 0), set.goal(1, 0), single.goal(4, 0)],
        [Goal::Points(30), Goal::Points(7), Goal::Rounds(1), Goal::Rounds(1)]
    );
}
