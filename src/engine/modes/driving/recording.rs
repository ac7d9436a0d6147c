//! The parts of recording and decoding that Circuit and Arena share.

use super::{Event, Shot, Worm};
use crate::engine::core::WormId;
use crate::engine::core::geometry::Start;
use crate::engine::core::units::{Px, Tick};
use crate::engine::simulation::recording::{Entity, RecordedEvent, ReplaySource, clamped_point};

/// A worm's velocity is averaged over this many ticks, which evens out the rounding of its positions.
const VELOCITY_TICKS: Tick = 6;
/// No worm drives this far in [`VELOCITY_TICKS`], so one that seems to has respawned.
const JUMP: Px = Px::new(12 * VELOCITY_TICKS);

/// A shot as an entity of `kind`, whose values are the shot's owner and `value`.
pub fn encode_shot(kind: u8, shot: &Shot, value: i32) -> Entity {
    Entity {
        velocity: [shot.velocity.x.0, shot.velocity.y.0],
        ..Entity::stationary(kind, [shot.owner.0.into(), value, 0], shot.at)
    }
}

pub fn decode_shot(source: &dyn ReplaySource, entity: &Entity) -> Option<Shot> {
    Some(Shot {
        owner: source.worm(entity.values[0])?,
        at: clamped_point(entity.at),
        velocity: clamped_point(entity.velocity),
        ticks_left: 1,
    })
}

pub fn decode_worm(source: &dyn ReplaySource, id: WormId, tick: Tick) -> Worm {
    let state = source.worm_state(id, tick);
    let mut worm = Worm::new(Start { at: state.at, heading: state.heading });
    worm.hold(state.keys);
    let moved = state.at - source.position(id, tick.saturating_sub(VELOCITY_TICKS));
    if moved.length() < JUMP {
        worm.velocity = moved.scaled(1, VELOCITY_TICKS.into());
    }
    worm
}

/// The events that have been decoded from a recording so far.
pub struct DecodedEvents<Kind> {
    pub events: Vec<Event<Kind>>,
    /// How many recorded events have been read, including those that made no sense.
    read: usize,
}

impl<Kind> Default for DecodedEvents<Kind> {
    fn default() -> Self {
        DecodedEvents { events: Vec::new(), read: 0 }
    }
}

impl<Kind> DecodedEvents<Kind> {
    /// Adds the events that happened before `to`.
    pub fn advance_to(
        &mut self,
        source: &dyn ReplaySource,
        to: Tick,
        decode_kind: fn(&dyn ReplaySource, &RecordedEvent) -> Option<Kind>,
    ) {
        let recorded = source.events_before(to);
        for (tick, event) in recorded.iter().skip(self.read) {
            if let Some(kind) = decode_kind(source, event) {
                self.events.push(Event { tick: *tick, worm: event.worm, at: event.at, kind });
            }
        }
        self.read = recorded.len();
    }
}
