//! Where worms start in Survival, and rules that leave them no room.

use crate::helpers::*;
use networmrace::engine::geometry::{Point, Rect};
use networmrace::engine::rules::{Rules, Unplayable};
use networmrace::engine::survival::Round;
use proptest::prelude::*;

#[test]
fn in_a_full_room_every_worm_survives_two_seconds() {
    // SEEDS=10000 is the long run.
    let seeds = std::env::var("SEEDS").map_or(150, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let mut round = Round::new(&free_for_all(Rules::default(), 64, seed)).unwrap();
        round.wait(120);
        assert_eq!(round.events(), [], "seed {seed}");
    }
}

#[test]
fn rules_without_room_are_refused_with_the_cause() {
    assert_eq!(
        Rules { field_width_px: 320, ..steady(6, 600) }.check(2),
        Err(Unplayable::FieldTooSmall { run_px: 1210 })
    );
    assert_eq!(
        Rules { start_area_percent: 10, ..classic() }.check(20),
        Err(Unplayable::StartAreaTooSmall { worms: 20, room_for: 10 })
    );
    assert_eq!(
        Rules { max_speed_px_s: 50, ..classic() }.check(2),
        Err(Unplayable::SpeedsCrossed { min_px_s: 96, max_px_s: 50 })
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_rules_that_are_accepted_give_safe_starts_in_the_start_area(
        seed: u64,
        worms in 1..=40usize,
        width in 2..=24u32,
        speed in 10..=600u32,
        field in 320..=4096u32,
        area in 10..=100u32,
    ) {
        let rules = Rules { field_width_px: field, start_area_percent: area, ..steady(width, speed) };
        let round = Round::new(&free_for_all(rules, worms, seed));
        prop_assert_eq!(round.as_ref().err().cloned(), rules.check(worms).err());
        if let Ok(mut round) = round {
            let part = |percent: u32| Point {
                x: round.field().x.scaled(percent.into(), 200),
                y: round.field().y.scaled(percent.into(), 200),
            };
            let start_area =
                Rect { min: part(100 - area), max: part(100 + area) }.grown(networmrace::engine::units::Px(2));
            prop_assert!(round.worms().iter().all(|worm| start_area.contains(worm.at)));
            round.wait(120);
            prop_assert_eq!(round.events(), []);
        }
    }
}
