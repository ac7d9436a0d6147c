//! Arena's rules and bots.

use crate::helpers::*;
use networmrace::engine::arena::{Blocks, EventKind, Fighter, FloorPlan, Life, PickUp, Round, Weapon, generate};
use networmrace::engine::bots::{Bots, Level};
use networmrace::engine::driving::{CollisionMap, RADIUS};
use networmrace::engine::geometry::Start;
use networmrace::engine::keys::{KeyChange, Keys};
use networmrace::engine::rules::{Preset, Rules};
use networmrace::engine::{Mode, Outcome, Setup, Side, Simulation, WormId};
use networmrace::map::Library;
use proptest::collection::vec;
use proptest::prelude::*;
use std::sync::Arc;

const C: WormId = WormId(2);

fn arena() -> Rules {
    Preset::first_of(Mode::Arena).rules
}

/// An arena whose top row is `row`, with its middles at y = 24. A wall runs below it, open at the right end.
fn plan(row: &str) -> Arc<FloorPlan> {
    Arc::new(FloorPlan::read(&format!("{row:.<20}\n{:#<19}.\n{}", "", "....................\n".repeat(5))).unwrap())
}

fn fight(row: &str, starts: &[Start]) -> Round {
    Round::with_starts(&free_for_all(arena(), starts.len(), 0), &plan(row), starts)
}

/// Changes the keys of some worms, and plays `ticks` ticks.
fn hold(round: &mut Round, held: &[(WormId, Keys)], ticks: u32) {
    round.step(&held.iter().map(|&(worm, keys)| KeyChange { worm, keys }).collect::<Vec<_>>());
    for _ in 1..ticks {
        round.step(&[]);
    }
}

fn tap_fire(round: &mut Round, ticks: u32) {
    hold(round, &[(A, Keys::FIRE), (A, Keys::NONE)], ticks);
}

fn play_out(round: &mut Round, levels: &[Level], seed: u64, mut watch: impl FnMut(&Round)) {
    let mut bots = Bots::new(WormId::first(levels.len()).zip(levels.iter().copied()), !seed);
    while round.outcome().is_none() {
        round.step(&bots.steer(round));
        watch(round);
    }
}

#[test]
fn five_hits_kill_and_the_worm_comes_back_hidden_and_protected_until_it_fires() {
    let mut round = fight("", &[worm_at(24, 24, EAST), worm_at(200, 24, WEST)]);
    hold(&mut round, &[(A, Keys::FIRE)], 4 * 18 + 25);
    assert!(matches!(round.fighter(B).life, Life::Dead { .. }) && round.worm_state(A).points == 1);
    hold(&mut round, &[(A, Keys::NONE)], 150);
    let back = *round.fighter(B);
    assert!(
        back.health == 100
            && back.protected_until > round.tick()
            && !round.blocks().is_in_sight(round.fighter(A).worm.at, back.worm.at)
    );
    hold(&mut round, &[(B, Keys::FIRE)], 1);
    assert_eq!(round.fighter(B).protected_until, 0);
}

#[test]
fn a_mirrored_duel_kills_both_in_one_tick() {
    let mut round = fight("", &[worm_at(300, 24, EAST), worm_at(500, 24, WEST)]);
    hold(&mut round, &[(A, Keys::FIRE), (B, Keys::FIRE)], 120);
    let kills: Vec<_> = round.events().iter().filter(|event| matches!(event.kind, EventKind::Killed { .. })).collect();
    assert!(matches!(kills[..], [first, second] if first.tick == second.tick && first.worm != second.worm));
}

#[test]
fn a_weak_tile_cracks_and_breaks_and_a_solid_one_does_not() {
    let mut round = fight("..+.#", &[worm_at(24, 24, EAST), worm_at(300, 24, WEST)]);
    let strengths = [(); 6].map(|()| {
        tap_fire(&mut round, 25);
        round.blocks().strength([2, 0])
    });
    assert_eq!(
        (strengths, round.blocks().strength([4, 0]), round.fighter(B).health),
        ([40, 20, 0, 0, 0, 0], Blocks::SOLID, 100)
    );
    hold(&mut round, &[(A, Keys::GAS)], 90);
    assert_near(round.fighter(A).worm.at.x.to_f32(), 4.0 * 48.0 - 10.0, 1.0);
}

