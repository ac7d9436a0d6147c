//! A filmed round, drawn by the same views as a live one.

use super::{FieldView, FrameContext, FrameState, Viewport, WormStyle};
use crate::engine::units::TICKS_PER_SECOND;
use crate::replay::{Playback, RecordedRound};
use std::sync::Arc;

pub struct ReplayView {
    projector: Playback,
    pub field: FieldView,
}

impl ReplayView {
    /// It follows the one who recorded it.
    pub fn new(reel: Arc<RecordedRound>) -> ReplayView {
        let mut field = FieldView::default();
        reel.own_worms.first().inspect(|&&worm| field.following.watch(worm));
        ReplayView { projector: Playback::new(reel), field }
    }

    pub fn round(&self) -> &Arc<RecordedRound> {
        &self.projector.round
    }

    /// `position` is in ticks, and may lie beyond the end.
    pub fn show(&mut self, frame: &FrameContext, position: f64, is_paused: bool) -> Option<(FrameState, Viewport)> {
        let (scene, reel) = (self.projector.scene(position)?, self.projector.round.clone());
        let looks = reel
            .header
            .entrants
            .iter()
            .map(|entrant| WormStyle::of(entrant.player, entrant.profile.colour, frame.settings.trail_patterns));
        let sight = FrameState {
            header: reel.header.clone(),
            map: reel.map.clone(),
            looks: looks.collect(),
            own: Vec::new(),
            outcome: reel.outcome().filter(|_| position >= f64::from(reel.ticks())),
            is_paused,
            is_fast_forward: false,
            countdown_s: f32::NEG_INFINITY,
            played_s: scene.position / f64::from(TICKS_PER_SECOND),
            scene,
        };
        self.field.gather(
            frame,
            &sight,
            self.projector.seek_count,
            (self.projector.history(), self.projector.events_skipped),
        );
        self.field.draw(frame, &sight).map(|lens| (sight, lens))
    }
}
