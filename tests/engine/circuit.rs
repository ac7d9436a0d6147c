//! Checkpoints, laps, weapons, scores and bots in Circuit.

use crate::helpers::*;
use networmrace::engine::bots::{Bots, Level};
use networmrace::engine::circuit::{EventKind, Guidance, Round, Track};
use networmrace::engine::geometry::{Point, Start};
use networmrace::engine::keys::{KeyChange, Keys};
use networmrace::engine::rules::{Preset, Rules};
use networmrace::engine::units::{Angle, Px};
use networmrace::engine::{Mode, Outcome, Setup, Side, Simulation, TrainingResult, WormId};
use networmrace::map::{Files, Library, Map};
use std::sync::Arc;

fn circuit() -> Rules {
    Preset::first_of(Mode::Circuit).rules
}

fn track_of(toml: &str) -> Option<Arc<Track>> {
    Map::new(&Files { toml: format!("name = 'T'\n{toml}"), ..Files::default() }).ok()?.layout().track().cloned()
}

/// A track whose start is at (1500, 900), heading east, on a long straight. The infield is all sand.
fn oval() -> Arc<Track> {
    track_of(
        "verge = 200\nline = [[1500, 900], [2600, 900], [2850, 650], [2600, 400], [500, 400], [250, 650], [500, 900]]",
    )
    .unwrap()
}

fn race(rules: Rules, starts: &[Start]) -> Round {
    Round::with_starts(&free_for_all(rules, starts.len(), 0), &oval(), starts)
}

/// Changes the keys of some worms, and plays `ticks` ticks.
fn hold(round: &mut Round, held: &[(WormId, Keys)], ticks: u32) {
    round.step(&held.iter().map(|&(worm, keys)| KeyChange { worm, keys }).collect::<Vec<_>>());
    for _ in 1..ticks {
        round.step(&[]);
    }
}

/// Drives worm A to a point, slowly and straight, whatever the road does.
fn go_to(round: &mut Round, x: u32, y: u32) {
    while let offset = Point::new(x, y) - round.racer(A).worm.at
        && offset.length() > Px::new(30)
    {
        let worm = round.racer(A).worm;
        let nose = Point::unit(round.racer(A).worm.heading);
        let pedal = if worm.speed() < Px::new(2) && offset.along(nose) > Px::ZERO { Keys::GAS } else { Keys::NONE };
        hold(round, &[(A, Keys::steering(offset.along(nose.across()).0).with(pedal))], 1);
        assert!(round.tick() < 20_000);
    }
}

fn let_bots_race(round: &mut Round, bots: impl IntoIterator<Item = (WormId, Level)>, seed: u64) {
    let mut bots = Bots::new(bots, seed);
    while round.outcome().is_none() {
        round.step(&bots.steer(round));
    }
}

fn guidance(round: &Round) -> Option<Guidance> {
    round.racer(A).guidance(round.track()).map(|(guidance, _)| guidance)
}

/// How many events of that kind `worm` has had.
fn happened(round: &Round, worm: WormId, kind: EventKind) -> usize {
    round.events().iter().filter(|event| (event.worm, event.kind) == (worm, kind)).count()
}

#[test]
fn a_shortcut_is_told_at_once_and_the_lap_counts_only_after_going_back() {
    let mut round = race(circuit(), &[worm_at(1450, 900, EAST)]);
    go_to(&mut round, 1700, 900);
    go_to(&mut round, 1700, 400);
    assert_eq!((guidance(&round) == Some(Guidance::MissedCheckpoint), round.racer(A).passed), (false, 1));
    go_to(&mut round, 1200, 400);
    assert_eq!(
        round.racer(A).guidance(round.track()),
        Some((Guidance::MissedCheckpoint, round.track().gates[1].middle))
    );
    for (x, y) in [(400, 500), (400, 850), (1650, 900)] {
        go_to(&mut round, x, y);
    }
    assert_eq!(round.racer(A).laps_done, 0);
    go_to(&mut round, 2100, 900);
    assert_eq!(guidance(&round), None);
    for (x, y) in [(2700, 800), (2700, 450), (400, 450), (400, 850), (1650, 900)] {
        go_to(&mut round, x, y);
    }
    assert_eq!(round.racer(A).laps_done, 1);
}

#[test]
fn driving_the_wrong_way_is_told_within_half_a_second_and_reversing_is_not() {
    let [turned, reversing] = [(WEST, Keys::GAS), (EAST, Keys::BRAKE)].map(|(heading, keys)| {
        let mut round = race(circuit(), &[worm_at(1450, 900, EAST)]);
        while Point::unit(round.racer(A).worm.heading).along(Point::unit(Angle::degrees(heading))) < Px::ONE * 99 / 100
        {
            hold(&mut round, &[(A, Keys::LEFT)], 1);
        }
        hold(&mut round, &[(A, keys)], 30);
        guidance(&round)
    });
    assert_eq!((turned, reversing), (Some(Guidance::WrongWay), None));
}

