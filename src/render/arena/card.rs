//! One fighter's figures: health, weapon, kills and deaths.

use super::vitals;
use crate::engine::arena::{Fighter, PickUp};
use crate::render::{FrameState, sprites};
use crate::ui::theme;
use crate::ui::widgets;
use crate::wording;
use egui::{Align2, Painter, Rect, Vec2, pos2, vec2};

pub const SIZE: Vec2 = vec2(236.0, 74.0);

pub fn paint(painter: &Painter, sight: &FrameState, fighter: &Fighter) -> String {
    let (profile, weapon) = (sight.profile(fighter.id), fighter.weapon.info());
    let name = widgets::shortened(painter, profile.name.as_str(), theme::bold(12.5), theme::ink(profile.colour), 104.0);
    painter.galley(pos2(12.0, 7.0), name, theme::TEXT);
    let tally = format!("{}, {}", wording::counted(fighter.kills, "kill"), wording::counted(fighter.deaths, "death"));
    painter.text(pos2(224.0, 15.0), Align2::RIGHT_CENTER, &tally, theme::regular(12.0), theme::FAINT);
    vitals::health_bar(painter, Rect::from_min_size(pos2(12.0, 29.0), vec2(174.0, 12.0)), fighter.health);
    painter.text(pos2(224.0, 35.0), Align2::RIGHT_CENTER, fighter.health, theme::heavy(17.0), theme::TEXT);
    sprites::icon(painter, theme::pick_up_icon(PickUp::Weapon(fighter.weapon)), pos2(20.0, 57.0), 16.0, theme::GOLD);
    painter.text(
        pos2(34.0, 57.0),
        Align2::LEFT_CENTER,
        wording::weapon_name(fighter.weapon),
        theme::bold(14.0),
        theme::TEXT,
    );
    if weapon.ammo > 0 {
        painter.text(
            pos2(224.0, 57.0),
            Align2::RIGHT_CENTER,
            wording::counted(fighter.ammo, "shot"),
            theme::bold(14.0),
            theme::GOLD,
        );
    }
    format!("{}: {} health, {}, {tally}", profile.name, fighter.health, wording::weapon_name(fighter.weapon))
}
