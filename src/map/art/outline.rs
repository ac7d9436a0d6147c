//! The edges of a collision map's walls, as short straight pieces that can be given height.

use crate::engine::driving::Layer;
use crate::engine::geometry::Point;
use crate::engine::units::Px;

const CELL_PX: i32 = 10;
/// A collision map of noise has far more, and would only choke the graphics card.
const PIECES_MAX: usize = 40_000;

/// By marching squares. Each piece has the wall on its right.
pub fn outline(walls: &Layer) -> Vec<[[f32; 2]; 2]> {
    let is_wall = |[x, y]: [i32; 2]| walls.has(Point { x: Px::ONE * x, y: Px::ONE * y });
    let [columns, rows] = walls.size().map(|side| side / CELL_PX + 1);
    let cells = (-1..rows).flat_map(|row| (-1..columns).map(move |column| [column * CELL_PX, row * CELL_PX]));
    let pieces = cells.flat_map(|[x, y]| {
        let corners = [[x, y], [x + CELL_PX, y], [x + CELL_PX, y + CELL_PX], [x, y + CELL_PX]];
        let solid = corners.map(is_wall);
        // Where the side that leads clockwise from a corner meets an edge.
        let crossing = move |side: usize| {
            let at = |px: i32| {
                [0, 1].map(|axis| {
                    corners[side][axis] + (corners[(side + 1) % 4][axis] - corners[side][axis]) * px / CELL_PX
                })
            };
            let px = (1..CELL_PX).find(|&px| is_wall(at(px)) != solid[side]).unwrap_or(CELL_PX);
            [0, 1].map(|axis| (at(px - 1)[axis] + at(px)[axis] + 1) as f32 / 2.0)
        };
        (0..4).filter(move |&side| solid[side] && !solid[(side + 1) % 4]).filter_map(move |leaves| {
            let enters = (1..4).map(|step| (leaves + step) % 4).find(|&side| solid[(side + 1) % 4])?;
            Some([crossing(leaves), crossing(enters)])
        })
    });
    pieces.take(PIECES_MAX).collect()
}
