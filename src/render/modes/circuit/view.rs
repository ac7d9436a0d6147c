//! Puts a race's frame together.

use super::guidance::GuidanceArrows;
use super::{card, events, results, track};
use crate::engine::circuit::{EventKind, Racer, RenderState, Track};
use crate::engine::driving::CollisionMap;
use crate::engine::geometry::Point;
use crate::engine::units::Tick;
use crate::engine::{History, WormId};
use crate::render::chase::{Mesh3d, RenderPass, Scene3d};
use crate::render::frame::{FrameContext, FrameState, Pane, Viewport};
use crate::render::hud::{minimap, name_tags, player_cards};
use crate::render::modes::driving::{
    DrawList, DrivingEffects, FollowedWorm, NewEvents, OverheadCamera, Tails, Tracer, WormFigure, map_layers,
};
use crate::render::modes::mode_view::ModeView;
use crate::render::paint::to_vec2;
use crate::ui::theme;
use egui::{Color32, Pos2};
use std::sync::Arc;

const SHOT_RADIUS_PX: f32 = 4.0;
const TICKS_PER_PUFF: Tick = 2;

/// Draws one race.
#[derive(Default)]
pub struct CircuitView {
    camera: OverheadCamera,
    tails: Tails,
    new_events: NewEvents<EventKind>,
    effects: DrivingEffects,
    guidance: GuidanceArrows,
    /// The track's walls for the chase camera, once they have been built.
    barriers: Option<Arc<Mesh3d>>,
    /// The period of [`TICKS_PER_PUFF`] in which dust was last raised.
    last_puff_period: Tick,
}

fn race_and_track(state: &FrameState) -> Option<(&RenderState, &Track)> {
    Some((state.scene.picture.circuit()?, state.map.as_ref()?.layout().track()?))
}

impl ModeView for CircuitView {
    fn read_history(&mut self, _: &FrameContext, _: &FrameState, history: History, missed_events: usize) {
        if let History::Circuit(events) = history {
            self.new_events.read_history(events, missed_events);
        }
    }

    fn paint_from_above(&mut self, frame: &FrameContext, state: &FrameState, followed: &[WormId]) -> Option<Viewport> {
        let (race, track) = race_and_track(state)?;
        let with_velocity =
            |&id: &WormId| FollowedWorm { id, velocity: to_vec2(race.racers[id.index()].worm.velocity) };
        let targets: Vec<FollowedWorm> = followed.iter().map(with_velocity).collect();
        let viewport = self.camera.follow(frame, state, to_vec2(track.terrain.size()), &targets);
        let painter = frame.ui.painter_at(viewport.rect);
        let map = frame.map_textures.whole_map(frame.ui.ctx(), state.map.as_ref()?);
        map_layers::paint_ground(&painter, viewport, map.as_deref());
        self.build_draw_list(frame, state, race, track, followed).paint(&painter, viewport);
        map_layers::paint_foreground(&painter, viewport, map.as_deref());
        Some(viewport)
    }

    fn build_scene_3d(&mut self, frame: &FrameContext, state: &FrameState, followed: &[WormId]) -> Option<Scene3d> {
        let (race, track) = race_and_track(state)?;
        let map = frame.map_textures.whole_map(frame.ui.ctx(), state.map.as_ref()?);
        let draw_list = self.build_draw_list(frame, state, race, track, followed);
        let mut scene = map_layers::scene_3d(map.as_deref(), &draw_list);
        if let Some(map) = map {
            let barriers = self.barriers.get_or_insert_with(|| Arc::new(track::barrier_mesh(&map)));
            scene.add(RenderPass::Solid, barriers.clone());
        }
        Some(scene)
    }

    fn paint_overlay(&mut self, frame: &FrameContext, state: &FrameState, panes: &[Pane]) {
        let Some((race, track)) = race_and_track(state) else { return };
        for event in self.new_events.take(state, &race.predicted_events) {
            self.effects.start(frame, panes, events::effect(event, state, race));
        }
        let has_name_tag = |worm: WormId| race.racers[worm.index()].is_racing() || state.is_own(worm);
        for pane in panes {
            let painter = frame.ui.painter_at(pane.viewport.rect);
            name_tags::paint(&painter, pane.viewport, state, has_name_tag);
            self.effects.paint(frame, &painter, pane.viewport);
        }
        self.guidance.show(frame, state, race, track, panes);
    }

