//! A replay on the screen: the field, the scores, and beneath them the timeline and the controls.

use super::Env;
use crate::app::intents::Intent;
use crate::app::theatre::{ReplayViewer, SPEEDS};
use crate::engine::units::TICKS_PER_SECOND;
use crate::render::export::Format;
use crate::render::{CloseUp, FrameContext, ReplayView, hud};
use crate::ui::theme;
use crate::ui::widgets::{self, button, icon_button};
use crate::wording;
use egui::{Align, Key, Layout, Rect, RichText, Sense, Stroke, Ui, UiBuilder, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;
use std::time::{Duration, Instant};

const BAR_HEIGHT: f32 = 80.0;
const MESSAGE_FOR: Duration = Duration::from_secs(8);

pub fn replay(ui: &mut Ui, env: &mut Env, theatre: &mut ReplayViewer, showing: &mut Option<ReplayView>) {
    if !env.is_covered {
        keys(ui, env, theatre);
    }
    let screen = ui.max_rect();
    let (upper, bar) = screen.split_top_bottom_at_y(screen.max.y - BAR_HEIGHT);
    let (room, side) = hud::split_screen(upper);
    [side, bar].into_iter().for_each(|panel| _ = ui.painter().rect_filled(panel, 0, theme::PANEL));
    // First, so that a seek shows in this very frame.
    ui.scope_builder(UiBuilder::new().max_rect(bar.shrink2(vec2(14.0, 6.0))), |ui| {
        timeline(ui, theatre);
        ui.horizontal(|ui| controls(ui, env, theatre));
    });

    let position = theatre.advance(Instant::now(), showing);
    let Some(showing) = showing else { return };
    let close_up =
        theatre.nearest_mark().filter(|_| theatre.is_close_up).map(|mark| CloseUp::on(mark.at, showing.round()));
    let Some((sight, lens)) =
        showing.show(&FrameContext { close_up, ..env.film_frame(ui, room) }, position, theatre.is_paused)
    else {
        return;
    };
    if close_up.is_none() {
        hud::verdict(ui, lens, &sight);
        if !env.is_covered {
            super::play::camera_keys(ui, env, &mut showing.field, &sight, lens.rect);
        }
    }
    ui.scope_builder(UiBuilder::new().max_rect(side.shrink(12.0)), |ui| {
        hud::scoreboard(ui, None, &sight, false).inspect(|&worm| showing.field.following.watch(worm));
    });
    if let Some((message, since)) = theatre.message.as_ref().filter(|(_, since)| since.elapsed() < MESSAGE_FOR) {
        widgets::banner(ui.ctx(), pos2(screen.center().x, bar.min.y - 30.0), message, theme::TEXT, 12.0);
        ui.ctx().request_repaint_after(MESSAGE_FOR.saturating_sub(since.elapsed()));
    }
}

fn keys(ui: &Ui, env: &mut Env, theatre: &mut ReplayViewer) {
    let is_pressed = |key| ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key));
    for (way, [leap, step, mark, speed]) in [
        (-1.0, [Key::ArrowLeft, Key::Comma, Key::PageUp, Key::ArrowDown]),
        (1.0, [Key::ArrowRight, Key::Period, Key::PageDown, Key::ArrowUp]),
    ] {
        is_pressed(leap).then(|| theatre.seek(theatre.position() + way * f64::from(5 * TICKS_PER_SECOND)));
        is_pressed(step).then(|| theatre.step(way));
        is_pressed(mark).then(|| theatre.skip_to_mark(way > 0.0));
        is_pressed(speed)
            .then(|| theatre.speed = theatre.speed.saturating_add_signed(way as isize).min(SPEEDS.len() - 1));
    }
    widgets::pressed(ui.ctx(), Key::Space).then(|| theatre.toggle_pause());
    theatre.is_close_up ^= widgets::pressed(ui.ctx(), Key::Z);
    widgets::pressed(ui.ctx(), Key::Escape).then(|| env.intend(Intent::CloseReplay));
}

