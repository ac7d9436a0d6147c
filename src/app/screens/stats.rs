//! F3: frame time and the state of the link.

use crate::app::visit::GameSession;
use crate::ui::theme;
use crate::ui::widgets;
use egui::{Align2, Area, Context, Id, Order, RichText, vec2};
use std::time::{Duration, Instant};

const PERIOD: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Stats {
    is_shown: bool,
    /// When the current period began, and the byte counts then.
    began: Option<(Instant, [u64; 2])>,
    frames_ms: Vec<f32>,
    lines: Vec<(&'static str, String)>,
}

impl Stats {
    pub fn toggle(&mut self) {
        *self = Stats { is_shown: !self.is_shown, ..Stats::default() };
    }

    /// `frame_s` is the last frame's CPU time, without the wait for the screen.
    pub fn show(&mut self, context: &Context, frame_s: Option<f32>, screen: &str, visit: Option<&GameSession>) {
        if let Some(seconds) = frame_s {
            log::trace!("A frame of {screen} took {:.3} ms", seconds * 1000.0);
        }
        if !self.is_shown {
            return;
        }
        self.frames_ms.extend(frame_s.map(|seconds| seconds * 1000.0));
        if self.began.is_none_or(|(began, _)| began.elapsed() >= PERIOD) {
            self.sum_up(visit);
        }
        context.request_repaint_after(PERIOD);
        Area::new(Id::unique("stats"))
            .order(Order::Tooltip)
            .interactable(false)
            .anchor(Align2::LEFT_BOTTOM, vec2(20.0, -20.0))
            .show(context, |ui| {
                widgets::well().fill(theme::VEIL).show(ui, |ui| {
                    egui::Grid::new("figures").min_row_height(0.0).spacing([14.0, 3.0]).show(ui, |ui| {
                        for (name, figure) in &self.lines {
                            widgets::note(ui, *name);
                            ui.label(RichText::new(figure).font(theme::bold(13.5)));
                            ui.end_row();
                        }
                    });
                });
            });
    }

    fn sum_up(&mut self, visit: Option<&GameSession>) {
        let bytes = visit.map_or([0; 2], |visit| visit.session.bytes());
        let (began, bytes_before) = self.began.replace((Instant::now(), bytes)).unwrap_or((Instant::now(), bytes));
        let seconds = began.elapsed().max(PERIOD).as_secs_f32();
        let mut frames_ms = std::mem::take(&mut self.frames_ms);
        frames_ms.sort_by(f32::total_cmp);
        let [usual, worst] =
            [frames_ms.get(frames_ms.len() / 2), frames_ms.last()].map(|ms| ms.copied().unwrap_or(0.0));
        self.lines = vec![(
            "Frame time",
            format!("{usual:.1} ms, worst {worst:.1}, {:.0} a second", frames_ms.len() as f32 / seconds),
        )];
        if let Some(link) = visit.map(|visit| visit.session.look(|client| client.link_stats())) {
            let [down, up] = [0, 1].map(|way| bytes[way].saturating_sub(bytes_before[way]) as f32 / seconds);
            self.lines.extend([
                ("Round trip", format!("{} ms", link.round_trip_ms)),
                ("Loss", format!("{}% down, {}% up", link.down_loss_percent, link.up_loss_percent)),
                ("Margin", format!("{} ms", link.margin_ms)),
                ("Bytes a second", format!("{down:.0} down, {up:.0} up")),
            ]);
        }
    }
}
