//! Staging rounds so that a test reads like the rule.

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

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn worm_at(x: u32, y: u32, heading_deg: i32) -> Start {
    Start { at: Point::new(x, y), heading: Angle::degrees(heading_deg) }
}

/// Classic on a 960 x 540 field, at a fixed speed.
pub fn steady(width_px: u32, speed_px_s: u32) -> Rules {
    Rules { worm_width_px: width_px, min_speed_px_s: speed_px_s, max_speed_px_s: speed_px_s, ..classic() }
}

pub fn classic() -> Rules {
    Rules { field_width_px: 960, ..Rules::default() }
}

pub fn each_for_itself(rules: Rules, worms: usize, seed: u64) -> Setup {
    Setup { rules, seed, sides: (0..worms as u8).map(Side).collect() }
}

pub fn stage(rules: Rules, starts: &[Start]) -> Round {
    let setup = each_for_itself(rules, starts.len(), 0);
    Round::with_starts(&setup, Tuning::new(&setup), starts)
}

pub trait Play {
    fn wait(&mut self, ticks: u32);
    /// Plays one tick in which `worm` holds each of `keys` in turn.
    fn press(&mut self, worm: WormId, keys: &[Keys]);
    fn hold(&mut self, worm: WormId, keys: Keys, ticks: u32);
    fn finish(&mut self);
    fn hit_by(&self, worm: WormId) -> Option<Hit>;
}

impl Play for Round {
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
