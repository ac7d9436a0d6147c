//! Survival's floor with its grid, and the walls round it, for both cameras.

use crate::engine::survival::RenderState;
use crate::engine::units::TICKS_PER_SECOND;
use crate::render::chase::Mesh3d;
use crate::render::frame::{FrameState, Viewport};
use crate::render::paint::{corners, to_pos2};
use crate::ui::theme;
use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, pos2};

const GRID_PX: f32 = 60.0;
/// Grid lines are left out until they are at least this many points apart.
const GRID_SPACING_MIN: f32 = 24.0;

/// What the walls round the field are doing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum WallState {
    Solid,
    /// Some living worm can pass through them, and comes back on the other side.
    Open,
    ClosingIn,
}

impl WallState {
    fn of(state: &FrameState, round: &RenderState) -> WallState {
        if walls_close_in_s(state, round) <= 0.0 {
            WallState::ClosingIn
        } else if round.worms.iter().any(|worm| worm.alive && worm.wraps()) {
            WallState::Open
        } else {
            WallState::Solid
        }
    }

    fn colour(self) -> Color32 {
        match self {
            WallState::Solid => theme::WALL,
            WallState::Open => theme::FOR_ALL,
            WallState::ClosingIn => theme::DANGER,
        }
    }
}

/// The time until the walls start to close in. It is below zero once they have.
pub fn walls_close_in_s(state: &FrameState, round: &RenderState) -> f64 {
    f64::from(round.walls_close_at / TICKS_PER_SECOND) - state.played_s
}

/// The part of the field that is still inside the walls.
fn inside_walls(round: &RenderState) -> Rect {
    Rect::from_min_max(to_pos2(round.walls.min), to_pos2(round.walls.max))
}

/// The corners of `rect`, with the first repeated at the end.
fn closed_outline(rect: Rect) -> [Pos2; 5] {
    let [first, second, third, fourth] = corners(rect);
    [first, second, third, fourth, first]
}

/// Paints the floor from above. `field` is where it lies on the screen.
pub fn paint_floor(painter: &Painter, field: Rect, scale: f32) {
    painter.rect_filled(field, 0, theme::FIELD);
    let stroke = Stroke::new(1.0, theme::FIELD_GRID);
    let spacing = GRID_PX * scale * (GRID_SPACING_MIN / (GRID_PX * scale)).ceil();
    let offsets_from_centre = |length: f32| {
        let each_side = (length / 2.0 / spacing) as i32;
        (-each_side..=each_side).map(|nth| nth as f32 * spacing)
    };
    let centre = field.center();
    painter.extend(offsets_from_centre(field.width()).map(|x| Shape::vline(centre.x + x, field.y_range(), stroke)));
    painter.extend(offsets_from_centre(field.height()).map(|y| Shape::hline(field.x_range(), centre.y + y, stroke)));
}

/// Paints the walls from above. Their line lies just outside the free space, so that what touches it has
/// crashed. `field` is where the whole field lies on the screen.
pub fn paint_walls(painter: &Painter, viewport: Viewport, field: Rect, state: &FrameState, round: &RenderState) {
    let inside = viewport.rect_to_screen(inside_walls(round)).intersect(field);
    let walls = WallState::of(state, round);
    let stroke = Stroke::new(3.0, walls.colour());
    match walls {
        WallState::Solid => {
            painter.rect_stroke(inside, 1, stroke, StrokeKind::Outside);
        }
        WallState::Open => painter.extend(Shape::dashed_line(&closed_outline(inside.expand(1.5)), stroke, 10.0, 14.0)),
        WallState::ClosingIn => {
            let left = field.with_max_x(inside.min.x);
            let right = field.with_min_x(inside.max.x);
            let top = inside.with_min_y(field.min.y).with_max_y(inside.min.y);
            let bottom = inside.with_min_y(inside.max.y).with_max_y(field.max.y);
            let fill = theme::VEIL.blend(theme::DANGER.gamma_multiply(0.13));
            painter.extend([left, right, top, bottom].map(|lost| Shape::rect_filled(lost, 0, fill)));
            painter.rect_stroke(inside, 0, stroke, StrokeKind::Outside);
        }
    }
}

/// The floor inside the walls, for the chase camera.
pub fn floor_mesh(round: &RenderState) -> Mesh3d {
    let floor = inside_walls(round);
    let mut mesh = Mesh3d::default();
    mesh.add_rect(floor, 0.0, theme::FIELD);
    let grid_lines =
        |from: f32, to: f32| ((from / GRID_PX).ceil() as i32..=(to / GRID_PX) as i32).map(|nth| nth as f32 * GRID_PX);
    for x in grid_lines(floor.min.x, floor.max.x) {
        mesh.add_line([pos2(x, floor.min.y), pos2(x, floor.max.y)], 1.2, 0.0, theme::RAISED);
    }
    for y in grid_lines(floor.min.y, floor.max.y) {
        mesh.add_line([pos2(floor.min.x, y), pos2(floor.max.x, y)], 1.2, 0.0, theme::RAISED);
    }
    mesh
}

/// Adds the walls for the chase camera. Open walls are only a low kerb.
pub fn add_walls(mesh: &mut Mesh3d, state: &FrameState, round: &RenderState) {
    const HALF_WIDTH_PX: f32 = 2.0;
    let walls = WallState::of(state, round);
    let height_px = if walls == WallState::Open { 2.0 } else { 18.0 };
    for ends in closed_outline(inside_walls(round).expand(HALF_WIDTH_PX)).windows(2) {
        mesh.add_wall([ends[0], ends[1]], HALF_WIDTH_PX, height_px, walls.colour());
    }
}
