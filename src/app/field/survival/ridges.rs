//! Trails with height. Confirmed marks are joined into straight pieces of wall, which go to the
//! graphics card once, so a frame costs the same however full the field is.

use crate::app::field::Look;
use crate::app::field::chase::{Mesh, Pass, World};
use crate::app::field::driving::place;
use crate::engine::WormId;
use crate::engine::survival::{Mark, Round};
use egui::{Color32, Pos2};
use std::sync::Arc;

/// Starting again, as a late joiner does, is spread over frames.
const MARKS_A_FRAME: usize = 10_000;
const VERTICES_A_MESH: usize = 4096;
/// A piece ends before it is this far off the marks that it stands for.
const SLACK_PX: f32 = 0.35;

#[derive(Clone, Copy)]
struct Piece {
    ends: [Pos2; 2],
    /// Of its first mark.
    direction: egui::Vec2,
    radius: f32,
    colour: Color32,
}

pub fn add_wall(mesh: &mut Mesh, ends: [Pos2; 2], radius: f32, colour: Color32) {
    mesh.wall(ends, radius, height_px(radius), colour);
}

pub fn height_px(radius: f32) -> f32 {
    2.0 * radius + 2.0
}

#[derive(Default)]
pub struct Ridges {
    /// How many erasures and blasts there had been when it last started again.
    changes: (u32, usize),
    /// For each worm: how many of its marks are in, and the piece that is still growing.
    worms: Vec<(usize, Option<Piece>)>,
    full: Vec<Arc<Mesh>>,
    filling: Arc<Mesh>,
    /// What was there before it started again, until it has caught up.
    stand_ins: Vec<Arc<Mesh>>,
    is_behind: bool,
}

impl Ridges {
    pub fn collect(&mut self, round: &Round, looks: &[Look]) {
        let changes = (round.erasures(), round.trails().blasted().len());
        if changes != self.changes {
            let stand_ins = self.stand_ins.drain(..).chain(self.full.drain(..)).chain([self.filling.clone()]).collect();
            *self = Ridges { changes, stand_ins, ..Ridges::default() };
        }
        self.worms.resize(round.worms().len(), (0, None));
        let mut allowed = MARKS_A_FRAME;
        for worm in WormId::first(round.worms().len()) {
            let (known, mut growing) = self.worms[worm.index()];
            let new = &round.trails().of(worm)[known..];
            let new = &new[..new.len().min(allowed)];
            new.iter().filter(|mark| !mark.is_blasted).for_each(|mark| self.add(&mut growing, mark, looks));
            (self.worms[worm.index()], allowed) = ((known + new.len(), growing), allowed - new.len());
        }
        self.is_behind = allowed == 0;
        if !self.is_behind {
            self.stand_ins.clear();
        }
    }

    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    fn add(&mut self, growing: &mut Option<Piece>, mark: &Mark, looks: &[Look]) {
        let (ends, radius, colour) =
            ([mark.path.from, mark.path.to].map(place), mark.radius.to_f32(), looks[mark.look.index()].colour);
        // A chord strays from its arc a quarter as far as the arc does from its first tangent.
        let goes_on = |piece: &Piece| {
            (piece.ends[1], piece.radius, piece.colour) == (ends[0], radius, colour)
                && (ends[1] - piece.ends[0]).dot(piece.direction.rot90()).abs() < 4.0 * SLACK_PX
        };
        if let Some(piece) = growing.as_mut().filter(|piece| goes_on(piece)) {
            piece.ends[1] = ends[1];
        } else if let Some(done) =
            growing.replace(Piece { ends, direction: (ends[1] - ends[0]).normalized(), radius, colour })
        {
            add_wall(Arc::make_mut(&mut self.filling), done.ends, done.radius, done.colour);
            if self.filling.vertex_count() >= VERTICES_A_MESH {
                self.full.push(std::mem::take(&mut self.filling));
            }
        }
    }

    /// The pieces that are still growing go into `passing`.
    pub fn add_to(&self, world: &mut World, passing: &mut Mesh) {
        self.stand_ins
            .iter()
            .chain(&self.full)
            .chain([&self.filling])
            .for_each(|mesh| world.add(Pass::Solid, mesh.clone()));
        self.worms
            .iter()
            .filter_map(|&(_, growing)| growing)
            .for_each(|piece| add_wall(passing, piece.ends, piece.radius, piece.colour));
    }
}