    fn paint_panels(&mut self, frame: &FrameContext, state: &FrameState, panes: &[Pane]) {
        let Some((race, track)) = race_and_track(state) else { return };
        let is_present = |worm: WormId| !race.racers[worm.index()].is_gone;
        for pane in panes {
            minimap::paint(
                frame,
                state,
                pane.viewport,
                to_vec2(track.terrain.size()),
                is_present,
                |painter, viewport| {
                    track::paint_on_minimap(frame, state, painter, viewport, track);
                },
            );
            player_cards::paint(frame, state, pane, card::SIZE, |painter, worm| {
                card::paint(frame, state, painter, race, &race.racers[worm.index()])
            });
        }
        results::show(frame, state, race);
    }

    fn is_animating(&self, _: &FrameContext) -> bool {
        self.effects.is_animating()
    }
}

impl CircuitView {
    /// Moves the dust and the tails on to this frame, and lists all that moves.
    fn build_draw_list(
        &mut self,
        frame: &FrameContext,
        state: &FrameState,
        race: &RenderState,
        track: &Track,
        followed: &[WormId],
    ) -> DrawList {
        let mut list = DrawList::default();
        for worm in followed {
            track::add_next_gate(&mut list.decals, track, &race.racers[worm.index()]);
        }
        for slick in &race.slicks {
            track::add_oil_slick(&mut list.decals, slick, state);
        }
        self.raise_dust(frame, state, race, track);
        self.effects.add_puffs(frame, &mut list.decals);

        if let Some(ghost) = ghost_figure(frame, state, race) {
            list.worms.push(ghost);
        }
        let mut present = Vec::new();
        for (head, racer) in state.scene.heads.iter().zip(&race.racers) {
            let opacity = if racer.is_racing() || race.is_decided { 1.0 } else { 0.55 };
            let figure = self.tails.drag(head, &racer.worm, state.style(head.id), opacity);
            if !racer.is_gone {
                present.push((racer.id, figure));
            }
        }
        // Our own worms come last, so that they lie on top.
        present.sort_by_key(|&(worm, _)| state.slot_of(worm));
        list.worms.extend(present.into_iter().map(|(_, figure)| figure));
        list.tracers.extend(race.shots.iter().map(|shot| Tracer::of(shot, state, SHOT_RADIUS_PX)));
        list
    }

    fn raise_dust(&mut self, frame: &FrameContext, state: &FrameState, race: &RenderState, track: &Track) {
        let period = state.scene.position as Tick / TICKS_PER_PUFF;
        if period == self.last_puff_period {
            return;
        }
        self.last_puff_period = period;
        for (head, racer) in state.scene.heads.iter().zip(&race.racers) {
            if let Some(colour) = dust_colour(racer, track) {
                let behind = Pos2::from(head.at) - to_vec2(racer.worm.velocity) * 3.0;
                self.effects.start_puff(frame, behind, colour);
            }
        }
    }
}

/// The colour of the dust that a racer raises when it skids on oil, leaves the road or slides sideways.
fn dust_colour(Racer { worm, .. }: &Racer, track: &Track) -> Option<Color32> {
    let sideways_speed_px = worm.velocity.along(Point::unit(worm.heading).across()).abs().to_f32();
    if worm.velocity.length().to_f32() < 1.0 {
        None
    } else if worm.skidding > 0 {
        Some(Color32::BLACK)
    } else if track.terrain.is_slow(worm.at) {
        Some(theme::DUST)
    } else if sideways_speed_px > 1.05 {
        Some(theme::FAINT.gamma_multiply(0.6))
    } else {
        None
    }
}

/// A time trial's ghost, as far into its lap as the one racer is into theirs.
fn ghost_figure(frame: &FrameContext, state: &FrameState, race: &RenderState) -> Option<WormFigure> {
    let ghost = frame.ghost?;
    let racer = race.racers.first()?;
    if !racer.is_racing() || state.played_s <= 0.0 {
        return None;
    }
    WormFigure::ghost(ghost, state.played_s - racer.lap_began.seconds(), state.style(racer.id))
}
