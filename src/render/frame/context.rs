//! What the window, or an export, lends to a view for one frame.

use super::close_up::CloseUp;
use super::sound_cue::SoundCue;
use super::state::FrameState;
use crate::render::chase::ChaseRenderer;
use crate::render::map_textures::MapTextures;
use crate::replay::Ghost;
use crate::storage::{Binding, Settings};
use egui::{Rect, Ui};
use std::time::Instant;

/// Where, when and with what a round is drawn.
pub struct FrameContext<'a> {
    pub ui: &'a Ui,
    pub now: Instant,
    /// The part of the window that the field may fill.
    pub area: Rect,
    pub settings: &'a Settings,
    /// The keys and buttons that are held, which light up beside a worm at the start.
    pub keys_down: &'a [Binding],
    /// Plays a sound, panned from -1 on the left to 1 on the right.
    pub play_sound: &'a dyn Fn(SoundCue, f32),
    pub map_textures: &'a MapTextures,
    pub chase_renderer: &'a ChaseRenderer,
    /// Asks for a fixed view from above, with no panels over it.
    pub close_up: Option<CloseUp>,
    /// The whole picture is wanted in this frame, however long that takes.
    pub paints_all_at_once: bool,
    /// The best lap to race against in a time trial.
    pub ghost: Option<&'a Ghost>,
}

impl FrameContext<'_> {
    /// Each player at this computer has a pane for the chase camera. More than this many share the view from above.
    pub(in crate::render) const CHASE_PANES_MAX: usize = 4;

    /// Whether decoration may move.
    pub(in crate::render) fn is_animated(&self) -> bool {
        !self.settings.reduced_motion
    }

    /// Whether cards, minimaps, names and other text lie over the field. In a close-up they would hide its subject.
    pub(in crate::render) fn shows_panels(&self) -> bool {
        self.close_up.is_none()
    }

    pub(in crate::render) fn uses_chase_camera(&self, state: &FrameState) -> bool {
        self.close_up.is_none() && self.settings.chase_camera && state.own.len() <= Self::CHASE_PANES_MAX
    }

    pub(in crate::render) fn seconds_since(&self, earlier: Instant) -> f32 {
        (self.now - earlier).as_secs_f32()
    }
}
