//! A track's centre line: a smooth loop through a few points, with the road's width along it.

use crate::engine::core::geometry::{Point, Segment};
use crate::engine::core::units::Px;
use crate::engine::modes::driving::{Layer, Terrain};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Knot {
    pub at: Point,
    pub width: Px,
    /// Of the slow ground on each side.
    pub verge: Px,
}

impl Knot {
    /// From the middle to where the wall is generated.
    pub fn reach(&self) -> Px {
        self.width / 2 + self.verge
    }
}

/// Knots [`CentreLine::APART`] from each other, all the way round.
#[derive(Clone, Debug)]
pub struct CentreLine(Vec<Knot>);

impl CentreLine {
    pub const APART: Px = Px::new(4);

    /// Neighbouring `knots` are in different places.
    pub fn through(knots: &[Knot]) -> CentreLine {
        let knot = |index: usize| knots[index % knots.len()];
        let bearing = |index: usize| {
            let [before, here, after] = [knots.len() - 1, 0, 1].map(|offset| knot(index + offset).at);
            // The longer leg has far more say, so that a straight stays straight up to a tight corner.
            let [come, go] = [here - before, after - here];
            let both = i64::from((come.length() + go.length()).0);
            let bearing = come.scaled(come.length().0.into(), both) + go.scaled(go.length().0.into(), both);
            if bearing.length() < Px::ONE { go.across() } else { bearing }
        };
        let mut even = vec![knots[0]];
        for index in 0..knots.len() {
            let (from, to) = (knot(index), knot(index + 1));
            // Handles as long as this make four points on a circle a circle, and never overshoot.
            let handle = from.at.distance(to.at) * 3 / 8;
            let controls =
                [from.at, from.at + bearing(index).resized(handle), to.at - bearing(index + 1).resized(handle), to.at];
            let steps = i64::from(handle.floor()) * 6 + 1;
            for step in 1..=steps {
                let between = |from: Point, to: Point| Segment { from, to }.at(step, steps);
                let [a, b, c] = [0, 1, 2].map(|nth| between(controls[nth], controls[nth + 1]));
                let at = between(between(a, b), between(b, c));
                if !at.is_within(CentreLine::APART, even[even.len() - 1].at) {
                    let eased = |from: Px, to: Px| {
                        from + (to - from).scaled(step, steps).scaled(step * (3 * steps - 2 * step), steps * steps)
                    };
                    even.push(Knot { at, width: eased(from.width, to.width), verge: eased(from.verge, to.verge) });
                }
            }
        }
        CentreLine(even)
    }

    pub fn knots(&self) -> &[Knot] {
        &self.0
    }

    /// The index goes round, in either direction.
    pub fn knot(&self, index: i32) -> Knot {
        self.0[index.rem_euclid(self.count()) as usize]
    }

    pub fn count(&self) -> i32 {
        self.0.len() as i32
    }

    /// One pixel long.
    pub fn forward(&self, index: i32) -> Point {
        (self.knot(index + 3).at - self.knot(index - 3).at).resized(Px::ONE)
    }

    pub fn terrain(&self, size: [u32; 2]) -> Terrain {
        let (mut walls, mut off_road) = (Layer::all_set(size), Layer::all_set(size));
        // Discs 8 px apart are within half a pixel of a smooth edge even on the narrowest road.
        for knot in self.0.iter().step_by(2) {
            walls.clear_disc(knot.at, knot.reach());
            off_road.clear_disc(knot.at, knot.width / 2);
        }
        Terrain::new(walls, off_road)
    }
}
