//! A coarse map of the free ground, one machine word to a row, for counting who owns how much.

use crate::engine::core::geometry::Point;
use crate::engine::core::units::{Px, TICKS_PER_SECOND, Tick};
use crate::engine::modes::survival::Round;
use crate::engine::simulation::Simulation;

const COLUMNS: i32 = 64;
/// A 16:9 field has 36 rows, and there is an empty one above and below.
const ROWS: usize = 38;
/// Cells that the walls will cover within this time do not count as free.
const WALL_LOOKAHEAD_TICKS: Tick = 4 * TICKS_PER_SECOND;

/// One cell of a [`TrailGrid`].
#[derive(Clone, Copy)]
pub struct GridCell {
    column: u32,
    row: usize,
}

/// A set of cells, with one bit for each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CellSet {
    rows: [u64; ROWS],
}

/// How many cells a worm reaches first, and how many its rivals do.
pub struct Shares {
    pub mine: u32,
    pub theirs: u32,
}

impl CellSet {
    pub const EMPTY: CellSet = CellSet { rows: [0; ROWS] };

    pub fn only(cell: GridCell) -> CellSet {
        let mut cells = CellSet::EMPTY;
        cells.insert(cell);
        cells
    }

    pub fn insert(&mut self, cell: GridCell) {
        self.rows[cell.row] |= 1 << cell.column;
    }

    pub fn remove(&mut self, cell: GridCell) {
        self.rows[cell.row] &= !(1 << cell.column);
    }

    fn count(&self) -> u32 {
        self.rows.iter().map(|row| row.count_ones()).sum()
    }

    /// These cells and their neighbours, as far as they are `free`.
    fn grown(&self, free: &CellSet) -> CellSet {
        let mut next = CellSet::EMPTY;
        for row in 1..ROWS - 1 {
            let here = self.rows[row];
            next.rows[row] = (here | here << 1 | here >> 1 | self.rows[row - 1] | self.rows[row + 1]) & free.rows[row];
        }
        next
    }

    /// Divides these free cells by whether they are reached first from `mine` or from `theirs`. Ties are theirs.
    pub fn divide(mut self, mut mine: CellSet, mut theirs: CellSet) -> Shares {
        let mut all_mine = CellSet::EMPTY;
        let mut all_theirs = CellSet::EMPTY;
        loop {
            mine = mine.grown(&self);
            theirs = theirs.grown(&self);
            let mut any_reached = 0;
            for row in 1..ROWS - 1 {
                mine.rows[row] &= !theirs.rows[row];
                all_mine.rows[row] |= mine.rows[row];
                all_theirs.rows[row] |= theirs.rows[row];
                self.rows[row] &= !(mine.rows[row] | theirs.rows[row]);
                any_reached |= mine.rows[row] | theirs.rows[row];
            }
            if any_reached == 0 {
                return Shares { mine: all_mine.count(), theirs: all_theirs.count() };
            }
        }
    }

    /// How many of these free cells can be reached from `cell`, up to `enough`.
    pub fn room_around(&self, cell: GridCell, enough: u32) -> u32 {
        let mut room = CellSet::only(cell);
        let mut count_before = 0;
        loop {
            for _ in 0..4 {
                room = room.grown(self);
            }
            let count = room.count();
            if count >= enough || count == count_before {
                return count.min(enough);
            }
            count_before = count;
        }
    }
}

/// A grid over the field that knows which cells have trail in them.
pub struct TrailGrid {
    without_trail: CellSet,
    cell_size: Px,
    /// How many of each worm's marks are in the grid.
    marks_seen: Vec<usize>,
    erasures: u32,
}

impl TrailGrid {
    pub fn new(round: &Round) -> TrailGrid {
        TrailGrid {
            without_trail: CellSet { rows: [u64::MAX; ROWS] },
            cell_size: Px(1) + (round.field().x / COLUMNS).max(round.field().y / (ROWS as i32 - 2)),
            marks_seen: vec![0; round.worms().len()],
            erasures: round.erasures(),
        }
    }

    /// Adds the marks that have been laid since the last update.
    pub fn update(&mut self, round: &Round) {
        if self.erasures != round.erasures() {
            *self = TrailGrid::new(round);
        }
        for worm in round.worms() {
            let marks = round.trails().of(worm.id);
            for mark in marks.iter().skip(self.marks_seen[worm.id.index()]) {
                self.without_trail.remove(self.cell_of(mark.path.to));
            }
            self.marks_seen[worm.id.index()] = marks.len();
        }
    }

    pub fn cell_size(&self) -> Px {
        self.cell_size
    }

    pub fn cell_of(&self, at: Point) -> GridCell {
        GridCell {
            column: (at.x.0 / self.cell_size.0).clamp(0, COLUMNS - 1) as u32,
            row: (at.y.0 / self.cell_size.0).clamp(0, ROWS as i32 - 3) as usize + 1,
        }
    }

    /// The cells with no trail that will still be inside the walls in a few seconds.
    pub fn free_cells(&self, round: &Round) -> CellSet {
        let walls = round.walls_at(round.tick() + WALL_LOOKAHEAD_TICKS);
        let first = self.cell_of(walls.min);
        let last = self.cell_of(walls.max);
        let columns = u64::MAX << first.column & u64::MAX >> (COLUMNS as u32 - 1 - last.column);
        let mut free = CellSet::EMPTY;
        for row in first.row..=last.row {
            free.rows[row] = self.without_trail.rows[row] & columns;
        }
        free
    }
}
