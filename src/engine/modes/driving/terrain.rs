//! The collision map of a track: road, slow ground and wall, exact to the pixel.

use super::{CollisionMap, PixelMask};
use crate::engine::core::geometry::Point;
use crate::engine::core::units::Px;

const CELL_PX: i32 = 16;
/// A cell is open if no wall comes this near to it.
const OPEN_PX: i32 = 24;

/// What one pixel of a track is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    Road,
    Slow,
    Wall,
}

/// The [`Surface`] of every pixel of a track.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terrain {
    walls: PixelMask,
    /// The slow ground and the walls together.
    off_road: PixelMask,
    /// One bit for each cell, which is set unless the cell is open. Most look-ups end here.
    near_walls: PixelMask,
}

impl Terrain {
    pub fn new(walls: PixelMask, off_road: PixelMask) -> Terrain {
        let cells = walls.size().map(|side| (side / CELL_PX + 1) as u32);
        let mut near_walls = PixelMask::all_set(cells);
        for row in 0..cells[1] as i32 {
            for column in 0..cells[0] as i32 {
                let mut pixel_rows = row * CELL_PX - OPEN_PX..(row + 1) * CELL_PX + OPEN_PX;
                if pixel_rows.all(|y| walls.window(column * CELL_PX + CELL_PX / 2, y) == 0) {
                    near_walls.clear(column..column + 1, row);
                }
            }
        }
        Terrain { walls, off_road, near_walls }
    }

    /// Makes a terrain from its pixels, row by row.
    pub fn painted(size: [u32; 2], mut pixels: impl Iterator<Item = Surface>) -> Terrain {
        let mut walls = PixelMask::all_set(size);
        let mut off_road = PixelMask::all_set(size);
        let mut row = Vec::new();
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

    pub fn walls(&self) -> &PixelMask {
        &self.walls
    }

    pub fn off_road(&self) -> &PixelMask {
        &self.off_road
    }

    pub fn surface(&self, at: Point) -> Surface {
        if !self.off_road.has(at) {
            Surface::Road
        } else if self.walls.has(at) {
            Surface::Wall
        } else {
            Surface::Slow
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
