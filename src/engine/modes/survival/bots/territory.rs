//! A coarse map of the free ground, one machine word to a row, for counting who owns how much.

use crate::engine::core::geometry::Point;
use crate::engine::core::units::Px;
use crate::engine::modes::survival::Round;
use crate::engine::simulation::Simulation;

const COLUMNS: i32 = 64;
/// A 16:9 field's 36, with an empty one above and below.
const ROWS: usize = 38;

pub type Cell = (u32, usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Cells([u64; ROWS]);

impl Cells {
    pub const EMPTY: Cells = Cells([0; ROWS]);

    pub fn only(cell: Cell) -> Cells {
        let mut cells = Cells::EMPTY;
        cells.set(cell, true);
        cells
    }

    pub fn set(&mut self, (column, row): Cell, to: bool) {
        self.0[row] = self.0[row] & !(1 << column) | u64::from(to) << column;
    }

    fn count(&self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }

    /// These cells and their neighbours, as far as they are `free`.
    fn spread(&self, free: &Cells) -> Cells {
        let mut next = Cells::EMPTY;
        for row in 1..ROWS - 1 {
            let here = self.0[row];
            next.0[row] = (here | here << 1 | here >> 1 | self.0[row - 1] | self.0[row + 1]) & free.0[row];
        }
        next
    }

    /// How many of these free cells are reached first from `mine`, and how many from `theirs`.
    pub fn shared_out(mut self, mut mine: Cells, mut theirs: Cells) -> (u32, u32) {
        let (mut my_ground, mut their_ground) = (Cells::EMPTY, Cells::EMPTY);
        loop {
            (mine, theirs) = (mine.spread(&self), theirs.spread(&self));
            let mut any = 0;
            for row in 1..ROWS - 1 {
                mine.0[row] &= !theirs.0[row];
                my_ground.0[row] |= mine.0[row];
                their_ground.0[row] |= theirs.0[row];
                self.0[row] &= !(mine.0[row] | theirs.0[row]);
                any |= mine.0[row] | theirs.0[row];
            }
            if any == 0 {
                return (my_ground.count(), their_ground.count());
            }
        }
    }

    /// How many of these free cells can be reached from `cell`, up to `enough`.
    pub fn room_around(&self, cell: Cell, enough: u32) -> u32 {
        let (mut room, mut count) = (Cells::only(cell), 0);
        loop {
            room = (0..4).fold(room, |room, _| room.spread(self));
            let before = std::mem::replace(&mut count, room.count());
            if count >= enough || count == before {
                return count.min(enough);
            }
        }
    }
}

pub struct Survey {
    untouched: Cells,
    cell_size: Px,
    marks_seen: Vec<usize>,
    erasures: u32,
}

impl Survey {
    pub fn new(round: &Round) -> Survey {
        let cell_size = Px(1) + (round.field().x / COLUMNS).max(round.field().y / (ROWS as i32 - 2));
        Survey {
            untouched: Cells([u64::MAX; ROWS]),
            cell_size,
            marks_seen: vec![0; round.worms().len()],
            erasures: round.erasures(),
        }
    }

    pub fn update(&mut self, round: &Round) -> &Survey {
        if self.erasures != round.erasures() {
            *self = Survey::new(round);
        }
        for worm in round.worms() {
            let marks = round.trails().of(worm.id);
            let seen = std::mem::replace(&mut self.marks_seen[worm.id.index()], marks.len());
            for mark in marks.iter().skip(seen) {
                self.untouched.set(self.cell_of(mark.path.to), false);
            }
        }
        self
    }

    pub fn cell_size(&self) -> Px {
        self.cell_size
    }

    pub fn cell_of(&self, at: Point) -> Cell {
        let (column, row) = (at.x.0 / self.cell_size.0, at.y.0 / self.cell_size.0);
        (column.clamp(0, COLUMNS - 1) as u32, row.clamp(0, ROWS as i32 - 3) as usize + 1)
    }

    /// The cells with no trail that will still be inside the walls in a few seconds.
    pub fn free(&self, round: &Round) -> Cells {
        let walls = round.walls_at(round.tick() + 240);
        let ((left, top), (right, bottom)) = (self.cell_of(walls.min), self.cell_of(walls.max));
        let columns = u64::MAX << left & u64::MAX >> (COLUMNS as u32 - 1 - right);
        Cells(std::array::from_fn(
            |row| if (top..=bottom).contains(&row) { self.untouched.0[row] & columns } else { 0 },
        ))
    }
}
