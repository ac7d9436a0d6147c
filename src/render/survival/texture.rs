//! Confirmed trails, painted once at the screen's resolution. Only what changed is uploaded, so a
//! frame costs the same however full the field is.

use super::joiner::Joiner;
use crate::engine::WormId;
use crate::engine::survival::History;
use crate::engine::survival::trails::{Mark, Trails};
use crate::engine::units::Px;
use crate::render::{Brush, Canvas, WormStyle};
use egui::{Context, Pos2, Rect, TextureHandle, TextureId, TextureOptions};

/// Too little to see.
const SLACK_PIXELS: f32 = 0.15;

/// How much is painted in one frame. The rest is left to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// For a picture that is not on the screen yet.
    Leisurely,
    /// What a frame of a round can spare.
    Brisk,
    /// Several full fields at 4K, for a picture that is wanted at once.
    Patient,
}

/// When any of this changes, the picture starts again.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    /// The part of the field that it shows.
    pub view: Rect,
    pub size: [usize; 2],
    pub looks: Vec<WormStyle>,
}

/// Marks copied out of a round, so that painting them does not hold it up.
pub struct Batch {
    restarts: bool,
    view: Rect,
    scale: f32,
    /// Where trails have been blasted, in the field, with the marks there that are left.
    holes: Vec<(Rect, Vec<Mark>)>,
    trails: Vec<Vec<Mark>>,
    pub is_last: bool,
}

#[derive(Default)]
pub struct TrailTexture {
    subject: Option<Subject>,
    collected: Vec<usize>,
    erasures: u32,
    blasted: usize,
    is_behind: bool,
    picture: Option<(Canvas, TextureHandle)>,
}

pub fn glow(radius: f32) -> f32 {
    (radius * 1.5).min(radius / 2.0 + 6.0)
}

/// How far beyond its radius a trail colours the field, in px.
fn fringe(radius: f32, scale: f32) -> f32 {
    (glow(radius * scale) + 2.0) / scale
}

/// All that a blasted mark had coloured, and the marks whose colour reaches into that.
fn hole(blasted: &Mark, trails: &Trails, scale: f32) -> (Rect, Vec<Mark>) {
    let [from, to] = [blasted.path.from, blasted.path.to].map(|end| Pos2::from(end.to_f32()));
    let (radius, mut left) = (blasted.radius.to_f32(), Vec::new());
    let hole = Rect::from_two_pos(from, to).expand(radius + fringe(radius, scale));
    // The glow of the fattest trail there can be.
    let around = hole.size().length() / 2.0 + fringe(36.0, scale);
    _ = trails.visit_touching(blasted.path.at(1, 2), Px::new(around.min(500.0) as u32), None, |_, mark| {
        left.push(*mark);
        std::ops::ControlFlow::Continue(())
    });
    (hole, left)
}

impl TrailTexture {
    pub fn subject(&self) -> Option<&Subject> {
        self.subject.as_ref()
    }

    pub fn collect(&mut self, subject: Subject, past: History, effort: Effort) -> Batch {
        let (view, scale) = (subject.view, subject.size[0] as f32 / subject.view.width());
        let restarts = self.subject.as_ref() != Some(&subject) || self.erasures != past.erasures;
        if restarts {
            (self.collected, self.subject, self.erasures) =
                (vec![0; past.trails.worms()], Some(subject), past.erasures);
        }
        let known = std::mem::replace(&mut self.blasted, past.trails.blasted().len());
        let holes = past
            .trails
            .blasted()
            .skip(known)
            .filter(|_| !restarts)
            .map(|mark| hole(mark, past.trails, scale))
            .collect();
        let mut pixels_left = match effort {
            // Making the texture is work enough for its first frame.
            Effort::Leisurely if restarts => -1.0,
            Effort::Leisurely => 150e3,
            Effort::Patient if restarts || !self.is_behind => 100e6,
            Effort::Brisk | Effort::Patient => 450e3,
        };
        let trails = WormId::first(past.trails.worms()).zip(&mut self.collected).map(|(worm, collected)| {
            let (mut joiner, mut joined) = (Joiner::default(), Vec::new());
            for mark in &past.trails.of(worm)[*collected..] {
                if pixels_left < 0.0 {
                    break;
                }
                let reach = mark.radius.to_f32() + fringe(mark.radius.to_f32(), scale);
                *collected += 1;
                if !mark.is_blasted && view.expand(reach + 16.0).contains(mark.path.to.to_f32().into()) {
                    joined.extend(
                        joiner
                            .push(mark, SLACK_PIXELS / scale, 2.0 * reach)
                            .inspect(|_| pixels_left -= (3.0 * reach * scale).powi(2)),
                    );
                }
            }
            joined.into_iter().chain(joiner.growing()).collect()
        });
        let trails = trails.collect();
        self.is_behind = pixels_left < 0.0;
        Batch { restarts, view, scale, holes, trails, is_last: !self.is_behind }
    }

    pub fn paint(&mut self, context: &Context, batch: &Batch) -> Option<TextureId> {
        let Subject { size, looks, .. } = self.subject.as_ref()?;
        if batch.restarts {
            let blank = context.load_texture("trails", Canvas::new(*size).into_image(), TextureOptions::LINEAR);
            self.picture = Some((Canvas::new(*size), blank));
        }
        let (canvas, texture) = self.picture.as_mut()?;
        let place =
            |at: crate::engine::geometry::Point| (Pos2::from(at.to_f32()) - batch.view.min.to_vec2()) * batch.scale;
        let paint_trail = |canvas: &mut Canvas, marks: &[Mark]| {
            marks.iter().fold(Rect::NOTHING, |changed, mark| {
                let (from, to, radius) =
                    (place(mark.path.from), place(mark.path.to), (mark.radius.to_f32() * batch.scale).max(0.7));
                let along = (mark.odometer.0 as f64 / f64::from(Px::ONE.0)) as f32 * batch.scale - from.distance(to);
                let WormStyle { colour, pattern } = looks[mark.colour_of.index()];
                changed.union(canvas.stroke(from, to, &Brush { radius, glow: glow(radius), colour, pattern, along }))
            })
        };
        let mut changed: Vec<Rect> = batch
            .holes
            .iter()
            .map(|&(hole, _)| canvas.clear(hole.translate(-batch.view.min.to_vec2()) * batch.scale))
            .collect();
        let marks = batch.holes.iter().map(|(_, left)| left).chain(&batch.trails);
        // A long stretch of trail has far more pixels around it than on it.
        changed.extend(marks.flat_map(|marks| marks.chunks(8)).map(|marks| paint_trail(canvas, marks)));
        changed.retain(Rect::is_positive);

        if changed.iter().map(Rect::area).sum::<f32>() > (size[0] * size[1]) as f32 {
            changed = vec![changed.into_iter().fold(Rect::NOTHING, Rect::union)];
        }
        for rect in changed {
            let corner = [rect.min.x as usize, rect.min.y as usize];
            texture.set_partial(
                corner,
                canvas.image().region_by_pixels(corner, [rect.width() as usize, rect.height() as usize]),
                TextureOptions::LINEAR,
            );
        }
        Some(texture.id())
    }
}
