//! The game's goal and its ranked scores, in the panel beside the field.

use super::training_panel;
use crate::engine::{Goal, WormId};
use crate::net::protocol::{PlayerId, PlayerInfo};
use crate::render::frame::FrameState;
use crate::render::paint::sprites;
use crate::ui::{theme, widgets};
use crate::wording;
use egui::accesskit::Role;
use egui::{Align2, Color32, Id, Rect, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// How long a row takes to slide to its new rank, and a bar to its new length.
const SLIDE_S: f32 = 0.3;
const PINNED_ROWS_MAX: usize = 4;

/// What the scoreboard of a live game shows beyond the round itself.
#[derive(Clone, Copy)]
pub struct LiveDetails<'a> {
    /// The room's players, to mark those who have left or are reconnecting.
    pub players: &'a BTreeMap<PlayerId, PlayerInfo>,
    /// The personal best from before this round, for training and time trials.
    pub best_before_s: Option<f64>,
}

/// Shows the scores, or in training the time, and returns the worm whose row was clicked. A replay has no `live`.
pub fn scoreboard(ui: &mut Ui, live: Option<LiveDetails>, state: &FrameState, is_animated: bool) -> Option<WormId> {
    ui.spacing_mut().item_spacing.y = 2.0;
    // Where others can drop in, even a lone player has a score.
    if state.header.setup.is_training() && !state.mode().info().takes_drop_ins {
        training_panel::show(ui, state, live.and_then(|live| live.best_before_s));
        return None;
    }
    ui.heading(title(state));
    match &state.header.map {
        Some(map) => widgets::note(ui, format!("{} · {}", map.name, goal_text(state))),
        None => widgets::note(ui, goal_text(state)),
    };
    ui.add_space(8.0);
    ScoreList { state, live, slide_s: if is_animated { SLIDE_S } else { 0.0 } }.show(ui)
}

fn title(state: &FrameState) -> String {
    if state.mode().info().is_one_long_round {
        return state.mode().name().into();
    }
    let round = wording::mode_texts(state.mode()).round;
    let number = state.header.number;
    match state.header.goal {
        Goal::Rounds(1) => format!("{round} 1"),
        Goal::Rounds(rounds) => format!("{round} {number} of {rounds}"),
        Goal::Points(_) | Goal::Kills(_) => format!("{round} {number}"),
    }
}

fn goal_text(state: &FrameState) -> String {
    let texts = wording::mode_texts(state.mode());
    match (target_score(state.header.goal), state.header.goal) {
        (Some(target), _) => format!("First to {}", wording::counted(target, texts.score_noun)),
        (None, Goal::Rounds(1)) => format!("One {} decides", texts.round.to_lowercase()),
        (None, _) => format!("The most {}s win", texts.score_noun),
    }
}

/// The score that wins the game, if reaching one does.
fn target_score(goal: Goal) -> Option<u32> {
    match goal {
        Goal::Points(target) | Goal::Kills(target @ 1..) => Some(target),
        Goal::Kills(0) | Goal::Rounds(_) => None,
    }
}

/// The list with a row for each worm.
struct ScoreList<'a> {
    state: &'a FrameState,
    live: Option<LiveDetails<'a>>,
    slide_s: f32,
}

/// The small text beside or under a name.
struct RowRemark {
    text: String,
    colour: Color32,
}

