//! The rules in Game settings: the mode and the presets first, and single rules folded away beneath them.

use super::ScreenEnv;
use super::map_picker::map_picker;
use super::rule_rows::rule_groups;
use crate::app::intent::Intent;
use crate::app::session::GameSession;
use crate::engine::Mode;
use crate::engine::rules::{Preset, Rules};
use crate::net::protocol::Stage;
use crate::storage::presets::SavedPreset;
use crate::text::Name;
use crate::ui::theme;
use crate::ui::widgets::{self, button};
use crate::wording;
use egui::{Align, CollapsingHeader, Key, Layout, RichText, Ui, Vec2};
use lucide_icons::Icon;

const PRESET_COLUMNS: f32 = 4.0;
const PRESET_GAP: f32 = 6.0;

/// The player's own presets, and the form that saves another.
#[derive(Default)]
pub struct RulesEditor {
    pub saved: Vec<SavedPreset>,
    /// The name of the preset that was last picked or saved. Others may have the same rules.
    pub picked: String,
    /// The name for a new preset.
    pub typed_name: String,
    /// Why the last saving or deleting failed.
    pub file_fault: Option<String>,
}

impl RulesEditor {
    pub fn show(&mut self, ui: &mut Ui, env: &mut ScreenEnv, session: &GameSession) {
        let room = session.room();
        let is_editable = room.am_gamemaster() && matches!(room.stage, Stage::Lobby { .. });
        let mut rules = session.rules();
        ui.horizontal(|ui| {
            widgets::caption(ui, if is_editable { "Rules" } else { "Rules · locked" });
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| mode_tabs(ui, &mut rules, is_editable));
        });
        widgets::list(ui, "rules", |ui| {
            self.presets(ui, &mut rules, is_editable);
            map_picker(ui, env, session, is_editable);
            rule_groups(ui, &mut rules, is_editable);
            if is_editable {
                let heading = RichText::new("Save as a preset").font(theme::bold(15.0));
                CollapsingHeader::new(heading).show(ui, |ui| self.save_form(ui, env, &rules));
            }
        });
        if rules != session.rules() {
            env.emit(Intent::SetRules(rules));
        }
    }

    fn presets(&mut self, ui: &mut Ui, rules: &mut Rules, is_editable: bool) {
        // Only the gamemaster sees their own presets.
        let saved = if is_editable { &self.saved[..] } else { &[] };
        let all = Preset::shipped().iter().chain(saved.iter().flat_map(|saved| &saved.preset));
        let presets: Vec<&Preset> = all.filter(|preset| preset.rules.mode == rules.mode).collect();
        let picked = presets.iter().position(|preset| preset.name == self.picked && preset.rules == *rules);
        let same = || presets.iter().position(|preset| preset.rules == *rules);
        let alike = || presets.iter().position(|preset| preset.rules.play_like(rules));
        let current = picked.or_else(same).or_else(alike);

        let width = ((ui.available_width() - (PRESET_COLUMNS - 1.0) * PRESET_GAP - 1.0) / PRESET_COLUMNS).floor();
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(PRESET_GAP);
            for (index, preset) in presets.iter().enumerate() {
                let card =
                    button(None, wording::capitalised(&preset.name)).primary(current == Some(index)).size(width, 44.0);
                if ui.add_enabled(is_editable, card).on_hover_text(&preset.about).clicked() {
                    *rules = preset.rules;
                    self.picked.clone_from(&preset.name);
                }
            }
        });
        widgets::note(ui, current.map_or("Custom rules.", |index| &presets[index].about));
        for SavedPreset { name, preset } in saved {
            if let Err(fault) = preset {
                widgets::problem(ui, format!("The preset {name:?} cannot be read."))
                    .on_hover_text(RichText::new(fault).monospace());
            }
        }
    }

    fn save_form(&mut self, ui: &mut Ui, env: &mut ScreenEnv, rules: &Rules) {
        if let Some(fault) = &self.file_fault {
            widgets::problem(ui, fault);
        }
        ui.horizontal(|ui| {
            let field =
                widgets::text_field(&mut self.typed_name, "Its name").char_limit(Name::CHARS_MAX).desired_width(160.0);
            let field = ui.add(field).accessible_name("Preset name");
            let is_entered = field.lost_focus() && widgets::pressed(ui.ctx(), Key::Enter);
            if ui.add(button(Icon::Save, "Save")).clicked() || is_entered {
                field.request_focus();
                env.emit(Intent::SavePreset { name: self.typed_name.clone(), rules: *rules });
            }
            // Only the preset in use can be deleted, so that a slip is undone by saving it again.
            let mut own_presets = self.saved.iter().flat_map(|saved| &saved.preset);
            if own_presets.any(|preset| preset.name == self.picked && preset.rules == *rules) {
                env.add(ui, button(Icon::Trash, "Delete"), Intent::DeletePreset(self.picked.clone()));
            }
        });
    }
}

/// Each tab leads to its mode's first preset. The tabs are laid out from the right.
fn mode_tabs(ui: &mut Ui, rules: &mut Rules, is_editable: bool) {
    ui.spacing_mut().item_spacing.x = 4.0;
    let current = rules.mode;
    for &mode in Mode::ALL.iter().rev().filter(|&&mode| is_editable || mode == current) {
        let tab = button(theme::mode_icon(mode), mode.name()).primary(mode == current).size(0.0, 30.0);
        if ui.add(tab).accessible_name(format!("Mode: {}", mode.name())).clicked() && mode != current {
            *rules = Preset::first_of(mode).rules;
        }
    }
}
