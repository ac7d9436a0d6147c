//! A laser's shot is over within a frame or two, so its path is left glowing.

use crate::engine::arena::{Event, EventKind, RenderState, Weapon};
use crate::engine::driving::CollisionMap;
use crate::engine::geometry::Point;
use crate::engine::units::Px;
use crate::render::frame::{FrameContext, FrameState};
use crate::render::modes::driving::Decal;
use crate::render::paint::to_pos2;
use egui::{Color32, Pos2};
use std::time::Instant;

const GLOW_S: f32 = 0.25;
/// A beam is a row of dots this far apart.
const STEP_PX: i64 = 4;
/// The dots before this one would lie on the shooter's head.
const FIRST_STEP: i64 = 3;

/// The beams that are still glowing.
#[derive(Default)]
pub struct LaserBeams {
    beams: Vec<LaserBeam>,
}

struct LaserBeam {
    dots: Vec<Pos2>,
    colour: Color32,
    fired_at: Instant,
}

impl LaserBeams {
    /// Starts a beam if `event` is a laser's shot. The beam ends at the first block or enemy.
    pub fn handle_event(&mut self, frame: &FrameContext, state: &FrameState, arena: &RenderState, event: Event) {
        if event.kind != EventKind::Fired(Weapon::Laser) {
            return;
        }
        let shooter = &arena.fighters[event.worm.index()];
        let enemies = || arena.fighters.iter().filter(|other| other.is_alive() && other.side != shooter.side);
        let is_free = |&dot: &Point| {
            !arena.blocks.blocks(dot, Px::ONE) && !enemies().any(|enemy| enemy.worm.at.is_within(Px::ONE * 10, dot))
        };
        let laser = Weapon::Laser.info();
        let range_px = i64::from(laser.speed.floor()) * i64::from(laser.flight);
        let ahead = Point::unit(shooter.worm.heading);
        let path = (FIRST_STEP..range_px / STEP_PX).map(|step| event.at + ahead.scaled(step * STEP_PX, 1));
        let dots = path.take_while(is_free).map(to_pos2).collect();
        self.beams.push(LaserBeam { dots, colour: state.colour(event.worm), fired_at: frame.now });
    }

    /// Drops the beams that have faded, and adds the others to `decals`.
    pub fn add_decals(&mut self, frame: &FrameContext, decals: &mut Vec<Decal>) {
        let strength = |beam: &LaserBeam| 1.0 - frame.seconds_since(beam.fired_at) / GLOW_S;
        self.beams.retain(|beam| strength(beam) > 0.0);
        for beam in &self.beams {
            let colour = beam.colour.gamma_multiply(strength(beam));
            decals.extend(beam.dots.iter().map(|&centre| Decal::Disc { centre, radius: 3.5, colour }));
        }
    }
}
