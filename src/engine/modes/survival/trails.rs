//! Every worm's trail as exact geometry, indexed so that a look-up costs the same however long the
//! round has run, and able to take back its newest marks for a rollback.

use crate::engine::core::WormId;
use crate::engine::core::geometry::{Point, Rect, Segment};
use crate::engine::core::units::Px;
use std::ops::{ControlFlow, Range};

/// One tick of trail: all that lies within `radius` of `path`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    pub path: Segment,
    pub radius: Px,
    /// The worm's odometer at the end of the path.
    pub odometer: Odometer,
    /// The worm in whose colour it is drawn.
    pub colour_of: WormId,
    /// A Blast has removed the mark, which only keeps its place in the list.
    pub is_blasted: bool,
}

impl Mark {
    pub fn touches(&self, centre: Point, radius: Px) -> bool {
        !self.is_blasted && self.path.is_within(self.radius + radius, centre)
    }
}

/// Distance travelled, in 1/65536 px.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Odometer(pub i64);

impl Odometer {
    pub fn after(self, distance: Px) -> Odometer {
        Odometer(self.0 + i64::from(distance.0))
    }
}

/// The part of a worm's own trail that cannot hurt it: its marks from `first` on.
#[derive(Clone, Copy, Debug)]
pub struct Neck {
    pub worm: WormId,
    pub first: u32,
}

/// Consecutive marks of one worm that end in one cell.
#[derive(Clone, Debug)]
struct MarkRun {
    bounds: Rect,
    marks: Range<u32>,
    cell: u32,
    /// The index of the next older run in the same cell, or [`NO_RUN`].
    older_in_cell: u32,
    worm: WormId,
}

const NO_RUN: u32 = u32::MAX;
const CELL_PX: i32 = 16;

/// One worm's marks, oldest first.
#[derive(Clone, Debug)]
struct WormTrail {
    marks: Vec<Mark>,
    newest_run: u32,
}

/// The trails of all the worms, with a grid for finding the marks near a point.
#[derive(Clone, Debug)]
pub struct Trails {
    trails: Vec<WormTrail>,
    /// Every run, oldest first.
    runs: Vec<MarkRun>,
    /// The index of the newest run in each cell, row by row, or [`NO_RUN`].
    newest_in_cell: Vec<u32>,
    columns: i32,
    rows: i32,
    /// The furthest that any mark sticks out of its cell.
    overhang: Px,
    /// The worm and the index of each mark that has been blasted, oldest first.
    blasted: Vec<(WormId, u32)>,
}

/// A state that [`Trails::rewind`] can return to.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    runs: usize,
    blasted: usize,
    ends: Vec<TrailEnd>,
}

/// Where one worm's trail ended at a [`Checkpoint`].
#[derive(Clone, Copy, Debug)]
struct TrailEnd {
    mark_count: usize,
    newest_run: u32,
}

impl Trails {
    pub fn new(field: Point, worms: usize) -> Trails {
        let columns = field.x.floor() / CELL_PX + 1;
        let rows = field.y.floor() / CELL_PX + 1;
        Trails {
            trails: vec![WormTrail { marks: Vec::new(), newest_run: NO_RUN }; worms],
            runs: Vec::new(),
            newest_in_cell: vec![NO_RUN; (columns * rows) as usize],
            columns,
            rows,
            overhang: Px::ZERO,
            blasted: Vec::new(),
        }
    }

    /// The marks of one worm, oldest first.
    pub fn of(&self, worm: WormId) -> &[Mark] {
        &self.trails[worm.index()].marks
    }

    /// How many worms there are trails of.
    pub fn worms(&self) -> usize {
        self.trails.len()
    }

    /// The marks that `worm` has laid since `checkpoint`.
    pub fn since(&self, checkpoint: &Checkpoint, worm: WormId) -> &[Mark] {
        &self.of(worm)[checkpoint.ends[worm.index()].mark_count..]
    }

