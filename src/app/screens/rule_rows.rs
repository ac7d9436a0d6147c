//! The single rules in Game settings, in folding groups. Each rule's control follows from its kind.

use crate::engine::Mode;
use crate::engine::rules::{Group, Kind, Rule, Rules};
use crate::render::sprites;
use crate::ui::{theme, widgets};
use crate::wording;
use egui::{Align, Align2, CollapsingHeader, DragValue, Label, Layout, RichText, Sense, Slider, Ui, pos2, vec2};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

const LABEL_WIDTH: f32 = 142.0;
/// A slider over more values than this is logarithmic.
const LINEAR_SPAN_MAX: u32 = 300;

/// Shows every rule that has an effect under `rules`, and lets the gamemaster change it.
pub fn rule_groups(ui: &mut Ui, rules: &mut Rules, is_editable: bool) {
    // The mode has its own tabs.
    let shown: Vec<&Rule> = Rule::all().iter().filter(|rule| rule.key != "mode" && rules.uses(rule)).collect();
    let groups: BTreeSet<Group> = shown.iter().map(|rule| rule.group).collect();
    for group in groups {
        let heading = RichText::new(wording::rule_group_title(group)).font(theme::bold(15.0));
        let fold = CollapsingHeader::new(heading).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for rule in shown.iter().filter(|rule| rule.group == group) {
                ui.push_id(rule.key, |ui| rule_row(ui, rule, rules, is_editable));
            }
        });
        let right_end = pos2(ui.max_rect().max.x, fold.header_response.rect.center().y);
        ui.painter().text(
            right_end,
            Align2::RIGHT_CENTER,
            group_summary(group, rules),
            theme::regular(13.0),
            theme::FAINT,
        );
    }
}

/// A few words beside a group's heading, for when it is folded.
fn group_summary(group: Group, rules: &Rules) -> String {
    let value = |key| Rule::keyed(key).map_or(String::new(), |rule| wording::rule_value(rule, rule.get(rules)));
    match group {
        Group::Game if rules.teams > 0 => format!("{}, {}", value("teams"), game_summary(rules)),
        Group::Game => game_summary(rules),
        Group::Race => {
            let weapons = match (rules.shots_per_lap > 0, rules.oil_per_lap > 0) {
                (false, false) => "no weapons",
                (true, false) => "shots",
                (false, true) => "oil",
                (true, true) => "shots and oil",
            };
            format!("{}, {weapons}", wording::counted(rules.laps, "lap"))
        }
        Group::Fight if rules.kills_to_win == 0 => value("time_limit_min"),
        Group::Fight => format!("{} or {}", wording::counted(rules.kills_to_win, "kill"), value("time_limit_min")),
        Group::Field => match rules.mode {
            Mode::Survival => {
                format!("{} size, closes after {}", value("field_width_px"), value("walls_close_after_s"))
            }
            Mode::Circuit | Mode::Arena => format!("{} speed", value("game_speed_percent")),
        },
        Group::Worms if rules.has_throttle() => {
            format!("{} wide, {} to {}", value("worm_width_px"), rules.min_speed_px_s, value("max_speed_px_s"))
        }
        Group::Worms => format!("{} wide, {}", value("worm_width_px"), value("min_speed_px_s")),
        Group::PowerUps if rules.power_up_every_s == 0 => "none".into(),
        Group::PowerUps => format!("one every {}", value("power_up_every_s")),
    }
}

fn game_summary(rules: &Rules) -> String {
    match rules.mode {
        Mode::Survival if rules.single_round => "one round".into(),
        Mode::Survival if rules.target_score == 0 => "10 points for each opponent".into(),
        Mode::Survival => format!("first to {}", wording::counted(rules.target_score, "point")),
        Mode::Circuit | Mode::Arena => format!("{} s countdown", rules.countdown_s),
    }
}

fn rule_row(ui: &mut Ui, rule: &Rule, rules: &mut Rules, is_editable: bool) {
    let label = wording::rule_label(rule);
    let mut value = rule.get(rules);
    ui.horizontal(|ui| {
        ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, 28.0), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(LABEL_WIDTH);
            if let Some(power_up) = rule.power_up() {
                let (icon_area, _) = ui.allocate_exact_size(vec2(26.0, 26.0), Sense::hover());
                sprites::power_up(ui.painter(), power_up, icon_area.center(), 10.0, 1.0);
            }
            ui.add(Label::new(RichText::new(label).size(14.0))).on_hover_text(wording::rule_help(rule));
        });
        match rule.kind {
            _ if !is_editable => _ = ui.label(RichText::new(wording::rule_value(rule, value)).font(theme::bold(14.0))),
            Kind::Number { min, max, zero, .. } => {
                // Where 0 has a meaning of its own, such as "auto", it sits one step below the least number.
                let least = if zero.is_some() { min - 1 } else { min };
                value = number_control(ui, rule, value, least..=max);
            }
            Kind::Switch => {
                let mut is_on = value != 0;
                ui.checkbox(&mut is_on, "").accessible_name(label);
                value = is_on.into();
            }
            Kind::Choice(words) => {
                if let Some(index) = widgets::choice(ui, label, words, value as usize) {
                    value = index as u32;
                }
            }
        }
    });
    rule.set(rules, value);
}

/// A slider and a field for typing. Returns the new value. A place in `range` that the rule does not allow means 0.
fn number_control(ui: &mut Ui, rule: &Rule, value: u32, range: RangeInclusive<u32>) -> u32 {
    let label = wording::rule_label(rule);
    let value_at = |place: u32| if rule.kind.allows(place) { place } else { 0 };
    let mut place = value.max(*range.start());
    ui.spacing_mut().slider_width = (ui.available_width() - 118.0).max(50.0);
    ui.spacing_mut().interact_size = vec2(100.0, 24.0);
    ui.spacing_mut().button_padding = vec2(4.0, 3.0);

    let is_logarithmic = range.end() - range.start() > LINEAR_SPAN_MAX;
    let slider =
        Slider::new(&mut place, range.clone()).show_value(false).logarithmic(is_logarithmic).smallest_positive(1.0);
    ui.add(slider).accessible_name(label);

    // A unit after the digits is ignored, and a word such as "auto" is 0 where that is allowed.
    let parse = |text: &str| {
        let digits = text.trim().split(|c: char| !c.is_ascii_digit()).next()?;
        digits.parse().ok().or(rule.kind.allows(0).then_some(0.0))
    };
    let field = DragValue::new(&mut place)
        .range(range)
        .update_while_editing(false)
        .custom_parser(parse)
        .custom_formatter(|place, _| wording::rule_value(rule, value_at(place as u32)));
    ui.add(field).accessible_name(format!("{label}, as a number"));
    value_at(place)
}
