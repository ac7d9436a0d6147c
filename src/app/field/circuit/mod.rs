//! A race on the screen.

mod card;
mod news;
mod standings;

use super::driving::{self, Camera, Creature, Effects, Tails, hud};
use super::{Frame, Lens, Sight, View, Wording};
use crate::app::sound::Cue;
use crate::app::{theme, widgets};
use crate::engine::WormId;
use crate::engine::circuit::{Guidance, Picture, Racer, Slick, Track};
use crate::engine::driving::Ground;
use crate::engine::geometry::Point;
use crate::net::client::Play;
use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2, vec2};
use news::News;
use std::time::Instant;

pub const WORDING: Wording = Wording {
    round: "Race",
    training: "Time trial",
    alone: "Alone, you drive a time trial on the first track.",
    hint: "Hold gas, and pass every checkpoint",
    help: "Pass every checkpoint in order, and be the first to finish the laps. Off the road you are slow, and a \
           hard hit on a wall stops you. Each lap fills up your shots and oil. You score a point for finishing, and \
           one for each worm you beat; the best total over the cup's tracks wins.\n\n\
           With no gas key, the gas is automatic, and left and right together brake. With no oil key, firing while \
           you brake drops oil.",
};

#[derive(Default)]
pub struct Circuit {
    camera: Camera,
    tails: Tails,
    news: News,
    effects: Effects,
    /// The tick of the last frame.
    tick: u32,
    warned: Vec<(WormId, Guidance)>,
}

fn place(at: Point) -> Pos2 {
    at.to_f32().into()
}

impl View for Circuit {
    fn gather(&mut self, _: &Frame, _: &Sight, play: &Play) {
        play.round().circuit().inspect(|round| self.news.gather(round.events(), play.events_missed));
    }

    fn draw(&mut self, frame: &Frame, sight: &Sight) -> Option<Lens> {
        let (picture, map) = (sight.scene.picture.circuit()?, sight.map.as_ref()?);
        let (track, followed) = (map.layout().track()?, followed(sight, picture));
        let (size, racer) = (place(track.terrain.size()).to_vec2(), |worm: WormId| &picture.racers[worm.index()]);
        let subjects: Vec<_> =
            followed.iter().map(|&worm| (worm, place(racer(worm).worm.velocity).to_vec2())).collect();
        let lens = self.camera.follow(frame, sight, size, &subjects);
        self.news.tell(sight, picture).into_iter().for_each(|effect| self.effects.add(frame, lens, effect));
        self.raise_dust(frame, sight, picture, track);

        let (painter, backdrop) = (frame.ui.painter_at(lens.rect), frame.gallery.backdrop(frame.ui.ctx(), map));
        driving::paint_layer(&painter, lens, backdrop.as_deref(), false);
        followed.iter().for_each(|&worm| next_gate(&painter, lens, track, racer(worm)));
        picture.slicks.iter().for_each(|slick| paint_slick(&painter, lens, slick, sight));
        self.effects.paint_puffs(frame, &painter, lens);
        self.creatures(sight, picture).iter().for_each(|creature| creature.paint(&painter, lens));
        for shot in &picture.shots {
            driving::paint_shot(&painter, lens, shot, sight.scene.lead(), sight.looks[shot.owner.index()].colour);
        }
        driving::paint_layer(&painter, lens, backdrop.as_deref(), true);
        hud::name_tags(&painter, lens, sight, |worm| racer(worm).is_racing() || sight.slot_of(worm).is_some());
        self.effects.paint(frame, &painter, lens);
        self.guide(frame, &painter, lens, sight, picture, track);

        hud::minimap(
            frame,
            sight,
            size,
            |worm| !racer(worm).is_gone,
            |painter, lens| {
                let route = track.route.points().iter().step_by(2).map(|&at| lens.at(place(at))).collect();
                painter.add(Shape::closed_line(route, Stroke::new(2.5, theme::FAINT)));
                let start = track.gates[0];
                let [at, across] = [lens.at(place(start.middle)), place(start.forward.across())];
                painter.line_segment(
                    [at - across.to_vec2() * 6.0, at + across.to_vec2() * 6.0],
                    Stroke::new(2.5, theme::TEXT),
                );
            },
        );
        let own: Vec<WormId> = sight.own.iter().map(|&(_, worm)| worm).collect();
        let carded = if own.is_empty() { &followed } else { &own };
        hud::cards(frame, sight, carded, card::SIZE, |painter, worm| {
            card::paint(frame, painter, sight, picture, racer(worm))
        });
        standings::show(frame, sight, picture);
        Some(lens)
    }

