//! A race on the screen.

mod card;
mod news;
mod standings;

use super::chase::{Mesh, Pass, World};
use super::driving::{self, Camera, Cast, Creature, Decal, Effects, News, Streak, Tails, hud, place};
use super::{FrameContext, FrameState, Pane, View, Viewport, sprites};
use crate::engine::circuit::{EventKind, Guidance, Racer, RenderState, Slick, Track};
use crate::engine::driving::CollisionMap;
use crate::engine::geometry::Point;
use crate::engine::{History, WormId};
use crate::render::SoundCue;
use crate::render::map_textures::Backdrop;
use crate::ui::theme;
use crate::ui::widgets;
use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2, vec2};
use std::sync::Arc;
use std::time::Instant;

#[derive(Default)]
pub struct Circuit {
    camera: Camera,
    tails: Tails,
    news: News<EventKind>,
    barriers: Option<Arc<Mesh>>,
    effects: Effects,
    /// The tick of the last frame.
    tick: u32,
    warned: Vec<(WormId, Guidance)>,
}

impl View for Circuit {
    fn gather(&mut self, _: &FrameContext, _: &FrameState, past: History, missed: usize) {
        if let History::Circuit(events) = past {
            self.news.gather(events, missed);
        }
    }

    fn paint(&mut self, frame: &FrameContext, sight: &FrameState, followed: &[WormId]) -> Option<Viewport> {
        let (picture, map) = (sight.scene.picture.circuit()?, sight.map.as_ref()?);
        let subjects: Vec<_> =
            followed.iter().map(|&worm| (worm, place(picture.racers[worm.index()].worm.velocity).to_vec2())).collect();
        let lens = self.camera.follow(frame, sight, place(map.layout().size()).to_vec2(), &subjects);
        let (painter, backdrop) = (frame.ui.painter_at(lens.rect), frame.map_textures.whole_map(frame.ui.ctx(), map));
        driving::paint_layer(&painter, lens, backdrop.as_deref(), false);
        self.cast(frame, sight, picture, map.layout().track()?, followed).paint(&painter, lens);
        driving::paint_layer(&painter, lens, backdrop.as_deref(), true);
        Some(lens)
    }

    fn world(&mut self, frame: &FrameContext, sight: &FrameState, followed: &[WormId]) -> Option<World> {
        let (picture, map) = (sight.scene.picture.circuit()?, sight.map.as_ref()?);
        let backdrop = frame.map_textures.whole_map(frame.ui.ctx(), map);
        let mut world =
            driving::world(backdrop.as_deref(), &self.cast(frame, sight, picture, map.layout().track()?, followed));
        backdrop.inspect(|backdrop| {
            world.add(Pass::Solid, self.barriers.get_or_insert_with(|| barriers(backdrop)).clone())
        });
        Some(world)
    }

    fn overlay(&mut self, frame: &FrameContext, sight: &FrameState, panes: &[Pane]) {
        let Some((picture, track)) =
            sight.scene.picture.circuit().zip(sight.map.as_ref().and_then(|map| map.layout().track()))
        else {
            return;
        };
        for event in self.news.take(sight, &picture.predicted_events) {
            self.effects.add(frame, panes, news::effect(event, sight, picture));
        }
        let (warned, racer) = (std::mem::take(&mut self.warned), |worm: WormId| &picture.racers[worm.index()]);
        for &Pane { lens, ref worms } in panes {
            let painter = frame.ui.painter_at(lens.rect);
            hud::name_tags(&painter, lens, sight, |worm| racer(worm).is_racing() || sight.slot_of(worm).is_some());
            self.effects.paint(frame, &painter, lens);
            for &worm in worms.iter().filter(|&&worm| !picture.is_decided && sight.slot_of(worm).is_some()) {
                let guidance =
                    racer(worm).guidance(track).inspect(|&guidance| guide(&painter, lens, sight, worm, guidance));
                self.warned.extend(guidance.map(|(guidance, _)| (worm, guidance)));
            }
            let size = place(track.terrain.size()).to_vec2();
            hud::minimap(
                lens,
                frame,
                sight,
                size,
                |worm| !racer(worm).is_gone,
                |painter, lens| minimap(frame, painter, lens, sight, track),
            );
            hud::cards(frame, sight, lens, worms, card::SIZE, |painter, worm| {
                card::paint(frame, painter, sight, picture, racer(worm))
            });
        }
        if self.warned.iter().any(|warning| !warned.contains(warning)) {
            (frame.play_sound)(SoundCue::Curse, 0.0);
        }
        frame.close_up.is_none().then(|| standings::show(frame, sight, picture));
    }

