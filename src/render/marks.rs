//! What marks an event for a moment: a burst, and floating words.

use crate::ui::theme;
use crate::ui::widgets;
use egui::Shape;
use egui::emath::easing;
use egui::{Color32, Painter, Pos2, Rect, Stroke, Vec2, vec2};
use rand::{RngExt, SeedableRng};

pub const WORDS_S: f32 = 2.2;
pub const BURST_S: f32 = 0.7;

/// Keeps a frame's floating words off each other.
#[derive(Default)]
pub struct Words(Vec<Rect>);

impl Words {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// `part` of their time has passed.
    pub fn float(&mut self, painter: &Painter, at: Pos2, words: &str, colour: Color32, part: f32, is_lively: bool) {
        let (grown, risen) =
            if is_lively { (0.5 + 0.5 * easing::back_out((part * 7.0).min(1.0)), 16.0 * part) } else { (1.0, 0.0) };
        let away = if at.y < painter.clip_rect().min.y + 70.0 { 1.0 } else { -1.0 };
        let mut place = at + vec2(0.0, away * (26.0 + risen));
        while self.0.iter().any(|other| other.expand2(vec2(other.width() / 2.0, 8.0)).contains(place)) {
            place.y += away * 20.0;
        }
        let ink = colour.lerp_to_gamma(theme::TEXT, 0.3).gamma_multiply(((1.0 - part) * 4.0).min(1.0));
        // Words often lie across a trail of their own colour.
        let (backing, rect) =
            (painter.add(Shape::Noop), widgets::floating_text(painter, place, words, theme::bold(15.0), ink, grown));
        painter.set(
            backing,
            Shape::rect_filled(
                rect.expand2(vec2(4.0, 0.0)),
                6,
                theme::VEIL.gamma_multiply(0.8 * f32::from(ink.a()) / 255.0),
            ),
        );
        self.0.push(rect);
    }
}

/// A ring that spreads, with sparks if it has a seed for them.
pub fn burst(painter: &Painter, at: Pos2, reach: f32, colour: Color32, part: f32, sparks: Option<u64>) {
    let (spread, left) = (easing::cubic_out(part), 1.0 - part);
    painter.circle_stroke(at, reach * 0.7 * spread, Stroke::new(4.0 * left, colour.gamma_multiply(left)));
    let Some(seed) = sparks else { return };
    painter.circle_filled(at, reach * 0.3 * left.powi(3), theme::TEXT.gamma_multiply(left));
    let mut chance = rand_pcg::Pcg32::seed_from_u64(seed);
    for _ in 0..(reach as u32 / 3).clamp(5, 22) {
        let flight =
            Vec2::angled(chance.random_range(0.0..std::f32::consts::TAU)) * reach * chance.random_range(0.3..1.2);
        let stroke = Stroke::new(
            chance.random_range(1.5..3.5) * left,
            colour.lerp_to_gamma(theme::TEXT, chance.random_range(0.0..0.6)),
        );
        painter.line_segment([at + flight * spread, at + flight * (spread - 0.2 * left).max(0.0)], stroke);
    }
}
