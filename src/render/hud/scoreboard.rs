//! The live scores, or in training the time.

use crate::engine::{Goal, WormId};
use crate::net::protocol::{PlayerId, PlayerInfo};
use crate::render::{FrameState, sprites};
use crate::ui::theme;
use crate::ui::widgets;
use crate::wording;
use egui::accesskit::Role;
use egui::{Align2, Id, Rect, RichText, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};
use std::cmp::Reverse;
use std::collections::BTreeMap;

const SLIDE_S: f32 = 0.3;

/// What the scoreboard of a live game shows beyond the round itself.
#[derive(Clone, Copy)]
pub struct LiveDetails<'a> {
    pub players: &'a BTreeMap<PlayerId, PlayerInfo>,
    pub best_before_s: Option<f64>,
}

/// Returns the worm whose row was clicked. A replay has no `visit`.
pub fn scoreboard(ui: &mut Ui, visit: Option<LiveDetails>, sight: &FrameState, is_lively: bool) -> Option<WormId> {
    let header = &sight.header;
    ui.spacing_mut().item_spacing.y = 2.0;
    if header.setup.is_training() && !sight.mode().info().takes_drop_ins {
        training(ui, visit, sight);
        return None;
    }
    let round = crate::wording::mode_texts(sight.mode()).round;
    let (title, goal) = match header.goal {
        Goal::Points(target) => {
            (format!("{round} {}", header.number), format!("First to {}", wording::counted(target, "point")))
        }
        Goal::Kills(0) => (sight.mode().name().into(), "The most kills win".into()),
        Goal::Kills(kills) => (sight.mode().name().into(), format!("First to {}", wording::counted(kills, "kill"))),
        Goal::Rounds(1) => (format!("{round} 1"), format!("One {} decides", round.to_lowercase())),
        Goal::Rounds(rounds) => (format!("{round} {} of {rounds}", header.number), "The most points win".into()),
    };
    ui.heading(title);
    widgets::note(ui, header.map.as_ref().map_or(goal.clone(), |map| format!("{} · {goal}", map.name)));
    ui.add_space(8.0);

    let mut ranking: Vec<WormId> = header.latest_worms().map(|(worm, _)| worm).collect();
    ranking.sort_by_key(|&worm| {
        (
            sight.scene.picture.places().map(|places| places[worm.index()]),
            Reverse(sight.score(worm)),
            header.setup.sides[worm.index()],
        )
    });
    let height = (ui.available_height() / ranking.len() as f32).clamp(22.0, 42.0).floor();
    // Your own worms stand above a long list while they are too far down to be seen in it.
    let is_own = |worm: &&WormId| sight.slot_of(**worm).is_some();
    for &worm in ranking.iter().skip((ui.available_height() / height) as usize).filter(is_own).take(4) {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height + 6.0), Sense::hover());
        row(ui, rect.with_max_y(rect.max.y - 6.0), visit, sight, worm, is_lively);
    }
    let mut clicked = None;
    ScrollArea::vertical().id_salt("scores").auto_shrink(false).show(ui, |ui| {
        let (list, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), height * ranking.len() as f32), Sense::hover());
        for (rank, &worm) in ranking.iter().enumerate() {
            let id = Id::unique(("rank", header.entrants[worm.index()].player));
            let place = ui.ctx().animate_value_with_time(id, rank as f32, if is_lively { SLIDE_S } else { 0.0 });
            let rect = Rect::from_min_size(list.min + vec2(0.0, place * height), vec2(list.width(), height));
            if ui.is_rect_visible(rect) {
                row(ui, rect, visit, sight, worm, is_lively);
                let label = || {
                    WidgetInfo::labeled(
                        Role::Label,
                        true,
                        format!(
                            "{}: {}",
                            sight.profile(worm).name,
                            wording::counted(sight.score(worm), crate::wording::mode_texts(sight.mode()).point)
                        ),
                    )
                };
                let response = ui.interact(rect, id, Sense::CLICK);
                response.widget_info(label);
                clicked = clicked.or(response.clicked().then_some(worm));
            }
        }
    });
    clicked
}

