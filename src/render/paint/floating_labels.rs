//! Short texts that pop up where something happened, drift away and fade.

use crate::ui::{theme, widgets};
use egui::emath::easing;
use egui::{Color32, Painter, Pos2, Rect, Shape, vec2};

/// Paints one frame's floating labels, and keeps them off each other.
pub struct FloatingLabels<'a> {
    painter: &'a Painter,
    /// Whether labels grow and drift. Otherwise they only fade.
    is_animated: bool,
    painted: Vec<Rect>,
}

impl FloatingLabels<'_> {
    /// How long a label usually stays.
    pub const DURATION_S: f32 = 2.2;

    pub fn new(painter: &Painter, is_animated: bool) -> FloatingLabels<'_> {
        FloatingLabels { painter, is_animated, painted: Vec::new() }
    }

    /// How many labels have been painted.
    pub fn count(&self) -> usize {
        self.painted.len()
    }

    /// Paints a label near `anchor`. `progress` runs from 0 to 1 over the label's time.
    pub fn paint(&mut self, anchor: Pos2, text: &str, colour: Color32, progress: f32) {
        let painter = self.painter;
        let scale = if self.is_animated { 0.5 + 0.5 * easing::back_out((progress * 7.0).min(1.0)) } else { 1.0 };
        let drift = if self.is_animated { 16.0 * progress } else { 0.0 };
        // A label rises, unless it is too near the top.
        let direction_y = if anchor.y < painter.clip_rect().min.y + 70.0 { 1.0 } else { -1.0 };
        let mut centre = anchor + vec2(0.0, direction_y * (26.0 + drift));
        while self.painted.iter().any(|other| other.expand2(vec2(other.width() / 2.0, 8.0)).contains(centre)) {
            centre.y += direction_y * 20.0;
        }
        let colour = colour.lerp_to_gamma(theme::TEXT, 0.3).gamma_multiply(((1.0 - progress) * 4.0).min(1.0));
        // A label often lies across a trail of its own colour, so it gets a dark box. The box's place in the
        // painting order is reserved first, since its size is known only after the text is painted.
        let box_index = painter.add(Shape::Noop);
        let rect = widgets::floating_text(painter, centre, text, theme::bold(15.0), colour, scale);
        let box_colour = theme::VEIL.gamma_multiply(0.8 * f32::from(colour.a()) / 255.0);
        painter.set(box_index, Shape::rect_filled(rect.expand2(vec2(4.0, 0.0)), 6, box_colour));
        self.painted.push(rect);
    }
}
