//! What does not stop a map from being played, but is hardly what its author meant.

use super::art::Art;
use super::{Files, Library, Map};
use crate::engine::Layout;
use crate::engine::arena::{FloorPlan, Tile};
use crate::engine::driving::CollisionMap;
use crate::engine::geometry::Point;

pub fn advice(files: &Files, map: &Map) -> Vec<String> {
    let places: Vec<Point> = match map.layout() {
        Layout::Track(track) => track.route.points().to_vec(),
        Layout::Arena(plan) => {
            plan.cells().filter(|&cell| plan.tile(cell) == Tile::Floor).map(FloorPlan::middle).collect()
        }
    };
    let percent =
        |is_counted: &dyn Fn(Point) -> bool| places.iter().filter(|&&at| is_counted(at)).count() * 100 / places.len();
    let slow = map.layout().track().map_or(0, |track| percent(&|at| track.terrain.is_slow(at)));
    let hidden = files.foreground.as_ref().and_then(|_| Art::of(map).ok()?.foreground).map_or(0, |layer| {
        percent(&|at| layer.pixel(at.x.floor() as u32, at.y.floor() as u32).is_some_and(|pixel| pixel.alpha() > 200))
    });
    let namesake =
        Library::shipped().named(&map.info.name).filter(|shipped| shipped.files().toml != files.toml.replace('\r', ""));
    let all = [
        (slow > 50)
            .then(|| format!("{slow}% of a lap is slow ground. Road is black in collision.png; dark grey is slow.")),
        (hidden > 50).then(|| {
            format!("foreground.png hides the worms in {hidden}% of the map. Make the rest of it transparent.")
        }),
        namesake.map(|shipped| {
            format!("A shipped map is named {} too, so the game will leave this one out.", shipped.info.name)
        }),
    ];
    all.into_iter().flatten().collect()
}
