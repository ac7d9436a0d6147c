//! A race as a film, and back.

use super::{Event, EventKind, RaceTime, Racer, RenderState, Round, Slick};
use crate::engine::driving::film::{Developed, shot_of, thing_of, worm_of};
use crate::engine::film::{self, Entity, Highlight, Recordable, RecordedEvent, ReplaySource, TickSample, point};
use crate::engine::geometry::Start;
use crate::engine::units::Tick;
use crate::engine::{self, Simulation, WormId};

const SHOT: u8 = 0;
const SLICK: u8 = 1;

/// 0 for none.
fn micros(time: Option<RaceTime>) -> i32 {
    time.map_or(0, |time| time.micros as i32)
}

fn time(micros: u32) -> Option<RaceTime> {
    (micros > 0).then_some(RaceTime { micros })
}

impl Recordable for Round {
    fn still(&self) -> TickSample {
        let row = |(racer, place): (&Racer, u32)| {
            let until = |left: Tick| if left > 0 { self.tick() + left } else { 0 };
            let [a, b, c, d, e, f, g] = [
                place,
                racer.passed,
                racer.laps_done,
                racer.shots,
                racer.oil,
                until(racer.worm.stunned),
                until(racer.worm.skidding),
            ]
            .map(|count| count as i32);
            film::row(
                self.body(racer.id),
                [a, b, c, d, e, f, g, micros(Some(racer.lap_began)), micros(racer.best_lap), micros(racer.finish)],
            )
        };
        let slicks = self
            .state
            .slicks
            .iter()
            .map(|slick| Entity::still(SLICK, [slick.owner.0.into(), slick.since as i32, 0], slick.at));
        TickSample {
            round: film::round_row([self.state.deadline as i32, self.decided.is_some().into()]),
            worms: self.racers().iter().zip(self.places()).map(row).collect(),
            things: self.state.shots.iter().map(|shot| thing_of(SHOT, shot, 0)).chain(slicks).collect(),
        }
    }

    fn note(&self, event: usize) -> RecordedEvent {
        let Event { worm, at, kind, .. } = self.events[event];
        let (kind, value) = match kind {
            EventKind::Scraped => (0, 0),
            EventKind::BigHit => (1, 0),
            EventKind::Bumped(other) => (2, other.0.into()),
            EventKind::Fired => (3, 0),
            EventKind::Missed => (4, 0),
            EventKind::ShotBy(other) => (5, other.0.into()),
            EventKind::DroppedOil => (6, 0),
            EventKind::SkiddedOnOilOf(other) => (7, other.0.into()),
            EventKind::Lap(time) => (8, micros(Some(time))),
            EventKind::Finished => (9, 0),
            EventKind::TimedOut => (10, 0),
        };
        RecordedEvent { kind, worm, at, values: [value, 0] }
    }

    fn highlight(&self) -> Option<Highlight> {
        self.decided.filter(|_| !self.training)?;
        let finishes = self.events.iter().filter(|event| event.kind == EventKind::Finished);
        finishes.min_by_key(|event| self.racer(event.worm).finish).map(|&Event { tick, worm, at, .. }| Highlight {
            tick,
            worm,
            at,
        })
    }
}

fn kind_of(
    film: &dyn ReplaySource,
    &RecordedEvent { kind, values: [value, _], .. }: &RecordedEvent,
) -> Option<EventKind> {
    Some(match kind {
        0 => EventKind::Scraped,
        1 => EventKind::BigHit,
        2 => EventKind::Bumped(film.worm(value)?),
        3 => EventKind::Fired,
        4 => EventKind::Missed,
        5 => EventKind::ShotBy(film.worm(value)?),
        6 => EventKind::DroppedOil,
        7 => EventKind::SkiddedOnOilOf(film.worm(value)?),
        8 => EventKind::Lap(time(value.try_into().ok()?)?),
        9 => EventKind::Finished,
        10 => EventKind::TimedOut,
        _ => return None,
    })
}

#[derive(Default)]
pub struct ReplayDecoder(Developed<EventKind>);

impl film::ReplayDecoder for ReplayDecoder {
    fn advance_to(&mut self, film: &dyn ReplaySource, to: Tick) {
        self.0.advance_to(film, to, |note| kind_of(film, note));
    }

    fn past(&self) -> engine::History<'_> {
        engine::History::Circuit(&self.0.events)
    }

    fn picture(&self, film: &dyn ReplaySource, tick: Tick) -> Option<engine::RenderState> {
        let racer = |id: WormId| {
            let [place, passed, laps_done, shots, oil, stunned_until, skids_until, lap_began, best_lap, finish] =
                film.own(Some(id), tick);
            let (body, mut worm) = (film.body(id, tick), worm_of(film, id, tick));
            (worm.stunned, worm.skidding) = (stunned_until.saturating_sub(tick), skids_until.saturating_sub(tick));
            let racer = Racer {
                worm,
                passed,
                laps_done,
                lap_began: RaceTime { micros: lap_began },
                best_lap: time(best_lap),
                finish: time(finish),
                is_gone: !body.alive,
                shots,
                oil,
                points: body.points,
                ..Racer::new(id, film.setup().sides[id.index()], Start { at: body.at, heading: body.heading }, 0)
            };
            (racer, place)
        };
        let (things, [deadline, is_decided], (racers, places)) =
            (film.things(tick), film.own(None, tick), film.worms().map(racer).unzip());
        let slick = |thing: &Entity| {
            Some(Slick { owner: film.worm(thing.values[0])?, at: point(thing.at), since: thing.values[1] as Tick })
        };
        Some(engine::RenderState::Circuit(RenderState {
            racers,
            places,
            shots: things.iter().filter(|thing| thing.kind == SHOT).filter_map(|thing| shot_of(film, thing)).collect(),
            slicks: things.iter().filter(|thing| thing.kind == SLICK).filter_map(slick).collect(),
            deadline,
            is_decided: is_decided != 0,
            guessed: Vec::new(),
        }))
    }

    fn is_marked(&self, kind: u8) -> bool {
        matches!(kind, 1 | 5 | 9)
    }
}
