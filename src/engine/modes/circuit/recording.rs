//! How a race is recorded, and decoded again.
//!
//! Stored replays rely on every code and channel in this file. One that falls out of use is never reused.

use super::{Event, EventKind, History, Racer, RenderState, Round, Slick};
use crate::engine::core::WormId;
use crate::engine::core::geometry::Start;
use crate::engine::core::units::{RaceTime, Tick};
use crate::engine::modes::driving::recording::{DecodedEvents, decode_shot, decode_worm, encode_shot};
use crate::engine::simulation::Simulation;
use crate::engine::simulation::recording::{
    Entity, Highlight, ModeDecoder, Recordable, RecordedEvent, ReplaySource, Row, TickSample, clamped_point, round_row,
    worm_row,
};
use strum::FromRepr;

#[repr(u8)]
enum EntityCode {
    /// The value is the owner.
    Shot = 0,
    /// The values are the owner and the tick that it was dropped in.
    Slick = 1,
}

/// The code of each [`EventKind`]. An event's value is the other worm or the lap time, if it has either.
#[derive(FromRepr)]
#[repr(u8)]
enum EventCode {
    Scraped = 0,
    BigHit = 1,
    Bumped = 2,
    Fired = 3,
    Missed = 4,
    ShotBy = 5,
    DroppedOil = 6,
    SkiddedOnOil = 7,
    Lap = 8,
    Finished = 9,
    TimedOut = 10,
}

/// A time in microseconds, or 0 for none.
fn encode_time(time: Option<RaceTime>) -> u32 {
    time.map_or(0, |time| time.micros)
}

fn decode_time(micros: u32) -> Option<RaceTime> {
    (micros > 0).then_some(RaceTime { micros })
}

impl Recordable for Round {
    fn sample(&self) -> TickSample {
        let shots = self.state.shots.iter().map(|shot| encode_shot(EntityCode::Shot as u8, shot, 0));
        let slicks = self.state.slicks.iter().map(|slick| {
            Entity::stationary(EntityCode::Slick as u8, [slick.owner.0.into(), slick.since as i32, 0], slick.at)
        });
        let racers = self.racers().iter().zip(self.places());
        TickSample {
            round: round_row([self.state.deadline as i32, self.result.is_some().into()]),
            worms: racers.map(|(racer, place)| encode_racer(self, racer, place)).collect(),
            entities: shots.chain(slicks).collect(),
        }
    }

    fn recorded_event(&self, index: usize) -> RecordedEvent {
        let Event { worm, at, kind, .. } = self.events[index];
        let recorded = |code: EventCode, value: i32| RecordedEvent { kind: code as u8, worm, at, values: [value, 0] };
        match kind {
            EventKind::Scraped => recorded(EventCode::Scraped, 0),
            EventKind::BigHit => recorded(EventCode::BigHit, 0),
            EventKind::Bumped(other) => recorded(EventCode::Bumped, other.0.into()),
            EventKind::Fired => recorded(EventCode::Fired, 0),
            EventKind::Missed => recorded(EventCode::Missed, 0),
            EventKind::ShotBy(other) => recorded(EventCode::ShotBy, other.0.into()),
            EventKind::DroppedOil => recorded(EventCode::DroppedOil, 0),
            EventKind::SkiddedOnOilOf(other) => recorded(EventCode::SkiddedOnOil, other.0.into()),
            EventKind::Lap(time) => recorded(EventCode::Lap, time.micros as i32),
            EventKind::Finished => recorded(EventCode::Finished, 0),
            EventKind::TimedOut => recorded(EventCode::TimedOut, 0),
        }
    }

    fn highlight(&self) -> Option<Highlight> {
        if self.result.is_none() || self.is_training {
            return None;
        }
        let finishes = self.events.iter().filter(|event| event.kind == EventKind::Finished);
        let &Event { tick, worm, at, .. } = finishes.min_by_key(|event| self.racer(event.worm).finish)?;
        Some(Highlight { tick, worm, at })
    }
}

