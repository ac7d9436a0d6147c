//! One racer's figures: place, lap, times, speed, shots and oil.

use crate::engine::circuit::{HANDLING, Racer, RenderState};
use crate::engine::units::TICKS_PER_SECOND;
use crate::render::driving::hud;
use crate::render::{FrameContext, FrameState};
use crate::storage::Control;
use crate::ui::theme;
use crate::ui::widgets;
use crate::wording;
use egui::{Align2, Painter, Rect, Vec2, pos2, vec2};
use lucide_icons::Icon;

pub const SIZE: Vec2 = vec2(300.0, 92.0);
/// A worm is about as wide as a kart.
const KM_H_FOR_PX_S: f32 = 0.36;

pub fn paint(
    frame: &FrameContext,
    painter: &Painter,
    sight: &FrameState,
    picture: &RenderState,
    racer: &Racer,
) -> String {
    let (rules, profile, is_alone) =
        (&sight.header.setup.rules, sight.profile(racer.id), sight.header.setup.is_training());
    let text = |x: f32, y: f32, align, words: &str, font, colour| painter.text(pos2(x, y), align, words, font, colour);
    let (left, right) = (Align2::LEFT_CENTER, Align2::RIGHT_CENTER);
    let place = wording::ordinal(picture.places[racer.id.index()]);
    if is_alone {
        text(43.0, 36.0, Align2::CENTER_CENTER, &Icon::Timer.unicode().to_string(), theme::icons(34.0), theme::TEXT);
    } else {
        text(
            43.0,
            29.0,
            Align2::CENTER_CENTER,
            &place,
            theme::heavy(29.0),
            if place == "1st" { theme::GOLD } else { theme::TEXT },
        );
        text(
            43.0,
            54.0,
            Align2::CENTER_CENTER,
            &format!("of {}", picture.racers.len()),
            theme::regular(12.5),
            theme::FAINT,
        );
    }

    let lap = if racer.finish.is_some() {
        "Finished".into()
    } else {
        format!("Lap {}/{}", (racer.laps_done + 1).min(rules.laps), rules.laps)
    };
    let time_s = racer.finish.map_or(sight.played_s - racer.lap_began.seconds(), |finish| finish.seconds());
    let best = racer.best_lap.map_or("–".into(), |best| wording::lap_time(best.seconds()));
    let name = widgets::shortened(painter, profile.name.as_str(), theme::bold(12.5), theme::ink(profile.colour), 118.0);
    painter.galley(pos2(88.0, 7.0), name, theme::TEXT);
    text(88.0, 35.0, left, &lap, theme::heavy(17.0), theme::TEXT);
    text(88.0, 55.0, left, &format!("Best {best}"), theme::regular(12.5), theme::FAINT);
    // From the left, so that it does not jitter as its digits change.
    text(212.0, 35.0, left, &wording::stopwatch(time_s.max(0.0)), theme::bold(17.0), theme::TEXT);

    let speed = racer.worm.velocity.length();
    let km_h = speed.to_f32() * TICKS_PER_SECOND as f32 * KM_H_FOR_PX_S;
    text(288.0, 55.0, right, &format!("{km_h:.0} km/h"), theme::bold(12.5), theme::TEXT);
    let bar = Rect::from_min_size(pos2(212.0, 13.0), vec2(76.0, 5.0));
    painter.rect_filled(bar, 2, theme::HOVERED);
    painter.rect_filled(
        bar.with_max_x(bar.min.x + bar.width() * (speed.to_f32() / HANDLING.top_speed.to_f32()).min(1.0)),
        2,
        theme::ACCENT,
    );

    let key = |control| hud::binding(frame, sight, racer.id, control);
    let fire = key(Control::Fire);
    let by_fire = fire.as_ref().map(|fire| {
        if rules.shots_per_lap > 0 {
            format!(
                "{} + {fire}",
                key(Control::Brake).unwrap_or_else(|| [Control::Left, Control::Right]
                    .map(key)
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join(" + "))
            )
        } else {
            fire.clone()
        }
    });
    let supplies = [
        (Icon::Crosshair, (racer.shots, rules.shots_per_lap), theme::GOLD, fire.clone()),
        (Icon::Droplet, (racer.oil, rules.oil_per_lap), theme::OIL_SHEEN, key(Control::Oil).or(by_fire)),
    ];
    let mut x = 12.0;
    for (icon, supply, colour, key) in supplies.into_iter().filter(|&(_, (_, all), ..)| all > 0 && !is_alone) {
        text(x, 77.0, left, &icon.unicode().to_string(), theme::icons(14.0), colour);
        hud::pips(painter, pos2(x + 19.0, 77.0), supply, colour);
        x += 23.0 + (12.0 * supply.1 as f32).min(48.0);
        x = text(x, 77.0, left, &key.unwrap_or_default(), theme::regular(11.5), theme::FAINT).max.x + 16.0;
    }
    format!("{}: {place}, {lap}, {} and {} oil", profile.name, wording::counted(racer.shots, "shot"), racer.oil)
}
