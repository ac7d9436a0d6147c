//! What a mode's round must offer. The netcode knows rounds by this alone.

use super::bots::Look;
use super::circuit::RaceTime;
use super::geometry::Point;
use super::keys::{KeyChange, Keys};
use super::rules::Rules;
use super::units::{Angle, TICKS_PER_SECOND, Tick};
use super::{History, RenderState, Side, WormId};
use serde::{Deserialize, Serialize};

/// All that a round depends on, apart from its map and the keys.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    pub rules: Rules,
    pub seed: u64,
    /// One for each worm.
    pub sides: Vec<Side>,
}

impl Setup {
    pub fn is_training(&self) -> bool {
        self.sides.iter().all(|side| *side == self.sides[0])
    }
}

/// What ends a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Goal {
    /// A tie plays on.
    Points(u32),
    Rounds(u32),
    /// One round, which ends at this many if it is not 0.
    Kills(u32),
}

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

/// A worm, as far as it is alike in every mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WormState {
    pub at: Point,
    pub heading: Angle,
    pub keys: Keys,
    /// Its keys still act.
    pub alive: bool,
    /// The round is still about it, so its player must not be hurried.
    pub contends: bool,
    /// In this round.
    pub points: u32,
}

/// A line for the log: `worm`'s name, the first words, `other`'s name, and the last words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LogEvent {
    pub worm: WormId,
    pub words: [&'static str; 2],
    pub other: Option<WormId>,
}

impl LogEvent {
    /// What follows the worm's name.
    pub fn tell<'a>(&self, name_of: impl Fn(WormId) -> &'a str) -> String {
        [self.words[0], self.other.map_or("", name_of), self.words[1]].concat()
    }
}

pub trait Simulation: Sized {
    /// No round of any mode lasts longer.
    const TICKS_MAX: Tick = 32 * 60 * TICKS_PER_SECOND;

    /// What its bots remember.
    type BotState: Default;

    fn rules(&self) -> &Rules;

    /// How many ticks have been played.
    fn tick(&self) -> Tick;

    fn body(&self, worm: WormId) -> WormState;

    /// Once it has one, a round is played no further.
    fn outcome(&self) -> Option<Outcome>;

    /// Covers every tick so far, so a difference never heals by chance.
    fn checksum(&self) -> u64;

    /// In training, the result so far.
    fn solo(&self) -> Option<TrainingResult>;

    fn event_count(&self) -> usize;

    /// The event of that number, if the log should have it.
    fn deed(&self, event: usize) -> Option<LogEvent>;

    /// All that is drawn of it just now.
    fn picture(&self) -> RenderState;

    /// All that has happened so far.
    fn past(&self) -> History<'_>;

    /// Adds a worm, in a mode that takes drop-ins. Until its first change of keys it changes nothing.
    fn admit(&mut self, _: Side) {}

    /// Plays one tick. True if something happened that players must hear of at once.
    fn step(&mut self, changes: &[KeyChange]) -> bool;

    /// From now until [`Simulation::roll_back`], steps are guesses by the player of `own`.
    fn begin_prediction(&mut self, own: &[WormId]);

    fn roll_back(&mut self);

    /// Lets a bot think, and returns after how many ticks it wants to again.
    fn plan(&self, minds: &mut Self::BotState, look: Look) -> Tick;

    /// What a bot's plan holds at `tick`, which may be ahead of the round.
    fn planned_keys(&self, minds: &Self::BotState, bot: WormId, tick: Tick) -> Keys;

    fn predict(&mut self, own: &[WormId]) -> Prediction<'_, Self> {
        self.begin_prediction(own);
        Prediction(self)
    }
}

/// A round played ahead of what is confirmed. Dropping it puts the round back as it was.
pub struct Prediction<'a, R: Simulation>(&'a mut R);

impl<R: Simulation> Prediction<'_, R> {
    pub fn step(&mut self, changes: &[KeyChange]) {
        self.0.step(changes);
    }
}

impl<R: Simulation> std::ops::Deref for Prediction<'_, R> {
    type Target = R;

    fn deref(&self) -> &R {
        self.0
    }
}

impl<R: Simulation> Drop for Prediction<'_, R> {
    fn drop(&mut self) {
        self.0.roll_back();
    }
}

/// Adds a tick's worms to a checksum, each as four numbers. Their order does not count.
pub(super) fn checksum_after(before: u64, worms: impl Iterator<Item = (WormId, [i32; 4])>) -> u64 {
    let mix = |bits: u64| bits.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    let pair = |high: i32, low: i32| u64::from(high as u32) << 32 | u64::from(low as u32);
    let digests = worms.map(|(id, [a, b, c, d])| mix(mix(pair(a, b) ^ u64::from(id.0)) ^ pair(c, d)));
    mix(digests.fold(before, u64::wrapping_add))
}