fn timeline(ui: &mut Ui, theatre: &mut ReplayViewer) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::slider(true, theatre.position(), "Timeline"));
    if let Some(pointer) = response.interact_pointer_pos() {
        theatre.seek(f64::from((pointer.x - rect.min.x) / rect.width()) * theatre.length());
    }
    let (painter, x) = (ui.painter(), |position: f64| rect.min.x + rect.width() * (position / theatre.length()) as f32);
    let span =
        |from: f64, to: f64| Rect::from_x_y_ranges(x(from)..=x(to), rect.center().y + 3.0..=rect.center().y + 9.0);
    for round in theatre.starts.windows(2) {
        painter.rect_filled(span(round[0], round[1]).shrink2(vec2(1.0, 0.0)), 2, theme::HOVERED);
    }
    painter.rect_filled(span(0.0, theatre.position()), 2, theme::ACCENT.gamma_multiply(0.7));
    // No more than there is room for.
    let mut last_x = f32::MIN;
    for &(position, round, mark) in &theatre.marks {
        if x(position) >= last_x + 2.0 {
            last_x = x(position);
            let colour = theatre.game.rounds[round].header.entrants[mark.worm.index()].profile.colour;
            painter.vline(last_x, rect.min.y + 3.0..=rect.center().y, Stroke::new(2.0, theme::paint(colour)));
        }
    }
    painter.circle_filled(pos2(x(theatre.position()), rect.center().y + 6.0), 7.0, theme::TEXT);
}

fn controls(ui: &mut Ui, env: &mut Env, theatre: &mut ReplayViewer) {
    ui.spacing_mut().item_spacing.x = 3.0;
    env.offer(ui, icon_button(Icon::ArrowLeft, "Back (Esc)"), Intent::CloseReplay);
    let is_clicked = |ui: &mut Ui, icon, name: &str| ui.add(icon_button(icon, name)).clicked();
    is_clicked(ui, Icon::SkipBack, "The mark before (Page Up)").then(|| theatre.skip_to_mark(false));
    is_clicked(ui, Icon::ChevronLeft, "One tick back (,)").then(|| theatre.step(-1.0));
    let (icon, name) = if theatre.is_paused { (Icon::Play, "Play (Space)") } else { (Icon::Pause, "Pause (Space)") };
    is_clicked(ui, icon, name).then(|| theatre.toggle_pause());
    is_clicked(ui, Icon::ChevronRight, "One tick on (.)").then(|| theatre.step(1.0));
    is_clicked(ui, Icon::SkipForward, "The next mark (Page Down)").then(|| theatre.skip_to_mark(true));
    let [now, all] =
        [theatre.position(), theatre.length()].map(|ticks| wording::stopwatch(ticks / f64::from(TICKS_PER_SECOND)));
    ui.add_sized(
        [132.0, 30.0],
        egui::Label::new(RichText::new(format!("{now} / {all}")).font(theme::bold(13.5))).extend(),
    );
    ui.allocate_ui(vec2(290.0, 30.0), |ui| {
        theatre.speed = widgets::choice(ui, "Speed", &SPEEDS.map(|speed| format!("{speed}x")), theatre.speed)
            .unwrap_or(theatre.speed);
    });
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        for (format, icon, help) in [
            (Format::Gif, Icon::Film, "this round's last seconds"),
            (Format::Png, Icon::Image, "this round's final picture"),
        ] {
            let save = button(icon, format.ending().to_uppercase()).quiet().size(0.0, 30.0);
            if ui.add_enabled(!theatre.is_saving(), save).on_hover_text(format!("Save {help}")).clicked() {
                theatre.save(format, crate::storage::pictures_folder(&env.folder), ui.ctx());
            }
        }
        super::play::camera_button(ui, env);
        let (icon, name) = if theatre.is_close_up {
            (Icon::ZoomOut, "Leave the close-up (Z)")
        } else {
            (Icon::ZoomIn, "Close-up of the nearest mark (Z)")
        };
        theatre.is_close_up ^= is_clicked(ui, icon, name);
    });
}
