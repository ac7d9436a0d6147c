//! Confirmed trails as walls, for the chase camera. Marks are joined into straight walls, which go to the
//! graphics card once, so a frame costs the same however full the field is.

use super::mark_joiner::MarkJoiner;
use crate::engine::WormId;
use crate::engine::survival::{History, Mark};
use crate::render::chase::{Mesh3d, RenderPass, Scene3d};
use crate::render::paint::{WormStyle, to_pos2};
use egui::{Color32, Pos2};
use std::sync::Arc;

/// Building all walls afresh, as for a late joiner, is spread over frames at this rate.
const MARKS_PER_FRAME: usize = 10_000;
const VERTICES_PER_MESH: usize = 4096;
/// A wall ends before it is this far off the marks that it stands for.
const TOLERANCE_PX: f32 = 0.35;

/// The height of the wall of a trail with this radius.
pub fn height_px(radius_px: f32) -> f32 {
    2.0 * radius_px + 2.0
}

/// Adds the wall of a straight stretch of trail.
pub fn add_wall(mesh: &mut Mesh3d, ends: [Pos2; 2], radius_px: f32, colour: Color32) {
    mesh.add_wall(ends, radius_px, height_px(radius_px), colour);
}

fn add_mark(mesh: &mut Mesh3d, mark: &Mark, styles: &[WormStyle]) {
    let ends = [mark.path.from, mark.path.to].map(to_pos2);
    add_wall(mesh, ends, mark.radius.to_f32(), styles[mark.colour_of.index()].colour);
}

/// How far one worm's trail has been turned into walls.
#[derive(Clone, Default)]
struct WallProgress {
    marks_read: usize,
    joiner: MarkJoiner,
}

/// The meshes of all confirmed trails. They are built afresh whenever marks have been erased or blasted.
#[derive(Default)]
pub struct TrailWalls {
    erasures_read: u32,
    blasted_read: usize,
    by_worm: Vec<WallProgress>,
    /// The meshes that are full, and so never uploaded again.
    full: Vec<Arc<Mesh3d>>,
    filling: Arc<Mesh3d>,
    /// The meshes from before the last fresh start, which are shown until the new ones have caught up.
    outdated: Vec<Arc<Mesh3d>>,
    is_behind: bool,
}

impl TrailWalls {
    /// Turns the unread marks into walls. What is too much for one frame is left to the next, unless `paints_all_at_once`.
    pub fn read_history(&mut self, history: History, styles: &[WormStyle], paints_all_at_once: bool) {
        let blasted = history.trails.blasted().len();
        if history.erasures != self.erasures_read || blasted != self.blasted_read {
            self.erasures_read = history.erasures;
            self.blasted_read = blasted;
            self.start_afresh();
        }
        self.by_worm.resize(history.trails.worms(), WallProgress::default());
        let mut marks_allowed = if paints_all_at_once { usize::MAX } else { MARKS_PER_FRAME };
        for (worm, progress) in WormId::first(history.trails.worms()).zip(&mut self.by_worm) {
            let unread = &history.trails.of(worm)[progress.marks_read..];
            let marks = &unread[..unread.len().min(marks_allowed)];
            for mark in marks.iter().filter(|mark| !mark.is_blasted) {
                let Some(joined) = progress.joiner.push(mark, TOLERANCE_PX, f32::INFINITY) else { continue };
                add_mark(Arc::make_mut(&mut self.filling), &joined, styles);
                if self.filling.vertex_count() >= VERTICES_PER_MESH {
                    self.full.push(std::mem::take(&mut self.filling));
                }
            }
            progress.marks_read += marks.len();
            marks_allowed -= marks.len();
        }
        self.is_behind = marks_allowed == 0;
        if !self.is_behind {
            self.outdated.clear();
        }
    }

    fn start_afresh(&mut self) {
        self.outdated.append(&mut self.full);
        self.outdated.push(std::mem::take(&mut self.filling));
        self.by_worm.clear();
    }

    /// Whether some marks are left for later frames.
    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// Adds the walls that can grow no further.
    pub fn add_finished(&self, scene: &mut Scene3d) {
        for mesh in self.outdated.iter().chain(&self.full).chain([&self.filling]) {
            scene.add(RenderPass::Solid, mesh.clone());
        }
    }

    /// Adds each worm's last wall, which is still growing, to a mesh that lasts for one frame.
    pub fn add_growing(&self, mesh: &mut Mesh3d, styles: &[WormStyle]) {
        for mark in self.by_worm.iter().filter_map(|progress| progress.joiner.growing()) {
            add_mark(mesh, &mark, styles);
        }
    }
}
