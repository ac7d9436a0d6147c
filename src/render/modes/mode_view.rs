//! What a mode must provide to be drawn.

use crate::engine::{History, WormId};
use crate::render::chase::Scene3d;
use crate::render::frame::{FrameContext, FrameState, Pane, Viewport};

/// Draws one round of a mode. In each frame its methods are called in the order below, with either
/// `paint_from_above` or `build_scene_3d`. Those two return None for a state that they cannot draw.
pub trait ModeView {
    /// Copies what is new in `history`. This must be quick, since a live client is locked meanwhile.
    /// The first `missed_events` happened before we joined or seeked, and get no effects.
    fn read_history(&mut self, frame: &FrameContext, state: &FrameState, history: History, missed_events: usize);

    /// Paints the field from above, with the `followed` worms in view, and returns where it went.
    fn paint_from_above(&mut self, frame: &FrameContext, state: &FrameState, followed: &[WormId]) -> Option<Viewport>;

    /// Lists what the chase camera draws from behind the `followed` worms.
    fn build_scene_3d(&mut self, frame: &FrameContext, state: &FrameState, followed: &[WormId]) -> Option<Scene3d>;

    /// Paints the effects that lie over either camera's picture, and plays the events' sounds.
    fn paint_overlay(&mut self, frame: &FrameContext, state: &FrameState, panes: &[Pane]);

    /// Paints cards, minimaps and warnings on top. A close-up skips this step.
    fn paint_panels(&mut self, frame: &FrameContext, state: &FrameState, panes: &[Pane]);

    /// Whether the picture would change in the next frame even if the round stood still.
    fn is_animating(&self, frame: &FrameContext) -> bool;
}
