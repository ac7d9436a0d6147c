//! Survival's power-ups.

use crate::helpers::*;
use networmrace::engine::bots::{Bots, Level};
use networmrace::engine::geometry::{Point, Start};
use networmrace::engine::keys::Keys;
use networmrace::engine::rules::{Frequency, Preset, Rules};
use networmrace::engine::survival::{DROP_RADIUS, Hit, PowerUp, Round};
use networmrace::engine::units::Px;
use networmrace::engine::{Simulation, WormId};

/// A round without random drops, in which A takes `power_ups` on the first tick.
fn taking(power_ups: &[PowerUp], starts: &[Start]) -> Round {
    let rules = Rules {
        power_up_every_s: 30,
        frequencies: [Frequency::Off; PowerUp::ALL.len()],
        field_width_px: 2000,
        ..classic()
    };
    let mut round = round_from(rules, starts);
    for &power_up in power_ups {
        round.drop_power_up(power_up, starts[0].at);
    }
    round.wait(1);
    round
}

/// A round a second after A took `power_ups`, with A and B running side by side.
fn abreast(power_ups: &[PowerUp]) -> Round {
    let mut round = taking(power_ups, &[worm_at(100, 300, EAST), worm_at(100, 700, EAST)]);
    round.wait(60);
    round
}

fn speeds_and_widths(round: &Round) -> [(u32, i32); 2] {
    [A, B].map(|id| ((round.worm(id).speed().to_f32() * 60.0).round() as u32, (round.worm(id).radius * 2).floor()))
}

#[test]
fn speed_and_width_change_for_the_right_worms_and_then_wear_off() {
    use PowerUp::*;
    let plain = (96, 6);
    let cases: [(&[PowerUp], _); 9] = [
        (&[Sprint], [(163, 6), plain]),
        (&[Stroll], [(53, 6), plain]),
        (&[Slim], [(96, 3), plain]),
        (&[Rush], [plain, (163, 6)]),
        (&[Glue], [plain, (53, 6)]),
        (&[Bloat], [plain, (96, 12)]),
        (&[Sprint, Stroll], [plain, plain]),
        (&[Sprint, Sprint], [(221, 6), plain]),
        (&[Bloat, Bloat, Bloat, Bloat], [plain, (96, 18)]),
    ];
    for (power_ups, expected) in cases {
        let mut round = abreast(power_ups);
        assert_eq!(speeds_and_widths(&round), expected, "{power_ups:?}");
        round.wait(600);
        assert_eq!(
            (speeds_and_widths(&round), round.hit_by(A), round.hit_by(B)),
            ([plain, plain], None, None),
            "{power_ups:?}"
        );
    }
}

#[test]
fn mirror_reverses_and_corners_squares_the_others_steering() {
    for (power_ups, degrees) in
        [(&[PowerUp::Mirror][..], 70.0), (&[PowerUp::Mirror; 2], 70.0), (&[PowerUp::Corners], -90.0)]
    {
        let mut round = abreast(power_ups);
        round.hold(B, Keys::LEFT, 30);
        assert_near(round.worm(B).heading.radians().to_degrees(), degrees, 0.01);
    }
}

#[test]
fn swap_lends_each_worm_another_colour_for_a_while() {
    let mut round = abreast(&[PowerUp::Swap]);
    assert_eq!([round.worm(A).colour_of, round.worm(B).colour_of], [B, A]);
    round.wait(360);
    assert_eq!([round.worm(A).colour_of, round.worm(B).colour_of], [A, B]);
}

#[test]
fn an_erased_trail_no_longer_kills() {
    let mut round = taking(&[], &[worm_at(100, 300, EAST), worm_at(150, 50, SOUTH)]);
    round.drop_power_up(PowerUp::Erase, Point::new(250, 300));
    round.wait(300);
    assert_eq!((round.erasures(), round.hit_by(B)), (1, None));
}

#[test]
fn a_ghost_stays_one_until_it_is_clear_of_the_trail() {
    // The ghost's 5 s end after 480 px; B's trail is crossed just before, at, and just after that.
    for trail_x in (560..=610).step_by(5) {
        let mut round = taking(&[PowerUp::Ghost], &[worm_at(100, 300, EAST), worm_at(trail_x, 100, SOUTH)]);
        round.wait(400);
        assert!(round.worm(A).alive && !round.worm(A).is_ghost(), "{trail_x}");
    }
}

#[test]
fn a_ghost_that_curves_towards_a_trail_or_meets_another_has_time_to_react() {
    // A runs beside B's trail, and turns into it just before its five seconds end.
    let mut round = taking(&[PowerUp::Ghost], &[worm_at(100, 300, EAST), worm_at(300, 312, EAST)]);
    round.wait(297);
    round.hold(A, Keys::RIGHT, 40);
    assert!(round.worm(A).alive && round.worm(A).at.y > Px::new(312));

    let mut round = taking(&[], &[worm_at(100, 300, EAST), worm_at(1070, 300, WEST)]);
    for worm in [A, B] {
        round.drop_power_up(PowerUp::Ghost, round.worm(worm).at);
    }
    round.wait(340);
    assert_eq!([round.hit_by(A), round.hit_by(B)], [None, None]);
}

