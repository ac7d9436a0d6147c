//! The predicted picture, with heads between two ticks. When a guess turns out wrong, a head glides
//! to the right place instead of jumping.

use crate::engine::{Prediction, RenderState, Round, Simulation, WormId, WormState};
use std::f32::consts::{PI, TAU};
use std::time::Instant;

/// A correction shrinks to about a third in this time.
const GLIDE_S: f32 = 0.05;
/// Further than this, a worm has wrapped or the link was out: it is put there at once.
pub const LEAP_PX: f32 = 80.0;
/// A key acts from the start of the tick being drawn. That is the player's doing, not a correction.
const OWN_TICK_PX: f32 = 3.0;
/// A sharper turn in one tick is a corner, and is shown at once.
const CURVE_MAX_RAD: f32 = 0.22;

type Xy = [f32; 2];

#[derive(Clone, Copy, Debug)]
pub struct Head {
    pub id: WormId,
    /// As confirmed.
    pub body: WormState,
    pub at: Xy,
    pub heading_rad: f32,
    /// How far `at` is from the prediction, while it glides there.
    pub offset: Xy,
}

#[derive(Clone, Debug)]
pub struct Scene {
    /// In ticks.
    pub position: f64,
    pub heads: Vec<Head>,
    /// At the end of the tick that `position` lies in.
    pub picture: RenderState,
}

impl Scene {
    /// The part of a tick by which the picture is ahead of the heads.
    pub fn lead(&self) -> f32 {
        (self.position.ceil() - self.position) as f32
    }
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

/// A worm's place and heading, `share` of the way through a tick.
pub fn between(before: &WormState, after: &WormState, share: f32) -> (Xy, f32) {
    let ([from, to], heading) = ([before.at, after.at].map(|at| at.to_f32()), after.heading.radians());
    let turn = (heading - before.heading.radians() + PI).rem_euclid(TAU) - PI;
    (
        if apart(from, to) > LEAP_PX { to } else { shifted(from, shifted(to, from, -1.0), share) },
        if turn.abs() > CURVE_MAX_RAD { heading } else { heading - turn * (1.0 - share) },
    )
}

impl Smoothing {
    pub fn position(&self) -> Option<f64> {
        self.last_frame.map(|(_, position)| position)
    }

    pub fn scene(
        &mut self,
        now: Instant,
        position: f64,
        (count, own): (usize, &[WormId]),
        prediction: &mut Prediction<Round>,
        mut step: impl FnMut(&mut Prediction<Round>),
    ) -> Scene {
        let bodies = |round: &Round| -> Vec<WormState> { WormId::first(count).map(|worm| round.body(worm)).collect() };
        let confirmed = bodies(prediction);

        // Plays up to the tick around `position`, and gives the worms' places within it.
        let mut before = confirmed.clone();
        let mut places_at = |prediction: &mut Prediction<Round>, position: f64| -> Vec<(Xy, f32)> {
            while f64::from(prediction.tick()) < position {
                if f64::from(prediction.tick() + 1) >= position {
                    before = bodies(prediction);
                }
                step(prediction);
            }
            let share = (position + 1.0 - f64::from(prediction.tick())) as f32;
            before.iter().zip(bodies(prediction)).map(|(before, after)| between(before, &after, share)).collect()
        };

        // Where today's knowledge puts the worms at the last frame's time tells how wrong that was.
        let last_frame = self.last_frame.replace((now, position));
        let revisited = last_frame.filter(|&(_, last)| last >= f64::from(prediction.tick()));
        let revised = revisited.map(|(_, last)| places_at(prediction, last.min(position)));
        let places = places_at(prediction, position);
        let kept =
            last_frame.map_or(0.0, |(then, _)| (-now.saturating_duration_since(then).as_secs_f32() / GLIDE_S).exp());

        self.worms.resize(count, Default::default());
        let heads = WormId::first(count).zip(confirmed).zip(places).map(|((id, body), (raw, heading_rad))| {
            let (last_raw, mut offset) = self.worms[id.index()];
            let revised = revised.as_ref().map(|revised| revised[id.index()].0);
            if let Some(revised) =
                revised.filter(|&revised| !own.contains(&id) || apart(last_raw, revised) > OWN_TICK_PX)
            {
                offset = shifted(offset, shifted(last_raw, revised, -1.0), 1.0);
            }
            offset =
                shifted([0.0; 2], offset, if body.alive && apart(offset, [0.0; 2]) < LEAP_PX { kept } else { 0.0 });
            self.worms[id.index()] = (raw, offset);
            Head { id, body, at: shifted(raw, offset, 1.0), heading_rad, offset }
        });
        Scene { position, heads: heads.collect(), picture: prediction.picture() }
    }
}
