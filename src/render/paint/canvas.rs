//! Anti-aliased round-ended strokes, painted into an image in memory.

use super::style::TrailPattern;
use egui::{Color32, ColorImage, Pos2, Rect, pos2};

const GLOW_OPACITY: f32 = 0.3;

/// How a [`Canvas`] paints a stroke. Lengths are in the canvas's pixels.
pub struct TrailBrush {
    pub radius: f32,
    /// How far the glow reaches beyond the radius.
    pub glow: f32,
    pub colour: Color32,
    pub pattern: TrailPattern,
    /// The length of the trail up to the stroke's start, so that the pattern runs on from stroke to stroke.
    pub along: f32,
}

impl TrailBrush {
    /// A brush with no glow and no pattern.
    pub fn plain(radius: f32, colour: Color32) -> TrailBrush {
        TrailBrush { radius, glow: 0.0, colour, pattern: TrailPattern::Plain, along: 0.0 }
    }
}

/// An image in memory to paint strokes on. It starts out transparent.
pub struct Canvas {
    image: ColorImage,
}

impl Canvas {
    pub fn new(size: [usize; 2]) -> Canvas {
        // Zeroed memory costs nothing until it is painted on.
        Canvas { image: ColorImage::new(size, bytemuck::zeroed_vec(size[0] * size[1])) }
    }

    pub fn into_image(self) -> ColorImage {
        self.image
    }

    pub fn image(&self) -> &ColorImage {
        &self.image
    }

    /// Makes `area` transparent, and returns the whole pixels that it has changed.
    pub fn clear(&mut self, area: Rect) -> Rect {
        let width = self.image.width();
        let bounds = self.whole_pixels(area);
        for y in bounds.min.y as usize..bounds.max.y as usize {
            let row = &mut self.image.pixels_mut()[y * width..];
            row[bounds.min.x as usize..bounds.max.x as usize].fill(Color32::TRANSPARENT);
        }
        bounds
    }

    /// The pixels of the image that `area` touches.
    fn whole_pixels(&self, area: Rect) -> Rect {
        let whole = Rect::from_min_max(Pos2::ZERO, pos2(self.image.width() as f32, self.image.height() as f32));
        Rect::from_min_max(whole.clamp(area.min.floor()), whole.clamp(area.max.ceil()))
    }

    /// Paints a stroke, and returns the whole pixels that it may have changed. Overlapping strokes keep
    /// the stronger pixel rather than adding up, so a trail's edge and glow are even at any speed.
    pub fn stroke(&mut self, from: Pos2, to: Pos2, brush: &TrailBrush) -> Rect {
        let width = self.image.width();
        let reach = brush.radius + brush.glow + 0.5;
        let bounds = self.whole_pixels(Rect::from_two_pos(from, to).expand(reach));
        let length = from.distance(to);
        let direction = (to - from).normalized();
        let marking_colour = if brush.colour.intensity() < 0.45 { Color32::WHITE } else { Color32::BLACK };
        let per_glow = 1.0 / (brush.glow + 0.5);
        for y in bounds.min.y as usize..bounds.max.y as usize {
            let columns = bounds.min.x as usize..bounds.max.x as usize;
            for (x, pixel) in columns.clone().zip(&mut self.image.pixels_mut()[y * width..][columns]) {
                let offset = pos2(x as f32 + 0.5, y as f32 + 0.5) - from;
                let along = offset.dot(direction);
                let distance_squared = (offset - direction * along.clamp(0.0, length)).length_sq();
                if distance_squared >= reach * reach {
                    continue;
                }
                let distance = distance_squared.sqrt();
                let coverage = (brush.radius + 0.5 - distance).clamp(0.0, 1.0);
                let glow = if brush.glow > 0.0 {
                    ((reach - distance) * per_glow).clamp(0.0, 1.0).powi(2) * GLOW_OPACITY
                } else {
                    0.0
                };
                let opacity = coverage + (1.0 - coverage) * glow;
                // A stroke's rear end lies over the one before, whose pattern must stay.
                let is_over_solid = pixel.a() == 255 && coverage > 0.0 && along >= 0.0;
                let is_stronger = (opacity * 255.0 + 0.5) as u8 > pixel.a();
                if is_over_solid || is_stronger {
                    let across = offset.dot(direction.rot90());
                    let depth = brush.pattern.depth((brush.along + along) / brush.radius, across / brush.radius);
                    let marking = (depth * brush.radius + 0.5).clamp(0.0, 1.0) * 0.7 * coverage;
                    let colour = brush.colour.lerp_to_gamma(marking_colour, marking);
                    *pixel = if is_over_solid {
                        pixel.lerp_to_gamma(colour, coverage)
                    } else {
                        colour.gamma_multiply(opacity)
                    };
                }
            }
        }
        bounds
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use strum::VariantArray;

    /// A level trail 9 px wide, painted in pieces of `step` px.
    fn trail(step: f32, pattern: TrailPattern) -> Vec<Color32> {
        let mut canvas = Canvas::new([140, 20]);
        for nth in 0..(120.0 / step) as usize {
            let along = nth as f32 * step;
            canvas.stroke(
                pos2(10.0 + along, 10.2),
                pos2(10.0 + along + step, 10.2),
                &TrailBrush { glow: 4.0, pattern, along, ..TrailBrush::plain(4.5, Color32::WHITE) },
            );
        }
        canvas.image().pixels().to_vec()
    }

    fn difference(a: &[Color32], b: &[Color32]) -> u32 {
        a.iter().zip(b).map(|(a, b)| u32::from(a.r().abs_diff(b.r()))).sum::<u32>() / 255
    }

    #[test]
    fn a_trail_looks_the_same_at_any_speed_and_has_soft_edges() {
        assert_eq!(trail(0.25, TrailPattern::Plain), trail(10.0, TrailPattern::Plain));
        let column: Vec<u8> = trail(2.0, TrailPattern::Plain).iter().skip(70).step_by(140).map(Color32::a).collect();
        assert!(
            column[6..14].iter().all(|&alpha| alpha == 255) && (100..140).contains(&column[5]) && column[0] == 0,
            "{column:?}"
        );
    }

    #[test]
    fn the_patterns_differ_without_colour() {
        let trails: Vec<_> = TrailPattern::VARIANTS.iter().map(|&pattern| trail(2.0, pattern)).collect();
        for (nth, trail) in trails.iter().enumerate() {
            assert!(trails[..nth].iter().all(|other| difference(trail, other) > 100), "pattern {nth}");
        }
    }
}
