//! Puts a shoot-out's frame together.

use super::blocks::{self, BlockMeshCache};
use super::hit_indicators::HitIndicators;
use super::kill_feed::KillFeed;
use super::laser_beams::LaserBeams;
use super::{card, clock, events, health};
use crate::engine::arena::{EventKind, Fighter, RenderState, Weapon};
use crate::engine::driving::CollisionMap;
use crate::engine::geometry::Point;
use crate::engine::units::{Px, Tick};
use crate::engine::{History, WormId};
use crate::net::client::Head;
use crate::render::chase::{RenderPass, Scene3d};
use crate::render::frame::{FrameContext, FrameState, Pane, Viewport};
use crate::render::hud::{minimap, name_tags, player_cards};
use crate::render::modes::driving::{
    Decal, DrawList, DrivingEffects, FollowedWorm, NewEvents, OverheadCamera, Tails, Tracer, map_layers,
};
use crate::render::modes::mode_view::ModeView;
use crate::render::paint::{WormStyle, sprites, to_pos2, to_vec2};
use crate::ui::theme;
use egui::{Painter, Pos2, Vec2};

/// A worm that is hit turns white, and gets its colour back over this time.
const HIT_FLASH: Tick = 20;
/// The camera looks ahead to where a worm aims, even when it stands still, as if it drove at this many px a tick.
const AIM_LOOK_AHEAD_PX: f32 = 4.0;
/// Only this many of our side spot enemies for the minimap, since each costs a line of sight to every enemy.
const SPOTTERS_MAX: usize = 8;

/// Draws one shoot-out.
#[derive(Default)]
pub struct ArenaView {
    camera: OverheadCamera,
    tails: Tails,
    new_events: NewEvents<EventKind>,
    effects: DrivingEffects,
    laser_beams: LaserBeams,
    block_mesh: BlockMeshCache,
    kill_feed: KillFeed,
    hit_indicators: HitIndicators,
}

impl ModeView for ArenaView {
    fn read_history(&mut self, _: &FrameContext, _: &FrameState, history: History, missed_events: usize) {
        if let History::Arena(events) = history {
            self.new_events.read_history(events, missed_events);
        }
    }

    fn paint_from_above(&mut self, frame: &FrameContext, state: &FrameState, followed: &[WormId]) -> Option<Viewport> {
        let arena = state.scene.picture.arena()?;
        let map = state.map.as_ref()?;
        let with_aim = |&id: &WormId| {
            let heading_rad = arena.fighters[id.index()].worm.heading.radians();
            FollowedWorm { id, velocity: Vec2::angled(heading_rad) * AIM_LOOK_AHEAD_PX }
        };
        let targets: Vec<FollowedWorm> = followed.iter().map(with_aim).collect();
        let viewport = self.camera.follow(frame, state, to_vec2(map.layout().size()), &targets);
        let painter = frame.ui.painter_at(viewport.rect);
        let map = frame.map_textures.whole_map(frame.ui.ctx(), map);
        map_layers::paint_ground(&painter, viewport, map.as_deref());
        blocks::paint_crates(&painter, viewport, &arena.blocks);
        paint_pick_ups(frame, state, &painter, viewport, arena);
        self.build_draw_list(frame, state, arena).paint(&painter, viewport);
        map_layers::paint_foreground(&painter, viewport, map.as_deref());
        Some(viewport)
    }

    fn build_scene_3d(&mut self, frame: &FrameContext, state: &FrameState, _: &[WormId]) -> Option<Scene3d> {
        let arena = state.scene.picture.arena()?;
        let map = frame.map_textures.whole_map(frame.ui.ctx(), state.map.as_ref()?);
        let mut scene = map_layers::scene_3d(map.as_deref(), &self.build_draw_list(frame, state, arena));
        if let Some(map) = map {
            scene.add(RenderPass::Solid, self.block_mesh.get_or_build(&arena.blocks, map.colours));
        }
        Some(scene)
    }

    fn paint_overlay(&mut self, frame: &FrameContext, state: &FrameState, panes: &[Pane]) {
        let Some(arena) = state.scene.picture.arena() else { return };
        for event in self.new_events.take(state, &arena.predicted_events) {
            self.effects.start(frame, panes, events::effect(event, state));
            self.kill_feed.handle_event(frame, event);
            self.laser_beams.handle_event(frame, state, arena, event);
            self.hit_indicators.handle_event(frame, arena, event);
        }
        for &Pane { viewport, .. } in panes {
            let painter = frame.ui.painter_at(viewport.rect);
            if viewport.is_chase() {
                paint_pick_ups(frame, state, &painter, viewport, arena);
            }
            let is_visible = |worm: WormId| {
                let fighter = &arena.fighters[worm.index()];
                fighter.is_alive() && !is_behind_blocks(viewport, arena, fighter.worm.at)
            };
            name_tags::paint(&painter, viewport, state, is_visible);
            health::paint_shields_and_bars(&painter, viewport, state, arena, is_visible);
            self.effects.paint(frame, &painter, viewport);
        }
    }

