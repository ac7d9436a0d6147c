//! The nickname, colour and keys of each player at this computer, in My settings.

use crate::app::input::KeyCapture;
use crate::app::intent::Intent;
use crate::app::screens::ScreenEnv;
use crate::net::colour::Colour;
use crate::net::protocol::LOCAL_PLAYERS_MAX;
use crate::storage::{Control, LocalPlayer};
use crate::text::Name;
use crate::ui::theme;
use crate::ui::widgets::{self, button, icon_button};
use egui::accesskit::Role;
use egui::{Response, RichText, Sense, Stroke, Ui, Vec2, WidgetInfo};
use lucide_icons::Icon;

/// The list of local players.
#[derive(Default)]
pub struct PlayerSettings {
    /// The nickname that is being typed, after its player's slot. It is stored whenever it is a valid one.
    typing: Option<(usize, String)>,
}

impl PlayerSettings {
    pub fn show(&mut self, ui: &mut Ui, env: &mut ScreenEnv, is_playing: bool) {
        let players = env.settings.players();
        for slot in 0..players.len() {
            widgets::well().inner_margin(12).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.push_id(slot, |ui| {
                    ui.add_enabled_ui(!is_playing, |ui| self.name_and_colour(ui, env, &players, slot));
                    key_buttons(ui, env, &players[slot], slot);
                    key_clashes(ui, &players, slot);
                });
            });
        }
        if is_playing {
            widgets::note(ui, "Nicknames and colours are locked while you are playing.");
        } else if players.len() < LOCAL_PLAYERS_MAX {
            env.add(
                ui,
                button(Icon::Keyboard, "Add a player"),
                Intent::CaptureKeys(KeyCapture::new_player(&Control::ALL)),
            );
        }
    }

    fn name_and_colour(&mut self, ui: &mut Ui, env: &mut ScreenEnv, players: &[LocalPlayer], slot: usize) {
        let mut player = players[slot].clone();
        let typing = self.typing.take_if(|(typing_slot, _)| *typing_slot == slot);
        let mut typed = typing.map_or_else(|| player.nickname.to_string(), |(_, typed)| typed);
        let mut has_focus = false;
        let mut is_removed = false;
        ui.horizontal(|ui| {
            let field = widgets::text_field(&mut typed, "Nickname")
                .char_limit(Name::CHARS_MAX)
                .desired_width(150.0)
                .background_color(theme::RAISED);
            has_focus = ui.add(field).accessible_name("Nickname").has_focus();
            ui.spacing_mut().item_spacing.x = 2.0;
            for (colour, name) in Colour::PALETTE.into_iter().zip(Colour::NAMES) {
                if colour_swatch(ui, colour, name, player.colour == colour).clicked() {
                    player.colour = colour;
                }
            }
            // The first player cannot be removed.
            is_removed = slot > 0 && ui.add(icon_button(Icon::Trash, format!("Remove {}", player.nickname))).clicked();
        });

        let is_taken = |name: &Name| {
            players.iter().enumerate().any(|(other, player)| other != slot && player.nickname.reads_like(name))
        };
        match Name::new(&typed) {
            Ok(name) if is_taken(&name) => _ = widgets::problem(ui, "Another player at this computer has that name."),
            Ok(name) => player.nickname = name,
            Err(mistake) => _ = widgets::problem(ui, mistake),
        }
        if has_focus {
            self.typing = Some((slot, typed));
        }
        if is_removed {
            env.edit_settings(|settings| settings.remove_player(slot));
        } else if player != players[slot] {
            env.edit_settings(|settings| settings.replace_player(slot, player));
        }
    }
}

fn colour_swatch(ui: &mut Ui, colour: Colour, name: &str, is_chosen: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(26.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::RadioButton, ui.is_enabled(), is_chosen, name));
    ui.painter().circle_filled(rect.center(), if response.hovered() { 10.5 } else { 9.0 }, theme::paint(colour));
    if is_chosen {
        ui.painter().circle_stroke(rect.center(), 12.0, Stroke::new(2.0, theme::TEXT));
    }
    response.on_hover_text(name)
}

/// One button for each control, which lights up while its key is down.
fn key_buttons(ui: &mut Ui, env: &mut ScreenEnv, player: &LocalPlayer, slot: usize) {
    ui.columns(Control::ALL.len(), |columns| {
        for (ui, control) in columns.iter_mut().zip(Control::ALL) {
            let binding = player.keys.get(control);
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.label(RichText::new(format!("{control:?}")).size(12.0).color(theme::FAINT));
            let key = button(None, binding.label(&env.settings.key_labels))
                .primary(env.keys_down.contains(&binding))
                .size(ui.available_width(), 30.0);
            let rebind = Intent::CaptureKeys(KeyCapture::rebind(env.settings, slot, control));
            env.add(ui, key, rebind).accessible_name(format!("{control:?} key of {}: {binding}", player.nickname));
        }
    });
}

/// Names a key that has two uses, which only a file edited by hand can have.
fn key_clashes(ui: &mut Ui, players: &[LocalPlayer], slot: usize) {
    let keys = players[slot].keys;
    let has_earlier_use =
        |control: &Control| keys.control_of(keys.get(*control)).is_some_and(|first| first != *control);
    if let Some(control) = Control::ALL.into_iter().find(has_earlier_use) {
        widgets::problem(ui, format!("{control:?} needs a key of its own."));
    }
    let shares_a_key =
        |other: &&LocalPlayer| Control::ALL.iter().any(|&control| other.keys.control_of(keys.get(control)).is_some());
    if let Some(other) = players[..slot].iter().find(shares_a_key) {
        widgets::problem(ui, format!("{} uses one of these keys too.", other.nickname));
    }
}