    fn is_busy(&self, _: Instant) -> bool {
        self.effects.is_busy()
    }
}

impl Circuit {
    fn cast(
        &mut self,
        frame: &FrameContext,
        sight: &FrameState,
        picture: &RenderState,
        track: &Track,
        followed: &[WormId],
    ) -> Cast {
        self.raise_dust(frame, sight, picture, track);
        let all = sight.scene.heads.iter().zip(&picture.racers).map(|(head, racer)| {
            let opacity = if racer.is_racing() || picture.is_decided { 1.0 } else { 0.55 };
            (racer, self.tails.creature(head, &racer.worm, sight.looks[head.id.index()], opacity))
        });
        let mut present: Vec<_> = all.filter(|(racer, _)| !racer.is_gone).collect();
        present.sort_by_key(|(racer, _)| sight.slot_of(racer.id));
        let ghost =
            frame.ghost.zip(picture.racers.first().filter(|racer| racer.is_racing())).and_then(|(ghost, racer)| {
                let lap_s = sight.played_s - racer.lap_began.seconds();
                Creature::ghost(|before_s| ghost.at(lap_s - before_s), sight.looks[0]).filter(|_| sight.played_s > 0.0)
            });
        let gates = followed.iter().filter_map(|worm| next_gate(track, &picture.racers[worm.index()])).flatten();
        let slicks = picture.slicks.iter().flat_map(|slick| puddle(slick, sight));
        let streak = |shot: &crate::engine::driving::Shot| {
            Streak::of(shot, sight.scene.lead(), 4.0, sight.looks[shot.owner.index()].colour)
        };
        Cast {
            decals: gates.chain(slicks).chain(self.effects.puffs(frame.now)).collect(),
            creatures: ghost.into_iter().chain(present.into_iter().map(|(_, creature)| creature)).collect(),
            streaks: picture.shots.iter().map(streak).collect(),
        }
    }

    fn raise_dust(&mut self, frame: &FrameContext, sight: &FrameState, picture: &RenderState, track: &Track) {
        let tick = sight.scene.position as u32 / 2;
        if std::mem::replace(&mut self.tick, tick) == tick {
            return;
        }
        for (head, Racer { worm, .. }) in sight.scene.heads.iter().zip(&picture.racers) {
            let slide_px = worm.velocity.along(Point::unit(worm.heading).across()).abs().to_f32();
            let colour = match () {
                _ if worm.velocity.length().to_f32() < 1.0 => continue,
                _ if worm.skidding > 0 => Color32::BLACK,
                _ if track.terrain.is_slow(worm.at) => theme::DUST,
                _ if slide_px > 1.05 => theme::FAINT.gamma_multiply(0.6),
                _ => continue,
            };
            self.effects.puff(frame, Pos2::from(head.at) - place(worm.velocity).to_vec2() * 3.0, colour);
        }
    }
}

