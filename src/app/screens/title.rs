//! The title screen.

use super::ScreenEnv;
use crate::app::intent::{DialogKind, Intent};
use crate::engine::Mode;
use crate::render;
use crate::storage::HeldSeat;
use crate::ui::theme;
use crate::ui::widgets::{button, focus_first};
use egui::{Align, Align2, Color32, Layout, Mesh, Rect, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use std::time::SystemTime;

const MENU_WIDTH: f32 = 340.0;
const MENU_HEIGHT: f32 = 318.0;
const REJOIN_BUTTON_HEIGHT: f32 = 56.0;
const LOGO_HEIGHT: f32 = 200.0;

/// The logo and the main menu.
#[derive(Default)]
pub struct TitleScreen {
    /// A seat that a crashed copy of the game left on a server.
    pub held_seat: Option<HeldSeat>,
}

impl TitleScreen {
    pub fn show(&self, ui: &mut Ui, env: &mut ScreenEnv) {
        let screen = ui.max_rect();
        let held_seat = self.held_seat.as_ref().filter(|seat| seat.until > SystemTime::now());
        let menu_height = MENU_HEIGHT + if held_seat.is_some() { REJOIN_BUTTON_HEIGHT } else { 0.0 };
        let logo_scale = ((screen.height() - menu_height - 70.0) / LOGO_HEIGHT).min(1.2);
        let column =
            Rect::from_center_size(screen.center(), vec2(520.0, LOGO_HEIGHT * logo_scale + 24.0 + menu_height));

        darken_behind_menu(ui, screen);
        ui.scope_builder(UiBuilder::new().max_rect(column).layout(Layout::top_down(Align::Center)), |ui| {
            render::logo(ui, logo_scale);
            ui.add_space(16.0);
            menu(ui, env, held_seat);
        });
        let version = concat!("Version ", env!("CARGO_PKG_VERSION"));
        let corner = screen.right_bottom() - vec2(12.0, 10.0);
        ui.painter().text(corner, Align2::RIGHT_BOTTOM, version, theme::regular(12.0), theme::FAINT);
    }
}

fn menu(ui: &mut Ui, env: &mut ScreenEnv, held_seat: Option<&HeldSeat>) {
    let big = |icon, name: &str| button(icon, name).size(MENU_WIDTH, 48.0);
    let row = Layout::left_to_right(Align::Center);
    if let Some(HeldSeat { ticket, until }) = held_seat {
        let rejoin = env.add(ui, big(Icon::RotateCcw, "Rejoin").primary(true), Intent::Join(ticket.address.clone()));
        focus_first(rejoin).on_hover_text(format!("Your seat at {} is still held.", ticket.address));
        ui.ctx().request_repaint_after(until.duration_since(SystemTime::now()).unwrap_or_default());
    }

    let (&first_mode, other_modes) = Mode::ALL.split_first().expect("there are modes");
    let play = big(Icon::Play, "Play against bots").primary(held_seat.is_none());
    focus_first(env.add(ui, play, Intent::PlayBots(first_mode)));
    ui.allocate_ui_with_layout(vec2(MENU_WIDTH, 36.0), row, |ui| {
        let width = (MENU_WIDTH + 8.0) / other_modes.len() as f32 - 8.0;
        for &mode in other_modes {
            let play = button(theme::mode_icon(mode), format!("{} with bots", mode.name())).size(width, 36.0);
            env.add(ui, play, Intent::PlayBots(mode));
        }
    });

    env.add(ui, big(Icon::Keyboard, "Play on this computer"), Intent::PlayLocally);
    env.add(ui, big(Icon::Globe, "Create a new game"), Intent::Host { bind: None, port: None });
    ui.allocate_ui_with_layout(vec2(MENU_WIDTH, 48.0), row, |ui| {
        let half_width = MENU_WIDTH / 2.0 - 4.0;
        env.add(ui, button(Icon::LogIn, "Join").size(half_width, 48.0), DialogKind::Join);
        env.add(ui, button(Icon::Film, "Replays").size(half_width, 48.0), DialogKind::Replays);
    });
    ui.add_space(4.0);
    ui.allocate_ui_with_layout(vec2(MENU_WIDTH, 36.0), row, |ui| {
        env.add(ui, button(Icon::Settings, "My settings").quiet().size(140.0, 36.0), DialogKind::MySettings);
        env.add(ui, button(Icon::CircleQuestionMark, "Help").quiet().size(92.0, 36.0), DialogKind::Help);
        env.add(ui, button(Icon::Power, "Quit").quiet().size(92.0, 36.0), Intent::Quit);
    });
}

/// Paints a dark band down the middle of the screen, which fades out to both sides.
fn darken_behind_menu(ui: &Ui, screen: Rect) {
    let dark = theme::BACKGROUND.gamma_multiply(0.93);
    let stops = [(-470.0, Color32::TRANSPARENT), (-230.0, dark), (230.0, dark), (470.0, Color32::TRANSPARENT)];
    let mut mesh = Mesh::default();
    for (index, (x, colour)) in (0..).zip(stops) {
        mesh.colored_vertex(screen.center_top() + vec2(x, 0.0), colour);
        mesh.colored_vertex(screen.center_bottom() + vec2(x, 0.0), colour);
        if index > 0 {
            mesh.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
            mesh.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
        }
    }
    ui.painter().add(mesh);
}
