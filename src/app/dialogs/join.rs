//! Choosing where to join: a game found nearby, a typed address, or a recent one.

use crate::app::intent::Intent;
use crate::app::screens::ScreenEnv;
use crate::net::address::BadAddress;
use crate::net::discovery::{LanBrowser, LanGame};
use crate::net::protocol::VERSION;
use crate::storage::Settings;
use crate::ui::widgets::{self, Card, button, focus_first};
use crate::wording;
use egui::{Context, Key, Ui, vec2};
use lucide_icons::Icon;

const WIDTH: f32 = 500.0;
const NEARBY_HEIGHT: f32 = 172.0;
const ADDRESS_CHARS_MAX: usize = 300;

/// The Join dialog. It looks for games on the local network for as long as it is open.
pub struct JoinDialog {
    pub typed: String,
    /// What was wrong with the typed address when Connect was last pressed.
    mistake: Option<BadAddress>,
    browser: Option<LanBrowser>,
}

impl JoinDialog {
    pub fn new(typed: String, browser: Option<LanBrowser>) -> JoinDialog {
        JoinDialog { typed, mistake: None, browser }
    }

    pub fn show(&mut self, context: &Context, env: &mut ScreenEnv) {
        widgets::dialog(context, "Join a game", WIDTH, |ui| {
            widgets::caption(ui, "On your network");
            let games = self.browser.as_ref().map(LanBrowser::games).unwrap_or_default();
            widgets::sunken_list(ui, "nearby", vec2(WIDTH, NEARBY_HEIGHT), |ui| nearby_games(ui, env, &games));
            ui.add_space(4.0);

            widgets::caption(ui, "By address");
            ui.horizontal(|ui| self.address_row(ui, env));
            if let Some(mistake) = &self.mistake {
                widgets::problem(ui, mistake);
            }
            if !env.settings.recent_addresses.is_empty() {
                ui.horizontal_wrapped(|ui| recent_addresses(ui, env));
            }
            ui.add_space(4.0);
            env.add(ui, button(Icon::ArrowLeft, "Back").size(120.0, 36.0), Intent::CloseDialog);
        });
    }

    fn address_row(&mut self, ui: &mut Ui, env: &mut ScreenEnv) {
        let field = widgets::text_field(&mut self.typed, "192.168.1.20, or a host name")
            .desired_width(WIDTH - 138.0)
            .char_limit(ADDRESS_CHARS_MAX);
        let field = ui.add(field).accessible_name("Address");
        let is_entered = field.lost_focus() && widgets::pressed(ui.ctx(), Key::Enter);
        if focus_first(field).changed() {
            self.mistake = None;
        }
        let connect = button(Icon::LogIn, "Connect").primary(true).size(ui.available_width(), 34.0);
        if ui.add(connect).clicked() || is_entered {
            match self.typed.parse() {
                Ok(address) => env.emit(Intent::Join(address)),
                Err(mistake) => self.mistake = Some(mistake),
            }
        }
    }
}

fn recent_addresses(ui: &mut Ui, env: &mut ScreenEnv) {
    widgets::note(ui, "Recent");
    for address in env.settings.recent_addresses.iter().take(Settings::RECENT_ADDRESSES_MAX) {
        env.add(ui, button(None, address.to_string()).size(0.0, 28.0), Intent::Join(address.clone()));
    }
}

fn nearby_games(ui: &mut Ui, env: &mut ScreenEnv, games: &[LanGame]) {
    if games.is_empty() {
        ui.add_space(NEARBY_HEIGHT / 2.0 - 14.0);
        ui.vertical_centered(|ui| widgets::note(ui, "Games hosted nearby appear here by themselves."));
    }
    for LanGame { advert, address, ping_ms } in games {
        let mut facts = vec![advert.mode.to_string(), wording::counted(advert.players.into(), "player")];
        if advert.rooms != 1 {
            facts.push(wording::counted(advert.rooms.into(), "room"));
        }
        let activity = match advert.running {
            _ if advert.version != VERSION => "another version",
            true => "running",
            false => "waiting",
        };
        facts.push(activity.into());
        let card = Card {
            title: advert.name.as_str(),
            facts: &facts.join(" · "),
            aside: &ping_ms.map_or("no answer: firewall?".into(), |ms| format!("{ms} ms")),
            is_locked: advert.locked,
            is_current: false,
        };
        env.add(ui, card, Intent::Join((*address).into()));
    }
}
