//! Paints trees, rocks and roofs on the land that no worm can reach.

use super::drawing::{SHADOW, fill, flat_paint};
use crate::engine::driving::{PixelMask, Terrain};
use crate::map::theme::{Colours, Rgb, Scenery};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use std::f32::consts::TAU;
use tiny_skia::{Path, PathBuilder, Pixmap, Rect};

/// No object's middle is nearer than this to the edge of the map.
const EDGE_MARGIN_PX: i32 = 30;
const WARM_LAMP: Rgb = [255, 208, 110];

/// Places objects on a grid. Roofs keep to the grid, and natural objects stray from it.
pub fn paint(image: &mut Pixmap, terrain: &Terrain, colours: &Colours) {
    let mut rng = Pcg32::seed_from_u64(1);
    let [width, height] = terrain.walls().size();
    let is_city = colours.scenery == Scenery::Roofs;
    let spacing = if is_city { 72 } else { 62 };
    let jitter = if is_city { 0 } else { 20 };
    for row in 0..=height / spacing {
        for column in 0..=width / spacing {
            let [x, y] = [column, row].map(|index| index * spacing + spacing / 2 + rng.random_range(-jitter..=jitter));
            let is_inside = (EDGE_MARGIN_PX..width - EDGE_MARGIN_PX).contains(&x)
                && (EDGE_MARGIN_PX..height - EDGE_MARGIN_PX).contains(&y);
            let at = [x as f32, y as f32];
            if is_inside && rng.random_range(-1.6..0.9) < density(at) && is_solid_around(terrain.walls(), x, y) {
                paint_object(image, at, colours, &mut rng);
            }
        }
    }
}

/// A smooth pattern from -1.6 to 1.6, which gathers the objects into clusters.
fn density([x, y]: [f32; 2]) -> f32 {
    (x / 210.0 + (y / 330.0).sin() * 2.0).sin() + (y / 170.0).cos() * 0.6
}

/// Whether everything within about 40 px is wall. Two windows of 64 px overlap to cover a row of 80.
fn is_solid_around(walls: &PixelMask, x: i32, y: i32) -> bool {
    (y - 40..=y + 40).all(|y| walls.window(x - 8, y) & walls.window(x + 8, y) == u64::MAX)
}

/// A polygon whose corners are spread evenly around `middle`, each at its radius times `scale`.
fn radial_polygon(middle: [f32; 2], rotation: f32, radii: &[f32], scale: f32) -> Option<Path> {
    let mut path = PathBuilder::new();
    for (index, radius) in radii.iter().enumerate() {
        let (sin, cos) = (rotation + TAU * index as f32 / radii.len() as f32).sin_cos();
        let x = middle[0] + cos * radius * scale;
        let y = middle[1] + sin * radius * scale;
        if index == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    path.finish()
}

fn paint_object(image: &mut Pixmap, [x, y]: [f32; 2], colours: &Colours, rng: &mut Pcg32) {
    let size = rng.random_range(15.0..27.0f32);
    let rotation = rng.random_range(0.0..TAU);
    let radii: Vec<f32> = match colours.scenery {
        Scenery::Trees => (0..42).map(|index| 0.88 + 0.14 * (index as f32 * TAU / 12.0).sin().abs()).collect(),
        Scenery::Rocks => (0..7).map(|_| rng.random_range(0.65..1.05)).collect(),
        Scenery::Firs => [1.05, 0.68].repeat(9),
        Scenery::Roofs => return paint_roof(image, [x, y], colours, rng),
    };
    // The shape is drawn four times: a shadow, the body, and two highlights. The light comes from the top left.
    for (shift, scale, paint) in [
        (5.0, 1.0, flat_paint(SHADOW, 0.32)),
        (0.0, 1.0, flat_paint(colours.scenery_shaded, 1.0)),
        (-0.12 * size, 0.66, flat_paint(colours.scenery_lit, 0.5)),
        (-0.22 * size, 0.34, flat_paint(colours.scenery_lit, 0.8)),
    ] {
        fill(image, radial_polygon([x + shift, y + shift], rotation, &radii, size * scale), &paint);
    }
}

fn paint_roof(image: &mut Pixmap, [x, y]: [f32; 2], colours: &Colours, rng: &mut Pcg32) {
    let mut fill_box = |[x, y]: [f32; 2], [half_width, half_height]: [f32; 2], colour: Rgb, opacity: f32| {
        let rect = Rect::from_ltrb(x - half_width, y - half_height, x + half_width, y + half_height);
        fill(image, rect.map(PathBuilder::from_rect), &flat_paint(colour, opacity));
    };
    let half_width = rng.random_range(20..30) as f32;
    let half_height = rng.random_range(20..30) as f32;
    fill_box([x + 4.0, y + 4.0], [half_width, half_height], SHADOW, 0.5);
    fill_box([x, y], [half_width, half_height], colours.scenery_lit, 1.0);
    fill_box([x, y], [half_width - 3.0, half_height - 3.0], colours.scenery_shaded, 1.0);

    let lamp_colour = [colours.kerb, colours.barrier, WARM_LAMP, colours.scenery_lit][rng.random_range(0..4)];
    for lamp in 0..rng.random_range(1..5) {
        fill_box([x - half_width + 10.0 + 8.0 * lamp as f32, y - half_height + 10.0], [2.0, 3.0], lamp_colour, 0.55);
    }
    let vent = [x + rng.random_range(-8..8) as f32, y + 7.0];
    fill_box(vent, [7.0, 5.0], colours.scenery_lit, 0.8);
}
