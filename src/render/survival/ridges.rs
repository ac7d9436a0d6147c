//! Trails with height. Confirmed marks are joined into straight pieces of wall, which go to the
//! graphics card once, so a frame costs the same however full the field is.

use super::joiner::Joiner;
use crate::engine::WormId;
use crate::engine::survival::{History, Mark};
use crate::render::WormStyle;
use crate::render::chase::{Mesh, Pass, World};
use crate::render::driving::place;
use egui::{Color32, Pos2};
use std::sync::Arc;

/// Starting again, as a late joiner does, is spread over frames.
const MARKS_A_FRAME: usize = 10_000;
const VERTICES_A_MESH: usize = 4096;
/// A piece ends before it is this far off the marks that it stands for.
const SLACK_PX: f32 = 0.35;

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
    worms: Vec<(usize, Joiner)>,
    full: Vec<Arc<Mesh>>,
    filling: Arc<Mesh>,
    /// What was there before it started again, until it has caught up.
    stand_ins: Vec<Arc<Mesh>>,
    is_behind: bool,
}

impl Ridges {
    /// Unless it `is_patient`, it leaves what is too much for one frame to the next.
    pub fn collect(&mut self, past: History, looks: &[WormStyle], is_patient: bool) {
        let changes = (past.erasures, past.trails.blasted().len());
        if changes != self.changes {
            let stand_ins = self.stand_ins.drain(..).chain(self.full.drain(..)).chain([self.filling.clone()]).collect();
            *self = Ridges { changes, stand_ins, ..Ridges::default() };
        }
        self.worms.resize(past.trails.worms(), Default::default());
        let mut allowed = if is_patient { usize::MAX } else { MARKS_A_FRAME };
        for (worm, (known, joiner)) in WormId::first(past.trails.worms()).zip(&mut self.worms) {
            let new = &past.trails.of(worm)[*known..];
            let new = &new[..new.len().min(allowed)];
            for done in
                new.iter().filter(|mark| !mark.is_blasted).filter_map(|mark| joiner.push(mark, SLACK_PX, f32::INFINITY))
            {
                add_mark(Arc::make_mut(&mut self.filling), &done, looks);
                if self.filling.vertex_count() >= VERTICES_A_MESH {
                    self.full.push(std::mem::take(&mut self.filling));
                }
            }
            (*known, allowed) = (*known + new.len(), allowed - new.len());
        }
        self.is_behind = allowed == 0;
        if !self.is_behind {
            self.stand_ins.clear();
        }
    }

    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// The pieces that are still growing go into `passing`.
    pub fn add_to(&self, world: &mut World, passing: &mut Mesh, looks: &[WormStyle]) {
        self.stand_ins
            .iter()
            .chain(&self.full)
            .chain([&self.filling])
            .for_each(|mesh| world.add(Pass::Solid, mesh.clone()));
        self.worms.iter().filter_map(|(_, joiner)| joiner.growing()).for_each(|mark| add_mark(passing, &mark, looks));
    }
}

fn add_mark(mesh: &mut Mesh, mark: &Mark, looks: &[WormStyle]) {
    add_wall(
        mesh,
        [mark.path.from, mark.path.to].map(place),
        mark.radius.to_f32(),
        looks[mark.colour_of.index()].colour,
    )
}
