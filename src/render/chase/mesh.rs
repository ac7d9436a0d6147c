//! Shapes for the chase camera. Places are in the field's pixels, heights go up from it, and the
//! light is worked into the colours.

use crate::ui::theme;
use egui::{Color32, Pos2, Rect, Vec2, pos2, vec2};

/// Towards the light.
const LIGHT: Vec2 = vec2(-0.6, -0.8);
const ROUND: [Pos2; 4] = [pos2(-1.0, -1.0), pos2(1.0, -1.0), pos2(1.0, 1.0), pos2(-1.0, 1.0)];

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Vertex {
    pub at: [f32; 3],
    pub uv: [f32; 2],
    /// Above 0, it is a corner of a ball, which the shader turns to the camera. Below, of a flat disc.
    pub radius: f32,
    pub colour: [u8; 4],
}

#[derive(Clone, Default)]
pub struct Mesh {
    pub(super) vertices: Vec<Vertex>,
    pub(super) indices: Vec<u32>,
}

fn vertex(at: Pos2, height: f32, colour: Color32) -> Vertex {
    Vertex { at: [at.x, at.y, height], uv: [0.0; 2], radius: 0.0, colour: colour.to_array() }
}

fn corners(rect: Rect) -> [Pos2; 4] {
    [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()]
}

/// For an upright face that looks towards `normal`.
fn lit(colour: Color32, normal: Vec2) -> Color32 {
    colour.lerp_to_gamma(theme::BACKGROUND, 0.36 - 0.2 * normal.dot(LIGHT))
}

impl Mesh {
    pub(super) fn picture(area: Rect, uv: Rect, height: f32) -> Mesh {
        let mut mesh = Mesh::default();
        mesh.quad(std::array::from_fn(|nth| Vertex {
            uv: corners(uv)[nth].into(),
            ..vertex(corners(area)[nth], height, Color32::WHITE)
        }));
        mesh
    }

    pub fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    fn quad(&mut self, vertices: [Vertex; 4]) {
        self.indices.extend([0, 1, 2, 0, 2, 3].map(|nth| self.vertices.len() as u32 + nth));
        self.vertices.extend(vertices);
    }

    pub fn rect(&mut self, rect: Rect, height: f32, colour: Color32) {
        self.quad(corners(rect).map(|at| vertex(at, height, colour)));
    }

    pub fn line(&mut self, [from, to]: [Pos2; 2], width: f32, height: f32, colour: Color32) {
        let aside = (to - from).normalized().rot90() * width / 2.0;
        self.quad([from + aside, to + aside, to - aside, from - aside].map(|at| vertex(at, height, colour)));
    }

    pub fn disc(&mut self, at: Pos2, radius: f32, colour: Color32) {
        self.quad(ROUND.map(|uv| Vertex {
            uv: uv.into(),
            radius: -1.0,
            ..vertex(at + uv.to_vec2() * radius, 0.0, colour)
        }));
    }

    pub fn ball(&mut self, at: Pos2, height: f32, radius: f32, colour: Color32) {
        self.quad(ROUND.map(|uv| Vertex { uv: uv.into(), radius, ..vertex(at, height, colour) }));
    }

    /// A worm's head on the ground, with eyes that stand out far enough to be seen from behind.
    pub fn head(&mut self, at: Pos2, radius: f32, heading_rad: f32, colour: Color32, gaze_rad: Option<f32>) {
        let (ahead, opacity) = (Vec2::angled(heading_rad), f32::from(colour.a()) / 255.0);
        self.ball(at, radius, radius, colour);
        for side in [-1.0, 1.0] {
            let eye = at + (ahead * 0.3 + ahead.rot90() * side * 0.48) * radius;
            self.ball(eye, radius * 1.85, radius * 0.46, Color32::WHITE.gamma_multiply(opacity));
            if let Some(gaze) = gaze_rad {
                let pupil = eye + Vec2::angled(heading_rad + gaze) * radius * 0.26;
                self.ball(pupil, radius * 2.08, radius * 0.25, theme::BACKGROUND.gamma_multiply(opacity));
            }
        }
    }

    /// An upright face, darker at its foot, that looks to the left of its way.
    pub fn face(&mut self, [from, to]: [Pos2; 2], [low, high]: [f32; 2], colour: Color32) {
        let top = lit(colour, (to - from).normalized().rot90());
        let foot = top.lerp_to_gamma(theme::BACKGROUND, if low == 0.0 { 0.35 } else { 0.0 });
        self.quad([vertex(from, low, foot), vertex(to, low, foot), vertex(to, high, top), vertex(from, high, top)]);
    }

    /// With a band of `rim` round its top. Only the sides that are `open` are made: top, right, bottom, left.
    pub fn block(&mut self, rect: Rect, height: f32, [colour, rim]: [Color32; 2], open: [bool; 4]) {
        self.rect(rect, height, colour);
        for side in (0..4).filter(|&side| open[side]) {
            let ends = [corners(rect)[side], corners(rect)[(side + 1) % 4]];
            self.face(ends, [0.0, height - 3.0], colour);
            self.face(ends, [height - 3.0, height], rim);
        }
    }

    /// A piece of wall, with a bright top that is narrower than its foot. Pieces overlap a little at their ends.
    pub fn wall(&mut self, [from, to]: [Pos2; 2], half_width: f32, height: f32, colour: Color32) {
        let ahead = if from == to { Vec2::X } else { (to - from).normalized() };
        let (aside, first) = (ahead.rot90(), self.vertices.len() as u32);
        for (end, side) in [
            (from - ahead * half_width * 0.6, aside),
            (to + ahead * half_width * 0.6, aside),
            (to + ahead * half_width * 0.6, -aside),
            (from - ahead * half_width * 0.6, -aside),
        ] {
            let foot = lit(colour, side).lerp_to_gamma(theme::BACKGROUND, 0.4);
            self.vertices.extend([
                vertex(end + side * half_width, 0.0, foot),
                vertex(end + side * half_width * 0.6, height, colour),
            ]);
        }
        let sides = (0..4).map(|side| [2 * side, (2 * side + 2) % 8, (2 * side + 3) % 8, 2 * side + 1]);
        self.indices
            .extend(sides.chain([[1, 3, 5, 7]]).flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).map(|nth| first + nth));
    }
}
