//! How a worm is told from the others: by its colour, and by a pattern for those who cannot see colours well.

use crate::net::colour::Colour;
use crate::net::protocol::PlayerId;
use crate::ui::theme;
use egui::Color32;
use strum::VariantArray;

/// How a worm is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WormStyle {
    pub colour: Color32,
    pub pattern: TrailPattern,
}

impl WormStyle {
    /// The style of `player`'s worm. Its trail is plain unless `with_patterns`.
    pub fn of(player: PlayerId, colour: Colour, with_patterns: bool) -> WormStyle {
        let pattern = if with_patterns { TrailPattern::nth(player.0.into()) } else { TrailPattern::Plain };
        WormStyle { colour: theme::paint(colour), pattern }
    }
}

/// Markings that tell trails apart without colour. A worm with only a short tail shows the pattern's
/// number instead, as dark joints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, VariantArray)]
pub enum TrailPattern {
    Plain = 0,
    Bands = 1,
    CentreLine = 2,
    Dots = 3,
    Dashes = 4,
    Chevrons = 5,
    Checks = 6,
    DoubleBands = 7,
}

impl TrailPattern {
    fn nth(nth: usize) -> TrailPattern {
        TrailPattern::VARIANTS[nth % TrailPattern::VARIANTS.len()]
    }

    /// Whether that joint of a short tail is dark. Each pair of joints shows one bit of the pattern's number.
    pub fn marks_joint(self, joint: usize) -> bool {
        (self as usize) >> (joint / 2) & 1 == 1
    }

    /// How far inside a marking a point is. All lengths are in trail radii, `across` from the trail's middle.
    pub(super) fn depth(self, along: f32, across: f32) -> f32 {
        let band =
            |along: f32, period: f32, length: f32| length / 2.0 - (along.rem_euclid(period) - period / 2.0).abs();
        let depth = match self {
            TrailPattern::Plain => f32::MIN,
            TrailPattern::Bands => band(along, 4.0, 1.6),
            TrailPattern::CentreLine => 0.36 - across.abs(),
            TrailPattern::Dots => 0.62 - band(along, 3.0, 0.0).hypot(across),
            TrailPattern::Dashes => band(along, 9.0, 4.5),
            TrailPattern::Chevrons => band(along + across.abs() * 1.4, 4.5, 1.5),
            TrailPattern::Checks => band(along + if across > 0.0 { 2.5 } else { 0.0 }, 5.0, 2.5),
            TrailPattern::DoubleBands => band(along, 10.0, 1.0).max(band(along + 2.2, 10.0, 1.0)),
        };
        // An unbroken rim keeps a marking from looking like a gap.
        depth.min(0.7 - across.abs())
    }
}
