//! The replay viewer: the field, the scores, and beneath them the timeline and its controls.

use super::ScreenEnv;
use super::camera_controls::{CameraControls, camera_button};
use super::replay_timeline::{SPEEDS, Timeline};
use crate::app::intent::Intent;
use crate::engine::units::TICKS_PER_SECOND;
use crate::render::export::Format;
use crate::render::{CloseUp, FrameContext, ReplayView, hud};
use crate::replay::Replay;
use crate::ui::jobs::Jobs;
use crate::ui::theme;
use crate::ui::widgets::{self, button, icon_button};
use crate::wording;
use egui::{
    Align, Key, Label, Layout, Modifiers, Rect, RichText, Sense, Stroke, Ui, UiBuilder, WidgetInfo, pos2, vec2,
};
use lucide_icons::Icon;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// What a key or a button does to the timeline.
type TimelineCommand = fn(&mut Timeline);

const BAR_HEIGHT: f32 = 80.0;
const MESSAGE_SHOWN_FOR: Duration = Duration::from_secs(8);
/// How far the left and right arrows seek.
const SEEK_TICKS: f64 = 5.0 * TICKS_PER_SECOND as f64;

/// A replay that is being watched.
pub struct ReplayScreen {
    /// The file's name, without its ending.
    pub name: String,
    pub timeline: Timeline,
    /// Saves pictures. Each result says where the picture went, or why it could not be saved.
    pub exports: Jobs<String>,
    pub is_exporting: bool,
    /// The result of the last export, and when it came.
    export_message: Option<(String, Instant)>,
    view: ReplayView,
    camera: CameraControls,
    is_close_up: bool,
}

impl ReplayScreen {
    pub fn new(name: String, replay: Replay) -> ReplayScreen {
        let timeline = Timeline::new(replay);
        ReplayScreen {
            name,
            view: ReplayView::new(timeline.round().clone()),
            timeline,
            exports: Jobs::default(),
            is_exporting: false,
            export_message: None,
            camera: CameraControls::default(),
            is_close_up: false,
        }
    }

    pub fn finish_export(&mut self, message: String) {
        self.is_exporting = false;
        self.export_message = Some((message, Instant::now()));
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut ScreenEnv) {
        let screen = ui.max_rect();
        let (upper, bar) = screen.split_top_bottom_at_y(screen.max.y - BAR_HEIGHT);
        let (field_area, side_panel) = hud::split_screen(upper);
        ui.painter().rect_filled(side_panel, 0, theme::PANEL);
        ui.painter().rect_filled(bar, 0, theme::PANEL);

        // The controls come before the field, so that a seek shows in this very frame.
        if !env.is_covered {
            self.read_keys(ui, env);
        }
        ui.scope_builder(UiBuilder::new().max_rect(bar.shrink2(vec2(14.0, 6.0))), |ui| {
            timeline_slider(ui, &mut self.timeline);
            ui.horizontal(|ui| self.controls(ui, env));
        });
        self.timeline.advance(Instant::now());
        self.show_round(ui, env, field_area, side_panel);

        if let Some((message, came_at)) = &self.export_message
            && let Some(time_left) = MESSAGE_SHOWN_FOR.checked_sub(came_at.elapsed())
        {
            widgets::banner(ui.ctx(), pos2(screen.center().x, bar.min.y - 30.0), message, theme::TEXT, 12.0);
            ui.ctx().request_repaint_after(time_left);
        }
    }

    fn show_round(&mut self, ui: &mut Ui, env: &mut ScreenEnv, field_area: Rect, side_panel: Rect) {
        let recorded = self.timeline.round();
        if !Arc::ptr_eq(self.view.round(), recorded) {
            self.view = ReplayView::new(recorded.clone());
        }
        let close_up =
            self.timeline.nearest_mark().filter(|_| self.is_close_up).map(|mark| CloseUp::on(mark.at, recorded));
        let frame = FrameContext { close_up, ..env.replay_frame(ui, field_area) };
        let Some((round, viewport)) =
            self.view.show(&frame, self.timeline.position_in_round(), self.timeline.is_paused)
        else {
            return;
        };
        if close_up.is_none() {
            hud::verdict(ui, viewport, &round);
            if !env.is_covered {
                self.camera.show(ui, env, &mut self.view.field, &round, viewport.rect);
            }
        }
        ui.scope_builder(UiBuilder::new().max_rect(side_panel.shrink(12.0)), |ui| {
            if let Some(clicked_worm) = hud::scoreboard(ui, None, &round, false) {
                self.view.field.following.watch(clicked_worm);
            }
        });
    }

