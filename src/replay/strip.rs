//! A few seconds of a round as a list of numbers: its curves, the things that come and go, and its notes.

use super::file::Fault;
use super::reel::{Lasting, RecordedRound};
use crate::engine::film::{
    CHANNELS, Entity, HEADING, RecordedEvent, Row, TickSample, X, Y, eighths, from_eighths, turned_on,
};
use crate::engine::geometry::Point;
use crate::engine::units::{Px, Tick};
use crate::engine::{ReplaySource, Round, Simulation, WormId};

/// A thing's place is stored in half px, and its velocity in 1/128 px a tick.
const THING_SHIFTS: [u32; 2] = [15, 9];
/// More than can be in the air in a full room.
const THINGS_AT_ONCE_MAX: usize = 20_000;

/// So many notes in so many ticks are twice what a full room makes. Any more are left out.
const NOTES_MAX: (usize, Tick) = (4000, 75);

fn is_smooth(channel: usize) -> bool {
    [X, Y, HEADING].contains(&channel)
}

/// Ticks that have been filmed, and are not in the reel yet.
#[derive(Default)]
pub struct Strip {
    /// For each tick, the round's row and then the worms'.
    rows: Vec<Vec<Row>>,
    /// Those that are there now, in order, with their numbers.
    things: Vec<(Entity, usize)>,
    things_seen: usize,
    came: Vec<(Tick, Entity)>,
    went: Vec<(Tick, usize)>,
    notes: Vec<(Tick, RecordedEvent)>,
    headings: Vec<i32>,
}

impl Strip {
    pub fn ticks(&self) -> Tick {
        self.rows.len() as Tick
    }

    /// `notes` happened in the tick that led to `still`.
    pub fn add(
        &mut self,
        TickSample { round, mut worms, mut things }: TickSample,
        notes: impl Iterator<Item = RecordedEvent>,
    ) {
        let tick = self.ticks();
        self.headings.resize(worms.len(), 0);
        for (row, heading) in worms.iter_mut().zip(&mut self.headings) {
            *heading = turned_on(*heading, row[HEADING]);
            row[HEADING] = *heading;
        }
        self.rows.push([round].into_iter().chain(worms).collect());
        self.notes.extend(notes.map(|note| (tick, note)));

        let mut before = std::mem::take(&mut self.things);
        before
            .iter_mut()
            .for_each(|(thing, _)| thing.at = [0, 1].map(|axis| thing.at[axis].wrapping_add(thing.velocity[axis])));
        before.sort();
        things.sort();
        let mut before = before.into_iter().peekable();
        for thing in things {
            self.went.extend(
                std::iter::from_fn(|| before.next_if(|(old, _)| *old < thing)).map(|(_, number)| (tick, number)),
            );
            self.things.push(before.next_if(|(old, _)| *old == thing).unwrap_or_else(|| {
                self.came.push((tick, thing));
                self.things_seen += 1;
                (thing, self.things_seen - 1)
            }));
        }
        self.went.extend(before.map(|(_, number)| (tick, number)));
    }

    /// Moves its ticks into `reel`, and returns the numbers from which [`read`] does the same.
    /// Places stay within `tolerance` eighths of a px.
    pub fn cut(&mut self, reel: &mut RecordedRound, tolerance: u32) -> Vec<i32> {
        let (from, rows, mut out) = (reel.stills, std::mem::take(&mut self.rows), Vec::new());
        out.push(rows.len() as i32);
        // By channel, since like numbers pack better together.
        for (channel, nth) in
            (0..CHANNELS).flat_map(|channel| (0..=reel.worms()).map(move |nth| (channel, nth))).collect::<Vec<_>>()
        {
            let values: Vec<i32> = rows.iter().map(|rows| rows.get(nth).map_or(0, |row| row[channel])).collect();
            let tolerance = is_smooth(channel).then_some(if channel == HEADING { tolerance.max(4) } else { tolerance });
            reel.curves[nth][channel].write(from, &values, tolerance, &mut out);
        }
        let sparse = out.len();
        reel.stills += rows.len() as Tick;

        let near = |worm: Option<WormId>, tick: Tick| anchor(reel, worm, from + tick);
        let came = self.came.drain(..).map(|(tick, Entity { kind, values: [a, b, c], at, velocity })| {
            let ([x, y], [vx, vy]) =
                (at.map(|at| rounded(at, THING_SHIFTS[0])), velocity.map(|speed| rounded(speed, THING_SHIFTS[1])));
            let origin = near(shooter(reel, a, [vx, vy]), tick).map(|eighths| eighths / 4);
            [tick as i32, kind.into(), a, b, c, vx, vy, x - origin[0], y - origin[1]]
        });
        table(came.collect(), &mut out);
        table(
            self.went.drain(..).map(|(tick, number)| [tick as i32, (self.things_seen - number) as i32]).collect(),
            &mut out,
        );
        let notes = self.notes.drain(..).map(|(tick, RecordedEvent { kind, worm, at, values: [a, b] })| {
            let (origin, unit) = (near(Some(worm), tick), note_unit(reel));
            let [x, y] = [eighths(at.x) - origin[0], eighths(at.y) - origin[1]]
                .map(|offset| (offset + unit / 2).div_euclid(unit));
            [tick as i32, kind.into(), worm.0.into(), a, b, x, y]
        });
        table(notes.collect(), &mut out);
        read_sparse(reel, from, &mut out[sparse..].iter().copied()).expect("it was just written");
        out
    }
}

