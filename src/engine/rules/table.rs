//! The table of rules. Each is declared once, here; the window, the files, the wire and the range
//! checks all follow from it. Its label and help are in `wording`, and its default in settings/classic.toml.

use super::rule::{Choice, Group, Kind, Rule, RuleValue};
use crate::engine::core::{Mode, PowerUp};
use serde::{Deserialize, Serialize};
use strum::{VariantArray, VariantNames};

pub(super) const FIELD_WIDTH_MIN_PX: u32 = 320;
pub(super) const FIELD_WIDTH_MAX_PX: u32 = 4096;
pub const SPEED_MIN_PX_S: u32 = 10;
pub const SPEED_MAX_PX_S: u32 = 600;

/// Whether a key acts while it is held, or once for each press.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, VariantArray, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Style {
    Continuous,
    Quantum,
}

/// How often a power-up appears, compared with the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, VariantArray, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Frequency {
    Off,
    Rare,
    Normal,
    Often,
}

impl Choice for Mode {}
impl Choice for Style {}
impl Choice for Frequency {}

const fn number(min: u32, max: u32) -> Kind {
    Kind::Number { min, max, zero: None }
}

/// A number that may also be 0, which files write as the word `zero`.
const fn number_or(zero: &'static str, min: u32, max: u32) -> Kind {
    Kind::Number { min, max, zero: Some(zero) }
}

pub(super) const fn choice<T: Choice>() -> Kind {
    Kind::Choice(<T as VariantNames>::VARIANTS)
}

const ALL: &[Mode] = Mode::ALL;
const SURVIVAL: &[Mode] = &[Mode::Survival];
const CIRCUIT: &[Mode] = &[Mode::Circuit];
const ARENA: &[Mode] = &[Mode::Arena];

/// Declares [`Rules`] and [`RuleId`] from rows of `Id: MODES Group, key: type = kind;`.
macro_rules! rules {
    ($($(#[$doc:meta])* $id:ident: $modes:ident $group:ident, $key:ident: $type:ty = $kind:expr;)*) => {
        /// A value for everything that the gamemaster can set.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Rules {
            $($(#[$doc])* pub $key: $type,)*
            /// The frequency of each of [`PowerUp::ALL`].
            pub frequencies: [Frequency; PowerUp::ALL.len()],
        }

        /// Identifies one rule.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum RuleId {
            $($id,)*
            Frequency(PowerUp),
        }

        /// Every rule but the power-ups' frequencies.
        pub(super) const TABLE: &[Rule] = &[$(
            Rule { id: RuleId::$id, key: stringify!($key), modes: $modes, group: Group::$group, kind: $kind }
        ),*];

        impl Rules {
            /// Rules of all zeros, which cannot be played until every value has been set.
            pub(super) fn blank() -> Rules {
                Rules { $($key: RuleValue::from_number(0),)* frequencies: [Frequency::Off; PowerUp::ALL.len()] }
            }

            pub(super) fn number(&self, id: RuleId) -> u32 {
                match id {
                    $(RuleId::$id => self.$key.to_number(),)*
                    RuleId::Frequency(power_up) => self.frequencies[power_up as usize].to_number(),
                }
            }

            pub(super) fn set_number(&mut self, id: RuleId, number: u32) {
                match id {
                    $(RuleId::$id => self.$key = RuleValue::from_number(number),)*
                    RuleId::Frequency(power_up) => self.frequencies[power_up as usize] = RuleValue::from_number(number),
                }
            }
        }
    };
}

// The wire sends the values in this order, so a new or moved row needs a new protocol version.
rules! {
    Mode: ALL Game, mode: Mode = choice::<Mode>();
    /// The score that wins the game, or 0 for 10 points for each opponent.
    TargetScore: SURVIVAL Game, target_score: u32 = number_or("auto", 1, 999);
    /// The game ends after one round, whatever the score.
    SingleRound: SURVIVAL Game, single_round: bool = Kind::Switch;
    /// The number of teams, or 0 for none.
    Teams: ALL Game, teams: u32 = number_or("none", 2, 4);
    Countdown: ALL Game, countdown_s: u32 = number(1, 10);
    /// How many players the room takes, bots included.
    PlayerLimit: ALL Game, player_limit: u32 = number(1, 64);
    /// Whoever gets ready during a game plays from its next round, or in an arena at once.
    LatecomersPlay: ALL Game, latecomers_play: bool = Kind::Switch;
    AnyonePauses: ALL Game, anyone_pauses: bool = Kind::Switch;

    /// The width of the 16:9 field, or 0 to grow with the number of worms.
    FieldWidth: SURVIVAL Field, field_width_px: u32 = number_or("auto", FIELD_WIDTH_MIN_PX, FIELD_WIDTH_MAX_PX);
    /// Worms start within this share of the field's width and height.
    StartArea: SURVIVAL Field, start_area_percent: u32 = number(10, 100);
    WallsCloseAfter: SURVIVAL Field, walls_close_after_s: u32 = number(10, 600);
    /// How quickly ticks are played. What happens in a tick stays the same.
    GameSpeed: ALL Field, game_speed_percent: u32 = number(25, 200);

    WormWidth: SURVIVAL Worms, worm_width_px: u32 = number(2, 24);
    /// Trails have random gaps.
    Gaps: SURVIVAL Worms, gaps: bool = Kind::Switch;
    MinSpeed: SURVIVAL Worms, min_speed_px_s: u32 = number(SPEED_MIN_PX_S, SPEED_MAX_PX_S);
    MaxSpeed: SURVIVAL Worms, max_speed_px_s: u32 = number(SPEED_MIN_PX_S, SPEED_MAX_PX_S);
    AccelerationStyle: SURVIVAL Worms, acceleration_style: Style = choice::<Style>();
    Acceleration: SURVIVAL Worms, acceleration_px_s2: u32 = number(1, 2000);
    /// What one press of quantum gas or brake changes.
    SpeedStep: SURVIVAL Worms, speed_step_px_s: u32 = number(1, 300);
    SteeringStyle: SURVIVAL Worms, steering_style: Style = choice::<Style>();
    TurnRate: SURVIVAL Worms, turn_rate_deg_s: u32 = number(1, 720);
    /// What one press of quantum steering turns.
    TurnStep: SURVIVAL Worms, turn_step_deg: u32 = number(1, 90);

    /// The average time between power-ups, or 0 for none.
    PowerUpEvery: SURVIVAL PowerUps, power_up_every_s: u32 = number_or("never", 1, 30);

    Laps: CIRCUIT Race, laps: u32 = number(1, 20);
    ShotsPerLap: CIRCUIT Race, shots_per_lap: u32 = number_or("none", 1, 9);
    OilPerLap: CIRCUIT Race, oil_per_lap: u32 = number_or("none", 1, 9);
    /// How long the others have once the winner has finished.
    FinishWithin: CIRCUIT Race, finish_within_s: u32 = number(5, 300);

    /// The kills that a side needs, or 0 for no limit.
    KillsToWin: ARENA Fight, kills_to_win: u32 = number_or("no limit", 1, 999);
    TimeLimit: ARENA Fight, time_limit_min: u32 = number(1, 30);
    /// How long a pad stays empty, or 0 for no pick-ups.
    PickUpsEvery: ARENA Fight, pick_ups_every_s: u32 = number_or("never", 1, 120);
}
