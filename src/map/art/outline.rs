//! Traces the edges of a collision map's walls as short straight segments, which the chase camera gives height.

use crate::engine::driving::PixelMask;
use crate::engine::geometry::Point;
use crate::engine::units::Px;

const CELL_PX: i32 = 10;
/// A collision map of noise has far more segments than this, and they would overload the graphics card.
const SEGMENTS_MAX: usize = 40_000;

/// The two ends of each segment of the walls' edges, found by marching squares. A segment has the wall on
/// its right.
pub fn outline(walls: &PixelMask) -> Vec<[[f32; 2]; 2]> {
    let [columns, rows] = walls.size().map(|side| side / CELL_PX + 1);
    let mut segments = Vec::new();
    for y in (-1..rows).map(|row| row * CELL_PX) {
        for x in (-1..columns).map(|column| column * CELL_PX) {
            // The corners go clockwise, and side `n` of the cell leads from corner `n` to the next.
            let corners = [[x, y], [x + CELL_PX, y], [x + CELL_PX, y + CELL_PX], [x, y + CELL_PX]];
            let is_solid = corners.map(|corner| is_wall(walls, corner));
            let next = |side: usize| (side + 1) % 4;
            let crossing = |side: usize| edge_between(walls, corners[side], corners[next(side)]);
            for leaving_side in (0..4).filter(|&side| is_solid[side] && !is_solid[next(side)]) {
                let mut later_sides = (1..4).map(|step| (leaving_side + step) % 4);
                if let Some(entering_side) = later_sides.find(|&side| is_solid[next(side)]) {
                    segments.push([crossing(leaving_side), crossing(entering_side)]);
                }
                if segments.len() == SEGMENTS_MAX {
                    return segments;
                }
            }
        }
    }
    segments
}

fn is_wall(walls: &PixelMask, [x, y]: [i32; 2]) -> bool {
    walls.has(Point { x: Px::ONE * x, y: Px::ONE * y })
}

/// The first place on a cell's side where wall and open ground meet.
fn edge_between(walls: &PixelMask, from: [i32; 2], to: [i32; 2]) -> [f32; 2] {
    let pixel_at = |px: i32| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * px / CELL_PX);
    let starts_in_wall = is_wall(walls, from);
    let px = (1..CELL_PX).find(|&px| is_wall(walls, pixel_at(px)) != starts_in_wall).unwrap_or(CELL_PX);
    // The edge lies midway between the centres of two pixels.
    [0, 1].map(|axis| (pixel_at(px - 1)[axis] + pixel_at(px)[axis] + 1) as f32 / 2.0)
}
