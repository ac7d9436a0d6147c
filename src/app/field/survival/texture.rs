//! Confirmed trails, painted once at the screen's resolution. Only what changed is uploaded, so a
//! frame costs the same however full the field is.

use crate::app::field::{Brush, Canvas, Look};
use crate::engine::WormId;
use crate::engine::survival::Round;
use crate::engine::survival::trails::Mark;
use crate::engine::units::Px;
use egui::{Context, Pos2, Rect, TextureHandle, TextureId, TextureOptions};

/// A resize or a late join repaints over a few frames rather than stalling one.
const PIXELS_A_FRAME: f32 = 900_000.0;

/// When any of this changes, the picture starts again.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    pub erasures: u32,
    pub size: [usize; 2],
    pub looks: Vec<Look>,
}

/// Marks copied out of a round, so that painting them does not hold it up.
pub struct Batch {
    restarts: bool,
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
    blasted: usize,
    picture: Option<(Canvas, TextureHandle)>,
}

pub fn glow(radius: f32) -> f32 {
    (radius * 1.5).min(radius / 2.0 + 6.0)
}

/// All that a blasted mark had coloured, and the marks whose colour reaches into that.
fn hole(blasted: &Mark, round: &Round, scale: f32) -> (Rect, Vec<Mark>) {
    let reach = |radius: f32| radius + (glow(radius * scale) + 2.0) / scale;
    let [from, to] = [blasted.path.from, blasted.path.to].map(|end| Pos2::from(end.to_f32()));
    let (hole, mut left) = (Rect::from_two_pos(from, to).expand(reach(blasted.radius.to_f32())), Vec::new());
    let around =
        hole.size().length() / 2.0 + reach(3.0 * round.tuning().width.to_f32()) - 3.0 * round.tuning().width.to_f32();
    _ = round.trails().visit_touching(blasted.path.at(1, 2), Px::new(around.ceil() as u32), None, |_, mark| {
        left.push(*mark);
        std::ops::ControlFlow::Continue(())
    });
    (hole, left)
}

impl TrailTexture {
    pub fn collect(&mut self, subject: Subject, round: &Round) -> Batch {
        let scale = subject.size[0] as f32 / round.field().x.to_f32();
        let restarts = self.subject.as_ref() != Some(&subject);
        if restarts {
            (self.collected, self.subject) = (vec![0; round.worms().len()], Some(subject));
        }
        let known = std::mem::replace(&mut self.blasted, round.trails().blasted().len());
        let blasted = round.trails().blasted().skip(known).filter(|_| !restarts);
        let holes = blasted.map(|mark| hole(mark, round, scale)).collect();
        let radius = round.tuning().width.to_f32() / 2.0 * scale;
        let mut allowed =
            (PIXELS_A_FRAME / (2.0 * (radius + glow(radius)) + 4.0).powi(2)) as usize + round.worms().len();
        let trails = WormId::first(round.worms().len()).zip(&mut self.collected).map(|(worm, collected)| {
            let new: Vec<Mark> = round.trails().of(worm).iter().skip(*collected).take(allowed).copied().collect();
            (*collected, allowed) = (*collected + new.len(), allowed - new.len());
            new
        });
        Batch { restarts, scale, holes, trails: trails.collect(), is_last: allowed > 0 }
    }

    pub fn paint(&mut self, context: &Context, batch: &Batch) -> Option<TextureId> {
        let Subject { size, looks, .. } = self.subject.as_ref()?;
        let mut fresh = batch.restarts.then(|| Canvas::new(*size));
        let canvas = fresh.as_mut().or(self.picture.as_mut().map(|(canvas, _)| canvas))?;
        let place = |at: crate::engine::geometry::Point| Pos2::from(at.to_f32()) * batch.scale;
        let paint_trail = |canvas: &mut Canvas, marks: &[Mark]| {
            marks.iter().filter(|mark| !mark.is_blasted).fold(Rect::NOTHING, |changed, mark| {
                let (from, to, radius) =
                    (place(mark.path.from), place(mark.path.to), (mark.radius.to_f32() * batch.scale).max(0.7));
                let along = (mark.odometer.0 as f64 / f64::from(Px::ONE.0)) as f32 * batch.scale - from.distance(to);
                let Look { colour, pattern } = looks[mark.look.index()];
                changed.union(canvas.stroke(from, to, &Brush { radius, glow: glow(radius), colour, pattern, along }))
            })
        };
        let mut changed: Vec<Rect> = batch.holes.iter().map(|&(hole, _)| canvas.clear(hole * batch.scale)).collect();
        let marks = batch.holes.iter().map(|(_, left)| left).chain(&batch.trails);
        changed.extend(marks.map(|marks| paint_trail(canvas, marks)));
        changed.retain(Rect::is_positive);

        if let Some(canvas) = fresh {
            let texture = context.load_texture("trails", canvas.image().clone(), TextureOptions::LINEAR);
            self.picture = Some((canvas, texture));
            changed.clear();
        } else if changed.iter().map(Rect::area).sum::<f32>() > (size[0] * size[1]) as f32 {
            changed = vec![changed.into_iter().fold(Rect::NOTHING, Rect::union)];
        }
        let (canvas, texture) = self.picture.as_mut()?;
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
