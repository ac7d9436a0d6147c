//! Paints a track's road, verges and barriers.
//!
//! A pixel's colour comes from how much wall and how much off-road ground lie in two discs around it. The
//! small disc smooths the collision map's stepped edges, and the large one tells how far off an edge is.

use super::drawing::blank;
use crate::engine::driving::{PixelMask, Terrain};
use crate::map::theme::{Colours, Rgb};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use std::f32::consts::TAU;
use tiny_skia::Pixmap;

/// The image is painted in square cells. Most lie far from any edge, and need only one colour.
const CELL_PX: usize = 16;
const NEAR_RADIUS_PX: usize = 2;
const FAR_RADIUS_PX: usize = 10;
/// The side of the square of pixels that affect one cell.
const SURROUNDINGS_PX: usize = CELL_PX + 2 * FAR_RADIUS_PX;
/// The side of the noise texture, which repeats over the map.
const GRAIN_SIDE_PX: usize = 256;
const THREADS_MAX: usize = 4;
const EDGE_LINE: Rgb = [225, 228, 240];

/// Red, green and blue from 0 to 255, and then how strongly the grain shows.
type Material = [f32; 4];

/// Paints the whole of `terrain`, on several threads.
pub fn paint(terrain: &Terrain, colours: &Colours) -> Pixmap {
    let size = terrain.walls().size().map(|side| side as u32);
    let [width, height] = size.map(|side| side as usize);
    let painter = &GroundPainter {
        terrain,
        colours,
        near: Disc::new(NEAR_RADIUS_PX as i32),
        far: Disc::new(FAR_RADIUS_PX as i32),
        grain: grain_texture(),
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(THREADS_MAX);
    let rows_per_thread = height.div_ceil(threads * CELL_PX) * CELL_PX;
    let mut image = blank(size);
    let (pixels, _) = image.data_mut().as_chunks_mut();
    std::thread::scope(|scope| {
        for (thread, part) in pixels.chunks_mut(rows_per_thread * width).enumerate() {
            scope.spawn(move || {
                for (index, cell_row) in part.chunks_mut(CELL_PX * width).enumerate() {
                    painter.paint_cell_row(cell_row, width, thread * rows_per_thread + index * CELL_PX);
                }
            });
        }
    });
    image
}

/// Fine noise over soft blotches, from about -1 to 1. It repeats without a seam.
fn grain_texture() -> Vec<f32> {
    let mut rng = Pcg32::seed_from_u64(0);
    let grain = (0..GRAIN_SIDE_PX * GRAIN_SIDE_PX).map(|index| {
        let [x, y] = [index % GRAIN_SIDE_PX, index / GRAIN_SIDE_PX].map(|px| px as f32 * TAU / GRAIN_SIDE_PX as f32);
        let blotches = (x + 2.0 * y + 1.5 * (2.0 * x).sin()).sin() + (3.0 * x - y + 1.2 * (2.0 * y).cos()).sin();
        0.2 * blotches + rng.random_range(-0.6..0.6)
    });
    grain.collect()
}

/// A filled circle of pixels.
struct Disc {
    /// One bit mask for each row, centred on bit [`PixelMask::MIDDLE`].
    masks: Vec<u64>,
    /// The share of the disc that one pixel is.
    share_per_pixel: f32,
}

impl Disc {
    fn new(radius: i32) -> Disc {
        let row_mask = |row: i32| {
            let half_width = (radius * radius + radius - row * row).isqrt();
            ((1 << (2 * half_width + 1)) - 1) << (PixelMask::MIDDLE - half_width)
        };
        let masks: Vec<u64> = (-radius..=radius).map(row_mask).collect();
        let pixel_count: u32 = masks.iter().map(|mask| mask.count_ones()).sum();
        Disc { masks, share_per_pixel: 1.0 / pixel_count as f32 }
    }
}

/// The shares of the two discs around a pixel that are set in a layer, each from 0 to 1.
#[derive(Clone, Copy)]
struct Coverage {
    near: f32,
    far: f32,
}

/// The bits of one layer in and around one cell.
struct CellSurroundings {
    rows: [u64; SURROUNDINGS_PX],
    /// The coverage of every pixel of the cell, if the bits are all set or all clear.
    uniform: Option<Coverage>,
}

impl CellSurroundings {
    fn new(layer: &PixelMask, left: usize, top: usize) -> CellSurroundings {
        const ROW_MASK: u64 = ((1 << SURROUNDINGS_PX) - 1) << (PixelMask::MIDDLE as usize - FAR_RADIUS_PX);
        let first_row = top as i32 - FAR_RADIUS_PX as i32;
        let rows = std::array::from_fn(|row| layer.window(left as i32, first_row + row as i32) & ROW_MASK);
        let uniform = if rows.iter().all(|&row| row == 0) {
            Some(Coverage { near: 0.0, far: 0.0 })
        } else if rows.iter().all(|&row| row == ROW_MASK) {
            Some(Coverage { near: 1.0, far: 1.0 })
        } else {
            None
        };
        CellSurroundings { rows, uniform }
    }

    /// The share of `disc` that is set, when it is centred on the cell's pixel at `x` and `y`.
    fn share(&self, x: usize, y: usize, disc: &Disc) -> f32 {
        let rows = self.rows[y + FAR_RADIUS_PX - disc.masks.len() / 2..].iter().zip(&disc.masks);
        rows.map(|(row, mask)| (row >> x & mask).count_ones()).sum::<u32>() as f32 * disc.share_per_pixel
    }
}

/// What the painting threads share.
struct GroundPainter<'a> {
    terrain: &'a Terrain,
    colours: &'a Colours,
    near: Disc,
    far: Disc,
    grain: Vec<f32>,
}

