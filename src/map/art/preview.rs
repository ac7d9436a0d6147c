//! A picture for a map's author: the art, with what the rules make of it drawn on top.

use super::theme::Rgb;
use super::{Art, Model, Pixmap, fill, ink, overlay, polyline, stroke};
use crate::engine::geometry::Point;
use crate::map::design::{Design, Ground};
use crate::map::{Files, Map, MapError};
use tiny_skia::PathBuilder;

const CHECKPOINT: Rgb = [255, 208, 84];
const ROUTE: Rgb = [66, 231, 183];
const FAULT: Rgb = [255, 40, 60];

/// Of a map with a fault, as much as can be drawn, with the fault ringed.
pub fn preview(files: &Files, checked: Result<&Map, &MapError>) -> Result<Pixmap, MapError> {
    let flattened = |Art { mut ground, foreground, props, .. }: Art| {
        props.iter().chain(&foreground).for_each(|layer| overlay(&mut ground, layer));
        ground
    };
    let circle = |at: Point, radius: f32| PathBuilder::from_circle(at.x.to_f32(), at.y.to_f32(), radius);
    match checked {
        Ok(map) => {
            let mut picture = flattened(Art::of(map)?);
            let Some(track) = map.layout().track() else { return Ok(picture) };
            let route = track.route.points();
            stroke(&mut picture, polyline(route.iter().chain(&route[..1]).copied()), 2.0, &ink(ROUTE, 0.7));
            for gate in &track.gates {
                stroke(&mut picture, polyline([gate.line.from, gate.line.to]), 3.0, &ink(CHECKPOINT, 0.9));
                let [ahead, aside] = [gate.forward.scaled(18, 1), gate.forward.across().scaled(10, 1)];
                fill(
                    &mut picture,
                    polyline([gate.middle + aside, gate.middle + ahead, gate.middle - aside]),
                    &ink(CHECKPOINT, 1.0),
                );
            }
            track.grid.iter().for_each(|place| fill(&mut picture, circle(place.at, 4.0), &ink([255; 3], 0.6)));
            Ok(picture)
        }
        Err(fault) => {
            let design = Design::read(&files.toml)?;
            let mut picture = match design.ground(files)? {
                Ground::Track(line, terrain) => {
                    let mut picture = flattened(Art::paint(files, design.theme, Model::Road(&line, &terrain, None))?);
                    stroke(&mut picture, polyline(line.knots().iter().map(|knot| knot.at)), 2.0, &ink(ROUTE, 0.9));
                    picture
                }
                Ground::Arena(plan) => flattened(Art::paint(files, design.theme, Model::Arena(&plan))?),
            };
            fault.spot().inspect(|&at| stroke(&mut picture, circle(at, 50.0), 10.0, &ink(FAULT, 1.0)));
            Ok(picture)
        }
    }
}
