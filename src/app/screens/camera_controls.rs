//! The keys, the wheel and the button that work the camera, in a live round and in a replay.

use super::ScreenEnv;
use crate::app::input::wheel::{PERCENT_A_NOTCH, WheelZoom};
use crate::render::{FieldView, FrameState};
use crate::ui::theme;
use crate::ui::widgets::{self, icon_button};
use egui::{Key, Rect, Ui, vec2};
use lucide_icons::Icon;

/// Switches between the two cameras, zooms the chase camera, and chooses whom to follow.
#[derive(Default)]
pub struct CameraControls {
    wheel: WheelZoom,
}

impl CameraControls {
    /// Reads the input, and says whom a spectator is following. `picture` is where the field was drawn.
    pub fn show(&mut self, ui: &Ui, env: &mut ScreenEnv, field: &mut FieldView, round: &FrameState, picture: Rect) {
        if widgets::pressed(ui.ctx(), Key::C) {
            env.edit_settings(|settings| settings.chase_camera = !settings.chase_camera);
        }
        if widgets::pressed(ui.ctx(), Key::N) {
            field.following.watch_next(round);
        }
        let follows_a_worm = env.settings.chase_camera || !round.mode().info().shows_whole_field;
        if follows_a_worm && let Some(watched) = field.following.watched() {
            let words = format!("Following {} · N for the next", round.profile(watched).name);
            let centre = picture.center_bottom() - vec2(0.0, 44.0);
            widgets::floating_text(&ui.painter_at(picture), centre, &words, theme::bold(13.5), theme::TEXT, 1.0);
        }

        let change_percent = self.read_zoom(ui, picture);
        if env.settings.chase_camera && change_percent != 0.0 {
            env.edit_settings(|settings| settings.chase_zoom_percent.change_by(change_percent));
        }
    }

    /// The change of zoom, in percent, that this frame's input asks for.
    fn read_zoom(&mut self, ui: &Ui, picture: Rect) -> f32 {
        let mut change_percent = 0.0;
        if ui.rect_contains_pointer(picture) {
            change_percent += ui.input(|input| self.wheel.take(&input.events));
        }
        for (key, notches) in [(Key::Plus, 1.0), (Key::Equals, 1.0), (Key::Minus, -1.0)] {
            if widgets::pressed(ui.ctx(), key) {
                change_percent += notches * PERCENT_A_NOTCH;
            }
        }
        change_percent
    }
}

pub fn camera_button(ui: &mut Ui, env: &mut ScreenEnv) {
    let switch = match env.settings.chase_camera {
        true => icon_button(Icon::Map, "View from above (C)"),
        false => icon_button(Icon::Video, "Chase camera (C)"),
    };
    if ui.add(switch).clicked() {
        env.edit_settings(|settings| settings.chase_camera = !settings.chase_camera);
    }
}
