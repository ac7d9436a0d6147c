//! The maps in Game settings: a preview of each, and the order that they are played in.

use super::ScreenEnv;
use crate::app::intent::Intent;
use crate::app::session::{GameSession, Place};
use crate::map::MapInfo;
use crate::net::client::{MapStatus, RoomView};
use crate::net::protocol::{MAPS_CHOSEN_MAX, PLAYLIST_MAX};
use crate::render::sprites;
use crate::storage;
use crate::text::Name;
use crate::ui::theme;
use crate::ui::widgets::{self, button};
use crate::wording;
use egui::accesskit::Role;
use egui::{Align2, Color32, Rect, Response, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2};
use lucide_icons::Icon;

const COLUMNS: f32 = 4.0;
const GAP: f32 = 6.0;
const FAULTS_SHOWN_MAX: usize = 8;

/// Shows nothing in a mode that has no maps.
pub fn map_picker(ui: &mut Ui, env: &mut ScreenEnv, session: &GameSession, is_editable: bool) {
    let room = session.room();
    let Some(kind) = room.rules.mode.info().map_kind else { return };
    let hint = match (is_editable, room.players.len()) {
        (false, _) => "in this order",
        (true, 1) => "click the one to play",
        (true, _) => "click to add or drop",
    };
    widgets::caption(ui, &format!("{}s · {hint}", wording::map_noun(kind)));

    let mut faults = Vec::new();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);
        let width = ((ui.available_width() - (COLUMNS - 1.0) * GAP - 1.0) / COLUMNS).floor();
        let shown_maps = if is_editable { &*room.catalogue } else { &room.playlist };
        for info in shown_maps {
            let card = MapCard {
                info,
                status: session.state.maps.get(&info.id).unwrap_or(&MapStatus::NotWanted),
                turn: room.playlist.iter().position(|chosen| chosen == info),
                is_editable,
            };
            if card.show(ui, env, width).clicked() {
                env.emit(Intent::SetMaps(choice_after_click(room, info, &env.settings.maps)));
            }
            match card.status {
                // Asking for the first map now has it painted by the time that the game starts.
                MapStatus::Ready(map) if card.turn == Some(0) && session.place() != Place::Round => {
                    env.map_textures.whole_map(ui.ctx(), map);
                }
                MapStatus::Failed(reason) => {
                    faults.push(format!("\u{201c}{}\u{201d} cannot be played here. {reason}", info.name))
                }
                _ => {}
            }
        }
    });

    let own_map_faults = session.server.iter().flat_map(|server| &server.map_faults);
    for fault in faults.iter().chain(own_map_faults).take(FAULTS_SHOWN_MAX) {
        widgets::problem(ui, fault);
    }
    if is_editable && session.server.is_some() {
        ui.horizontal(|ui| own_maps_row(ui, env));
    }
}

/// The chosen maps of all modes, once `clicked` has been added or dropped. `chosen_before` are those in the settings.
fn choice_after_click(room: &RoomView, clicked: &MapInfo, chosen_before: &[Name]) -> Vec<Name> {
    let was_chosen = room.playlist.contains(clicked);
    let mut playlist: Vec<&MapInfo> = room.playlist.iter().filter(|&chosen| chosen != clicked).collect();
    // Someone who is alone plays only the first map, and the last map cannot be dropped.
    if room.players.len() == 1 || playlist.is_empty() {
        playlist.insert(0, clicked);
    } else if !was_chosen && playlist.len() < PLAYLIST_MAX {
        playlist.push(clicked);
    }
    let of_other_modes = chosen_before.iter().filter(|name| room.catalogue.iter().all(|info| info.name != **name));
    playlist.into_iter().map(|info| &info.name).chain(of_other_modes).take(MAPS_CHOSEN_MAX).cloned().collect()
}

