//! The figures that F3 shows: frame time and the state of the link.

use super::ScreenEnv;
use crate::app::intent::Intent;
use crate::app::session::GameSession;
use crate::ui::{theme, widgets};
use egui::{Align2, Area, Context, Grid, Id, Key, Order, RichText, vec2};
use std::time::{Duration, Instant};

/// The figures are worked out anew this often.
const PERIOD: Duration = Duration::from_secs(1);

/// The box of figures, and the measurements behind them.
#[derive(Default)]
pub struct StatsOverlay {
    is_shown: bool,
    period_began: Option<Instant>,
    /// The bytes received and sent when the period began.
    bytes_at_start: [u64; 2],
    frames_ms: Vec<f32>,
    /// The last period's frame times, in words.
    frame_time: String,
    /// The bytes received and sent in a second of the last period.
    bytes_per_s: [f32; 2],
}

impl StatsOverlay {
    /// `last_frame_s` is the CPU time of the frame before, without the wait for the screen.
    pub fn show(
        &mut self,
        context: &Context,
        env: &mut ScreenEnv,
        last_frame_s: Option<f32>,
        screen_name: &str,
        session: Option<&GameSession>,
    ) {
        if widgets::pressed(context, Key::F3) {
            *self = StatsOverlay { is_shown: !self.is_shown, ..StatsOverlay::default() };
        }
        if let Some(seconds) = last_frame_s {
            log::trace!("A frame of {screen_name} took {:.3} ms", seconds * 1000.0);
        }
        if !self.is_shown {
            return;
        }
        if let Some(seconds) = last_frame_s {
            self.frames_ms.push(seconds * 1000.0);
        }
        if self.period_began.is_none_or(|began| began.elapsed() >= PERIOD) {
            self.begin_period(session.map_or([0, 0], |session| session.client.bytes()));
            env.emit(Intent::AskForLinkStats);
        }
        context.request_repaint_after(PERIOD);

        let area = Area::new(Id::unique("stats")).order(Order::Tooltip).interactable(false);
        area.anchor(Align2::LEFT_BOTTOM, vec2(20.0, -20.0)).show(context, |ui| {
            widgets::well().fill(theme::VEIL).show(ui, |ui| {
                Grid::new("figures").min_row_height(0.0).spacing([14.0, 3.0]).show(ui, |ui| {
                    for (name, figure) in self.rows(session) {
                        widgets::note(ui, name);
                        ui.label(RichText::new(figure).font(theme::bold(13.5)));
                        ui.end_row();
                    }
                });
            });
        });
    }

    /// Sums up the period that has ended. `bytes` are those received and sent so far.
    fn begin_period(&mut self, bytes: [u64; 2]) {
        let seconds = self.period_began.map_or(PERIOD, |began| began.elapsed()).as_secs_f32();
        if self.period_began.is_some() {
            self.bytes_per_s = [0, 1].map(|way| bytes[way].saturating_sub(self.bytes_at_start[way]) as f32 / seconds);
        }
        self.period_began = Some(Instant::now());
        self.bytes_at_start = bytes;

        let mut frames_ms = std::mem::take(&mut self.frames_ms);
        frames_ms.sort_by(f32::total_cmp);
        let median_ms = frames_ms.get(frames_ms.len() / 2).copied().unwrap_or(0.0);
        let worst_ms = frames_ms.last().copied().unwrap_or(0.0);
        self.frame_time =
            format!("{median_ms:.1} ms, worst {worst_ms:.1}, {:.0} a second", frames_ms.len() as f32 / seconds);
    }

    fn rows(&self, session: Option<&GameSession>) -> Vec<(&'static str, String)> {
        let mut rows = vec![("Frame time", self.frame_time.clone())];
        if let Some(session) = session {
            let link = session.link_stats;
            let [down, up] = self.bytes_per_s;
            rows.extend([
                ("Round trip", format!("{} ms", link.round_trip_ms)),
                ("Loss", format!("{}% down, {}% up", link.down_loss_percent, link.up_loss_percent)),
                ("Margin", format!("{} ms", link.margin_ms)),
                ("Bytes a second", format!("{down:.0} down, {up:.0} up")),
            ]);
        }
        rows
    }
}
