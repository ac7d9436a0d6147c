//! The list of players in Game settings, and adding more.

use super::Env;
use crate::app::Panel;
use crate::app::input::Capture;
use crate::app::intents::Intent;
use crate::app::visit::GameSession;
use crate::engine::bots::Level;
use crate::engine::rules::Rules;
use crate::engine::{Side, Simulation};
use crate::net::client::Play;
use crate::net::colour::Colour;
use crate::net::protocol::{Driver, GamemasterRequest, LOCAL_PLAYERS_MAX, PlayerId, PlayerInfo, Request};
use crate::render::{WormStyle, sprites};
use crate::storage::{Binding, Control};
use crate::ui::theme;
use crate::ui::widgets::{self, button, icon_button};
use egui::{Align, Label, Layout, RichText, Sense, Ui, vec2};
use lucide_icons::Icon;

const ROW_HEIGHT: f32 = 42.0;

pub fn players(ui: &mut Ui, env: &mut Env, visit: &GameSession) {
    let view = &visit.view;
    ui.horizontal(|ui| {
        widgets::caption(ui, &format!("Players · {} of {}", view.players.len(), view.rules.player_limit));
        if view.am_gamemaster() && !visit.is_local() {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                // The setting is for one's own server. A room on a dedicated one starts out open.
                let mut in_room = view.door.asks_first;
                let asks = if visit.hosting.is_some() { &mut env.settings.ask_before_joining } else { &mut in_room };
                ui.checkbox(asks, RichText::new("Ask me before a player joins").font(theme::regular(13.5)));
                env.intents
                    .extend((in_room != view.door.asks_first).then_some(GamemasterRequest::AskFirst(in_room).into()));
            });
        }
    });
    let crashed: Vec<PlayerId> = visit.session.look(|client| {
        let is_out = |play: &Play, worm| !play.round().worm_state(worm).alive;
        let out = client
            .play()
            .into_iter()
            .flat_map(|play| play.header().worms().filter(move |&(worm, _)| is_out(play, worm)));
        out.map(|(_, entrant)| entrant.player).collect()
    });
    widgets::sunken_list(ui, "players", ui.available_size() - vec2(0.0, 40.0), |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (&id, player) in &view.players {
            let (size, layout) = (vec2(ui.available_width(), ROW_HEIGHT), Layout::right_to_left(Align::Center));
            ui.push_id(id, |ui| {
                ui.allocate_ui_with_layout(size, layout, |ui| row(ui, env, visit, id, player, crashed.contains(&id)))
            });
        }
    });
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let has_room = view.players.len() < view.rules.player_limit as usize;
        ui.add_enabled_ui(has_room && !view.am_in_game() && env.settings.players().len() < LOCAL_PLAYERS_MAX, |ui| {
            let add = Intent::Capture(Some(Capture::new_player(&Control::needed_by(&view.rules))));
            env.offer(ui, button(Icon::Keyboard, "Add a player").size(0.0, 32.0), add)
                .on_hover_text("Another player at this computer");
        });
        if view.am_gamemaster() {
            ui.add_space(4.0);
            widgets::note(ui, if ui.available_width() > 290.0 { "Add a bot" } else { "Bot" });
            for level in Level::ALL {
                let add = |ui: &mut Ui| ui.add_enabled(has_room, button(None, format!("{level:?}")).size(0.0, 32.0));
                env.offer(ui, add, GamemasterRequest::AddBot(level)).accessible_name(format!("Add a bot: {level:?}"));
            }
        }
    });
}

