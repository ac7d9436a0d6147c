//! Words in a rounded box, over all else.

use crate::ui::theme;
use egui::{Align2, Area, Color32, Context, Frame, Id, Order, RichText, Ui, Vec2};

pub fn banner(context: &Context, centre: egui::Pos2, words: &str, colour: Color32, size: f32) {
    let area = Area::new(Id::unique(("banner", words))).order(Order::Middle).interactable(false);
    area.pivot(Align2::CENTER_CENTER)
        .fixed_pos(centre)
        .show(context, |ui| pill(ui, RichText::new(words).font(theme::heavy(size)), colour, size));
}

pub fn pill(ui: &mut Ui, words: RichText, colour: Color32, size: f32) {
    let frame = Frame::new()
        .fill(theme::PANEL.gamma_multiply(0.92))
        .stroke((1.5, colour.gamma_multiply(0.6)))
        .corner_radius(size);
    frame
        .inner_margin(Vec2::new(size, size * 0.4))
        .show(ui, |ui| ui.add(egui::Label::new(words.color(colour)).wrap_mode(egui::TextWrapMode::Extend)));
}
