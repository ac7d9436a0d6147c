//! The moment that decided a round, again: slowly, close up, and beside the final picture.

use super::Env;
use crate::engine::units::TICKS_PER_SECOND;
use crate::render::{CloseUp, FrameContext, FrameState, ReplayView, Viewport};
use crate::ui::theme;
use crate::ui::widgets;
use egui::Align;
use egui::{Align2, Rect, Stroke, StrokeKind, Ui, Vec2, vec2};
use std::sync::Arc;
use std::time::Instant;

/// It begins this long after the round is decided, and reaches the moment this much later. Both
/// fit the shortest break, with time to look at the contact.
const AFTER_S: f64 = 0.35;
const APPROACH_S: f64 = 1.5;
const SPEED: f64 = 0.3;
const OVER_AFTER_S: f64 = 3.4;

#[derive(Default)]
pub struct InstantReplay(Option<(ReplayView, Instant)>);

impl InstantReplay {
    pub fn show(&mut self, ui: &Ui, env: &Env, live: &FrameState, lens: Viewport) {
        let decided = env.recorded.decided.clone().filter(|(header, _)| header.is_of_same_round(&live.header));
        let Some((reel, moment)) = decided
            .filter(|_| env.settings.instant_replay)
            .and_then(|(_, reel)| Some((reel.clone(), reel.highlight()?)))
        else {
            return self.0 = None;
        };
        self.0.take_if(|(showing, _)| !Arc::ptr_eq(showing.round(), &reel));
        let (showing, since) = self.0.get_or_insert_with(|| (ReplayView::new(reel.clone()), Instant::now()));
        let age_s = since.elapsed().as_secs_f64() - AFTER_S;
        if !(0.0..OVER_AFTER_S).contains(&age_s) {
            return;
        }
        // On the side that is away from where it happened, and clear of the verdict or a race's results.
        let is_right = lens.to_screen(moment.at.to_f32()).x < lens.rect.center().x || live.map.is_some();
        let is_low = live.mode().info().break_ms > 0
            && crate::render::hud::clear_spot(lens, live).y < lens.rect.center().y - 1.0;
        let corner = Align2([is_right, is_low].map(|is_far| if is_far { Align::Max } else { Align::Min }));
        let room: Rect =
            corner.align_size_within_rect(vec2(1.0, 0.75) * lens.rect.height() * 0.52, lens.rect.shrink(14.0));
        ui.painter().rect(room.expand(4.0), 8, theme::BACKGROUND, Stroke::new(2.0, theme::GOLD), StrokeKind::Inside);
        let close_up = Some(CloseUp::on(moment.at, &reel));
        let position = f64::from(moment.tick + 1) + (age_s - APPROACH_S) * SPEED * f64::from(TICKS_PER_SECOND);
        showing.show(&FrameContext { close_up, play_sound: &|_, _| {}, ..env.film_frame(ui, room) }, position, false);
        let label = widgets::floating_text(
            ui.painter(),
            room.min + Vec2::new(44.0, 16.0),
            "REPLAY",
            theme::heavy(15.0),
            theme::GOLD,
            1.0,
        );
        widgets::name_area(ui, label, "Replay of the deciding moment");
    }
}
