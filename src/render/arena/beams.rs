//! A laser's shot is over within a frame or two, so its path is left glowing.

use crate::engine::arena::{Event, EventKind, RenderState, Weapon};
use crate::engine::driving::CollisionMap;
use crate::engine::geometry::Point;
use crate::engine::units::Px;
use crate::render::FrameState;
use crate::render::driving::{Decal, place};
use egui::{Color32, Pos2};
use std::time::Instant;

const GLOW_S: f32 = 0.25;
const STEP_PX: i64 = 4;

#[derive(Default)]
pub struct Beams(Vec<(Vec<Pos2>, Color32, Instant)>);

impl Beams {
    pub fn note(&mut self, now: Instant, event: Event, sight: &FrameState, picture: &RenderState) {
        if event.kind != EventKind::Fired(Weapon::Laser) {
            return;
        }
        let (shooter, about) = (&picture.fighters[event.worm.index()], Weapon::Laser.info());
        let enemies = || picture.fighters.iter().filter(|other| other.is_alive() && other.side != shooter.side);
        let is_free = |at: &Point| {
            !picture.blocks.blocks(*at, Px::ONE) && !enemies().any(|enemy| enemy.worm.at.is_within(Px::ONE * 10, *at))
        };
        let (ahead, reach_px) =
            (Point::unit(shooter.worm.heading), i64::from(about.speed.floor()) * i64::from(about.flight));
        let path = (3..reach_px / STEP_PX).map(|step| event.at + ahead.scaled(step * STEP_PX, 1)).take_while(is_free);
        self.0.push((path.map(place).collect(), sight.looks[event.worm.index()].colour, now));
    }

    pub fn decals(&mut self, now: Instant) -> impl Iterator<Item = Decal> {
        let left = move |since: Instant| 1.0 - (now - since).as_secs_f32() / GLOW_S;
        self.0.retain(|&(.., since)| left(since) > 0.0);
        self.0.iter().flat_map(move |(path, colour, since)| {
            path.iter().map(move |&at| Decal::Disc(at, 3.5, colour.gamma_multiply(left(*since))))
        })
    }
}