fn encode_racer(round: &Round, racer: &Racer, place: u32) -> Row {
    // An end tick stays the same from tick to tick, so it is cheaper to store than a countdown.
    let end_tick = |ticks_left: Tick| if ticks_left > 0 { round.tick() + ticks_left } else { 0 };
    let channels = [
        place,
        racer.passed,
        racer.laps_done,
        racer.shots,
        racer.oil,
        end_tick(racer.worm.stunned),
        end_tick(racer.worm.skidding),
        racer.lap_began.micros,
        encode_time(racer.best_lap),
        encode_time(racer.finish),
    ];
    worm_row(round.worm_state(racer.id), channels.map(|value| value as i32))
}

/// Rebuilds a recorded race.
#[derive(Default)]
pub struct Decoder {
    decoded: DecodedEvents<EventKind>,
}

impl ModeDecoder for Decoder {
    type RenderState = RenderState;
    type History<'a> = History<'a>;

    fn advance_to(&mut self, source: &dyn ReplaySource, tick: Tick) {
        self.decoded.advance_to(source, tick, decode_event_kind);
    }

    fn history(&self) -> History<'_> {
        &self.decoded.events
    }

    fn render_state(&self, source: &dyn ReplaySource, tick: Tick) -> Option<RenderState> {
        let entities = source.entities(tick);
        let of_kind = |kind: u8| entities.iter().filter(move |entity| entity.kind == kind);
        let [deadline, is_decided] = source.mode_channels(None, tick);
        let (racers, places) = source.worms().map(|id| decode_racer_and_place(source, id, tick)).unzip();
        Some(RenderState {
            racers,
            places,
            shots: of_kind(EntityCode::Shot as u8).filter_map(|entity| decode_shot(source, entity)).collect(),
            slicks: of_kind(EntityCode::Slick as u8).filter_map(|entity| decode_slick(source, entity)).collect(),
            deadline,
            is_decided: is_decided != 0,
            predicted_events: Vec::new(),
        })
    }

    fn is_marked(&self, event_kind: u8) -> bool {
        matches!(EventCode::from_repr(event_kind), Some(EventCode::BigHit | EventCode::ShotBy | EventCode::Finished))
    }
}

fn decode_event_kind(source: &dyn ReplaySource, recorded: &RecordedEvent) -> Option<EventKind> {
    let [value, _] = recorded.values;
    Some(match EventCode::from_repr(recorded.kind)? {
        EventCode::Scraped => EventKind::Scraped,
        EventCode::BigHit => EventKind::BigHit,
        EventCode::Bumped => EventKind::Bumped(source.worm(value)?),
        EventCode::Fired => EventKind::Fired,
        EventCode::Missed => EventKind::Missed,
        EventCode::ShotBy => EventKind::ShotBy(source.worm(value)?),
        EventCode::DroppedOil => EventKind::DroppedOil,
        EventCode::SkiddedOnOil => EventKind::SkiddedOnOilOf(source.worm(value)?),
        EventCode::Lap => EventKind::Lap(decode_time(value.try_into().ok()?)?),
        EventCode::Finished => EventKind::Finished,
        EventCode::TimedOut => EventKind::TimedOut,
    })
}

fn decode_racer_and_place(source: &dyn ReplaySource, id: WormId, tick: Tick) -> (Racer, u32) {
    let [place, passed, laps_done, shots, oil, stunned_until, skids_until, lap_began, best_lap, finish] =
        source.mode_channels(Some(id), tick);
    let state = source.worm_state(id, tick);
    let mut worm = decode_worm(source, id, tick);
    worm.stunned = stunned_until.saturating_sub(tick);
    worm.skidding = skids_until.saturating_sub(tick);
    let racer = Racer {
        worm,
        passed,
        laps_done,
        lap_began: RaceTime { micros: lap_began },
        best_lap: decode_time(best_lap),
        finish: decode_time(finish),
        is_gone: !state.alive,
        shots,
        oil,
        points: state.points,
        ..Racer::new(id, source.setup().sides[id.index()], Start { at: state.at, heading: state.heading }, 0)
    };
    (racer, place)
}

fn decode_slick(source: &dyn ReplaySource, entity: &Entity) -> Option<Slick> {
    let [owner, since, _] = entity.values;
    Some(Slick { owner: source.worm(owner)?, at: clamped_point(entity.at), since: since as Tick })
}
