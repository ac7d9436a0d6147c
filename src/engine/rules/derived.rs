//! What follows from the rules: the field's size, and which rules make a difference.

use super::table::{FIELD_WIDTH_MAX_PX, FIELD_WIDTH_MIN_PX};
use super::{Rule, RuleId, Rules, Style};
use crate::engine::core::geometry::Point;
use crate::engine::core::units::Px;

impl Rules {
    /// The size of Survival's field for that many worms.
    pub fn field_size(&self, worms: usize) -> Point {
        let width_px = if self.field_width_px > 0 { self.field_width_px } else { self.automatic_field_width_px(worms) };
        Point::new(width_px, width_px * 9 / 16)
    }

    fn automatic_field_width_px(&self, worms: usize) -> u32 {
        // Each worm adds the same area: under Classic, the field is 960 px wide for two and 1,280 for eight.
        let classic_px = (682_667 + 119_467 * worms.max(2) as u32).isqrt();
        let for_width = classic_px * self.worm_width_px / 6;
        let for_speed = classic_px * self.min_speed_px_s / 160;
        for_width.max(for_speed).clamp(FIELD_WIDTH_MIN_PX, FIELD_WIDTH_MAX_PX) / 16 * 16
    }

    pub fn worm_width(&self) -> Px {
        Px::new(self.worm_width_px)
    }

    /// Whether gas and brake do anything in Survival.
    pub fn has_throttle(&self) -> bool {
        self.max_speed_px_s > self.min_speed_px_s
    }

    /// Whether `rule` makes any difference, given the mode and the other rules.
    pub fn uses(&self, rule: &Rule) -> bool {
        if !rule.modes.contains(&self.mode) {
            return false;
        }
        match rule.id {
            RuleId::TargetScore => !self.single_round,
            RuleId::AccelerationStyle => self.has_throttle(),
            RuleId::Acceleration => self.has_throttle() && self.acceleration_style == Style::Continuous,
            RuleId::SpeedStep => self.has_throttle() && self.acceleration_style == Style::Quantum,
            RuleId::TurnRate => self.steering_style == Style::Continuous,
            RuleId::TurnStep => self.steering_style == Style::Quantum,
            RuleId::Frequency(_) => self.power_up_every_s > 0,
            _ => true,
        }
    }

    /// Whether a round plays the same under both, whatever they say about scores and the room.
    pub fn play_like(&self, other: &Rules) -> bool {
        self.that_affect_play().all(|rule| rule.get(self) == rule.get(other))
    }

    /// The rules of this mode that change how a round plays.
    pub fn that_affect_play(&self) -> impl Iterator<Item = &'static Rule> {
        Rule::all().iter().filter(|rule| rule.affects_play() && rule.modes.contains(&self.mode))
    }
}