#[test]
fn wrap_runs_out_before_the_walls_close_in() {
    let mut round = round_from(
        Rules { walls_close_after_s: 10, power_up_every_s: 30, ..steady(6, 10) },
        &[worm_at(100, 300, EAST), worm_at(100, 200, EAST)],
    );
    round.drop_power_up(PowerUp::Wrap, round.worm(A).at);
    round.drop_power_up(PowerUp::Wrap, Point::new(500, 300));
    round.wait(419);
    assert!(round.worm(B).wraps() && round.drops().is_empty());
    round.wait(2);
    assert!(!round.worm(B).wraps());
}

#[test]
fn a_worm_beside_a_wall_or_trail_grows_only_as_far_as_it_fits() {
    for starts in [[worm_at(100, 300, EAST), worm_at(100, 5, EAST)], [worm_at(200, 300, EAST), worm_at(170, 308, EAST)]]
    {
        let mut round = taking(&[PowerUp::Bloat, PowerUp::Sprint], &starts);
        round.wait(300);
        assert!(round.worm(B).alive && round.worm(B).radius > Px::new(3));
    }
}

#[test]
fn wrapping_walls_let_a_worm_through_and_never_shut_on_it() {
    for start_x in [1900, 1040, 1030, 1010] {
        let mut round = taking(&[PowerUp::Wrap], &[worm_at(start_x, 300, EAST)]);
        round.wait(700);
        assert!(round.worm(A).alive && round.worm(A).at.x < Px::new(1100), "{start_x}");
        round.finish();
        assert!(matches!(round.hit_by(A), Some(Hit::Wall | Hit::OwnTrail)));
    }
}

#[test]
fn worms_that_reach_a_power_up_together_both_get_it() {
    let mut round = taking(&[], &[worm_at(100, 290, EAST), worm_at(100, 310, EAST)]);
    round.drop_power_up(PowerUp::Slim, Point::new(200, 300));
    round.wait(120);
    assert_eq!(speeds_and_widths(&round), [(96, 3), (96, 3)]);
}

#[test]
fn power_ups_appear_on_free_ground_and_only_those_switched_on() {
    let mut rules = Rules { power_up_every_s: 1, ..Preset::named("party").unwrap().rules };
    rules.frequencies[..6].fill(Frequency::Off);
    let mut seen = 0;
    for seed in 0..8 {
        let mut round = Round::new(&free_for_all(rules, 8, seed)).unwrap();
        let mut bots = Bots::new(WormId::first(8).map(|worm| (worm, Level::Normal)), seed);
        while round.outcome().is_none() {
            round.step(&bots.steer(&round));
            for drop in round.drops().iter().filter(|drop| drop.since == round.tick()) {
                assert!(!round.trails().touch(drop.at, DROP_RADIUS, None) && drop.power_up as usize >= 6);
                seen += 1;
            }
        }
    }
    assert!(seen > 50, "{seen}");
}

#[test]
fn blast_opens_one_trail_ahead_and_a_prediction_of_it_is_rolled_back() {
    let rules = Rules { power_up_every_s: 30, ..steady(6, 96) };
    let mut round = round_from(rules, &[worm_at(100, 200, EAST), worm_at(300, 170, SOUTH), worm_at(400, 170, SOUTH)]);
    round.drop_power_up(PowerUp::Blast, Point::new(130, 200));
    round.wait(80);
    let mut prediction = round.predict(&[A]);
    for _ in 0..60 {
        prediction.step(&[]);
    }
    assert!(prediction.worm(A).alive && prediction.trails().blasted().len() > 0);
    drop(prediction);
    assert!(round.trails().touch(Point::new(300, 200), Px::ONE, None));
    round.wait(120);
    let gone = [170, 185, 194, 215, 235].map(|y| !round.trails().touch(Point::new(300, y), Px::ONE, None));
    assert_eq!((gone, round.hit_by(A)), ([false, true, true, true, false], Some(Hit::Trail(WormId(2)))));
}

#[test]
fn at_most_12_power_ups_lie_on_the_field() {
    let party = Preset::named("party").unwrap().rules;
    let rules = Rules {
        power_up_every_s: 1,
        field_width_px: 4096,
        start_area_percent: 10,
        min_speed_px_s: 10,
        max_speed_px_s: 10,
        ..party
    };
    let mut round = Round::new(&free_for_all(rules, 1, 0)).unwrap();
    for _ in 0..3000 {
        round.step(&[]);
    }
    assert_eq!(round.drops().len(), 12);
}
