//! The chase camera: where it is, and where a place in the field appears through it.

use crate::net::client::{Head, LEAP_PX};
use egui::{Pos2, Rect, Vec2, vec2};
use std::f32::consts::{PI, TAU};
use std::time::Instant;

/// The worm is seen from this far above, and the middle of the picture from a little less.
const ELEVATION_RAD: f32 = 0.56;
const PITCH_RAD: f32 = 0.35;
/// The tangents of half the least angles of view, across and up.
const HALF_VIEW: Vec2 = vec2(0.62, 0.52);
const TURN_S: f32 = 0.11;
const GLIDE_S: f32 = 0.15;
const NEAR_PX: f32 = 6.0;

type Xyz = [f32; 3];

#[derive(Clone, Copy)]
pub struct Eye {
    pub rect: Rect,
    pub at: Xyz,
    /// Right, up and forward.
    pub axes: [Xyz; 3],
    pub subject: Pos2,
    /// Points on the screen for each px aside, one px away.
    pub focal: f32,
}

impl Eye {
    fn behind(subject: Pos2, yaw: f32, distance_px: f32, rect: Rect) -> Eye {
        let (ahead, (sin, cos)) = (Vec2::angled(yaw), PITCH_RAD.sin_cos());
        let foot = subject - ahead * distance_px * ELEVATION_RAD.cos();
        Eye {
            rect,
            at: [foot.x, foot.y, distance_px * ELEVATION_RAD.sin()],
            axes: [[-ahead.y, ahead.x, 0.0], [ahead.x * sin, ahead.y * sin, cos], [ahead.x * cos, ahead.y * cos, -sin]],
            subject,
            focal: (rect.size() / 2.0 / HALF_VIEW).min_elem(),
        }
    }

    /// To the right, above and in front of the camera.
    pub fn view(&self, place: Pos2, height: f32) -> Xyz {
        let offset = [place.x - self.at[0], place.y - self.at[1], height - self.at[2]];
        self.axes.map(|axis| axis[0] * offset[0] + axis[1] * offset[1] + axis[2] * offset[2])
    }

    /// With the points that a px takes there. None behind the camera.
    pub fn project(&self, place: Pos2, height: f32) -> Option<(Pos2, f32)> {
        let [right, up, depth] = self.view(place, height);
        (depth > NEAR_PX).then(|| (self.rect.center() + vec2(right, -up) * self.focal / depth, self.focal / depth))
    }

    pub(super) fn horizon_y(&self) -> f32 {
        self.rect.center().y - self.focal * PITCH_RAD.tan()
    }
}

/// Stays on its worm with no lag. Its turns and its zoom are eased, and it glides over any leap.
#[derive(Default)]
pub(super) struct Follower {
    last: Option<(Instant, Pos2)>,
    yaw: f32,
    distance_px: f32,
    leap: Vec2,
}

impl Follower {
    pub fn follow(&mut self, now: Instant, head: &Head, distance_px: f32, rect: Rect) -> Eye {
        let at = Pos2::from(head.at);
        let (elapsed_s, moved) = self
            .last
            .replace((now, at))
            .map_or((f32::INFINITY, Vec2::ZERO), |(then, was)| ((now - then).as_secs_f32(), at - was));
        let eased = |seconds: f32| 1.0 - (-elapsed_s / seconds).exp();
        self.yaw += ((head.heading_rad - self.yaw + PI).rem_euclid(TAU) - PI) * eased(TURN_S);
        self.distance_px += (distance_px - self.distance_px) * eased(GLIDE_S);
        self.leap = (self.leap - if moved.length() > LEAP_PX { moved } else { Vec2::ZERO }) * (1.0 - eased(GLIDE_S));
        Eye { subject: at, ..Eye::behind(at + self.leap, self.yaw, self.distance_px, rect) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use egui::pos2;

    #[test]
    fn the_worm_is_below_the_middle_and_its_right_is_on_the_right_in_any_pane() {
        for size in [vec2(1000.0, 700.0), vec2(300.0, 700.0), vec2(500.0, 200.0)] {
            let (rect, worm) = (Rect::from_min_size(pos2(10.0, 20.0), size), pos2(500.0, 500.0));
            let eye = Eye::behind(worm, PI / 2.0, 150.0, rect);
            let [own, ahead, right] = [vec2(0.0, 0.0), vec2(0.0, 900.0), vec2(-30.0, 0.0)]
                .map(|offset| eye.project(worm + offset, 0.0).unwrap().0);
            assert!(rect.contains(own) && own.y > rect.center().y && (own.x - rect.center().x).abs() < 0.01);
            assert!(right.x > own.x && (eye.horizon_y()..own.y).contains(&ahead.y) && eye.horizon_y() > rect.min.y);
            assert_eq!(eye.project(worm - vec2(0.0, 400.0), 0.0), None);
        }
    }
}
