//! An arena's floor and solid tiles. Weak tiles and pick-ups come and go, so they are a layer apart.

use super::theme::{Colours, Rgb};
use super::{Pixmap, blank, fill, ink};
use crate::engine::arena::{FloorPlan, Stock, TILE, Tile};
use rand::{RngExt, SeedableRng};
use tiny_skia::{PathBuilder, Rect, Transform};

pub const WEAK_TILE: Rgb = [176, 122, 70];
const SIDE: f32 = TILE.floor() as f32;
const BLACK: Rgb = [2, 3, 10];

/// Left, top, right and bottom, from the tile's top left corner.
fn patch(picture: &mut Pixmap, cell: [i32; 2], [left, top, right, bottom]: [f32; 4], colour: Rgb, opacity: f32) {
    let [x, y] = cell.map(|nth| nth as f32 * SIDE);
    if let Some(rect) = Rect::from_ltrb(x + left, y + top, x + right, y + bottom) {
        picture.fill_rect(rect, &ink(colour, opacity), Transform::identity(), None);
    }
}

fn dot(picture: &mut Pixmap, [x, y]: [f32; 2], radius: f32, colour: Rgb, opacity: f32) {
    fill(picture, PathBuilder::from_circle(x, y, radius), &ink(colour, opacity));
}

pub fn size(plan: &FloorPlan) -> [u32; 2] {
    [plan.size().x, plan.size().y].map(|side| side.floor() as u32)
}

pub fn paint(plan: &FloorPlan, colours: &Colours) -> Pixmap {
    const WHOLE: [f32; 4] = [0.0, 0.0, SIDE, SIDE];
    let (mut picture, mut chance) = (blank(size(plan)), rand_pcg::Pcg32::seed_from_u64(0));
    let picture_of = &mut picture;
    for cell in plan.cells() {
        let tile = plan.tile(cell);
        patch(picture_of, cell, WHOLE, if tile == Tile::Slow { colours.verge } else { colours.road }, 1.0);
        patch(picture_of, cell, [1.0, 1.0, SIDE - 1.0, SIDE - 1.0], colours.barrier, chance.random_range(0.015..0.05));
        let (specks, colour) = match tile {
            Tile::Slow => (14, BLACK),
            Tile::Weak => (9, WEAK_TILE),
            Tile::Floor | Tile::Solid => (0, BLACK),
        };
        for _ in 0..specks {
            let at = cell.map(|nth| nth as f32 * SIDE + chance.random_range(5.0..SIDE - 5.0));
            dot(picture_of, at, chance.random_range(1.0..3.2), colour, 0.25);
        }
    }
    for pad in &plan.pads {
        dot(picture_of, pad.at.to_f32(), 19.0, colours.barrier, 0.22);
        dot(picture_of, pad.at.to_f32(), 16.5, BLACK, 0.5);
    }
    let solid = || plan.cells().filter(|&cell| plan.tile(cell) == Tile::Solid);
    solid().for_each(|cell| patch(picture_of, cell, [6.0, 7.0, SIDE + 6.0, SIDE + 7.0], BLACK, 0.35));
    for cell in solid() {
        patch(picture_of, cell, WHOLE, colours.block(), 1.0);
        patch(picture_of, cell, [7.0, 7.0, SIDE - 7.0, SIDE - 7.0], BLACK, 0.12);
    }
    for cell @ [column, row] in plan.cells() {
        // A bright rim wherever a worm can touch a solid tile, or the edge of the arena.
        let rims = [
            ([-1, 0], [0.0, 0.0, 3.0, SIDE]),
            ([0, -1], [0.0, 0.0, SIDE, 3.0]),
            ([1, 0], [SIDE - 3.0, 0.0, SIDE, SIDE]),
            ([0, 1], [0.0, SIDE - 3.0, SIDE, SIDE]),
        ];
        for ([x, y], rim) in rims {
            let is_outside = !(0..plan.columns).contains(&(column + x)) || !(0..plan.rows).contains(&(row + y));
            if if plan.tile(cell) == Tile::Solid { plan.tile([column + x, row + y]) != Tile::Solid } else { is_outside }
            {
                patch(picture_of, cell, rim, colours.barrier, if x + y < 0 { 0.95 } else { 0.6 });
            }
        }
    }
    picture
}

/// For previews.
pub fn props(plan: &FloorPlan) -> Pixmap {
    let mut picture = blank(size(plan));
    for cell in plan.cells().filter(|&cell| plan.tile(cell) == Tile::Weak) {
        patch(&mut picture, cell, [1.0, 1.0, SIDE - 1.0, SIDE - 1.0], WEAK_TILE, 1.0);
    }
    for pad in &plan.pads {
        dot(
            &mut picture,
            pad.at.to_f32(),
            13.0,
            if pad.stock == Stock::Health { [66, 231, 183] } else { [255, 208, 84] },
            1.0,
        );
    }
    picture
}
