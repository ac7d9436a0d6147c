//! The few controls that all screens share.

mod banner;
mod button;
mod card;

pub use banner::{banner, pill};
pub use button::{button, icon_button};
pub use card::Card;

use crate::ui::theme;
use egui::accesskit::Role;
use egui::{
    Align2, Color32, Context, Event, FontId, Frame, Id, Key, Painter, Pos2, Rect, Response, RichText, Sense, Stroke,
    StrokeKind, Ui, Vec2, WidgetInfo, vec2,
};
use lucide_icons::Icon;

/// Gives `response` the focus if nothing has it, so that the keyboard always has somewhere to start.
pub fn focus_first(response: Response) -> Response {
    if response.enabled()
        && response.ctx.memory(|memory| memory.focused().is_none() && memory.allows_interaction(response.layer_id))
    {
        response.request_focus();
        response.ctx.request_repaint();
    }
    response
}

/// Outlines whichever control has the keyboard focus.
pub fn paint_focus_ring(context: &Context) {
    if let Some(focused) = context.memory(|memory| memory.focused()).and_then(|id| context.read_response(id)) {
        let painter = context.layer_painter(focused.layer_id).with_clip_rect(focused.interact_rect.expand(5.0));
        painter.rect_stroke(
            focused.rect.expand(2.0),
            theme::ROUNDING + 2,
            Stroke::new(1.5, theme::TEXT),
            StrokeKind::Outside,
        );
    }
}

/// A [`list`] of this size, set into the window.
pub fn sunken_list(ui: &mut Ui, name: &str, size: Vec2, contents: impl FnOnce(&mut Ui)) {
    // The zoom follows a shrinking window one frame late, and in that frame there may be no room.
    let size = size.max(Vec2::ZERO);
    ui.painter().rect_filled(Rect::from_min_size(ui.cursor().min, size), theme::ROUNDING, theme::WELL);
    ui.allocate_ui(size, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        list(ui, name, contents);
    });
}

/// A list that fills its room, and scrolls to keep the keyboard focus in sight.
pub fn list(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().id_salt(name).auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        // Room for the focus ring.
        Frame::new().inner_margin(4).show(ui, contents);
        let focused = ui.memory(|memory| memory.focused());
        let has_moved = ui
            .data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(Id::unique(("list", name))), focused))
            != focused;
        if let Some(focused) = focused.filter(|_| has_moved).and_then(|id| ui.ctx().read_response(id))
            && focused.layer_id == ui.layer_id()
            && focused.interact_rect != focused.rect
            && ui.min_rect().contains_rect(focused.rect)
        {
            ui.scroll_to_rect(focused.rect.expand(12.0), None);
        }
    });
}

/// Uses the press up. Repeats do not count, and modifiers do not matter: someone may be steering with them.
pub fn pressed(context: &Context, key: Key) -> bool {
    let is_press = |event: &mut Event| matches!(event, Event::Key { key: pressed, pressed: true, repeat: false, .. } if *pressed == key);
    context.input_mut(|input| input.events.extract_if(.., is_press).count() > 0)
}

pub fn caption(ui: &mut Ui, text: &str) -> Response {
    ui.label(RichText::new(text.to_uppercase()).font(theme::bold(11.5)).extra_letter_spacing(1.2).color(theme::FAINT))
}

pub fn note(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).size(13.5).color(theme::FAINT))
}

pub fn problem(ui: &mut Ui, text: impl ToString) -> Response {
    ui.label(RichText::new(text.to_string()).size(13.5).color(theme::DANGER))
}

pub fn well() -> Frame {
    Frame::new().fill(theme::WELL).corner_radius(theme::ROUNDING).inner_margin(10)
}

pub fn text_field<'a>(text: &'a mut String, hint: &str) -> egui::TextEdit<'a> {
    egui::TextEdit::singleline(text).hint_text(hint).margin(vec2(10.0, 7.0))
}

/// One of a few words. Returns the one that was clicked.
pub fn choice(ui: &mut Ui, what: &str, words: &[impl AsRef<str>], chosen: usize) -> Option<usize> {
    let row = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding = vec2(8.0, 3.0);
        let buttons = words.iter().enumerate().filter(|(index, word)| {
            let button = egui::Button::new(RichText::new(crate::wording::capitalised(word.as_ref())).size(13.0))
                .selected(*index == chosen);
            ui.add(button).accessible_name(format!("{what}: {}", word.as_ref())).clicked()
        });
        buttons.map(|(index, _)| index).max()
    });
    row.inner
}

fn key_cap_font(height: f32) -> FontId {
    theme::bold((height * 0.6).round().min(12.5))
}

pub fn key_cap_size(painter: &Painter, label: &str, height: f32) -> Vec2 {
    vec2(
        (painter.layout_no_wrap(label.into(), key_cap_font(height), theme::TEXT).size().x + height / 2.0).max(height),
        height,
    )
}