    pub fn add(&mut self, worm: WormId, mark: Mark) {
        let [column, row] = self.cell_of(mark.path.to);
        let cell = (row * self.columns + column) as u32;
        let path_bounds = mark.path.bounds();
        self.overhang = self.overhang.max(path_bounds.width().max(path_bounds.height()) + mark.radius);
        let bounds = path_bounds.grown(mark.radius);

        let trail = &mut self.trails[worm.index()];
        let index = trail.marks.len() as u32;
        trail.marks.push(mark);
        match self.runs.get_mut(trail.newest_run as usize) {
            Some(run) if run.cell == cell => {
                run.marks.end += 1;
                run.bounds = run.bounds.union(bounds);
            }
            _ => {
                trail.newest_run = self.runs.len() as u32;
                let older_in_cell = std::mem::replace(&mut self.newest_in_cell[cell as usize], trail.newest_run);
                self.runs.push(MarkRun { bounds, marks: index..index + 1, cell, older_in_cell, worm });
            }
        }
    }

    /// Visits each mark that a disc touches, except those of `neck`.
    #[inline]
    pub fn visit_touching(
        &self,
        centre: Point,
        radius: Px,
        neck: Option<Neck>,
        mut visit: impl FnMut(WormId, &Mark) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let disc = Rect::around(centre).grown(radius);
        let search = disc.grown(self.overhang);
        let [left, top] = self.cell_of(search.min);
        let [right, bottom] = self.cell_of(search.max);
        for row in top..=bottom {
            let cells = (row * self.columns + left) as usize..=(row * self.columns + right) as usize;
            for &newest in &self.newest_in_cell[cells] {
                let mut next = newest;
                while let Some(run) = self.runs.get(next as usize) {
                    next = run.older_in_cell;
                    if !run.bounds.overlaps(disc) {
                        continue;
                    }
                    let end = match neck {
                        Some(neck) if neck.worm == run.worm => neck.first.clamp(run.marks.start, run.marks.end),
                        _ => run.marks.end,
                    };
                    for mark in &self.of(run.worm)[run.marks.start as usize..end as usize] {
                        if mark.touches(centre, radius) {
                            visit(run.worm, mark)?;
                        }
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Whether a disc touches any mark, except those of `neck`.
    pub fn touch(&self, centre: Point, radius: Px, neck: Option<Neck>) -> bool {
        self.visit_touching(centre, radius, neck, |_, _| ControlFlow::Break(())).is_break()
    }

    /// Takes out every mark that a disc touches.
    pub fn blast(&mut self, centre: Point, radius: Px) {
        let disc = Rect::around(centre).grown(radius);
        for run in self.runs.iter().filter(|run| run.bounds.overlaps(disc)) {
            for index in run.marks.clone() {
                let mark = &mut self.trails[run.worm.index()].marks[index as usize];
                if mark.touches(centre, radius) {
                    mark.is_blasted = true;
                    self.blasted.push((run.worm, index));
                }
            }
        }
    }

    /// The marks that have been blasted, in the order that they were.
    pub fn blasted(&self) -> impl ExactSizeIterator<Item = &Mark> {
        self.blasted.iter().map(|&(worm, index)| &self.of(worm)[index as usize])
    }

    pub fn erase(&mut self) {
        let ends = vec![TrailEnd { mark_count: 0, newest_run: NO_RUN }; self.trails.len()];
        self.rewind(&Checkpoint { runs: 0, blasted: 0, ends });
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            runs: self.runs.len(),
            blasted: self.blasted.len(),
            ends: self
                .trails
                .iter()
                .map(|trail| TrailEnd { mark_count: trail.marks.len(), newest_run: trail.newest_run })
                .collect(),
        }
    }

    /// Undoes all that was added or blasted since a checkpoint. Bounds and the overhang stay as large as
    /// they grew, since they only choose what to test.
    pub fn rewind(&mut self, to: &Checkpoint) {
        for (worm, index) in self.blasted.drain(to.blasted..) {
            self.trails[worm.index()].marks[index as usize].is_blasted = false;
        }
        for run in self.runs.drain(to.runs..).rev() {
            self.newest_in_cell[run.cell as usize] = run.older_in_cell;
        }
        for (trail, &TrailEnd { mark_count, newest_run }) in self.trails.iter_mut().zip(&to.ends) {
            trail.marks.truncate(mark_count);
            trail.newest_run = newest_run;
            if let Some(run) = self.runs.get_mut(newest_run as usize) {
                run.marks.end = mark_count as u32;
            }
        }
    }

    /// The column and row of the cell that is nearest to `point`.
    fn cell_of(&self, point: Point) -> [i32; 2] {
        [(point.x.floor() / CELL_PX).clamp(0, self.columns - 1), (point.y.floor() / CELL_PX).clamp(0, self.rows - 1)]
    }
}
