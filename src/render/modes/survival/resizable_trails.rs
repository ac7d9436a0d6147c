//! The trails' texture at a size that may change.

use super::trail_texture::{PaintBudget, TrailLayout, TrailTexture};
use crate::engine::survival::History;
use egui::{Context, TextureId};

/// A trail texture and its replacement. When the size changes, the old texture stays up to date and on the
/// screen, stretched, until the new one is complete, so that no trail is ever unseen.
#[derive(Default)]
pub struct ResizableTrails {
    shown: TrailTexture,
    replacement: Option<TrailTexture>,
}

impl ResizableTrails {
    /// Copies the marks to paint in this frame. With `paints_all_at_once`, a new size is painted at once instead.
    pub fn read_history(&mut self, layout: TrailLayout, history: History, paints_all_at_once: bool) {
        if let Some(complete) = self.replacement.take_if(|replacement| replacement.is_complete()) {
            self.shown = complete;
        }
        match self.shown.layout() {
            Some(old) if old.size != layout.size && !paints_all_at_once => {
                self.shown.read_history(old.clone(), history, PaintBudget::Frame);
                self.replacement.get_or_insert_default().read_history(layout, history, PaintBudget::Background);
            }
            _ => {
                let budget = if paints_all_at_once { PaintBudget::AllAtOnce } else { PaintBudget::Frame };
                self.shown.read_history(layout, history, budget);
                self.replacement = None;
            }
        }
    }

    /// Paints what was copied, and returns the texture to show. Call this after each `read_history`.
    pub fn paint(&mut self, context: &Context) -> Option<TextureId> {
        if let Some(replacement) = &mut self.replacement {
            replacement.paint(context);
        }
        self.shown.paint(context)
    }

    /// Whether some painting is left for later frames.
    pub fn is_behind(&self) -> bool {
        self.replacement.is_some() || !self.shown.is_complete()
    }
}
