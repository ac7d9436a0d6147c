//! How to play: the keys, and what each power-up and pick-up does.

use crate::app::intent::Intent;
use crate::app::screens::ScreenEnv;
use crate::engine::Mode;
use crate::engine::arena::{PickUp, Weapon};
use crate::engine::rules::Preset;
use crate::engine::survival::{PowerUp, Target};
use crate::render::sprites;
use crate::storage::{Binding, Control};
use crate::ui::{theme, widgets};
use crate::wording;
use egui::{Context, RichText, ScrollArea, Sense, Ui, Vec2, vec2};

/// Each key that works in every game, with what it does.
const GAME_KEYS: [(&str, &str); 9] = [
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

/// The How to play window.
pub struct HelpDialog {
    /// The mode that is being explained.
    pub mode: Mode,
}

impl HelpDialog {
    pub fn show(&mut self, context: &Context, env: &mut ScreenEnv, is_over_replay: bool) {
        let mut is_open = true;
        widgets::window(context, "How to play", vec2(860.0, 560.0), Some(&mut is_open), |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                if is_over_replay {
                    widgets::caption(ui, "In a replay");
                    key_row(ui, REPLAY_KEYS);
                    ui.add_space(10.0);
                }
                let names: Vec<&str> = Mode::ALL.iter().map(|mode| mode.name()).collect();
                if let Some(index) = widgets::choice(ui, "Mode", &names, self.mode as usize) {
                    self.mode = Mode::ALL[index];
                }
                mode_help(ui, env, self.mode);
            });
        });
        if !is_open {
            env.emit(Intent::CloseDialog);
        }
    }
}

fn mode_help(ui: &mut Ui, env: &ScreenEnv, mode: Mode) {
    ui.label(wording::mode_texts(mode).help);
    ui.add_space(6.0);
    let keys = env.settings.players()[0].keys;
    let needed = Control::needed_by(&Preset::first_of(mode).rules);
    let bound = needed.into_iter().filter(|&control| keys.get(control) != Binding::None);
    key_row(ui, bound.map(|control| (keys.get(control).label(&env.settings.key_labels), format!("{control:?}"))));
    key_row(ui, GAME_KEYS);
    ui.add_space(10.0);
    match mode {
        Mode::Survival => power_ups(ui),
        Mode::Circuit => {}
        Mode::Arena => pick_ups(ui),
    }
}

/// Each item is a key's label and what the key does.
fn key_row<Words: AsRef<str>>(ui: &mut Ui, keys: impl IntoIterator<Item = (Words, Words)>) {
    ui.horizontal_wrapped(|ui| {
        for (label, meaning) in keys {
            widgets::key_cap(ui, label.as_ref(), None);
            widgets::note(ui, meaning.as_ref());
            ui.add_space(10.0);
        }
    });
}

fn power_ups(ui: &mut Ui) {
    let groups =
        [(Target::You, "Power-ups for you"), (Target::Others, "Against the others"), (Target::All, "For everyone")];
    ui.columns(groups.len(), |columns| {
        for (ui, (target, title)) in columns.iter_mut().zip(groups) {
            widgets::caption(ui, title);
            for &power_up in PowerUp::ALL.iter().filter(|power_up| power_up.info().target == target) {
                power_up_entry(ui, power_up);
            }
        }
    });
}

fn power_up_entry(ui: &mut Ui, power_up: PowerUp) {
    let duration = match power_up.info().seconds {
        0 => "at once".to_owned(),
        seconds => format!("{seconds} s"),
    };
    ui.horizontal(|ui| {
        let (icon_area, _) = ui.allocate_exact_size(Vec2::splat(40.0), Sense::hover());
        sprites::power_up(ui.painter(), power_up, icon_area.center(), 15.0, 1.0);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.label(
                RichText::new(format!("{} · {duration}", wording::power_up_name(power_up))).font(theme::bold(15.0)),
            );
            widgets::note(ui, wording::power_up_effect(power_up));
        });
    });
}

fn pick_ups(ui: &mut Ui) {
    pick_up_entry(ui, PickUp::Health, "Health", "Gives back half");
    for weapon in Weapon::PICK_UPS {
        pick_up_entry(ui, PickUp::Weapon(weapon), wording::weapon_name(weapon), wording::weapon_effect(weapon));
    }
}

fn pick_up_entry(ui: &mut Ui, pick_up: PickUp, name: &str, effect: &str) {
    ui.horizontal(|ui| {
        let (icon_area, _) = ui.allocate_exact_size(Vec2::splat(30.0), Sense::hover());
        sprites::pick_up(ui.painter(), pick_up, icon_area.center(), 12.0);
        ui.label(RichText::new(name).font(theme::bold(15.0)));
        widgets::note(ui, effect);
    });
}