    fn read_keys(&mut self, ui: &Ui, env: &mut ScreenEnv) {
        // These act again and again while their key is held.
        let repeating: [(Key, TimelineCommand); 8] = [
            (Key::ArrowLeft, |timeline| timeline.seek(timeline.position() - SEEK_TICKS)),
            (Key::ArrowRight, |timeline| timeline.seek(timeline.position() + SEEK_TICKS)),
            (Key::Comma, Timeline::step_back),
            (Key::Period, Timeline::step_forward),
            (Key::PageUp, Timeline::skip_to_previous_mark),
            (Key::PageDown, Timeline::skip_to_next_mark),
            (Key::ArrowDown, |timeline| timeline.change_speed(-1)),
            (Key::ArrowUp, |timeline| timeline.change_speed(1)),
        ];
        for (key, action) in repeating {
            if ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)) {
                action(&mut self.timeline);
            }
        }
        if widgets::pressed(ui.ctx(), Key::Space) {
            self.timeline.toggle_pause();
        }
        if widgets::pressed(ui.ctx(), Key::Z) {
            self.is_close_up = !self.is_close_up;
        }
        if widgets::pressed(ui.ctx(), Key::Escape) {
            env.emit(Intent::CloseReplay);
        }
    }

    fn controls(&mut self, ui: &mut Ui, env: &mut ScreenEnv) {
        ui.spacing_mut().item_spacing.x = 3.0;
        env.add(ui, icon_button(Icon::ArrowLeft, "Back (Esc)"), Intent::CloseReplay);
        playback_buttons(ui, &mut self.timeline);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let exports = [
                (Format::Gif, Icon::Film, "Save this round's last seconds"),
                (Format::Png, Icon::Image, "Save this round's final picture"),
            ];
            for (format, icon, tip) in exports {
                let save = button(icon, format.ending().to_uppercase()).quiet().size(0.0, 30.0);
                if ui.add_enabled(!self.is_exporting, save).on_hover_text(tip).clicked() {
                    env.emit(Intent::ExportRound(format));
                }
            }
            camera_button(ui, env);
            let close_up = match self.is_close_up {
                true => icon_button(Icon::ZoomOut, "Leave the close-up (Z)"),
                false => icon_button(Icon::ZoomIn, "Close-up of the nearest mark (Z)"),
            };
            if ui.add(close_up).clicked() {
                self.is_close_up = !self.is_close_up;
            }
        });
    }
}

/// The buttons that move through the replay, its clock and its speed.
fn playback_buttons(ui: &mut Ui, timeline: &mut Timeline) {
    let (pause_icon, pause_name) =
        if timeline.is_paused { (Icon::Play, "Play (Space)") } else { (Icon::Pause, "Pause (Space)") };
    let mut add = |icon, name: &str, action: TimelineCommand| {
        if ui.add(icon_button(icon, name)).clicked() {
            action(timeline);
        }
    };
    add(Icon::SkipBack, "The mark before (Page Up)", Timeline::skip_to_previous_mark);
    add(Icon::ChevronLeft, "One tick back (,)", Timeline::step_back);
    add(pause_icon, pause_name, Timeline::toggle_pause);
    add(Icon::ChevronRight, "One tick on (.)", Timeline::step_forward);
    add(Icon::SkipForward, "The next mark (Page Down)", Timeline::skip_to_next_mark);

    let as_time = |ticks: f64| wording::stopwatch(ticks / f64::from(TICKS_PER_SECOND));
    let clock = format!("{} / {}", as_time(timeline.position()), as_time(timeline.length()));
    ui.add_sized([132.0, 30.0], Label::new(RichText::new(clock).font(theme::bold(13.5))).extend());
    ui.allocate_ui(vec2(290.0, 30.0), |ui| {
        if let Some(index) =
            widgets::choice(ui, "Speed", &SPEEDS.map(|speed| format!("{speed}x")), timeline.speed_index)
        {
            timeline.speed_index = index;
        }
    });
}

fn timeline_slider(ui: &mut Ui, timeline: &mut Timeline) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::slider(true, timeline.position(), "Timeline"));
    if let Some(pointer) = response.interact_pointer_pos() {
        timeline.seek(f64::from((pointer.x - rect.min.x) / rect.width()) * timeline.length());
    }

    let painter = ui.painter();
    let x_of = |position: f64| rect.min.x + rect.width() * (position / timeline.length()) as f32;
    let bar = |from: f64, to: f64| {
        Rect::from_x_y_ranges(x_of(from)..=x_of(to), rect.center().y + 3.0..=rect.center().y + 9.0)
    };
    for round in timeline.round_starts.windows(2) {
        painter.rect_filled(bar(round[0], round[1]).shrink2(vec2(1.0, 0.0)), 2, theme::HOVERED);
    }
    painter.rect_filled(bar(0.0, timeline.position()), 2, theme::ACCENT.gamma_multiply(0.7));
    // A mark that would overlap the one before is left out.
    let mut last_x = f32::MIN;
    for mark in &timeline.marks {
        if x_of(mark.position) >= last_x + 2.0 {
            last_x = x_of(mark.position);
            painter.vline(last_x, rect.min.y + 3.0..=rect.center().y, Stroke::new(2.0, theme::paint(mark.colour)));
        }
    }
    painter.circle_filled(pos2(x_of(timeline.position()), rect.center().y + 6.0), 7.0, theme::TEXT);
}
