//! Confirmed trails, painted once at the screen's resolution. Only what changed is uploaded, so a
//! frame costs the same however full the field is.

use super::mark_joiner::MarkJoiner;
use crate::engine::WormId;
use crate::engine::survival::trails::Trails;
use crate::engine::survival::{History, Mark};
use crate::engine::units::Px;
use crate::render::paint::{Canvas, TrailBrush, WormStyle, to_pos2};
use egui::{Context, Rect, TextureHandle, TextureId, TextureOptions};
use std::ops::ControlFlow;

/// A trail is never painted thinner than this radius, in pixels or points.
pub const RADIUS_MIN: f32 = 0.7;
/// A joined mark may be this far off the marks that it stands for, which is too little to see.
const TOLERANCE_PIXELS: f32 = 0.15;
/// No trail is thicker than this radius.
const RADIUS_MAX_PX: f32 = 36.0;
/// A trail is uploaded in stretches of this many marks. A longer one has far more pixels around it than on it.
const MARKS_PER_UPLOAD: usize = 8;

/// How much is painted in one frame. The rest is left to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PaintBudget {
    /// A little, for a texture that is not on the screen yet.
    Background,
    /// The work that a frame of a running round can spare.
    Frame,
    /// Several full fields at 4K, for a picture that is wanted at once.
    AllAtOnce,
}

/// What a [`TrailTexture`] shows, and how. When any of this changes, the texture is painted afresh.
#[derive(Clone, Debug, PartialEq)]
pub struct TrailLayout {
    /// The part of the field that the texture shows.
    pub region: Rect,
    /// The texture's size in pixels.
    pub size: [usize; 2],
    /// Each worm's style, by its index.
    pub styles: Vec<WormStyle>,
}

impl TrailLayout {
    /// How many of the texture's pixels a px of the field takes.
    fn scale(&self) -> f32 {
        self.size[0] as f32 / self.region.width()
    }
}

/// Marks that have been copied out of a round, so that painting them does not hold it up.
struct TrailUpdate {
    starts_afresh: bool,
    holes: Vec<BlastHole>,
    /// Each worm's new marks.
    trails: Vec<Vec<Mark>>,
}

/// Where a blast has removed a mark.
struct BlastHole {
    /// All of the field that the mark had coloured, which is cleared.
    area: Rect,
    /// The remaining marks whose colour may reach into `area`, which are painted again.
    neighbours: Vec<Mark>,
}

/// The trails in memory, and their copy on the graphics card.
struct TrailImage {
    canvas: Canvas,
    texture: TextureHandle,
}

/// A texture of a round's confirmed trails. Each frame calls `read_history` while it has the round, and
/// `paint` afterwards.
#[derive(Default)]
pub struct TrailTexture {
    layout: Option<TrailLayout>,
    /// How many of each worm's marks have been read.
    marks_read: Vec<usize>,
    erasures_read: u32,
    blasted_read: usize,
    /// Whether the last frame's budget ran out.
    is_behind: bool,
    pending: Option<TrailUpdate>,
    image: Option<TrailImage>,
}

impl TrailTexture {
    pub fn layout(&self) -> Option<&TrailLayout> {
        self.layout.as_ref()
    }

    /// Whether the last `read_history` got to the end of every trail.
    pub fn is_complete(&self) -> bool {
        self.layout.is_some() && !self.is_behind
    }

    /// Copies as many of the unread marks as `budget` allows.
    pub fn read_history(&mut self, layout: TrailLayout, history: History, budget: PaintBudget) {
        let starts_afresh = self.layout.as_ref() != Some(&layout) || self.erasures_read != history.erasures;
        let mut holes = Vec::new();
        if starts_afresh {
            self.marks_read = vec![0; history.trails.worms()];
            self.erasures_read = history.erasures;
        } else {
            let newly_blasted = history.trails.blasted().skip(self.blasted_read);
            holes.extend(newly_blasted.map(|mark| BlastHole::around(mark, history.trails, layout.scale())));
        }
        self.blasted_read = history.trails.blasted().len();

        let mut pixels_left = self.pixels_allowed(budget, starts_afresh);
        let mut trails = Vec::with_capacity(self.marks_read.len());
        for (worm, read) in WormId::first(history.trails.worms()).zip(&mut self.marks_read) {
            trails.push(join_unread_marks(history.trails.of(worm), read, &layout, &mut pixels_left));
        }
        self.is_behind = pixels_left < 0.0;
        self.pending = Some(TrailUpdate { starts_afresh, holes, trails });
        self.layout = Some(layout);
    }

    /// About how many pixels may be painted in this frame. Below zero, nothing is.
    fn pixels_allowed(&self, budget: PaintBudget, starts_afresh: bool) -> f32 {
        match budget {
            // Making the texture is work enough for its first frame.
            PaintBudget::Background if starts_afresh => -1.0,
            PaintBudget::Background => 150e3,
            // What even the large budget left over goes at the usual pace, so that it stalls only one frame.
            PaintBudget::AllAtOnce if starts_afresh || !self.is_behind => 100e6,
            PaintBudget::Frame | PaintBudget::AllAtOnce => 450e3,
        }
    }

