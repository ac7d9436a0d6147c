//! The title screen.

use super::Env;
use crate::app::Panel;
use crate::app::intents::Intent;
use crate::engine::Mode;
use crate::storage::ticket::RejoinTicket;
use crate::ui::theme;
use crate::ui::widgets::{button, focus_first};
use egui::{Align, Align2, Color32, Layout, Mesh, Rect, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use std::time::SystemTime;

const WIDTH: f32 = 340.0;

pub fn title(ui: &mut Ui, env: &mut Env, ticket: Option<&(RejoinTicket, SystemTime)>) {
    let screen = ui.max_rect();
    let held = ticket.and_then(|(ticket, until)| Some((ticket, until.duration_since(SystemTime::now()).ok()?)));
    let buttons_height = 318.0 + if held.is_some() { 56.0 } else { 0.0 };
    let logo_scale = ((screen.height() - buttons_height - 70.0) / 200.0).min(1.2);
    let column = Rect::from_center_size(screen.center(), vec2(520.0, 200.0 * logo_scale + 24.0 + buttons_height));
    clearing(ui, screen);

    ui.scope_builder(UiBuilder::new().max_rect(column).layout(Layout::top_down(Align::Center)), |ui| {
        crate::render::logo(ui, logo_scale);
        ui.add_space(16.0);
        let big = |icon, name: &str| button(icon, name).size(WIDTH, 48.0);
        if let Some((ticket, left)) = held {
            focus_first(env.offer(
                ui,
                big(Icon::RotateCcw, "Rejoin").primary(true),
                Intent::Join(ticket.address.clone()),
            ))
            .on_hover_text(format!("Your seat at {} is still held.", ticket.address));
            ui.ctx().request_repaint_after(left);
        }
        focus_first(env.offer(
            ui,
            big(Icon::Play, "Play against bots").primary(held.is_none()),
            Intent::PlayBots(Mode::ALL[0]),
        ));
        ui.allocate_ui_with_layout(vec2(WIDTH, 36.0), Layout::left_to_right(Align::Center), |ui| {
            let width = (WIDTH + 8.0) / (Mode::ALL.len() - 1) as f32 - 8.0;
            for &mode in &Mode::ALL[1..] {
                let name = mode.name();
                env.offer(
                    ui,
                    button(theme::mode_icon(mode), format!("{name} with bots")).size(width, 36.0),
                    Intent::PlayBots(mode),
                );
            }
        });
        env.offer(ui, big(Icon::Keyboard, "Play on this computer"), Intent::PlayLocally);
        env.offer(ui, big(Icon::Globe, "Create a new game"), Intent::Host { bind: None, port: None });
        ui.allocate_ui_with_layout(vec2(WIDTH, 48.0), Layout::left_to_right(Align::Center), |ui| {
            env.offer(ui, big(Icon::LogIn, "Join").size(WIDTH / 2.0 - 4.0, 48.0), Panel::Join);
            env.offer(ui, big(Icon::Film, "Replays").size(WIDTH / 2.0 - 4.0, 48.0), Panel::Replays);
        });
        ui.add_space(4.0);
        ui.allocate_ui_with_layout(vec2(WIDTH, 36.0), Layout::left_to_right(Align::Center), |ui| {
            env.offer(ui, button(Icon::Settings, "My settings").quiet().size(140.0, 36.0), Panel::MySettings);
            env.offer(ui, button(Icon::CircleQuestionMark, "Help").quiet().size(92.0, 36.0), Panel::Help);
            env.offer(ui, button(Icon::Power, "Quit").quiet().size(92.0, 36.0), Intent::Quit);
        });
    });
    let version = concat!("Version ", env!("CARGO_PKG_VERSION"));
    ui.painter().text(
        screen.right_bottom() - vec2(12.0, 10.0),
        Align2::RIGHT_BOTTOM,
        version,
        theme::regular(12.0),
        theme::FAINT,
    );
}

/// Fades the backdrop out behind the menu.
fn clearing(ui: &Ui, screen: Rect) {
    let mut mesh = Mesh::default();
    let dark = theme::BACKGROUND.gamma_multiply(0.93);
    for (nth, (x, colour)) in
        (0..).zip([(-470.0, Color32::TRANSPARENT), (-230.0, dark), (230.0, dark), (470.0, Color32::TRANSPARENT)])
    {
        mesh.colored_vertex(screen.center_top() + vec2(x, 0.0), colour);
        mesh.colored_vertex(screen.center_bottom() + vec2(x, 0.0), colour);
        if nth > 0 {
            mesh.add_triangle(2 * nth - 2, 2 * nth - 1, 2 * nth);
            mesh.add_triangle(2 * nth - 1, 2 * nth, 2 * nth + 1);
        }
    }
    ui.painter().add(mesh);
}
