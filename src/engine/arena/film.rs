//! A shoot-out as a film, and back.

use super::{Blocks, Bullet, Event, EventKind, Fighter, Life, PickUp, Plan, RenderState, Round, Tile, Weapon};
use crate::engine::driving::film::{Developed, shot_of, thing_of, worm_of};
use crate::engine::film::{self, Entity, Highlight, Recordable, RecordedEvent, ReplaySource, TickSample, point};
use crate::engine::units::{TICKS_PER_SECOND, Tick};
use crate::engine::{self, Simulation, WormId};

const BULLET: u8 = 0;
const PICK_UP: u8 = 1;
const DAMAGED_TILE: u8 = 2;

/// Stored replays rely on these. A number that falls out of use is never given to another.
fn number_of(weapon: Weapon) -> i32 {
    match weapon {
        Weapon::Peashooter => 0,
        Weapon::Stinger => 1,
        Weapon::Buckshot => 2,
        Weapon::Rocket => 3,
        Weapon::Laser => 4,
    }
}

fn weapon_of(number: i32) -> Option<Weapon> {
    Weapon::PICK_UPS.into_iter().chain([Weapon::Peashooter]).find(|&weapon| number_of(weapon) == number)
}

fn number_of_pick_up(pick_up: PickUp) -> i32 {
    if let PickUp::Weapon(weapon) = pick_up { number_of(weapon) } else { -1 }
}

fn pick_up_of(number: i32) -> Option<PickUp> {
    if number == -1 { Some(PickUp::Health) } else { weapon_of(number).map(PickUp::Weapon) }
}

impl Recordable for Round {
    fn still(&self) -> TickSample {
        let row = |fighter: &Fighter| {
            let (life, back_at) = match fighter.life {
                Life::Awaited => (0, 0),
                Life::Alive => (1, 0),
                Life::Dead { until } => (2, until),
                Life::Gone => (3, 0),
            };
            let (hurt_by, hurt_at) = fighter.last_hurt.map_or((0, 0), |(by, when)| (u32::from(by.0) + 1, when));
            let Fighter { health, weapon, ammo, kills, deaths, protected_until, .. } = *fighter;
            let own = [
                life,
                back_at,
                health.into(),
                number_of(weapon) as u32,
                ammo,
                kills,
                deaths,
                protected_until,
                hurt_by,
                hurt_at,
            ];
            film::row(self.body(fighter.id), own.map(|count| count as i32))
        };
        let (blocks, plan) = (self.blocks(), &self.blocks().plan);
        let damaged =
            plan.cells().filter(|&cell| plan.tile(cell) == Tile::Weak && blocks.strength(cell) < Blocks::WEAK);
        let tiles = damaged.map(|cell| {
            Entity::still(
                DAMAGED_TILE,
                [i32::from(blocks.strength(cell)) * 100 / i32::from(Blocks::WEAK), 0, 0],
                Plan::middle(cell),
            )
        });
        let pick_ups =
            self.pick_ups().map(|(_, at, pick_up)| Entity::still(PICK_UP, [number_of_pick_up(pick_up), 0, 0], at));
        let bullets = self.state.bullets.iter().map(|bullet| thing_of(BULLET, &bullet.shot, number_of(bullet.weapon)));
        TickSample {
            round: film::round_row([]),
            worms: self.fighters().iter().map(row).collect(),
            things: bullets.chain(pick_ups).chain(tiles).collect(),
        }
    }

    fn note(&self, event: usize) -> RecordedEvent {
        let Event { worm, at, kind, .. } = self.events[event];
        let (kind, values) = match kind {
            EventKind::Fired(weapon) => (0, [number_of(weapon), 0]),
            EventKind::Missed => (1, [0; 2]),
            EventKind::Exploded => (2, [0; 2]),
            EventKind::BrokeTile => (3, [0; 2]),
            EventKind::Hurt { by, damage } => (4, [by.0.into(), damage.into()]),
            EventKind::Killed { by, with } => (5, [by.0.into(), number_of(with)]),
            EventKind::Spawned => (6, [0; 2]),
            EventKind::Took(pick_up) => (7, [number_of_pick_up(pick_up), 0]),
        };
        RecordedEvent { kind, worm, at, values }
    }

    fn highlight(&self) -> Option<Highlight> {
        self.outcome?;
        let mut latest = self.events.iter().rev().take_while(|event| event.tick + 10 * TICKS_PER_SECOND > self.tick());
        latest
            .find(|event| matches!(event.kind, EventKind::Killed { .. }))
            .map(|&Event { tick, worm, at, .. }| Highlight { tick, worm, at })
    }
}

fn kind_of(
    film: &dyn ReplaySource,
    &RecordedEvent { kind, values: [first, second], .. }: &RecordedEvent,
) -> Option<EventKind> {
    Some(match kind {
        0 => EventKind::Fired(weapon_of(first)?),
        1 => EventKind::Missed,
        2 => EventKind::Exploded,
        3 => EventKind::BrokeTile,
        4 => EventKind::Hurt { by: film.worm(first)?, damage: second.try_into().ok()? },
        5 => EventKind::Killed { by: film.worm(first)?, with: weapon_of(second)? },
        6 => EventKind::Spawned,
        7 => EventKind::Took(pick_up_of(first)?),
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
        engine::History::Arena(&self.0.events)
    }

    fn picture(&self, film: &dyn ReplaySource, tick: Tick) -> Option<engine::RenderState> {
        let fighter = |id: WormId| {
            let [life, back_at, health, weapon, ammo, kills, deaths, protected_until, hurt_by, hurt_at] =
                film.own(Some(id), tick);
            Fighter {
                worm: worm_of(film, id, tick),
                life: [Life::Awaited, Life::Alive, Life::Dead { until: back_at }]
                    .get(life as usize)
                    .copied()
                    .unwrap_or(Life::Gone),
                health: health.min(Fighter::HEALTH.into()) as u8,
                weapon: weapon_of(weapon as i32).unwrap_or(Weapon::Peashooter),
                ammo,
                kills,
                deaths,
                protected_until,
                last_hurt: film.worm(hurt_by as i32 - 1).map(|by| (by, hurt_at)),
                ..Fighter::awaited(id, film.setup().sides[id.index()])
            }
        };
        let (things, mut blocks) = (film.things(tick), Blocks::new(film.layout()?.arena()?));
        let of_kind = |kind: u8| things.iter().filter(move |thing| thing.kind == kind);
        for tile in of_kind(DAMAGED_TILE) {
            let left = (tile.values[0].clamp(0, 100) * i32::from(Blocks::WEAK) + 99) / 100;
            blocks.damage(Plan::cell(point(tile.at)), Blocks::WEAK - left as u8);
        }
        Some(engine::RenderState::Arena(RenderState {
            fighters: film.worms().map(fighter).collect(),
            bullets: of_kind(BULLET)
                .filter_map(|thing| Some(Bullet { shot: shot_of(film, thing)?, weapon: weapon_of(thing.values[1])? }))
                .collect(),
            blocks,
            pick_ups: of_kind(PICK_UP)
                .filter_map(|thing| Some((point(thing.at), pick_up_of(thing.values[0])?)))
                .collect(),
            guessed: Vec::new(),
        }))
    }

    fn is_marked(&self, kind: u8) -> bool {
        kind == 5
    }
}
