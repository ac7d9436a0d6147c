//! A line of text in a rounded box.

use crate::ui::theme;
use egui::{Align2, Area, Color32, Context, Frame, Id, Label, Order, Pos2, RichText, TextWrapMode, Ui, vec2};

/// Shows a [`pill`] over the screen, around `centre`. `size` is the font's.
pub fn banner(context: &Context, centre: Pos2, words: &str, colour: Color32, size: f32) {
    Area::new(Id::unique(("banner", words)))
        .order(Order::Middle)
        .interactable(false)
        .pivot(Align2::CENTER_CENTER)
        .fixed_pos(centre)
        .show(context, |ui| pill(ui, RichText::new(words).font(theme::heavy(size)), colour, size));
}

/// Adds `words` in a box with round ends. The box's margins grow with `size`.
pub fn pill(ui: &mut Ui, words: RichText, colour: Color32, size: f32) {
    Frame::new()
        .fill(theme::PANEL.gamma_multiply(0.92))
        .stroke((1.5, colour.gamma_multiply(0.6)))
        .corner_radius(size)
        .inner_margin(vec2(size, size * 0.4))
        .show(ui, |ui| ui.add(Label::new(words.color(colour)).wrap_mode(TextWrapMode::Extend)));
}
