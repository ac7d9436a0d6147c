//! The list of meshes that the chase camera draws in one frame.

use super::mesh::Mesh3d;
use egui::{Color32, Rect, TextureId, Vec2, pos2};
use std::sync::Arc;

/// How a mesh is drawn. The passes are drawn in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RenderPass {
    /// Flat shapes, each of which lies over the one before.
    Ground,
    /// Walls and blocks, which are cut away where they would hide the worm that is followed.
    Solid,
    /// Worms and shots.
    Figures,
    /// Shapes that can be seen through.
    Translucent,
}

/// One mesh to draw. A mesh goes to the graphics card once, and stays there for as long as its `Arc` lives.
pub(super) struct DrawCall {
    pub pass: RenderPass,
    pub mesh: Arc<Mesh3d>,
    pub texture: Option<TextureId>,
}

/// All that the chase camera draws in one frame.
pub struct Scene3d {
    /// Sorted by pass, and within a pass in the order that they were added.
    pub(super) draw_calls: Vec<DrawCall>,
    /// How far behind its worm the camera is, at the usual zoom.
    pub camera_distance_px: f32,
    /// What is no higher than this cannot hide a worm, and is never cut away.
    pub cut_above_px: f32,
}

impl Scene3d {
    /// A scene that holds only plain ground, out to the horizon.
    pub fn new(ground_colour: Color32, camera_distance_px: f32) -> Scene3d {
        let mut ground = Mesh3d::default();
        ground.add_rect(Rect::from_center_size(pos2(2000.0, 2000.0), Vec2::splat(12_000.0)), 0.0, ground_colour);
        let mut scene = Scene3d { draw_calls: Vec::new(), camera_distance_px, cut_above_px: 1.0 };
        scene.add(RenderPass::Ground, ground);
        scene
    }

    pub fn add(&mut self, pass: RenderPass, mesh: impl Into<Arc<Mesh3d>>) {
        self.insert(DrawCall { pass, mesh: mesh.into(), texture: None });
    }

    /// Adds the part `uv` of a texture, which lies level over `area` of the field.
    pub fn add_image(&mut self, pass: RenderPass, texture: TextureId, area: Rect, uv: Rect, height: f32) {
        self.insert(DrawCall { pass, mesh: Arc::new(Mesh3d::image(area, uv, height)), texture: Some(texture) });
    }

    fn insert(&mut self, call: DrawCall) {
        let end_of_pass = self.draw_calls.partition_point(|other| other.pass <= call.pass);
        self.draw_calls.insert(end_of_pass, call);
    }
}