    /// Paints and uploads what `read_history` has copied, and returns the texture.
    pub fn paint(&mut self, context: &Context) -> Option<TextureId> {
        let layout = self.layout.as_ref()?;
        if let Some(update) = self.pending.take() {
            if update.starts_afresh {
                self.image = Some(TrailImage::blank(context, layout.size));
            }
            self.image.as_mut()?.apply(&update, layout);
        }
        Some(self.image.as_ref()?.texture.id())
    }
}

/// Joins the visible marks of one trail from index `read` on, until they end or `pixels_left` is spent.
/// Both are updated.
fn join_unread_marks(marks: &[Mark], read: &mut usize, layout: &TrailLayout, pixels_left: &mut f32) -> Vec<Mark> {
    let scale = layout.scale();
    let mut joiner = MarkJoiner::default();
    let mut joined = Vec::new();
    for mark in &marks[*read..] {
        if *pixels_left < 0.0 {
            break;
        }
        *read += 1;
        let reach_px = mark.radius.to_f32() + fringe_px(mark.radius.to_f32(), scale);
        if mark.is_blasted || !layout.region.expand(reach_px + 16.0).contains(to_pos2(mark.path.to)) {
            continue;
        }
        if let Some(finished) = joiner.push(mark, TOLERANCE_PIXELS / scale, 2.0 * reach_px) {
            joined.push(finished);
            *pixels_left -= (3.0 * reach_px * scale).powi(2);
        }
    }
    if let Some(last) = joiner.growing() {
        joined.push(last);
    }
    joined
}

/// How far a trail's glow reaches beyond its radius. Both are in pixels, or both in points.
pub fn glow_width(radius: f32) -> f32 {
    (radius * 1.5).min(radius / 2.0 + 6.0)
}

/// How far beyond its radius a trail colours the field.
fn fringe_px(radius_px: f32, scale: f32) -> f32 {
    (glow_width(radius_px * scale) + 2.0) / scale
}

impl BlastHole {
    fn around(blasted: &Mark, trails: &Trails, scale: f32) -> BlastHole {
        let radius_px = blasted.radius.to_f32();
        let path_bounds = Rect::from_two_pos(to_pos2(blasted.path.from), to_pos2(blasted.path.to));
        let area = path_bounds.expand(radius_px + fringe_px(radius_px, scale));
        let search_px = area.size().length() / 2.0 + fringe_px(RADIUS_MAX_PX, scale);
        let mut neighbours = Vec::new();
        _ = trails.visit_touching(blasted.path.at(1, 2), Px::new(search_px.min(500.0) as u32), None, |_, mark| {
            neighbours.push(*mark);
            ControlFlow::Continue(())
        });
        BlastHole { area, neighbours }
    }
}

impl TrailImage {
    fn blank(context: &Context, size: [usize; 2]) -> TrailImage {
        let texture = context.load_texture("trails", Canvas::new(size).into_image(), TextureOptions::LINEAR);
        TrailImage { canvas: Canvas::new(size), texture }
    }

    fn apply(&mut self, update: &TrailUpdate, layout: &TrailLayout) {
        let mut changed = Vec::new();
        for hole in &update.holes {
            changed.push(self.canvas.clear(hole.area.translate(-layout.region.min.to_vec2()) * layout.scale()));
        }
        let trails = update.holes.iter().map(|hole| &hole.neighbours).chain(&update.trails);
        for marks in trails.flat_map(|marks| marks.chunks(MARKS_PER_UPLOAD)) {
            changed.push(self.paint_marks(marks, layout));
        }
        changed.retain(Rect::is_positive);

        // One upload is cheaper than many that add up to more than the whole texture.
        let [width, height] = layout.size;
        if changed.iter().map(Rect::area).sum::<f32>() > (width * height) as f32 {
            changed = vec![changed.into_iter().fold(Rect::NOTHING, Rect::union)];
        }
        for rect in changed {
            let corner = [rect.min.x as usize, rect.min.y as usize];
            let pixels = self.canvas.image().region_by_pixels(corner, [rect.width() as usize, rect.height() as usize]);
            self.texture.set_partial(corner, pixels, TextureOptions::LINEAR);
        }
    }

    /// Paints `marks` on the canvas, and returns the pixels that may have changed.
    fn paint_marks(&mut self, marks: &[Mark], layout: &TrailLayout) -> Rect {
        let scale = layout.scale();
        let to_pixels = |point| (to_pos2(point) - layout.region.min.to_vec2()) * scale;
        let mut changed = Rect::NOTHING;
        for mark in marks {
            let from = to_pixels(mark.path.from);
            let to = to_pixels(mark.path.to);
            let radius = (mark.radius.to_f32() * scale).max(RADIUS_MIN);
            // The odometer tells the trail's length at the mark's end.
            let length_px = (mark.odometer.0 as f64 / f64::from(Px::ONE.0)) as f32;
            let along = length_px * scale - from.distance(to);
            let WormStyle { colour, pattern } = layout.styles[mark.colour_of.index()];
            let brush = TrailBrush { radius, glow: glow_width(radius), colour, pattern, along };
            changed = changed.union(self.canvas.stroke(from, to, &brush));
        }
        changed
    }
}
