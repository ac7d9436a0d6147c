//! The gamemaster's Request popups. They never take the focus, so steering goes on.

use super::Env;
use crate::app::visit::GameSession;
use crate::net::protocol::{GamemasterRequest, PlayerId};
use crate::render::{WormStyle, sprites};
use crate::ui::theme;
use crate::ui::widgets::{self, button};
use egui::{Align2, Context, Id, Key, RichText, Sense, vec2};
use lucide_icons::Icon;

const WIDTH: f32 = 212.0;
/// More would cover the scores.
const SHOWN_MAX: usize = 3;

pub fn requests(context: &Context, env: &mut Env, visit: &GameSession) {
    let screen = context.content_rect().shrink(10.0);
    // Upward from the bottom right, where they hide the log rather than the field or a button.
    let mut corner = screen.right_bottom() - vec2(0.0, 96.0);
    for (nth, applicant) in visit.view.door.applicants.iter().take(SHOWN_MAX).enumerate() {
        let window =
            egui::Window::new("Request").id(Id::unique(("request", applicant.id))).title_bar(false).resizable(false);
        let frame = egui::Frame::window(&context.global_style()).inner_margin(12).stroke((1.5, theme::GOLD));
        let shown = window.frame(frame).order(egui::Order::Tooltip).pivot(Align2::RIGHT_BOTTOM).fixed_pos(corner).show(
            context,
            |ui| {
                ui.set_width(WIDTH);
                ui.spacing_mut().item_spacing = vec2(6.0, 4.0);
                ui.spacing_mut().interact_size.y = 20.0;
                ui.label(RichText::new("Request").font(theme::heavy(16.0)).color(theme::GOLD));
                for profile in applicant.players.profiles() {
                    ui.horizontal(|ui| {
                        let (token, _) = ui.allocate_exact_size(vec2(36.0, 18.0), Sense::hover());
                        sprites::token(ui.painter(), token, WormStyle::of(PlayerId(0), profile.colour, false), true);
                        ui.add(
                            egui::Label::new(RichText::new(profile.name.as_str()).font(theme::bold(15.0))).truncate(),
                        );
                    });
                }
                widgets::note(
                    ui,
                    applicant.address.map_or("wants to join".into(), |address| format!("wants to join from {address}")),
                );
                ui.horizontal(|ui| {
                    for (accept, icon, name, key) in
                        [(true, Icon::Check, "Accept", Key::F5), (false, Icon::X, "Refuse", Key::F6)]
                    {
                        let is_clicked =
                            ui.add(button(icon, name).primary(accept).size(WIDTH / 2.0 - 3.0, 32.0)).clicked();
                        if is_clicked || (nth == 0 && widgets::pressed(context, key)) {
                            env.intend(GamemasterRequest::Decide { applicant: applicant.id, accept });
                        }
                    }
                });
                if nth == 0 {
                    let waiting = if visit.view.door.applicants.len() > 1 {
                        format!(" · {} waiting", visit.view.door.applicants.len())
                    } else {
                        String::new()
                    };
                    ui.label(RichText::new(format!("F5 accepts, F6 refuses{waiting}")).size(11.5).color(theme::FAINT));
                }
            },
        );
        let height = shown.map_or(0.0, |shown| shown.response.rect.height()) + 8.0;
        // Those that do not fit wait their turn.
        if corner.y - 2.0 * height < screen.min.y {
            break;
        }
        corner.y -= height;
    }
}
