//! The image that `map check` gives a map's author: the art, with what the rules make of it drawn on top.

use super::drawing::{circle, fill, flat_paint, polyline, stroke};
use super::{Art, ArtSource};
use crate::engine::circuit::Track;
use crate::map::layout::{self, UncheckedLayout};
use crate::map::manifest::Manifest;
use crate::map::theme::Rgb;
use crate::map::{Files, Map, MapError};
use tiny_skia::Pixmap;

const CHECKPOINT_COLOUR: Rgb = [255, 208, 84];
const ROUTE_COLOUR: Rgb = [66, 231, 183];
const GRID_COLOUR: Rgb = [255; 3];
const ERROR_COLOUR: Rgb = [255, 40, 60];

/// Draws the map in `files`, given the result of checking it. If the check failed, as much as possible is
/// drawn, with a ring around the place of the error.
pub fn preview(files: &Files, checked: Result<&Map, &MapError>) -> Result<Pixmap, MapError> {
    match checked {
        Ok(map) => {
            let mut image = Art::of(map)?.flatten();
            if let Some(track) = map.layout().track() {
                annotate_track(&mut image, track);
            }
            Ok(image)
        }
        Err(error) => {
            let mut image = paint_unchecked(files)?;
            if let Some(at) = error.location() {
                stroke(&mut image, circle(at.to_f32(), 50.0), 10.0, &flat_paint(ERROR_COLOUR, 1.0));
            }
            Ok(image)
        }
    }
}

/// Draws the bots' route, the checkpoints with their directions, and the places of the starting grid.
fn annotate_track(image: &mut Pixmap, track: &Track) {
    let route = track.route.points();
    let closed_route = polyline(route.iter().chain(&route[..1]).copied());
    stroke(image, closed_route, 2.0, &flat_paint(ROUTE_COLOUR, 0.7));
    for gate in &track.gates {
        stroke(image, polyline([gate.line.from, gate.line.to]), 3.0, &flat_paint(CHECKPOINT_COLOUR, 0.9));
        let ahead = gate.forward.scaled(18, 1);
        let aside = gate.forward.across().scaled(10, 1);
        let arrow = polyline([gate.middle + aside, gate.middle + ahead, gate.middle - aside]);
        fill(image, arrow, &flat_paint(CHECKPOINT_COLOUR, 1.0));
    }
    for place in &track.grid {
        fill(image, circle(place.at.to_f32(), 4.0), &flat_paint(GRID_COLOUR, 0.6));
    }
}

/// Paints a map that cannot be played. A track shows its centre line.
fn paint_unchecked(files: &Files) -> Result<Pixmap, MapError> {
    let manifest = Manifest::parse(&files.toml)?;
    match layout::build_unchecked(&manifest, files)? {
        UncheckedLayout::Track { line, terrain } => {
            let source = ArtSource::Track { line: &line, terrain: &terrain, track: None };
            let mut image = Art::paint(files, manifest.theme, source)?.flatten();
            let centre_line = polyline(line.knots().iter().map(|knot| knot.at));
            stroke(&mut image, centre_line, 2.0, &flat_paint(ROUTE_COLOUR, 0.9));
            Ok(image)
        }
        UncheckedLayout::Arena(plan) => Ok(Art::paint(files, manifest.theme, ArtSource::Arena(&plan))?.flatten()),
    }
}