fn row(ui: &Ui, rect: Rect, visit: Option<LiveDetails>, sight: &FrameState, id: WormId, is_lively: bool) {
    let (painter, rect, is_roomy) = (ui.painter(), rect.shrink2(vec2(0.0, 1.5)), rect.height() >= 32.0);
    let (worm, entrant, look) =
        (&sight.scene.heads[id.index()].body, &sight.header.entrants[id.index()], sight.looks[id.index()]);
    painter.rect_filled(rect, 6, if sight.slot_of(id).is_some() { theme::RAISED } else { theme::WELL });
    if let Goal::Points(target) | Goal::Kills(target @ 1..) = sight.header.goal {
        let share = (sight.score(id) as f32 / target.max(1) as f32).min(1.0);
        let share = ui.ctx().animate_value_with_time(
            Id::unique(("share", entrant.player)),
            share,
            if is_lively { SLIDE_S } else { 0.0 },
        );
        let bar = Rect::from_min_size(rect.left_bottom() + vec2(4.0, -3.0), vec2((rect.width() - 8.0) * share, 2.0));
        painter.rect_filled(bar, 1, look.colour);
    }
    let token = vec2(if is_roomy { 36.0 } else { 26.0 }, 16.0);
    sprites::token(painter, Rect::from_min_size(rect.left_center() + vec2(5.0, -8.0), token), look, worm.alive);

    let (ink, size) = (if worm.alive { theme::TEXT } else { theme::FAINT }, if is_roomy { 14.5 } else { 12.5 });
    let mut right = painter
        .text(
            rect.right_center() - vec2(8.0, 0.0),
            Align2::RIGHT_CENTER,
            sight.score(id),
            theme::heavy(size + 3.0),
            ink,
        )
        .min
        .x
        - 5.0;
    if worm.points > 0 && !matches!(sight.header.goal, Goal::Kills(_)) {
        right = painter
            .text(
                pos2(right, rect.center().y),
                Align2::RIGHT_CENTER,
                format!("+{}", worm.points),
                theme::bold(11.5),
                theme::ACCENT,
            )
            .min
            .x
            - 4.0;
    }
    let player = visit.map(|visit| visit.players.get(&entrant.player).filter(|player| player.driver == entrant.driver));
    let aside = match player {
        Some(None) => Some(("Left".to_owned(), theme::FAINT)),
        Some(Some(player)) if player.reconnecting => Some(("Reconnecting".to_owned(), theme::GOLD)),
        _ if let Some(places) =
            sight.scene.picture.places().filter(|_| is_roomy && sight.header.setup.rules.teams == 0) =>
        {
            Some((
                format!(
                    "{} in this {}",
                    wording::ordinal(places[id.index()]),
                    crate::wording::mode_texts(sight.mode()).round.to_lowercase()
                ),
                theme::FAINT,
            ))
        }
        _ => (is_roomy && sight.header.setup.rules.teams > 0).then(|| {
            let (team, own) =
                (sight.header.name_of(sight.header.setup.sides[id.index()]), sight.scene.picture.own_points(id));
            (
                own.map_or(team.clone(), |own| {
                    format!("{team} · {}", wording::counted(own, crate::wording::mode_texts(sight.mode()).point))
                }),
                theme::FAINT,
            )
        }),
    };
    let left = rect.min.x + token.x + 12.0;
    let mut name_y = rect.center().y;
    match aside {
        Some((words, colour)) if is_roomy => {
            name_y -= 6.0;
            painter.text(pos2(left, name_y + 14.0), Align2::LEFT_CENTER, words, theme::regular(11.0), colour);
        }
        Some((words, colour)) => {
            right =
                painter.text(pos2(right, name_y), Align2::RIGHT_CENTER, words, theme::regular(10.0), colour).min.x - 2.0
        }
        None => {}
    }
    let name = widgets::shortened(painter, entrant.profile.name.as_str(), theme::bold(size), ink, right - left);
    painter.galley(pos2(left, name_y - name.size().y / 2.0), name, ink);
}

fn training(ui: &mut Ui, visit: Option<LiveDetails>, sight: &FrameState) {
    ui.heading(crate::wording::mode_texts(sight.mode()).training);
    let (best_s, is_laps) = (visit.and_then(|visit| visit.best_before_s), sight.map.is_some());
    sight.map.as_ref().map(|map| widgets::note(ui, map.info.name.as_str()));
    ui.add_space(8.0);
    let racer = sight.scene.picture.circuit().map(|picture| picture.racers[0]);
    let best_s = racer.and_then(|racer| Some(racer.best_lap?.seconds())).into_iter().chain(best_s).reduce(f64::min);
    let is_record = !is_laps && best_s.is_some_and(|best| sight.played_s > best);
    widgets::caption(ui, if is_laps { "Time" } else { "Time survived" });
    let time = racer
        .and_then(|racer| racer.finish)
        .map_or(wording::stopwatch(sight.played_s), |finish| wording::lap_time(finish.seconds()));
    ui.label(RichText::new(time).font(theme::heavy(36.0)).color(if is_record { theme::GOLD } else { theme::TEXT }));
    if !sight.own.is_empty() {
        ui.add_space(8.0);
        widgets::caption(ui, if is_laps { "Your best lap here" } else { "Personal best" });
        let best = best_s.map_or("None yet".into(), if is_laps { wording::lap_time } else { wording::stopwatch });
        ui.label(RichText::new(best).font(theme::bold(20.0)));
    }
}
