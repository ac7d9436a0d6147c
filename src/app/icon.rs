//! The window's icon, painted by the same brush as the trails.

use super::field::{Brush, Canvas};
use super::theme;
use crate::net::colour::Colour;
use egui::{Color32, IconData, Pos2, Vec2, pos2, vec2};

const SIDE: usize = 128;

pub fn draw() -> IconData {
    let mut canvas = Canvas::new([SIDE; 2]);
    let mut stroke =
        |from: Pos2, to: Pos2, radius: f32, colour: Color32| canvas.stroke(from, to, &Brush::plain(radius, colour));
    for y in (30..=98).step_by(17) {
        stroke(pos2(30.0, y as f32), pos2(98.0, y as f32), 28.0, theme::PANEL);
    }
    for x in [30.0, 98.0] {
        stroke(pos2(x, 30.0), pos2(x, 98.0), 28.0, theme::PANEL);
    }
    let coil = |part: f32| pos2(61.0, 68.0) + Vec2::angled(part * 8.6 - 9.5) * (6.0 + part * 38.0);
    let yellow = theme::paint(Colour::PALETTE[0]);
    for step in 0..60 {
        let part = step as f32 / 60.0;
        stroke(coil(part), coil(part + 1.0 / 60.0), 8.0, theme::ACCENT.lerp_to_gamma(yellow, part));
    }
    let head = coil(1.0);
    stroke(head, head, 16.0, yellow);
    for eye in [head + vec2(-7.0, -3.0), head + vec2(7.0, -3.0)] {
        stroke(eye, eye, 6.5, theme::TEXT);
        stroke(eye + vec2(1.5, 1.0), eye + vec2(1.5, 1.0), 3.5, theme::BACKGROUND);
    }
    IconData {
        rgba: canvas.image().pixels().iter().flat_map(Color32::to_srgba_unmultiplied).collect(),
        width: SIDE as u32,
        height: SIDE as u32,
    }
}
