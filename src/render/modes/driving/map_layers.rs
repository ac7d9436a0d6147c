//! A map's ground and foreground, with all that moves between them, for both cameras.
//!
//! `map` is None here while the map's textures are still being painted, and plain ground is drawn instead.

use super::draw_list::DrawList;
use crate::render::chase::{RenderPass, Scene3d};
use crate::render::frame::Viewport;
use crate::render::map_textures::{MapLayer, WholeMap};
use crate::ui::theme;
use egui::{Color32, Painter};

const CHASE_DISTANCE_PX: f32 = 195.0;
/// The chase camera shows a map's foreground this high above the ground.
const FOREGROUND_HEIGHT_PX: f32 = 50.0;

/// The colour of the ground beyond a map's edge.
fn surround_colour(map: Option<&WholeMap>) -> Color32 {
    map.map_or(theme::FIELD, |map| theme::rgb(map.colours.land))
}

pub fn paint_ground(painter: &Painter, viewport: Viewport, map: Option<&WholeMap>) {
    painter.rect_filled(viewport.rect, 0, surround_colour(map));
    paint_tiles(painter, viewport, map, MapLayer::Ground);
}

pub fn paint_foreground(painter: &Painter, viewport: Viewport, map: Option<&WholeMap>) {
    paint_tiles(painter, viewport, map, MapLayer::Foreground);
}

fn paint_tiles(painter: &Painter, viewport: Viewport, map: Option<&WholeMap>, layer: MapLayer) {
    let Some(map) = map else { return };
    for tile in map.tiles.iter().filter(|tile| tile.layer == layer) {
        let rect = viewport.rect_to_screen(tile.area);
        if rect.intersects(viewport.rect) {
            painter.image(tile.image.id(), rect, tile.uv, Color32::WHITE);
        }
    }
}

/// The chase camera's scene of a map and all that moves on it. The mode adds the walls.
pub fn scene_3d(map: Option<&WholeMap>, draw_list: &DrawList) -> Scene3d {
    let mut scene = Scene3d::new(surround_colour(map), CHASE_DISTANCE_PX);
    if let Some(map) = map {
        for tile in &map.tiles {
            let (pass, height) = match tile.layer {
                MapLayer::Ground => (RenderPass::Ground, 0.0),
                MapLayer::Foreground => (RenderPass::Translucent, FOREGROUND_HEIGHT_PX),
            };
            scene.add_image(pass, tile.image.id(), tile.area, tile.uv, height);
        }
    }
    draw_list.add_to_scene(&mut scene);
    scene
}
