//! Many round shapes as one mesh of four corners each. egui would make a hundred for a large one,
//! which a field of 64 worms pays for in every frame.

use super::{Brush, Canvas};
use egui::{Color32, Id, Mesh, Painter, Pos2, Rect, TextureHandle, TextureOptions, Vec2, pos2};

/// In pixels. A disc is cut from the first that is large enough, so its edge stays a pixel soft.
const RADII: [f32; 11] = [2.0, 2.8, 4.0, 5.6, 8.0, 11.0, 16.0, 22.0, 32.0, 45.0, 62.0];
const CELL: usize = 128;
const SHEET: [usize; 2] = [CELL * RADII.len(), CELL];

/// It is painted as it is dropped.
pub struct Discs<'a> {
    painter: &'a Painter,
    pixels_per_point: f32,
    mesh: Mesh,
}

fn middle(nth: usize) -> Pos2 {
    pos2(nth as f32 + 0.5, 0.5) * CELL as f32
}

impl Discs<'_> {
    pub fn on(painter: &Painter) -> Discs<'_> {
        let (context, id) = (painter.ctx(), Id::unique("discs"));
        let sheet = context.data(|data| data.get_temp::<TextureHandle>(id)).unwrap_or_else(|| {
            let mut canvas = Canvas::new(SHEET);
            for (nth, radius) in RADII.into_iter().enumerate() {
                canvas.stroke(middle(nth), middle(nth), &Brush::plain(radius, Color32::WHITE));
            }
            let sheet = context.load_texture("discs", canvas.into_image(), TextureOptions::LINEAR);
            context.data_mut(|data| data.insert_temp(id, sheet.clone()));
            sheet
        });
        Discs { painter, pixels_per_point: painter.pixels_per_point(), mesh: Mesh::with_texture(sheet.id()) }
    }

    pub fn add(&mut self, at: Pos2, radius: f32, colour: Color32) {
        let nth = RADII.partition_point(|&cut| cut < radius * self.pixels_per_point).min(RADII.len() - 1);
        let (side, sheet) = (Vec2::splat(2.0 * RADII[nth] + 3.0), Vec2::from(SHEET.map(|side| side as f32)));
        let uv = Rect::from_center_size((middle(nth).to_vec2() / sheet).to_pos2(), side / sheet);
        self.mesh.add_rect_with_uv(Rect::from_center_size(at, side * radius / RADII[nth]), uv, colour);
    }

    /// With round ends.
    pub fn line(&mut self, [from, to]: [Pos2; 2], width: f32, colour: Color32) {
        let steps = (from.distance(to) * 3.0 / width).clamp(1.0, 12.0) as usize;
        (0..=steps).for_each(|step| self.add(from.lerp(to, step as f32 / steps as f32), width / 2.0, colour));
    }
}

impl Drop for Discs<'_> {
    fn drop(&mut self) {
        self.painter.add(std::mem::take(&mut self.mesh));
    }
}
