//! Setting up and playing rounds so that a test reads like the rule.

use networmrace::engine::geometry::{Point, Start};
use networmrace::engine::keys::{KeyChange, Keys};
use networmrace::engine::rules::Rules;
use networmrace::engine::survival::{Event, Hit, Round, Tuning};
use networmrace::engine::units::Angle;
use networmrace::engine::{Setup, Side, Simulation, WormId};
use proptest::test_runner::{Config, RngSeed};

pub const A: WormId = WormId(0);
pub const B: WormId = WormId(1);
pub const EAST: i32 = 0;
pub const SOUTH: i32 = 90;
pub const WEST: i32 = 180;
pub const NORTH: i32 = 270;

/// A property test's settings, with the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn worm_at(x: u32, y: u32, heading_deg: i32) -> Start {
    Start { at: Point::new(x, y), heading: Angle::degrees(heading_deg) }
}

/// The rules of [`classic`], with worms of that width and a fixed speed.
pub fn steady(width_px: u32, speed_px_s: u32) -> Rules {
    Rules { worm_width_px: width_px, min_speed_px_s: speed_px_s, max_speed_px_s: speed_px_s, ..classic() }
}

/// The Classic preset on a 960 x 540 field.
pub fn classic() -> Rules {
    Rules { field_width_px: 960, ..Rules::default() }
}

/// A setup in which each worm is its own side.
pub fn free_for_all(rules: Rules, worms: usize, seed: u64) -> Setup {
    Setup { rules, seed, sides: (0..worms as u8).map(Side).collect() }
}

/// A round of Survival with one worm at each of `starts`.
pub fn round_from(rules: Rules, starts: &[Start]) -> Round {
    let setup = free_for_all(rules, starts.len(), 0);
    Round::with_starts(&setup, Tuning::new(&setup), starts)
}

/// Shorthand for playing a round of Survival.
pub trait PlayRound {
    fn wait(&mut self, ticks: u32);
    /// Plays one tick in which `worm` holds each of `keys` in turn.
    fn press(&mut self, worm: WormId, keys: &[Keys]);
    fn hold(&mut self, worm: WormId, keys: Keys, ticks: u32);
    /// Plays on until the round has an outcome.
    fn finish(&mut self);
    /// What `worm` crashed into, if it has crashed.
    fn hit_by(&self, worm: WormId) -> Option<Hit>;
}

impl PlayRound for Round {
    fn wait(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.step(&[]);
        }
    }

    fn press(&mut self, worm: WormId, keys: &[Keys]) {
        self.step(&keys.iter().map(|&keys| KeyChange { worm, keys }).collect::<Vec<_>>());
    }

    fn hold(&mut self, worm: WormId, keys: Keys, ticks: u32) {
        self.press(worm, &[keys]);
        self.wait(ticks - 1);
    }

    fn finish(&mut self) {
        while self.outcome().is_none() {
            assert!(self.tick() < Round::TICKS_MAX);
            self.step(&[]);
        }
    }

    fn hit_by(&self, crashed: WormId) -> Option<Hit> {
        self.events().iter().find_map(|event| match *event {
            Event::Crashed { worm, hit, .. } if worm == crashed => Some(hit),
            _ => None,
        })
    }
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
