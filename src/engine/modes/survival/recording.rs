//! How a round of Survival is recorded, and decoded again. Trails are not recorded: they are rebuilt
//! from where the worms went.
//!
//! Stored replays rely on every code and channel in this file. One that falls out of use is never reused.

use super::trails::{Odometer, Trails};
use super::{DroppedPowerUp, Effect, Event, History, Hit, Mark, RenderState, Round, Tuning, Worm};
use crate::engine::core::geometry::{Point, Rect, Segment, Start};
use crate::engine::core::units::{Px, Tick};
use crate::engine::core::{PowerUp, WormId};
use crate::engine::simulation::Simulation;
use crate::engine::simulation::recording::{
    Entity, Highlight, ModeDecoder, Recordable, RecordedEvent, ReplaySource, Row, TickSample, clamped_point, eighths,
    from_eighths, round_row, worm_row,
};
use strum::FromRepr;

/// More marks than a full room can lay, so that only a forged recording is cut short.
const MARKS_MAX: usize = 2_000_000;
/// The like limit for events, each of which is drawn and may search the trails.
const EVENTS_MAX: usize = 8000;
/// A worm that moves further than this in a tick has wrapped through a wall.
const STEP_MAX: Px = Px::new(16);

/// The index of the count of erasures among the round's channels.
const ERASURES_CHANNEL: usize = 4;
/// The bits of a worm's flags channel.
const GHOST_BIT: u32 = 1;
const WRAPS_BIT: u32 = 2;

#[repr(u8)]
enum EntityCode {
    /// A power-up on the field. Its values are the power-up and the tick that it appeared in.
    Drop = 0,
    /// An effect on the worm whose id is the entity's x. Its values are the power-up, `from` and `until`.
    Effect = 1,
}

#[derive(FromRepr)]
#[repr(u8)]
enum EventCode {
    /// The values are a [`HitCode`] and the other worm.
    Crashed = 0,
    /// The value is the power-up.
    Took = 1,
    /// The value is the radius, in eighths of a px.
    Blasted = 2,
}

#[derive(FromRepr)]
#[repr(i32)]
enum HitCode {
    Head = 0,
    Trail = 1,
    OwnTrail = 2,
    Wall = 3,
}

fn power_up_code(power_up: PowerUp) -> i32 {
    match power_up {
        PowerUp::Sprint => 0,
        PowerUp::Stroll => 1,
        PowerUp::Slim => 2,
        PowerUp::Ghost => 3,
        PowerUp::Blast => 4,
        PowerUp::Rush => 5,
        PowerUp::Glue => 6,
        PowerUp::Bloat => 7,
        PowerUp::Mirror => 8,
        PowerUp::Corners => 9,
        PowerUp::Wrap => 10,
        PowerUp::Erase => 11,
        PowerUp::Swap => 12,
    }
}

fn decode_power_up(code: i32) -> Option<PowerUp> {
    PowerUp::ALL.into_iter().find(|&power_up| power_up_code(power_up) == code)
}

impl Recordable for Round {
    fn sample(&self) -> TickSample {
        let mut entities = Vec::new();
        for drop in self.drops() {
            let values = [power_up_code(drop.power_up), drop.since as i32, 0];
            entities.push(Entity::stationary(EntityCode::Drop as u8, values, drop.at));
        }
        for worm in self.worms().iter().filter(|worm| worm.alive) {
            for effect in &worm.effects {
                let values = [power_up_code(effect.power_up), effect.from as i32, effect.until as i32];
                entities.push(Entity::stationary(EntityCode::Effect as u8, values, Point::new(worm.id.0.into(), 0)));
            }
        }
        let width = eighths(self.field().x);
        let height = eighths(self.field().y);
        let wall_inset = eighths(self.walls_at(self.tick()).min.x);
        TickSample {
            round: round_row([width, height, wall_inset, self.tuning().walls_close_at as i32, self.erasures() as i32]),
            worms: self.worms().iter().map(|worm| encode_worm(self, worm)).collect(),
            entities,
        }
    }

