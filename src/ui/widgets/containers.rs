//! Boxes that hold other widgets: lists, windows and dialogs.

use super::button::icon_button;
use super::keyboard::focus_first;
use crate::ui::theme;
use egui::{Align, Align2, Context, Frame, Id, LayerId, Layout, Modal, Order, Rect, ScrollArea, Ui, Vec2, vec2};
use lucide_icons::Icon;

/// The frame of a dark box that is sunk into a panel.
pub fn well() -> Frame {
    Frame::new().fill(theme::WELL).corner_radius(theme::ROUNDING).inner_margin(10)
}

/// A [`list`] of this size, in a dark box.
pub fn sunken_list(ui: &mut Ui, name: &str, size: Vec2, contents: impl FnOnce(&mut Ui)) {
    // The zoom follows a shrinking window one frame late, and in that frame there may be no room.
    let size = size.max(Vec2::ZERO);
    ui.painter().rect_filled(Rect::from_min_size(ui.cursor().min, size), theme::ROUNDING, theme::WELL);
    ui.allocate_ui(size, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        list(ui, name, contents);
    });
}

/// A list that fills the available space, and scrolls to keep the keyboard focus in view.
pub fn list(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().id_salt(name).auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        // The margin leaves space for the focus ring.
        Frame::new().inner_margin(4).show(ui, contents);
        scroll_to_new_focus(ui, Id::unique(("list", name)));
    });
}

/// Scrolls if the focus has just moved to a control in this list that is partly or wholly hidden.
fn scroll_to_new_focus(ui: &Ui, list: Id) {
    let focused = ui.memory(|memory| memory.focused());
    let focused_before = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(list), focused));
    if focused == focused_before {
        return;
    }
    let Some(control) = focused.and_then(|id| ui.ctx().read_response(id)) else { return };
    let is_in_list = control.layer_id == ui.layer_id() && ui.min_rect().contains_rect(control.rect);
    let is_clipped = control.interact_rect != control.rect;
    if is_in_list && is_clipped {
        ui.scroll_to_rect(control.rect.expand(12.0), None);
    }
}

/// A window with a title, in the middle of the screen. If `open` is given, the window covers the screen
/// and has a button that closes it. Otherwise it leaves the bar at the top of the screen free.
pub fn window(context: &Context, title: &str, size: Vec2, open: Option<&mut bool>, contents: impl FnOnce(&mut Ui)) {
    let is_modal = open.is_some();
    let size_max = context.content_rect().size() - vec2(56.0, if is_modal { 56.0 } else { 108.0 });
    let layer = LayerId::new(if is_modal { Order::Foreground } else { Order::Middle }, Id::unique(title));
    let window = egui::Window::new(title)
        .title_bar(false)
        .resizable(false)
        .fade_in(false)
        .fixed_size(size.min(size_max))
        .id(layer.id)
        .order(layer.order)
        .anchor(Align2::CENTER_CENTER, vec2(0.0, if is_modal { 0.0 } else { 24.0 }));
    if is_modal {
        context.memory_mut(|memory| memory.set_modal_layer(layer));
        context.layer_painter(layer).rect_filled(context.content_rect(), 0, theme::VEIL);
    }
    window.show(context, |ui| {
        ui.set_min_size(ui.available_size());
        ui.horizontal(|ui| title_bar(ui, title, open));
        contents(ui);
    });
}

fn title_bar(ui: &mut Ui, title: &str, open: Option<&mut bool>) {
    ui.heading(title);
    let Some(open) = open else { return };
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let close = focus_first(ui.add(icon_button(Icon::X, format!("Close {title}"))));
        if close.clicked() {
            *open = false;
        }
    });
}

/// A small box in the middle of the screen that takes all input until it is answered.
pub fn dialog(context: &Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::window(&context.global_style()).inner_margin(24);
    Modal::new(Id::unique(("dialog", title))).frame(frame).backdrop_color(theme::VEIL).show(context, |ui| {
        ui.set_width(width);
        ui.heading(title);
        ui.add_space(4.0);
        contents(ui);
    });
}
