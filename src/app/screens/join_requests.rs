//! The gamemaster's Request popups. They never take the focus, so steering goes on.

use super::ScreenEnv;
use crate::app::session::GameSession;
use crate::net::protocol::{Applicant, GamemasterRequest, PlayerId};
use crate::render::{WormStyle, sprites};
use crate::ui::theme;
use crate::ui::widgets::{self, button};
use egui::{Align2, Context, Frame, Id, Key, Label, Order, RichText, Sense, Ui, Window, vec2};
use lucide_icons::Icon;

const WIDTH: f32 = 212.0;
/// More popups would cover the scores.
const SHOWN_MAX: usize = 3;

/// The popups stack upward from the bottom right, where they hide the log rather than the field or a button.
pub fn join_requests(context: &Context, env: &mut ScreenEnv, session: &GameSession) {
    let applicants = &session.room().access.applicants;
    let screen = context.content_rect().shrink(10.0);
    let mut corner = screen.right_bottom() - vec2(0.0, 96.0);
    for (index, applicant) in applicants.iter().take(SHOWN_MAX).enumerate() {
        let frame = Frame::window(&context.global_style()).inner_margin(12).stroke((1.5, theme::GOLD));
        let window = Window::new("Request")
            .id(Id::unique(("request", applicant.id)))
            .title_bar(false)
            .resizable(false)
            .frame(frame)
            .order(Order::Tooltip)
            .pivot(Align2::RIGHT_BOTTOM)
            .fixed_pos(corner);
        let shown = window.show(context, |ui| {
            let has_shortcuts = index == 0;
            request(ui, env, applicant, has_shortcuts);
            if has_shortcuts {
                shortcut_hint(ui, applicants.len());
            }
        });
        let height = shown.map_or(0.0, |shown| shown.response.rect.height()) + 8.0;
        // Those that do not fit wait their turn.
        if corner.y - 2.0 * height < screen.min.y {
            break;
        }
        corner.y -= height;
    }
}

fn request(ui: &mut Ui, env: &mut ScreenEnv, applicant: &Applicant, has_shortcuts: bool) {
    ui.set_width(WIDTH);
    ui.spacing_mut().item_spacing = vec2(6.0, 4.0);
    ui.spacing_mut().interact_size.y = 20.0;
    ui.label(RichText::new("Request").font(theme::heavy(16.0)).color(theme::GOLD));
    for profile in applicant.players.profiles() {
        ui.horizontal(|ui| {
            let (worm_area, _) = ui.allocate_exact_size(vec2(36.0, 18.0), Sense::hover());
            sprites::token(ui.painter(), worm_area, WormStyle::of(PlayerId(0), profile.colour, false), true);
            ui.add(Label::new(RichText::new(profile.name.as_str()).font(theme::bold(15.0))).truncate());
        });
    }
    match &applicant.address {
        Some(address) => widgets::note(ui, format!("wants to join from {address}")),
        None => widgets::note(ui, "wants to join"),
    };
    ui.horizontal(|ui| {
        for (accept, icon, name, key) in [(true, Icon::Check, "Accept", Key::F5), (false, Icon::X, "Refuse", Key::F6)] {
            let is_clicked = ui.add(button(icon, name).primary(accept).size(WIDTH / 2.0 - 3.0, 32.0)).clicked();
            if is_clicked || (has_shortcuts && widgets::pressed(ui.ctx(), key)) {
                env.emit(GamemasterRequest::Decide { applicant: applicant.id, accept });
            }
        }
    });
}

fn shortcut_hint(ui: &mut Ui, waiting_count: usize) {
    let hint = match waiting_count {
        1 => "F5 accepts, F6 refuses".to_owned(),
        count => format!("F5 accepts, F6 refuses · {count} waiting"),
    };
    ui.label(RichText::new(hint).size(11.5).color(theme::FAINT));
}
