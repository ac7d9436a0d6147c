//! Random rounds, checked again by brute force in floating point.

use crate::helpers::*;
use networmrace::engine::geometry::Start;
use networmrace::engine::keys::{KeyChange, Keys};
use networmrace::engine::rules::{Preset, Rules};
use networmrace::engine::survival::Round;
use networmrace::engine::{Simulation, WormId};
use proptest::collection::vec;
use proptest::prelude::*;

type Position = [f64; 2];
const TICKS: u32 = 200;
/// Two worms close in by at most this much between two tested instants.
const OVERLAP_MAX_PX: f64 = 0.65;
/// More than fixed and floating point can differ by.
const ROUNDING_PX: f64 = 0.01;

/// The distance from `point` to the segment between `from` and `to`.
fn distance(point: Position, from: Position, to: Position) -> f64 {
    let along = [to[0] - from[0], to[1] - from[1]];
    let offset = [point[0] - from[0], point[1] - from[1]];
    let part = ((offset[0] * along[0] + offset[1] * along[1]) / (along[0].powi(2) + along[1].powi(2)).max(1e-12))
        .clamp(0.0, 1.0);
    (offset[0] - part * along[0]).hypot(offset[1] - part * along[1])
}

/// How many pieces of `path` end at least `neck_px` behind where the worm is after `tick`.
fn pieces_behind(path: &[Position], tick: usize, neck_px: f64) -> usize {
    let mut pieces = tick;
    let mut behind_px = 0.0;
    while pieces > 0 && behind_px < neck_px {
        behind_px += distance(path[pieces - 1], path[pieces], path[pieces]);
        pieces -= 1;
    }
    pieces
}

/// The room between a worm's rim after `tick` and the walls, the others' trails, and the first `own_pieces` of its own.
fn clearance(rules: &Rules, paths: &[Vec<Position>], worm: usize, tick: usize, own_pieces: usize) -> f64 {
    let at = paths[worm][tick];
    let width = f64::from(rules.worm_width_px);
    let walls = [at[0], at[1], 320.0 - at[0], 180.0 - at[1]].map(|room| room - width / 2.0);
    let trails = paths.iter().enumerate().flat_map(|(owner, path)| {
        let laid = if owner == worm { own_pieces } else { tick };
        path.windows(2).take(laid).map(move |piece| distance(at, piece[0], piece[1]) - width)
    });
    trails.chain(walls).fold(f64::MAX, f64::min)
}

fn changes_at(tick: u32, scripts: &[Vec<i32>]) -> Vec<KeyChange> {
    let change =
        |(worm, script): (WormId, &Vec<i32>)| KeyChange { worm, keys: Keys::steering(script[tick as usize / 10]) };
    WormId::first(scripts.len()).zip(scripts).map(change).collect()
}

/// Plays a round, and returns where each worm was after each tick that it moved in.
fn paths(rules: Rules, starts: &[Start], scripts: &[Vec<i32>]) -> (Vec<Vec<Position>>, Round) {
    let mut round = round_from(rules, starts);
    let mut paths: Vec<Vec<Position>> = starts.iter().map(|start| vec![start.at.to_f32().map(f64::from)]).collect();
    for tick in 0..TICKS {
        let moving: Vec<WormId> = round.worms().iter().filter(|worm| worm.alive).map(|worm| worm.id).collect();
        round.step(&changes_at(tick, scripts));
        for worm in moving {
            paths[worm.index()].push(round.worm(worm).at.to_f32().map(f64::from));
        }
    }
    (paths, round)
}

