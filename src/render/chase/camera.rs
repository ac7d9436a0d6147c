//! The chase camera: where it is, and where a position in the field appears through it.

use crate::net::client::{GLIDE_DISTANCE_MAX_PX, Head};
use crate::render::paint::ease_share;
use egui::{Pos2, Rect, Vec2, vec2};
use std::f32::consts::{PI, TAU};
use std::time::Instant;

/// The camera sees its worm from this far above.
const ELEVATION_RAD: f32 = 0.56;
/// The camera points down by this much. It is less than the elevation, so the worm is below the middle.
const PITCH_RAD: f32 = 0.35;
/// The tangents of half the least angles of view, across and up.
const HALF_VIEW: Vec2 = vec2(0.62, 0.52);
/// The time constant of the camera's turns.
const TURN_S: f32 = 0.11;
/// The time constant of the camera's zoom, and of its glide after a leap.
const GLIDE_S: f32 = 0.15;
/// What is nearer than this counts as behind the camera.
const NEAR_PX: f32 = 6.0;

type Xyz = [f32; 3];

/// The chase camera's position and projection in one frame. Lengths are in px of the field.
#[derive(Clone, Copy)]
pub struct ChaseCamera {
    /// The part of the window that the camera draws into.
    pub rect: Rect,
    /// Where the worm that the camera follows is.
    pub target: Pos2,
    pub(super) position: Xyz,
    /// The camera's right, up and forward directions.
    pub(super) axes: [Xyz; 3],
    /// How many points on the screen one px takes, at a distance of one px.
    pub(super) focal_length: f32,
}

impl ChaseCamera {
    fn behind(target: Pos2, yaw_rad: f32, distance_px: f32, rect: Rect) -> ChaseCamera {
        let ahead = Vec2::angled(yaw_rad);
        let (sin, cos) = PITCH_RAD.sin_cos();
        let on_ground = target - ahead * distance_px * ELEVATION_RAD.cos();
        let right = [-ahead.y, ahead.x, 0.0];
        let up = [ahead.x * sin, ahead.y * sin, cos];
        let forward = [ahead.x * cos, ahead.y * cos, -sin];
        ChaseCamera {
            rect,
            target,
            position: [on_ground.x, on_ground.y, distance_px * ELEVATION_RAD.sin()],
            axes: [right, up, forward],
            focal_length: (rect.size() / 2.0 / HALF_VIEW).min_elem(),
        }
    }

    /// How far a position is to the right of, above and in front of the camera.
    pub fn in_camera_space(&self, position: Pos2, height: f32) -> Xyz {
        let offset = [position.x - self.position[0], position.y - self.position[1], height - self.position[2]];
        self.axes.map(|axis| axis[0] * offset[0] + axis[1] * offset[1] + axis[2] * offset[2])
    }

    /// Where a position appears on the screen, and how many points a px takes there. None behind the camera.
    pub fn project(&self, position: Pos2, height: f32) -> Option<(Pos2, f32)> {
        let [right, up, depth] = self.in_camera_space(position, height);
        let on_screen = self.rect.center() + vec2(right, -up) * self.focal_length / depth;
        (depth > NEAR_PX).then_some((on_screen, self.focal_length / depth))
    }

    pub(super) fn horizon_y(&self) -> f32 {
        self.rect.center().y - self.focal_length * PITCH_RAD.tan()
    }
}

/// Moves a [`ChaseCamera`] from frame to frame. The camera stays on its worm with no lag. Its turns and
/// its zoom are eased, and it glides over any leap.
#[derive(Default)]
pub struct ChaseFollower {
    last_frame_at: Option<Instant>,
    last_target: Option<Pos2>,
    yaw_rad: f32,
    distance_px: f32,
    /// What is left of the worm's leaps, which the camera has yet to catch up with.
    glide_offset: Vec2,
}

impl ChaseFollower {
    /// Moves on to the frame at `now`, and returns its camera.
    pub fn follow(&mut self, now: Instant, head: &Head, distance_px: f32, rect: Rect) -> ChaseCamera {
        let target = Pos2::from(head.at);
        let elapsed_s = self.last_frame_at.map_or(f32::INFINITY, |last| (now - last).as_secs_f32());
        let moved = self.last_target.map_or(Vec2::ZERO, |last| target - last);
        self.last_frame_at = Some(now);
        self.last_target = Some(target);

        let shortest_turn_rad = (head.heading_rad - self.yaw_rad + PI).rem_euclid(TAU) - PI;
        self.yaw_rad += shortest_turn_rad * ease_share(elapsed_s, TURN_S);
        self.distance_px += (distance_px - self.distance_px) * ease_share(elapsed_s, GLIDE_S);
        if moved.length() > GLIDE_DISTANCE_MAX_PX {
            self.glide_offset -= moved;
        }
        self.glide_offset *= 1.0 - ease_share(elapsed_s, GLIDE_S);
        ChaseCamera { target, ..ChaseCamera::behind(target + self.glide_offset, self.yaw_rad, self.distance_px, rect) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use egui::pos2;

    #[test]
    fn the_worm_is_below_the_middle_and_its_right_is_on_the_right_in_any_pane() {
        for size in [vec2(1000.0, 700.0), vec2(300.0, 700.0), vec2(500.0, 200.0)] {
            let rect = Rect::from_min_size(pos2(10.0, 20.0), size);
            let worm = pos2(500.0, 500.0);
            let camera = ChaseCamera::behind(worm, PI / 2.0, 150.0, rect);
            let on_screen = |offset: Vec2| camera.project(worm + offset, 0.0).unwrap().0;
            let own = on_screen(Vec2::ZERO);
            let ahead = on_screen(vec2(0.0, 900.0));
            let right = on_screen(vec2(-30.0, 0.0));
            assert!(rect.contains(own) && own.y > rect.center().y && (own.x - rect.center().x).abs() < 0.01);
            assert!(right.x > own.x);
            assert!((camera.horizon_y()..own.y).contains(&ahead.y) && camera.horizon_y() > rect.min.y);
            assert_eq!(camera.project(worm - vec2(0.0, 400.0), 0.0), None);
        }
    }
}
