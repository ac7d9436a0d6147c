//! What happened in a round, as plain numbers that stay valid when the rules change. Each mode's
//! `recording.rs` gives them their meaning. Replays store them, so a number never changes its meaning;
//! add new ones instead.

use super::{Setup, WormState};
use crate::engine::core::WormId;
use crate::engine::core::geometry::Point;
use crate::engine::core::keys::Keys;
use crate::engine::core::units::{Angle, Px, Tick};

/// How many numbers a [`Row`] holds. Each position in a row is called a channel.
pub const CHANNELS: usize = 16;
/// The numbers of one worm, or of the round as a whole, in one tick.
pub type Row = [i32; CHANNELS];

/// The channel of a worm's x, in eighths of a px.
pub const X: usize = 0;
/// The channel of a worm's y, in eighths of a px.
pub const Y: usize = 1;
/// The channel of a worm's heading, in 1/[`TURN`] of a circle. It goes on counting past a whole turn.
pub const HEADING: usize = 2;
/// The channel that holds [`ALIVE_BIT`] and [`CONTENDS_BIT`].
const FLAGS: usize = 3;
/// The channel of a worm's points in this round.
pub const POINTS: usize = 4;
/// The first of the channels whose meaning is up to the mode.
const FIRST_MODE_CHANNEL: usize = 5;

/// A whole circle in the [`HEADING`] channel.
pub const TURN: i32 = 1024;
const ALIVE_BIT: i32 = 1;
const CONTENDS_BIT: i32 = 2;

/// Something other than a worm that stays put, or goes straight on, for as long as it lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entity {
    /// One of the mode's entity codes, which says what `values` mean.
    pub kind: u8,
    pub values: [i32; 3],
    /// The position, in the units of [`Px`].
    pub at: [i32; 2],
    /// The distance moved in each tick, in the units of [`Px`].
    pub velocity: [i32; 2],
}

impl Entity {
    pub fn stationary(kind: u8, values: [i32; 3], at: Point) -> Entity {
        Entity { kind, values, at: [at.x.0, at.y.0], velocity: [0; 2] }
    }
}

/// An event of any mode, as a replay stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RecordedEvent {
    /// One of the mode's event codes, which says what `values` mean.
    pub kind: u8,
    pub worm: WormId,
    pub at: Point,
    pub values: [i32; 2],
}

/// All that is recorded of one tick, apart from its events.
pub struct TickSample {
    pub round: Row,
    pub worms: Vec<Row>,
    pub entities: Vec<Entity>,
}

/// The event that decided a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Highlight {
    pub tick: Tick,
    pub worm: WormId,
    pub at: Point,
}

/// A round that can be recorded.
pub trait Recordable {
    fn sample(&self) -> TickSample;

    fn recorded_event(&self, index: usize) -> RecordedEvent;

    /// The event that decided the round, once it is decided, if any one event did.
    fn highlight(&self) -> Option<Highlight>;
}

/// A recorded round. It may come from anywhere, so any number can be anything; only an event's worm
/// is known to exist.
pub trait ReplaySource {
    fn setup(&self) -> &Setup;

    /// One channel of a worm, or of the round as a whole if `worm` is None.
    fn value(&self, worm: Option<WormId>, channel: usize, tick: Tick) -> i32;

    fn entities(&self, tick: Tick) -> Vec<Entity>;

    /// Every event with the tick that it happened in, oldest first.
    fn events(&self) -> &[(Tick, RecordedEvent)];
}

/// Rebuilds one mode's history and render state from a recording.
pub(in crate::engine) trait ModeDecoder {
    type RenderState;
    type History<'a>
    where
        Self: 'a;

    fn advance_to(&mut self, source: &dyn ReplaySource, tick: Tick);

    fn history(&self) -> Self::History<'_>;

    fn render_state(&self, source: &dyn ReplaySource, tick: Tick) -> Option<Self::RenderState>;

    fn is_marked(&self, event_kind: u8) -> bool;
}

/// A length in eighths of a px, rounded to the nearest.
pub fn eighths(length: Px) -> i32 {
    (length.0 + (1 << 12)) >> 13
}

