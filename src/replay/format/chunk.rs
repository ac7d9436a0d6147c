//! A few seconds of a round, stored as a list of numbers.
//!
//! The list holds the count of ticks, one curve for each channel of the round and of each worm, and three
//! tables: the entities that appeared, the entities that were removed, and the events.

use super::ReplayError;
use super::curve::CurveKind;
use super::round::{EntityLifetime, RecordedRound};
use crate::engine::geometry::Point;
use crate::engine::recording::{
    CHANNELS, Entity, HEADING, RecordedEvent, Row, TickSample, X, Y, eighths, from_eighths, unwrap_heading,
};
use crate::engine::units::Tick;
use crate::engine::{Mode, ReplaySource, Round, Simulation, WormId};

/// An entity's position loses this many bits, which leaves it in half px.
const ENTITY_POSITION_SHIFT: u32 = 15;
/// An entity's velocity loses this many bits, which leaves it in 1/128 px a tick.
const ENTITY_VELOCITY_SHIFT: u32 = 9;
const EIGHTHS_PER_HALF_PX: i32 = 4;
/// The least error that is allowed in a heading, in 1/1024 of a circle.
const HEADING_TOLERANCE_MIN: u32 = 4;

/// The most entities at one time. A full room cannot have so many.
const LIVE_ENTITIES_MAX: usize = 20_000;
/// The most events in any [`EVENT_WINDOW_TICKS`]. That is twice what a full room makes; more are left out.
const EVENTS_PER_WINDOW_MAX: usize = 4000;
const EVENT_WINDOW_TICKS: Tick = 75;

/// How exactly positions are stored. Both lengths are in eighths of a px.
struct Precision {
    /// The error that is allowed in a worm's x and y.
    worm_tolerance: u32,
    /// The unit of an event's x and y. Reading depends on it, so a mode's unit can never change.
    event_unit: i32,
}

impl Precision {
    fn of(mode: Mode) -> Precision {
        match mode {
            // Worms are thin, and players look at a crash closely.
            Mode::Survival => Precision { worm_tolerance: 1, event_unit: 1 },
            // Worms are much larger, and an event only places some sparks.
            Mode::Circuit | Mode::Arena => Precision { worm_tolerance: 7, event_unit: 32 },
        }
    }
}

fn curve_kind(channel: usize) -> CurveKind {
    if [X, Y, HEADING].contains(&channel) { CurveKind::Smooth } else { CurveKind::Stepped }
}

/// An entity that exists now. The order of the fields is the sort order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct LiveEntity {
    entity: Entity,
    /// How many entities appeared before this one in the round.
    serial: usize,
}

/// Collects a round's ticks until they are encoded. It is used again for each chunk of the round.
#[derive(Default)]
pub struct Chunk {
    /// The rows of each tick: the round's row, and then one for each worm.
    rows: Vec<Vec<Row>>,
    /// The entities that appeared. The ticks in this list and the next two count from the chunk's start.
    appeared: Vec<(Tick, Entity)>,
    /// The serial numbers of the entities that were removed.
    removed: Vec<(Tick, usize)>,
    events: Vec<(Tick, RecordedEvent)>,

    // The remaining fields carry over from one chunk to the next.
    live_entities: Vec<LiveEntity>,
    next_serial: usize,
    /// Each worm's latest heading, with its whole turns.
    headings: Vec<i32>,
}

impl Chunk {
    /// How many ticks wait to be encoded.
    pub fn ticks(&self) -> Tick {
        self.rows.len() as Tick
    }

    /// Adds one tick. `events` happened in the step that led to `sample`.
    pub fn add_tick(&mut self, sample: TickSample, events: impl Iterator<Item = RecordedEvent>) {
        let TickSample { round, mut worms, entities } = sample;
        let tick = self.ticks();
        // A heading that wrapped round would put a jump in its curve.
        self.headings.resize(worms.len(), 0);
        for (row, heading) in worms.iter_mut().zip(&mut self.headings) {
            *heading = unwrap_heading(*heading, row[HEADING]);
            row[HEADING] = *heading;
        }
        self.rows.push([round].into_iter().chain(worms).collect());
        self.events.extend(events.map(|event| (tick, event)));
        self.track_entities(tick, entities);
    }

    /// Finds out which entities are new and which are gone. Entities have no ids, so one counts as the same
    /// as before if it is exactly where its velocity should have taken it.
    fn track_entities(&mut self, tick: Tick, mut entities: Vec<Entity>) {
        let mut expected = std::mem::take(&mut self.live_entities);
        for LiveEntity { entity, .. } in &mut expected {
            entity.at = [0, 1].map(|axis| entity.at[axis].wrapping_add(entity.velocity[axis]));
        }
        expected.sort();
        entities.sort();

        let mut expected = expected.into_iter().peekable();
        for entity in entities {
            while let Some(gone) = expected.next_if(|live| live.entity < entity) {
                self.removed.push((tick, gone.serial));
            }
            if let Some(same) = expected.next_if(|live| live.entity == entity) {
                self.live_entities.push(same);
            } else {
                self.appeared.push((tick, entity));
                self.live_entities.push(LiveEntity { entity, serial: self.next_serial });
                self.next_serial += 1;
            }
        }
        self.removed.extend(expected.map(|gone| (tick, gone.serial)));
    }

