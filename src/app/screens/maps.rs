//! The maps in Game settings: a preview of each, and the order that they are played in.

use super::Env;
use crate::app::intents::Intent;
use crate::app::visit::GameSession;
use crate::map::MapInfo;
use crate::net::client::MapStatus;
use crate::net::protocol::MAPS_CHOSEN_MAX;
use crate::net::protocol::PLAYLIST_MAX;
use crate::render::sprites;
use crate::ui::theme;
use crate::ui::widgets::{self, button};
use crate::wording;
use egui::accesskit::Role;
use egui::{Align2, Color32, Rect, Response, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2};
use lucide_icons::Icon;

pub fn maps(ui: &mut Ui, env: &mut Env, visit: &GameSession, is_editable: bool) {
    let (view, Some(noun)) = (&visit.view, visit.view.rules.mode.info().map_kind.map(crate::wording::map_noun)) else {
        return;
    };
    let is_alone = view.players.len() == 1;
    widgets::caption(
        ui,
        &format!(
            "{noun}s · {}",
            if !is_editable {
                "in this order"
            } else if is_alone {
                "click the one to play"
            } else {
                "click to add or drop"
            }
        ),
    );
    let mut failures = Vec::new();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(6.0, 6.0);
        let width = ((ui.available_width() - 3.0 * 6.0 - 1.0) / 4.0).floor();
        for info in if is_editable { &*view.catalogue } else { &view.playlist } {
            let (status, turn) = (
                visit.state.maps.get(&info.id).cloned().unwrap_or(MapStatus::NotWanted),
                view.playlist.iter().position(|chosen| chosen == info),
            );
            if card(ui, env, width, info, &status, turn, is_editable).clicked() {
                let mut chosen: Vec<&MapInfo> = view.playlist.iter().filter(|&chosen| chosen != info).collect();
                match turn {
                    _ if is_alone || chosen.is_empty() => chosen.insert(0, info),
                    None if chosen.len() < PLAYLIST_MAX => chosen.push(info),
                    _ => {}
                }
                // Those of other modes stay chosen.
                let others =
                    env.settings.maps.iter().filter(|name| view.catalogue.iter().all(|info| info.name != **name));
                let names = chosen.into_iter().map(|info| &info.name).chain(others).take(MAPS_CHOSEN_MAX);
                env.intend(Intent::SetMaps(names.cloned().collect()));
            }
            // So that it is painted by the time the game starts.
            if let (MapStatus::Ready(map), Some(0), false) = (&status, turn, visit.is_in_round()) {
                env.gallery.whole_map(ui.ctx(), map);
            }
            if let MapStatus::Failed(why) = status {
                failures.push(format!("\u{201c}{}\u{201d} cannot be played here. {why}", info.name));
            }
        }
    });
    let faults = visit.hosting.iter().flat_map(|hosting| &hosting.map_faults);
    failures.iter().chain(faults).take(8).for_each(|failure| _ = widgets::problem(ui, failure));
    if is_editable && visit.hosting.is_some() {
        ui.horizontal(|ui| {
            let folder = crate::storage::maps_folder(&env.folder).display().to_string();
            widgets::note(ui, "Your own");
            if ui
                .add(button(Icon::Copy, "Copy the folder's path").quiet().size(0.0, 26.0))
                .on_hover_text(&folder)
                .clicked()
            {
                ui.ctx().copy_text(folder);
            }
            env.offer(ui, button(Icon::RotateCcw, "Look again").quiet().size(0.0, 26.0), Intent::LoadMaps);
        });
    }
}

fn card(
    ui: &mut Ui,
    env: &Env,
    width: f32,
    info: &MapInfo,
    status: &MapStatus,
    turn: Option<usize>,
    is_editable: bool,
) -> Response {
    let (rect, response) = ui.allocate_exact_size(
        vec2(width, width * 0.62 + 22.0),
        if is_editable { Sense::click() } else { Sense::hover() },
    );
    let label = || {
        turn.map_or(format!("{}, not chosen", info.name), |turn| {
            format!("{}, played {}", info.name, wording::ordinal(turn as u32 + 1))
        })
    };
    response.widget_info(|| WidgetInfo::labeled(if is_editable { Role::Button } else { Role::Label }, true, label()));
    if !ui.is_rect_visible(rect) {
        return response;
    }
    let (painter, picture) = (ui.painter(), rect.with_max_y(rect.max.y - 20.0).shrink(3.0));
    painter.rect_filled(
        rect,
        theme::ROUNDING,
        if response.hovered() && is_editable { theme::HOVERED } else { theme::RAISED },
    );
    match status {
        MapStatus::Ready(map) => {
            if let Some(thumbnail) = env.gallery.thumbnail(ui.ctx(), map) {
                let size = thumbnail.resolution_vec2() * (picture.size() / thumbnail.resolution_vec2()).min_elem();
                let tint = Color32::WHITE.gamma_multiply(if turn.is_some() { 1.0 } else { 0.45 });
                painter.image(
                    thumbnail.id(),
                    Rect::from_center_size(picture.center(), size),
                    sprites::WHOLE_TEXTURE,
                    tint,
                );
            }
        }
        MapStatus::Coming(share) => {
            widgets::paint_progress(painter, Rect::from_center_size(picture.center(), vec2(width - 24.0, 8.0)), *share)
        }
        MapStatus::Failed(_) | MapStatus::NotWanted => {
            let icon = if *status == MapStatus::NotWanted { Icon::Download } else { Icon::TriangleAlert };
            painter.text(picture.center(), Align2::CENTER_CENTER, icon.unicode(), theme::icons(24.0), theme::FAINT);
        }
    }
    let name = widgets::shortened(
        painter,
        info.name.as_str(),
        theme::bold(13.0),
        if turn.is_some() { theme::TEXT } else { theme::FAINT },
        width - 8.0,
    );
    painter.galley(rect.center_bottom() - vec2(name.size().x / 2.0, 20.0), name, theme::TEXT);
    if let Some(turn) = turn {
        painter.rect_stroke(rect, theme::ROUNDING, Stroke::new(2.0, theme::ACCENT), StrokeKind::Inside);
        painter.circle_filled(rect.min + Vec2::splat(13.0), 10.0, theme::ACCENT);
        painter.text(
            rect.min + Vec2::splat(13.0),
            Align2::CENTER_CENTER,
            turn + 1,
            theme::heavy(12.5),
            theme::ON_ACCENT,
        );
    }
    match &info.about {
        Some(about) => response.on_hover_text(about.as_str()),
        None => response,
    }
}
