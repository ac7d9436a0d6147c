//! The view from above on a map that is larger than the window.

use crate::engine::WormId;
use crate::render::frame::{FrameContext, FrameState, Viewport};
use crate::render::hud::player_cards::CARDS_PER_ROW;
use crate::render::paint::ease_share;
use egui::emath::easing;
use egui::{Pos2, Rect, Vec2, vec2};
use std::time::Instant;

/// One player sees at least this much of the map.
const VIEW_PX: Vec2 = vec2(900.0, 680.0);
/// This much is kept in view around each worm. A third of it is kept even while the zoom lags.
const AROUND_WORM_PX: f32 = 190.0;
/// The camera shows this much beyond the map's edge, so that the panels in the corners hide no road.
const BEYOND_EDGE_PX: f32 = 90.0;
/// The height of a row of players' cards, in points.
const CARD_ROW_HEIGHT: f32 = 90.0;
const LOOK_AHEAD_TICKS: f32 = 19.0;
/// The time constants with which the look ahead, a change of worms and the zoom are eased.
const LOOK_AHEAD_EASE_S: f32 = 0.45;
const GLIDE_EASE_S: f32 = 0.25;
const ZOOM_EASE_S: f32 = 0.35;
/// The countdown starts on the whole map. The camera then takes this long to zoom in.
const OPENING_ZOOM_S: f32 = 1.3;
/// The opening zoom has finished this long before the start.
const OPENING_ENDS_S: f32 = 0.9;

/// A worm that the camera keeps in view.
pub struct FollowedWorm {
    pub id: WormId,
    /// The camera looks ahead along this, which is in px a tick.
    pub velocity: Vec2,
}

/// A camera that stays on its worms with no lag. Only its look ahead, its zoom and a change of worms are eased.
#[derive(Default)]
pub struct OverheadCamera {
    worms: Vec<WormId>,
    last: Option<OverheadPose>,
    look_ahead: Vec2,
    /// What is left of the way from the worms that it followed before.
    glide_offset: Vec2,
}

/// Where the camera was in one frame.
#[derive(Clone, Copy)]
struct OverheadPose {
    at: Instant,
    centre: Pos2,
    scale: f32,
}

impl OverheadCamera {
    /// Moves on to this frame, and returns its viewport. There must be at least one worm in `followed`.
    pub fn follow(
        &mut self,
        frame: &FrameContext,
        state: &FrameState,
        map_size: Vec2,
        followed: &[FollowedWorm],
    ) -> Viewport {
        if let Some(close_up) = frame.close_up {
            return close_up.viewport(frame.area);
        }
        let area = area_below_cards(frame.area, state.own.len());
        let elapsed_s = self.last.map_or(f32::INFINITY, |last| frame.seconds_since(last.at));
        let mut group = Rect::NOTHING;
        for worm in followed {
            group.extend_with(state.head(worm.id).at.into());
        }
        let centre = self.move_centre(followed, group.center(), elapsed_s);
        let whole_map_scale = (area.size() / map_size).min_elem();
        let scale = self.next_scale(area.size(), group.size(), whole_map_scale, elapsed_s);
        self.last = Some(OverheadPose { at: frame.now, centre, scale });

        let zoomed_out = opening_zoom_out(frame, state);
        let scale = 1.0 / egui::lerp(1.0 / scale..=1.0 / whole_map_scale, zoomed_out);
        let beyond_edge = Vec2::splat(BEYOND_EDGE_PX * (1.0 - zoomed_out));
        let leeway = ((map_size - area.size() / scale) / 2.0 + beyond_edge).max(Vec2::ZERO);
        let allowed_centres = Rect::from_center_size((map_size / 2.0).to_pos2(), 2.0 * leeway);
        let mut viewport = Viewport::centred_on(allowed_centres.clamp(centre), scale, area);
        // The map is drawn under the cards too.
        viewport.rect = frame.area;
        viewport
    }

    /// Eases the look ahead and the glide, and returns the position that the camera wants in the middle.
    fn move_centre(&mut self, followed: &[FollowedWorm], group_centre: Pos2, elapsed_s: f32) -> Pos2 {
        let velocity = followed.iter().fold(Vec2::ZERO, |sum, worm| sum + worm.velocity) / followed.len() as f32;
        self.look_ahead += (velocity * LOOK_AHEAD_TICKS - self.look_ahead) * ease_share(elapsed_s, LOOK_AHEAD_EASE_S);
        let target = group_centre + self.look_ahead;

        let worms: Vec<WormId> = followed.iter().map(|worm| worm.id).collect();
        if worms != self.worms
            && let Some(last) = self.last
        {
            self.glide_offset = last.centre - target;
        }
        self.worms = worms;
        self.glide_offset *= 1.0 - ease_share(elapsed_s, GLIDE_EASE_S);
        target + self.glide_offset
    }

    /// The eased zoom, in points for a px. It never shows more than the whole map needs.
    fn next_scale(&self, area_size: Vec2, group_size: Vec2, whole_map_scale: f32, elapsed_s: f32) -> f32 {
        let scale_that_fits = |around_px: f32| {
            let needed = group_size + 2.0 * (Vec2::splat(around_px) + self.look_ahead.abs());
            (area_size / needed).min_elem()
        };
        let wanted = (area_size / VIEW_PX).min_elem().min(scale_that_fits(AROUND_WORM_PX)).max(whole_map_scale);
        let eased = match self.last {
            Some(last) => last.scale + (wanted - last.scale) * ease_share(elapsed_s, ZOOM_EASE_S),
            None => wanted,
        };
        eased.min(scale_that_fits(AROUND_WORM_PX / 3.0).max(whole_map_scale))
    }
}

/// The part of `area` to keep the worms in. One card takes only a corner, but several fill the top.
fn area_below_cards(area: Rect, cards: usize) -> Rect {
    let rows = if cards > 1 { cards.div_ceil(CARDS_PER_ROW) } else { 0 };
    area.with_min_y(area.min.y + CARD_ROW_HEIGHT * rows as f32)
}

/// How far the camera is zoomed out before the round's start: from 1 for the whole map to 0 for not at all.
fn opening_zoom_out(frame: &FrameContext, state: &FrameState) -> f32 {
    if !frame.is_animated() || state.scene.position != 0.0 {
        return 0.0;
    }
    let until_start_s = if state.is_paused { f32::INFINITY } else { state.countdown_s };
    easing::cubic_in_out(((until_start_s - OPENING_ENDS_S) / OPENING_ZOOM_S).clamp(0.0, 1.0))
}
