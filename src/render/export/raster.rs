//! egui's triangles, filled in memory as a graphics card would.

use egui::epaint::{ClippedPrimitive, ImageData, Primitive, Vertex};
use egui::{Color32, ColorImage, Pos2, Rect, TextureId, TexturesDelta, Vec2, pos2};
use image::RgbaImage;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Raster {
    textures: BTreeMap<TextureId, ColorImage>,
    /// They were still in use in the frame that freed them.
    freed: Vec<TextureId>,
}

type Colour = [f32; 4];

fn channels(colour: Color32) -> Colour {
    colour.to_array().map(f32::from)
}

fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    std::array::from_fn(|nth| from[nth] + (to[nth] - from[nth]) * share)
}

fn sample(texture: &ColorImage, uv: Pos2) -> Colour {
    let (width, height) = (texture.width(), texture.height());
    let (x, y) = ((uv.x * width as f32 - 0.5).max(0.0), (uv.y * height as f32 - 0.5).max(0.0));
    let texel = |right: usize, down: usize| {
        channels(texture.pixels()[(y as usize + down).min(height - 1) * width + (x as usize + right).min(width - 1)])
    };
    let across = x - x as usize as f32;
    mix(mix(texel(0, 0), texel(1, 0), across), mix(texel(0, 1), texel(1, 1), across), y - y as usize as f32)
}

impl Raster {
    pub fn update(&mut self, changes: &mut TexturesDelta) {
        self.freed.drain(..).for_each(|id| _ = self.textures.remove(&id));
        self.freed.extend(changes.free.iter().copied());
        for (id, change) in changes.set.iter().flat_map(|(id, changes)| changes.iter().map(move |change| (id, change)))
        {
            let ImageData::Color(image) = &change.image;
            match (change.pos, self.textures.get_mut(id)) {
                (Some([left, top]), Some(texture)) => {
                    let width = texture.width();
                    for (y, row) in image.pixels().chunks(image.width().max(1)).enumerate() {
                        texture.pixels_mut()[(top + y) * width + left..][..row.len()].copy_from_slice(row);
                    }
                }
                _ => _ = self.textures.insert(*id, ColorImage::clone(image)),
            }
        }
        changes.clear();
    }

    pub fn paint(
        &self,
        [width, height]: [u32; 2],
        pixels_per_point: f32,
        primitives: &[ClippedPrimitive],
    ) -> RgbaImage {
        let (mut picture, whole) =
            (RgbaImage::new(width, height), Rect::from_min_max(Pos2::ZERO, pos2(width as f32, height as f32)));
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            if let Primitive::Mesh(mesh) = primitive
                && let Some(texture) = self.textures.get(&mesh.texture_id)
            {
                for corners in mesh.indices.as_chunks::<3>().0 {
                    let corners = corners
                        .map(|index| mesh.vertices[index as usize])
                        .map(|corner| Vertex { pos: corner.pos * pixels_per_point, ..corner });
                    fill(&mut picture, (*clip_rect * pixels_per_point).intersect(whole), corners, texture);
                }
            }
        }
        picture
    }
}

/// A pixel is filled if its middle is inside. One on an edge that two triangles share goes to just one.
fn fill(picture: &mut RgbaImage, clip: Rect, mut corners: [Vertex; 3], texture: &ColorImage) {
    corners.sort_by(|a, b| a.pos.y.total_cmp(&b.pos.y));
    let [top, middle, bottom] = corners.map(|corner| corner.pos);
    let cross = |a: Vec2, b: Vec2| a.x * b.y - a.y * b.x;
    let area = cross(middle - top, bottom - top);
    let pixels = |from: f32, to: f32| (from - 0.5).ceil() as u32..(to - 0.5).ceil() as u32;
    let (colours, uvs) = (corners.map(|corner| channels(corner.color)), corners.map(|corner| corner.uv));
    // Most shapes have no texture to speak of, and many one colour.
    let plain = (uvs[0] == uvs[1] && uvs[1] == uvs[2]).then(|| sample(texture, uvs[0]));
    for y in pixels(top.y.max(clip.min.y), bottom.y.min(clip.max.y)).filter(|_| area != 0.0) {
        let at_y = y as f32 + 0.5;
        let x_on = |from: Pos2, to: Pos2| from.x + (to.x - from.x) * (at_y - from.y) / (to.y - from.y);
        let (long, short) = (x_on(top, bottom), if at_y < middle.y { x_on(top, middle) } else { x_on(middle, bottom) });
        for x in pixels(long.min(short).max(clip.min.x), long.max(short).min(clip.max.x)) {
            let offset = pos2(x as f32 + 0.5, at_y) - top;
            let (second, third) = (cross(offset, bottom - top) / area, cross(middle - top, offset) / area);
            let texel = plain
                .unwrap_or_else(|| sample(texture, uvs[0] + (uvs[1] - uvs[0]) * second + (uvs[2] - uvs[0]) * third));
            let over: Colour = std::array::from_fn(|nth| {
                (colours[0][nth]
                    + (colours[1][nth] - colours[0][nth]) * second
                    + (colours[2][nth] - colours[0][nth]) * third)
                    * texel[nth]
                    / 255.0
            });
            let under = &mut picture[(x, y)].0;
            *under =
                std::array::from_fn(|nth| (over[nth] + f32::from(under[nth]) * (1.0 - over[3] / 255.0) + 0.5) as u8);
        }
    }
}
