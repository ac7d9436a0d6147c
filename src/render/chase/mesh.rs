//! Shapes for the chase camera. Positions are in px of the field, heights go up from it, and the
//! light is worked into the colours.

use crate::render::paint::corners;
use crate::ui::theme;
use egui::{Color32, Pos2, Rect, Vec2, vec2};

const TOWARDS_LIGHT: Vec2 = vec2(-0.6, -0.8);
/// The corners of the square that the shader cuts a disc or a ball from.
const UNIT_SQUARE: [Vec2; 4] = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];
/// The [`Vertex3d::radius`] that marks a flat disc.
const FLAT_DISC: f32 = -1.0;

/// A vertex, as vertex.glsl reads it.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Vertex3d {
    pub position: [f32; 3],
    /// Texture coordinates, or a corner of [`UNIT_SQUARE`] for a round shape.
    pub uv: [f32; 2],
    /// The radius of a ball, which the shader turns to the camera, or [`FLAT_DISC`], or 0 for any other shape.
    pub radius: f32,
    pub colour: [u8; 4],
}

/// Triangles for the chase camera.
#[derive(Clone, Default)]
pub struct Mesh3d {
    pub(super) vertices: Vec<Vertex3d>,
    pub(super) indices: Vec<u32>,
}

fn vertex(position: Pos2, height: f32, colour: Color32) -> Vertex3d {
    Vertex3d { position: [position.x, position.y, height], uv: [0.0; 2], radius: 0.0, colour: colour.to_array() }
}

/// The colour of an upright face that looks towards `normal`.
fn shaded(colour: Color32, normal: Vec2) -> Color32 {
    colour.lerp_to_gamma(theme::BACKGROUND, 0.36 - 0.2 * normal.dot(TOWARDS_LIGHT))
}

impl Mesh3d {
    /// A level rectangle that shows the part `uv` of a texture.
    pub(super) fn image(area: Rect, uv: Rect, height: f32) -> Mesh3d {
        let mut mesh = Mesh3d::default();
        mesh.add_quad(std::array::from_fn(|nth| Vertex3d {
            uv: corners(uv)[nth].into(),
            ..vertex(corners(area)[nth], height, Color32::WHITE)
        }));
        mesh
    }

    pub fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    fn add_quad(&mut self, vertices: [Vertex3d; 4]) {
        self.indices.extend([0, 1, 2, 0, 2, 3].map(|nth| self.vertices.len() as u32 + nth));
        self.vertices.extend(vertices);
    }

    /// Adds a level rectangle.
    pub fn add_rect(&mut self, rect: Rect, height: f32, colour: Color32) {
        self.add_quad(corners(rect).map(|corner| vertex(corner, height, colour)));
    }

    /// Adds a flat, level line.
    pub fn add_line(&mut self, [from, to]: [Pos2; 2], width: f32, height: f32, colour: Color32) {
        let aside = (to - from).normalized().rot90() * width / 2.0;
        self.add_quad(
            [from + aside, to + aside, to - aside, from - aside].map(|corner| vertex(corner, height, colour)),
        );
    }

    /// Adds a soft-edged disc on the ground.
    pub fn add_disc(&mut self, centre: Pos2, radius: f32, colour: Color32) {
        self.add_quad(UNIT_SQUARE.map(|uv| Vertex3d {
            uv: uv.into(),
            radius: FLAT_DISC,
            ..vertex(centre + uv * radius, 0.0, colour)
        }));
    }

    pub fn add_ball(&mut self, centre: Pos2, height: f32, radius: f32, colour: Color32) {
        self.add_quad(UNIT_SQUARE.map(|uv| Vertex3d { uv: uv.into(), radius, ..vertex(centre, height, colour) }));
    }

    /// Adds a worm's head on the ground, with eyes that stand out far enough to be seen from behind.
    /// The eyes look `gaze_rad` off the heading, or have no pupils for None.
    pub fn add_head(&mut self, centre: Pos2, radius: f32, heading_rad: f32, colour: Color32, gaze_rad: Option<f32>) {
        let ahead = Vec2::angled(heading_rad);
        let opacity = f32::from(colour.a()) / 255.0;
        self.add_ball(centre, radius, radius, colour);
        for side in [-1.0, 1.0] {
            let eye = centre + (ahead * 0.3 + ahead.rot90() * side * 0.48) * radius;
            self.add_ball(eye, radius * 1.85, radius * 0.46, Color32::WHITE.gamma_multiply(opacity));
            if let Some(gaze_rad) = gaze_rad {
                let pupil = eye + Vec2::angled(heading_rad + gaze_rad) * radius * 0.26;
                self.add_ball(pupil, radius * 2.08, radius * 0.25, theme::BACKGROUND.gamma_multiply(opacity));
            }
        }
    }

    /// Adds an upright face that looks to the left of the way from `from` to `to`. It darkens towards the ground.
    fn add_face(&mut self, [from, to]: [Pos2; 2], low: f32, high: f32, colour: Color32) {
        let top = shaded(colour, (to - from).normalized().rot90());
        let foot = top.lerp_to_gamma(theme::BACKGROUND, if low == 0.0 { 0.35 } else { 0.0 });
        self.add_quad([vertex(from, low, foot), vertex(to, low, foot), vertex(to, high, top), vertex(from, high, top)]);
    }

    /// Adds a box with a band of `rim_colour` round its top. `exposed` says which of its sides are made:
    /// the top, right, bottom and left one, as seen from above.
    pub fn add_block(&mut self, rect: Rect, height: f32, colour: Color32, rim_colour: Color32, exposed: [bool; 4]) {
        const RIM_PX: f32 = 3.0;
        self.add_rect(rect, height, colour);
        for side in (0..4).filter(|&side| exposed[side]) {
            let ends = [corners(rect)[side], corners(rect)[(side + 1) % 4]];
            self.add_face(ends, 0.0, height - RIM_PX, colour);
            self.add_face(ends, height - RIM_PX, height, rim_colour);
        }
    }

    /// Adds a straight wall, with a bright top that is narrower than its foot. It reaches a little beyond
    /// its ends, so that a row of walls has no chinks.
    pub fn add_wall(&mut self, [from, to]: [Pos2; 2], half_width: f32, height: f32, colour: Color32) {
        let ahead = if from == to { Vec2::X } else { (to - from).normalized() };
        let aside = ahead.rot90();
        let back = from - ahead * half_width * 0.6;
        let front = to + ahead * half_width * 0.6;
        let first = self.vertices.len() as u32;
        // Each corner has an even vertex on the ground, and an odd one on top.
        for (end, side) in [(back, aside), (front, aside), (front, -aside), (back, -aside)] {
            let foot_colour = shaded(colour, side).lerp_to_gamma(theme::BACKGROUND, 0.4);
            self.vertices.push(vertex(end + side * half_width, 0.0, foot_colour));
            self.vertices.push(vertex(end + side * half_width * 0.6, height, colour));
        }
        const SIDES_AND_TOP: [[u32; 4]; 5] = [[0, 2, 3, 1], [2, 4, 5, 3], [4, 6, 7, 5], [6, 0, 1, 7], [1, 3, 5, 7]];
        for [a, b, c, d] in SIDES_AND_TOP {
            self.indices.extend([a, b, c, a, c, d].map(|nth| first + nth));
        }
    }
}
