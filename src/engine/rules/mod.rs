//! What the gamemaster can set. Each rule is described once, here; the window, the files, the
//! wire and the checks all follow from that.

mod presets;
mod rule;
mod stored;

pub use presets::Preset;
pub use rule::{Group, Kind, Rule};

use super::geometry::Point;
use super::keys::Keys;
use super::survival::PowerUp;
use super::units::Px;
use super::{Goal, Mode};
use rule::rules;
pub(super) use rule::{Value, choice};

choice! {
    /// Whether a key acts while it is held, or once for each press.
    Style { Continuous = "continuous", Quantum = "quantum" }
}

choice! {
    /// How often a power-up appears, compared with the others.
    Frequency { Off = "off", Rare = "rare", Normal = "normal", Often = "often" }
}

const fn number(min: u32, max: u32, unit: &'static str) -> Kind {
    Kind::Number { min, max, unit, zero: None }
}

/// A number for which 0 has the meaning `zero`.
const fn number_or(zero: &'static str, min: u32, max: u32, unit: &'static str) -> Kind {
    Kind::Number { min, max, unit, zero: Some(zero) }
}

const FIELD_WIDTH_MIN_PX: u32 = 320;
const FIELD_WIDTH_MAX_PX: u32 = 4096;
pub const SPEED_MIN_PX_S: u32 = 10;
pub const SPEED_MAX_PX_S: u32 = 600;

const ALL: &[Mode] = Mode::ALL;
const SURVIVAL: &[Mode] = &[Mode::Survival];
const CIRCUIT: &[Mode] = &[Mode::Circuit];
const ARENA: &[Mode] = &[Mode::Arena];

rules! {
    ALL Game: mode: Mode = Mode::KIND, "Mode", "What is played.";
    SURVIVAL Game: target_score: u32 = number_or("auto", 1, 999, "points"), "Target score",
        "The score that wins the game. Auto is 10 for each opponent.";
    SURVIVAL Game: single_round: bool = Kind::Switch, "Single round",
        "The game ends after one round, whatever the score.";
    ALL Game: teams: u32 = number_or("none", 2, 4, "teams"), "Teams",
        "A team scores and wins together.";
    ALL Game: countdown_s: u32 = number(1, 10, "s"), "Countdown",
        "The time to find your worm before a round.";
    ALL Game: player_limit: u32 = number(1, 64, "players"), "Player limit",
        "How many players the room takes, bots included.";
    ALL Game: latecomers_play: bool = Kind::Switch, "Latecomers play",
        "Whoever gets ready during a game plays from its next round, or in an arena at once.";
    ALL Game: anyone_pauses: bool = Kind::Switch, "Anyone may pause",
        "Every player may pause and resume, not only the gamemaster.";

    SURVIVAL Field: field_width_px: u32 = number_or("auto", FIELD_WIDTH_MIN_PX, FIELD_WIDTH_MAX_PX, "px"), "Field size",
        "The width of the 16:9 field. Auto grows with the number of worms.";
    SURVIVAL Field: start_area_percent: u32 = number(10, 100, "%"), "Start area",
        "Worms start within this share of the field's width and height.";
    SURVIVAL Field: walls_close_after_s: u32 = number(10, 600, "s"), "Walls close in after",
        "From then on the walls move in, so that no round stalls.";
    ALL Field: game_speed_percent: u32 = number(25, 200, "%"), "Game speed",
        "Plays everything faster or slower; curves keep their shape.";

    SURVIVAL Worms: worm_width_px: u32 = number(2, 24, "px"), "Worm width",
        "The thickness of a worm and its trail.";
    SURVIVAL Worms: gaps: bool = Kind::Switch, "Gaps",
        "Trails have random gaps to slip through.";
    SURVIVAL Worms: min_speed_px_s: u32 = number(SPEED_MIN_PX_S, SPEED_MAX_PX_S, "px/s"), "Minimum speed",
        "Worms start at this speed, and cannot brake below it.";
    SURVIVAL Worms: max_speed_px_s: u32 = number(SPEED_MIN_PX_S, SPEED_MAX_PX_S, "px/s"), "Maximum speed",
        "Gas works up to this speed. At the minimum speed, the game needs two keys only.";
    SURVIVAL Worms: acceleration_style: Style = Style::KIND, "Acceleration style",
        "Continuous: gas and brake act while held. Quantum: each press is one speed step.";
    SURVIVAL Worms: acceleration_px_s2: u32 = number(1, 2000, "px/s²"), "Acceleration",
        "How quickly continuous gas and brake change the speed.";
    SURVIVAL Worms: speed_step_px_s: u32 = number(1, 300, "px/s"), "Speed step",
        "What one press of quantum gas or brake changes.";
    SURVIVAL Worms: steering_style: Style = Style::KIND, "Steering style",
        "Continuous: a worm turns while the key is held. Quantum: each press is one turn step.";
    SURVIVAL Worms: turn_rate_deg_s: u32 = number(1, 720, "°/s"), "Turn rate",
        "How quickly continuous steering turns. Braking tightens the curve.";
    SURVIVAL Worms: turn_step_deg: u32 = number(1, 90, "°"), "Turn step",
        "What one press of quantum steering turns. 90 gives light cycles.";

    SURVIVAL PowerUps: power_up_every_s: u32 = number_or("never", 1, 30, "s"), "A power-up every",
        "The average time between power-ups.";
    CIRCUIT Race: laps: u32 = number(1, 20, "laps"), "Laps", "The length of each race.";
    CIRCUIT Race: shots_per_lap: u32 = number_or("none", 1, 9, "a lap"), "Shots",
        "Each lap fills your supply up to this. A hit spins a worm out.";
    CIRCUIT Race: oil_per_lap: u32 = number_or("none", 1, 9, "a lap"), "Oil slicks",
        "Each lap fills your supply up to this. Whoever drives over one skids.";
    CIRCUIT Race: finish_within_s: u32 = number(5, 300, "s"), "Time to finish",
        "How long the others have once the winner is home.";
    ARENA Fight: kills_to_win: u32 = number_or("no limit", 1, 999, "kills"), "Kills to win", "For a worm, or for a team together.";
    ARENA Fight: time_limit_min: u32 = number(1, 30, "min"), "Time limit",
        "Whoever leads then wins. A tie plays on for up to a minute.";
    ARENA Fight: pick_ups_every_s: u32 = number_or("never", 1, 120, "s"), "Pick-ups return after",
        "How long a pad stays empty.";
}