fn guide(painter: &Painter, lens: Viewport, sight: &FrameState, worm: WormId, (guidance, target): (Guidance, Point)) {
    let words = match guidance {
        Guidance::MissedCheckpoint => "Missed a checkpoint",
        Guidance::WrongWay => "Wrong way",
    };
    let head = Pos2::from(sight.scene.heads[worm.index()].at);
    let (at, way) = (lens.at(head), lens.direction(head, place(target) - head));
    driving::paint_arrow(painter, at + way * 10.0 * (lens.scale - 1.0), way, theme::GOLD);
    let beside = at + vec2(0.0, if way.y > 0.2 { -1.0 } else { 1.0 } * (48.0 + 14.0 * lens.scale));
    widgets::floating_text(painter, beside, words, theme::heavy(22.0), theme::GOLD, 1.0);
}

fn minimap(frame: &FrameContext, painter: &Painter, lens: Viewport, sight: &FrameState, track: &Track) {
    if let Some(thumbnail) = sight.map.as_ref().and_then(|map| frame.map_textures.thumbnail(frame.ui.ctx(), map)) {
        painter.image(thumbnail.id(), lens.rect, sprites::WHOLE_TEXTURE, Color32::WHITE.gamma_multiply(0.6));
    }
    let route = track.route.points().iter().step_by(2).map(|&at| lens.at(place(at))).collect();
    painter.add(Shape::closed_line(route, Stroke::new(2.5, theme::FAINT)));
    let (at, across) = (lens.at(place(track.gates[0].middle)), place(track.gates[0].forward.across()).to_vec2() * 6.0);
    painter.line_segment([at - across, at + across], Stroke::new(2.5, theme::TEXT));
}

/// In alternating tones, which show the speed.
fn barriers(backdrop: &Backdrop) -> Arc<Mesh> {
    const HALF_WIDTH_PX: f32 = 3.0;
    let mut mesh = Mesh::default();
    for ends in backdrop.outline.iter().map(|ends| ends.map(Pos2::from)) {
        let inward = (ends[0] - ends[1]).normalized().rot90() * HALF_WIDTH_PX;
        let is_marked = ((ends[0].x / 40.0).floor() + (ends[0].y / 40.0).floor()) as i32 % 2 == 0;
        let colour = theme::rgb(backdrop.colours.barrier)
            .lerp_to_gamma(theme::rgb(backdrop.colours.kerb), if is_marked { 0.45 } else { 0.0 });
        mesh.wall(ends.map(|end| end + inward), HALF_WIDTH_PX, 15.0, colour);
    }
    Arc::new(mesh)
}

fn next_gate(track: &Track, racer: &Racer) -> Option<[Decal; 3]> {
    let (gate, is_missed) =
        (track.gate(racer.passed), matches!(racer.guidance(track), Some((Guidance::MissedCheckpoint, _))));
    let (ends, colour) =
        ([gate.line.from, gate.line.to].map(place), if is_missed { theme::GOLD } else { theme::ACCENT });
    let line = Decal::Line(ends, 5.0, colour.gamma_multiply(if is_missed { 0.8 } else { 0.22 }));
    (racer.is_racing() && racer.passed > 0).then_some([
        line,
        Decal::Disc(ends[0], 6.0, colour),
        Decal::Disc(ends[1], 6.0, colour),
    ])
}

fn puddle(slick: &Slick, sight: &FrameState) -> impl Iterator<Item = Decal> {
    let grown = ((sight.scene.position - f64::from(slick.since)) as f32 / 10.0 + 0.4).min(1.0);
    let (at, radius) = (place(slick.at), Slick::RADIUS.to_f32() * grown);
    let blobs: [Pos2; 5] = std::array::from_fn(|nth| {
        at + Vec2::angled(slick.since as f32 + nth as f32 * 1.257) * radius * (0.36 + 0.09 * (nth % 2) as f32)
    });
    let layers = [(1.8, theme::OIL_SHEEN), (0.0, theme::OIL)]
        .map(|(rim, colour)| blobs.map(|blob| Decal::Disc(blob, radius * 0.62 + rim, colour)));
    layers.into_iter().flatten().chain([Decal::Disc(
        at - Vec2::splat(radius * 0.3),
        radius * 0.2,
        theme::OIL_SHEEN.gamma_multiply(0.6),
    )])
}
