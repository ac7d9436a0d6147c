//! Anti-aliased round-ended strokes, painted into an image in memory.

use egui::{Color32, ColorImage, Pos2, Rect};

const GLOW_OPACITY: f32 = 0.3;
const PATTERNS: usize = 8;

/// Markings that tell trails apart without colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pattern(usize);

impl Pattern {
    pub const PLAIN: Pattern = Pattern(0);

    pub fn nth(nth: usize) -> Pattern {
        Pattern(nth % PATTERNS)
    }

    /// The same on a tail of a few joints: whether that one is dark.
    pub fn marks_joint(self, nth: usize) -> bool {
        self.0 >> (nth / 2) & 1 == 1
    }

    /// How far inside a marking a point is. All lengths are in trail radii, `across` from the middle.
    fn depth(self, along: f32, across: f32) -> f32 {
        let band =
            |along: f32, period: f32, length: f32| length / 2.0 - (along.rem_euclid(period) - period / 2.0).abs();
        let marking = match self.0 {
            1 => band(along, 4.0, 1.6),
            2 => 0.36 - across.abs(),
            3 => 0.62 - band(along, 3.0, 0.0).hypot(across),
            4 => band(along, 9.0, 4.5),
            5 => band(along + across.abs() * 1.4, 4.5, 1.5),
            6 => band(along + if across > 0.0 { 2.5 } else { 0.0 }, 5.0, 2.5),
            7 => band(along, 10.0, 1.0).max(band(along + 2.2, 10.0, 1.0)),
            _ => f32::MIN,
        };
        // An unbroken rim keeps a marking from looking like a gap.
        marking.min(0.7 - across.abs())
    }
}

/// Lengths are in the canvas's pixels.
pub struct Brush {
    pub radius: f32,
    /// How far the glow reaches beyond the radius.
    pub glow: f32,
    pub colour: Color32,
    pub pattern: Pattern,
    /// The length of the trail up to the stroke's start.
    pub along: f32,
}

impl Brush {
    pub fn plain(radius: f32, colour: Color32) -> Brush {
        Brush { radius, glow: 0.0, colour, pattern: Pattern::PLAIN, along: 0.0 }
    }
}

pub struct Canvas(ColorImage);

impl Canvas {
    pub fn new(size: [usize; 2]) -> Canvas {
        // Zeroed memory costs nothing until it is painted on.
        Canvas(ColorImage::new(size, bytemuck::zeroed_vec(size[0] * size[1])))
    }

    pub fn into_image(self) -> ColorImage {
        self.0
    }

    pub fn image(&self) -> &ColorImage {
        &self.0
    }

    /// Returns the whole pixels that it has changed.
    pub fn clear(&mut self, area: Rect) -> Rect {
        let (width, bounds) = (self.0.width(), self.whole_pixels(area));
        for y in bounds.min.y as usize..bounds.max.y as usize {
            self.0.pixels_mut()[y * width..][bounds.min.x as usize..bounds.max.x as usize].fill(Color32::TRANSPARENT);
        }
        bounds
    }

    fn whole_pixels(&self, area: Rect) -> Rect {
        let whole = Rect::from_min_max(Pos2::ZERO, Pos2::new(self.0.width() as f32, self.0.height() as f32));
        Rect::from_min_max(whole.clamp(area.min.floor()), whole.clamp(area.max.ceil()))
    }

    /// Returns the whole pixels that it may have changed. Overlapping strokes keep the stronger
    /// pixel rather than adding up, so a trail's edge and glow are even at any speed.
    pub fn stroke(&mut self, from: Pos2, to: Pos2, brush: &Brush) -> Rect {
        let (width, reach) = (self.0.width(), brush.radius + brush.glow + 0.5);
        let bounds = self.whole_pixels(Rect::from_two_pos(from, to).expand(reach));
        let (length, direction) = (from.distance(to), (to - from).normalized());
        let marking = if brush.colour.intensity() < 0.45 { Color32::WHITE } else { Color32::BLACK };
        let per_glow = 1.0 / (brush.glow + 0.5);
        for y in bounds.min.y as usize..bounds.max.y as usize {
            let columns = bounds.min.x as usize..bounds.max.x as usize;
            for (x, pixel) in columns.clone().zip(&mut self.0.pixels_mut()[y * width..][columns]) {
                let offset = Pos2::new(x as f32 + 0.5, y as f32 + 0.5) - from;
                let along = offset.dot(direction);
                let squared = (offset - direction * along.clamp(0.0, length)).length_sq();
                if squared >= reach * reach {
                    continue;
                }
                let distance = squared.sqrt();
                let cover = (brush.radius + 0.5 - distance).clamp(0.0, 1.0);
                let glow = if brush.glow > 0.0 {
                    ((reach - distance) * per_glow).clamp(0.0, 1.0).powi(2) * GLOW_OPACITY
                } else {
                    0.0
                };
                let opacity = cover + (1.0 - cover) * glow;
                // A stroke's rear end lies over the one before, whose pattern must stay.
                let is_over_solid = pixel.a() == 255 && cover > 0.0 && along >= 0.0;
                if is_over_solid || (opacity * 255.0 + 0.5) as u8 > pixel.a() {
                    let depth = brush
                        .pattern
                        .depth((brush.along + along) / brush.radius, offset.dot(direction.rot90()) / brush.radius);
                    let colour =
                        brush.colour.lerp_to_gamma(marking, (depth * brush.radius + 0.5).clamp(0.0, 1.0) * 0.7 * cover);
                    *pixel =
                        if is_over_solid { pixel.lerp_to_gamma(colour, cover) } else { colour.gamma_multiply(opacity) };
                }
            }
        }
        bounds
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use egui::pos2;

    /// A level trail 9 px wide, painted in pieces of `step` px.
    fn trail(step: f32, pattern: Pattern) -> Vec<Color32> {
        let mut canvas = Canvas::new([140, 20]);
        for nth in 0..(120.0 / step) as usize {
            let along = nth as f32 * step;
            canvas.stroke(
                pos2(10.0 + along, 10.2),
                pos2(10.0 + along + step, 10.2),
                &Brush { glow: 4.0, pattern, along, ..Brush::plain(4.5, Color32::WHITE) },
            );
        }
        canvas.image().pixels().to_vec()
    }

    fn difference(a: &[Color32], b: &[Color32]) -> u32 {
        a.iter().zip(b).map(|(a, b)| u32::from(a.r().abs_diff(b.r()))).sum::<u32>() / 255
    }

    #[test]
    fn a_trail_looks_the_same_at_any_speed_and_has_soft_edges() {
        assert_eq!(trail(0.25, Pattern::PLAIN), trail(10.0, Pattern::PLAIN));
        let column: Vec<u8> = trail(2.0, Pattern::PLAIN).iter().skip(70).step_by(140).map(Color32::a).collect();
        assert!(
            column[6..14].iter().all(|&alpha| alpha == 255) && (100..140).contains(&column[5]) && column[0] == 0,
            "{column:?}"
        );
    }

    #[test]
    fn the_patterns_differ_without_colour() {
        let trails: Vec<_> = (0..PATTERNS).map(|nth| trail(2.0, Pattern::nth(nth))).collect();
        for (nth, trail) in trails.iter().enumerate() {
            assert!(trails[..nth].iter().all(|other| difference(trail, other) > 100), "pattern {nth}");
        }
    }
}
