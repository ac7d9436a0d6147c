//! The view from above on a map that is larger than the window. It stays on those it follows with
//! no lag; only its look ahead, its zoom and a change of subject are eased.

use crate::engine::WormId;
use crate::render::{FrameContext, FrameState, Viewport};
use egui::emath::easing;
use egui::{Pos2, Rect, Vec2, vec2};
use std::time::Instant;

/// How much of the map one player sees, at least.
const VIEW_PX: Vec2 = vec2(900.0, 680.0);
/// What is kept in view around each worm.
const AROUND_PX: f32 = 190.0;
const CARDS_HEIGHT: f32 = 90.0;
const LOOK_AHEAD_TICKS: f32 = 19.0;
/// The countdown starts on the whole map, and has closed in this long before the start.
const CLOSED_IN_S: f32 = 0.9;
const CLOSING_S: f32 = 1.3;

#[derive(Default)]
pub struct Camera {
    subjects: Vec<WormId>,
    last: Option<(Instant, Pos2, f32)>,
    ahead: Vec2,
    /// What is left of the leap to new subjects.
    leap: Vec2,
}

impl Camera {
    /// `subjects` come with their velocities. There is at least one.
    pub fn follow(
        &mut self,
        frame: &FrameContext,
        sight: &FrameState,
        map: Vec2,
        subjects: &[(WormId, Vec2)],
    ) -> Viewport {
        if let Some(close_up) = frame.close_up {
            return close_up.lens(frame.area);
        }
        // Several players' cards fill the top of the picture.
        let cards = CARDS_HEIGHT * (sight.own.len().div_ceil(4) * usize::from(sight.own.len() > 1)) as f32;
        let (room, elapsed_s) = (
            frame.area.with_min_y(frame.area.min.y + cards),
            self.last.map_or(f32::INFINITY, |(then, ..)| (frame.now - then).as_secs_f32()),
        );
        let eased = |seconds: f32| 1.0 - (-elapsed_s / seconds).exp();
        let places = subjects.iter().map(|(worm, _)| Pos2::from(sight.scene.heads[worm.index()].at));
        let group = places.fold(Rect::NOTHING, |group, at| group.union(Rect::from_pos(at)));
        let velocity = subjects.iter().fold(Vec2::ZERO, |sum, &(_, velocity)| sum + velocity) / subjects.len() as f32;
        self.ahead += (velocity * LOOK_AHEAD_TICKS - self.ahead) * eased(0.45);

        let ids: Vec<WormId> = subjects.iter().map(|&(worm, _)| worm).collect();
        if let (true, Some((_, centre, _))) = (std::mem::replace(&mut self.subjects, ids) != self.subjects, self.last) {
            self.leap = centre - (group.center() + self.ahead);
        }
        self.leap *= 1.0 - eased(0.25);
        let centre = group.center() + self.ahead + self.leap;

        let whole = (room.size() / map).min_elem();
        let fitting =
            |around: f32| (room.size() / (group.size() + 2.0 * (Vec2::splat(around) + self.ahead.abs()))).min_elem();
        let wanted = (room.size() / VIEW_PX).min_elem().min(fitting(AROUND_PX)).max(whole);
        let scale = self
            .last
            .map_or(wanted, |(.., scale)| scale + (wanted - scale) * eased(0.35))
            .min(fitting(AROUND_PX / 3.0).max(whole));
        self.last = Some((frame.now, centre, scale));

        let is_introducing = frame.is_lively() && sight.scene.position == 0.0;
        let until_start_s = if sight.is_paused { f32::INFINITY } else { sight.countdown_s };
        let far = if is_introducing {
            easing::cubic_in_out(((until_start_s - CLOSED_IN_S) / CLOSING_S).clamp(0.0, 1.0))
        } else {
            0.0
        };
        let scale = 1.0 / egui::lerp(1.0 / scale..=1.0 / whole, far);
        // A little beyond the map's edge, so that the panels in the corners hide no road.
        let play = ((map - room.size() / scale) / 2.0 + Vec2::splat(90.0 * (1.0 - far))).max(Vec2::ZERO);
        let mut lens =
            Viewport::centred_on(Rect::from_center_size((map / 2.0).to_pos2(), 2.0 * play).clamp(centre), scale, room);
        lens.rect = frame.area;
        lens
    }
}