/// Laid out from the right, so that the name gets what is left.
fn row(ui: &mut Ui, env: &mut Env, visit: &GameSession, id: PlayerId, player: &PlayerInfo, has_crashed: bool) {
    let (view, name) = (&visit.view, &player.profile.name);
    let own_slot = if let Driver::Person { slot, .. } = player.driver {
        view.is_mine(player.driver).then_some(usize::from(slot))
    } else {
        None
    };
    ui.set_min_height(ROW_HEIGHT);
    ui.spacing_mut().item_spacing.x = 5.0;
    match own_slot {
        Some(slot @ 1..) if !view.am_in_game() => {
            if ui.add(icon_button(Icon::X, format!("Remove {name}"))).clicked() {
                let players = env.settings.players().into_iter().enumerate().filter(|&(other, _)| other != slot);
                env.settings.set_players(players.map(|(_, player)| player).collect());
            }
        }
        None if view.am_gamemaster() => {
            let at_once = Intent::from(GamemasterRequest::Kick { player: id, reason: None, ban: false });
            env.offer(
                ui,
                icon_button(Icon::X, format!("Kick {name}")),
                player.driver.member().map_or(at_once, |member| Panel::Kick(member).into()),
            );
        }
        _ => ui.add_space(35.0),
    }

    let loading = player.loading_percent.map(|percent| format!("Map {percent}%")).unwrap_or_default();
    let (status, colour) = match (player.reconnecting, player.in_game, visit.is_in_round()) {
        (true, ..) => ("Reconnecting", theme::GOLD),
        _ if !loading.is_empty() => (loading.as_str(), theme::GOLD),
        (_, true, _) if has_crashed => ("Crashed", theme::DANGER),
        (_, true, _) => ("Playing", theme::ACCENT),
        (_, false, true) => ("Watching", theme::FAINT),
        _ if player.ready || visit.is_local() => ("Ready", theme::ACCENT),
        _ => ("Not ready", theme::FAINT),
    };
    ui.add_sized([68.0, 20.0], Label::new(RichText::new(status).font(theme::bold(13.0)).color(colour)).extend());
    if let Some(team) = player.team {
        let next = Side((team.0 + 1) % view.rules.teams.max(1) as u8);
        let chip = RichText::new(Colour::team_name(team)).size(12.5).color(theme::BACKGROUND);
        let chip =
            egui::Button::new(chip).small().fill(theme::paint(Colour::of_team(team, 0))).min_size(vec2(62.0, 22.0));
        let can_change = (own_slot.is_some() || view.am_gamemaster()) && !player.in_game;
        let chip = chip.sense(if can_change { Sense::click() } else { Sense::hover() });
        env.offer(ui, chip, Request::Team(id, next))
            .accessible_name(format!("{name} is in team {}", Colour::team_name(team)));
    }

    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        ui.add_space(4.0);
        let (token, _) = ui.allocate_exact_size(vec2(38.0, 20.0), Sense::hover());
        let colour = player.team.map_or(player.profile.colour, |team| Colour::of_team(team, 0));
        sprites::token(ui.painter(), token, WormStyle::of(id, colour, env.settings.trail_patterns), !has_crashed);
        let size = vec2((ui.available_width() - 4.0).max(40.0), ROW_HEIGHT - 4.0);
        ui.allocate_ui_with_layout(size, Layout::top_down(Align::Min), |ui| {
            ui.add(Label::new(RichText::new(name.as_str()).font(theme::bold(14.5))).truncate());
            ui.spacing_mut().interact_size.y = 18.0;
            ui.shrink_clip_rect(ui.max_rect().expand2(vec2(0.0, 4.0)));
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                own_slot.inspect(|&slot| key_lights(ui, env, slot, &view.rules, player.profile.colour));
                if let Some(details) = details(visit, id, player).filter(|_| ui.available_width() > 40.0) {
                    ui.add(Label::new(RichText::new(details).size(11.5).color(theme::FAINT)).truncate());
                }
            });
        });
    });
}

fn key_lights(ui: &mut Ui, env: &Env, slot: usize, rules: &Rules, colour: Colour) {
    let Some(keys) = env.settings.players().get(slot).map(|player| player.keys) else { return };
    for &control in Control::needed_by(rules).iter().filter(|&&control| keys.get(control) != Binding::None) {
        let lit = env.controls.is_down(keys.get(control)).then_some(theme::paint(colour));
        widgets::key_cap(ui, &keys.get(control).label(&env.settings.key_labels), lit).on_hover_text(format!(
            "{control:?}. Hold everyone's keys at once: one that stays dark is dropped by your keyboard."
        ));
    }
}

fn details(visit: &GameSession, id: PlayerId, player: &PlayerInfo) -> Option<String> {
    let view = &visit.view;
    let (member, os) = match player.driver {
        Driver::Bot(level) => return Some(format!("{level:?} bot")),
        Driver::Person { .. } if visit.is_local() => return None,
        Driver::Person { member, os, .. } => (member, os),
    };
    let ping =
        if player.gamemaster { Some("Gamemaster".into()) } else { view.pings_ms.get(&id).map(|ms| format!("{ms} ms")) };
    let parts =
        [ping, Some(crate::wording::os_name(os).to_owned()), view.addresses.get(&member).map(ToString::to_string)];
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join(" · "))
}
