//! Small helpers over tiny-skia, shared by everything that paints a map.
//!
//! tiny-skia gives no path for an empty shape, so the drawing functions take an `Option` and skip `None`.

use crate::engine::geometry::Point;
use crate::map::theme::Rgb;
use tiny_skia::{FillRule, FilterQuality, LineCap, Paint, Path, PathBuilder, Pixmap, PixmapPaint, Stroke, Transform};

/// The near-black of shadows.
pub const SHADOW: Rgb = [2, 3, 10];

/// A transparent image of at least one pixel.
pub fn blank([width, height]: [u32; 2]) -> Pixmap {
    Pixmap::new(width.max(1), height.max(1)).expect("a map's size is limited")
}

/// The image at half its width and height. Each pixel is the mean of four.
pub fn halved(large: &Pixmap) -> Pixmap {
    let mut small = blank([large.width() / 2, large.height() / 2]);
    let large_row_bytes = large.width() as usize * 4;
    let small_row_bytes = small.width() as usize * 4;
    let large_row_pairs = large.data().chunks_exact(2 * large_row_bytes);
    for (small_row, large_rows) in small.data_mut().chunks_mut(small_row_bytes).zip(large_row_pairs) {
        let (small_pixels, _) = small_row.as_chunks_mut::<4>();
        // A chunk of eight bytes is two pixels side by side.
        let (upper_pairs, _) = large_rows[..large_row_bytes].as_chunks::<8>();
        let (lower_pairs, _) = large_rows[large_row_bytes..].as_chunks::<8>();
        for (pixel, (upper, lower)) in small_pixels.iter_mut().zip(upper_pairs.iter().zip(lower_pairs)) {
            let sum = |pair: &[u8; 8], channel: usize| u16::from(pair[channel]) + u16::from(pair[channel + 4]);
            *pixel = [0, 1, 2, 3].map(|channel| ((sum(upper, channel) + sum(lower, channel)) / 4) as u8);
        }
    }
    small
}

/// Draws `above` over `below`.
pub fn overlay(below: &mut Pixmap, above: &Pixmap) {
    let paint = PixmapPaint { quality: FilterQuality::Nearest, ..PixmapPaint::default() };
    below.draw_pixmap(0, 0, above.as_ref(), &paint, Transform::identity(), None);
}

/// A paint of one colour. `opacity` is from 0 to 1.
pub fn flat_paint([red, green, blue]: Rgb, opacity: f32) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (opacity * 255.0) as u8);
    paint
}

pub fn circle([x, y]: [f32; 2], radius: f32) -> Option<Path> {
    PathBuilder::from_circle(x, y, radius)
}

pub fn polyline(points: impl IntoIterator<Item = Point>) -> Option<Path> {
    let mut path = PathBuilder::new();
    for [x, y] in points.into_iter().map(Point::to_f32) {
        if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    path.finish()
}

pub fn fill(image: &mut Pixmap, path: Option<Path>, paint: &Paint) {
    if let Some(path) = path {
        image.fill_path(&path, paint, FillRule::Winding, Transform::identity(), None);
    }
}

pub fn stroke(image: &mut Pixmap, path: Option<Path>, width: f32, paint: &Paint) {
    if let Some(path) = path {
        let stroke = Stroke { width, line_cap: LineCap::Butt, ..Stroke::default() };
        image.stroke_path(&path, paint, &stroke, Transform::identity(), None);
    }
}