prop_compose! {
    fn random_round()(
        width in 2..=24u32,
        speed in prop_oneof![10..=120u32, 10..=600u32],
        turn in 1..=720u32,
        worms in vec((20..160u32, 0..360, vec(-1..=1, TICKS as usize / 10)), 1..=6),
    ) -> (Rules, Vec<Start>, Vec<Vec<i32>>) {
        let rules = Rules { turn_rate_deg_s: turn, field_width_px: 320, ..steady(width, speed) };
        let starts = (1..).zip(&worms).map(|(nth, &(y, heading, _))| worm_at(nth * 45, y, heading)).collect();
        (rules, starts, worms.into_iter().map(|(_, _, script)| script).collect())
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn worms_crash_when_they_touch_and_only_then((rules, starts, scripts) in random_round()) {
        let (paths, round) = paths(rules, &starts, &scripts);
        let neck_px = 2.0 * f64::from(rules.worm_width_px);
        let turn_radius_px = f64::from(rules.min_speed_px_s) / f64::from(rules.turn_rate_deg_s).to_radians();
        let is_tight = turn_radius_px < 1.5 * f64::from(rules.worm_width_px);
        for (worm, path) in paths.iter().enumerate() {
            let last_tick = path.len() - 1;
            let crashed = !round.worms()[worm].alive;
            for tick in 1..=last_tick {
                let own_pieces = if is_tight {
                    // A tight curl is already deep in the piece of its trail that leaves its neck. That piece
                    // kills in the next tick, so only the depth of that one overlap has no bound.
                    let ticks_to_kill = if crashed && tick == last_tick { 2 } else { 1 };
                    pieces_behind(path, tick.saturating_sub(ticks_to_kill), neck_px + ROUNDING_PX)
                } else {
                    pieces_behind(path, tick, neck_px - ROUNDING_PX)
                };
                let room = clearance(&rules, &paths, worm, tick, own_pieces);
                prop_assert!(room > -OVERLAP_MAX_PX, "worm {worm} is {room} px in at tick {tick}");
            }
            let room =
                clearance(&rules, &paths, worm, last_tick, pieces_behind(path, last_tick, neck_px - ROUNDING_PX));
            prop_assert!(!crashed || room < ROUNDING_PX, "worm {worm} crashed {room} px clear");
        }
    }

    #[test]
    fn the_order_of_the_worms_decides_nothing((rules, mut starts, mut scripts) in random_round()) {
        let (forward, _) = paths(rules, &starts, &scripts);
        starts.reverse();
        scripts.reverse();
        let (mut backward, _) = paths(rules, &starts, &scripts);
        backward.reverse();
        prop_assert_eq!(forward, backward);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_rollback_on_every_tick_changes_nothing(seed: u64, scripts in vec(vec(-1..=1, 62), 6)) {
        let rules = Rules { power_up_every_s: 1, field_width_px: 640, ..Preset::named("party").unwrap().rules };
        let mut plain = Round::new(&free_for_all(rules, 6, seed)).unwrap();
        let mut rolled = plain.clone();
        for tick in 0..600 {
            let mut prediction = rolled.predict(&[A, B]);
            for ahead in 0..12 {
                prediction.step(&changes_at((tick * 7 + ahead) % 600, &scripts));
            }
            drop(prediction);
            prop_assert_eq!(plain.step(&changes_at(tick, &scripts)), rolled.step(&changes_at(tick, &scripts)));
            prop_assert_eq!(
                (plain.checksum(), plain.render_state(), plain.events()),
                (rolled.checksum(), rolled.render_state(), rolled.events())
            );
        }
        prop_assert!(WormId::first(6).all(|worm| plain.trails().of(worm) == rolled.trails().of(worm)));
    }
}

#[test]
fn in_a_prediction_a_rival_never_crashes_and_your_worm_waits_at_the_contact() {
    let mut round = round_from(classic(), &[worm_at(20, 100, WEST), worm_at(20, 300, WEST)]);
    let mut prediction = round.predict(&[A]);
    for _ in 0..30 {
        prediction.step(&[]);
    }
    assert_near(prediction.worm(A).at.x.to_f32(), 3.0, 0.1);
    assert!(prediction.worm(B).alive && prediction.events().is_empty() && prediction.outcome().is_none());
}
