//! Trees, rocks and roofs, on the land that no worm can reach.

use super::theme::{Colours, Rgb, Scenery};
use super::{Pixmap, fill, ink};
use crate::engine::driving::{Layer, Terrain};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use std::f32::consts::TAU;
use tiny_skia::{Path, PathBuilder, Rect};

const SHADOW: Rgb = [2, 3, 10];

pub fn paint(picture: &mut Pixmap, terrain: &Terrain, colours: &Colours) {
    let (mut chance, [width, height]) = (Pcg32::seed_from_u64(1), terrain.walls().size());
    let (apart, jitter) = if colours.scenery == Scenery::Roofs { (72, 0) } else { (62, 20) };
    for (column, row) in (0..=height / apart).flat_map(|row| (0..=width / apart).map(move |column| (column, row))) {
        let [x, y] = [column, row].map(|nth| nth * apart + apart / 2 + chance.random_range(-jitter..=jitter));
        // In groves, rather than evenly.
        let grove = (x as f32 / 210.0 + (y as f32 / 330.0).sin() * 2.0).sin() + (y as f32 / 170.0).cos() * 0.6;
        let is_inside = (30..width - 30).contains(&x) && (30..height - 30).contains(&y);
        if is_inside && chance.random_range(-1.6..0.9) < grove && is_solid_around(terrain.walls(), x, y) {
            thing(picture, [x as f32, y as f32], colours, &mut chance);
        }
    }
}

fn is_solid_around(walls: &Layer, x: i32, y: i32) -> bool {
    (y - 40..=y + 40).all(|y| walls.window(x - 8, y) & walls.window(x + 8, y) == u64::MAX)
}

/// A polygon whose corners lie at these distances from its middle, evenly all round.
fn around([x, y]: [f32; 2], turned: f32, radii: &[f32], scale: f32) -> Option<Path> {
    let mut path = PathBuilder::new();
    for (nth, radius) in radii.iter().enumerate() {
        let (sin, cos) = (turned + TAU * nth as f32 / radii.len() as f32).sin_cos();
        let (x, y) = (x + cos * radius * scale, y + sin * radius * scale);
        if nth == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    path.finish()
}

fn thing(picture: &mut Pixmap, [x, y]: [f32; 2], colours: &Colours, chance: &mut Pcg32) {
    let ([dark, light], size, turned) =
        (colours.scenery_tones, chance.random_range(15.0..27.0f32), chance.random_range(0.0..TAU));
    let radii: Vec<f32> = match colours.scenery {
        Scenery::Trees => (0..42).map(|nth| 0.88 + 0.14 * (nth as f32 * TAU / 12.0).sin().abs()).collect(),
        Scenery::Rocks => (0..7).map(|_| chance.random_range(0.65..1.05)).collect(),
        Scenery::Firs => [1.05, 0.68].repeat(9),
        Scenery::Roofs => return roof(picture, [x, y], colours, chance),
    };
    // The light comes from the top left.
    for (shift, scale, paint) in [
        (5.0, 1.0, ink(SHADOW, 0.32)),
        (0.0, 1.0, ink(dark, 1.0)),
        (-0.12 * size, 0.66, ink(light, 0.5)),
        (-0.22 * size, 0.34, ink(light, 0.8)),
    ] {
        fill(picture, around([x + shift, y + shift], turned, &radii, size * scale), &paint);
    }
}

fn roof(picture: &mut Pixmap, [x, y]: [f32; 2], colours: &Colours, chance: &mut Pcg32) {
    let [dark, light] = colours.scenery_tones;
    let [half_x, half_y] = [0; 2].map(|_| chance.random_range(20..30) as f32);
    let mut block = |[x, y]: [f32; 2], [half_x, half_y]: [f32; 2], colour: Rgb, opacity: f32| {
        let rect = Rect::from_ltrb(x - half_x, y - half_y, x + half_x, y + half_y);
        fill(picture, rect.map(PathBuilder::from_rect), &ink(colour, opacity));
    };
    block([x + 4.0, y + 4.0], [half_x, half_y], SHADOW, 0.5);
    block([x, y], [half_x, half_y], light, 1.0);
    block([x, y], [half_x - 3.0, half_y - 3.0], dark, 1.0);
    let lamp = [colours.kerb, colours.barrier, [255, 208, 110], light][chance.random_range(0..4)];
    for nth in 0..chance.random_range(1..5) {
        block([x - half_x + 10.0 + 8.0 * nth as f32, y - half_y + 10.0], [2.0, 3.0], lamp, 0.55);
    }
    block([x + chance.random_range(-8..8) as f32, y + 7.0], [7.0, 5.0], light, 0.8);
}
