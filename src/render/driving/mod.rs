//! Drawing what the modes on a map share.

mod camera;
mod cast;
mod creatures;
mod effects;
pub mod hud;
mod news;

pub use camera::Camera;
pub use cast::{Cast, Decal, Streak};
pub use creatures::{Creature, Tails};
pub use effects::{Effect, Effects};
pub use news::{News, Telling};

use super::Viewport;
use super::chase::{Pass, World};
use crate::engine::geometry::Point;
use crate::render::map_textures::Backdrop;
use crate::ui::theme;
use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2};

const CHASE_PX: f32 = 195.0;
/// Through the chase camera, a map's foreground hangs this high.
const FOREGROUND_PX: f32 = 50.0;

pub fn place(at: Point) -> Pos2 {
    at.to_f32().into()
}

fn surround(backdrop: Option<&Backdrop>) -> Color32 {
    backdrop.map_or(theme::FIELD, |backdrop| theme::rgb(backdrop.colours.land))
}

pub fn paint_layer(painter: &Painter, lens: Viewport, backdrop: Option<&Backdrop>, is_foreground: bool) {
    if !is_foreground {
        painter.rect_filled(lens.rect, 0, surround(backdrop));
    }
    for tile in backdrop.iter().flat_map(|backdrop| &backdrop.tiles).filter(|tile| tile.is_foreground == is_foreground)
    {
        let rect = Rect::from_min_max(lens.at(tile.area.min), lens.at(tile.area.max));
        if rect.intersects(lens.rect) {
            painter.image(tile.image.id(), rect, tile.uv, Color32::WHITE);
        }
    }
}

/// A map's layers and its cast. The walls are the mode's to add.
pub fn world(backdrop: Option<&Backdrop>, cast: &Cast) -> World {
    let mut world = World::new(surround(backdrop), CHASE_PX);
    for tile in backdrop.iter().flat_map(|backdrop| &backdrop.tiles) {
        let (pass, height) = if tile.is_foreground { (Pass::Glow, FOREGROUND_PX) } else { (Pass::Ground, 0.0) };
        world.add_picture(pass, tile.image.id(), tile.area, tile.uv, height);
    }
    cast.add_to(&mut world);
    world
}

/// A fat arrow beside `from`, in the window.
pub fn paint_arrow(painter: &Painter, from: Pos2, forward: Vec2, colour: Color32) {
    let at = |along: f32, aside: f32| from + forward * along + forward.rot90() * aside;
    for (stroke, fill) in [(Stroke::new(4.0, theme::BACKGROUND), theme::BACKGROUND), (Stroke::NONE, colour)] {
        painter.add(Shape::convex_polygon(
            vec![at(30.0, 5.0), at(52.0, 5.0), at(52.0, -5.0), at(30.0, -5.0)],
            fill,
            stroke,
        ));
        painter.add(Shape::convex_polygon(vec![at(50.0, 15.0), at(72.0, 0.0), at(50.0, -15.0)], fill, stroke));
    }
}