#[test]
fn each_weapon_has_its_own_reach_and_punch_and_runs_out() {
    let damage = |letter: &str, distance: u32| {
        let mut round = fight(letter, &[worm_at(24, 24, EAST), worm_at(24 + distance, 24, WEST)]);
        hold(&mut round, &[], 1);
        tap_fire(&mut round, 110);
        100 - round.fighter(B).health
    };
    let table = [".", "S", "B", "R", "L"].map(|letter| [50, 200, 800].map(|distance| damage(letter, distance)));
    assert_eq!(table, [[20, 20, 0], [10, 10, 0], [98, 14, 0], [75, 74, 74], [65, 65, 65]]);

    let mut round = fight("L", &[worm_at(24, 24, EAST)]);
    hold(&mut round, &[], 1);
    hold(&mut round, &[(A, Keys::FIRE)], 4 * 62);
    assert_eq!(round.fighter(A).weapon, Weapon::Peashooter);
}

#[test]
fn a_rocket_breaks_tiles_at_once_and_its_blast_does_not_go_through_a_wall() {
    let mut round = fight("R..+..#", &[worm_at(24, 24, EAST), worm_at(7 * 48 + 11, 24, WEST)]);
    hold(&mut round, &[], 1);
    tap_fire(&mut round, 60);
    assert_eq!(round.blocks().strength([3, 0]), 0);
    tap_fire(&mut round, 60);
    assert_eq!(round.fighter(B).health, 100);
}

#[test]
fn health_is_left_for_those_who_need_it_and_returns() {
    let mut round = fight("....H", &[worm_at(24, 24, EAST), worm_at(4 * 48 + 24, 24, WEST)]);
    let is_there = |round: &Round| round.stocked_pads().any(|pad| pad.pick_up == PickUp::Health);
    hold(&mut round, &[], 10);
    assert!(is_there(&round));
    tap_fire(&mut round, 30);
    assert_eq!((is_there(&round), round.fighter(B).health), (false, 100));
    hold(&mut round, &[], 15 * 60);
    assert!(is_there(&round));
}

#[test]
fn shots_pass_teammates_and_a_team_wins_by_its_kills_together() {
    let setup =
        Setup { rules: Rules { teams: 2, kills_to_win: 1, ..arena() }, seed: 0, sides: [0, 0, 1].map(Side).into() };
    let mut round =
        Round::with_starts(&setup, &plan(""), &[worm_at(24, 24, EAST), worm_at(100, 24, EAST), worm_at(200, 24, EAST)]);
    hold(&mut round, &[(A, Keys::FIRE)], 100);
    assert_eq!(
        (round.fighter(B).health, round.worm_state(B).points, round.outcome()),
        (100, 1, Some(Outcome::Won(Side(0))))
    );
}

#[test]
fn at_the_time_limit_the_leader_wins_and_a_tie_plays_on_for_a_minute() {
    let ends = |firing_ticks: u32| {
        let setup = free_for_all(Rules { time_limit_min: 1, ..arena() }, 2, 0);
        let mut round = Round::with_starts(&setup, &plan(""), &[worm_at(24, 24, EAST), worm_at(200, 24, EAST)]);
        hold(&mut round, &[(A, Keys::FIRE)], firing_ticks);
        hold(&mut round, &[(A, Keys::NONE)], 1);
        play_out(&mut round, &[], 0, |_| {});
        (round.tick(), round.outcome())
    };
    assert_eq!([ends(100), ends(1)], [(3600, Some(Outcome::Won(Side(0)))), (7200, Some(Outcome::Draw))]);
}

