//! The list of players in Game settings, and the buttons that add more.

use super::ScreenEnv;
use crate::app::input::KeyCapture;
use crate::app::intent::{DialogKind, Intent};
use crate::app::session::{GameSession, Place};
use crate::engine::Side;
use crate::engine::bots::Level;
use crate::engine::rules::Rules;
use crate::net::colour::Colour;
use crate::net::protocol::{Driver, GamemasterRequest, LOCAL_PLAYERS_MAX, PlayerId, PlayerInfo, Request};
use crate::render::{WormStyle, sprites};
use crate::storage::{Binding, Control};
use crate::ui::theme;
use crate::ui::widgets::{self, button, icon_button};
use crate::wording;
use egui::{Align, Color32, Label, Layout, RichText, Sense, Ui, vec2};
use lucide_icons::Icon;

const ROW_HEIGHT: f32 = 42.0;

pub fn player_list(ui: &mut Ui, env: &mut ScreenEnv, session: &GameSession) {
    let room = session.room();
    ui.horizontal(|ui| {
        widgets::caption(ui, &format!("Players · {} of {}", room.players.len(), room.rules.player_limit));
        if room.am_gamemaster() && !session.is_local() {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| ask_first_checkbox(ui, env, session));
        }
    });
    widgets::sunken_list(ui, "players", ui.available_size() - vec2(0.0, 40.0), |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (&id, player) in &room.players {
            let row = PlayerRow { session, id, player };
            let size = vec2(ui.available_width(), ROW_HEIGHT);
            ui.push_id(id, |ui| {
                ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| row.show(ui, env))
            });
        }
    });
    ui.horizontal(|ui| add_buttons(ui, env, session));
}

/// On one's own server this is a setting. A room on a dedicated server has its own, and starts out open.
fn ask_first_checkbox(ui: &mut Ui, env: &mut ScreenEnv, session: &GameSession) {
    let is_host = session.server.is_some();
    let mut asks = if is_host { env.settings.ask_before_joining } else { session.room().access.asks_first };
    if !ui.checkbox(&mut asks, RichText::new("Ask me before a player joins").font(theme::regular(13.5))).changed() {
        return;
    }
    if is_host {
        env.edit_settings(|settings| settings.ask_before_joining = asks);
    } else {
        env.emit(GamemasterRequest::AskFirst(asks));
    }
}

fn add_buttons(ui: &mut Ui, env: &mut ScreenEnv, session: &GameSession) {
    let room = session.room();
    let has_free_seat = room.players.len() < room.rules.player_limit as usize;
    let can_add_player = has_free_seat && !room.am_in_game() && env.settings.players().len() < LOCAL_PLAYERS_MAX;
    ui.spacing_mut().item_spacing.x = 4.0;
    ui.add_enabled_ui(can_add_player, |ui| {
        let capture = Intent::CaptureKeys(KeyCapture::new_player(&Control::needed_by(&room.rules)));
        env.add(ui, button(Icon::Keyboard, "Add a player").size(0.0, 32.0), capture)
            .on_hover_text("Another player at this computer");
    });
    if room.am_gamemaster() {
        ui.add_space(4.0);
        widgets::note(ui, if ui.available_width() > 290.0 { "Add a bot" } else { "Bot" });
        for level in Level::ALL {
            let add = |ui: &mut Ui| ui.add_enabled(has_free_seat, button(None, format!("{level:?}")).size(0.0, 32.0));
            env.add(ui, add, GamemasterRequest::AddBot(level)).accessible_name(format!("Add a bot: {level:?}"));
        }
    }
}

/// One player in the list.
struct PlayerRow<'a> {
    session: &'a GameSession,
    id: PlayerId,
    player: &'a PlayerInfo,
}