    fn recorded_event(&self, index: usize) -> RecordedEvent {
        match self.events[index] {
            Event::Crashed { worm, at, hit } => {
                let code = match hit {
                    Hit::Head(_) => HitCode::Head,
                    Hit::Trail(_) => HitCode::Trail,
                    Hit::OwnTrail => HitCode::OwnTrail,
                    Hit::Wall => HitCode::Wall,
                };
                let other = hit.owner().map_or(0, |other| other.0.into());
                RecordedEvent { kind: EventCode::Crashed as u8, worm, at, values: [code as i32, other] }
            }
            Event::Took { worm, drop } => RecordedEvent {
                kind: EventCode::Took as u8,
                worm,
                at: drop.at,
                values: [power_up_code(drop.power_up), 0],
            },
            Event::Blasted { worm, at, radius } => {
                RecordedEvent { kind: EventCode::Blasted as u8, worm, at, values: [eighths(radius), 0] }
            }
        }
    }

    fn highlight(&self) -> Option<Highlight> {
        self.outcome?;
        self.events.iter().rev().find_map(|event| match *event {
            Event::Crashed { worm, at, .. } => Some(Highlight { tick: self.tick() - 1, worm, at }),
            _ => None,
        })
    }
}

fn encode_worm(round: &Round, worm: &Worm) -> Row {
    let newest_mark = round.trails.of(worm.id).last();
    let laid_trail = newest_mark.is_some_and(|mark| mark.odometer == worm.odometer && mark.path.from != mark.path.to);
    let flags = GHOST_BIT * u32::from(worm.is_ghost()) + WRAPS_BIT * u32::from(worm.wraps());
    worm_row(
        round.worm_state(worm.id),
        [eighths(worm.radius), worm.colour_of.0.into(), laid_trail.into(), flags as i32],
    )
}

/// Rebuilds the trails and events of a recorded round of Survival.
#[derive(Default)]
pub struct Decoder {
    tick: Tick,
    field: Point,
    /// None until the first advance, which learns the size of the field.
    trails: Option<Trails>,
    marks_added: usize,
    /// The last value of the recording's count of erasures, which can be anything.
    recorded_erasures: i32,
    /// How many times that count has changed.
    erasures: u32,
    events: Vec<Event>,
    events_read: usize,
}

impl ModeDecoder for Decoder {
    type RenderState = RenderState;
    type History<'a> = History<'a>;

    fn advance_to(&mut self, source: &dyn ReplaySource, to: Tick) {
        if self.trails.is_none() {
            self.field = decode_field(source);
        }
        let trails = self.trails.get_or_insert_with(|| Trails::new(self.field, source.worms().count()));
        for tick in self.tick + 1..=to {
            while let Some((when, recorded)) = source.events().get(self.events_read)
                && *when < tick
            {
                self.events_read += 1;
                if self.events_read <= EVENTS_MAX
                    && let Some(event) = decode_event(source, recorded)
                {
                    if let Event::Blasted { at, radius, .. } = event {
                        trails.blast(at, radius);
                    }
                    self.events.push(event);
                }
            }
            for worm in source.worms().take(MARKS_MAX - self.marks_added) {
                if let Some(mark) = decode_mark(source, worm, tick, trails) {
                    trails.add(worm, mark);
                    self.marks_added += 1;
                }
            }
            let recorded_erasures = source.mode_channel(None, ERASURES_CHANNEL, tick);
            if recorded_erasures != self.recorded_erasures {
                self.recorded_erasures = recorded_erasures;
                self.erasures += 1;
                trails.erase();
            }
        }
        self.tick = to;
    }

    fn history(&self) -> History<'_> {
        let trails = self.trails.as_ref().expect("a decoder is advanced first");
        History { field: self.field, trails, erasures: self.erasures, events: &self.events }
    }

    fn render_state(&self, source: &dyn ReplaySource, tick: Tick) -> Option<RenderState> {
        let trails = self.trails.as_ref()?;
        let entities = source.entities(tick);
        let tuning = Tuning::new(source.setup());
        let mut worms = Vec::new();
        let mut tips = Vec::new();
        for id in source.worms() {
            let tip = if tick > self.tick { decode_mark(source, id, tick, trails) } else { None };
            let mut worm = decode_worm(source, id, tick, &tuning);
            worm.effects = entities.iter().filter_map(|entity| decode_effect(entity, id)).collect();
            worm.odometer = tip.map(|mark| mark.odometer).unwrap_or_default();
            worms.push(worm);
            tips.push(Vec::from_iter(tip));
        }
        let [_width, _height, wall_inset, walls_close_at] = source.mode_channels(None, tick);
        let wall_inset = from_eighths(wall_inset as i32).min(self.field.x.min(self.field.y) / 2);
        Some(RenderState {
            worms,
            tips,
            drops: entities.iter().filter_map(decode_drop).collect(),
            walls: Rect::sized(self.field).shrunk(wall_inset),
            walls_close_at,
        })
    }

    fn is_marked(&self, event_kind: u8) -> bool {
        event_kind == EventCode::Crashed as u8
    }
}