    /// Moves the waiting ticks into `round`, and returns the numbers from which [`decode_chunk`] does the same.
    pub fn encode(&mut self, round: &mut RecordedRound) -> Vec<i32> {
        let from = round.sample_count;
        let mut out = vec![self.ticks() as i32];
        self.encode_curves(round, &mut out);
        let tables_start = out.len();
        self.encode_tables(round, from, &mut out);
        // Reading the tables back gives `round` the same rounded values that a reader of the file gets.
        decode_tables(round, from, &mut out[tables_start..].iter().copied()).expect("they were just written");
        out
    }

    fn encode_curves(&mut self, round: &mut RecordedRound, out: &mut Vec<i32>) {
        let from = round.sample_count;
        let tolerance = Precision::of(round.mode()).worm_tolerance;
        let rows_by_tick = std::mem::take(&mut self.rows);
        // The order is by channel, because similar numbers compress better side by side.
        for channel in 0..CHANNELS {
            let tolerance = if channel == HEADING { tolerance.max(HEADING_TOLERANCE_MIN) } else { tolerance };
            for (index, curves) in round.curves.iter_mut().enumerate() {
                let values: Vec<i32> =
                    rows_by_tick.iter().map(|rows| rows.get(index).map_or(0, |row| row[channel])).collect();
                match curve_kind(channel) {
                    CurveKind::Smooth => curves[channel].encode_smooth(from, &values, tolerance, out),
                    CurveKind::Stepped => curves[channel].encode_stepped(from, &values, out),
                }
            }
        }
        round.sample_count += rows_by_tick.len() as Tick;
    }

    fn encode_tables(&mut self, round: &RecordedRound, from: Tick, out: &mut Vec<i32>) {
        let appeared = self.appeared.drain(..).map(|(tick, entity)| {
            let [a, b, c] = entity.values;
            let [x, y] = entity.at.map(|at| shift_rounding(at, ENTITY_POSITION_SHIFT));
            let [vx, vy] = entity.velocity.map(|speed| shift_rounding(speed, ENTITY_VELOCITY_SHIFT));
            let [origin_x, origin_y] = entity_origin(round, a, [vx, vy], from + tick);
            [tick as i32, entity.kind.into(), a, b, c, vx, vy, x - origin_x, y - origin_y]
        });
        encode_table(appeared.collect(), out);

        // Counting back from the newest entity keeps the numbers small.
        let removed = self.removed.drain(..).map(|(tick, serial)| [tick as i32, (self.next_serial - serial) as i32]);
        encode_table(removed.collect(), out);

        let unit = Precision::of(round.mode()).event_unit;
        let events = self.events.drain(..).map(|(tick, event)| {
            let [a, b] = event.values;
            let [origin_x, origin_y] = worm_position(round, event.worm, from + tick);
            let offset = [eighths(event.at.x) - origin_x, eighths(event.at.y) - origin_y];
            let [x, y] = offset.map(|length| (length + unit / 2).div_euclid(unit));
            [tick as i32, event.kind.into(), event.worm.0.into(), a, b, x, y]
        });
        encode_table(events.collect(), out);
    }
}

/// Adds the ticks of an encoded chunk to `round`.
pub fn decode_chunk(round: &mut RecordedRound, numbers: &[i32]) -> Result<(), ReplayError> {
    let mut numbers = numbers.iter().copied();
    let from = round.sample_count;
    let ticks = numbers.next().and_then(|ticks| Tick::try_from(ticks).ok()).ok_or(ReplayError::Damaged)?;
    if from + ticks > Round::TICKS_MAX + 1 {
        return Err(ReplayError::Damaged);
    }
    round.sample_count += ticks;
    for channel in 0..CHANNELS {
        for curves in &mut round.curves {
            curves[channel].decode(from..round.sample_count, curve_kind(channel), &mut numbers)?;
        }
    }
    decode_tables(round, from, &mut numbers)?;
    if numbers.len() == 0 { Ok(()) } else { Err(ReplayError::Damaged) }
}

