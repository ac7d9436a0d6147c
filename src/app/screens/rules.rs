//! The rules in Game settings: the preset first, and the details folded away beneath it.

use super::Env;
use crate::app::intents::Intent;
use crate::app::visit::GameSession;
use crate::engine::Mode;
use crate::engine::rules::{Group, Kind, Preset, Rule, Rules};
use crate::render::sprites;
use crate::storage::presets;
use crate::text::Name;
use crate::ui::theme;
use crate::ui::widgets::{self, button};
use crate::wording;
use egui::{Align, CollapsingHeader, DragValue, Key, Label, Layout, RichText, Sense, Slider, Ui, vec2};
use lucide_icons::Icon;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct RulesEditor {
    /// Read when first shown.
    saved: Option<Vec<(String, Result<Preset, String>)>>,
    /// The preset last picked or saved. Others may have the same rules.
    picked: String,
    new_name: String,
    save_fault: Option<String>,
}

impl RulesEditor {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env, visit: &GameSession, before: Rules, is_editable: bool) {
        let mut rules = before;
        ui.horizontal(|ui| {
            widgets::caption(ui, if is_editable { "Rules" } else { "Rules · locked" });
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| modes(ui, &mut rules, is_editable));
        });
        widgets::list(ui, "rules", |ui| {
            self.presets(ui, env, &mut rules, is_editable);
            super::maps::maps(ui, env, visit, is_editable);
            let shown = |group| {
                Rule::all().iter().filter(move |rule| rule.group == group && rule.key != "mode" && before.uses(rule))
            };
            let groups: BTreeSet<Group> = Rule::all().iter().map(|rule| rule.group).collect();
            for group in groups.into_iter().filter(|&group| shown(group).next().is_some()) {
                let heading = RichText::new(wording::rule_group_title(group)).font(theme::bold(15.0));
                let fold = CollapsingHeader::new(heading).show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 2.0;
                    for rule in shown(group) {
                        ui.push_id(rule.key, |ui| row(ui, rule, &mut rules, is_editable));
                    }
                });
                let corner = egui::pos2(ui.max_rect().max.x, fold.header_response.rect.center().y);
                ui.painter().text(
                    corner,
                    egui::Align2::RIGHT_CENTER,
                    summary(group, &before),
                    theme::regular(13.0),
                    theme::FAINT,
                );
            }
            if is_editable {
                self.saving(ui, env, &rules);
            }
        });
        if rules != before {
            env.intend(Intent::SetRules(rules));
        }
    }

    fn presets(&mut self, ui: &mut Ui, env: &Env, rules: &mut Rules, is_editable: bool) {
        let saved = self.saved.get_or_insert_with(|| presets::load(&env.folder));
        let all: Vec<&Preset> = Preset::shipped()
            .iter()
            .chain(saved.iter().filter(|_| is_editable).flat_map(|(_, preset)| preset))
            .filter(|preset| preset.rules.mode == rules.mode)
            .collect();
        let picked = all.iter().position(|preset| preset.name == self.picked && preset.rules == *rules);
        let exact = picked.or_else(|| all.iter().position(|preset| preset.rules == *rules));
        let current = exact.or_else(|| all.iter().position(|preset| preset.rules.play_like(rules)));
        let width = (ui.available_width() - 3.0 * 6.0 - 1.0) / 4.0;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(6.0, 6.0);
            for (index, preset) in all.iter().enumerate() {
                let card = button(None, wording::capitalised(&preset.name))
                    .primary(current == Some(index))
                    .size(width.floor(), 44.0);
                if ui.add_enabled(is_editable, card).on_hover_text(&preset.about).clicked() {
                    (*rules, self.picked) = (preset.rules, preset.name.clone());
                }
            }
        });
        widgets::note(ui, current.map_or("Custom rules.", |index| &all[index].about));
        for (name, fault) in
            saved.iter().filter(|_| is_editable).filter_map(|(name, preset)| Some((name, preset.as_ref().err()?)))
        {
            widgets::problem(ui, format!("The preset {name:?} cannot be read."))
                .on_hover_text(RichText::new(fault).monospace());
        }
    }

    fn saving(&mut self, ui: &mut Ui, env: &Env, rules: &Rules) {
        CollapsingHeader::new(RichText::new("Save as a preset").font(theme::bold(15.0))).show(ui, |ui| {
            self.save_fault.as_ref().map(|fault| widgets::problem(ui, fault));
            ui.horizontal(|ui| {
                let field = widgets::text_field(&mut self.new_name, "Its name")
                    .char_limit(Name::CHARS_MAX)
                    .desired_width(160.0);
                let field = ui.add(field).accessible_name("Preset name");
                if ui.add(button(Icon::Save, "Save")).clicked()
                    || (field.lost_focus() && widgets::pressed(ui.ctx(), Key::Enter))
                {
                    field.request_focus();
                    match presets::save(&env.folder, &self.new_name, rules) {
                        Ok(picked) => *self = RulesEditor { picked, ..RulesEditor::default() },
                        Err(fault) => self.save_fault = Some(fault),
                    }
                }
                // Only the one in use, so that a slip is undone by saving it again.
                let mut saved = self.saved.iter().flatten().flat_map(|(_, preset)| preset);
                if saved.any(|preset| preset.name == self.picked && preset.rules == *rules)
                    && ui.add(button(Icon::Trash, "Delete")).clicked()
                {
                    let save_fault = presets::delete(&env.folder, &self.picked).err();
                    *self = RulesEditor {
                        new_name: std::mem::take(&mut self.picked),
                        save_fault,
                        ..RulesEditor::default()
                    };
                }
            });
        });
    }
}

