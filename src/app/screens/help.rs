//! How to play, and what each power-up does.

use super::Env;
use crate::app::intents::Intent;
use crate::engine::Mode;
use crate::engine::arena::{PickUp, Weapon};
use crate::engine::rules::{Preset, Rule};
use crate::engine::survival::{PowerUp, Target};
use crate::render::sprites;
use crate::storage::{Binding, Control};
use crate::ui::theme;
use crate::ui::widgets;
use egui::{Context, RichText, ScrollArea, Sense, Ui, Vec2, vec2};

const KEYS: [(&str, &str); 9] = [
    ("Esc", "Menu"),
    ("P", "Pause"),
    ("Enter", "Chat"),
    ("C", "Chase camera"),
    ("+ −", "Its zoom"),
    ("N", "Watch the next"),
    ("F1", "Help"),
    ("F3", "Link and frame figures"),
    ("F11", "Full screen"),
];

const REPLAY_KEYS: [(&str, &str); 7] = [
    ("Space", "Pause"),
    ("← →", "5 s"),
    (", .", "One tick"),
    ("↓ ↑", "Speed"),
    ("PgUp PgDn", "Marks"),
    ("Z", "Close-up"),
    ("C N", "Camera"),
];

pub fn help(context: &Context, env: &mut Env, mode: &mut Mode, is_in_replay: bool) {
    let mut is_open = true;
    widgets::window(context, "How to play", vec2(860.0, 560.0), Some(&mut is_open), |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if is_in_replay {
                widgets::caption(ui, "In a replay");
                key_row(ui, REPLAY_KEYS.into_iter().map(|(key, meaning)| (key.to_owned(), meaning.to_owned())));
                ui.add_space(10.0);
            }
            let names: Vec<&str> = Mode::ALL.iter().map(|mode| mode.name()).collect();
            *mode = widgets::choice(ui, "Mode", &names, *mode as usize).map_or(*mode, |index| Mode::ALL[index]);
            let rules = Preset::first_of(*mode).rules;
            ui.label(crate::wording::mode_texts(*mode).help);
            ui.add_space(6.0);
            let keys = env.settings.players()[0].keys;
            let own = Control::needed_by(&rules).into_iter().filter(|&control| keys.get(control) != Binding::None);
            key_row(ui, own.map(|control| (keys.get(control).label(&env.settings.key_labels), format!("{control:?}"))));
            key_row(ui, KEYS.into_iter().map(|(key, meaning)| (key.to_owned(), meaning.to_owned())));
            ui.add_space(10.0);
            if *mode == Mode::Arena {
                return pick_ups(ui);
            }
            if !Rule::all().iter().any(|rule| rule.power_up().is_some() && rule.modes.contains(mode)) {
                return;
            }
            ui.columns(3, |columns| {
                let groups = [
                    (Target::You, "Power-ups for you"),
                    (Target::Others, "Against the others"),
                    (Target::All, "For everyone"),
                ];
                for (ui, (target, title)) in columns.iter_mut().zip(groups) {
                    widgets::caption(ui, title);
                    PowerUp::ALL
                        .into_iter()
                        .filter(|power_up| power_up.info().target == target)
                        .for_each(|power_up| entry(ui, power_up));
                }
            });
        });
    });
    if !is_open {
        env.intend(Intent::Show(None));
    }
}

fn pick_ups(ui: &mut Ui) {
    let weapons = Weapon::PICK_UPS.map(|weapon| {
        (PickUp::Weapon(weapon), crate::wording::weapon_name(weapon), crate::wording::weapon_effect(weapon))
    });
    for (pick_up, name, character) in [(PickUp::Health, "Health", "Gives back half")].into_iter().chain(weapons) {
        ui.horizontal(|ui| {
            let (rect, _) = ui.allocate_exact_size(Vec2::splat(30.0), Sense::hover());
            sprites::pick_up(ui.painter(), pick_up, rect.center(), 12.0);
            ui.label(RichText::new(name).font(theme::bold(15.0)));
            widgets::note(ui, character);
        });
    }
}

fn key_row(ui: &mut Ui, keys: impl Iterator<Item = (String, String)>) {
    ui.horizontal_wrapped(|ui| {
        for (key, meaning) in keys {
            widgets::key_cap(ui, &key, None);
            widgets::note(ui, meaning);
            ui.add_space(10.0);
        }
    });
}

fn entry(ui: &mut Ui, power_up: PowerUp) {
    let about = power_up.info();
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(Vec2::splat(40.0), Sense::hover());
        sprites::power_up(ui.painter(), power_up, rect.center(), 15.0, 1.0);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let lasts = if about.seconds > 0 { format!("{} s", about.seconds) } else { "at once".into() };
            ui.label(
                RichText::new(format!("{} · {lasts}", crate::wording::power_up_name(power_up))).font(theme::bold(15.0)),
            );
            widgets::note(ui, crate::wording::power_up_effect(power_up));
        });
    });
}