fn decode_event(source: &dyn ReplaySource, recorded: &RecordedEvent) -> Option<Event> {
    let RecordedEvent { kind, worm, at, values: [first, second] } = *recorded;
    Some(match EventCode::from_repr(kind)? {
        EventCode::Crashed => {
            let hit = match HitCode::from_repr(first) {
                Some(HitCode::Head) => Hit::Head(source.worm(second)?),
                Some(HitCode::Trail) => Hit::Trail(source.worm(second)?),
                Some(HitCode::OwnTrail) => Hit::OwnTrail,
                Some(HitCode::Wall) | None => Hit::Wall,
            };
            Event::Crashed { worm, at, hit }
        }
        EventCode::Took => {
            Event::Took { worm, drop: DroppedPowerUp { power_up: decode_power_up(first)?, at, since: 0 } }
        }
        EventCode::Blasted => Event::Blasted { worm, at, radius: from_eighths(first.clamp(0, 2000)) },
    })
}

fn decode_field(source: &dyn ReplaySource) -> Point {
    let [x, y] = source.mode_channels(None, 0).map(|side| from_eighths(side as i32).clamp(Px::new(64), Px::new(4096)));
    Point { x, y }
}

fn decode_radius(value: u32) -> Px {
    from_eighths(value.clamp(8, 400) as i32)
}

/// A worm without its effects and its odometer.
fn decode_worm(source: &dyn ReplaySource, id: WormId, tick: Tick, tuning: &Tuning) -> Worm {
    let state = source.worm_state(id, tick);
    let [radius, colour_of, _laid_trail, flags] = source.mode_channels(Some(id), tick);
    let start = Start { at: state.at, heading: state.heading };
    let mut worm = Worm::new(id, source.setup().sides[id.index()], start, tuning, 0);
    worm.radius = decode_radius(radius);
    worm.colour_of = source.worm(colour_of as i32).unwrap_or(id);
    worm.alive = state.alive;
    worm.points = state.points;
    worm.modifiers.ghost = flags & GHOST_BIT != 0;
    worm.modifiers.wraps = flags & WRAPS_BIT != 0;
    worm.steering.hold(state.keys);
    worm
}

/// The mark that a worm added to `trails` in the tick that ends at `tick`, if it added one.
fn decode_mark(source: &dyn ReplaySource, worm: WormId, tick: Tick, trails: &Trails) -> Option<Mark> {
    if !source.is_alive(worm, tick.checked_sub(1)?) {
        return None;
    }
    let [radius, colour_of, laid_trail] = source.mode_channels(Some(worm), tick);
    let from = source.position(worm, tick - 1);
    let to = source.position(worm, tick);
    let laid_trail = laid_trail != 0 && from != to;
    if !laid_trail && source.is_alive(worm, tick) {
        return None;
    }
    let path = if laid_trail && from.is_within(STEP_MAX, to) { Segment { from, to } } else { Segment::dot(to) };
    let odometer_before = trails.of(worm).last().map_or(Odometer::default(), |mark| mark.odometer);
    Some(Mark {
        path,
        radius: decode_radius(radius),
        odometer: odometer_before.after(path.from.distance(to)),
        colour_of: source.worm(colour_of as i32)?,
        is_blasted: false,
    })
}

/// The effect that `entity` stands for, if it is one that acts on `worm`.
fn decode_effect(entity: &Entity, worm: WormId) -> Option<Effect> {
    if entity.kind != EntityCode::Effect as u8 || clamped_point(entity.at).x.floor() != i32::from(worm.0) {
        return None;
    }
    let [power_up, from, until] = entity.values;
    let effect = Effect { power_up: decode_power_up(power_up)?, from: from as Tick, until: until as Tick };
    (effect.from < effect.until).then_some(effect)
}

fn decode_drop(entity: &Entity) -> Option<DroppedPowerUp> {
    if entity.kind != EntityCode::Drop as u8 {
        return None;
    }
    let [power_up, since, _] = entity.values;
    Some(DroppedPowerUp { power_up: decode_power_up(power_up)?, at: clamped_point(entity.at), since: since as Tick })
}