#[test]
fn crossing_the_line_back_and_forth_is_no_lap() {
    let mut round = race(circuit(), &[worm_at(1480, 900, EAST)]);
    for _ in 0..5 {
        hold(&mut round, &[(A, Keys::GAS)], 30);
        hold(&mut round, &[(A, Keys::BRAKE)], 90);
    }
    assert_eq!((round.racer(A).passed, round.racer(A).laps_done), (1, 0));
}

/// The time in microseconds that the keys of `script` take for one lap of the oval from `start`.
fn lap_from(start: Start, script: &[Vec<KeyChange>]) -> u32 {
    let mut round = race(Rules { laps: 1, ..circuit() }, &[start]);
    for changes in script {
        round.step(changes);
    }
    round.racer(A).finish.unwrap().micros
}

#[test]
fn a_head_start_of_a_tenth_of_a_pixel_shows_in_the_finish_time() {
    let start = worm_at(1450, 900, EAST);
    let mut round = race(Rules { laps: 1, ..circuit() }, &[start]);
    let mut bots = Bots::new([(A, Level::Easy)], 0);
    let mut script = Vec::new();
    while round.outcome().is_none() {
        script.push(bots.steer(&round));
        round.step(&script[script.len() - 1]);
    }
    let ahead = Start { at: start.at + Point { x: Px::ONE / 10, y: Px::ZERO }, ..start };
    let gained_micros = lap_from(start, &script) - lap_from(ahead, &script);
    assert!((300..600).contains(&gained_micros), "{gained_micros}");
    assert!(
        matches!(round.training_result(), Some(TrainingResult::Raced { total: Some(total), best_lap: Some(lap) }) if total == lap)
    );
}

#[test]
fn a_shot_spins_a_rival_out_and_the_supply_runs_out_until_the_next_lap() {
    let mut round = race(circuit(), &[worm_at(1100, 900, EAST), worm_at(1400, 900, EAST)]);
    hold(&mut round, &[(A, Keys::FIRE)], 120);
    assert_eq!(happened(&round, A, EventKind::Fired), 0, "not on the grid");
    for _ in 0..5 {
        hold(&mut round, &[(A, Keys::NONE), (A, Keys::FIRE)], 25);
    }
    let hits = happened(&round, B, EventKind::ShotBy(A));
    assert_eq!(
        (happened(&round, A, EventKind::Fired), hits, round.racer(A).shots),
        (3, 1, 0),
        "a worm is immune after a hit"
    );
    let mut bots = Bots::new([(A, Level::Hard)], 0);
    while round.racer(A).laps_done == 0 {
        round.step(&bots.steer(&round));
    }
    assert_eq!(round.racer(A).shots, 3);
}

#[test]
fn oil_spares_the_worm_that_drops_it_and_takes_the_grip_of_the_next() {
    let mut round = race(circuit(), &[worm_at(1300, 900, EAST), worm_at(1000, 900, EAST)]);
    hold(&mut round, &[], 120);
    hold(&mut round, &[(A, Keys::OIL.with(Keys::GAS)), (B, Keys::GAS)], 90);
    assert_eq!([A, B].map(|worm| happened(&round, worm, EventKind::SkiddedOnOilOf(A))), [0, 1]);
    let y = round.racer(B).worm.at.y;
    hold(&mut round, &[(B, Keys::LEFT)], 15);
    assert!(y - round.racer(B).worm.at.y < Px::new(6) && round.racer(A).oil == 1);
}

#[test]
fn a_pure_race_has_no_shots_and_no_oil() {
    let mut round = race(Preset::named("pure").unwrap().rules, &[worm_at(1300, 900, EAST), worm_at(1400, 900, EAST)]);
    hold(&mut round, &[], 130);
    hold(&mut round, &[(A, Keys::FIRE), (B, Keys::OIL)], 60);
    assert_eq!(round.events(), []);
}

#[test]
fn stragglers_are_timed_out_and_score_by_how_far_they_came() {
    let starts = [1450, 1400, 1350, 1300].map(|x| worm_at(x, 850 + (1450 - x), EAST));
    let mut round = race(Rules { laps: 1, finish_within_s: 5, ..Preset::named("pure").unwrap().rules }, &starts);
    hold(&mut round, &[(WormId(3), Keys::GONE)], 1);
    let_bots_race(&mut round, [(A, Level::Hard)], 0);
    let finish_s = round.racer(A).finish.unwrap().seconds();
    assert_near((f64::from(round.tick()) / 60.0 - finish_s) as f32, 5.0 + 6.0, 0.02);
    assert!(round.racer(A).passed as usize > round.track().gates.len() + 4, "the finisher drives on");
    assert_eq!(
        (round.racers().iter().map(|racer| racer.points).collect(), round.outcome()),
        (vec![4, 2, 1, 0], Some(Outcome::Won(Side(0))))
    );
    assert_eq!([1, 2, 3].map(|worm| happened(&round, WormId(worm), EventKind::TimedOut)), [1, 1, 0]);
}

#[test]
fn gas_alone_never_sticks_at_a_wall() {
    for map in Library::shipped().pick(Mode::Circuit, &[]) {
        let mut round = Round::new(&free_for_all(circuit(), 1, 0), map.layout().track().unwrap());
        for _ in 0..30 {
            let from = round.racer(A).worm.at;
            hold(&mut round, &[(A, Keys::GAS)], 120);
            assert!(round.racer(A).worm.at.distance(from) > Px::new(20), "{map:?} at {from:?}");
        }
    }
}

