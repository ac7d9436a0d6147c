//! What happened in a round, as plain numbers that outlast the rules. Each mode's `film.rs` gives
//! them their meaning. Replays store them, so a number never changes its meaning; add new ones.

use super::geometry::Point;
use super::units::{Angle, Px, Tick};
use super::{History, Layout, RenderState, Setup, WormId, WormState};

pub const CHANNELS: usize = 16;
/// The numbers of one worm, or of the round as a whole, in one tick.
pub type Row = [i32; CHANNELS];

/// In eighths of a px.
pub const X: usize = 0;
pub const Y: usize = 1;
/// In 1/1024 of a circle. It goes on counting past a whole turn.
pub const HEADING: usize = 2;
/// 1 for alive, and 2 for contends.
pub const STATE: usize = 3;
pub const POINTS: usize = 4;
/// A mode's own channels start here.
pub const OWN: usize = 5;
pub const TURN: i32 = 1024;

/// Something that stays put, or goes straight on, for as long as it lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entity {
    pub kind: u8,
    pub values: [i32; 3],
    pub at: [i32; 2],
    /// For each tick. Both are in the units of [`Px`].
    pub velocity: [i32; 2],
}

impl Entity {
    pub fn still(kind: u8, values: [i32; 3], at: Point) -> Entity {
        Entity { kind, values, at: [at.x.0, at.y.0], velocity: [0; 2] }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RecordedEvent {
    pub kind: u8,
    pub worm: WormId,
    pub at: Point,
    pub values: [i32; 2],
}

/// One tick.
pub struct TickSample {
    pub round: Row,
    pub worms: Vec<Row>,
    pub things: Vec<Entity>,
}

/// The moment that decided a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Highlight {
    pub tick: Tick,
    pub worm: WormId,
    pub at: Point,
}

/// A round that can be filmed.
pub trait Recordable {
    fn still(&self) -> TickSample;

    fn note(&self, event: usize) -> RecordedEvent;

    /// Once it is decided, if any one moment did that.
    fn highlight(&self) -> Option<Highlight>;
}

/// A round that has been filmed. It may come from anywhere, so any number can be anything; only a
/// note's worm is known to exist.
pub trait ReplaySource {
    fn setup(&self) -> &Setup;

    fn layout(&self) -> Option<&Layout>;

    /// With no worm, of the round as a whole.
    fn value(&self, worm: Option<WormId>, channel: usize, tick: Tick) -> i32;

    fn things(&self, tick: Tick) -> Vec<Entity>;

    /// Each with the tick that it happened in, oldest first.
    fn notes(&self) -> &[(Tick, RecordedEvent)];
}

/// Turns a mode's film back into its pictures.
pub trait ReplayDecoder {
    /// Brings the past up to a later tick.
    fn advance_to(&mut self, film: &dyn ReplaySource, to: Tick);

    fn past(&self) -> History<'_>;

    /// At the tick that it has been developed to, or the next.
    fn picture(&self, film: &dyn ReplaySource, tick: Tick) -> Option<RenderState>;

    /// Whether a timeline marks notes of this kind.
    fn is_marked(&self, kind: u8) -> bool;
}

pub fn eighths(length: Px) -> i32 {
    (length.0 + (1 << 12)) >> 13
}

/// `heading`, with the whole turns that bring it nearest to `before`.
pub fn turned_on(before: i32, heading: i32) -> i32 {
    before + (heading - before + TURN / 2).rem_euclid(TURN) - TURN / 2
}

/// Any value gives a place that the geometry cannot overflow with.
pub fn from_eighths(value: i32) -> Px {
    Px(value.clamp(-8000, 64_000) << 13)
}

pub fn point([x, y]: [i32; 2]) -> Point {
    let within = |value: i32| Px(value).clamp(from_eighths(i32::MIN), from_eighths(i32::MAX));
    Point { x: within(x), y: within(y) }
}

pub fn row<const N: usize>(body: WormState, own: [i32; N]) -> Row {
    let mut row = [0; CHANNELS];
    let state = i32::from(body.alive) + 2 * i32::from(body.contends);
    row[..OWN].copy_from_slice(&[
        eighths(body.at.x),
        eighths(body.at.y),
        (body.heading.0 >> 21).wrapping_add(1) >> 1,
        state,
        body.points as i32,
    ]);
    row[OWN..][..N].copy_from_slice(&own);
    row
}

pub fn round_row<const N: usize>(own: [i32; N]) -> Row {
    std::array::from_fn(|channel| channel.checked_sub(OWN).and_then(|nth| own.get(nth)).copied().unwrap_or(0))
}

impl dyn ReplaySource + '_ {
    pub fn worms(&self) -> impl Iterator<Item = WormId> + use<> {
        WormId::first(self.setup().sides.len())
    }

    pub fn worm(&self, number: i32) -> Option<WormId> {
        self.worms().nth(usize::try_from(number).ok()?)
    }

    /// A mode's own channels, none below 0 or too large to add to.
    pub fn own<const N: usize>(&self, worm: Option<WormId>, tick: Tick) -> [u32; N] {
        std::array::from_fn(|nth| self.value(worm, OWN + nth, tick).max(0) as u32)
    }

    pub fn place(&self, worm: WormId, tick: Tick) -> Point {
        let [x, y] = [X, Y].map(|channel| from_eighths(self.value(Some(worm), channel, tick)));
        Point { x, y }
    }

    /// Its keys are not filmed; it is given those that its turning suggests.
    pub fn body(&self, worm: WormId, tick: Tick) -> WormState {
        let value = |channel, tick| self.value(Some(worm), channel, tick);
        let (heading, state) = (value(HEADING, tick), value(STATE, tick));
        WormState {
            at: self.place(worm, tick),
            heading: Angle(heading << 22),
            keys: super::keys::Keys::steering(heading.wrapping_sub(value(HEADING, tick.saturating_sub(1))) / 4),
            alive: state & 1 != 0,
            contends: state & 2 != 0,
            points: value(POINTS, tick).max(0) as u32,
        }
    }

    /// Those that happened before `tick`.
    pub fn notes_before(&self, tick: Tick) -> &[(Tick, RecordedEvent)] {
        &self.notes()[..self.notes().partition_point(|&(when, _)| when < tick)]
    }
}
