//! Builds the engine's [`Layout`] from a map's manifest and layers.

use super::manifest::{LayoutSource, Manifest};
use super::png::SIDE_MAX_PX;
use super::{Files, MapError, MapId, SizeSource};
use crate::engine::Layout;
use crate::engine::arena::{self, FloorPlan};
use crate::engine::circuit::{CentreLine, Track};
use crate::engine::driving::Terrain;
use crate::engine::geometry::{Point, Rect};
use crate::engine::units::Px;
use std::sync::Arc;

/// The room for scenery beyond the last wall of a track whose size is not given.
const MARGIN_PX: u32 = 60;

/// A layout that has not been checked for playability. It can be drawn even if it fails that check.
pub enum UncheckedLayout {
    Track { line: CentreLine, terrain: Terrain },
    Arena(FloorPlan),
}

/// Builds the layout, and checks that it can be played.
pub fn build(manifest: &Manifest, files: &Files) -> Result<Layout, MapError> {
    match build_unchecked(manifest, files)? {
        UncheckedLayout::Track { line, terrain } => match Track::new(line, terrain) {
            Ok(track) => Ok(Layout::Track(Arc::new(track))),
            Err(error) if files.collision.is_some() => Err(MapError::PaintedTrack(error)),
            Err(error) => Err(MapError::Track(error)),
        },
        UncheckedLayout::Arena(plan) => {
            plan.check()?;
            Ok(Layout::Arena(Arc::new(plan)))
        }
    }
}

pub fn build_unchecked(manifest: &Manifest, files: &Files) -> Result<UncheckedLayout, MapError> {
    let plan = match manifest.layout_source() {
        LayoutSource::Line => return build_track(manifest, files),
        _ if files.collision.is_some() => {
            return Err(MapError::Inconsistent("An arena has no collision.png: its tiles are its collision map."));
        }
        LayoutSource::Tiles(tiles) => FloorPlan::read(tiles)?,
        LayoutSource::Generated { seed } => arena::generate(seed),
    };
    agreed_size(manifest, files, Some(&plan))?;
    Ok(UncheckedLayout::Arena(plan))
}

/// The hash that becomes [`Map::shape`](super::Map::shape). Stored records depend on it, so it must not change.
pub fn shape_hash(manifest: &Manifest, files: &Files) -> MapId {
    let mut bytes = Vec::new();
    for knot in manifest.knots() {
        for length in [knot.at.x, knot.at.y, knot.width, knot.verge] {
            bytes.extend(length.0.to_le_bytes());
        }
    }
    if let Some(collision) = &files.collision {
        bytes.extend(MapId::of(&collision.bytes).0);
    }
    MapId::of(&bytes)
}

/// An arena's width and height in px.
pub fn arena_size(plan: &FloorPlan) -> [u32; 2] {
    [plan.size().x, plan.size().y].map(|side| side.floor() as u32)
}

fn build_track(manifest: &Manifest, files: &Files) -> Result<UncheckedLayout, MapError> {
    let line = Track::line_through(&manifest.knots())?;
    let [width, height] = agreed_size(manifest, files, None)?.unwrap_or_else(|| size_around(&line));
    let bounds = Rect::sized(Point::new(width, height));
    if let Some(outside) = line.knots().iter().find(|knot| !bounds.contains(knot.at)) {
        return Err(MapError::LineLeavesMap { at: outside.at, width, height });
    }
    let terrain = match &files.collision {
        Some(collision) => collision.terrain()?,
        None => line.terrain([width, height]),
    };
    Ok(UncheckedLayout::Track { line, terrain })
}

/// The size of a map that holds the whole road and a margin.
fn size_around(line: &CentreLine) -> [u32; 2] {
    let side = |coordinate: fn(Point) -> Px| {
        let furthest = line.knots().iter().map(|knot| (coordinate(knot.at) + knot.reach()).floor()).max().unwrap_or(0);
        (furthest as u32 + MARGIN_PX).min(SIDE_MAX_PX)
    };
    [side(|at| at.x), side(|at| at.y)]
}

/// The size that the tiles, the `size` key and the layers all give, or `None` if the map has none of them.
fn agreed_size(manifest: &Manifest, files: &Files, plan: Option<&FloorPlan>) -> Result<Option<[u32; 2]>, MapError> {
    let mut sources = Vec::new();
    if let Some(plan) = plan {
        sources.push(SizeSource { name: "the grid of tiles", size: arena_size(plan) });
    }
    if let Some(size) = manifest.size() {
        sources.push(SizeSource { name: "the size in map.toml", size });
    }
    for layer in files.layers().into_iter().flatten() {
        sources.push(SizeSource { name: layer.name, size: layer.size()? });
    }
    match sources.windows(2).find(|pair| pair[0].size != pair[1].size) {
        Some(pair) => Err(MapError::SizesDiffer { first: pair[0], second: pair[1] }),
        None => Ok(sources.first().map(|source| source.size)),
    }
}