impl GroundPainter<'_> {
    /// Paints one row of cells, whose `pixels` begin at row `top` of the image.
    fn paint_cell_row(&self, pixels: &mut [[u8; 4]], width: usize, top: usize) {
        for left in (0..width).step_by(CELL_PX) {
            let walls = CellSurroundings::new(self.terrain.walls(), left, top);
            let off_road = CellSurroundings::new(self.terrain.off_road(), left, top);
            let uniform = walls.uniform.zip(off_road.uniform).map(|(wall, off_road)| self.material(wall, off_road));
            for (y, row) in pixels.chunks_mut(width).enumerate() {
                let grain_start = (top + y) % GRAIN_SIDE_PX * GRAIN_SIDE_PX + left % GRAIN_SIDE_PX;
                let grains = &self.grain[grain_start..][..CELL_PX];
                for (x, (pixel, grain)) in row[left..].iter_mut().zip(grains).enumerate() {
                    let [red, green, blue, roughness] = uniform
                        .unwrap_or_else(|| self.material(self.coverage(&walls, x, y), self.coverage(&off_road, x, y)));
                    let with_grain = |channel: f32| (channel * (1.0 + grain * roughness)) as u8;
                    *pixel = [with_grain(red), with_grain(green), with_grain(blue), 255];
                }
            }
        }
    }

    fn coverage(&self, cell: &CellSurroundings, x: usize, y: usize) -> Coverage {
        cell.uniform
            .unwrap_or_else(|| Coverage { near: cell.share(x, y, &self.near), far: cell.share(x, y, &self.far) })
    }

    fn material(&self, wall: Coverage, off_road: Coverage) -> Material {
        let plain = |[red, green, blue]: Rgb, roughness: f32| [red.into(), green.into(), blue.into(), roughness];
        let Colours { road, verge, barrier, land, .. } = *self.colours;

        // Open ground is road with a pale line near its edge, or verge. It darkens towards a wall.
        let edge_line = ramp(0.17, 0.22, off_road.far) * (1.0 - ramp(0.31, 0.36, off_road.far));
        let road = mix(plain(road, 0.06), plain(EDGE_LINE, 0.03), edge_line * 0.5);
        let open = mix(road, plain(verge, 0.1), ramp(0.25, 0.75, off_road.near));
        let open = mix(open, [4.0, 4.0, 12.0, 0.0], ramp(0.0, 0.5, wall.far) * 0.55);

        // A wall begins with a bright barrier, which fades into the land behind it.
        let barrier = mix(plain(barrier, 0.01), plain(land, 0.0), 0.45 * ramp(0.62, 0.84, wall.far));
        let solid = mix(barrier, plain(land, 0.09), 0.75 * ramp(0.84, 0.9, wall.far) + 0.25 * ramp(0.9, 1.0, wall.far));

        mix(open, solid, ramp(0.25, 0.75, wall.near))
    }
}

fn mix(from: Material, to: Material, share: f32) -> Material {
    std::array::from_fn(|index| from[index] + (to[index] - from[index]) * share)
}

/// Rises in a straight line from 0, where `value` is `from` or less, to 1, where it is `to` or more.
fn ramp(from: f32, to: f32, value: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}
