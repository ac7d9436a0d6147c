//! What every mode's round must offer, and the machinery that they share. The netcode knows a round
//! only as a [`Simulation`].

pub mod bots;
mod checksum;
mod log_event;
mod mode_info;
pub mod recording;
mod rollback;

pub(super) use checksum::checksum_after;
pub use log_event::LogEvent;
pub use mode_info::{Goal, MapKind, ModeInfo};
pub use rollback::Prediction;
pub(super) use rollback::Rollback;

use crate::engine::core::geometry::Point;
use crate::engine::core::keys::{KeyChange, Keys};
use crate::engine::core::units::{Angle, RaceTime, TICKS_PER_SECOND, Tick};
use crate::engine::core::{Side, WormId};
use crate::engine::rules::Rules;
use bots::PlanRequest;
use serde::{Deserialize, Serialize};

/// All that a round depends on, apart from its map and the keys.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    pub rules: Rules,
    pub seed: u64,
    /// The side of each worm.
    pub sides: Vec<Side>,
}

impl Setup {
    /// Whether there is only one side, and so no opponent.
    pub fn is_training(&self) -> bool {
        self.sides.iter().all(|side| *side == self.sides[0])
    }
}

/// How a round ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Won(Side),
    Draw,
    /// There was only one side.
    TrainingOver,
}

/// How a side does with no opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TrainingResult {
    Survived(Tick),
    Raced { total: Option<RaceTime>, best_lap: Option<RaceTime> },
}

/// The part of a worm that is alike in every mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WormState {
    pub at: Point,
    pub heading: Angle,
    pub keys: Keys,
    /// The worm's keys still act.
    pub alive: bool,
    /// The worm is still competing, so the round must not be sped up while a person steers it.
    pub contends: bool,
    /// The points that the worm has scored in this round.
    pub points: u32,
}

/// A round that is played tick by tick from key changes, and that can be predicted and rolled back.
pub trait Simulation: Sized {
    /// No round of any mode lasts longer.
    const TICKS_MAX: Tick = 32 * 60 * TICKS_PER_SECOND;

    /// What the round's bots remember between their plans.
    type BotState: Default;
    /// All that is drawn of one tick.
    type RenderState;
    /// All that has happened in the round so far.
    type History<'a>
    where
        Self: 'a;

    fn rules(&self) -> &Rules;

    /// How many ticks have been played.
    fn tick(&self) -> Tick;

    fn worm_state(&self, worm: WormId) -> WormState;

    /// How the round ended. A round with an outcome is played no further.
    fn outcome(&self) -> Option<Outcome>;

    /// A checksum of every tick so far, so that a difference never heals by chance.
    fn checksum(&self) -> u64;

    /// The result so far, if the round is training.
    fn training_result(&self) -> Option<TrainingResult>;

    fn event_count(&self) -> usize;

    /// The event at `index`, if it is worth a line in the log.
    fn log_event(&self, index: usize) -> Option<LogEvent>;

    fn render_state(&self) -> Self::RenderState;

    fn history(&self) -> Self::History<'_>;

    /// Adds a worm, in a mode that takes drop-ins. The worm changes nothing until its first change of keys.
    fn admit(&mut self, _: Side) {}

    /// Plays one tick. Returns true if something happened that players must hear of at once.
    fn step(&mut self, changes: &[KeyChange]) -> bool;

    /// Makes each step until [`Simulation::roll_back`] a prediction by the player of the `own` worms.
    fn begin_prediction(&mut self, own: &[WormId]);

    /// Undoes every step since [`Simulation::begin_prediction`].
    fn roll_back(&mut self);

    /// Makes a new plan for one bot. Returns the number of ticks until the bot wants its next.
    fn plan_bot(&self, state: &mut Self::BotState, request: PlanRequest) -> Tick;

    /// The keys that a bot's plan holds at `tick`, which may be ahead of the round.
    fn planned_keys(&self, state: &Self::BotState, bot: WormId, tick: Tick) -> Keys;

    /// Begins a prediction that rolls back when it is dropped.
    fn predict(&mut self, own: &[WormId]) -> Prediction<'_, Self> {
        Prediction::begin(self, own)
    }
}
