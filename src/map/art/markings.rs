//! Paint on the road: the middle line, kerbs, the start line and the grid.

use super::theme::{Colours, Rgb};
use super::{Pixmap, fill, ink, polyline, stroke};
use crate::engine::circuit::{CentreLine, Track};
use crate::engine::driving::{Surface, Terrain};
use crate::engine::geometry::Point;
use crate::engine::units::Px;

const WHITE: Rgb = [232, 235, 245];
/// In knots of the line.
const STRIPE: i32 = 4;

pub fn paint(picture: &mut Pixmap, line: &CentreLine, terrain: &Terrain, colours: &Colours) {
    let is_road = |at: Point| terrain.surface(at) == Surface::Road;
    for index in (0..line.count() - STRIPE / 2).step_by(STRIPE as usize) {
        let beside = |index: i32, side: i32, beyond_edge_px: i32| {
            let knot = line.knot(index);
            knot.at + line.forward(index).across().times((knot.width / 2 + Px::ONE * beyond_edge_px) * side)
        };
        // Not at a crossing, nor where a painted road has its edge elsewhere.
        let has_edge = |side: i32| {
            [index, index + STRIPE]
                .into_iter()
                .all(|end| is_road(beside(end, side, -3)) && !is_road(beside(end, side, 3)))
        };
        if index % (4 * STRIPE) == 0 && has_edge(-1) && has_edge(1) {
            stroke(picture, polyline((index..=index + 6).map(|index| line.knot(index).at)), 3.0, &ink(WHITE, 0.2));
        }
        let bend = line.forward(index + 14).along(line.forward(index - 10).across());
        let inside = bend.0.signum();
        if bend.abs() > Px::ONE / 3 && has_edge(inside) {
            let stripe = polyline((index..=index + STRIPE).map(|index| beside(index, inside, -5)));
            stroke(picture, stripe, 10.0, &ink(if index / STRIPE % 2 == 0 { colours.kerb } else { WHITE }, 0.92));
        }
    }
}

pub fn paint_start(picture: &mut Pixmap, track: &Track) {
    const SQUARE_PX: i32 = 10;
    let gate = &track.gates[0];
    for (column, row) in (-40..40).flat_map(|column| (-2..1).map(move |row| (column, row))) {
        let corner = |[across, along]: [i32; 2]| {
            let px = |squares: i32| Px::ONE * (squares * SQUARE_PX);
            gate.middle + gate.forward.across().times(px(column + across)) + gate.forward.times(px(row + along))
        };
        let corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(corner);
        if corners.iter().all(|&at| track.terrain.surface(at) == Surface::Road && gate.line.is_within(Px::new(22), at))
        {
            fill(picture, polyline(corners), &ink(if (column + row) % 2 == 0 { WHITE } else { [14, 14, 22] }, 0.92));
        }
    }
    for place in track.grid.iter().take(8) {
        let nose = Point::unit(place.heading);
        let corner = |[across, along]: [i64; 2]| place.at + nose.across().scaled(across, 1) + nose.scaled(along, 1);
        stroke(picture, polyline([[-13, 2], [-13, 15], [13, 15], [13, 2]].map(corner)), 2.0, &ink(WHITE, 0.35));
    }
}
