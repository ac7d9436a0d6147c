//! A shoot-out on the screen.

mod beams;
mod blocks;
mod card;
mod feed;
mod news;
mod vitals;

use super::chase::{Pass, World};
use super::driving::{self, Camera, Cast, Decal, Effects, News, Streak, Tails, hud, place};
use super::{FrameContext, FrameState, Pane, View, Viewport, sprites};
use crate::engine::arena::{Bullet, EventKind, RenderState, Weapon};
use crate::engine::driving::CollisionMap;
use crate::engine::geometry::Point;
use crate::engine::units::{Px, Tick};
use crate::engine::{History, WormId};
use crate::ui::theme;
use egui::{Painter, Pos2, Vec2};
use std::time::Instant;

/// A worm that is hit is white for this long.
const FLASH: Tick = 20;

#[derive(Default)]
pub struct Arena {
    camera: Camera,
    tails: Tails,
    news: News<EventKind>,
    effects: Effects,
    beams: beams::Beams,
    blocks: blocks::Raised,
    feed: feed::Feed,
    wounds: vitals::Wounds,
}

impl View for Arena {
    fn gather(&mut self, _: &FrameContext, _: &FrameState, past: History, missed: usize) {
        if let History::Arena(events) = past {
            self.news.gather(events, missed);
        }
    }

    fn paint(&mut self, frame: &FrameContext, sight: &FrameState, followed: &[WormId]) -> Option<Viewport> {
        let (picture, map) = (sight.scene.picture.arena()?, sight.map.as_ref()?);
        let fighters = followed.iter().map(|worm| &picture.fighters[worm.index()]);
        // Ahead is where a worm aims, even when it stands still.
        let subjects: Vec<_> =
            fighters.map(|fighter| (fighter.id, Vec2::angled(fighter.worm.heading.radians()) * 4.0)).collect();
        let lens = self.camera.follow(frame, sight, place(map.layout().size()).to_vec2(), &subjects);
        let (painter, backdrop) = (frame.ui.painter_at(lens.rect), frame.map_textures.whole_map(frame.ui.ctx(), map));
        driving::paint_layer(&painter, lens, backdrop.as_deref(), false);
        blocks::paint_crates(&painter, lens, &picture.blocks);
        pick_ups(&painter, lens, sight, picture, frame.is_lively());
        self.cast(frame, sight, picture).paint(&painter, lens);
        driving::paint_layer(&painter, lens, backdrop.as_deref(), true);
        Some(lens)
    }

    fn world(&mut self, frame: &FrameContext, sight: &FrameState, _: &[WormId]) -> Option<World> {
        let (picture, backdrop) =
            (sight.scene.picture.arena()?, frame.map_textures.whole_map(frame.ui.ctx(), sight.map.as_ref()?));
        let mut world = driving::world(backdrop.as_deref(), &self.cast(frame, sight, picture));
        backdrop.inspect(|backdrop| world.add(Pass::Solid, self.blocks.mesh(&picture.blocks, backdrop.colours)));
        Some(world)
    }

    fn overlay(&mut self, frame: &FrameContext, sight: &FrameState, panes: &[Pane]) {
        let Some(picture) = sight.scene.picture.arena() else { return };
        for event in self.news.take(sight, &picture.predicted_events) {
            self.effects.add(frame, panes, news::effect(event, sight));
            self.feed.note(frame.now, event);
            self.beams.note(frame.now, event, sight, picture);
            self.wounds.note(frame.now, event, picture);
        }
        for Pane { lens, worms } in panes {
            let (lens, painter, fighter) =
                (*lens, frame.ui.painter_at(lens.rect), |worm: WormId| &picture.fighters[worm.index()]);
            if lens.chased().is_some() {
                pick_ups(&painter, lens, sight, picture, frame.is_lively());
            }
            let is_seen = |worm: WormId| fighter(worm).is_alive() && is_in_view(lens, picture, fighter(worm).worm.at);
            hud::name_tags(&painter, lens, sight, is_seen);
            vitals::over_heads(&painter, lens, sight, picture, is_seen);
            self.effects.paint(frame, &painter, lens);
            worms.iter().for_each(|&worm| self.wounds.paint(frame, &painter, lens, sight, fighter(worm)));
            // Enemies are on it only while someone on our side could see them.
            let spotters = || {
                picture
                    .fighters
                    .iter()
                    .filter(|other| other.is_alive() && worms.iter().any(|&worm| fighter(worm).side == other.side))
            };
            let is_spotted = |worm: WormId| {
                sight.own.is_empty()
                    || spotters().take(8).any(|other| {
                        other.side == fighter(worm).side
                            || picture.blocks.is_in_sight(other.worm.at, fighter(worm).worm.at)
                    })
            };
            let size = place(picture.blocks.plan.size()).to_vec2();
            hud::minimap(
                lens,
                frame,
                sight,
                size,
                |worm| fighter(worm).is_alive() && is_spotted(worm),
                |painter, lens| {
                    blocks::paint_plan(painter, lens, &picture.blocks);
                    picture.pick_ups.iter().for_each(|&(at, pick_up)| {
                        _ = painter.circle_filled(lens.at(place(at)), 1.8, theme::pick_up_colour(pick_up))
                    });
                },
            );
            hud::cards(frame, sight, lens, worms, card::SIZE, |painter, worm| {
                card::paint(painter, sight, fighter(worm))
            });
        }
        frame.close_up.is_none().then(|| self.feed.paint(frame, sight));
    }

