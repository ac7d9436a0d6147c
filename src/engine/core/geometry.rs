//! Exact tests on points, segments and rectangles.

use super::units::{Angle, Px};

/// A position, or a vector between two. The origin is the field's top left corner, and y grows downward.
///
/// A unit vector is one that is one pixel long.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub x: Px,
    pub y: Px,
}

impl Point {
    pub const fn new(x_px: u32, y_px: u32) -> Point {
        Point { x: Px::new(x_px), y: Px::new(y_px) }
    }

    pub fn moved(self, direction: Angle, length: Px) -> Point {
        let (x, y) = direction.resolve(length);
        Point { x: self.x + x, y: self.y + y }
    }

    /// Whether the distance to `of` is less than `reach`.
    pub fn is_within(self, reach: Px, of: Point) -> bool {
        let offset = self.offset_from(of);
        dot(offset, offset) < square(reach)
    }

    pub fn distance(self, to: Point) -> Px {
        let offset = self.offset_from(to);
        Px(dot(offset, offset).isqrt() as i32)
    }

    /// The length of this vector.
    pub fn length(self) -> Px {
        self.distance(Point::default())
    }

    pub fn scaled(self, numerator: i64, denominator: i64) -> Point {
        Point { x: self.x.scaled(numerator, denominator), y: self.y.scaled(numerator, denominator) }
    }

    /// This vector at another length. Zero stays zero.
    pub fn resized(self, length: Px) -> Point {
        self.scaled(length.0.into(), self.length().0.max(1).into())
    }

    /// This vector turned a right angle clockwise.
    pub fn across(self) -> Point {
        Point { x: -self.y, y: self.x }
    }

    /// How far this vector reaches in the direction of the unit vector `unit`.
    pub fn along(self, unit: Point) -> Px {
        let origin = Point::default();
        Px((dot(self.offset_from(origin), unit.offset_from(origin)) / i64::from(Px::ONE.0)) as i32)
    }

    /// This unit vector stretched to `length`.
    pub fn times(self, length: Px) -> Point {
        self.scaled(length.0.into(), Px::ONE.0.into())
    }

    /// The unit vector in `direction`.
    pub fn unit(direction: Angle) -> Point {
        Point::default().moved(direction, Px::ONE)
    }

    /// The direction of this vector, to a tenth of a degree. It is found by bisection.
    pub fn direction(self) -> Angle {
        let mut estimate = Angle::default();
        for halvings in 0..12 {
            let step = Angle((1 << 30) >> halvings);
            let is_to_the_left = self.along(Point::unit(estimate).across()) < Px::ZERO;
            estimate = estimate + if is_to_the_left { -step } else { step };
        }
        estimate
    }

    fn offset_from(self, origin: Point) -> [i64; 2] {
        [i64::from((self.x - origin.x).0), i64::from((self.y - origin.y).0)]
    }

    /// Converts for drawing and reports. The rules never use floating point.
    pub fn to_f32(self) -> [f32; 2] {
        [self.x.to_f32(), self.y.to_f32()]
    }
}

impl std::ops::Add for Point {
    type Output = Point;

    fn add(self, other: Point) -> Point {
        Point { x: self.x + other.x, y: self.y + other.y }
    }
}

impl std::ops::Sub for Point {
    type Output = Point;

    fn sub(self, other: Point) -> Point {
        Point { x: self.x - other.x, y: self.y - other.y }
    }
}

/// Where a worm is put, and which way it faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Start {
    pub at: Point,
    pub heading: Angle,
}

fn dot(a: [i64; 2], b: [i64; 2]) -> i64 {
    a[0] * b[0] + a[1] * b[1]
}

fn cross(a: [i64; 2], b: [i64; 2]) -> i64 {
    a[0] * b[1] - a[1] * b[0]
}

fn square(length: Px) -> i64 {
    i64::from(length.0).pow(2)
}

/// A straight line between two points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    pub from: Point,
    pub to: Point,
}

impl Segment {
    /// A segment of no length.
    pub fn dot(at: Point) -> Segment {
        Segment { from: at, to: at }
    }

    /// The point `part / whole` of the way along.
    pub fn at(self, part: i64, whole: i64) -> Point {
        Point {
            x: self.from.x + (self.to.x - self.from.x).scaled(part, whole),
            y: self.from.y + (self.to.y - self.from.y).scaled(part, whole),
        }
    }

    /// Whether any point of the segment is less than `reach` from `of`.
    pub fn is_within(self, reach: Px, of: Point) -> bool {
        let along = self.to.offset_from(self.from);
        let offset = of.offset_from(self.from);
        let projection = dot(offset, along);
        let length_squared = dot(along, along);
        if projection <= 0 {
            of.is_within(reach, self.from)
        } else if projection >= length_squared {
            of.is_within(reach, self.to)
        } else {
            i128::from(cross(along, offset)).pow(2) < i128::from(square(reach)) * i128::from(length_squared)
        }
    }

    /// Whether the two segments cross, or come nearer to each other than `reach`.
    pub fn comes_within(self, reach: Px, of: Segment) -> bool {
        let reaches = |a: Segment, b: Segment| a.is_within(reach, b.from) || a.is_within(reach, b.to);
        let splits = |a: Segment, b: Segment| {
            let side = |p: Point| cross(a.to.offset_from(a.from), p.offset_from(a.from)).signum();
            side(b.from) * side(b.to) < 0
        };
        reaches(self, of) || reaches(of, self) || (splits(self, of) && splits(of, self))
    }

    /// How far along this segment it crosses `line`, in 1/`whole`. An end that lies on the line counts as right
    /// of it, so that of two consecutive segments only one crosses.
    pub fn crossing(self, line: Segment, whole: i64) -> Option<i64> {
        let side = |of: Segment, point: Point| cross(of.to.offset_from(of.from), point.offset_from(of.from));
        let [before, after] = [self.from, self.to].map(|end| i128::from(side(line, end)));
        let crosses = (before < 0) != (after < 0) && side(self, line.from).signum() != side(self, line.to).signum();
        crosses.then(|| (before * i128::from(whole) / (before - after)) as i64)
    }

    pub fn bounds(self) -> Rect {
        Rect::around(self.from).union(Rect::around(self.to))
    }
}

/// An upright rectangle that includes its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    pub min: Point,
    pub max: Point,
}

impl Rect {
    /// A rectangle with its top left corner at the origin.
    pub fn sized(size: Point) -> Rect {
        Rect { min: Point::default(), max: size }
    }

    /// A rectangle that holds only `point`.
    pub fn around(point: Point) -> Rect {
        Rect { min: point, max: point }
    }

    pub fn width(self) -> Px {
        self.max.x - self.min.x
    }

    pub fn height(self) -> Px {
        self.max.y - self.min.y
    }

    pub fn grown(self, by: Px) -> Rect {
        Rect {
            min: Point { x: self.min.x - by, y: self.min.y - by },
            max: Point { x: self.max.x + by, y: self.max.y + by },
        }
    }

    pub fn shrunk(self, by: Px) -> Rect {
        self.grown(-by)
    }

    pub fn union(self, other: Rect) -> Rect {
        Rect {
            min: Point { x: self.min.x.min(other.min.x), y: self.min.y.min(other.min.y) },
            max: Point { x: self.max.x.max(other.max.x), y: self.max.y.max(other.max.y) },
        }
    }

    pub fn contains(self, point: Point) -> bool {
        self.overlaps(Rect::around(point))
    }

    pub fn overlaps(self, other: Rect) -> bool {
        // No short circuits: one well-predicted branch is cheaper than four poor ones.
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }
}
