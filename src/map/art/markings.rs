//! Paints the markings on a road: the dashed centre line, the kerbs, the start line and the grid.

use super::drawing::{fill, flat_paint, polyline, stroke};
use crate::engine::circuit::{CentreLine, Track};
use crate::engine::driving::{Surface, Terrain};
use crate::engine::geometry::Point;
use crate::engine::units::Px;
use crate::map::theme::{Colours, Rgb};
use tiny_skia::Pixmap;

const WHITE: Rgb = [232, 235, 245];
const BLACK: Rgb = [14, 14, 22];
/// The length of one stripe of a kerb, in knots of the line.
const STRIPE_KNOTS: i32 = 4;
/// The length of one dash of the centre line, in knots.
const DASH_KNOTS: i32 = 6;
/// The distance from the start of one dash to the start of the next, in knots.
const DASH_PERIOD_KNOTS: i32 = 4 * STRIPE_KNOTS;
/// The side of one square of the chequered start line.
const SQUARE_PX: i32 = 10;
/// Only the first places of the grid are marked.
const MARKED_PLACES: usize = 8;

/// Paints the centre line, and a kerb on the inside of each tight bend.
pub fn paint_road(image: &mut Pixmap, line: &CentreLine, terrain: &Terrain, colours: &Colours) {
    let is_road = |at: Point| terrain.surface(at) == Surface::Road;
    // A point near the road's edge. `side` is -1 or 1.
    let beside = |index: i32, side: i32, beyond_edge_px: i32| {
        let knot = line.knot(index);
        knot.at + line.forward(index).across().times((knot.width / 2 + Px::ONE * beyond_edge_px) * side)
    };
    for start in (0..line.count() - STRIPE_KNOTS / 2).step_by(STRIPE_KNOTS as usize) {
        let end = start + STRIPE_KNOTS;
        // The edge is missing at a crossing, and where a painted road has its edge elsewhere.
        let has_edge = |side: i32| {
            [start, end].into_iter().all(|index| is_road(beside(index, side, -3)) && !is_road(beside(index, side, 3)))
        };
        if start % DASH_PERIOD_KNOTS == 0 && has_edge(-1) && has_edge(1) {
            let dash = polyline((start..=start + DASH_KNOTS).map(|index| line.knot(index).at));
            stroke(image, dash, 3.0, &flat_paint(WHITE, 0.2));
        }
        // This is the sine of the angle that the road turns through around this stripe.
        let bend = line.forward(start + 14).along(line.forward(start - 10).across());
        let inner_side = bend.0.signum();
        if bend.abs() > Px::ONE / 3 && has_edge(inner_side) {
            let stripe = polyline((start..=end).map(|index| beside(index, inner_side, -5)));
            let colour = if start / STRIPE_KNOTS % 2 == 0 { colours.kerb } else { WHITE };
            stroke(image, stripe, 10.0, &flat_paint(colour, 0.92));
        }
    }
}

/// Paints three rows of squares across the road at the first checkpoint.
pub fn paint_start_line(image: &mut Pixmap, track: &Track) {
    let gate = &track.gates[0];
    let corner = |column: i32, row: i32| {
        let across = gate.forward.across().times(Px::ONE * (column * SQUARE_PX));
        let along = gate.forward.times(Px::ONE * (row * SQUARE_PX));
        gate.middle + across + along
    };
    let is_on_start_line =
        |at: Point| track.terrain.surface(at) == Surface::Road && gate.line.is_within(Px::new(22), at);
    for column in -40..40 {
        for row in -2..1 {
            let corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[across, along]| corner(column + across, row + along));
            if corners.into_iter().all(is_on_start_line) {
                let colour = if (column + row) % 2 == 0 { WHITE } else { BLACK };
                fill(image, polyline(corners), &flat_paint(colour, 0.92));
            }
        }
    }
}

/// Paints a bracket in front of each of the first starting places.
pub fn paint_grid(image: &mut Pixmap, track: &Track) {
    for place in track.grid.iter().take(MARKED_PLACES) {
        let forward = Point::unit(place.heading);
        let corner =
            |[across, along]: [i64; 2]| place.at + forward.across().scaled(across, 1) + forward.scaled(along, 1);
        let bracket = polyline([[-13, 2], [-13, 15], [13, 15], [13, 2]].map(corner));
        stroke(image, bracket, 2.0, &flat_paint(WHITE, 0.35));
    }
}