    fn is_busy(&self, _: Instant) -> bool {
        self.effects.is_busy()
    }
}

/// From above all is, but from behind a worm the blocks hide things.
fn is_in_view(lens: Viewport, picture: &RenderState, at: Point) -> bool {
    let point = |at: Pos2| Point { x: Px::ONE * at.x as i32, y: Px::ONE * at.y as i32 };
    lens.chased().is_none_or(|subject| picture.blocks.is_in_sight(point(subject), at))
}

fn pick_ups(painter: &Painter, lens: Viewport, sight: &FrameState, picture: &RenderState, is_lively: bool) {
    let pulse = if is_lively { 1.0 + 0.07 * (sight.scene.position as f32 / 9.0).sin() } else { 1.0 };
    for &(at, pick_up) in picture.pick_ups.iter().filter(|&&(at, _)| is_in_view(lens, picture, at)) {
        if let Some((at, scale)) = lens.see(place(at)) {
            let radius = if lens.chased().is_some() { 10.0 * scale.min(2.2) } else { 13.0 * scale } * pulse;
            sprites::pick_up(painter, pick_up, at, radius);
        }
    }
}

impl Arena {
    fn cast(&mut self, frame: &FrameContext, sight: &FrameState, picture: &RenderState) -> Cast {
        let (mut cast, tick) = (Cast::default(), sight.scene.position as Tick);
        for (head, fighter) in sight.scene.heads.iter().zip(&picture.fighters) {
            let mut creature = self.tails.creature(head, &fighter.worm, sight.looks[head.id.index()], 1.0);
            if !fighter.is_alive() {
                continue;
            }
            // Where a shot would go, as far as the first block.
            if sight.slot_of(head.id).is_some() {
                let ahead = Point::unit(fighter.worm.heading);
                let free = (3..14)
                    .take_while(|&step| !picture.blocks.blocks(fighter.worm.at + ahead.scaled(step * 14, 1), Px::ONE));
                let dot = |step: i64| {
                    let at = creature.at + Vec2::angled(head.heading_rad) * step as f32 * 14.0;
                    Decal::Disc(at, 1.7, theme::TEXT.gamma_multiply(0.6 - step as f32 * 0.035))
                };
                cast.decals.extend(free.map(dot));
            }
            if let Some((_, when)) = fighter.last_hurt.filter(|&(_, when)| tick < when + FLASH) {
                creature.look.colour = theme::TEXT
                    .lerp_to_gamma(creature.look.colour, (tick.saturating_sub(when) as f32 / FLASH as f32).powi(2));
            }
            cast.creatures.push(creature);
        }
        cast.decals.extend(self.beams.decals(frame.now));
        cast.streaks.extend(picture.bullets.iter().map(|&Bullet { shot, weapon }| {
            let radius = match weapon {
                Weapon::Stinger | Weapon::Buckshot => 2.6,
                Weapon::Peashooter | Weapon::Laser => 4.0,
                Weapon::Rocket => 6.5,
            };
            Streak::of(&shot, sight.scene.lead(), radius, sight.looks[shot.owner.index()].colour)
        }));
        cast
    }
}
