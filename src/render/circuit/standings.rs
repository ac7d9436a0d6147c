//! The results of a race, which the finishers drive on behind, and the time that the rest have left.

use crate::engine::circuit::{Racer, RenderState};
use crate::engine::units::TICKS_PER_SECOND;
use crate::render::{FrameContext, FrameState, sprites};
use crate::ui::theme;
use crate::ui::widgets;
use crate::wording;
use egui::{Align2, Area, Grid, Id, Order, RichText, Sense, vec2};

const ROWS_MAX: usize = 10;
const WARN_FROM_S: f64 = 20.0;

pub fn show(frame: &FrameContext, sight: &FrameState, picture: &RenderState) {
    let mut own = sight.own.iter().map(|&(_, worm)| &picture.racers[worm.index()]);
    let left_s = (f64::from(picture.deadline) - sight.scene.position) / f64::from(TICKS_PER_SECOND);
    if picture.is_decided || (!sight.own.is_empty() && !own.any(Racer::is_racing)) {
        table(frame, sight, picture);
    } else if left_s < WARN_FROM_S {
        let words = format!("{:.0} s left to finish", left_s.ceil().max(0.0));
        let at = frame.area.center_bottom() - vec2(0.0, 34.0);
        widgets::floating_text(&frame.ui.painter_at(frame.area), at, &words, theme::heavy(22.0), theme::DANGER, 1.0);
    }
}

fn table(frame: &FrameContext, sight: &FrameState, picture: &RenderState) {
    let mut ranking: Vec<&Racer> = picture.racers.iter().collect();
    ranking.sort_by_key(|racer| (racer.finish.is_none(), racer.finish, picture.places[racer.id.index()]));
    let (winner, is_alone) = (ranking[0].finish, sight.header.setup.is_training());
    let rows = ranking.iter().enumerate().filter(|&(nth, racer)| nth < ROWS_MAX || sight.slot_of(racer.id).is_some());
    let area = Area::new(Id::unique("standings")).order(Order::Middle).interactable(false).pivot(Align2::RIGHT_BOTTOM);
    area.fixed_pos(frame.area.right_bottom() - vec2(10.0, 10.0)).show(frame.ui.ctx(), |ui| {
        widgets::well().fill(theme::PANEL.gamma_multiply(0.93)).inner_margin(16).show(ui, |ui| {
            ui.heading(sight.map.as_ref().map_or("", |map| map.info.name.as_str()));
            Grid::new("results").min_row_height(22.0).min_col_width(0.0).spacing([14.0, 2.0]).show(ui, |ui| {
                ["", "", "", "Time", "Best lap", if is_alone { "" } else { "Points" }]
                    .into_iter()
                    .for_each(|title| _ = widgets::caption(ui, title));
                ui.end_row();
                for (_, racer) in rows {
                    let (profile, ink) = (
                        sight.profile(racer.id),
                        if sight.slot_of(racer.id).is_some() { theme::GOLD } else { theme::TEXT },
                    );
                    let time = match racer.finish.zip(winner) {
                        Some((own, first)) if own == first => wording::lap_time(own.seconds()),
                        Some((own, first)) => format!("+{:.3}", own.seconds() - first.seconds()),
                        None if racer.is_gone => "Left".into(),
                        None if picture.is_decided => "Out of time".into(),
                        None => "Racing".into(),
                    };
                    let cell = |ui: &mut egui::Ui, words: String| {
                        ui.add(egui::Label::new(RichText::new(words).font(theme::bold(14.0)).color(ink)).extend())
                    };
                    cell(ui, wording::ordinal(picture.places[racer.id.index()]));
                    let (token, _) = ui.allocate_exact_size(vec2(32.0, 16.0), Sense::hover());
                    sprites::token(ui.painter(), token, sight.looks[racer.id.index()], !racer.is_gone);
                    cell(ui, profile.name.to_string());
                    cell(ui, time);
                    cell(ui, racer.best_lap.map_or("–".into(), |best| wording::lap_time(best.seconds())));
                    cell(ui, if racer.points > 0 && !is_alone { format!("+{}", racer.points) } else { String::new() });
                    ui.end_row();
                }
            });
        });
    });
}
