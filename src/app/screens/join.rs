//! Choosing where to join: a game found nearby, a typed address, or a recent one.

use super::Env;
use crate::app::intents::Intent;
use crate::net::address::{Address, BadAddress};
use crate::net::discovery::LanGame;
use crate::net::protocol::VERSION;
use crate::storage::Settings;
use crate::ui::widgets::{self, button, focus_first};
use crate::wording;
use egui::{Context, Key, Ui, vec2};
use lucide_icons::Icon;

const WIDTH: f32 = 500.0;
const NEARBY_HEIGHT: f32 = 172.0;

#[derive(Default)]
pub struct Join {
    typed: String,
    mistake: Option<BadAddress>,
}

impl Join {
    pub fn retry(&mut self, address: &Address) {
        self.typed = address.to_string();
    }

    pub fn show(&mut self, context: &Context, env: &mut Env, nearby: &[LanGame]) {
        widgets::dialog(context, "Join a game", WIDTH, |ui| {
            widgets::caption(ui, "On your network");
            widgets::sunken_list(ui, "nearby", vec2(WIDTH, NEARBY_HEIGHT), |ui| {
                nearby.iter().for_each(|game| nearby_game(ui, env, game));
                if nearby.is_empty() {
                    ui.add_space(NEARBY_HEIGHT / 2.0 - 14.0);
                    ui.vertical_centered(|ui| widgets::note(ui, "Games hosted nearby appear here by themselves."));
                }
            });
            ui.add_space(4.0);
            widgets::caption(ui, "By address");
            ui.horizontal(|ui| {
                let field = widgets::text_field(&mut self.typed, "192.168.1.20, or a host name")
                    .desired_width(WIDTH - 138.0)
                    .char_limit(300);
                let field = ui.add(field).accessible_name("Address");
                let is_entered = field.lost_focus() && widgets::pressed(context, Key::Enter);
                if focus_first(field).changed() {
                    self.mistake = None;
                }
                if ui.add(button(Icon::LogIn, "Connect").primary(true).size(ui.available_width(), 34.0)).clicked()
                    || is_entered
                {
                    self.mistake = self.typed.parse().map(|address| env.intend(Intent::Join(address))).err();
                }
            });
            self.mistake.as_ref().map(|mistake| widgets::problem(ui, mistake));
            if !env.settings.recent_addresses.is_empty() {
                ui.horizontal_wrapped(|ui| {
                    widgets::note(ui, "Recent");
                    for address in
                        env.settings.recent_addresses.clone().into_iter().take(Settings::RECENT_ADDRESSES_MAX)
                    {
                        env.offer(ui, button(None, address.to_string()).size(0.0, 28.0), Intent::Join(address));
                    }
                });
            }
            ui.add_space(4.0);
            env.offer(ui, button(Icon::ArrowLeft, "Back").size(120.0, 36.0), Intent::Show(None));
        });
    }
}

fn nearby_game(ui: &mut Ui, env: &mut Env, LanGame { advert, address, ping_ms }: &LanGame) {
    let mut facts = vec![advert.mode.to_string(), wording::counted(advert.players.into(), "player")];
    facts.extend((advert.rooms != 1).then(|| wording::counted(advert.rooms.into(), "room")));
    facts.push(
        if advert.version != VERSION {
            "another version"
        } else if advert.running {
            "running"
        } else {
            "waiting"
        }
        .into(),
    );
    let aside = ping_ms.map_or("no answer: firewall?".into(), |ms| format!("{ms} ms"));
    let card = widgets::Card {
        title: advert.name.as_str(),
        facts: &facts.join(" · "),
        aside: &aside,
        is_locked: advert.locked,
        is_current: false,
    };
    env.offer(ui, card, Intent::Join((*address).into()));
}
