//! How a shoot-out is recorded, and decoded again.
//!
//! Stored replays rely on every code and channel in this file. One that falls out of use is never reused.

use super::{
    Blocks, Bullet, Event, EventKind, Fighter, FloorPlan, History, Life, PickUp, RenderState, Round, Tile, Weapon,
};
use crate::engine::core::WormId;
use crate::engine::core::units::{TICKS_PER_SECOND, Tick};
use crate::engine::modes::driving::recording::{DecodedEvents, decode_shot, decode_worm, encode_shot};
use crate::engine::simulation::Simulation;
use crate::engine::simulation::recording::{
    Entity, Highlight, ModeDecoder, Recordable, RecordedEvent, ReplaySource, Row, TickSample, clamped_point, round_row,
    worm_row,
};
use std::sync::Arc;
use strum::{FromRepr, VariantArray};

/// A kill that is longer before the end than this did not decide the round.
const HIGHLIGHT_AGE_MAX: Tick = 10 * TICKS_PER_SECOND;
/// The code of a health pick-up. Any other pick-up has the code of its weapon.
const HEALTH_CODE: i32 = -1;

#[repr(u8)]
enum EntityCode {
    /// The values are the owner and the weapon.
    Bullet = 0,
    /// The value is the pick-up.
    PickUp = 1,
    /// The value is the strength that the tile has left, in percent.
    DamagedTile = 2,
}

/// The code of each [`EventKind`]. An event's values are the variant's fields, in order.
#[derive(FromRepr)]
#[repr(u8)]
enum EventCode {
    Fired = 0,
    Missed = 1,
    Exploded = 2,
    BrokeTile = 3,
    Hurt = 4,
    Killed = 5,
    Spawned = 6,
    Took = 7,
}

#[derive(FromRepr)]
#[repr(u32)]
enum LifeCode {
    Awaited = 0,
    Alive = 1,
    Dead = 2,
    Gone = 3,
}

fn weapon_code(weapon: Weapon) -> i32 {
    match weapon {
        Weapon::Peashooter => 0,
        Weapon::Stinger => 1,
        Weapon::Buckshot => 2,
        Weapon::Rocket => 3,
        Weapon::Laser => 4,
    }
}

fn decode_weapon(code: i32) -> Option<Weapon> {
    Weapon::VARIANTS.iter().copied().find(|&weapon| weapon_code(weapon) == code)
}

fn pick_up_code(pick_up: PickUp) -> i32 {
    match pick_up {
        PickUp::Health => HEALTH_CODE,
        PickUp::Weapon(weapon) => weapon_code(weapon),
    }
}

fn decode_pick_up(code: i32) -> Option<PickUp> {
    if code == HEALTH_CODE { Some(PickUp::Health) } else { decode_weapon(code).map(PickUp::Weapon) }
}

impl Recordable for Round {
    fn sample(&self) -> TickSample {
        let mut entities = Vec::new();
        for bullet in &self.state.bullets {
            entities.push(encode_shot(EntityCode::Bullet as u8, &bullet.shot, weapon_code(bullet.weapon)));
        }
        for pad in self.stocked_pads() {
            entities.push(Entity::stationary(EntityCode::PickUp as u8, [pick_up_code(pad.pick_up), 0, 0], pad.at));
        }
        let blocks = self.blocks();
        for cell in blocks.plan.cells() {
            if blocks.plan.tile(cell) == Tile::Weak && blocks.strength(cell) < Blocks::WEAK {
                let percent = i32::from(blocks.strength(cell)) * 100 / i32::from(Blocks::WEAK);
                let at = FloorPlan::middle(cell);
                entities.push(Entity::stationary(EntityCode::DamagedTile as u8, [percent, 0, 0], at));
            }
        }
        let worms = self.fighters().iter().map(|fighter| encode_fighter(self, fighter)).collect();
        TickSample { round: round_row([]), worms, entities }
    }

    fn recorded_event(&self, index: usize) -> RecordedEvent {
        let Event { worm, at, kind, .. } = self.events[index];
        let recorded = |code: EventCode, values| RecordedEvent { kind: code as u8, worm, at, values };
        match kind {
            EventKind::Fired(weapon) => recorded(EventCode::Fired, [weapon_code(weapon), 0]),
            EventKind::Missed => recorded(EventCode::Missed, [0; 2]),
            EventKind::Exploded => recorded(EventCode::Exploded, [0; 2]),
            EventKind::BrokeTile => recorded(EventCode::BrokeTile, [0; 2]),
            EventKind::Hurt { by, damage } => recorded(EventCode::Hurt, [by.0.into(), damage.into()]),
            EventKind::Killed { by, with } => recorded(EventCode::Killed, [by.0.into(), weapon_code(with)]),
            EventKind::Spawned => recorded(EventCode::Spawned, [0; 2]),
            EventKind::Took(pick_up) => recorded(EventCode::Took, [pick_up_code(pick_up), 0]),
        }
    }

