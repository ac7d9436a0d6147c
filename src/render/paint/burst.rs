//! The ring and sparks that mark an event for a moment.

use crate::ui::theme;
use egui::emath::easing;
use egui::{Color32, Painter, Pos2, Stroke, Vec2};
use rand::{RngExt, SeedableRng};
use std::f32::consts::TAU;

/// A ring that spreads and fades. Lengths are in points on the screen.
pub struct Burst {
    pub centre: Pos2,
    /// How far the sparks fly. The ring spreads a little less far.
    pub reach: f32,
    pub colour: Color32,
    /// Decides the sparks' paths, so that they are the same in every frame. None leaves just the ring.
    pub spark_seed: Option<u64>,
}

impl Burst {
    pub const DURATION_S: f32 = 0.7;

    /// Paints the burst as it looks `age_s` after it began.
    pub fn paint(&self, painter: &Painter, age_s: f32) {
        let Burst { centre, reach, colour, spark_seed } = *self;
        let progress = age_s / Burst::DURATION_S;
        let spread = easing::cubic_out(progress);
        let strength = 1.0 - progress;
        painter.circle_stroke(
            centre,
            reach * 0.7 * spread,
            Stroke::new(4.0 * strength, colour.gamma_multiply(strength)),
        );

        let Some(seed) = spark_seed else { return };
        painter.circle_filled(centre, reach * 0.3 * strength.powi(3), theme::TEXT.gamma_multiply(strength));
        let mut random = rand_pcg::Pcg32::seed_from_u64(seed);
        for _ in 0..(reach as u32 / 3).clamp(5, 22) {
            let flight = Vec2::angled(random.random_range(0.0..TAU)) * reach * random.random_range(0.3..1.2);
            let width = random.random_range(1.5..3.5) * strength;
            let tint = colour.lerp_to_gamma(theme::TEXT, random.random_range(0.0..0.6));
            let tip = centre + flight * spread;
            let tail = centre + flight * (spread - 0.2 * strength).max(0.0);
            painter.line_segment([tip, tail], Stroke::new(width, tint));
        }
    }
}