impl ScoreList<'_> {
    /// Returns the worm whose row was clicked.
    fn show(&self, ui: &mut Ui) -> Option<WormId> {
        let ranking = self.ranking();
        let row_height = (ui.available_height() / ranking.len() as f32).clamp(22.0, 42.0).floor();
        // Our own worms are pinned above a long list while they are too far down to be seen in it.
        let rows_in_view = (ui.available_height() / row_height) as usize;
        let hidden_own = ranking.iter().skip(rows_in_view).filter(|&&worm| self.state.is_own(worm));
        for &worm in hidden_own.take(PINNED_ROWS_MAX) {
            let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), row_height + 6.0), Sense::hover());
            self.paint_row(ui, rect.with_max_y(rect.max.y - 6.0), worm);
        }
        let scroll_area = ScrollArea::vertical().id_salt("scores").auto_shrink(false);
        scroll_area.show(ui, |ui| self.show_rows(ui, &ranking, row_height)).inner
    }

    fn ranking(&self) -> Vec<WormId> {
        let state = self.state;
        let mut ranking: Vec<WormId> = state.header.latest_worms().map(|(worm, _)| worm).collect();
        ranking.sort_by_key(|&worm| {
            let place = state.scene.picture.places().map(|places| places[worm.index()]);
            (place, Reverse(state.score(worm)), state.header.setup.sides[worm.index()])
        });
        ranking
    }

    fn show_rows(&self, ui: &mut Ui, ranking: &[WormId], row_height: f32) -> Option<WormId> {
        let state = self.state;
        let list_size = vec2(ui.available_width(), row_height * ranking.len() as f32);
        let (list, _) = ui.allocate_exact_size(list_size, Sense::hover());
        let mut clicked = None;
        for (rank, &worm) in ranking.iter().enumerate() {
            let id = Id::unique(("rank", state.header.entrants[worm.index()].player));
            let shown_rank = ui.ctx().animate_value_with_time(id, rank as f32, self.slide_s);
            let rect =
                Rect::from_min_size(list.min + vec2(0.0, shown_rank * row_height), vec2(list.width(), row_height));
            if !ui.is_rect_visible(rect) {
                continue;
            }
            self.paint_row(ui, rect, worm);
            let response = ui.interact(rect, id, Sense::CLICK);
            response.widget_info(|| {
                let score = wording::counted(state.score(worm), wording::mode_texts(state.mode()).score_noun);
                WidgetInfo::labeled(Role::Label, true, format!("{}: {score}", state.profile(worm).name))
            });
            if response.clicked() {
                clicked = Some(worm);
            }
        }
        clicked
    }

    fn paint_row(&self, ui: &Ui, rect: Rect, worm: WormId) {
        let state = self.state;
        let painter = ui.painter();
        let body = &state.head(worm).body;
        let has_two_lines = rect.height() >= 32.0;
        let rect = rect.shrink2(vec2(0.0, 1.5));
        painter.rect_filled(rect, 6, if state.is_own(worm) { theme::RAISED } else { theme::WELL });
        self.paint_progress(ui, rect, worm);
        let token_size = vec2(if has_two_lines { 36.0 } else { 26.0 }, 16.0);
        let token = Rect::from_min_size(rect.left_center() + vec2(5.0, -8.0), token_size);
        sprites::token(painter, token, state.style(worm), body.alive);

        // The texts at the right end go from right to left, and the name gets the space that is left.
        let colour = if body.alive { theme::TEXT } else { theme::FAINT };
        let font_size = if has_two_lines { 14.5 } else { 12.5 };
        let text_ending_at = |right: f32, text: String, font, colour| {
            painter.text(pos2(right, rect.center().y), Align2::RIGHT_CENTER, text, font, colour).left()
        };
        let score = state.score(worm).to_string();
        let mut right = text_ending_at(rect.right() - 8.0, score, theme::heavy(font_size + 3.0), colour) - 5.0;
        // One long round's points are the whole score, and need no mention of their own.
        if body.points > 0 && !state.mode().info().is_one_long_round {
            right = text_ending_at(right, format!("+{}", body.points), theme::bold(11.5), theme::ACCENT) - 4.0;
        }
        let left = rect.min.x + token_size.x + 12.0;
        let mut name_y = rect.center().y;
        match self.remark(worm, has_two_lines) {
            Some(RowRemark { text, colour }) if has_two_lines => {
                name_y -= 6.0;
                painter.text(pos2(left, name_y + 14.0), Align2::LEFT_CENTER, text, theme::regular(11.0), colour);
            }
            Some(RowRemark { text, colour }) => right = text_ending_at(right, text, theme::regular(10.0), colour) - 2.0,
            None => {}
        }
        let name = state.profile(worm).name.as_str();
        let name = widgets::shortened(painter, name, theme::bold(font_size), colour, right - left);
        painter.galley(pos2(left, name_y - name.size().y / 2.0), name, colour);
    }

    /// Paints a bar along the foot of `row`, which shows how near the worm is to the target score.
    fn paint_progress(&self, ui: &Ui, row: Rect, worm: WormId) {
        let state = self.state;
        let Some(target) = target_score(state.header.goal) else { return };
        let share = (state.score(worm) as f32 / target.max(1) as f32).min(1.0);
        let id = Id::unique(("share", state.header.entrants[worm.index()].player));
        let share = ui.ctx().animate_value_with_time(id, share, self.slide_s);
        let bar = Rect::from_min_size(row.left_bottom() + vec2(4.0, -3.0), vec2((row.width() - 8.0) * share, 2.0));
        ui.painter().rect_filled(bar, 1, state.colour(worm));
    }

    /// Says that the worm's player is away, or else, if there is a line for it, the worm's team or place.
    fn remark(&self, worm: WormId, has_two_lines: bool) -> Option<RowRemark> {
        if let Some(live) = self.live {
            let entrant = &self.state.header.entrants[worm.index()];
            let Some(player) = live.players.get(&entrant.player).filter(|player| player.driver == entrant.driver)
            else {
                return Some(RowRemark { text: "Left".into(), colour: theme::FAINT });
            };
            if player.reconnecting {
                return Some(RowRemark { text: "Reconnecting".into(), colour: theme::GOLD });
            }
        }
        if !has_two_lines {
            return None;
        }
        Some(RowRemark { text: team_or_place(self.state, worm)?, colour: theme::FAINT })
    }
}

fn team_or_place(state: &FrameState, worm: WormId) -> Option<String> {
    let texts = wording::mode_texts(state.mode());
    if state.rules().teams == 0 {
        let place = state.scene.picture.places()?[worm.index()];
        return Some(format!("{} in this {}", wording::ordinal(place), texts.round.to_lowercase()));
    }
    let team = state.header.name_of(state.header.setup.sides[worm.index()]);
    match state.scene.picture.own_points(worm) {
        Some(points) => Some(format!("{team} · {}", wording::counted(points, texts.score_noun))),
        None => Some(team),
    }
}
