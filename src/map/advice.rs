//! Warnings about a map that can be played, but is probably not what its author meant.

use super::art::Art;
use super::{Files, Library, Map};
use crate::engine::Layout;
use crate::engine::arena::{FloorPlan, Tile};
use crate::engine::driving::CollisionMap;
use crate::engine::geometry::Point;

/// A warning is given when more than this share of a map is slow, or hidden.
const WARNING_PERCENT: usize = 50;
/// A foreground pixel with more alpha than this hides a worm.
const HIDING_ALPHA: u8 = 200;

/// The warnings for the author of `map`, which was made from `files`.
pub fn advice(files: &Files, map: &Map) -> Vec<String> {
    let mut warnings = Vec::new();
    if let Some(track) = map.layout().track() {
        let slow = percent_of_play_area(map, |at| track.terrain.is_slow(at));
        if slow > WARNING_PERCENT {
            warnings
                .push(format!("{slow}% of a lap is slow ground. Road is black in collision.png; dark grey is slow."));
        }
    }
    if files.foreground.is_some()
        && let Ok(Art { foreground: Some(foreground), .. }) = Art::of(map)
    {
        let hidden = percent_of_play_area(map, |at| {
            let pixel = foreground.pixel(at.x.floor() as u32, at.y.floor() as u32);
            pixel.is_some_and(|pixel| pixel.alpha() > HIDING_ALPHA)
        });
        if hidden > WARNING_PERCENT {
            warnings.push(format!(
                "foreground.png hides the worms in {hidden}% of the map. Make the rest of it transparent."
            ));
        }
    }
    // Checking a shipped map's own folder should not warn.
    if let Some(shipped) = Library::shipped().named(&map.info.name)
        && shipped.files().toml != files.toml.replace('\r', "")
    {
        warnings
            .push(format!("A shipped map is named {} too, so the game will leave this one out.", shipped.info.name));
    }
    warnings
}

/// The share of the places where worms drive for which `is_counted` holds.
fn percent_of_play_area(map: &Map, is_counted: impl Fn(Point) -> bool) -> usize {
    let places: Vec<Point> = match map.layout() {
        Layout::Track(track) => track.route.points().to_vec(),
        Layout::Arena(plan) => {
            plan.cells().filter(|&cell| plan.tile(cell) == Tile::Floor).map(FloorPlan::middle).collect()
        }
    };
    places.iter().filter(|&&at| is_counted(at)).count() * 100 / places.len()
}