/// The inverse of [`eighths`], clamped so that no stored value can make the geometry overflow.
pub fn from_eighths(value: i32) -> Px {
    Px(value.clamp(-8000, 64_000) << 13)
}

/// Adds to `heading` the whole turns that bring it nearest to `before`.
pub fn unwrap_heading(before: i32, heading: i32) -> i32 {
    before + (heading - before + TURN / 2).rem_euclid(TURN) - TURN / 2
}

/// An entity's position or velocity, clamped like [`from_eighths`].
pub(in crate::engine) fn clamped_point([x, y]: [i32; 2]) -> Point {
    let clamped = |value: i32| Px(value).clamp(from_eighths(i32::MIN), from_eighths(i32::MAX));
    Point { x: clamped(x), y: clamped(y) }
}

/// A worm's row: the channels that all modes share, and then the mode's own.
pub(in crate::engine) fn worm_row<const N: usize>(worm: WormState, mode_channels: [i32; N]) -> Row {
    let mut row = round_row(mode_channels);
    row[X] = eighths(worm.at.x);
    row[Y] = eighths(worm.at.y);
    row[HEADING] = (worm.heading.0 >> 21).wrapping_add(1) >> 1;
    row[FLAGS] = ALIVE_BIT * i32::from(worm.alive) + CONTENDS_BIT * i32::from(worm.contends);
    row[POINTS] = worm.points as i32;
    row
}

/// The row of the round as a whole, which has only the mode's own channels.
pub(in crate::engine) fn round_row<const N: usize>(mode_channels: [i32; N]) -> Row {
    let mut row = [0; CHANNELS];
    row[FIRST_MODE_CHANNEL..][..N].copy_from_slice(&mode_channels);
    row
}

impl dyn ReplaySource + '_ {
    pub fn worms(&self) -> impl Iterator<Item = WormId> + use<> {
        WormId::first(self.setup().sides.len())
    }

    /// The worm that a stored number stands for, if the round has it.
    pub fn worm(&self, number: i32) -> Option<WormId> {
        self.worms().nth(usize::try_from(number).ok()?)
    }

    /// The worm's state at `tick`. Keys are not recorded, so it gets those that its turning suggests.
    pub fn worm_state(&self, worm: WormId, tick: Tick) -> WormState {
        let value = |channel, tick| self.value(Some(worm), channel, tick);
        let heading = value(HEADING, tick);
        let turned = heading.wrapping_sub(value(HEADING, tick.saturating_sub(1)));
        let flags = value(FLAGS, tick);
        WormState {
            at: self.position(worm, tick),
            heading: Angle(heading << 22),
            keys: Keys::steering(turned / 4),
            alive: flags & ALIVE_BIT != 0,
            contends: flags & CONTENDS_BIT != 0,
            points: value(POINTS, tick).max(0) as u32,
        }
    }

    pub fn position(&self, worm: WormId, tick: Tick) -> Point {
        let [x, y] = [X, Y].map(|channel| from_eighths(self.value(Some(worm), channel, tick)));
        Point { x, y }
    }

    pub(in crate::engine) fn is_alive(&self, worm: WormId, tick: Tick) -> bool {
        self.value(Some(worm), FLAGS, tick) & ALIVE_BIT != 0
    }

    /// One of the mode's own channels, counted from the first of them, exactly as it is stored.
    pub(in crate::engine) fn mode_channel(&self, worm: Option<WormId>, index: usize, tick: Tick) -> i32 {
        self.value(worm, FIRST_MODE_CHANNEL + index, tick)
    }

    /// The first `N` of the mode's own channels, none below 0 or too large to add to.
    pub(in crate::engine) fn mode_channels<const N: usize>(&self, worm: Option<WormId>, tick: Tick) -> [u32; N] {
        std::array::from_fn(|index| self.mode_channel(worm, index, tick).max(0) as u32)
    }

    pub(in crate::engine) fn events_before(&self, tick: Tick) -> &[(Tick, RecordedEvent)] {
        &self.events()[..self.events().partition_point(|&(when, _)| when < tick)]
    }
}