    fn is_busy(&self, _: Instant) -> bool {
        self.effects.is_busy()
    }
}

/// Our worms that are still racing, or else all ours, or for a spectator the first one racing.
fn followed(sight: &Sight, picture: &Picture) -> Vec<WormId> {
    let own = || sight.own.iter().map(|&(_, worm)| worm);
    let racing: Vec<WormId> = own().filter(|worm| picture.racers[worm.index()].is_racing()).collect();
    let leader = picture.racers.iter().min_by_key(|racer| (!racer.is_racing(), picture.places[racer.id.index()]));
    [racing, own().collect(), leader.map(|racer| racer.id).into_iter().collect()]
        .into_iter()
        .find(|worms| !worms.is_empty())
        .unwrap_or_default()
}

impl Circuit {
    /// Ours lie on top.
    fn creatures(&mut self, sight: &Sight, picture: &Picture) -> Vec<Creature> {
        let all = sight.scene.heads.iter().zip(&picture.racers).map(|(head, racer)| {
            let opacity = if racer.is_racing() || picture.is_decided { 1.0 } else { 0.55 };
            (racer, self.tails.creature(head, &racer.worm, sight.looks[head.id.index()], opacity))
        });
        let mut present: Vec<_> = all.filter(|(racer, _)| !racer.is_gone).collect();
        present.sort_by_key(|(racer, _)| sight.slot_of(racer.id));
        present.into_iter().map(|(_, creature)| creature).collect()
    }

    fn raise_dust(&mut self, frame: &Frame, sight: &Sight, picture: &Picture, track: &Track) {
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

    fn guide(&mut self, frame: &Frame, painter: &Painter, lens: Lens, sight: &Sight, picture: &Picture, track: &Track) {
        let warned = std::mem::take(&mut self.warned);
        for &(_, worm) in sight.own.iter().filter(|_| !picture.is_decided) {
            let Some((guidance, target)) = picture.racers[worm.index()].guidance(track) else { continue };
            let words = match guidance {
                Guidance::MissedCheckpoint => "Missed a checkpoint",
                Guidance::WrongWay => "Wrong way",
            };
            let at = lens.at(sight.scene.heads[worm.index()].at);
            driving::paint_arrow(painter, at, lens.at(place(target)), theme::GOLD);
            let below = if lens.at(place(target)).y > at.y + 30.0 { -1.0 } else { 1.0 };
            widgets::banner(
                frame.ui.ctx(),
                lens.rect.shrink2(vec2(120.0, 30.0)).clamp(at + vec2(0.0, 62.0 * below)),
                words,
                theme::GOLD,
                17.0,
            );
            if !warned.contains(&(worm, guidance)) {
                frame.speaker.play(Cue::Curse, 0.0);
            }
            self.warned.push((worm, guidance));
        }
    }
}

fn next_gate(painter: &Painter, lens: Lens, track: &Track, racer: &Racer) {
    if racer.is_racing() && racer.passed > 0 {
        let is_missed = matches!(racer.guidance(track), Some((Guidance::MissedCheckpoint, _)));
        let ends =
            [track.gate(racer.passed).line.from, track.gate(racer.passed).line.to].map(|end| lens.at(place(end)));
        let colour = if is_missed { theme::GOLD } else { theme::ACCENT };
        painter.line_segment(
            ends,
            Stroke::new(5.0 * lens.scale, colour.gamma_multiply(if is_missed { 0.8 } else { 0.22 })),
        );
        painter.extend(ends.map(|end| Shape::circle_filled(end, 6.0 * lens.scale, colour)));
    }
}

fn paint_slick(painter: &Painter, lens: Lens, slick: &Slick, sight: &Sight) {
    let grown = ((sight.scene.position - f64::from(slick.since)) as f32 / 10.0 + 0.4).min(1.0);
    let (at, radius) = (lens.at(place(slick.at)), Slick::RADIUS.to_f32() * lens.scale * grown);
    let blobs = (0..5).map(|nth| {
        at + Vec2::angled(slick.since as f32 + nth as f32 * 1.257) * radius * (0.36 + 0.09 * (nth % 2) as f32)
    });
    for (rim, colour) in [(1.5, theme::OIL_SHEEN), (0.0, theme::OIL)] {
        painter.extend(blobs.clone().map(|blob| Shape::circle_filled(blob, radius * 0.62 + rim, colour)));
    }
    painter.circle_filled(at - Vec2::splat(radius * 0.3), radius * 0.2, theme::OIL_SHEEN.gamma_multiply(0.6));
}
