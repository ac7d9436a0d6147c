//! One racer's card: place, lap, times, speed, shots and oil. Positions are in points from the card's top left.

use crate::engine::WormId;
use crate::engine::circuit::{HANDLING, Racer, RenderState};
use crate::engine::units::TICKS_PER_SECOND;
use crate::render::frame::{FrameContext, FrameState};
use crate::storage::{Binding, Control};
use crate::ui::{theme, widgets};
use crate::wording;
use egui::{Align2, Color32, Painter, Rect, Vec2, pos2, vec2};
use lucide_icons::Icon;

pub const SIZE: Vec2 = vec2(300.0, 92.0);
/// The speed in km/h of one px a second. It takes a worm to be about as wide as a kart.
const KM_H_PER_PX_S: f32 = 0.36;
/// The middle of the row that shows the shots and the oil.
const SUPPLIES_Y: f32 = 77.0;

/// Paints the card's contents, and returns them in words for a screen reader.
pub fn paint(frame: &FrameContext, state: &FrameState, painter: &Painter, race: &RenderState, racer: &Racer) -> String {
    let profile = state.profile(racer.id);
    let is_time_trial = state.header.setup.is_training();
    let place = race.places[racer.id.index()];
    if is_time_trial {
        painter.text(pos2(43.0, 36.0), Align2::CENTER_CENTER, Icon::Timer.unicode(), theme::icons(34.0), theme::TEXT);
    } else {
        paint_place(painter, place, race.racers.len());
    }

    let name = widgets::shortened(painter, profile.name.as_str(), theme::bold(12.5), theme::ink(profile.colour), 118.0);
    painter.galley(pos2(88.0, 7.0), name, theme::TEXT);
    let laps = state.rules().laps;
    let lap = match racer.finish {
        Some(_) => "Finished".into(),
        None => format!("Lap {}/{laps}", (racer.laps_done + 1).min(laps)),
    };
    painter.text(pos2(88.0, 35.0), Align2::LEFT_CENTER, &lap, theme::heavy(17.0), theme::TEXT);
    paint_times(painter, state, racer);
    paint_speed(painter, racer);
    if !is_time_trial {
        paint_supplies(frame, state, painter, racer);
    }

    let shots = wording::counted(racer.shots, "shot");
    format!("{}: {}, {lap}, {shots} and {} oil", profile.name, wording::ordinal(place), racer.oil)
}

fn paint_place(painter: &Painter, place: u32, racers: usize) {
    let colour = if place == 1 { theme::GOLD } else { theme::TEXT };
    painter.text(pos2(43.0, 29.0), Align2::CENTER_CENTER, wording::ordinal(place), theme::heavy(29.0), colour);
    painter.text(pos2(43.0, 54.0), Align2::CENTER_CENTER, format!("of {racers}"), theme::regular(12.5), theme::FAINT);
}

/// Paints the best lap, and the time of this lap or of the finished race.
fn paint_times(painter: &Painter, state: &FrameState, racer: &Racer) {
    let best = racer.best_lap.map_or("–".into(), |best| wording::lap_time(best.seconds()));
    painter.text(pos2(88.0, 55.0), Align2::LEFT_CENTER, format!("Best {best}"), theme::regular(12.5), theme::FAINT);
    let time_s = racer.finish.map_or(state.played_s - racer.lap_began.seconds(), |finish| finish.seconds());
    // The time is aligned to the left, so that it does not jitter as its digits change.
    let time = wording::stopwatch(time_s.max(0.0));
    painter.text(pos2(212.0, 35.0), Align2::LEFT_CENTER, time, theme::bold(17.0), theme::TEXT);
}

fn paint_speed(painter: &Painter, racer: &Racer) {
    let px_per_tick = racer.worm.velocity.length().to_f32();
    let km_h = px_per_tick * TICKS_PER_SECOND as f32 * KM_H_PER_PX_S;
    painter.text(pos2(288.0, 55.0), Align2::RIGHT_CENTER, format!("{km_h:.0} km/h"), theme::bold(12.5), theme::TEXT);
    let bar = Rect::from_min_size(pos2(212.0, 13.0), vec2(76.0, 5.0));
    let share = (px_per_tick / HANDLING.top_speed.to_f32()).min(1.0);
    painter.rect_filled(bar, 2, theme::HOVERED);
    painter.rect_filled(bar.with_max_x(bar.min.x + bar.width() * share), 2, theme::ACCENT);
}

/// Shots or oil, as the card shows them.
struct SupplyGauge {
    icon: Icon,
    colour: Color32,
    remaining: u32,
    per_lap: u32,
    /// What the player presses to use one.
    keys: Option<String>,
}

impl SupplyGauge {
    /// Paints the icon, a dot for each of a lap's supply, and the keys. Returns where they end on the right.
    fn paint(self, painter: &Painter, left: f32) -> f32 {
        painter.text(pos2(left, SUPPLIES_Y), Align2::LEFT_CENTER, self.icon.unicode(), theme::icons(14.0), self.colour);
        let dots_left = left + 23.0;
        let spacing = (46.0 / self.per_lap as f32).min(12.0);
        for nth in 0..self.per_lap {
            let colour = if nth < self.remaining { self.colour } else { theme::HOVERED };
            painter.circle_filled(pos2(dots_left + nth as f32 * spacing, SUPPLIES_Y), spacing * 0.36, colour);
        }
        let keys_at = pos2(dots_left + (12.0 * self.per_lap as f32).min(48.0), SUPPLIES_Y);
        let keys = self.keys.unwrap_or_default();
        painter.text(keys_at, Align2::LEFT_CENTER, keys, theme::regular(11.5), theme::FAINT).right()
    }
}

fn paint_supplies(frame: &FrameContext, state: &FrameState, painter: &Painter, racer: &Racer) {
    let shots = SupplyGauge {
        icon: Icon::Crosshair,
        colour: theme::GOLD,
        remaining: racer.shots,
        per_lap: state.rules().shots_per_lap,
        keys: key_label(frame, state, racer.id, Control::Fire),
    };
    let oil = SupplyGauge {
        icon: Icon::Droplet,
        colour: theme::OIL_SHEEN,
        remaining: racer.oil,
        per_lap: state.rules().oil_per_lap,
        keys: oil_keys(frame, state, racer.id),
    };
    let mut left = 12.0;
    for gauge in [shots, oil] {
        if gauge.per_lap > 0 {
            left = gauge.paint(painter, left) + 16.0;
        }
    }
}

/// What drops oil: its own key, or else fire, which needs the brake too if there are shots to fire.
fn oil_keys(frame: &FrameContext, state: &FrameState, worm: WormId) -> Option<String> {
    let label = |control| key_label(frame, state, worm, control);
    if let Some(oil) = label(Control::Oil) {
        return Some(oil);
    }
    let fire = label(Control::Fire)?;
    if state.rules().shots_per_lap == 0 {
        return Some(fire);
    }
    let brake = label(Control::Brake).unwrap_or_else(|| {
        let both_sides: Vec<String> = [Control::Left, Control::Right].into_iter().filter_map(label).collect();
        both_sides.join(" + ")
    });
    Some(format!("{brake} + {fire}"))
}

/// What `worm`'s player presses for `control`, if they are at this computer and have a key for it.
fn key_label(frame: &FrameContext, state: &FrameState, worm: WormId, control: Control) -> Option<String> {
    let binding = frame.settings.players().get(state.slot_of(worm)?)?.keys.get(control);
    (binding != Binding::None).then(|| binding.label(&frame.settings.key_labels))
}
