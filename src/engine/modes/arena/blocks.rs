//! An arena's tiles as they stand in a round.

use super::{FloorPlan, TILE, Tile};
use crate::engine::core::geometry::{Point, Segment};
use crate::engine::core::units::Px;
use crate::engine::modes::driving::CollisionMap;
use std::sync::Arc;

/// An arena with the damage that its tiles have taken. A block is a tile that is in the way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blocks {
    pub plan: Arc<FloorPlan>,
    /// The [`Blocks::strength`] of each tile, row by row.
    strength: Vec<u8>,
}

impl Blocks {
    /// The strength of an undamaged weak tile.
    pub const WEAK: u8 = 60;
    /// The strength of a tile that never breaks.
    pub const SOLID: u8 = u8::MAX;

    pub fn new(plan: &Arc<FloorPlan>) -> Blocks {
        let full_strength = |tile: &Tile| match tile {
            Tile::Floor | Tile::Slow => 0,
            Tile::Weak => Blocks::WEAK,
            Tile::Solid => Blocks::SOLID,
        };
        Blocks { plan: plan.clone(), strength: plan.tiles.iter().map(full_strength).collect() }
    }

    /// The damage that a tile can still take, or 0 where the way is free.
    pub fn strength(&self, cell: [i32; 2]) -> u8 {
        self.plan.index(cell).map_or(Blocks::SOLID, |index| self.strength[index])
    }

    /// The blocks that a disc overlaps, each with the way from its nearest point to the disc's middle.
    pub(super) fn touching(&self, at: Point, radius: Px) -> impl Iterator<Item = ([i32; 2], Point)> {
        let corner = Point { x: radius, y: radius };
        let [left, top] = FloorPlan::cell(at - corner);
        let [right, bottom] = FloorPlan::cell(at + corner);
        let cells = (top..=bottom).flat_map(move |row| (left..=right).map(move |column| [column, row]));
        cells.filter(|&cell| self.strength(cell) > 0).filter_map(move |cell| {
            let beyond = |at: Px, first: i32| at - at.clamp(TILE * first, TILE * (first + 1));
            let offset = Point { x: beyond(at.x, cell[0]), y: beyond(at.y, cell[1]) };
            offset.is_within(radius, Point::default()).then_some((cell, offset))
        })
    }

    /// Damages a tile, if it is a weak one that still stands. Returns true if that breaks it.
    pub(super) fn damage(&mut self, cell: [i32; 2], damage: u8) -> bool {
        let Some(index) = self.plan.index(cell) else { return false };
        if !(1..=Blocks::WEAK).contains(&self.strength[index]) {
            return false;
        }
        self.strength[index] = self.strength[index].saturating_sub(damage);
        self.strength[index] == 0
    }

    /// The cells that a line runs through, near enough for the eye.
    fn cells_along(from: Point, to: Point) -> impl Iterator<Item = [i32; 2]> {
        let steps = i64::from(((to.x - from.x).abs() + (to.y - from.y).abs()).0 / (TILE / 6).0) + 1;
        (1..=steps).map(move |step| FloorPlan::cell(Segment { from, to }.at(step, steps)))
    }
}

impl CollisionMap for Blocks {
    fn blocks(&self, at: Point, radius: Px) -> bool {
        self.touching(at, radius).next().is_some()
    }

    /// Leads away from the nearest block, or from both blocks in a corner.
    fn away(&self, at: Point, radius: Px) -> Point {
        let reach = radius + Px::new(3);
        // Beside a straight wall, the corner of its next tile is no corner.
        let is_exposed = |&([column, row], offset): &([i32; 2], Point)| {
            let x = offset.x.0.signum();
            let y = offset.y.0.signum();
            x * y == 0 || (self.strength([column + x, row]) == 0 && self.strength([column, row + y]) == 0)
        };
        let ways =
            self.touching(at, reach).filter(is_exposed).map(|(_, offset)| offset.resized(reach - offset.length()));
        ways.fold(Point::default(), |sum, way| sum + way).resized(Px::ONE)
    }

    fn is_slow(&self, at: Point) -> bool {
        self.plan.tile(FloorPlan::cell(at)) == Tile::Slow
    }

    fn is_in_sight(&self, from: Point, to: Point) -> bool {
        Blocks::cells_along(from, to).all(|cell| self.strength(cell) == 0)
    }
}
