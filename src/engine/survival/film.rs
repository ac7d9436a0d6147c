//! A round of Survival as a film, and back. Trails are not filmed: they are where the worms went.

use super::effects::Mods;
use super::trails::{Odometer, Trails};
use super::{Drop, Effect, Event, History, Hit, Mark, PowerUp, RenderState, Round, Tuning, Worm};
use crate::engine::film::{
    self, Entity, Highlight, Recordable, RecordedEvent, ReplaySource, TickSample, eighths, from_eighths, point,
};
use crate::engine::geometry::{Point, Rect, Segment, Start};
use crate::engine::units::{Px, Tick};
use crate::engine::{self, Simulation, WormId};

const DROP: u8 = 0;
const EFFECT: u8 = 1;
/// More than a full room can lay, so only a made-up film is cut short.
const MARKS_MAX: usize = 2_000_000;
/// The same for events, each of which is drawn and may search the trails.
const EVENTS_MAX: usize = 8000;
/// A longer step is a wrap through a wall.
const STEP_MAX: Px = Px::new(16);

/// Stored replays rely on these. A number that falls out of use is never given to another.
fn number_of(power_up: PowerUp) -> i32 {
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

fn power_up_of(number: i32) -> Option<PowerUp> {
    PowerUp::ALL.into_iter().find(|&power_up| number_of(power_up) == number)
}

impl Recordable for Round {
    fn still(&self) -> TickSample {
        let row = |worm: &Worm| {
            let has_laid = self
                .trails
                .of(worm.id)
                .last()
                .is_some_and(|mark| mark.odometer == worm.odometer && mark.path.from != mark.path.to);
            let looks = i32::from(worm.mods.ghost) + 2 * i32::from(worm.mods.wraps);
            film::row(self.body(worm.id), [eighths(worm.radius), worm.look.0.into(), has_laid.into(), looks])
        };
        let effects = self.worms().iter().filter(|worm| worm.alive).flat_map(|worm| {
            let owner = Point::new(worm.id.0.into(), 0);
            worm.effects.iter().map(move |effect| {
                Entity::still(EFFECT, [number_of(effect.power_up), effect.from as i32, effect.until as i32], owner)
            })
        });
        let drops = self
            .drops()
            .iter()
            .map(|drop| Entity::still(DROP, [number_of(drop.power_up), drop.since as i32, 0], drop.at));
        let ([width, height], closed) =
            ([self.field().x, self.field().y].map(eighths), eighths(self.walls_at(self.tick()).min.x));
        TickSample {
            round: film::round_row([
                width,
                height,
                closed,
                self.tuning().walls_close_at as i32,
                self.erasures() as i32,
            ]),
            worms: self.worms().iter().map(row).collect(),
            things: drops.chain(effects).collect(),
        }
    }

    fn note(&self, event: usize) -> RecordedEvent {
        let (kind, worm, at, values) = match self.events()[event] {
            Event::Crashed { worm, at, hit } => {
                let how = match hit {
                    Hit::Head(_) => 0,
                    Hit::Trail(_) => 1,
                    Hit::OwnTrail => 2,
                    Hit::Wall => 3,
                };
                (0, worm, at, [how, hit.owner().map_or(0, |other| other.0.into())])
            }
            Event::Took { worm, drop } => (1, worm, drop.at, [number_of(drop.power_up), 0]),
            Event::Blasted { worm, at, radius } => (2, worm, at, [eighths(radius), 0]),
        };
        RecordedEvent { kind, worm, at, values }
    }

    fn highlight(&self) -> Option<Highlight> {
        self.outcome?;
        self.events().iter().rev().find_map(|event| match *event {
            Event::Crashed { worm, at, .. } => Some(Highlight { tick: self.tick() - 1, worm, at }),
            _ => None,
        })
    }
}

fn event_of(
    film: &dyn ReplaySource,
    &RecordedEvent { kind, worm, at, values: [first, second] }: &RecordedEvent,
) -> Option<Event> {
    Some(match (kind, first) {
        (0, 0) => Event::Crashed { worm, at, hit: Hit::Head(film.worm(second)?) },
        (0, 1) => Event::Crashed { worm, at, hit: Hit::Trail(film.worm(second)?) },
        (0, 2) => Event::Crashed { worm, at, hit: Hit::OwnTrail },
        (0, _) => Event::Crashed { worm, at, hit: Hit::Wall },
        (1, _) => Event::Took { worm, drop: Drop { power_up: power_up_of(first)?, at, since: 0 } },
        (2, _) => Event::Blasted { worm, at, radius: from_eighths(first.clamp(0, 2000)) },
        _ => return None,
    })
}

fn field_of(film: &dyn ReplaySource) -> Point {
    let [x, y] = film.own(None, 0).map(|side| from_eighths(side as i32).clamp(Px::new(64), Px::new(4096)));
    Point { x, y }
}

fn radius_of(value: u32) -> Px {
    from_eighths(value.clamp(8, 400) as i32)
}

/// What a worm laid in the tick that ends at `tick`, after a way of `odometer`.
fn mark_of(film: &dyn ReplaySource, worm: WormId, tick: Tick, odometer: Odometer) -> Option<Mark> {
    let is_alive = |tick| film.value(Some(worm), film::STATE, tick) & 1 != 0;
    let [radius, look, has_laid] = is_alive(tick.checked_sub(1)?).then(|| film.own(Some(worm), tick))?;
    let (from, to) = (film.place(worm, tick - 1), film.place(worm, tick));
    let path = Segment { from: if has_laid != 0 && from.is_within(STEP_MAX, to) { from } else { to }, to };
    let (odometer, look) = (odometer.after(path.from.distance(to)), film.worm(look as i32)?);
    ((has_laid != 0 && from != to) || !is_alive(tick)).then(|| Mark {
        path,
        radius: radius_of(radius),
        odometer,
        look,
        is_blasted: false,
    })
}

#[derive(Default)]
pub struct ReplayDecoder {
    tick: Tick,
    trails: Option<(Trails, Point)>,
    marks: usize,
    /// As the film counts them, and as they were seen here.
    erasures: (i32, u32),
    events: Vec<Event>,
    notes: usize,
}

fn odometer(trails: &Trails, worm: WormId) -> Odometer {
    trails.of(worm).last().map(|mark| mark.odometer).unwrap_or_default()
}

impl film::ReplayDecoder for ReplayDecoder {
    fn advance_to(&mut self, film: &dyn ReplaySource, to: Tick) {
        let (trails, _) =
            self.trails.get_or_insert_with(|| (Trails::new(field_of(film), film.worms().count()), field_of(film)));
        for tick in std::mem::replace(&mut self.tick, to) + 1..=to {
            while let Some((_, note)) = film.notes().get(self.notes).filter(|&&(when, _)| when < tick) {
                self.notes += 1;
                self.events.extend(event_of(film, note).filter(|_| self.notes <= EVENTS_MAX).inspect(|event| {
                    if let Event::Blasted { at, radius, .. } = *event {
                        trails.blast(at, radius);
                    }
                }));
            }
            for worm in film.worms().take(MARKS_MAX - self.marks) {
                if let Some(mark) = mark_of(film, worm, tick, odometer(trails, worm)) {
                    trails.add(worm, mark);
                    self.marks += 1;
                }
            }
            let erasures = film.value(None, film::OWN + 4, tick);
            if std::mem::replace(&mut self.erasures.0, erasures) != erasures {
                trails.erase();
                self.erasures.1 += 1;
            }
        }
    }

    fn past(&self) -> engine::History<'_> {
        let (trails, field) = self.trails.as_ref().expect("it is developed first");
        engine::History::Survival(History { field: *field, trails, erasures: self.erasures.1, events: &self.events })
    }

    fn picture(&self, film: &dyn ReplaySource, tick: Tick) -> Option<engine::RenderState> {
        let ((trails, field), things, tuning) = (self.trails.as_ref()?, film.things(tick), Tuning::new(film.setup()));
        let tip = |worm: WormId| {
            Vec::from_iter(mark_of(film, worm, tick, odometer(trails, worm)).filter(|_| tick > self.tick))
        };
        let tips: Vec<Vec<Mark>> = film.worms().map(tip).collect();
        let worm = |id: WormId| {
            let (body, [radius, look, _, looks]) = (film.body(id, tick), film.own(Some(id), tick));
            let mut worm =
                Worm::new(id, film.setup().sides[id.index()], Start { at: body.at, heading: body.heading }, &tuning, 0);
            let effect = |&Entity { values: [power_up, from, until], .. }: &Entity| {
                Some(Effect { power_up: power_up_of(power_up)?, from: from as Tick, until: until as Tick })
                    .filter(|effect| effect.from < effect.until)
            };
            worm.effects = things
                .iter()
                .filter(|thing| thing.kind == EFFECT && point(thing.at).x.floor() == i32::from(id.0))
                .filter_map(effect)
                .collect();
            (worm.radius, worm.look, worm.alive, worm.points) =
                (radius_of(radius), film.worm(look as i32).unwrap_or(id), body.alive, body.points);
            (worm.mods, worm.odometer) = (
                Mods::looking(looks & 1 != 0, looks & 2 != 0),
                tips[id.index()].first().map(|mark| mark.odometer).unwrap_or_default(),
            );
            worm.steering.hold(body.keys);
            worm
        };
        let drop = |thing: &Entity| {
            Some(Drop { power_up: power_up_of(thing.values[0])?, at: point(thing.at), since: thing.values[1] as Tick })
        };
        let [_, _, closed, walls_close_at] = film.own(None, tick);
        Some(engine::RenderState::Survival(RenderState {
            worms: film.worms().map(worm).collect(),
            drops: things.iter().filter(|thing| thing.kind == DROP).filter_map(drop).collect(),
            walls: Rect::sized(*field).shrunk(from_eighths(closed as i32).min(field.x.min(field.y) / 2)),
            walls_close_at,
            tips,
        }))
    }

    fn is_marked(&self, kind: u8) -> bool {
        kind == 0
    }
}