/// Why a set of rules cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize)]
pub enum Unplayable {
    #[error("The minimum speed ({min_px_s} px/s) is above the maximum speed ({max_px_s} px/s).")]
    SpeedsCrossed { min_px_s: u32, max_px_s: u32 },
    #[error(
        "At the minimum speed a worm covers {run_px} px in its first 2 seconds, and would hit a wall. \
         Lower the minimum speed, or enlarge the field or the start area."
    )]
    FieldTooSmall { run_px: u32 },
    #[error(
        "The start area has room for {room_for} of the {worms} worms. \
         Enlarge the start area or the field, or make the worms thinner or slower."
    )]
    StartAreaTooSmall { worms: u32, room_for: u32 },
    #[error("These rules need a map, and none is chosen.")]
    NoMap,
}

impl Rules {
    pub fn check(&self, worms: usize) -> Result<(), Unplayable> {
        (self.mode.about().check)(self, worms)
    }

    /// The keys that do anything.
    pub fn keys(&self) -> Keys {
        (self.mode.about().keys)(self)
    }

    pub fn field_size(&self, worms: usize) -> Point {
        let width_px = if self.field_width_px > 0 {
            self.field_width_px
        } else {
            // Each worm adds the same area: 960 px wide for two and 1,280 for eight, if Classic.
            let classic_px = (682_667 + 119_467 * worms.max(2) as u32).isqrt();
            let for_width = classic_px * self.worm_width_px / 6;
            let for_speed = classic_px * self.min_speed_px_s / 160;
            for_width.max(for_speed).clamp(FIELD_WIDTH_MIN_PX, FIELD_WIDTH_MAX_PX) / 16 * 16
        };
        Point::new(width_px, width_px * 9 / 16)
    }

    pub fn worm_width(&self) -> Px {
        Px::new(self.worm_width_px)
    }

    pub fn has_throttle(&self) -> bool {
        self.max_speed_px_s > self.min_speed_px_s
    }

    /// False for a rule that the others leave nothing to do.
    pub fn use_for(&self, rule: &Rule) -> bool {
        let is_quantum = |style| style == Style::Quantum;
        match rule.key {
            _ if !rule.modes.contains(&self.mode) => false,
            "target_score" => !self.single_round,
            "acceleration_style" => self.has_throttle(),
            "acceleration_px_s2" => self.has_throttle() && !is_quantum(self.acceleration_style),
            "speed_step_px_s" => self.has_throttle() && is_quantum(self.acceleration_style),
            "turn_rate_deg_s" => !is_quantum(self.steering_style),
            "turn_step_deg" => is_quantum(self.steering_style),
            _ => rule.power_up().is_none() || self.power_up_every_s > 0,
        }
    }

    /// What ends a game among `sides` players or teams, on a list of `maps`.
    pub fn goal(&self, sides: usize, maps: usize) -> Goal {
        if sides > 1 || self.mode.about().takes_drop_ins {
            (self.mode.about().goal)(self, sides, maps)
        } else {
            Goal::Rounds(1)
        }
    }

    /// Whether a round plays the same under both, whatever they say about scores and the room.
    pub fn play_like(&self, other: &Rules) -> bool {
        self.that_affect_play().all(|rule| rule.get(self) == rule.get(other))
    }

    pub fn that_affect_play(&self) -> impl Iterator<Item = &'static Rule> {
        Rule::all().iter().filter(|rule| rule.affects_play() && rule.modes.contains(&self.mode))
    }
}

impl Default for Rules {
    fn default() -> Rules {
        Preset::shipped()[0].rules
    }
}
