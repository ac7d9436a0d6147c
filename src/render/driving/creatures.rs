//! Worms that drive: a head, and a short tail that is only for the eye.

use crate::engine::driving::{RADIUS, Worm};
use crate::net::client::{Head, LEAP_PX};
use crate::render::Discs;
use crate::render::{Viewport, WormStyle, sprites};
use crate::ui::theme;
use egui::{Color32, Pos2, Vec2, vec2};

const JOINTS: usize = 7;
/// How far joints are apart, standing and for each px of speed a tick.
const JOINT_PX: (f32, f32) = (3.6, 0.75);
const SPIN_RAD_A_TICK: f32 = 0.35;

pub struct Creature {
    pub at: Pos2,
    pub heading_rad: f32,
    /// From the neck to the tip.
    pub tail: [Pos2; JOINTS],
    pub look: WormStyle,
    pub opacity: f32,
    /// Where its eyes look, or None if it is dazed.
    pub gaze_rad: Option<f32>,
}

#[derive(Default)]
pub struct Tails(Vec<[Pos2; JOINTS]>);

impl Tails {
    /// Drags a worm's tail after its head. Call it for every worm, in order.
    pub fn creature(&mut self, head: &Head, worm: &Worm, look: WormStyle, opacity: f32) -> Creature {
        let (at, index) = (Pos2::from(head.at), head.id.index());
        let apart = JOINT_PX.0 + JOINT_PX.1 * worm.velocity.length().to_f32();
        let straight = std::array::from_fn(|nth| at - Vec2::angled(head.heading_rad) * apart * (nth + 1) as f32);
        if index == self.0.len() {
            self.0.push(straight);
        } else if self.0[index][0].distance(at) > LEAP_PX {
            self.0[index] = straight;
        }
        let mut ahead = at;
        for joint in &mut self.0[index] {
            *joint = ahead + (*joint - ahead).normalized() * joint.distance(ahead).min(apart);
            ahead = *joint;
        }
        Creature {
            at,
            heading_rad: head.heading_rad + worm.stunned as f32 * SPIN_RAD_A_TICK,
            tail: self.0[index],
            look,
            opacity,
            gaze_rad: (worm.stunned == 0).then(|| worm.keys().side() as f32 * 1.2),
        }
    }
}

impl Creature {
    /// `pose` gives its place and heading, so many seconds ago.
    pub fn ghost(pose: impl Fn(f64) -> Option<([f32; 2], f32)>, look: WormStyle) -> Option<Creature> {
        let (at, heading_rad) = pose(0.0)?;
        let tail = std::array::from_fn(|nth| pose(0.022 * (nth + 1) as f64).map_or(at, |(at, _)| at).into());
        Some(Creature {
            at: at.into(),
            heading_rad,
            tail,
            look: WormStyle { colour: theme::TEXT, ..look },
            opacity: 0.3,
            gaze_rad: Some(0.0),
        })
    }

    /// The place, radius and colour of each ball of the tail, from its tip.
    pub fn joints(&self) -> impl Iterator<Item = (Pos2, f32, Color32)> + Clone {
        self.tail.iter().enumerate().rev().map(|(nth, &at)| {
            let shade = if self.look.pattern.marks_joint(nth) { 0.7 } else { 0.08 + 0.14 * (nth % 2) as f32 };
            (
                at,
                RADIUS.to_f32() * (0.88 - 0.075 * nth as f32),
                self.look.colour.lerp_to_gamma(theme::BACKGROUND, shade),
            )
        })
    }

    pub fn paint(&self, discs: &mut Discs, lens: Viewport) {
        let (at, faded) = (lens.at(self.at), |colour: Color32| colour.gamma_multiply(self.opacity));
        // Seen from far off, a worm is drawn larger than life.
        let size = lens.scale.max(0.55);
        if !lens.rect.expand(80.0 * size).contains(at) {
            return;
        }
        // A rim lies under all of its disc, and would darken one that can be seen through.
        let (radius, rim) = (RADIUS.to_f32() * size, theme::VEIL.gamma_multiply(self.opacity.powi(3)));
        discs.add(at + vec2(2.0, 3.0) * size, radius * 1.1, faded(theme::SHADOW));
        for (joint, radius, colour) in self.joints() {
            let at = at + (joint - self.at) * size;
            discs.add(at, radius * size + 1.0, rim);
            discs.add(at, radius * size, faded(colour));
        }
        discs.add(at, radius + 1.0, rim);
        sprites::head(discs, at, radius, self.heading_rad, faded(self.look.colour), self.gaze_rad);
    }
}
