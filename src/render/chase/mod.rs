//! The view from behind a worm, in 3D. The rules stay flat: a mode only gives its picture height.

mod eye;
mod gl;
mod mesh;

pub use eye::Eye;
pub use mesh::Mesh;

use super::{FrameContext, FrameState, Pane, Viewport};
use crate::engine::WormId;
use crate::ui::theme;
use eframe::egui_glow::CallbackFn;
use egui::{Color32, PaintCallback, Pos2, Rect, TextureId, Vec2};
use eye::Follower;
use parking_lot::Mutex;
use std::sync::Arc;

/// More players at one computer share the view from above.
pub const PANES_MAX: usize = 4;
const GUTTER: f32 = 4.0;

/// In the order that they are drawn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pass {
    /// Lies flat, each over the one before.
    Ground,
    /// Is cut away where it would hide the worm that is followed.
    Solid,
    Figures,
    /// Can be seen through.
    Glow,
}

/// A mesh goes to the graphics card once, for as long as its `Arc` lives.
pub struct Batch {
    pass: Pass,
    mesh: Arc<Mesh>,
    texture: Option<TextureId>,
}

pub struct World {
    batches: Vec<Batch>,
    /// How far behind its worm the camera is, at the usual zoom.
    distance_px: f32,
    /// What is no higher than this cannot hide a worm, and is never cut away.
    pub harmless_px: f32,
}

impl World {
    /// With ground of this colour out to the horizon.
    pub fn new(ground: Color32, distance_px: f32) -> World {
        let (mut world, mut plain) = (World { batches: Vec::new(), distance_px, harmless_px: 1.0 }, Mesh::default());
        plain.rect(Rect::from_center_size(Pos2::new(2000.0, 2000.0), Vec2::splat(12_000.0)), 0.0, ground);
        world.add(Pass::Ground, plain);
        world
    }

    pub fn add(&mut self, pass: Pass, mesh: impl Into<Arc<Mesh>>) {
        self.batches.push(Batch { pass, mesh: mesh.into(), texture: None });
    }

    pub fn add_picture(&mut self, pass: Pass, texture: TextureId, area: Rect, uv: Rect, height: f32) {
        self.batches.push(Batch { pass, mesh: Arc::new(Mesh::picture(area, uv, height)), texture: Some(texture) });
    }
}

/// It holds things of the graphics card's, so there is one for as long as the window lasts.
#[derive(Default)]
pub struct ChaseRenderer(Arc<Mutex<gl::GlRenderer>>);

#[derive(Default)]
pub struct Chase {
    followers: [Follower; PANES_MAX],
}

impl Chase {
    /// A pane for each of `subjects`.
    pub fn show(
        &mut self,
        frame: &FrameContext,
        sight: &FrameState,
        subjects: &[WormId],
        mut world: World,
    ) -> Vec<Pane> {
        world.batches.sort_by_key(|batch| batch.pass);
        let (distance_px, world) =
            (world.distance_px * 100.0 / f32::from(frame.settings.chase_zoom_percent.0), Arc::new(world));
        let panes = subjects.iter().zip(&mut self.followers).enumerate().map(|(nth, (&worm, follower))| {
            let rect = split(frame.area, subjects.len(), nth);
            let eye = follower.follow(frame.now, &sight.scene.heads[worm.index()], distance_px, rect);
            sky(frame, rect, eye.horizon_y());
            let (renderer, world) = (frame.chase_renderer.0.clone(), world.clone());
            let draw = CallbackFn::new(move |_, painter| renderer.lock().draw(painter, &eye, &world));
            frame.ui.painter_at(rect).add(PaintCallback { rect, callback: Arc::new(draw) });
            Pane { lens: Viewport::through(eye), worms: vec![worm] }
        });
        panes.collect()
    }
}

/// Two stand side by side, and more in two rows. The last fills its row.
fn split(room: Rect, count: usize, nth: usize) -> Rect {
    let cells = Vec2::new(count.min(2) as f32, count.div_ceil(2) as f32);
    let size = (room.size() + Vec2::splat(GUTTER)) / cells;
    let pane = Rect::from_min_size(
        room.min + size * Vec2::new((nth % 2) as f32, (nth / 2) as f32),
        size - Vec2::splat(GUTTER),
    );
    if nth + 1 == count { pane.with_max_x(room.max.x) } else { pane }
}

fn sky(frame: &FrameContext, rect: Rect, horizon_y: f32) {
    let mut mesh = egui::Mesh::default();
    let bands = [
        (horizon_y - rect.height() * 0.3, theme::SKY),
        (horizon_y, theme::HAZE),
        (horizon_y + rect.height() * 0.1, theme::HAZE),
    ];
    for (nth, (y, colour)) in (0..).zip(bands) {
        [rect.min.x, rect.max.x].into_iter().for_each(|x| mesh.colored_vertex(Pos2::new(x, y), colour));
        if nth > 0 {
            mesh.add_triangle(2 * nth - 2, 2 * nth - 1, 2 * nth);
            mesh.add_triangle(2 * nth - 1, 2 * nth, 2 * nth + 1);
        }
    }
    frame.ui.painter_at(rect).add(mesh);
}
