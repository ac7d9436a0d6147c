//! Puts a Survival round's frame together.

use super::effects::SurvivalEffects;
use super::resizable_trails::ResizableTrails;
use super::trail_texture::TrailLayout;
use super::trail_walls::{self, TrailWalls};
use super::{ground, power_ups, worms};
use crate::engine::{History, WormId};
use crate::render::chase::{Mesh3d, RenderPass, Scene3d};
use crate::render::frame::{FrameContext, FrameState, Pane, SoundCue, Viewport};
use crate::render::hud::minimap;
use crate::render::modes::mode_view::ModeView;
use crate::render::paint::{sprites, to_vec2};
use crate::ui::{theme, widgets};
use egui::{Color32, Pos2, Rect, Vec2, pos2};

/// The warning shows for this long before the walls start to close in.
const WALL_WARNING_S: f64 = 3.0;
/// The chase camera uses the trails' texture only as its minimap, at this share of the full resolution.
const MINIMAP_RESOLUTION: f32 = 0.3;

/// Draws one Survival round.
#[derive(Default)]
pub struct SurvivalView {
    trails: ResizableTrails,
    trail_walls: TrailWalls,
    effects: SurvivalEffects,
    /// The view from above that this frame's trails were collected for.
    viewport: Option<Viewport>,
    field_size: Vec2,
    has_sounded_wall_warning: bool,
}

impl ModeView for SurvivalView {
    fn read_history(&mut self, frame: &FrameContext, state: &FrameState, history: History, missed_events: usize) {
        let History::Survival(history) = history else { return };
        let viewport = match frame.close_up {
            Some(close_up) => close_up.viewport(frame.area),
            None => Viewport::fit(history.field, frame.area, frame.ui.pixels_per_point()),
        };
        self.viewport = Some(viewport);
        self.field_size = to_vec2(history.field);
        self.trails.read_history(trail_layout(frame, state, viewport), history, frame.paints_all_at_once);
        if frame.uses_chase_camera(state) {
            self.trail_walls.read_history(history, &state.styles, frame.paints_all_at_once);
        }
        self.effects.read_history(frame.now, history.events, missed_events);
    }

    fn paint_from_above(&mut self, frame: &FrameContext, state: &FrameState, _: &[WormId]) -> Option<Viewport> {
        let viewport = self.viewport?;
        let round = state.scene.picture.survival()?;
        let painter = frame.ui.painter_at(viewport.rect);
        let field = viewport.rect_to_screen(Rect::from_min_size(Pos2::ZERO, self.field_size));
        ground::paint_floor(&painter, field, viewport.scale);
        if let Some(texture) = self.trails.paint(frame.ui.ctx()) {
            painter.image(texture, viewport.rect, sprites::WHOLE_TEXTURE, Color32::WHITE);
        }
        // The walls lie just outside the field, and so need a wider clip.
        ground::paint_walls(&frame.ui.painter_at(viewport.rect.expand(4.0)), viewport, field, state, round);
        power_ups::paint_drops(frame, state, &painter, viewport, round);
        worms::paint(&painter, viewport, state, round);
        Some(viewport)
    }

    fn build_scene_3d(&mut self, _: &FrameContext, state: &FrameState, followed: &[WormId]) -> Option<Scene3d> {
        let round = state.scene.picture.survival()?;
        let camera_distance_px = 66.0 + 7.0 * state.rules().worm_width().to_f32();
        let mut scene = Scene3d::new(theme::BACKGROUND, camera_distance_px);
        // Nothing as low as a followed worm's own trail is cut away, since a hole in that would look like a gap.
        let own_heights = followed.iter().map(|worm| trail_walls::height_px(round.worms[worm.index()].radius.to_f32()));
        scene.cut_above_px = own_heights.map(|height| height + 0.1).fold(0.0, f32::max);
        scene.add(RenderPass::Ground, ground::floor_mesh(round));
        scene.add(RenderPass::Ground, power_ups::drop_glow_mesh(round));
        scene.add(RenderPass::Figures, worms::head_mesh(state, round));
        self.trail_walls.add_finished(&mut scene);

        let mut changing_walls = Mesh3d::default();
        ground::add_walls(&mut changing_walls, state, round);
        self.trail_walls.add_growing(&mut changing_walls, &state.styles);
        worms::add_tips(&mut changing_walls, state, round);
        scene.add(RenderPass::Solid, changing_walls);
        Some(scene)
    }

    fn paint_overlay(&mut self, frame: &FrameContext, state: &FrameState, panes: &[Pane]) {
        let Some(round) = state.scene.picture.survival() else { return };
        let minimap_texture = if frame.uses_chase_camera(state) { self.trails.paint(frame.ui.ctx()) } else { None };
        self.effects.play_sounds(frame, state, panes[0].viewport);
        for &Pane { viewport, .. } in panes {
            let painter = frame.ui.painter_at(viewport.rect);
            if viewport.is_chase() {
                power_ups::paint_drops(frame, state, &painter, viewport, round);
            }
            // The minimap is painted here and not among the panels, so that the effects lie over it.
            if let Some(texture) = minimap_texture {
                let is_alive = |worm: WormId| state.head(worm).body.alive;
                minimap::paint(frame, state, viewport, self.field_size, is_alive, |painter, minimap| {
                    painter.image(texture, minimap.rect, sprites::WHOLE_TEXTURE, Color32::WHITE);
                });
            }
            power_ups::paint_timers(&painter, viewport, state, round);
            self.effects.paint(frame, state, &painter, viewport);
        }
    }

    fn paint_panels(&mut self, frame: &FrameContext, state: &FrameState, panes: &[Pane]) {
        let Some(round) = state.scene.picture.survival() else { return };
        if state.outcome.is_some() || !(0.0..WALL_WARNING_S).contains(&ground::walls_close_in_s(state, round)) {
            return;
        }
        // The warning goes below the banner that announces a fast-forward.
        let below_top = if state.is_fast_forward { 74.0 } else { 30.0 };
        let centre = pos2(frame.area.center().x, panes[0].viewport.rect.min.y + below_top);
        widgets::banner(frame.ui.ctx(), centre, "The walls are closing in!", theme::DANGER, 18.0);
        if !self.has_sounded_wall_warning {
            self.has_sounded_wall_warning = true;
            (frame.play_sound)(SoundCue::Alarm, 0.0);
        }
    }

    fn is_animating(&self, frame: &FrameContext) -> bool {
        self.trails.is_behind() || self.trail_walls.is_behind() || self.effects.is_animating(frame)
    }
}

/// The trails' texture for `viewport`: a texel for each pixel of the screen, as far as the graphics card allows.
fn trail_layout(frame: &FrameContext, state: &FrameState, viewport: Viewport) -> TrailLayout {
    let resolution = if frame.uses_chase_camera(state) { MINIMAP_RESOLUTION } else { 1.0 };
    let wanted = viewport.rect.size() * frame.ui.pixels_per_point() * resolution;
    let side_max = frame.ui.input(|input| input.max_texture_side);
    let size = (wanted * (side_max as f32 / wanted.x).min(1.0)).round().max(Vec2::splat(1.0));
    TrailLayout {
        region: viewport.visible_region(),
        size: [size.x as usize, size.y as usize],
        styles: state.styles.clone(),
    }
}
