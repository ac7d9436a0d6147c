//! The running time and the personal best, which replace the scores for a player who is alone.

use crate::engine::circuit::Racer;
use crate::render::frame::FrameState;
use crate::ui::{theme, widgets};
use crate::wording;
use egui::{Color32, RichText, Ui};

/// Fills the side panel. `best_before_s` is the player's record from before this round.
pub fn show(ui: &mut Ui, state: &FrameState, best_before_s: Option<f64>) {
    ui.heading(wording::mode_texts(state.mode()).training);
    if let Some(map) = &state.map {
        widgets::note(ui, map.info.name.as_str());
    }
    ui.add_space(8.0);
    match state.scene.picture.circuit() {
        Some(circuit) => time_trial(ui, state, &circuit.racers[0], best_before_s),
        None => time_survived(ui, state, best_before_s),
    }
}

fn time_trial(ui: &mut Ui, state: &FrameState, racer: &Racer, best_before_s: Option<f64>) {
    let time = match racer.finish {
        Some(finish) => wording::lap_time(finish.seconds()),
        None => wording::stopwatch(state.played_s),
    };
    running_time(ui, "Time", time, theme::TEXT);
    let best_now_s = racer.best_lap.map(|lap| lap.seconds());
    let best_s = [best_now_s, best_before_s].into_iter().flatten().reduce(f64::min);
    personal_best(ui, state, "Your best lap here", best_s.map(wording::lap_time));
}

fn time_survived(ui: &mut Ui, state: &FrameState, best_s: Option<f64>) {
    let is_record = best_s.is_some_and(|best_s| state.played_s > best_s);
    let colour = if is_record { theme::GOLD } else { theme::TEXT };
    running_time(ui, "Time survived", wording::stopwatch(state.played_s), colour);
    personal_best(ui, state, "Personal best", best_s.map(wording::stopwatch));
}

fn running_time(ui: &mut Ui, caption: &str, time: String, colour: Color32) {
    widgets::caption(ui, caption);
    ui.label(RichText::new(time).font(theme::heavy(36.0)).color(colour));
}

/// Shows the record to the one who plays, but not to a spectator or in a replay.
fn personal_best(ui: &mut Ui, state: &FrameState, caption: &str, time: Option<String>) {
    if state.own.is_empty() {
        return;
    }
    ui.add_space(8.0);
    widgets::caption(ui, caption);
    ui.label(RichText::new(time.as_deref().unwrap_or("None yet")).font(theme::bold(20.0)));
}
