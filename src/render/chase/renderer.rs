//! Puts a 3D scene, with its sky, among egui's shapes.

use super::camera::ChaseCamera;
use super::gl::GlResources;
use super::scene::Scene3d;
use crate::ui::theme;
use eframe::egui_glow::{self, CallbackFn};
use egui::{Mesh, PaintCallback, Painter, pos2};
use parking_lot::Mutex;
use std::sync::Arc;

/// Draws the chase camera's scenes. It owns objects on the graphics card, so there is one for as long
/// as the window lasts.
#[derive(Default)]
pub struct ChaseRenderer {
    state: Arc<Mutex<GlState>>,
}

impl ChaseRenderer {
    /// Paints the sky, and has `scene` drawn over it when egui draws the frame.
    pub fn paint(&self, painter: &Painter, camera: ChaseCamera, scene: Arc<Scene3d>) {
        paint_sky(painter, &camera);
        let state = self.state.clone();
        let draw = CallbackFn::new(move |_, painter| state.lock().draw(painter, &camera, &scene));
        painter.add(PaintCallback { rect: camera.rect, callback: Arc::new(draw) });
    }
}

/// The GL objects are made when they are first needed. A failure is reported once, and ends all drawing.
#[derive(Default)]
enum GlState {
    #[default]
    Unused,
    Ready(GlResources),
    Failed,
}

impl GlState {
    fn draw(&mut self, painter: &egui_glow::Painter, camera: &ChaseCamera, scene: &Scene3d) {
        if let Err(error) = self.try_draw(painter, camera, scene) {
            log::error!("The chase camera cannot draw: {error}");
            *self = GlState::Failed;
        }
    }

    fn try_draw(&mut self, painter: &egui_glow::Painter, camera: &ChaseCamera, scene: &Scene3d) -> Result<(), String> {
        // SAFETY: egui calls back with its context current, and every object is made in that context.
        unsafe {
            if let GlState::Unused = self {
                *self = GlState::Ready(GlResources::new(painter.gl())?);
            }
            if let GlState::Ready(resources) = self {
                resources.draw(painter, camera, scene)?;
            }
        }
        Ok(())
    }
}

/// Paints a gradient that fades into the haze at the horizon.
fn paint_sky(painter: &Painter, camera: &ChaseCamera) {
    let rect = camera.rect;
    let horizon_y = camera.horizon_y();
    let rows = [
        (horizon_y - rect.height() * 0.3, theme::SKY),
        (horizon_y, theme::HAZE),
        (horizon_y + rect.height() * 0.1, theme::HAZE),
    ];
    let mut mesh = Mesh::default();
    for (row, (y, colour)) in (0..).zip(rows) {
        mesh.colored_vertex(pos2(rect.min.x, y), colour);
        mesh.colored_vertex(pos2(rect.max.x, y), colour);
        if row > 0 {
            mesh.add_triangle(2 * row - 2, 2 * row - 1, 2 * row);
            mesh.add_triangle(2 * row - 1, 2 * row, 2 * row + 1);
        }
    }
    painter.add(mesh);
}
