//! A recorded round, drawn by the same views as a live one.

use super::field_view::FieldView;
use crate::render::frame::{FrameContext, FrameState, Viewport};
use crate::replay::{Playback, RecordedRound};
use std::sync::Arc;

/// Draws one recorded round at any position.
pub struct ReplayView {
    playback: Playback,
    pub field: FieldView,
}

impl ReplayView {
    /// A view whose camera starts on the player who recorded the round.
    pub fn new(round: Arc<RecordedRound>) -> ReplayView {
        let mut field = FieldView::default();
        if let Some(&worm) = round.own_worms.first() {
            field.following.watch(worm);
        }
        ReplayView { playback: Playback::new(round), field }
    }

    pub fn round(&self) -> &Arc<RecordedRound> {
        &self.playback.round
    }

    /// Draws the round, and returns what it drew and where. `position` is in ticks, and may lie beyond the end.
    pub fn show(&mut self, frame: &FrameContext, position: f64, is_paused: bool) -> Option<(FrameState, Viewport)> {
        let scene = self.playback.scene(position)?;
        let state = FrameState::replayed(self.round(), scene, is_paused, frame.settings.trail_patterns);
        self.field.read_history(
            frame,
            &state,
            self.playback.seek_count,
            self.playback.history(),
            self.playback.events_skipped,
        );
        let viewport = self.field.paint(frame, &state)?;
        Some((state, viewport))
    }
}