fn rounded(value: i32, shift: u32) -> i32 {
    (value + (1 << (shift - 1))) >> shift
}

/// Places are stored as they lie from a worm, which makes them small.
fn anchor(reel: &RecordedRound, worm: Option<WormId>, tick: Tick) -> [i32; 2] {
    [X, Y].map(|channel| worm.map_or(0, |_| eighths(from_eighths(reel.value(worm, channel, tick)))))
}

/// What moves has the worm that it came from as its first value.
fn shooter(reel: &RecordedRound, first_value: i32, velocity: [i32; 2]) -> Option<WormId> {
    (reel as &dyn ReplaySource).worm(first_value).filter(|_| velocity != [0; 2])
}

/// In eighths of a px. A crash is to be found to the eighth; sparks on a map are not.
fn note_unit(reel: &RecordedRound) -> i32 {
    if reel.header.map.is_some() { 32 } else { 1 }
}

/// Column by column. The first is a tick, and is stored as the time since the one before.
fn table<const N: usize>(rows: Vec<[i32; N]>, out: &mut Vec<i32>) {
    out.push(rows.len() as i32);
    out.extend(rows.iter().scan(0, |before, row| Some(row[0] - std::mem::replace(before, row[0]))));
    out.extend((1..N).flat_map(|column| rows.iter().map(move |row| row[column])));
}

fn read_table<const N: usize>(
    numbers: &mut impl ExactSizeIterator<Item = i32>,
    ticks: Tick,
) -> Result<Vec<[i32; N]>, Fault> {
    let count = numbers
        .next()
        .and_then(|count| usize::try_from(count).ok())
        .filter(|count| count * N <= numbers.len())
        .ok_or(Fault::Damaged)?;
    let (mut rows, mut tick) = (vec![[0; N]; count], 0);
    for column in 0..N {
        rows.iter_mut().zip(numbers.by_ref()).for_each(|(row, number)| row[column] = number);
    }
    for row in &mut rows {
        tick =
            Tick::try_from(row[0]).ok().map(|since| tick + since).filter(|&tick| tick < ticks).ok_or(Fault::Damaged)?;
        row[0] = tick as i32;
    }
    Ok(rows)
}

pub fn read(reel: &mut RecordedRound, numbers: &[i32]) -> Result<(), Fault> {
    let (from, mut numbers) = (reel.stills, numbers.iter().copied());
    let ticks = numbers
        .next()
        .and_then(|ticks| Tick::try_from(ticks).ok())
        .filter(|&ticks| from + ticks <= Round::TICKS_MAX + 1);
    reel.stills += ticks.ok_or(Fault::Damaged)?;
    for channel in 0..CHANNELS {
        for curves in &mut reel.curves {
            curves[channel].read(from..reel.stills, is_smooth(channel), || numbers.next().ok_or(Fault::Damaged))?;
        }
    }
    read_sparse(reel, from, &mut numbers)?;
    if numbers.len() == 0 { Ok(()) } else { Err(Fault::Damaged) }
}

fn read_sparse(
    reel: &mut RecordedRound,
    from: Tick,
    numbers: &mut impl ExactSizeIterator<Item = i32>,
) -> Result<(), Fault> {
    let ticks = reel.stills - from;
    for [tick, kind, a, b, c, vx, vy, x, y] in read_table(numbers, ticks)? {
        let (from, velocity) = (from + tick as Tick, [vx, vy]);
        let origin = anchor(reel, shooter(reel, a, velocity), from);
        let at = [x.wrapping_add(origin[0] / 4), y.wrapping_add(origin[1] / 4)].map(|at| at << THING_SHIFTS[0]);
        let thing = Entity {
            kind: kind as u8,
            values: [a, b, c],
            at,
            velocity: velocity.map(|speed| speed << THING_SHIFTS[1]),
        };
        reel.things.push(Lasting { thing, ticks: from..Tick::MAX });
        reel.things_lasting += 1;
    }
    for [tick, age] in read_table(numbers, ticks)? {
        let index = reel.things.len().checked_sub(age as usize);
        let lasting = index
            .and_then(|index| reel.things.get_mut(index))
            .filter(|lasting| lasting.ticks.end == Tick::MAX)
            .ok_or(Fault::Damaged)?;
        lasting.ticks.end = from + tick as Tick;
        reel.things_lasting -= 1;
    }
    for [tick, kind, worm, a, b, x, y] in read_table(numbers, ticks)? {
        let (tick, worm) = (from + tick as Tick, (reel as &dyn ReplaySource).worm(worm).ok_or(Fault::Damaged)?);
        let (origin, unit) = (anchor(reel, Some(worm), tick), note_unit(reel));
        let [x, y]: [Px; 2] =
            [0, 1].map(|axis| from_eighths([x, y][axis].wrapping_mul(unit).wrapping_add(origin[axis])));
        if reel.notes.iter().nth_back(NOTES_MAX.0).is_none_or(|&(earlier, _)| earlier + NOTES_MAX.1 < tick) {
            reel.notes.push((
                tick.saturating_sub(1),
                RecordedEvent { kind: kind as u8, worm, at: Point { x, y }, values: [a, b] },
            ));
        }
    }
    if reel.things_lasting > THINGS_AT_ONCE_MAX { Err(Fault::TooLarge) } else { Ok(()) }
}
