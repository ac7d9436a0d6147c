//! map.toml.

use super::art::Theme;
use super::png::SIDE_MAX_PX;
use super::{Fault, Files, MapId};
use crate::engine::circuit::{Knot, Line, Track};
use crate::engine::driving::Terrain;
use crate::engine::geometry::Point;
use crate::engine::units::Px;
use crate::engine::{Layout, Mode};
use crate::text::{ChatLine, Name};
use serde::Deserialize;
use std::sync::Arc;

const FORMAT: u32 = 1;
const POINTS: std::ops::RangeInclusive<usize> = 3..=256;
/// The scenery beyond the last wall, where the size is left to the game.
const MARGIN_PX: u32 = 60;

/// A length that may be typed with a fraction, as drawing programs give it.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
struct Length<const MIN: u32, const MAX: u32>(u32);

impl<const MIN: u32, const MAX: u32> TryFrom<f64> for Length<MIN, MAX> {
    type Error = String;

    fn try_from(px: f64) -> Result<Self, String> {
        let is_within = (f64::from(MIN)..=f64::from(MAX)).contains(&px.round());
        is_within.then(|| Length(px.round() as u32)).ok_or_else(|| format!("{px} is not from {MIN} to {MAX} px"))
    }
}

type Coordinate = Length<0, SIDE_MAX_PX>;
type Width = Length<40, 400>;
type Verge = Length<0, 300>;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Vec<f64>")]
struct Entry(Point, Option<Width>, Option<Verge>);

impl TryFrom<Vec<f64>> for Entry {
    type Error = String;

    fn try_from(numbers: Vec<f64>) -> Result<Entry, String> {
        let ([x, y, ..], ..=4) = (&numbers[..], numbers.len()) else {
            return Err("a point is [x, y], [x, y, width] or [x, y, width, verge]".into());
        };
        let at = Point::new(Coordinate::try_from(*x)?.0, Coordinate::try_from(*y)?.0);
        let width = numbers.get(2).map(|&px| px.try_into().map_err(|why| format!("the width {why}"))).transpose()?;
        let verge = numbers.get(3).map(|&px| px.try_into().map_err(|why| format!("the verge {why}"))).transpose()?;
        Ok(Entry(at, width, verge))
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Vec<Entry>")]
struct Entries(Vec<Entry>);

impl TryFrom<Vec<Entry>> for Entries {
    type Error = &'static str;

    /// A point may be given twice in a row, and the first again at the end.
    fn try_from(mut entries: Vec<Entry>) -> Result<Entries, &'static str> {
        entries.dedup_by_key(|entry| entry.0);
        let first = entries.first().map(|first| first.0);
        entries.pop_if(|last| Some(last.0) == first);
        POINTS.contains(&entries.len()).then_some(Entries(entries)).ok_or("a line has 3 to 256 points")
    }
}

#[derive(Deserialize)]
struct Version {
    format: Option<serde_spanned::Spanned<u32>>,
}

/// A mistyped key is an error, since it would silently change the map.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Design {
    #[serde(rename = "format")]
    _format: Option<u32>,
    pub name: Option<Name>,
    pub about: Option<ChatLine>,
    #[serde(default)]
    pub theme: Theme,
    size: Option<[Length<256, SIDE_MAX_PX>; 2]>,
    width: Option<Width>,
    verge: Option<Verge>,
    line: Entries,
}

impl Design {
    pub fn read(text: &str) -> Result<Design, Fault> {
        let fault = |start: usize, cause: &str| {
            let line = 1 + text.bytes().take(start).filter(|&byte| byte == b'\n').count();
            Fault::Toml(line, cause.chars().filter(|c| !c.is_control()).take(300).collect())
        };
        let located = |error: toml_edit::de::Error| fault(error.span().map_or(0, |span| span.start), error.message());
        match toml_edit::de::from_str::<Version>(text).map_err(located)?.format {
            Some(format) if *format.get_ref() > FORMAT => {
                Err(fault(format.span().start, "it is for a later version of the game"))
            }
            _ => toml_edit::de::from_str(text).map_err(located),
        }
    }

    pub fn mode(&self) -> Mode {
        Mode::Circuit
    }

    fn knots(&self) -> Vec<Knot> {
        let knot = |&Entry(at, width, verge): &Entry| Knot {
            at,
            width: Px::new(width.or(self.width).map_or(150, |width| width.0)),
            verge: Px::new(verge.or(self.verge).map_or(40, |verge| verge.0)),
        };
        self.line.0.iter().map(knot).collect()
    }

    pub fn shape(&self, files: &Files) -> MapId {
        let numbers = self.knots().into_iter().flat_map(|knot| [knot.at.x, knot.at.y, knot.width, knot.verge]);
        let painted = files.collision.iter().flat_map(|png| MapId::of(&png.bytes).0);
        MapId::of(&numbers.flat_map(|length| length.0.to_le_bytes()).chain(painted).collect::<Vec<u8>>())
    }

    /// That of the layers, or as given, or just enough for the line.
    fn size(&self, files: &Files, line: &Line) -> Result<[u32; 2], Fault> {
        let mut sizes = Vec::from_iter(self.size.map(|size| ("the size in map.toml", size.map(|side| side.0))));
        for png in files.layers().into_iter().flatten() {
            sizes.push((png.name, png.size()?));
        }
        if let Some(pair) = sizes.windows(2).find(|pair| pair[0].1 != pair[1].1) {
            return Err(Fault::SizesDiffer(pair[0].0, pair[0].1, pair[1].0, pair[1].1));
        }
        let enough = |of: fn(Point) -> Px| {
            let furthest = line.knots().iter().map(|knot| (of(knot.at) + knot.reach()).floor()).max().unwrap_or(0);
            (furthest as u32 + MARGIN_PX).min(SIDE_MAX_PX)
        };
        Ok(sizes.first().map_or_else(|| [enough(|at| at.x), enough(|at| at.y)], |&(_, size)| size))
    }

    /// What there is to draw even of a track that cannot be raced.
    pub fn ground(&self, files: &Files) -> Result<(Line, Terrain), Fault> {
        let knots = self.knots();
        let line = Track::line_through(&knots)?;
        let size = self.size(files, &line)?;
        if let Some(knot) = knots.iter().find(|knot| knot.at.x > Px::new(size[0]) || knot.at.y > Px::new(size[1])) {
            return Err(Fault::Outside(knot.at, size));
        }
        let terrain = files.collision.as_ref().map_or_else(|| Ok(line.terrain(size)), |png| png.terrain())?;
        Ok((line, terrain))
    }

    pub fn build(&self, files: &Files) -> Result<Layout, Fault> {
        let (line, terrain) = self.ground(files)?;
        let track = Track::new(line, terrain).map_err(if files.collision.is_some() {
            Fault::PaintedTrack
        } else {
            Fault::Track
        })?;
        Ok(Layout::Track(Arc::new(track)))
    }
}
