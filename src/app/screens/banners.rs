//! Words over the field: the countdown, who won, who paused, and passing warnings.

use crate::app::session::GameSession;
use crate::net::client::{RoomView, Status};
use crate::net::protocol::Stage;
use crate::render::{FrameState, Viewport, hud};
use crate::ui::theme;
use crate::ui::widgets::{self, banner, pill};
use crate::wording;
use egui::emath::easing;
use egui::{Align2, Area, Context, Id, Order, Pos2, Rect, RichText, Ui, vec2};
use std::time::Duration;

const REFUSAL_SHOWN_FOR: Duration = Duration::from_secs(5);
/// "Go!" stays for this long after the countdown.
const GO_SHOWN_FOR_S: f32 = 0.5;

/// Shows the one banner that matters most just now, if any.
pub fn over_field(ui: &Ui, viewport: Viewport, room: &RoomView, round: &FrameState, is_animated: bool) {
    if let Stage::Playing { paused_by: Some(name) } = &room.stage {
        banner(ui.ctx(), hud::clear_spot(viewport, round), &format!("Paused by {name}"), theme::TEXT, 28.0);
    } else if round.is_paused {
        map_progress(ui, hud::clear_spot(viewport, round), room);
    } else if round.outcome.is_some() {
        hud::verdict(ui, viewport, round);
    } else if round.countdown_s > -GO_SHOWN_FOR_S {
        countdown(ui, viewport.rect, round, is_animated);
    } else if round.is_fast_forward {
        let top = viewport.rect.center_top() + vec2(0.0, 30.0);
        banner(ui.ctx(), top, "Only bots are left: fast-forward", theme::FAINT, 14.0);
    }
}

/// Shows that the link is down, or else the last request that was refused.
pub fn toast(context: &Context, session: &GameSession) {
    let (words, colour) = match &session.last_refusal {
        _ if session.state.status == Status::Reconnecting => {
            ("Reconnecting… Your seat is held for a minute.".to_owned(), theme::GOLD)
        }
        Some((refusal, came_at)) if came_at.elapsed() < REFUSAL_SHOWN_FOR => {
            context.request_repaint_after(REFUSAL_SHOWN_FOR.saturating_sub(came_at.elapsed()));
            (wording::refusal(refusal), theme::DANGER)
        }
        _ => return,
    };
    Area::new(Id::unique(("toast", &words)))
        .order(Order::Tooltip)
        .interactable(false)
        .anchor(Align2::CENTER_TOP, vec2(0.0, 60.0))
        .show(context, |ui| pill(ui, RichText::new(words).font(theme::bold(16.0)), colour, 18.0));
}

/// A round waits while a player lacks its map. This names the one who has least of it.
fn map_progress(ui: &Ui, centre: Pos2, room: &RoomView) {
    let playing = room.players.values().filter(|player| player.in_game);
    let loading = playing.filter_map(|player| Some((player.loading_percent?, player)));
    let Some((percent, player)) = loading.min_by_key(|&(percent, _)| percent) else { return };
    let Some(kind) = room.rules.mode.info().map_kind else { return };
    let words = format!("The {} is on its way to {}", wording::map_noun(kind), player.profile.name);
    banner(ui.ctx(), centre, &words, theme::TEXT, 20.0);
    let bar = Rect::from_center_size(centre + vec2(0.0, 36.0), vec2(240.0, 8.0));
    widgets::paint_progress(ui.painter(), bar, f32::from(percent) / 100.0);
}

fn countdown(ui: &Ui, field: Rect, round: &FrameState, is_animated: bool) {
    let painter = ui.painter_at(field);
    let number = round.countdown_s.ceil().max(0.0);
    let is_counting = number > 0.0;
    if is_counting && round.header.number == 1 {
        let hint = format!("{} · F1 for help · Esc for the menu", wording::mode_texts(round.mode()).hint);
        widgets::floating_text(
            &painter,
            field.center_bottom() - vec2(0.0, 22.0),
            &hint,
            theme::bold(14.0),
            theme::FAINT,
            1.0,
        );
    }

    let (words, colour) = if is_counting { (number.to_string(), theme::TEXT) } else { ("Go!".into(), theme::ACCENT) };
    // How far these words are through their time on the screen, from 0 to 1.
    let progress = if is_counting { number - round.countdown_s } else { -round.countdown_s / GO_SHOWN_FOR_S };
    let scale = if is_animated { 0.6 + 0.4 * easing::back_out((progress * 4.0).min(1.0)) } else { 1.0 };
    let opacity = ((1.0 - progress) * 3.0).min(1.0);
    // The words go above the start area, where they hide nobody, and below the players' cards on a map.
    let has_cards = !round.mode().info().shows_whole_field;
    let depth = (field.height() * if has_cards { 0.25 } else { 0.08 }).max(44.0);
    let centre = field.center_top() + vec2(0.0, depth);
    widgets::floating_text(&painter, centre, &words, theme::heavy(76.0), colour.gamma_multiply(opacity), scale);
}