fn own_maps_row(ui: &mut Ui, env: &mut ScreenEnv) {
    let folder = storage::maps_folder(env.config_dir).display().to_string();
    widgets::note(ui, "Your own");
    let copy = button(Icon::Copy, "Copy the folder's path").quiet().size(0.0, 26.0);
    if ui.add(copy).on_hover_text(&folder).clicked() {
        ui.ctx().copy_text(folder);
    }
    env.add(ui, button(Icon::RotateCcw, "Look again").quiet().size(0.0, 26.0), Intent::ReloadMaps);
}

/// One map's preview and name.
struct MapCard<'a> {
    info: &'a MapInfo,
    status: &'a MapStatus,
    /// The map's place in the playlist, if it is chosen.
    turn: Option<usize>,
    is_editable: bool,
}

impl MapCard<'_> {
    fn show(&self, ui: &mut Ui, env: &ScreenEnv, width: f32) -> Response {
        let (sense, role) =
            if self.is_editable { (Sense::click(), Role::Button) } else { (Sense::hover(), Role::Label) };
        let (rect, response) = ui.allocate_exact_size(vec2(width, width * 0.62 + 22.0), sense);
        response.widget_info(|| WidgetInfo::labeled(role, true, self.accessible_name()));
        if !ui.is_rect_visible(rect) {
            return response;
        }

        let painter = ui.painter();
        let fill = if response.hovered() && self.is_editable { theme::HOVERED } else { theme::RAISED };
        painter.rect_filled(rect, theme::ROUNDING, fill);
        self.paint_preview(ui, env, rect.with_max_y(rect.max.y - 20.0).shrink(3.0));
        let name_colour = if self.turn.is_some() { theme::TEXT } else { theme::FAINT };
        let name = widgets::shortened(painter, self.info.name.as_str(), theme::bold(13.0), name_colour, width - 8.0);
        painter.galley(rect.center_bottom() - vec2(name.size().x / 2.0, 20.0), name, theme::TEXT);
        if let Some(turn) = self.turn {
            let badge = rect.min + Vec2::splat(13.0);
            painter.rect_stroke(rect, theme::ROUNDING, Stroke::new(2.0, theme::ACCENT), StrokeKind::Inside);
            painter.circle_filled(badge, 10.0, theme::ACCENT);
            painter.text(badge, Align2::CENTER_CENTER, turn + 1, theme::heavy(12.5), theme::ON_ACCENT);
        }
        match &self.info.about {
            Some(about) => response.on_hover_text(about.as_str()),
            None => response,
        }
    }

    fn accessible_name(&self) -> String {
        match self.turn {
            Some(turn) => format!("{}, played {}", self.info.name, wording::ordinal(turn as u32 + 1)),
            None => format!("{}, not chosen", self.info.name),
        }
    }

    fn paint_preview(&self, ui: &Ui, env: &ScreenEnv, area: Rect) {
        let painter = ui.painter();
        let paint_icon = |icon: Icon| {
            painter.text(area.center(), Align2::CENTER_CENTER, icon.unicode(), theme::icons(24.0), theme::FAINT);
        };
        match self.status {
            MapStatus::Ready(map) => {
                let Some(thumbnail) = env.map_textures.thumbnail(ui.ctx(), map) else { return };
                let size = thumbnail.resolution_vec2() * (area.size() / thumbnail.resolution_vec2()).min_elem();
                let tint = Color32::WHITE.gamma_multiply(if self.turn.is_some() { 1.0 } else { 0.45 });
                painter.image(
                    thumbnail.id(),
                    Rect::from_center_size(area.center(), size),
                    sprites::WHOLE_TEXTURE,
                    tint,
                );
            }
            MapStatus::Coming(share) => {
                widgets::paint_progress(
                    painter,
                    Rect::from_center_size(area.center(), vec2(area.width() - 18.0, 8.0)),
                    *share,
                );
            }
            MapStatus::NotWanted => paint_icon(Icon::Download),
            MapStatus::Failed(_) => paint_icon(Icon::TriangleAlert),
        }
    }
}
