//! Worms that drive: a head, and a short tail that is only drawn and that the rules know nothing of.

use crate::engine::driving::{RADIUS, Worm};
use crate::net::client::{GLIDE_DISTANCE_MAX_PX, Head};
use crate::render::chase::Mesh3d;
use crate::render::frame::Viewport;
use crate::render::paint::{Discs, WormStyle, sprites};
use crate::replay::Ghost;
use crate::ui::theme;
use egui::{Color32, Pos2, Vec2, vec2};

const JOINTS: usize = 7;
/// How far apart a standing worm's joints are.
const JOINT_SPACING_PX: f32 = 3.6;
/// A moving worm's joints are further apart, by the way that it covers in this many ticks.
const JOINT_STRETCH_TICKS: f32 = 0.75;
/// Each joint of a ghost is where the one before it was this long ago.
const GHOST_JOINT_DELAY_S: f64 = 0.022;
const STUNNED_SPIN_RAD_PER_TICK: f32 = 0.35;

/// The centres of a tail's joints, from the neck to the tip.
type Tail = [Pos2; JOINTS];

/// One worm as it is drawn in one frame. Lengths are in px of the field.
pub struct WormFigure {
    head: Pos2,
    heading_rad: f32,
    tail: Tail,
    style: WormStyle,
    opacity: f32,
    /// How far off its heading its eyes look, or None if it is stunned.
    gaze_rad: Option<f32>,
}

/// One ball of a tail.
struct TailJoint {
    centre: Pos2,
    radius: f32,
    colour: Color32,
}

/// Every worm's tail, which is kept from frame to frame.
#[derive(Default)]
pub struct Tails {
    by_worm: Vec<Tail>,
}

impl Tails {
    /// Drags a worm's tail after its head, and returns its figure. Call this for every worm, in order.
    pub fn drag(&mut self, head: &Head, worm: &Worm, style: WormStyle, opacity: f32) -> WormFigure {
        let position = Pos2::from(head.at);
        let index = head.id.index();
        let spacing = JOINT_SPACING_PX + JOINT_STRETCH_TICKS * worm.velocity.length().to_f32();
        let straight =
            std::array::from_fn(|nth| position - Vec2::angled(head.heading_rad) * spacing * (nth + 1) as f32);
        if index == self.by_worm.len() {
            self.by_worm.push(straight);
        }
        let tail = &mut self.by_worm[index];
        if tail[0].distance(position) > GLIDE_DISTANCE_MAX_PX {
            *tail = straight;
        }
        let mut ahead = position;
        for joint in tail.iter_mut() {
            *joint = ahead + (*joint - ahead).normalized() * joint.distance(ahead).min(spacing);
            ahead = *joint;
        }
        WormFigure {
            head: position,
            heading_rad: head.heading_rad + worm.stunned as f32 * STUNNED_SPIN_RAD_PER_TICK,
            tail: *tail,
            style,
            opacity,
            gaze_rad: (worm.stunned == 0).then(|| worm.keys().side() as f32 * 1.2),
        }
    }
}

impl WormFigure {
    /// The figure of a time trial's ghost, `lap_s` into its lap. None once the ghost has finished.
    pub fn ghost(ghost: &Ghost, lap_s: f64, style: WormStyle) -> Option<WormFigure> {
        let (head, heading_rad) = ghost.at(lap_s)?;
        let tail = std::array::from_fn(|nth| {
            let earlier = ghost.at(lap_s - GHOST_JOINT_DELAY_S * (nth + 1) as f64);
            Pos2::from(earlier.map_or(head, |(position, _)| position))
        });
        Some(WormFigure {
            head: head.into(),
            heading_rad,
            tail,
            style: WormStyle { colour: theme::TEXT, ..style },
            opacity: 0.3,
            gaze_rad: Some(0.0),
        })
    }

    pub fn is_translucent(&self) -> bool {
        self.opacity < 1.0
    }

    fn faded(&self, colour: Color32) -> Color32 {
        colour.gamma_multiply(self.opacity)
    }

    /// The balls of the tail, from its tip to the neck.
    fn joints(&self) -> impl Iterator<Item = TailJoint> {
        self.tail.iter().enumerate().rev().map(|(nth, &centre)| {
            let shade = if self.style.pattern.marks_joint(nth) { 0.7 } else { 0.08 + 0.14 * (nth % 2) as f32 };
            TailJoint {
                centre,
                radius: RADIUS.to_f32() * (0.88 - 0.075 * nth as f32),
                colour: self.faded(self.style.colour.lerp_to_gamma(theme::BACKGROUND, shade)),
            }
        })
    }

    /// Paints the worm from above.
    pub fn paint(&self, discs: &mut Discs, viewport: Viewport) {
        let head = viewport.to_screen(self.head);
        // A worm that is seen from far off is drawn larger than it is.
        let scale = viewport.scale.max(0.55);
        if !viewport.rect.expand(80.0 * scale).contains(head) {
            return;
        }
        let radius = RADIUS.to_f32() * scale;
        // A rim lies under all of its disc, so it fades faster, or it would darken a translucent worm.
        let rim_colour = theme::VEIL.gamma_multiply(self.opacity.powi(3));
        discs.add(head + vec2(2.0, 3.0) * scale, radius * 1.1, self.faded(theme::SHADOW));
        for joint in self.joints() {
            let centre = head + (joint.centre - self.head) * scale;
            discs.add(centre, joint.radius * scale + 1.0, rim_colour);
            discs.add(centre, joint.radius * scale, joint.colour);
        }
        discs.add(head, radius + 1.0, rim_colour);
        sprites::head(discs, head, radius, self.heading_rad, self.faded(self.style.colour), self.gaze_rad);
    }

    /// Adds the worm to `body` and its shadow to `ground`, for the chase camera.
    pub fn add_to_meshes(&self, body: &mut Mesh3d, ground: &mut Mesh3d) {
        let shadow_colour = self.faded(theme::SHADOW);
        for TailJoint { centre, radius, colour } in self.joints() {
            ground.add_disc(centre + Vec2::splat(1.5), radius * 1.15, shadow_colour);
            body.add_ball(centre, radius, radius, colour);
        }
        let radius = RADIUS.to_f32();
        ground.add_disc(self.head + Vec2::splat(2.0), radius * 1.3, shadow_colour);
        body.add_head(self.head, radius, self.heading_rad, self.faded(self.style.colour), self.gaze_rad);
    }
}