#[test]
fn a_prediction_breaks_tiles_but_hurts_nobody_and_leaves_no_trace() {
    let mut round = fight("..+", &[worm_at(24, 24, EAST), worm_at(200, 24, WEST)]);
    let before = round.render_state();
    let mut prediction = round.predict(&[A]);
    for _ in 0..110 {
        prediction.step(&[KeyChange { worm: A, keys: Keys::FIRE }]);
    }
    assert_eq!((prediction.blocks().strength([2, 0]), prediction.fighter(B).health), (0, 100));
    drop(prediction);
    assert_eq!((round.render_state(), round.event_count()), (before, 0));
}

#[test]
fn a_worm_that_is_admitted_changes_nothing_until_its_first_keys() {
    let mut plain = fight("", &[worm_at(24, 24, EAST), worm_at(200, 24, WEST)]);
    let mut early = plain.clone();
    early.admit(Side(2));
    for round in [&mut plain, &mut early] {
        hold(round, &[(A, Keys::FIRE)], 300);
    }
    plain.admit(Side(2));
    for round in [&mut plain, &mut early] {
        hold(round, &[(C, Keys::NONE)], 10);
    }
    assert!(
        plain.checksum() == early.checksum()
            && plain.render_state() == early.render_state()
            && plain.fighter(C).is_alive()
    );
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn whatever_the_keys_no_worm_is_ever_in_a_block(seed: u64, script in vec((0..6u8, 0..32u8), 600)) {
        let mut round =
            Round::new(&free_for_all(Rules { kills_to_win: 0, ..arena() }, 6, seed), &Arc::new(generate(seed)));
        for (worm, keys) in script {
            hold(&mut round, &[(WormId(worm), keys.into())], 4);
            let is_clear = |fighter: &Fighter| !round.blocks().blocks(fighter.worm.at, RADIUS);
            prop_assert!(round.fighters().iter().all(is_clear));
        }
    }
}

#[test]
fn in_a_game_of_eight_everyone_comes_back_unseen_and_the_bots_use_the_whole_arena() {
    for map in Library::shipped().pick(Mode::Arena, &[]) {
        let mut round = Round::new(&free_for_all(arena(), 8, 3), map.layout().arena().unwrap());
        play_out(&mut round, &[Level::Normal; 8], 3, |round| {
            let latest = round.events().iter().rev().take_while(|event| event.tick + 1 == round.tick());
            for back in latest.filter(|event| event.kind == EventKind::Spawned) {
                let mut enemies = round.fighters().iter().filter(|other| other.is_alive() && other.id != back.worm);
                assert!(
                    enemies.all(|enemy| !round.blocks().is_in_sight(enemy.worm.at, back.at)
                        || enemy.protected_until == round.tick() + 149),
                    "{map:?}"
                );
            }
        });
        let has = |is_wanted: fn(EventKind) -> bool| round.events().iter().any(|event| is_wanted(event.kind));
        assert!(
            has(|kind| kind == EventKind::BrokeTile) && has(|kind| kind == EventKind::Took(PickUp::Health)),
            "{map:?}"
        );
        assert!(has(|kind| matches!(kind, EventKind::Killed { with, .. } if with != Weapon::Peashooter)), "{map:?}");
        assert_eq!(round.fighters().iter().map(|fighter| fighter.kills).max(), Some(12), "{map:?}");
    }
}

#[test]
fn a_bot_shoots_its_way_to_an_enemy_behind_weak_tiles() {
    let mut round = fight("..++", &[worm_at(24, 24, EAST), worm_at(600, 216, WEST)]);
    let mut bots = Bots::new([(A, Level::Hard)], 0);
    while round.fighter(B).deaths == 0 {
        round.step(&bots.steer(&round));
        assert!(round.tick() < 40 * 60);
    }
}

/// `cargo run --release --example shootouts` is the long run.
#[test]
fn the_better_level_wins_the_duels() {
    for (map, pair) in Library::shipped().pick(Mode::Arena, &[]).iter().zip(Level::ALL.windows(2).cycle()) {
        let mut round = Round::new(&free_for_all(arena(), 2, 1), map.layout().arena().unwrap());
        play_out(&mut round, pair, 1, |_| {});
        assert_eq!(round.outcome(), Some(Outcome::Won(Side(1))), "{map:?} {pair:?}");
    }
}
