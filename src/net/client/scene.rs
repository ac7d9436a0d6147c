//! The predicted part of the picture: heads between two ticks, and the tips of their trails. When
//! a guess turns out wrong, the head glides to the right place instead of jumping.

use crate::engine::WormId;
use crate::engine::geometry::Rect;
use crate::engine::survival::{Drop, Prediction, Worm};
use crate::engine::trails::Mark;
use crate::engine::units::Tick;
use std::time::Instant;

/// A correction shrinks to about a third in this time.
const GLIDE_S: f32 = 0.05;
/// Further than this, a worm has wrapped or the link was out: it is put there at once.
const LEAP_PX: f32 = 80.0;
/// A key acts from the start of the tick being drawn. That is the player's doing, not a correction.
const OWN_TICK_PX: f32 = 3.0;

type Xy = [f32; 2];

/// A predicted mark, with its ends where they are drawn.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    pub from: Xy,
    pub to: Xy,
    pub mark: Mark,
}

#[derive(Clone, Debug)]
pub struct Head {
    /// As predicted, except that `alive` is as confirmed.
    pub worm: Worm,
    pub at: Xy,
    /// The trail beyond what is confirmed.
    pub tip: Vec<Stroke>,
}

#[derive(Clone, Debug)]
pub struct Scene {
    /// In ticks.
    pub position: f64,
    pub heads: Vec<Head>,
    pub drops: Vec<Drop>,
    pub walls: Rect,
}

#[derive(Default)]
pub struct Smoothing {
    last_frame: Option<(Instant, f64)>,
    /// For each worm: where the last frame predicted it, and how far from there it was drawn.
    worms: Vec<(Xy, Xy)>,
}

fn apart(a: Xy, b: Xy) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn shifted(at: Xy, by: Xy, share: f32) -> Xy {
    [at[0] + by[0] * share, at[1] + by[1] * share]
}

fn between(from: Xy, to: Xy, share: f32) -> Xy {
    if apart(from, to) > LEAP_PX { to } else { shifted(from, shifted(to, from, -1.0), share) }
}

impl Smoothing {
    pub fn position(&self) -> Option<f64> {
        self.last_frame.map(|(_, position)| position)
    }

    pub fn scene(
        &mut self,
        now: Instant,
        position: f64,
        own: &[WormId],
        prediction: &mut Prediction,
        mut step: impl FnMut(&mut Prediction),
    ) -> Scene {
        let count = prediction.worms().len();
        let marks = |prediction: &Prediction| -> Vec<usize> {
            WormId::first(count).map(|worm| prediction.trails().of(worm).len()).collect()
        };
        let places =
            |prediction: &Prediction| -> Vec<Xy> { prediction.worms().iter().map(|worm| worm.at.to_f32()).collect() };
        let confirmed_marks = marks(prediction);
        // Plays up to the tick around `position`, and gives the worms' places within it.
        let mut before = (places(prediction), marks(prediction));
        let mut places_at = |prediction: &mut Prediction, position: f64| -> Vec<Xy> {
            while f64::from(prediction.tick()) < position {
                if f64::from(prediction.tick() + 1) >= position {
                    before = (places(prediction), marks(prediction));
                }
                step(prediction);
            }
            let share = (position + 1.0 - f64::from(prediction.tick())) as f32;
            before.0.iter().zip(places(prediction)).map(|(&from, to)| between(from, to, share)).collect()
        };

        // Where today's knowledge puts the worms at the last frame's time tells how wrong that was.
        let last_frame = self.last_frame.replace((now, position));
        let revisited = last_frame.filter(|&(_, last)| last >= f64::from(prediction.tick()));
        let revised = revisited.map(|(_, last)| places_at(prediction, last.min(position)));
        let raw = places_at(prediction, position);
        let kept =
            last_frame.map_or(0.0, |(then, _)| (-now.saturating_duration_since(then).as_secs_f32() / GLIDE_S).exp());
        self.worms.resize(count, Default::default());

        let heads = WormId::first(count).map(|id| {
            let (index, alive) = (id.index(), prediction.confirmed_worms()[id.index()].alive);
            let (last_raw, mut offset) = self.worms[index];
            if let Some(revised) =
                revised.as_ref().filter(|revised| !own.contains(&id) || apart(last_raw, revised[index]) > OWN_TICK_PX)
            {
                offset = shifted(offset, shifted(last_raw, revised[index], -1.0), 1.0);
            }
            offset = shifted([0.0; 2], offset, if alive && apart(offset, [0.0; 2]) < LEAP_PX { kept } else { 0.0 });
            self.worms[index] = (raw[index], offset);

            let tip = &prediction.trails().of(id)[confirmed_marks[index]..];
            let stroke = |(nth, &mark): (usize, &Mark)| {
                let is_partial = confirmed_marks[index] + nth >= before.1[index]
                    && apart(mark.path.to.to_f32(), raw[index]) < LEAP_PX;
                let to = if is_partial { raw[index] } else { mark.path.to.to_f32() };
                let bent = |at: Xy, nth: usize| shifted(at, offset, nth as f32 / tip.len() as f32);
                Stroke { from: bent(mark.path.from.to_f32(), nth), to: bent(to, nth + 1), mark }
            };
            let mut worm = prediction.worm(id).clone();
            worm.alive = alive;
            Head { worm, at: shifted(raw[index], offset, 1.0), tip: tip.iter().enumerate().map(stroke).collect() }
        });
        Scene {
            position,
            heads: heads.collect(),
            drops: prediction.drops().to_vec(),
            walls: prediction.walls_at(position as Tick),
        }
    }
}
