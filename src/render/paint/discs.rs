//! Many round shapes as one mesh of four corners each. egui would make a hundred corners for a large
//! one, which a field of 64 worms pays for in every frame.

use super::canvas::{Canvas, TrailBrush};
use egui::{Color32, Context, Id, Mesh, Painter, Pos2, Rect, TextureHandle, TextureOptions, Vec2, pos2};

/// The radii of the discs in the atlas, in pixels. A disc is drawn from the first that is large enough,
/// so its edge stays one pixel soft.
const RADII: [f32; 11] = [2.0, 2.8, 4.0, 5.6, 8.0, 11.0, 16.0, 22.0, 32.0, 45.0, 62.0];
const CELL_SIDE: usize = 128;
const ATLAS_SIZE: [usize; 2] = [CELL_SIDE * RADII.len(), CELL_SIDE];

/// A batch of discs. They are painted when the batch is dropped, so they lie over whatever was painted meanwhile.
pub struct Discs<'a> {
    painter: &'a Painter,
    pixels_per_point: f32,
    mesh: Mesh,
}

impl Discs<'_> {
    /// Starts an empty batch for `painter`.
    pub fn on(painter: &Painter) -> Discs<'_> {
        let mesh = Mesh::with_texture(atlas(painter.ctx()).id());
        Discs { painter, pixels_per_point: painter.pixels_per_point(), mesh }
    }

    pub fn add(&mut self, centre: Pos2, radius: f32, colour: Color32) {
        let cell = RADII.partition_point(|&other| other < radius * self.pixels_per_point).min(RADII.len() - 1);
        let size = Vec2::splat(2.0 * RADII[cell] + 3.0);
        let atlas_size = Vec2::from(ATLAS_SIZE.map(|side| side as f32));
        let uv = Rect::from_center_size((cell_centre(cell).to_vec2() / atlas_size).to_pos2(), size / atlas_size);
        self.mesh.add_rect_with_uv(Rect::from_center_size(centre, size * radius / RADII[cell]), uv, colour);
    }

    /// Adds a short line with round ends, as a row of discs.
    pub fn add_line(&mut self, [from, to]: [Pos2; 2], width: f32, colour: Color32) {
        let steps = (from.distance(to) * 3.0 / width).clamp(1.0, 12.0) as usize;
        for step in 0..=steps {
            self.add(from.lerp(to, step as f32 / steps as f32), width / 2.0, colour);
        }
    }
}

impl Drop for Discs<'_> {
    fn drop(&mut self) {
        self.painter.add(std::mem::take(&mut self.mesh));
    }
}

fn cell_centre(cell: usize) -> Pos2 {
    pos2(cell as f32 + 0.5, 0.5) * CELL_SIDE as f32
}

/// The texture with a white disc of each radius. It is made once, and kept in `context`.
fn atlas(context: &Context) -> TextureHandle {
    let id = Id::unique("discs");
    if let Some(atlas) = context.data(|data| data.get_temp(id)) {
        return atlas;
    }
    let mut canvas = Canvas::new(ATLAS_SIZE);
    for (cell, radius) in RADII.into_iter().enumerate() {
        canvas.stroke(cell_centre(cell), cell_centre(cell), &TrailBrush::plain(radius, Color32::WHITE));
    }
    let atlas = context.load_texture("discs", canvas.into_image(), TextureOptions::LINEAR);
    context.data_mut(|data| data.insert_temp(id, atlas.clone()));
    atlas
}
