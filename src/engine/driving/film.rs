//! What the films of the modes on a map have in common.

use super::{Event, Shot, Worm};
use crate::engine::WormId;
use crate::engine::film::{Entity, RecordedEvent, ReplaySource, point};
use crate::engine::geometry::Start;
use crate::engine::units::{Px, Tick};

/// A speed is taken over this many ticks, which evens out the rounding of places.
const SPAN: Tick = 6;

pub fn thing_of(kind: u8, shot: &Shot, value: i32) -> Entity {
    Entity {
        velocity: [shot.velocity.x.0, shot.velocity.y.0],
        ..Entity::still(kind, [shot.owner.0.into(), value, 0], shot.at)
    }
}

pub fn shot_of(film: &dyn ReplaySource, thing: &Entity) -> Option<Shot> {
    Some(Shot {
        owner: film.worm(thing.values[0])?,
        at: point(thing.at),
        velocity: point(thing.velocity),
        ticks_left: 1,
    })
}

pub fn worm_of(film: &dyn ReplaySource, id: WormId, tick: Tick) -> Worm {
    let body = film.body(id, tick);
    let (mut worm, way) =
        (Worm::new(Start { at: body.at, heading: body.heading }), body.at - film.place(id, tick.saturating_sub(SPAN)));
    worm.hold(body.keys);
    if way.length() < Px::new(12 * SPAN) {
        worm.velocity = way.scaled(1, SPAN.into());
    }
    worm
}

/// The events so far.
pub struct Developed<Kind> {
    pub events: Vec<Event<Kind>>,
    notes: usize,
}

impl<Kind> Default for Developed<Kind> {
    fn default() -> Self {
        Developed { events: Vec::new(), notes: 0 }
    }
}

impl<Kind> Developed<Kind> {
    pub fn advance_to(&mut self, film: &dyn ReplaySource, to: Tick, kind_of: impl Fn(&RecordedEvent) -> Option<Kind>) {
        let notes = film.notes_before(to);
        let new = notes.iter().skip(std::mem::replace(&mut self.notes, notes.len()));
        self.events.extend(new.filter_map(|(tick, note)| {
            Some(Event { tick: *tick, worm: note.worm, at: note.at, kind: kind_of(note)? })
        }));
    }
}
