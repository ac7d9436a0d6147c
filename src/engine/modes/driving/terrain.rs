//! A collision map: road, slow ground and wall, exact to the pixel.

use super::{CollisionMap, Layer};
use crate::engine::core::geometry::Point;
use crate::engine::core::units::Px;

const CELL_PX: i32 = 16;
/// A cell is open if no wall comes this near to it.
const OPEN_PX: i32 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    Road,
    Slow,
    Wall,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terrain {
    walls: Layer,
    /// Walls too.
    off_road: Layer,
    /// One bit a cell, set unless it is open. Most look-ups end here.
    near_walls: Layer,
}

impl Terrain {
    pub fn new(walls: Layer, off_road: Layer) -> Terrain {
        let cells = walls.size().map(|side| (side / CELL_PX + 1) as u32);
        let mut near_walls = Layer::all_set(cells);
        for (column, row) in (0..cells[1] as i32).flat_map(|row| (0..cells[0] as i32).map(move |column| (column, row)))
        {
            let mut rows = row * CELL_PX - OPEN_PX..(row + 1) * CELL_PX + OPEN_PX;
            if rows.all(|y| walls.window(column * CELL_PX + CELL_PX / 2, y) == 0) {
                near_walls.clear(column..column + 1, row);
            }
        }
        Terrain { walls, off_road, near_walls }
    }

    /// From its pixels, row by row.
    pub fn painted(size: [u32; 2], mut pixels: impl Iterator<Item = Surface>) -> Terrain {
        let (mut walls, mut off_road, mut row) = (Layer::all_set(size), Layer::all_set(size), Vec::new());
        for y in 0..size[1] as i32 {
            row.clear();
            row.extend(pixels.by_ref().take(size[0] as usize));
            let mut x = 0;
            for run in row.chunk_by(Surface::eq) {
                let columns = x..x + run.len() as i32;
                x = columns.end;
                if run[0] == Surface::Road {
                    off_road.clear(columns.clone(), y);
                }
                if run[0] != Surface::Wall {
                    walls.clear(columns, y);
                }
            }
        }
        Terrain::new(walls, off_road)
    }

    pub fn size(&self) -> Point {
        let [width, height] = self.walls.size();
        Point::new(width as u32, height as u32)
    }

    pub fn walls(&self) -> &Layer {
        &self.walls
    }

    pub fn off_road(&self) -> &Layer {
        &self.off_road
    }

    pub fn surface(&self, at: Point) -> Surface {
        match self.off_road.has(at) {
            false => Surface::Road,
            true if self.walls.has(at) => Surface::Wall,
            true => Surface::Slow,
        }
    }
}

impl CollisionMap for Terrain {
    fn blocks(&self, at: Point, radius: Px) -> bool {
        self.near_walls.has(at.scaled(1, CELL_PX.into())) && self.walls.touches(at, radius)
    }

    fn away(&self, at: Point, radius: Px) -> Point {
        self.walls.away(at, radius + Px::new(5))
    }

    fn is_slow(&self, at: Point) -> bool {
        self.off_road.has(at)
    }
}