impl PlayerRow<'_> {
    /// Laid out from the right, so that the name gets the width that is left.
    fn show(&self, ui: &mut Ui, env: &mut ScreenEnv) {
        ui.set_min_height(ROW_HEIGHT);
        ui.spacing_mut().item_spacing.x = 5.0;
        self.remove_button(ui, env);
        let (status, colour) = self.status();
        ui.add_sized([68.0, 20.0], Label::new(RichText::new(status).font(theme::bold(13.0)).color(colour)).extend());
        if let Some(team) = self.player.team {
            self.team_button(ui, env, team);
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.worm_and_name(ui, env));
    }

    /// The player's slot, if they are at this computer.
    fn own_slot(&self) -> Option<usize> {
        self.player.driver.slot().filter(|_| self.session.room().is_mine(self.player.driver))
    }

    fn has_crashed(&self) -> bool {
        self.session.state.round.as_ref().is_some_and(|round| round.crashed.contains(&self.id))
    }

    fn remove_button(&self, ui: &mut Ui, env: &mut ScreenEnv) {
        let room = self.session.room();
        let name = &self.player.profile.name;
        match self.own_slot() {
            Some(slot @ 1..) if !room.am_in_game() => {
                if ui.add(icon_button(Icon::X, format!("Remove {name}"))).clicked() {
                    env.edit_settings(|settings| settings.remove_player(slot));
                }
            }
            None if room.am_gamemaster() => {
                let intent: Intent = match self.player.driver.member() {
                    Some(member) => DialogKind::Kick(member).into(),
                    // A bot needs no reason.
                    None => GamemasterRequest::Kick { player: self.id, reason: None, ban: false }.into(),
                };
                env.add(ui, icon_button(Icon::X, format!("Kick {name}")), intent);
            }
            _ => ui.add_space(35.0),
        }
    }

    fn status(&self) -> (String, Color32) {
        let player = self.player;
        let (word, colour) = match player.loading_percent {
            _ if player.reconnecting => ("Reconnecting", theme::GOLD),
            Some(percent) => return (format!("Map {percent}%"), theme::GOLD),
            None if player.in_game && self.has_crashed() => ("Crashed", theme::DANGER),
            None if player.in_game => ("Playing", theme::ACCENT),
            None if self.session.place() == Place::Round => ("Watching", theme::FAINT),
            None if player.ready || self.session.is_local() => ("Ready", theme::ACCENT),
            None => ("Not ready", theme::FAINT),
        };
        (word.to_owned(), colour)
    }

    /// A click moves the player on to the next team.
    fn team_button(&self, ui: &mut Ui, env: &mut ScreenEnv, team: Side) {
        let room = self.session.room();
        let team_name = Colour::team_name(team);
        let next_team = Side((team.0 + 1) % room.rules.teams.max(1) as u8);
        let can_change = (self.own_slot().is_some() || room.am_gamemaster()) && !self.player.in_game;
        let chip = egui::Button::new(RichText::new(team_name).size(12.5).color(theme::BACKGROUND))
            .small()
            .fill(theme::paint(Colour::of_team(team, 0)))
            .min_size(vec2(62.0, 22.0))
            .sense(if can_change { Sense::click() } else { Sense::hover() });
        env.add(ui, chip, Request::Team(self.id, next_team))
            .accessible_name(format!("{} is in team {team_name}", self.player.profile.name));
    }

    fn worm_and_name(&self, ui: &mut Ui, env: &ScreenEnv) {
        let profile = &self.player.profile;
        ui.add_space(4.0);
        let (worm_area, _) = ui.allocate_exact_size(vec2(38.0, 20.0), Sense::hover());
        let colour = self.player.team.map_or(profile.colour, |team| Colour::of_team(team, 0));
        sprites::token(
            ui.painter(),
            worm_area,
            WormStyle::of(self.id, colour, env.settings.trail_patterns),
            !self.has_crashed(),
        );

        let size = vec2((ui.available_width() - 4.0).max(40.0), ROW_HEIGHT - 4.0);
        ui.allocate_ui_with_layout(size, Layout::top_down(Align::Min), |ui| {
            ui.add(Label::new(RichText::new(profile.name.as_str()).font(theme::bold(14.5))).truncate());
            ui.spacing_mut().interact_size.y = 18.0;
            ui.shrink_clip_rect(ui.max_rect().expand2(vec2(0.0, 4.0)));
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                if let Some(slot) = self.own_slot() {
                    key_lights(ui, env, slot, &self.session.room().rules, profile.colour);
                }
                if let Some(details) = self.details().filter(|_| ui.available_width() > 40.0) {
                    ui.add(Label::new(RichText::new(details).size(11.5).color(theme::FAINT)).truncate());
                }
            });
        });
    }

    /// A bot's level, or a person's ping, system and address.
    fn details(&self) -> Option<String> {
        let room = self.session.room();
        let (member, os) = match self.player.driver {
            Driver::Bot(level) => return Some(format!("{level:?} bot")),
            Driver::Person { .. } if self.session.is_local() => return None,
            Driver::Person { member, os, .. } => (member, os),
        };
        let mut parts = Vec::new();
        if self.player.gamemaster {
            parts.push("Gamemaster".to_owned());
        } else if let Some(ping_ms) = room.pings_ms.get(&self.id) {
            parts.push(format!("{ping_ms} ms"));
        }
        parts.push(wording::os_name(os).to_owned());
        if let Some(address) = room.addresses.get(&member) {
            parts.push(address.to_string());
        }
        Some(parts.join(" · "))
    }
}

/// A local player's keys, which light up while they are down.
fn key_lights(ui: &mut Ui, env: &ScreenEnv, slot: usize, rules: &Rules, colour: Colour) {
    let Some(keys) = env.settings.players().get(slot).map(|player| player.keys) else { return };
    for control in Control::needed_by(rules) {
        let binding = keys.get(control);
        if binding == Binding::None {
            continue;
        }
        let light = env.keys_down.contains(&binding).then_some(theme::paint(colour));
        let tip =
            format!("{control:?}. Hold everyone's keys at once: one that stays dark is dropped by your keyboard.");
        widgets::key_cap(ui, &binding.label(&env.settings.key_labels), light).on_hover_text(tip);
    }
}
