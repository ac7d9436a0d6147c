//! Finding a way between walls, over a grid.

use super::{CollisionMap, RADIUS};
use crate::engine::core::geometry::Point;
use crate::engine::core::units::Px;

/// A worm's middle can go straight between two neighbouring cells that both have this much room.
pub const ROOM: Px = Px(RADIUS.0 + Px::new(2).0);
pub const CELL: Px = Px::new(8);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grid {
    /// Of [`CELL`]s, with diagonal steps. A way ends in or beside its last cell.
    Fine,
    /// Of tiles this large, which a worm cannot pass between diagonally.
    Tiles(Px),
}

/// The cheapest way, as the middles of its cells. `cost` says how many times dearer than open road
/// a place is, or None where a worm cannot be. It gives up once `effort` cells have been looked at.
pub fn find(
    [from, to]: [Point; 2],
    grid: Grid,
    effort: &mut u32,
    cost: impl Fn(Point) -> Option<u32>,
) -> Option<Vec<Point>> {
    let (cell, ways, near_enough) = if let Grid::Tiles(side) = grid { (side, 4, 0) } else { (CELL, 8, 14) };
    let cell_of = |at: Point| [at.x.0 / cell.0, at.y.0 / cell.0];
    let middle = |[column, row]: [i32; 2]| Point { x: cell * column + cell / 2, y: cell * row + cell / 2 };
    let steps_apart = |a: [i32; 2], b: [i32; 2]| {
        let (across, down) = (a[0].abs_diff(b[0]), a[1].abs_diff(b[1]));
        10 * across.max(down) + 4 * across.min(down)
    };
    let neighbours = |&[column, row]: &[i32; 2]| {
        let has_effort = effort.checked_sub(1).inspect(|&left| *effort = left).is_some();
        let around = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]].into_iter();
        let cost = &cost;
        around.take(if has_effort { ways } else { 0 }).filter_map(move |step| {
            let next = [column + step[0], row + step[1]];
            Some((next, cost(middle(next))? * steps_apart(step, [0, 0])))
        })
    };
    let goal = cell_of(to);
    let left = |&at: &[i32; 2]| steps_apart(at, goal).saturating_sub(near_enough);
    let (cells, _) = pathfinding::prelude::astar(&cell_of(from), neighbours, left, |at| left(at) == 0)?;
    Some(cells.into_iter().map(middle).collect())
}

/// Keeps to the road, and off the walls.
pub fn driving_cost(ground: &impl CollisionMap, at: Point) -> Option<u32> {
    let is_near_wall = ground.blocks(at, RADIUS * 2);
    let is_clear = !is_near_wall || !ground.blocks(at, ROOM);
    is_clear.then(|| if ground.is_slow(at) { 4 } else { 1 } + u32::from(is_near_wall))
}
