//! One frame's prediction, with heads between two ticks. When a prediction turns out wrong, a head glides
//! to the right place instead of jumping.

use crate::engine::{Prediction, RenderState, Round, Simulation, WormId, WormState};
use std::f32::consts::{PI, TAU};
use std::time::Instant;

/// A correction shrinks to about a third in this time.
const GLIDE_S: f32 = 0.05;
/// A worm that moves further than this has wrapped round, or the link was out. It is put there at once.
pub const GLIDE_DISTANCE_MAX_PX: f32 = 80.0;
/// A key acts from the start of the tick being drawn. That is the player's doing, not a correction.
const OWN_TICK_PX: f32 = 3.0;
/// A sharper turn in one tick is a corner, and is shown at once.
const CURVE_MAX_RAD: f32 = 0.22;

/// A place or a distance on the field, in px.
type Xy = [f32; 2];

/// Where one worm is drawn in a frame.

#[derive(Clone, Copy, Debug)]
pub struct Head {
    pub id: WormId,
    /// The worm as the server last confirmed it.
    pub body: WormState,
    pub at: Xy,
    pub heading_rad: f32,
    /// How far `at` is from the prediction, while it glides there.
    pub offset: Xy,
}

/// The round as one frame shows it.
#[derive(Clone, Debug)]
pub struct Scene {
    /// How many ticks have been played, with the part of the current one.
    pub position: f64,
    pub heads: Vec<Head>,
    /// The round at the end of the tick that `position` lies in.
    pub picture: RenderState,
}

impl Scene {
    /// The part of a tick by which the picture is ahead of the heads.
    pub fn lead(&self) -> f32 {
        (self.position.ceil() - self.position) as f32
    }
}

/// Remembers the last frame, so that the next can glide from it.
#[derive(Default)]
pub struct Smoothing {
    last_frame: Option<LastFrame>,
    glides: Vec<Glide>,
}

#[derive(Clone, Copy)]
struct LastFrame {
    at: Instant,
    position: f64,
}

/// One worm in the last frame.
#[derive(Clone, Copy, Default)]
struct Glide {
    predicted: Xy,
    /// How far from `predicted` the worm was drawn.
    offset: Xy,
}

fn apart(a: Xy, b: Xy) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn shifted(at: Xy, by: Xy, share: f32) -> Xy {
    [at[0] + by[0] * share, at[1] + by[1] * share]
}

/// A worm's place and heading, `share` of the way through a tick.
pub fn interpolate_worm(before: &WormState, after: &WormState, share: f32) -> (Xy, f32) {
    let from = before.at.to_f32();
    let to = after.at.to_f32();
    let place = if apart(from, to) > GLIDE_DISTANCE_MAX_PX { to } else { shifted(from, difference(to, from), share) };

    let heading = after.heading.radians();
    let turn = (heading - before.heading.radians() + PI).rem_euclid(TAU) - PI;
    (place, if turn.abs() > CURVE_MAX_RAD { heading } else { heading - turn * (1.0 - share) })
}

fn difference(to: Xy, from: Xy) -> Xy {
    [to[0] - from[0], to[1] - from[1]]
}

impl Smoothing {
    pub fn position(&self) -> Option<f64> {
        self.last_frame.map(|last| last.position)
    }

    /// Plays `prediction` up to `position` with `step`, and places each worm's head.
    pub fn scene(
        &mut self,
        now: Instant,
        position: f64,
        worm_count: usize,
        own: &[WormId],
        prediction: &mut Prediction<Round>,
        mut step: impl FnMut(&mut Prediction<Round>),
    ) -> Scene {
        let bodies = |round: &Round| -> Vec<WormState> {
            WormId::first(worm_count).map(|worm| round.worm_state(worm)).collect()
        };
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
            before
                .iter()
                .zip(bodies(prediction))
                .map(|(before, after)| interpolate_worm(before, &after, share))
                .collect()
        };

        // Predicting the last frame again, with what is known now, tells how wrong it was.
        let last_frame = self.last_frame.replace(LastFrame { at: now, position });
        let revised = match last_frame {
            Some(last) if last.position >= f64::from(prediction.tick()) => {
                Some(places_at(prediction, last.position.min(position)))
            }
            _ => None,
        };
        let places = places_at(prediction, position);
        let share_kept =
            last_frame.map_or(0.0, |last| (-now.saturating_duration_since(last.at).as_secs_f32() / GLIDE_S).exp());

        self.glides.resize(worm_count, Glide::default());
        let mut heads = Vec::with_capacity(worm_count);
        for ((id, body), (predicted, heading_rad)) in WormId::first(worm_count).zip(confirmed).zip(places) {
            let last = self.glides[id.index()];
            let mut offset = last.offset;
            if let Some(revised) = &revised {
                let (revised_place, _) = revised[id.index()];
                if !own.contains(&id) || apart(last.predicted, revised_place) > OWN_TICK_PX {
                    offset = shifted(offset, difference(last.predicted, revised_place), 1.0);
                }
            }
            let glides = body.alive && apart(offset, [0.0; 2]) < GLIDE_DISTANCE_MAX_PX;
            offset = if glides { offset.map(|px| px * share_kept) } else { [0.0; 2] };
            self.glides[id.index()] = Glide { predicted, offset };
            heads.push(Head { id, body, at: shifted(predicted, offset, 1.0), heading_rad, offset });
        }
        Scene { position, heads, picture: prediction.render_state() }
    }
}