/// Each leads to its first preset. They are laid out from the right.
fn modes(ui: &mut Ui, rules: &mut Rules, is_editable: bool) {
    ui.spacing_mut().item_spacing.x = 4.0;
    for &mode in Mode::ALL.iter().rev().filter(|&&mode| is_editable || mode == rules.mode).collect::<Vec<_>>() {
        let tab = button(theme::mode_icon(mode), mode.name()).primary(mode == rules.mode).size(0.0, 30.0);
        if ui.add(tab).accessible_name(format!("Mode: {}", mode.name())).clicked() && mode != rules.mode {
            *rules = Preset::first_of(mode).rules;
        }
    }
}

fn summary(group: Group, rules: &Rules) -> String {
    let value = |key| Rule::keyed(key).map_or(String::new(), |rule| wording::rule_value(rule, rule.get(rules)));
    match group {
        Group::Game => {
            let length = match rules.target_score {
                _ if rules.mode.info().map_kind.is_some() => format!("{} s countdown", rules.countdown_s),
                _ if rules.single_round => "one round".into(),
                0 => "10 points for each opponent".into(),
                _ => format!("first to {}", wording::counted(rules.target_score, "point")),
            };
            if rules.teams > 0 { format!("{}, {length}", value("teams")) } else { length }
        }
        Group::Race => {
            let weapons = ["no weapons", "shots", "oil", "shots and oil"]
                [usize::from(rules.shots_per_lap > 0) + 2 * usize::from(rules.oil_per_lap > 0)];
            format!("{}, {weapons}", wording::counted(rules.laps, "lap"))
        }
        Group::Fight if rules.kills_to_win == 0 => value("time_limit_min"),
        Group::Fight => format!("{} or {}", wording::counted(rules.kills_to_win, "kill"), value("time_limit_min")),
        Group::Field if rules.mode.info().map_kind.is_some() => format!("{} speed", value("game_speed_percent")),
        Group::Field => format!("{} size, closes after {}", value("field_width_px"), value("walls_close_after_s")),
        Group::Worms if rules.has_throttle() => {
            format!("{} wide, {} to {}", value("worm_width_px"), rules.min_speed_px_s, value("max_speed_px_s"))
        }
        Group::Worms => format!("{} wide, {}", value("worm_width_px"), value("min_speed_px_s")),
        Group::PowerUps if rules.power_up_every_s == 0 => "none".into(),
        Group::PowerUps => format!("one every {}", value("power_up_every_s")),
    }
}

fn row(ui: &mut Ui, rule: &Rule, rules: &mut Rules, is_editable: bool) {
    let mut value = rule.get(rules);
    ui.horizontal(|ui| {
        ui.allocate_ui_with_layout(vec2(142.0, 28.0), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(142.0);
            if let Some(power_up) = rule.power_up() {
                let (rect, _) = ui.allocate_exact_size(vec2(26.0, 26.0), Sense::hover());
                sprites::power_up(ui.painter(), power_up, rect.center(), 10.0, 1.0);
            }
            ui.add(Label::new(RichText::new(wording::rule_label(rule)).size(14.0)))
                .on_hover_text(wording::rule_help(rule));
        });
        match rule.kind {
            _ if !is_editable => {
                drop(ui.label(RichText::new(wording::rule_value(rule, value)).font(theme::bold(14.0))))
            }
            Kind::Number { min, max, zero, .. } => {
                value = number(ui, rule, value, if zero.is_some() { min - 1 } else { min }..=max)
            }
            Kind::Switch => {
                let mut is_on = value != 0;
                ui.checkbox(&mut is_on, "").accessible_name(wording::rule_label(rule));
                value = is_on.into();
            }
            Kind::Choice(words) => {
                value = widgets::choice(ui, wording::rule_label(rule), words, value as usize)
                    .map_or(value, |index| index as u32)
            }
        }
    });
    rule.set(rules, value);
}

/// Where 0 has a meaning of its own, it sits one step below the least number.
fn number(ui: &mut Ui, rule: &Rule, value: u32, range: std::ops::RangeInclusive<u32>) -> u32 {
    let meant = |shown: u32| if rule.kind.allows(shown) { shown } else { 0 };
    let mut shown = value.max(*range.start());
    ui.spacing_mut().slider_width = (ui.available_width() - 118.0).max(50.0);
    ui.spacing_mut().interact_size = vec2(100.0, 24.0);
    ui.spacing_mut().button_padding = vec2(4.0, 3.0);
    let slider = Slider::new(&mut shown, range.clone())
        .show_value(false)
        .logarithmic(range.end() - range.start() > 300)
        .smallest_positive(1.0);
    ui.add(slider).accessible_name(wording::rule_label(rule));
    let typed = |text: &str| {
        text.trim().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok().or(rule.kind.allows(0).then_some(0.0))
    };
    let field = DragValue::new(&mut shown).range(range).update_while_editing(false).custom_parser(typed);
    ui.add(field.custom_formatter(|shown, _| wording::rule_value(rule, meant(shown as u32))))
        .accessible_name(format!("{}, as a number", wording::rule_label(rule)));
    meant(shown)
}
