//! One worm: its body, and how it moves.

use super::effects::{Effect, Modifiers};
use super::gaps::Gaps;
use super::steering::{Turning, WormControls};
use super::trails::{Mark, Neck, Odometer, Trails};
use super::{PowerUp, Tuning};
use crate::engine::core::geometry::{Point, Rect, Segment, Start};
use crate::engine::core::keys::Keys;
use crate::engine::core::units::{Angle, Px, Tick};
use crate::engine::core::{Side, WormId};

/// How far ahead the way must be clear before a worm turns solid or fatter.
const WARNING_TICKS: Tick = 24;
const RADIUS_CHANGE_PER_TICK: Px = Px(Px::ONE.0 / 4);

/// A worm in Survival. Its trail is in [`Trails`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Worm {
    pub id: WormId,
    pub side: Side,
    pub at: Point,
    pub heading: Angle,
    pub radius: Px,
    pub alive: bool,
    /// How many sides the worm's side has outlived in this round.
    pub points: u32,
    /// The worm in whose colour this one is drawn. That is itself, except under Swap.
    pub colour_of: WormId,
    pub effects: Vec<Effect>,
    pub(super) modifiers: Modifiers,
    pub(super) steering: WormControls,
    pub odometer: Odometer,
    /// The index of the oldest mark of the worm's [`Neck`].
    pub(super) first_neck_mark: u32,
    gaps: Gaps,
}

/// A worm's move in one tick, before it is tested for crashes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sweep {
    pub neck: Neck,
    pub path: Segment,
    pub length: Px,
    pub radius: Px,
    pub lays_trail: bool,
    pub ghost: bool,
    pub wraps: bool,
}

/// What a worm could run into, as the tick begins.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub walls: Rect,
    pub trails: &'a Trails,
    pub heads: &'a [HeadReach],
}

/// A living worm's head, and how far from there its rim can get before anyone could react.
pub(super) struct HeadReach {
    worm: WormId,
    at: Point,
    reach: Px,
}

impl Worm {
    pub(super) fn new(id: WormId, side: Side, start: Start, tuning: &Tuning, seed: u64) -> Worm {
        Worm {
            id,
            side,
            at: start.at,
            heading: start.heading,
            radius: tuning.width / 2,
            alive: true,
            points: 0,
            colour_of: id,
            effects: Vec::new(),
            modifiers: Modifiers::default(),
            steering: WormControls::new(tuning),
            odometer: Odometer::default(),
            first_neck_mark: 0,
            gaps: Gaps::new(seed, id),
        }
    }

    pub fn keys(&self) -> Keys {
        self.steering.held()
    }

    pub(super) fn head_reach(&self) -> HeadReach {
        HeadReach { worm: self.id, at: self.at, reach: self.radius + self.speed() * (WARNING_TICKS as i32 / 2) }
    }

    /// The distance that the worm moves in a tick.
    pub fn speed(&self) -> Px {
        self.modifiers.speed(self.steering.speed)
    }

    pub fn is_ghost(&self) -> bool {
        self.modifiers.ghost
    }

    pub fn wraps(&self) -> bool {
        self.modifiers.wraps
    }

    /// Returns -1 while left and right are reversed, else 1.
    pub fn handedness(&self) -> i32 {
        if self.modifiers.reversed { -1 } else { 1 }
    }

    pub fn neck(&self) -> Neck {
        Neck { worm: self.id, first: self.first_neck_mark }
    }

    pub fn turning(&self, tuning: &Tuning) -> Turning {
        if self.modifiers.right_angles { Turning::Quantum { step_deg: 90 } } else { tuning.turning }
    }

    /// Plays one tick of keys, which turns the worm, and returns the move that it is about to make.
    pub(super) fn steer(&mut self, tuning: &Tuning, seed: u64, tick: Tick) -> Sweep {
        let width = self.radius * 2;
        let turn = self.steering.play_tick(tuning, self.turning(tuning), self.odometer, width);
        let corner = turn.corner * self.handedness();
        let curve = turn.curve * self.handedness();
        let length = self.speed();
        // The chord of an arc points half way round it.
        let to = self.at.moved(self.heading + corner + curve.half(), length);
        self.heading = self.heading + corner + curve;
        let in_gap = tuning.gaps && self.gaps.advance(seed, self.id, tick, width, length);
        Sweep {
            neck: self.neck(),
            path: Segment { from: self.at, to },
            length,
            radius: self.radius,
            lays_trail: !in_gap && !self.modifiers.ghost,
            ghost: self.modifiers.ghost,
            wraps: self.modifiers.wraps,
        }
    }

