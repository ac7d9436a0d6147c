//! Personal bests, as the settings keep them.

use super::Settings;
use crate::engine::rules::{Preset, Rules};
use crate::map::Map;

impl Settings {
    pub fn training_best_s(&self, rules: &Rules) -> Option<f64> {
        self.training_best_s.get(&training_key(rules)).copied()
    }

    pub fn best_lap_s(&self, map: &Map, rules: &Rules) -> Option<f64> {
        let ending = lap_key_ending(map, rules);
        self.best_lap_s.iter().filter(|(key, _)| key.ends_with(&ending)).map(|(_, &seconds)| seconds).reduce(f64::min)
    }

    pub fn record_lap(&mut self, map: &Map, rules: &Rules, seconds: f64) {
        let best =
            self.best_lap_s.entry(format!("{} {}", map.info.name, lap_key_ending(map, rules))).or_insert(f64::MAX);
        *best = best.min((seconds * 1000.0).round() / 1000.0);
    }

    pub fn record_training(&mut self, rules: &Rules, seconds: f64) {
        let best = self.training_best_s.entry(training_key(rules)).or_insert(0.0);
        *best = best.max((seconds * 100.0).round() / 100.0);
    }
}

/// Times compare only under the same rules: a preset's name, or what differs from Classic.
fn training_key(rules: &Rules) -> String {
    let named = Preset::shipped().iter().find(|preset| preset.rules.play_like(rules)).map(|preset| preset.name.clone());
    named.unwrap_or_else(|| {
        let changed = rules.that_affect_play().filter(|rule| rule.get(rules) != rule.get(&Rules::default()));
        changed.map(|rule| format!("{}={}", rule.key, rule.get(rules))).collect::<Vec<_>>().join(" ")
    })
}

/// A record follows a track through a new name or new art, but not through a change to its road.
fn lap_key_ending(map: &Map, rules: &Rules) -> String {
    format!("{:.8} at {}%", map.shape.to_string(), rules.game_speed_percent)
}
