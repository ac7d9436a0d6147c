//! How a worm answers to its keys in Survival.

use crate::helpers::*;
use networmrace::engine::keys::Keys;
use networmrace::engine::rules::{Rules, Style};
use networmrace::engine::survival::Round;
use proptest::prelude::*;

const DOUBLE_TAP: [Keys; 4] = [Keys::RIGHT, Keys::NONE, Keys::RIGHT, Keys::NONE];

fn alone(rules: Rules) -> Round {
    round_from(Rules { field_width_px: 4096, ..rules }, &[worm_at(2000, 1000, EAST)])
}

fn quantum(step_deg: u32, rules: Rules) -> Rules {
    Rules { steering_style: Style::Quantum, turn_step_deg: step_deg, ..rules }
}

fn speed_px_s(round: &Round) -> u32 {
    (round.worm(A).speed().to_f32() * 60.0).round() as u32
}

fn heading_deg(round: &Round) -> i32 {
    round.worm(A).heading.radians().to_degrees().round() as i32
}

#[test]
fn speed_starts_at_the_minimum_and_stays_within_the_limits() {
    let mut round = alone(classic());
    let mut speeds = vec![speed_px_s(&round)];
    for (keys, ticks) in [(Keys::GAS, 15), (Keys::NONE, 30), (Keys::GAS, 60), (Keys::BRAKE, 60)] {
        round.hold(A, keys, ticks);
        speeds.push(speed_px_s(&round));
    }
    assert_eq!(speeds, [96, 156, 156, 240, 96]);
}

#[test]
fn the_turn_rate_is_the_same_at_any_speed() {
    for speed in [20, 500] {
        let mut round = alone(steady(2, speed));
        round.hold(A, Keys::LEFT, 30);
        assert_eq!(heading_deg(&round), -70);
    }
}

#[test]
fn a_tap_shorter_than_a_tick_steers_for_one() {
    let mut round = alone(Rules { turn_rate_deg_s: 600, ..classic() });
    round.press(A, &[Keys::RIGHT, Keys::NONE]);
    round.wait(5);
    assert_eq!(heading_deg(&round), 10);
}

#[test]
fn every_quantum_press_within_a_tick_counts_and_auto_repeat_does_not() {
    let mut round = alone(Rules { acceleration_style: Style::Quantum, ..quantum(15, classic()) });
    round.press(A, &DOUBLE_TAP);
    assert_eq!(heading_deg(&round), 30);
    round.press(A, &[Keys::GAS, Keys::NONE, Keys::GAS, Keys::GAS, Keys::LEFT, Keys::LEFT]);
    round.hold(A, Keys::LEFT, 30);
    assert_eq!((heading_deg(&round), speed_px_s(&round)), (15, 96 + 2 * 36));
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn a_double_tap_on_a_light_cycle_is_a_safe_u_turn(width in 2..=24u32, speed in 10..=600u32) {
        let mut round = alone(quantum(90, steady(width, speed)));
        let ticks_a_width = width * 60 / speed + 8;
        round.wait(4 * ticks_a_width);
        round.press(A, &DOUBLE_TAP);
        round.wait(4 * ticks_a_width);
        prop_assert_eq!((round.hit_by(A), heading_deg(&round).abs()), (None, 180));
    }
}