    /// Moves along `sweep` as far as `to`, laying trail.
    pub(super) fn advance(&mut self, sweep: &Sweep, to: Point, trails: &mut Trails) {
        self.at = to;
        self.odometer = self.odometer.after(sweep.length);
        if sweep.lays_trail || !self.alive {
            let from = if sweep.lays_trail { sweep.path.from } else { to };
            let path = Segment { from, to };
            trails.add(
                self.id,
                Mark {
                    path,
                    radius: self.radius,
                    odometer: self.odometer,
                    colour_of: self.colour_of,
                    is_blasted: false,
                },
            );
        }
        // The neck is two widths long, by the wider of then and now, or shrinking would kill.
        while let Some(mark) = trails.of(self.id).get(self.first_neck_mark as usize)
            && mark.odometer.after(mark.radius.max(self.radius) * 4) <= self.odometer
        {
            self.first_neck_mark += 1;
        }
    }

    /// Moves a worm that has left through a wall to the opposite one.
    pub(super) fn wrap_into(&mut self, walls: Rect) {
        let wrap = |at: Px, min: Px, size: Px| min + Px((at - min).0.rem_euclid(size.0.max(1)));
        self.at.x = wrap(self.at.x, walls.min.x, walls.width());
        self.at.y = wrap(self.at.y, walls.min.y, walls.height());
    }

    /// Starts and ends effects. Whatever would kill without warning waits until the way is clear.
    pub(super) fn update_effects(&mut self, tuning: &Tuning, tick: Tick, surroundings: Surroundings) {
        let plain_radius = tuning.width / 2;
        if self.effects.is_empty() && self.radius == plain_radius {
            return;
        }
        let is_inside = |at: Point, radius: Px| surroundings.walls.shrunk(radius).contains(at);
        let is_clear = |worm: &Worm, at: Point, radius: Px| {
            let meets = |head: &HeadReach| head.worm != worm.id && head.at.is_within(radius + head.reach, at);
            !surroundings.trails.touch(at, radius, Some(worm.neck())) && !surroundings.heads.iter().any(meets)
        };
        let mut effects = std::mem::take(&mut self.effects);
        effects.retain(|effect| match effect.power_up {
            _ if tick < effect.until => true,
            PowerUp::Ghost => !self.ways_ahead(tuning).all(|at| is_clear(self, at, self.radius)),
            // Walls that close in must end the round.
            PowerUp::Wrap => {
                tick < tuning.walls_close_at && !self.ways_ahead(tuning).all(|at| is_inside(at, self.radius))
            }
            _ => false,
        });
        self.modifiers = Modifiers::of(&effects, tick);
        self.effects = effects;

        let wanted = self.modifiers.radius(plain_radius);
        if wanted < self.radius {
            self.radius = wanted.max(self.radius - RADIUS_CHANGE_PER_TICK);
        } else if wanted > self.radius {
            let grown = wanted.min(self.radius + RADIUS_CHANGE_PER_TICK);
            let room = grown + Px::ONE;
            if self.ways_ahead(tuning).all(|at| is_inside(at, room) && is_clear(self, at, room)) {
                self.radius = grown;
            }
        }
    }

    /// Points along the way straight on, and along the curve that the keys hold.
    fn ways_ahead(&self, tuning: &Tuning) -> impl Iterator<Item = Point> {
        let straight = Angle::default();
        let held_turn = match self.turning(tuning) {
            Turning::Continuous { per_tick } => per_tick * (self.keys().side() * self.handedness()),
            Turning::Quantum { .. } => straight,
        };
        let curve = (held_turn != straight).then_some(held_turn);
        std::iter::once(straight).chain(curve).flat_map(|turn| self.way_ahead(turn))
    }

    /// Points at most a radius apart along the way of the next [`WARNING_TICKS`], turning by `turn` in each tick.
    fn way_ahead(&self, turn: Angle) -> impl Iterator<Item = Point> {
        let speed = self.speed();
        let probes = i64::from(speed.0 / self.radius.0) + 1;
        let mut at = self.at;
        (0..WARNING_TICKS as i32).flat_map(move |tick| {
            let path = Segment { from: at, to: at.moved(self.heading + turn * tick + turn.half(), speed) };
            at = path.to;
            (0..probes).map(move |probe| path.at(probe, probes))
        })
    }
}
