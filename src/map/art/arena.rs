//! Paints an arena's floor and solid tiles. Crates and pick-ups come and go, so they get a layer of their own.

use super::drawing::{SHADOW, blank, circle, fill, flat_paint};
use crate::engine::arena::{FloorPlan, Stock, TILE, Tile};
use crate::map::layout::arena_size;
use crate::map::theme::{Colours, Rgb};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use tiny_skia::{Pixmap, Rect, Transform};

/// The colour of a crate.
pub const WEAK_TILE: Rgb = [176, 122, 70];
const HEALTH_PICK_UP: Rgb = [66, 231, 183];
const WEAPON_PICK_UP: Rgb = [255, 208, 84];

const TILE_PX: f32 = TILE.floor() as f32;
const RIM_PX: f32 = 3.0;

/// A rectangle's left, top, right and bottom, in px from the top left corner of a tile.
type TileArea = [f32; 4];

const WHOLE_TILE: TileArea = inset(0.0);
const BLOCK_SHADOW: TileArea = [6.0, 7.0, TILE_PX + 6.0, TILE_PX + 7.0];

const fn inset(px: f32) -> TileArea {
    [px, px, TILE_PX - px, TILE_PX - px]
}

/// The parts of an arena that never change.
pub fn paint(plan: &FloorPlan, colours: &Colours) -> Pixmap {
    let mut image = blank(arena_size(plan));
    paint_floor(&mut image, plan, colours);
    for pad in &plan.pads {
        fill(&mut image, circle(pad.at.to_f32(), 19.0), &flat_paint(colours.barrier, 0.22));
        fill(&mut image, circle(pad.at.to_f32(), 16.5), &flat_paint(SHADOW, 0.5));
    }
    paint_solid_tiles(&mut image, plan, colours);
    paint_rims(&mut image, plan, colours);
    image
}

/// The crates and pick-ups as they are at the start, on a transparent image.
pub fn paint_items(plan: &FloorPlan) -> Pixmap {
    let mut image = blank(arena_size(plan));
    for cell in plan.cells().filter(|&cell| plan.tile(cell) == Tile::Weak) {
        fill_area(&mut image, cell, inset(1.0), WEAK_TILE, 1.0);
    }
    for pad in &plan.pads {
        let colour = if pad.stock == Stock::Health { HEALTH_PICK_UP } else { WEAPON_PICK_UP };
        fill(&mut image, circle(pad.at.to_f32(), 13.0), &flat_paint(colour, 1.0));
    }
    image
}

fn paint_floor(image: &mut Pixmap, plan: &FloorPlan, colours: &Colours) {
    let mut rng = Pcg32::seed_from_u64(0);
    for cell in plan.cells() {
        let tile = plan.tile(cell);
        fill_area(image, cell, WHOLE_TILE, if tile == Tile::Slow { colours.verge } else { colours.road }, 1.0);
        fill_area(image, cell, inset(1.0), colours.barrier, rng.random_range(0.015..0.05));
        // Slow floor is speckled, and a crate has splinters under it that show once it breaks.
        let (speck_count, speck_colour) = match tile {
            Tile::Slow => (14, SHADOW),
            Tile::Weak => (9, WEAK_TILE),
            Tile::Floor | Tile::Solid => continue,
        };
        for _ in 0..speck_count {
            let at = cell.map(|index| index as f32 * TILE_PX + rng.random_range(5.0..TILE_PX - 5.0));
            fill(image, circle(at, rng.random_range(1.0..3.2)), &flat_paint(speck_colour, 0.25));
        }
    }
}

fn paint_solid_tiles(image: &mut Pixmap, plan: &FloorPlan, colours: &Colours) {
    let solid_cells = || plan.cells().filter(|&cell| plan.tile(cell) == Tile::Solid);
    // All shadows come first, so that none falls on a solid tile.
    for cell in solid_cells() {
        fill_area(image, cell, BLOCK_SHADOW, SHADOW, 0.35);
    }
    for cell in solid_cells() {
        fill_area(image, cell, WHOLE_TILE, colours.block(), 1.0);
        fill_area(image, cell, inset(7.0), SHADOW, 0.12);
    }
}

/// Paints a bright rim wherever a worm can touch a solid tile or the edge of the arena.
fn paint_rims(image: &mut Pixmap, plan: &FloorPlan, colours: &Colours) {
    /// The step to each neighbour of a tile, and the rim on that side.
    const RIMS: [([i32; 2], TileArea); 4] = [
        ([-1, 0], [0.0, 0.0, RIM_PX, TILE_PX]),
        ([0, -1], [0.0, 0.0, TILE_PX, RIM_PX]),
        ([1, 0], [TILE_PX - RIM_PX, 0.0, TILE_PX, TILE_PX]),
        ([0, 1], [0.0, TILE_PX - RIM_PX, TILE_PX, TILE_PX]),
    ];
    for cell @ [column, row] in plan.cells() {
        for ([step_x, step_y], rim) in RIMS {
            let neighbour = [column + step_x, row + step_y];
            let has_rim = if plan.tile(cell) == Tile::Solid {
                plan.tile(neighbour) != Tile::Solid
            } else {
                !(0..plan.columns).contains(&neighbour[0]) || !(0..plan.rows).contains(&neighbour[1])
            };
            if has_rim {
                // The light comes from the top left.
                let is_lit = step_x + step_y < 0;
                fill_area(image, cell, rim, colours.barrier, if is_lit { 0.95 } else { 0.6 });
            }
        }
    }
}

fn fill_area(image: &mut Pixmap, cell: [i32; 2], [left, top, right, bottom]: TileArea, colour: Rgb, opacity: f32) {
    let [x, y] = cell.map(|index| index as f32 * TILE_PX);
    if let Some(rect) = Rect::from_ltrb(x + left, y + top, x + right, y + bottom) {
        image.fill_rect(rect, &flat_paint(colour, opacity), Transform::identity(), None);
    }
}
