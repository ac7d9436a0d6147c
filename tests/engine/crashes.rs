//! When a worm crashes in Survival, and into what.

use crate::helpers::*;
use networmrace::engine::keys::Keys;
use networmrace::engine::rules::{Preset, Rules};
use networmrace::engine::survival::{Event, Hit};
use networmrace::engine::units::Px;
use networmrace::engine::{Outcome, Side, Simulation};
use proptest::prelude::*;

#[test]
fn a_worm_that_crosses_a_trail_loses_and_is_told_whose() {
    let mut round = round_from(classic(), &[worm_at(100, 200, EAST), worm_at(150, 50, SOUTH)]);
    round.finish();
    assert_eq!((round.outcome(), round.hit_by(B)), (Some(Outcome::Won(Side(0))), Some(Hit::Trail(A))));
    assert_near(round.worm(B).at.y.to_f32(), 194.0, 0.1);
}

#[test]
fn a_shallow_hit_on_a_wall_is_marked_at_the_contact() {
    let mut round = round_from(classic(), &[worm_at(100, 10, -1)]);
    round.finish();
    let [Event::Crashed { at, hit: Hit::Wall, .. }] = round.events() else { panic!("{:?}", round.events()) };
    assert_near(at.x.to_f32(), 100.0 + 7.0 / 1f32.to_radians().tan(), 1.0);
    assert_eq!(at.y, Px::ZERO);
}

#[test]
fn within_one_tick_the_second_to_a_crossing_crashes() {
    let mut round = round_from(steady(2, 600), &[worm_at(99, 200, EAST), worm_at(200, 92, SOUTH)]);
    round.wait(11);
    assert_eq!((round.hit_by(A), round.hit_by(B)), (None, Some(Hit::Trail(A))));
}

#[test]
fn crossing_the_middle_of_any_gap_square_on_is_safe() {
    let kurve = Rules { field_width_px: 4096, ..Preset::named("kurve").unwrap().rules };
    let mut alone = round_from(kurve, &[worm_at(100, 2280, EAST)]);
    alone.wait(1200);
    let marks = alone.trails().of(A);
    let gaps: Vec<_> =
        marks.windows(2).map(|pair| (pair[0].path.to.x, pair[1].path.from.x)).filter(|(a, b)| a != b).collect();
    assert!(gaps.len() >= 5);
    for (from, to) in gaps {
        assert!((2.3..=4.4).contains(&((to - from).to_f32() / 6.0 - 1.0)), "{from:?} to {to:?}");
        let mut round =
            round_from(kurve, &[worm_at(100, 2280, EAST), worm_at(((from + to) / 2).floor() as u32, 20, SOUTH)]);
        round.finish();
        assert_eq!(round.hit_by(B), Some(Hit::Wall));
    }
}

#[test]
fn closing_walls_end_a_round_that_would_stall() {
    let rules = Rules { walls_close_after_s: 10, ..steady(6, 10) };
    let mut round = round_from(rules, &[worm_at(200, 100, EAST), worm_at(200, 250, EAST)]);
    round.finish();
    // 270 px in 45 s is 6 px/s, and the wall meets the worm's rim after 97 px.
    assert_eq!((round.hit_by(A), round.tick()), (Some(Hit::Wall), 600 + 971));
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_mirrored_head_on_is_a_draw(width in 2..=24u32, speed in 10..=600u32, apart in 30..130u32, slant in -60..=60) {
        let mut round =
            round_from(steady(width, speed), &[worm_at(400, 270, slant), worm_at(400 + apart, 270, WEST - slant)]);
        round.finish();
        prop_assert_eq!(
            (round.outcome(), round.hit_by(A), round.hit_by(B)),
            (Some(Outcome::Draw), Some(Hit::Head(B)), Some(Hit::Head(A)))
        );
    }

    #[test]
    fn a_wiggling_worm_never_dies_on_its_neck(
        width in 2..=24u32,
        speed in 10..=600u32,
        turn in 1..=720u32,
        beat in 1..8u32,
    ) {
        let mut round = round_from(
            Rules { turn_rate_deg_s: turn, field_width_px: 4096, ..steady(width, speed) },
            &[worm_at(2000, 1150, EAST)],
        );
        for _ in 0..50 / beat {
            round.hold(A, Keys::LEFT, beat);
            round.hold(A, Keys::RIGHT, beat);
        }
        prop_assert_eq!(round.hit_by(A), None);
    }

    #[test]
    fn a_held_turn_dies_on_closing_the_circle(width in 2..=24u32, speed in 10..=600u32, turn in 90..=720u32) {
        let mut round = round_from(
            Rules { turn_rate_deg_s: turn, field_width_px: 4096, ..steady(width, speed) },
            &[worm_at(2000, 1000, EAST)],
        );
        round.hold(A, Keys::RIGHT, 1);
        round.finish();
        let circle_ticks = 360 * 60 / turn;
        let neck_ticks = 2 * width * 60 / speed;
        prop_assert_eq!(round.hit_by(A), Some(Hit::OwnTrail));
        prop_assert!((neck_ticks..=circle_ticks.max(neck_ticks) + 3).contains(&round.tick()));
    }

    #[test]
    fn a_fast_thin_worm_never_jumps_a_diagonal_trail(x in 200..300u32, slant in 20..70) {
        let mut round = round_from(
            Rules { field_width_px: 4096, ..steady(2, 600) },
            &[worm_at(100, 100, slant), worm_at(x, 1500, NORTH)],
        );
        round.wait(150);
        prop_assert_eq!(round.hit_by(B), Some(Hit::Trail(A)));
    }
}
