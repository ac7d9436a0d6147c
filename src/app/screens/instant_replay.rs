//! Shows the moment that decided a round again: slowly, close up, and beside the final picture.

use super::ScreenEnv;
use crate::app::session::GameSession;
use crate::engine::units::TICKS_PER_SECOND;
use crate::render::{CloseUp, FrameContext, FrameState, ReplayView, Viewport, hud};
use crate::ui::{theme, widgets};
use egui::{Align, Align2, Rect, Stroke, StrokeKind, Ui, vec2};
use std::sync::Arc;
use std::time::Instant;

/// The close-up begins this long after the round is decided.
const DELAY_S: f64 = 0.35;
/// The close-up reaches the deciding moment after this long. That is well within Survival's break between rounds.
const APPROACH_S: f64 = 1.5;
const LENGTH_S: f64 = 3.4;
const SPEED: f64 = 0.3;

/// The close-up of the present round, once that is decided.
#[derive(Default)]
pub struct InstantReplay(Option<RunningCloseUp>);

struct RunningCloseUp {
    view: ReplayView,
    decided_at: Instant,
}

impl InstantReplay {
    pub fn show(&mut self, ui: &Ui, env: &ScreenEnv, session: &GameSession, live: &FrameState, viewport: Viewport) {
        let decided = session.decided_round.as_ref().filter(|(header, _)| header.is_of_same_round(&live.header));
        let Some((_, recorded)) = decided.filter(|_| env.settings.instant_replay) else {
            self.0 = None;
            return;
        };
        let Some(moment) = recorded.highlight() else { return };
        self.0.take_if(|running| !Arc::ptr_eq(running.view.round(), recorded));
        let running = self.0.get_or_insert_with(|| RunningCloseUp {
            view: ReplayView::new(recorded.clone()),
            decided_at: Instant::now(),
        });
        let age_s = running.decided_at.elapsed().as_secs_f64() - DELAY_S;
        if !(0.0..LENGTH_S).contains(&age_s) {
            return;
        }

        let area = inset_area(live, viewport, moment.at.to_f32());
        ui.painter().rect(area.expand(4.0), 8, theme::BACKGROUND, Stroke::new(2.0, theme::GOLD), StrokeKind::Inside);
        let close_up = Some(CloseUp::on(moment.at, recorded));
        let frame = FrameContext { close_up, play_sound: &|_, _| {}, ..env.replay_frame(ui, area) };
        let position = f64::from(moment.tick + 1) + (age_s - APPROACH_S) * SPEED * f64::from(TICKS_PER_SECOND);
        running.view.show(&frame, position, false);

        let label_centre = area.min + vec2(44.0, 16.0);
        let label = widgets::floating_text(ui.painter(), label_centre, "REPLAY", theme::heavy(15.0), theme::GOLD, 1.0);
        widgets::name_area(ui, label, "Replay of the deciding moment");
    }
}

/// The corner that is away from where the moment happened, and clear of the verdict or a race's results.
fn inset_area(live: &FrameState, viewport: Viewport, moment_at: [f32; 2]) -> Rect {
    let field = viewport.rect;
    let mode = live.mode().info();
    let is_on_the_right = !mode.shows_whole_field || viewport.to_screen(moment_at).x < field.center().x;
    let is_verdict_high = mode.break_ms > 0 && hud::clear_spot(viewport, live).y < field.center().y - 1.0;
    let corner = Align2([is_on_the_right, is_verdict_high].map(|is_far| if is_far { Align::Max } else { Align::Min }));
    corner.align_size_within_rect(vec2(1.0, 0.75) * field.height() * 0.52, field.shrink(14.0))
}