    fn paint_panels(&mut self, frame: &FrameContext, state: &FrameState, panes: &[Pane]) {
        let Some(arena) = state.scene.picture.arena() else { return };
        for pane in panes {
            let painter = frame.ui.painter_at(pane.viewport.rect);
            for &worm in &pane.worms {
                self.hit_indicators.paint(frame, state, &painter, pane.viewport, worm);
                health::paint_respawn_notice(&painter, pane.viewport, state, &arena.fighters[worm.index()]);
            }
            paint_minimap(frame, state, arena, pane);
            player_cards::paint(frame, state, pane, card::SIZE, |painter, worm| {
                card::paint(painter, state, &arena.fighters[worm.index()])
            });
        }
        let clock = clock::paint(frame, state);
        self.kill_feed.paint(frame, state, clock.right_top());
    }

    fn is_animating(&self, _: &FrameContext) -> bool {
        self.effects.is_animating()
    }
}

impl ArenaView {
    /// Moves the tails and the laser beams on to this frame, and lists all that moves.
    fn build_draw_list(&mut self, frame: &FrameContext, state: &FrameState, arena: &RenderState) -> DrawList {
        let mut list = DrawList::default();
        for (head, fighter) in state.scene.heads.iter().zip(&arena.fighters) {
            let figure = self.tails.drag(head, &fighter.worm, style_with_hit_flash(state, fighter), 1.0);
            if !fighter.is_alive() {
                continue;
            }
            list.worms.push(figure);
            if state.is_own(head.id) {
                add_aiming_dots(&mut list.decals, arena, head, fighter);
            }
        }
        self.laser_beams.add_decals(frame, &mut list.decals);
        for bullet in &arena.bullets {
            let radius_px = match bullet.weapon {
                Weapon::Stinger | Weapon::Buckshot => 2.6,
                Weapon::Peashooter | Weapon::Laser => 4.0,
                Weapon::Rocket => 6.5,
            };
            list.tracers.push(Tracer::of(&bullet.shot, state, radius_px));
        }
        list
    }
}

fn style_with_hit_flash(state: &FrameState, fighter: &Fighter) -> WormStyle {
    let tick = state.scene.position as Tick;
    let mut style = state.style(fighter.id);
    if let Some((_, hurt_at)) = fighter.last_hurt
        && tick < hurt_at + HIT_FLASH
    {
        let progress = tick.saturating_sub(hurt_at) as f32 / HIT_FLASH as f32;
        style.colour = theme::TEXT.lerp_to_gamma(style.colour, progress.powi(2));
    }
    style
}

/// Adds a fading row of dots where a shot would go, as far as the first block.
fn add_aiming_dots(decals: &mut Vec<Decal>, arena: &RenderState, head: &Head, fighter: &Fighter) {
    const SPACING_PX: i64 = 14;
    let ahead = Point::unit(fighter.worm.heading);
    for step in 3..14 {
        if arena.blocks.blocks(fighter.worm.at + ahead.scaled(step * SPACING_PX, 1), Px::ONE) {
            break;
        }
        let centre = Pos2::from(head.at) + Vec2::angled(head.heading_rad) * step as f32 * SPACING_PX as f32;
        decals.push(Decal::Disc { centre, radius: 1.7, colour: theme::TEXT.gamma_multiply(0.6 - step as f32 * 0.035) });
    }
}

/// Whether blocks hide `position` from the worm that the chase camera follows. Nothing is hidden from above.
fn is_behind_blocks(viewport: Viewport, arena: &RenderState, position: Point) -> bool {
    let Some(target) = viewport.chase_target() else { return false };
    let target = Point { x: Px::ONE * target.x as i32, y: Px::ONE * target.y as i32 };
    !arena.blocks.is_in_sight(target, position)
}

fn paint_pick_ups(
    frame: &FrameContext,
    state: &FrameState,
    painter: &Painter,
    viewport: Viewport,
    arena: &RenderState,
) {
    let pulse = if frame.is_animated() { 1.0 + 0.07 * (state.scene.position as f32 / 9.0).sin() } else { 1.0 };
    for &(position, pick_up) in &arena.pick_ups {
        if !is_behind_blocks(viewport, arena, position)
            && let Some((centre, scale)) = viewport.project(to_pos2(position))
        {
            let radius = if viewport.is_chase() { 10.0 * scale.min(2.2) } else { 13.0 * scale };
            sprites::pick_up(painter, pick_up, centre, radius * pulse);
        }
    }
}

/// Paints the minimap. A player sees an enemy on it only while someone on their side could see that enemy.
fn paint_minimap(frame: &FrameContext, state: &FrameState, arena: &RenderState, pane: &Pane) {
    let is_ally = |fighter: &Fighter| pane.worms.iter().any(|worm| arena.fighters[worm.index()].side == fighter.side);
    let spotters: Vec<&Fighter> =
        arena.fighters.iter().filter(|fighter| fighter.is_alive() && is_ally(fighter)).take(SPOTTERS_MAX).collect();
    let is_shown = |worm: WormId| {
        let fighter = &arena.fighters[worm.index()];
        let is_known_to = |spotter: &&Fighter| {
            spotter.side == fighter.side || arena.blocks.is_in_sight(spotter.worm.at, fighter.worm.at)
        };
        fighter.is_alive() && (state.own.is_empty() || spotters.iter().any(is_known_to))
    };
    minimap::paint(frame, state, pane.viewport, to_vec2(arena.blocks.plan.size()), is_shown, |painter, viewport| {
        blocks::paint_on_minimap(painter, viewport, &arena.blocks);
        for &(position, pick_up) in &arena.pick_ups {
            painter.circle_filled(viewport.to_screen(to_pos2(position)), 1.8, theme::pick_up_colour(pick_up));
        }
    });
}
