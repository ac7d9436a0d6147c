//! The results of a race, which the finishers drive on behind, and the time that the rest have left.

use crate::engine::circuit::{RaceTime, Racer, RenderState};
use crate::engine::units::TICKS_PER_SECOND;
use crate::render::frame::{FrameContext, FrameState};
use crate::render::paint::sprites;
use crate::ui::{theme, widgets};
use crate::wording;
use egui::{Align2, Area, Grid, Id, Label, Order, RichText, Sense, Ui, vec2};

/// The table shows this many of the best, and our own worms wherever they are.
const ROWS_MAX: usize = 10;
const WARN_FROM_S: f64 = 20.0;

/// Shows the table once nobody here is racing, or else a warning when time is running out.
pub fn show(frame: &FrameContext, state: &FrameState, race: &RenderState) {
    let have_own_finished =
        !state.own.is_empty() && state.own.iter().all(|own| !race.racers[own.worm.index()].is_racing());
    let remaining_s = (f64::from(race.deadline) - state.scene.position) / f64::from(TICKS_PER_SECOND);
    if race.is_decided || have_own_finished {
        show_panel(frame, state, race);
    } else if remaining_s < WARN_FROM_S {
        let text = format!("{:.0} s left to finish", remaining_s.ceil().max(0.0));
        let centre = frame.area.center_bottom() - vec2(0.0, 34.0);
        widgets::floating_text(&frame.ui.painter_at(frame.area), centre, &text, theme::heavy(22.0), theme::DANGER, 1.0);
    }
}

fn show_panel(frame: &FrameContext, state: &FrameState, race: &RenderState) {
    let area = Area::new(Id::unique("standings"))
        .order(Order::Middle)
        .interactable(false)
        .pivot(Align2::RIGHT_BOTTOM)
        .fixed_pos(frame.area.right_bottom() - vec2(10.0, 10.0));
    let panel = widgets::well().fill(theme::PANEL.gamma_multiply(0.93)).inner_margin(16);
    let grid = Grid::new("results").min_row_height(22.0).min_col_width(0.0).spacing([14.0, 2.0]);
    area.show(frame.ui.ctx(), |ui| {
        panel.show(ui, |ui| {
            ui.heading(state.map.as_ref().map_or("", |map| map.info.name.as_str()));
            grid.show(ui, |ui| show_table(ui, state, race));
        });
    });
}

fn show_table(ui: &mut Ui, state: &FrameState, race: &RenderState) {
    let points_title = if state.header.setup.is_training() { "" } else { "Points" };
    for title in ["", "", "", "Time", "Best lap", points_title] {
        widgets::caption(ui, title);
    }
    ui.end_row();

    let mut ranking: Vec<&Racer> = race.racers.iter().collect();
    ranking.sort_by_key(|racer| (racer.finish.is_none(), racer.finish, race.places[racer.id.index()]));
    let winning_time = ranking[0].finish;
    for (rank, racer) in ranking.into_iter().enumerate() {
        if rank < ROWS_MAX || state.is_own(racer.id) {
            show_row(ui, state, race, racer, winning_time);
        }
    }
}

fn show_row(ui: &mut Ui, state: &FrameState, race: &RenderState, racer: &Racer, winning_time: Option<RaceTime>) {
    let colour = if state.is_own(racer.id) { theme::GOLD } else { theme::TEXT };
    let cell = |text: String| Label::new(RichText::new(text).font(theme::bold(14.0)).color(colour)).extend();
    let time = match (racer.finish, winning_time) {
        (Some(time), Some(winning)) if time == winning => wording::lap_time(time.seconds()),
        (Some(time), Some(winning)) => format!("+{:.3}", time.seconds() - winning.seconds()),
        _ if racer.is_gone => "Left".into(),
        _ if race.is_decided => "Out of time".into(),
        _ => "Racing".into(),
    };
    let has_points = racer.points > 0 && !state.header.setup.is_training();

    ui.add(cell(wording::ordinal(race.places[racer.id.index()])));
    let (token, _) = ui.allocate_exact_size(vec2(32.0, 16.0), Sense::hover());
    sprites::token(ui.painter(), token, state.style(racer.id), !racer.is_gone);
    ui.add(cell(state.profile(racer.id).name.to_string()));
    ui.add(cell(time));
    ui.add(cell(racer.best_lap.map_or("–".into(), |best| wording::lap_time(best.seconds()))));
    ui.add(cell(if has_points { format!("+{}", racer.points) } else { String::new() }));
    ui.end_row();
}
