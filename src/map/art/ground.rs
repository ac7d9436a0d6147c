//! Road, verge and barrier, shaded from how much of each lies around a pixel. That smooths the
//! collision map's stepped edges, and tells how far off an edge is.

use super::theme::{Colours, Rgb};
use super::{Pixmap, blank};
use crate::engine::driving::{Layer, Terrain};
use rand::{RngExt, SeedableRng};
use std::f32::consts::TAU;

/// Most cells lie far from any edge, and are filled at once.
const CELL: usize = 16;
const REACH: usize = 10;
const GRAIN_SIDE: usize = 256;

/// The rows of a layer around one cell.
struct Patch {
    rows: [u64; CELL + 2 * REACH],
    /// If all are alike: how much is set.
    even: Option<f32>,
}

/// For each row of a disc, its pixels around bit [`Layer::MIDDLE`].
struct Disc {
    masks: Vec<u64>,
    per_pixel: f32,
}

impl Disc {
    fn new(radius: i32) -> Disc {
        let half = |row: i32| (radius * radius + radius - row * row).isqrt();
        let masks: Vec<u64> =
            (-radius..=radius).map(|row| ((1 << (2 * half(row) + 1)) - 1) << (Layer::MIDDLE - half(row))).collect();
        Disc { per_pixel: 1.0 / masks.iter().map(|mask| mask.count_ones()).sum::<u32>() as f32, masks }
    }
}

impl Patch {
    fn new(layer: &Layer, left: usize, top: usize) -> Patch {
        const SEEN: u64 = ((1 << (CELL + 2 * REACH)) - 1) << (Layer::MIDDLE as usize - REACH);
        let rows = std::array::from_fn(|row| layer.window(left as i32, (top + row) as i32 - REACH as i32) & SEEN);
        let even = [(0, 0.0), (SEEN, 1.0)].into_iter().find(|(bits, _)| rows.iter().all(|row| row == bits));
        Patch { rows, even: even.map(|(_, share)| share) }
    }

    /// The share of a disc that is set.
    fn share(&self, x: usize, y: usize, disc: &Disc) -> f32 {
        self.even.unwrap_or_else(|| {
            let rows = self.rows[y + REACH - disc.masks.len() / 2..].iter().zip(&disc.masks);
            rows.map(|(row, mask)| (row >> x & mask).count_ones()).sum::<u32>() as f32 * disc.per_pixel
        })
    }
}

struct Brush<'a> {
    terrain: &'a Terrain,
    colours: &'a Colours,
    near: Disc,
    far: Disc,
    /// Fine grain over soft patches, from about -1 to 1. It repeats seamlessly.
    grain: Vec<f32>,
}

pub fn paint(terrain: &Terrain, colours: &Colours) -> Pixmap {
    let size = terrain.walls().size().map(|side| side as u32);
    let mut chance = rand_pcg::Pcg32::seed_from_u64(0);
    let grain = (0..GRAIN_SIDE * GRAIN_SIDE).map(|index| {
        let [x, y] = [index % GRAIN_SIDE, index / GRAIN_SIDE].map(|px| px as f32 * TAU / GRAIN_SIDE as f32);
        let patches = (x + 2.0 * y + 1.5 * (2.0 * x).sin()).sin() + (3.0 * x - y + 1.2 * (2.0 * y).cos()).sin();
        0.2 * patches + chance.random_range(-0.6..0.6)
    });
    let brush = &Brush { terrain, colours, near: Disc::new(2), far: Disc::new(REACH as i32), grain: grain.collect() };
    let (mut picture, width) = (blank(size), size[0] as usize);
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(4);
    let rows_each = (size[1] as usize).div_ceil(threads * CELL) * CELL;
    std::thread::scope(|scope| {
        for (nth, part) in picture.data_mut().as_chunks_mut().0.chunks_mut(rows_each * width).enumerate() {
            let strips = part.chunks_mut(CELL * width).zip((nth * rows_each..).step_by(CELL));
            scope.spawn(move || strips.for_each(|(strip, top)| brush.paint_strip(strip, width, top)));
        }
    });
    picture
}

fn mix(from: [f32; 4], to: [f32; 4], share: f32) -> [f32; 4] {
    std::array::from_fn(|nth| from[nth] + (to[nth] - from[nth]) * share)
}

/// 0 below `from` and 1 above `to`.
fn ramp(from: f32, to: f32, value: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

impl Brush<'_> {
    fn paint_strip(&self, strip: &mut [[u8; 4]], width: usize, top: usize) {
        for left in (0..width).step_by(CELL) {
            let [walls, off_road] =
                [self.terrain.walls(), self.terrain.off_road()].map(|layer| Patch::new(layer, left, top));
            let even = walls.even.zip(off_road.even).map(|(wall, off_road)| self.shade([wall; 2], [off_road; 2]));
            for (y, row) in strip.chunks_mut(width).enumerate() {
                let grains = &self.grain[(top + y) % GRAIN_SIDE * GRAIN_SIDE + left % GRAIN_SIDE..][..CELL];
                for (x, (pixel, grain)) in row[left..].iter_mut().zip(grains).enumerate() {
                    let shares = |patch: &Patch| [&self.near, &self.far].map(|disc| patch.share(x, y, disc));
                    let [red, green, blue, roughness] =
                        even.unwrap_or_else(|| self.shade(shares(&walls), shares(&off_road)));
                    let grainy = |channel: f32| (channel * (1.0 + grain * roughness)) as u8;
                    *pixel = [grainy(red), grainy(green), grainy(blue), 255];
                }
            }
        }
    }

    /// A colour and how much grain it takes, from the shares of a near and a far disc.
    fn shade(&self, [wall, wall_far]: [f32; 2], [off_road, off_road_far]: [f32; 2]) -> [f32; 4] {
        let tone = |[red, green, blue]: Rgb, roughness: f32| [red.into(), green.into(), blue.into(), roughness];
        let Colours { road, verge, barrier, land, .. } = *self.colours;
        let edge_line = ramp(0.17, 0.22, off_road_far) * (1.0 - ramp(0.31, 0.36, off_road_far));
        let road = mix(tone(road, 0.06), tone([225, 228, 240], 0.03), edge_line * 0.5);
        let open = mix(road, tone(verge, 0.1), ramp(0.25, 0.75, off_road));
        let shaded = mix(open, [4.0, 4.0, 12.0, 0.0], ramp(0.0, 0.5, wall_far) * 0.55);
        let rim = mix(tone(barrier, 0.01), tone(land, 0.0), 0.45 * ramp(0.62, 0.84, wall_far));
        let behind = mix(rim, tone(land, 0.09), 0.75 * ramp(0.84, 0.9, wall_far) + 0.25 * ramp(0.9, 1.0, wall_far));
        mix(shaded, behind, ramp(0.25, 0.75, wall))
    }
}