/// Adds the entities and events of the chunk that starts at `from`. Its curves must be in `round` already.
fn decode_tables(
    round: &mut RecordedRound,
    from: Tick,
    numbers: &mut impl ExactSizeIterator<Item = i32>,
) -> Result<(), ReplayError> {
    let ticks = round.sample_count - from;

    for [tick, kind, a, b, c, vx, vy, x, y] in decode_table(numbers, ticks)? {
        let tick = from + tick as Tick;
        let [origin_x, origin_y] = entity_origin(round, a, [vx, vy], tick);
        let entity = Entity {
            kind: kind as u8,
            values: [a, b, c],
            at: [x.wrapping_add(origin_x), y.wrapping_add(origin_y)].map(|at| at << ENTITY_POSITION_SHIFT),
            velocity: [vx, vy].map(|speed| speed << ENTITY_VELOCITY_SHIFT),
        };
        round.entities.push(EntityLifetime { entity, ticks: tick..EntityLifetime::NOT_REMOVED });
        round.live_entity_count += 1;
    }

    for [tick, count_back] in decode_table(numbers, ticks)? {
        let index = round.entities.len().checked_sub(count_back as usize).ok_or(ReplayError::Damaged)?;
        let lifetime = round.entities.get_mut(index).ok_or(ReplayError::Damaged)?;
        if lifetime.ticks.end != EntityLifetime::NOT_REMOVED {
            return Err(ReplayError::Damaged);
        }
        lifetime.ticks.end = from + tick as Tick;
        round.live_entity_count -= 1;
    }

    let unit = Precision::of(round.mode()).event_unit;
    for [tick, kind, worm, a, b, x, y] in decode_table(numbers, ticks)? {
        let tick = from + tick as Tick;
        let worm = round.as_source().worm(worm).ok_or(ReplayError::Damaged)?;
        let [origin_x, origin_y] = worm_position(round, worm, tick);
        let at = Point {
            x: from_eighths(x.wrapping_mul(unit).wrapping_add(origin_x)),
            y: from_eighths(y.wrapping_mul(unit).wrapping_add(origin_y)),
        };
        let oldest_in_limit = round.events.iter().nth_back(EVENTS_PER_WINDOW_MAX);
        if oldest_in_limit.is_none_or(|&(earlier, _)| earlier + EVENT_WINDOW_TICKS < tick) {
            // An event is stored with the sample that follows it, but belongs to the tick before.
            round.events.push((tick.saturating_sub(1), RecordedEvent { kind: kind as u8, worm, at, values: [a, b] }));
        }
    }

    if round.live_entity_count > LIVE_ENTITIES_MAX { Err(ReplayError::TooLarge) } else { Ok(()) }
}

fn shift_rounding(value: i32, shift: u32) -> i32 {
    (value + (1 << (shift - 1))) >> shift
}

/// A worm's recorded position, in eighths of a px. Other positions are stored relative to a worm's, which
/// makes the numbers small.
fn worm_position(round: &RecordedRound, worm: WormId, tick: Tick) -> [i32; 2] {
    [X, Y].map(|channel| eighths(from_eighths(round.value(Some(worm), channel, tick))))
}

/// The point that an entity's position is stored relative to, in half px. The first value of a moving entity
/// is the worm that fired it, and that worm is the origin.
fn entity_origin(round: &RecordedRound, first_value: i32, velocity: [i32; 2], tick: Tick) -> [i32; 2] {
    match round.as_source().worm(first_value) {
        Some(shooter) if velocity != [0; 2] => worm_position(round, shooter, tick).map(|at| at / EIGHTHS_PER_HALF_PX),
        _ => [0; 2],
    }
}

/// Appends the count of rows, and then the table column by column. The first column must be a tick, and is
/// stored as the time since the row before.
fn encode_table<const COLUMNS: usize>(rows: Vec<[i32; COLUMNS]>, out: &mut Vec<i32>) {
    out.push(rows.len() as i32);
    let mut previous_tick = 0;
    for row in &rows {
        out.push(row[0] - previous_tick);
        previous_tick = row[0];
    }
    for column in 1..COLUMNS {
        out.extend(rows.iter().map(|row| row[column]));
    }
}

/// Reads what [`encode_table`] wrote, and checks that each row's tick is below `ticks`.
fn decode_table<const COLUMNS: usize>(
    numbers: &mut impl ExactSizeIterator<Item = i32>,
    ticks: Tick,
) -> Result<Vec<[i32; COLUMNS]>, ReplayError> {
    let row_count = numbers.next().and_then(|count| usize::try_from(count).ok()).ok_or(ReplayError::Damaged)?;
    if row_count > numbers.len() / COLUMNS {
        return Err(ReplayError::Damaged);
    }
    let mut rows = vec![[0; COLUMNS]; row_count];
    for column in 0..COLUMNS {
        for (row, number) in rows.iter_mut().zip(numbers.by_ref()) {
            row[column] = number;
        }
    }
    let mut tick = 0;
    for row in &mut rows {
        tick += Tick::try_from(row[0]).map_err(|_| ReplayError::Damaged)?;
        if tick >= ticks {
            return Err(ReplayError::Damaged);
        }
        row[0] = tick as i32;
    }
    Ok(rows)
}
