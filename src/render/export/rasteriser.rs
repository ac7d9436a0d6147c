//! Fills egui's triangles in memory, as a graphics card would.

use egui::epaint::{ClippedPrimitive, ImageData, ImageDelta, Primitive, Vertex};
use egui::{Color32, ColorImage, Pos2, Rect, TextureId, TexturesDelta, Vec2, pos2};
use image::RgbaImage;
use std::collections::BTreeMap;
use std::ops::Range;

/// Premultiplied red, green, blue and alpha, each from 0 to 255.
type RgbaFloats = [f32; 4];
const ALPHA: usize = 3;

/// Keeps egui's textures, and paints its frames into images.
#[derive(Default)]
pub struct Rasteriser {
    textures: BTreeMap<TextureId, ColorImage>,
    /// The textures that the last frame freed. They are kept until the next, since that frame may still use them.
    freed: Vec<TextureId>,
}

impl Rasteriser {
    /// Applies a frame's changes to the textures, and empties `changes`.
    pub fn update_textures(&mut self, changes: &mut TexturesDelta) {
        for id in self.freed.drain(..) {
            self.textures.remove(&id);
        }
        self.freed.extend(changes.free.iter().copied());
        for (&id, deltas) in changes.set.iter() {
            for delta in deltas.iter() {
                self.update_texture(id, delta);
            }
        }
        changes.clear();
    }

    fn update_texture(&mut self, id: TextureId, delta: &ImageDelta) {
        let ImageData::Color(image) = &delta.image;
        if let Some([left, top]) = delta.pos
            && let Some(texture) = self.textures.get_mut(&id)
        {
            let width = texture.width();
            for (y, row) in image.pixels().chunks(image.width().max(1)).enumerate() {
                texture.pixels_mut()[(top + y) * width + left..][..row.len()].copy_from_slice(row);
            }
        } else {
            self.textures.insert(id, ColorImage::clone(image));
        }
    }

    /// Paints a frame's meshes into a new image, whose size is in pixels.
    pub fn paint(
        &self,
        [width, height]: [u32; 2],
        pixels_per_point: f32,
        primitives: &[ClippedPrimitive],
    ) -> RgbaImage {
        let mut picture = RgbaImage::new(width, height);
        let whole = Rect::from_min_max(Pos2::ZERO, pos2(width as f32, height as f32));
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let Some(texture) = self.textures.get(&mesh.texture_id) else { continue };
            let clip = (*clip_rect * pixels_per_point).intersect(whole);
            let (triangles, _) = mesh.indices.as_chunks::<3>();
            for indices in triangles {
                let corners = indices.map(|index| {
                    let corner = mesh.vertices[index as usize];
                    Vertex { pos: corner.pos * pixels_per_point, ..corner }
                });
                fill_triangle(&mut picture, clip, corners, texture);
            }
        }
        picture
    }
}

/// Blends a triangle over `picture`. A pixel is filled if its centre is inside. One on an edge that two
/// triangles share goes to just one of them.
fn fill_triangle(picture: &mut RgbaImage, clip: Rect, mut corners: [Vertex; 3], texture: &ColorImage) {
    corners.sort_by(|a, b| a.pos.y.total_cmp(&b.pos.y));
    let [top, middle, bottom] = corners.map(|corner| corner.pos);
    let twice_area = cross(middle - top, bottom - top);
    if twice_area == 0.0 {
        return;
    }
    let [top_colour, middle_colour, bottom_colour] = corners.map(|corner| to_floats(corner.color));
    let [top_uv, middle_uv, bottom_uv] = corners.map(|corner| corner.uv);
    // Most shapes use a single texel, which then need not be sampled for each pixel.
    let single_texel = (top_uv == middle_uv && middle_uv == bottom_uv).then(|| sample(texture, top_uv));
    for y in pixels_between(top.y.max(clip.min.y), bottom.y.min(clip.max.y)) {
        let centre_y = y as f32 + 0.5;
        let x_on_edge = |from: Pos2, to: Pos2| from.x + (to.x - from.x) * (centre_y - from.y) / (to.y - from.y);
        let long_edge = x_on_edge(top, bottom);
        let short_edge = if centre_y < middle.y { x_on_edge(top, middle) } else { x_on_edge(middle, bottom) };
        let left = long_edge.min(short_edge).max(clip.min.x);
        let right = long_edge.max(short_edge).min(clip.max.x);
        for x in pixels_between(left, right) {
            let offset = pos2(x as f32 + 0.5, centre_y) - top;
            let middle_weight = cross(offset, bottom - top) / twice_area;
            let bottom_weight = cross(middle - top, offset) / twice_area;
            let texel = single_texel.unwrap_or_else(|| {
                sample(texture, top_uv + (middle_uv - top_uv) * middle_weight + (bottom_uv - top_uv) * bottom_weight)
            });
            let over: RgbaFloats = std::array::from_fn(|channel| {
                let tint = top_colour[channel]
                    + (middle_colour[channel] - top_colour[channel]) * middle_weight
                    + (bottom_colour[channel] - top_colour[channel]) * bottom_weight;
                tint * texel[channel] / 255.0
            });
            let transparency = 1.0 - over[ALPHA] / 255.0;
            let image::Rgba(under) = &mut picture[(x, y)];
            *under =
                std::array::from_fn(|channel| (over[channel] + f32::from(under[channel]) * transparency + 0.5) as u8);
        }
    }
}

/// The rows or columns whose centres lie from `from` up to `to`.
fn pixels_between(from: f32, to: f32) -> Range<u32> {
    (from - 0.5).ceil() as u32..(to - 0.5).ceil() as u32
}

fn cross(a: Vec2, b: Vec2) -> f32 {
    a.x * b.y - a.y * b.x
}

fn to_floats(colour: Color32) -> RgbaFloats {
    colour.to_array().map(f32::from)
}

fn mix(from: RgbaFloats, to: RgbaFloats, share: f32) -> RgbaFloats {
    std::array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * share)
}

/// The colour of `texture` at `uv`, with bilinear filtering.
fn sample(texture: &ColorImage, uv: Pos2) -> RgbaFloats {
    let width = texture.width();
    let height = texture.height();
    let x = (uv.x * width as f32 - 0.5).max(0.0);
    let y = (uv.y * height as f32 - 0.5).max(0.0);
    let texel = |right: usize, down: usize| {
        to_floats(texture.pixels()[(y as usize + down).min(height - 1) * width + (x as usize + right).min(width - 1)])
    };
    let share_x = x - x as usize as f32;
    let share_y = y - y as usize as f32;
    mix(mix(texel(0, 0), texel(1, 0), share_x), mix(texel(0, 1), texel(1, 1), share_x), share_y)
}
