//! Words over the field: the countdown, who won, who paused, and passing warnings.

use crate::app::visit::GameSession;
use crate::net::client::Status;
use crate::net::protocol::Stage;
use crate::render::{FrameState, Viewport, hud};
use crate::ui::theme;
use crate::ui::widgets;
use crate::ui::widgets::{banner, pill};
use egui::emath::easing;
use egui::{Align2, Area, Context, Id, Order, Rect, RichText, Ui, vec2};
use std::time::Duration;

const REFUSAL_SHOWN_FOR: Duration = Duration::from_secs(5);

pub fn over_field(ui: &Ui, lens: Viewport, visit: &GameSession, sight: &FrameState, is_lively: bool) {
    let (context, field) = (ui.ctx(), lens.rect);
    let clearing = hud::clear_spot(lens, sight);
    let top = field.center_top() + vec2(0.0, 30.0);

    match (&visit.view.stage, sight.outcome) {
        (Stage::Playing { paused_by: Some(name) }, _) => {
            banner(context, clearing, &format!("Paused by {name}"), theme::TEXT, 28.0)
        }
        _ if sight.is_paused => {
            let slowest = visit
                .view
                .players
                .values()
                .filter(|player| player.in_game)
                .filter_map(|player| Some((player.loading_percent?, player)));
            if let Some((percent, player)) = slowest.min_by_key(|&(percent, _)| percent) {
                let noun = sight.mode().info().map_kind.map(crate::wording::map_noun).unwrap_or_default();
                banner(
                    context,
                    clearing,
                    &format!("The {noun} is on its way to {}", player.profile.name),
                    theme::TEXT,
                    20.0,
                );
                widgets::paint_progress(
                    ui.painter(),
                    Rect::from_center_size(clearing + vec2(0.0, 36.0), vec2(240.0, 8.0)),
                    f32::from(percent) / 100.0,
                );
            }
        }
        (_, Some(_)) => hud::verdict(ui, lens, sight),
        _ if sight.countdown_s > -0.5 => countdown(ui, field, sight, is_lively),
        _ if sight.is_fast_forward => banner(context, top, "Only bots are left: fast-forward", theme::FAINT, 14.0),
        _ => {}
    }
}

fn countdown(ui: &Ui, field: Rect, sight: &FrameState, is_lively: bool) {
    let count = sight.countdown_s.ceil().max(0.0);
    let part = if count > 0.0 { count - sight.countdown_s } else { -sight.countdown_s * 2.0 };
    let grown = if is_lively { 0.6 + 0.4 * easing::back_out((part * 4.0).min(1.0)) } else { 1.0 };
    let (words, colour) = if count > 0.0 { (count.to_string(), theme::TEXT) } else { ("Go!".into(), theme::ACCENT) };
    if sight.header.number == 1 && count > 0.0 {
        let hint = &format!("{} · F1 for help · Esc for the menu", crate::wording::mode_texts(sight.mode()).hint);
        widgets::floating_text(
            &ui.painter_at(field),
            field.center_bottom() - vec2(0.0, 22.0),
            hint,
            theme::bold(14.0),
            theme::FAINT,
            1.0,
        );
    }
    // Above the start area, where it hides nobody, and below any players' cards.
    let centre =
        field.center_top() + vec2(0.0, (field.height() * if sight.map.is_some() { 0.25 } else { 0.08 }).max(44.0));
    widgets::floating_text(
        &ui.painter_at(field),
        centre,
        &words,
        theme::heavy(76.0),
        colour.gamma_multiply(((1.0 - part) * 3.0).min(1.0)),
        grown,
    );
}

/// The state of the link, or the last request that was refused.
pub fn toast(context: &Context, visit: &GameSession) {
    let refusal = visit.refusal.as_ref().filter(|(_, at)| at.elapsed() < REFUSAL_SHOWN_FOR);
    let (words, colour) = match refusal {
        _ if visit.status == Status::Reconnecting => {
            ("Reconnecting… Your seat is held for a minute.".to_owned(), theme::GOLD)
        }
        Some((refusal, at)) => {
            context.request_repaint_after(REFUSAL_SHOWN_FOR.saturating_sub(at.elapsed()));
            (crate::wording::refusal(refusal), theme::DANGER)
        }
        None => return,
    };
    let area = Area::new(Id::unique(("toast", &words)))
        .order(Order::Tooltip)
        .interactable(false)
        .anchor(Align2::CENTER_TOP, vec2(0.0, 60.0));
    area.show(context, |ui| pill(ui, RichText::new(words).font(theme::bold(16.0)), colour, 18.0));
}
