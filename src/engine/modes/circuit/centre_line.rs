//! A track's centre line: a smooth loop through a few points, with the road's width along it,
//! and the terrain that this road makes.

use crate::engine::core::geometry::{Point, Segment};
use crate::engine::core::units::Px;
use crate::engine::modes::driving::{PixelMask, Terrain};

/// A point of a centre line, with the width of the road there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Knot {
    pub at: Point,
    pub width: Px,
    /// The width of the slow ground on each side.
    pub verge: Px,
}

impl Knot {
    /// The distance from the middle of the road to where the wall is generated.
    pub fn reach(&self) -> Px {
        self.width / 2 + self.verge
    }
}

/// A closed curve, as knots that are [`CentreLine::APART`] from each other.
#[derive(Clone, Debug)]
pub struct CentreLine {
    knots: Vec<Knot>,
}

impl CentreLine {
    pub const APART: Px = Px::new(4);

    /// Joins an author's `knots` with cubic Bézier curves. No two neighbours may be in the same place.
    pub fn through(knots: &[Knot]) -> CentreLine {
        let knot = |index: usize| knots[index % knots.len()];
        let tangent = |index: usize| {
            let incoming = knot(index).at - knot(index + knots.len() - 1).at;
            let outgoing = knot(index + 1).at - knot(index).at;
            // The longer leg counts for far more, so that a straight stays straight up to a tight corner.
            let both = i64::from((incoming.length() + outgoing.length()).0);
            let weighted = |leg: Point| leg.scaled(leg.length().0.into(), both);
            let tangent = weighted(incoming) + weighted(outgoing);
            if tangent.length() < Px::ONE { outgoing.across() } else { tangent }
        };
        let mut spaced = vec![knots[0]];
        for index in 0..knots.len() {
            let from = knot(index);
            let to = knot(index + 1);
            // The piece is a Bézier curve. With handles of this length, four knots on a circle give nearly that circle.
            let handle = from.at.distance(to.at) * 3 / 8;
            let controls =
                [from.at, from.at + tangent(index).resized(handle), to.at - tangent(index + 1).resized(handle), to.at];
            let steps = i64::from(handle.floor()) * 6 + 1;
            for step in 1..=steps {
                let between = |from: Point, to: Point| Segment { from, to }.at(step, steps);
                let [a, b, c] = [0, 1, 2].map(|nth| between(controls[nth], controls[nth + 1]));
                let at = between(between(a, b), between(b, c));
                if !at.is_within(CentreLine::APART, spaced[spaced.len() - 1].at) {
                    let eased = |from: Px, to: Px| {
                        from + (to - from).scaled(step, steps).scaled(step * (3 * steps - 2 * step), steps * steps)
                    };
                    spaced.push(Knot { at, width: eased(from.width, to.width), verge: eased(from.verge, to.verge) });
                }
            }
        }
        CentreLine { knots: spaced }
    }

    pub fn knots(&self) -> &[Knot] {
        &self.knots
    }

    /// The knot at `index`, which wraps round in either direction.
    pub fn knot(&self, index: i32) -> Knot {
        self.knots[index.rem_euclid(self.count()) as usize]
    }

    pub fn count(&self) -> i32 {
        self.knots.len() as i32
    }

    /// The unit vector in the direction of driving at a knot.
    pub fn forward(&self, index: i32) -> Point {
        (self.knot(index + 3).at - self.knot(index - 3).at).resized(Px::ONE)
    }

    /// Generates the road and its verges along this line, with wall everywhere else.
    pub fn terrain(&self, size: [u32; 2]) -> Terrain {
        let mut walls = PixelMask::all_set(size);
        let mut off_road = PixelMask::all_set(size);
        // Discs 8 px apart are within half a pixel of a smooth edge even on the narrowest road.
        for knot in self.knots.iter().step_by(2) {
            walls.clear_disc(knot.at, knot.reach());
            off_road.clear_disc(knot.at, knot.width / 2);
        }
        Terrain::new(walls, off_road)
    }
}
