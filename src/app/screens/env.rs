//! What every screen and dialog is given, and where it leaves its intents.

use crate::app::intent::Intent;
use crate::render::map_textures::MapTextures;
use crate::render::{ChaseRenderer, FrameContext, SoundCue};
use crate::storage::{Binding, Settings};
use egui::{Rect, Response, Ui, Widget};
use std::path::Path;
use std::time::Instant;

/// The surroundings of a screen for one frame.
pub struct ScreenEnv<'a> {
    pub settings: &'a Settings,
    pub config_dir: &'a Path,
    pub keys_down: &'a [Binding],
    pub play_sound: &'a dyn Fn(SoundCue, f32),
    pub map_textures: &'a MapTextures,
    pub chase_renderer: &'a ChaseRenderer,
    /// True if a dialog lies over the screen and takes the keyboard.
    pub is_covered: bool,
    pub takes_dropped_files: bool,
    /// A copy of the settings with this frame's changes, if there are any.
    pub changed_settings: Option<Settings>,
    pub intents: Vec<Intent>,
}

impl<'a> ScreenEnv<'a> {
    pub fn emit(&mut self, intent: impl Into<Intent>) {
        self.intents.push(intent.into());
    }

    /// Adds a widget that emits `intent` when it is clicked.
    pub fn add(&mut self, ui: &mut Ui, widget: impl Widget, intent: impl Into<Intent>) -> Response {
        let response = ui.add(widget);
        if response.clicked() {
            self.emit(intent);
        }
        response
    }

    /// Lets `edit` change a copy of the settings. All of a frame's changes become one [`Intent::ChangeSettings`].
    pub fn edit_settings<R>(&mut self, edit: impl FnOnce(&mut Settings) -> R) -> R {
        edit(self.changed_settings.get_or_insert_with(|| self.settings.clone()))
    }

    /// The frame's intents. A change of the settings comes first, so that the others see it.
    pub fn take_intents(&mut self) -> Vec<Intent> {
        let mut intents = std::mem::take(&mut self.intents);
        if let Some(changed) = self.changed_settings.take().filter(|changed| changed != self.settings) {
            intents.insert(0, Intent::ChangeSettings(Box::new(changed)));
        }
        intents
    }

    /// What a view needs to draw a live round into `area`.
    pub fn live_frame<'ui>(&self, ui: &'ui Ui, area: Rect) -> FrameContext<'ui>
    where
        'a: 'ui,
    {
        FrameContext {
            ui,
            now: Instant::now(),
            area,
            settings: self.settings,
            keys_down: self.keys_down,
            play_sound: self.play_sound,
            map_textures: self.map_textures,
            chase_renderer: self.chase_renderer,
            close_up: None,
            paints_all_at_once: false,
            ghost: None,
        }
    }

    /// The same for a recorded round. A seek must show whole, and nobody is steering who could mind the wait.
    pub fn replay_frame<'ui>(&self, ui: &'ui Ui, area: Rect) -> FrameContext<'ui>
    where
        'a: 'ui,
    {
        FrameContext { paints_all_at_once: true, ..self.live_frame(ui, area) }
    }
}