    fn highlight(&self) -> Option<Highlight> {
        self.outcome?;
        let mut latest = self.events.iter().rev().take_while(|event| event.tick + HIGHLIGHT_AGE_MAX > self.tick());
        let &Event { tick, worm, at, .. } = latest.find(|event| matches!(event.kind, EventKind::Killed { .. }))?;
        Some(Highlight { tick, worm, at })
    }
}

fn encode_fighter(round: &Round, fighter: &Fighter) -> Row {
    let life = match fighter.life {
        Life::Awaited => LifeCode::Awaited,
        Life::Alive => LifeCode::Alive,
        Life::Dead { .. } => LifeCode::Dead,
        Life::Gone => LifeCode::Gone,
    };
    let respawns_at = if let Life::Dead { until } = fighter.life { until } else { 0 };
    // The attacker is counted from 1, so that 0 can mean nobody.
    let hurt_by = fighter.last_hurt.map_or(0, |(by, _)| u32::from(by.0) + 1);
    let hurt_at = fighter.last_hurt.map_or(0, |(_, tick)| tick);
    let channels = [
        life as u32,
        respawns_at,
        fighter.health.into(),
        weapon_code(fighter.weapon) as u32,
        fighter.ammo,
        fighter.kills,
        fighter.deaths,
        fighter.protected_until,
        hurt_by,
        hurt_at,
    ];
    worm_row(round.worm_state(fighter.id), channels.map(|value| value as i32))
}

/// Rebuilds a recorded shoot-out.
pub struct Decoder {
    /// The arena that the round was played in. Nothing can be drawn without it.
    plan: Option<Arc<FloorPlan>>,
    decoded: DecodedEvents<EventKind>,
}

impl Decoder {
    pub fn new(plan: Option<Arc<FloorPlan>>) -> Decoder {
        Decoder { plan, decoded: DecodedEvents::default() }
    }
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
        let mut blocks = Blocks::new(self.plan.as_ref()?);
        for tile in of_kind(EntityCode::DamagedTile as u8) {
            let strength_left = (tile.values[0].clamp(0, 100) * i32::from(Blocks::WEAK) + 99) / 100;
            blocks.damage(FloorPlan::cell(clamped_point(tile.at)), Blocks::WEAK - strength_left as u8);
        }
        let bullet = |entity: &Entity| {
            Some(Bullet { shot: decode_shot(source, entity)?, weapon: decode_weapon(entity.values[1])? })
        };
        let pick_up = |entity: &Entity| Some((clamped_point(entity.at), decode_pick_up(entity.values[0])?));
        Some(RenderState {
            fighters: source.worms().map(|id| decode_fighter(source, id, tick)).collect(),
            bullets: of_kind(EntityCode::Bullet as u8).filter_map(bullet).collect(),
            blocks,
            pick_ups: of_kind(EntityCode::PickUp as u8).filter_map(pick_up).collect(),
            predicted_events: Vec::new(),
        })
    }

    fn is_marked(&self, event_kind: u8) -> bool {
        event_kind == EventCode::Killed as u8
    }
}

fn decode_event_kind(source: &dyn ReplaySource, recorded: &RecordedEvent) -> Option<EventKind> {
    let [first, second] = recorded.values;
    Some(match EventCode::from_repr(recorded.kind)? {
        EventCode::Fired => EventKind::Fired(decode_weapon(first)?),
        EventCode::Missed => EventKind::Missed,
        EventCode::Exploded => EventKind::Exploded,
        EventCode::BrokeTile => EventKind::BrokeTile,
        EventCode::Hurt => EventKind::Hurt { by: source.worm(first)?, damage: second.try_into().ok()? },
        EventCode::Killed => EventKind::Killed { by: source.worm(first)?, with: decode_weapon(second)? },
        EventCode::Spawned => EventKind::Spawned,
        EventCode::Took => EventKind::Took(decode_pick_up(first)?),
    })
}

fn decode_fighter(source: &dyn ReplaySource, id: WormId, tick: Tick) -> Fighter {
    let [life, respawns_at, health, weapon, ammo, kills, deaths, protected_until, hurt_by, hurt_at] =
        source.mode_channels(Some(id), tick);
    Fighter {
        worm: decode_worm(source, id, tick),
        life: match LifeCode::from_repr(life) {
            Some(LifeCode::Awaited) => Life::Awaited,
            Some(LifeCode::Alive) => Life::Alive,
            Some(LifeCode::Dead) => Life::Dead { until: respawns_at },
            Some(LifeCode::Gone) | None => Life::Gone,
        },
        health: health.min(Fighter::HEALTH.into()) as u8,
        weapon: decode_weapon(weapon as i32).unwrap_or(Weapon::Peashooter),
        ammo,
        kills,
        deaths,
        protected_until,
        last_hurt: source.worm(hurt_by as i32 - 1).map(|by| (by, hurt_at)),
        ..Fighter::awaited(id, source.setup().sides[id.index()])
    }
}
