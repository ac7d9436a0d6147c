//! Finding a way between walls, by A* over a grid.

use super::{CollisionMap, RADIUS};
use crate::engine::core::geometry::Point;
use crate::engine::core::units::Px;

/// A worm's middle can go straight between two neighbouring cells that both have this much room.
pub const ROOM: Px = Px(RADIUS.0 + Px::new(2).0);
/// The side of a cell of [`PathGrid::Fine`].
pub const CELL: Px = Px::new(8);

const STRAIGHT_STEP_COST: u32 = 10;
const DIAGONAL_STEP_COST: u32 = 14;
/// The steps to a cell's neighbours: first the four straight ones, then the diagonal ones.
const STEPS: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

/// The grid that a way is searched on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathGrid {
    /// Small cells, with diagonal steps. A way ends in or beside the cell of its goal.
    Fine,
    /// Tiles with sides of this length, which a worm cannot pass between diagonally.
    Tiles(Px),
}

/// Finds the cheapest way, as the middles of its cells. `cost` says how many times dearer than open road
/// a place is, or None where a worm cannot be. Each cell searched takes one from `effort`, and the
/// search gives up when that runs out.
pub fn find(
    from: Point,
    to: Point,
    grid: PathGrid,
    effort: &mut u32,
    cost: impl Fn(Point) -> Option<u32>,
) -> Option<Vec<Point>> {
    let side = if let PathGrid::Tiles(side) = grid { side } else { CELL };
    let steps = if grid == PathGrid::Fine { &STEPS[..] } else { &STEPS[..4] };
    let near_enough = if grid == PathGrid::Fine { DIAGONAL_STEP_COST } else { 0 };
    let cell_of = |at: Point| [at.x.0 / side.0, at.y.0 / side.0];
    let middle = |[column, row]: [i32; 2]| Point { x: side * column + side / 2, y: side * row + side / 2 };
    let cost = &cost;
    let neighbours = |&[column, row]: &[i32; 2]| {
        let steps = if *effort > 0 { steps } else { &[] };
        *effort = effort.saturating_sub(1);
        steps.iter().filter_map(move |&step| {
            let next = [column + step[0], row + step[1]];
            Some((next, cost(middle(next))? * open_road_cost(step, [0, 0])))
        })
    };
    let goal = cell_of(to);
    let cost_left = |&cell: &[i32; 2]| open_road_cost(cell, goal).saturating_sub(near_enough);
    let (cells, _) = pathfinding::prelude::astar(&cell_of(from), neighbours, cost_left, |cell| cost_left(cell) == 0)?;
    Some(cells.into_iter().map(middle).collect())
}

/// The cost of the way between two cells with nothing in between.
fn open_road_cost(a: [i32; 2], b: [i32; 2]) -> u32 {
    let across = a[0].abs_diff(b[0]);
    let down = a[1].abs_diff(b[1]);
    STRAIGHT_STEP_COST * across.abs_diff(down) + DIAGONAL_STEP_COST * across.min(down)
}

/// A cost for [`find`] that keeps to the road, and off the walls.
pub fn driving_cost(ground: &impl CollisionMap, at: Point) -> Option<u32> {
    let is_near_wall = ground.blocks(at, RADIUS * 2);
    if is_near_wall && ground.blocks(at, ROOM) {
        return None;
    }
    let surface_cost = if ground.is_slow(at) { 4 } else { 1 };
    Some(surface_cost + u32::from(is_near_wall))
}