/// It lights up in `lit` while its key is down.
pub fn paint_key_cap(painter: &Painter, rect: Rect, label: &str, lit: Option<Color32>) {
    painter.rect_filled(rect.translate(vec2(0.0, 2.0)), 5, theme::BACKGROUND);
    painter.rect(rect, 5, lit.unwrap_or(theme::RAISED), Stroke::new(1.0, theme::HOVERED), StrokeKind::Inside);
    painter.text(
        rect.center(),
        Align2::CENTER_CENTER,
        label,
        key_cap_font(rect.height()),
        lit.map_or(theme::TEXT, |_| theme::BACKGROUND),
    );
}

pub fn key_cap(ui: &mut Ui, label: &str, lit: Option<Color32>) -> Response {
    let (rect, response) = ui
        .allocate_exact_size(key_cap_size(ui.painter(), label, ui.spacing().interact_size.y.min(24.0)), Sense::hover());
    paint_key_cap(ui.painter(), rect, label, lit);
    response.widget_info(|| {
        WidgetInfo::labeled(
            Role::Label,
            true,
            if lit.is_some() { format!("{label} is down") } else { label.to_owned() },
        )
    });
    response
}

/// Text that stays readable over trails. It is laid out once and then scaled, so that growing
/// does not draw its glyphs again at every size. Returns where it went.
pub fn floating_text(painter: &Painter, centre: Pos2, text: &str, font: FontId, colour: Color32, scale: f32) -> Rect {
    let galley = painter.layout_no_wrap(text.into(), font, Color32::PLACEHOLDER);
    let size = galley.size() * scale;
    let within = painter.clip_rect().shrink2((size / 2.0 + Vec2::splat(4.0)).min(painter.clip_rect().size() / 2.0));
    let rect = Rect::from_center_size(within.clamp(centre), size);
    let shadow = theme::BACKGROUND.gamma_multiply(f32::from(colour.a()) / 255.0);
    for (offset, colour) in [(vec2(-1.0, -1.0), shadow), (vec2(1.0, 1.5), shadow), (Vec2::ZERO, colour)] {
        let mut shape = egui::Shape::galley(Pos2::ZERO, galley.clone(), colour);
        shape.transform(egui::emath::TSTransform::new(rect.min.to_vec2() + offset, scale));
        painter.add(shape);
    }
    rect
}

/// One of the named windows, with its title and a way to close it if `open` is given.
pub fn window(context: &Context, title: &str, size: Vec2, open: Option<&mut bool>, contents: impl FnOnce(&mut Ui)) {
    let room = context.content_rect().size() - vec2(56.0, if open.is_some() { 56.0 } else { 108.0 });
    let mut window =
        egui::Window::new(title).title_bar(false).resizable(false).fade_in(false).fixed_size(size.min(room));
    let layer = egui::LayerId::new(
        if open.is_some() { egui::Order::Foreground } else { egui::Order::Middle },
        Id::unique(title),
    );
    window = window
        .id(layer.id)
        .order(layer.order)
        .anchor(Align2::CENTER_CENTER, vec2(0.0, if open.is_some() { 0.0 } else { 24.0 }));
    if open.is_some() {
        context.memory_mut(|memory| memory.set_modal_layer(layer));
        context.layer_painter(layer).rect_filled(context.content_rect(), 0, theme::VEIL);
    }
    window.show(context, |ui| {
        ui.set_min_size(ui.available_size());
        ui.horizontal(|ui| {
            ui.heading(title);
            if let Some(open) = open {
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    *open &= !focus_first(ui.add(icon_button(Icon::X, format!("Close {title}")))).clicked();
                });
            }
        });
        contents(ui);
    });
}

/// A small box in the middle that takes all input until it is answered.
pub fn dialog(context: &Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::window(&context.global_style()).inner_margin(24);
    egui::Modal::new(Id::unique(("dialog", title))).frame(frame).backdrop_color(theme::VEIL).show(context, |ui| {
        ui.set_width(width);
        ui.heading(title);
        ui.add_space(4.0);
        contents(ui);
    });
}

/// Asks for the next frame. Without vsync, or under a covering window, `request_repaint` would spin.
pub fn keep_animating(context: &Context) {
    context.request_repaint_after_secs(0.003);
}

/// One line, cut off with an ellipsis where it is wider.
pub fn shortened(
    painter: &Painter,
    text: &str,
    font: FontId,
    colour: Color32,
    width: f32,
) -> std::sync::Arc<egui::Galley> {
    let mut job = egui::text::LayoutJob::simple_singleline(text.into(), font, colour);
    job.wrap = egui::text::TextWrapping::truncate_at_width(width.floor());
    painter.layout_job(job)
}

/// Tells a screen reader what is painted there.
pub fn name_area(ui: &Ui, area: Rect, words: &str) {
    let response = ui.interact(area, Id::unique(("area", area.min.x as i32, area.min.y as i32)), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, words));
}

pub fn paint_progress(painter: &Painter, bar: Rect, share: f32) {
    painter.rect_filled(bar, 4, theme::BACKGROUND);
    painter.rect_filled(bar.with_max_x(bar.min.x + bar.width() * share.clamp(0.0, 1.0)), 4, theme::ACCENT);
}
