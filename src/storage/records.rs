//! Personal bests: the longest training and the fastest laps.

use crate::engine::rules::{Preset, Rules};
use crate::map::Map;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The best times that have been set at this computer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Records {
    /// One for each set of rules. See [`training_key`].
    training_best_s: BTreeMap<String, f64>,
    /// One for each track and game speed. A key is the track's name and then [`lap_key_ending`].
    best_lap_s: BTreeMap<String, f64>,
}

impl Records {
    pub fn training_best_s(&self, rules: &Rules) -> Option<f64> {
        self.training_best_s.get(&training_key(rules)).copied()
    }

    pub fn best_lap_s(&self, map: &Map, rules: &Rules) -> Option<f64> {
        let ending = lap_key_ending(map, rules);
        let laps = self.best_lap_s.iter().filter(|(key, _)| key.ends_with(&ending));
        laps.map(|(_, &seconds)| seconds).reduce(f64::min)
    }

    /// Keeps the time, to the hundredth of a second, if it is the longest so far.
    pub fn add_training(&mut self, rules: &Rules, seconds: f64) {
        let best = self.training_best_s.entry(training_key(rules)).or_insert(0.0);
        *best = best.max((seconds * 100.0).round() / 100.0);
    }

    /// Keeps the time, to the thousandth of a second, if it is the shortest so far.
    pub fn add_lap(&mut self, map: &Map, rules: &Rules, seconds: f64) {
        let key = format!("{} {}", map.info.name, lap_key_ending(map, rules));
        let best = self.best_lap_s.entry(key).or_insert(f64::MAX);
        *best = best.min((seconds * 1000.0).round() / 1000.0);
    }

    /// Replaces each of these records that `other` has bettered.
    pub(super) fn take_better_from(&mut self, other: &Records) {
        for (key, survived_s) in &mut self.training_best_s {
            if let Some(&other_s) = other.training_best_s.get(key) {
                *survived_s = survived_s.max(other_s);
            }
        }
        for (key, lap_s) in &mut self.best_lap_s {
            if let Some(&other_s) = other.best_lap_s.get(key) {
                *lap_s = lap_s.min(other_s);
            }
        }
    }
}

/// Times compare only under the same rules. The key is a preset's name, or else what differs from Classic.
fn training_key(rules: &Rules) -> String {
    if let Some(preset) = Preset::shipped().iter().find(|preset| preset.rules.play_like(rules)) {
        return preset.name.clone();
    }
    let changed = rules.that_affect_play().filter(|rule| rule.get(rules) != rule.get(&Rules::default()));
    changed.map(|rule| format!("{}={}", rule.key, rule.get(rules))).collect::<Vec<_>>().join(" ")
}

/// A record follows a track through a new name or new art, but not through a change to its road.
fn lap_key_ending(map: &Map, rules: &Rules) -> String {
    format!("{:.8} at {}%", map.shape.to_string(), rules.game_speed_percent)
}