#[test]
fn a_smaller_team_is_not_at_a_loss() {
    let setup = Setup { rules: Rules { laps: 1, teams: 2, ..circuit() }, seed: 0, sides: [0, 1, 1].map(Side).into() };
    let mut round = Round::new(&setup, &oval());
    let_bots_race(&mut round, WormId::first(3).zip([Level::Hard, Level::Easy, Level::Easy]), 0);
    assert_eq!(round.racers().iter().map(|racer| racer.points).collect::<Vec<_>>(), [6, 3, 3]);
}

#[test]
fn swapping_the_slots_swaps_the_whole_race_and_rollbacks_change_nothing() {
    let track = oval();
    let setup = free_for_all(Rules { laps: 1, ..circuit() }, 6, 0);
    let reversed: Vec<Start> = track.grid[..6].iter().rev().copied().collect();
    let mut plain = Round::with_starts(&setup, &track, &track.grid[..6]);
    let mut swapped = Round::with_starts(&setup, &track, &reversed);
    let mut bots = Bots::new(WormId::first(6).map(|worm| (worm, Level::Hard)), 1);
    while plain.outcome().is_none() {
        let changes = bots.steer(&plain);
        plain.step(&changes);
        let mut prediction = swapped.predict(&[A]);
        for _ in 0..8 {
            prediction.step(&[KeyChange { worm: A, keys: Keys::from(plain.tick() as u8) }]);
        }
        drop(prediction);
        swapped.step(
            &changes.iter().map(|change| KeyChange { worm: WormId(5 - change.worm.0), ..*change }).collect::<Vec<_>>(),
        );
    }
    let state = |round: &Round, worm: u8| {
        (round.racer(WormId(worm)).worm, round.racer(WormId(worm)).finish, round.racer(WormId(worm)).points)
    };
    assert!((0..6).all(|worm| state(&plain, worm) == state(&swapped, 5 - worm)));
    assert!(
        plain.events().iter().any(|event| matches!(event.kind, EventKind::Bumped(_)))
            && plain.events().len() == swapped.events().len()
    );
}

#[test]
fn on_each_shipped_track_every_bot_finishes_and_the_better_level_is_faster() {
    for map in Library::shipped().pick(Mode::Circuit, &[]) {
        let setup = free_for_all(Rules { laps: 2, ..circuit() }, 6, 7);
        let mut round = Round::new(&setup, map.layout().track().unwrap());
        let_bots_race(&mut round, WormId::first(6).zip(Level::ALL.into_iter().cycle()), 7);
        let [easy, normal, hard] = [0, 1, 2].map(|first| {
            round.racers()[first..].iter().step_by(3).map(|racer| racer.finish.unwrap().micros).sum::<u32>()
        });
        assert!(hard < normal && normal < easy, "{map:?}");
    }
}

/// `SEEDS=2000 cargo test --release --test engine any_valid` is the long run.
#[test]
fn bots_finish_any_valid_track() {
    use rand::{RngExt, SeedableRng};
    let seeds = std::env::var("SEEDS").map_or(24, |text| text.parse().unwrap());
    let mut valid = 0;
    for seed in 0..seeds {
        let mut rng = rand_pcg::Pcg32::seed_from_u64(seed);
        let count = rng.random_range(4..9);
        let width = rng.random_range(40..200);
        let verge = rng.random_range(0..3) * rng.random_range(0..60);
        let points: Vec<[u32; 2]> = (0..count).map(|_| [0; 2].map(|_| rng.random_range(200..1600))).collect();
        let Some(track) = track_of(&format!("width = {width}\nverge = {verge}\nline = {points:?}")) else { continue };
        let mut round =
            Round::new(&free_for_all(Rules { laps: 1, finish_within_s: 120, ..circuit() }, 3, seed), &track);
        let_bots_race(&mut round, WormId::first(3).zip(Level::ALL), seed);
        assert!(
            round.racers().iter().all(|racer| racer.finish.is_some()),
            "seed {seed}: width = {width}\nverge = {verge}\nline = {points:?}"
        );

        valid += 1;
    }

    assert!(valid * 2 > seeds);
}

#[test]
fn there_are_at_most_48_slicks_and_a_race_that_nobody_finishes_ends() {
    let starts: Vec<Start> = (0..8).map(|nth| worm_at(600 + 100 * nth, 900, EAST)).collect();
    let mut round = race(Rules { oil_per_lap: 9, laps: 1, ..circuit() }, &starts);
    let mut most = 0;
    while round.outcome().is_none() {
        let keys = if round.tick().is_multiple_of(2) { Keys::OIL } else { Keys::NONE };
        hold(&mut round, &WormId::first(8).map(|worm| (worm, keys)).collect::<Vec<_>>(), 1);
        most = most.max(round.render_state().slicks.len());
    }
    assert_eq!((most, round.tick() / 60), (48, 60 + round.track().route.length_px() / 50 + 6));
}
