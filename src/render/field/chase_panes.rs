//! The split screen of the chase camera, with a pane for each worm that is followed.

use crate::engine::WormId;
use crate::render::chase::{ChaseFollower, Scene3d};
use crate::render::frame::{FrameContext, FrameState, Pane, Viewport};
use egui::{Rect, Vec2, vec2};
use std::sync::Arc;

/// The space between panes, in points.
const GUTTER: f32 = 4.0;

/// The cameras of the chase view's panes.
#[derive(Default)]
pub struct ChasePanes {
    followers: [ChaseFollower; FrameContext::CHASE_PANES_MAX],
}

impl ChasePanes {
    /// Paints `scene` from behind each of `targets`, and returns the panes.
    pub fn paint(&mut self, frame: &FrameContext, state: &FrameState, targets: &[WormId], scene: Scene3d) -> Vec<Pane> {
        let distance_px = scene.camera_distance_px * 100.0 / f32::from(frame.settings.chase_zoom_percent.0);
        let scene = Arc::new(scene);
        let mut panes = Vec::new();
        for (&worm, follower) in targets.iter().zip(&mut self.followers) {
            let rect = pane_rect(frame.area, targets.len(), panes.len());
            let camera = follower.follow(frame.now, state.head(worm), distance_px, rect);
            frame.chase_renderer.paint(&frame.ui.painter_at(rect), camera, scene.clone());
            panes.push(Pane { viewport: Viewport::through(camera), worms: vec![worm] });
        }
        panes
    }
}

/// Where the `nth` of `count` panes lies. Two stand side by side, and more in two rows. The last fills its row.
fn pane_rect(area: Rect, count: usize, nth: usize) -> Rect {
    let grid = vec2(count.min(2) as f32, count.div_ceil(2) as f32);
    let cell_size = (area.size() + Vec2::splat(GUTTER)) / grid;
    let corner = area.min + cell_size * vec2((nth % 2) as f32, (nth / 2) as f32);
    let pane = Rect::from_min_size(corner, cell_size - Vec2::splat(GUTTER));
    if nth + 1 == count { pane.with_max_x(area.max.x) } else { pane }
}
