//! One fighter's card: health, weapon, kills and deaths. Positions are in points from the card's top left.

use super::health;
use crate::engine::arena::{Fighter, PickUp};
use crate::render::frame::FrameState;
use crate::render::paint::sprites;
use crate::ui::{theme, widgets};
use crate::wording;
use egui::{Align2, Painter, Rect, Vec2, pos2, vec2};

pub const SIZE: Vec2 = vec2(236.0, 74.0);

/// Paints the card's contents, and returns them in words for a screen reader.
pub fn paint(painter: &Painter, state: &FrameState, fighter: &Fighter) -> String {
    let profile = state.profile(fighter.id);
    let name = widgets::shortened(painter, profile.name.as_str(), theme::bold(12.5), theme::ink(profile.colour), 104.0);
    painter.galley(pos2(12.0, 7.0), name, theme::TEXT);
    let score = format!("{}, {}", wording::counted(fighter.kills, "kill"), wording::counted(fighter.deaths, "death"));
    painter.text(pos2(224.0, 15.0), Align2::RIGHT_CENTER, &score, theme::regular(12.0), theme::FAINT);

    health::paint_bar(painter, Rect::from_min_size(pos2(12.0, 29.0), vec2(174.0, 12.0)), fighter.health);
    painter.text(pos2(224.0, 35.0), Align2::RIGHT_CENTER, fighter.health, theme::heavy(17.0), theme::TEXT);

    let weapon_name = wording::weapon_name(fighter.weapon);
    sprites::icon(painter, theme::pick_up_icon(PickUp::Weapon(fighter.weapon)), pos2(20.0, 57.0), 16.0, theme::GOLD);
    painter.text(pos2(34.0, 57.0), Align2::LEFT_CENTER, weapon_name, theme::bold(14.0), theme::TEXT);
    let can_run_out = fighter.weapon.info().ammo > 0;
    if can_run_out {
        let shots = wording::counted(fighter.ammo, "shot");
        painter.text(pos2(224.0, 57.0), Align2::RIGHT_CENTER, shots, theme::bold(14.0), theme::GOLD);
    }
    format!("{}: {} health, {weapon_name}, {score}", profile.name, fighter.health)
}
