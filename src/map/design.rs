//! map.toml.

use super::art::Theme;
use super::png::SIDE_MAX_PX;
use super::{Files, MapError, MapId};
use crate::engine::arena::{self, FloorPlan};
use crate::engine::circuit::{CentreLine, Knot, Track};
use crate::engine::driving::Terrain;
use crate::engine::geometry::{Point, Rect};
use crate::engine::units::Px;
use crate::engine::{Layout, Mode};
use crate::text::quote;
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

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "a whole number, or \"random\"")]
enum Seed {
    Fixed(u64),
    Word(String),
}

/// What there is to draw even of a map that cannot be played.
pub enum Ground {
    Track(CentreLine, Terrain),
    Arena(FloorPlan),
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
    mode: Option<String>,
    pub name: Option<Name>,
    pub about: Option<ChatLine>,
    #[serde(default)]
    pub theme: Theme,
    size: Option<[Length<256, SIDE_MAX_PX>; 2]>,
    width: Option<Width>,
    verge: Option<Verge>,
    line: Option<Entries>,
    tiles: Option<String>,
    seed: Option<Seed>,
}

impl Design {
    pub fn read(text: &str) -> Result<Design, MapError> {
        let fault = |start: usize, cause: &str| {
            let line = 1 + text.bytes().take(start).filter(|&byte| byte == b'\n').count();
            let quoted = quote::<60>(text.lines().nth(line - 1).unwrap_or_default().trim());
            MapError::Toml(line, format!("{}\n    {quoted}", quote::<300>(cause)))
        };
        let located = |error: toml_edit::de::Error| fault(error.span().map_or(0, |span| span.start), error.message());
        match toml_edit::de::from_str::<Version>(text).map_err(located)?.format {
            Some(format) if *format.get_ref() > FORMAT => {
                Err(fault(format.span().start, "it is for a later version of the game"))
            }
            _ => toml_edit::de::from_str(text).map_err(located).and_then(Design::checked),
        }
    }

    fn checked(self) -> Result<Design, MapError> {
        let is_word = |word: &str, typed: &str| typed.trim().eq_ignore_ascii_case(word);
        let kinds = [self.line.is_some(), self.tiles.is_some(), self.seed.is_some()];
        Err(MapError::Mixed(match &self {
            _ if kinds.into_iter().filter(|&is_given| is_given).count() != 1 => {
                "map.toml needs exactly one of line (for a track), tiles or seed (for an arena)."
            }
            Design { mode: Some(mode), .. } if !is_word(self.mode().name(), mode) => {
                "The mode is \"circuit\" for a map with a line, and \"arena\" for one with tiles or a seed."
            }
            Design { seed: Some(Seed::Word(word)), .. } if !is_word("random", word) => {
                "The seed is a whole number, or \"random\"."
            }
            Design { line: None, .. } if self.width.is_some() || self.verge.is_some() => {
                "An arena has no width or verge."
            }
            _ => return Ok(self),
        }))
    }

    pub fn mode(&self) -> Mode {
        if self.line.is_some() { Mode::Circuit } else { Mode::Arena }
    }

    /// If it is to be new in each round, how it is with this seed.
    pub fn drawn_with(&self, seed: u64) -> Option<Design> {
        matches!(self.seed, Some(Seed::Word(_))).then(|| Design { seed: Some(Seed::Fixed(seed)), ..self.clone() })
    }

    pub fn with_tiles(&self, tiles: &str) -> Design {
        Design { line: None, tiles: Some(tiles.into()), seed: None, ..self.clone() }
    }

    fn knots(&self) -> Vec<Knot> {
        let knot = |&Entry(at, width, verge): &Entry| Knot {
            at,
            width: Px::new(width.or(self.width).map_or(150, |width| width.0)),
            verge: Px::new(verge.or(self.verge).map_or(40, |verge| verge.0)),
        };
        self.line.iter().flat_map(|line| &line.0).map(knot).collect()
    }

    pub fn shape(&self, files: &Files) -> MapId {
        let numbers = self.knots().into_iter().flat_map(|knot| [knot.at.x, knot.at.y, knot.width, knot.verge]);
        let painted = files.collision.iter().flat_map(|png| MapId::of(&png.bytes).0);
        MapId::of(&numbers.flat_map(|length| length.0.to_le_bytes()).chain(painted).collect::<Vec<u8>>())
    }

    /// If anything gives one, and all agree.
    fn size(&self, files: &Files, of_tiles: Option<[u32; 2]>) -> Result<Option<[u32; 2]>, MapError> {
        let given =
            [("the grid of tiles", of_tiles), ("the size in map.toml", self.size.map(|size| size.map(|side| side.0)))];
        let mut sizes = Vec::from_iter(given.into_iter().filter_map(|(name, size)| Some((name, size?))));
        for png in files.layers().into_iter().flatten() {
            sizes.push((png.name, png.size()?));
        }
        match sizes.windows(2).find(|pair| pair[0].1 != pair[1].1) {
            Some(pair) => Err(MapError::SizesDiffer(pair[0].0, pair[0].1, pair[1].0, pair[1].1)),
            None => Ok(sizes.first().map(|&(_, size)| size)),
        }
    }

    pub fn ground(&self, files: &Files) -> Result<Ground, MapError> {
        let plan = match (&self.tiles, &self.seed) {
            (None, None) => return self.road(files),
            _ if files.collision.is_some() => {
                return Err(MapError::Mixed("An arena has no collision.png: its tiles are its collision map."));
            }
            (Some(tiles), _) => FloorPlan::read(tiles)?,
            (None, Some(seed)) => arena::generate(if let Seed::Fixed(seed) = seed { *seed } else { 0 }),
        };
        self.size(files, Some(super::art::arena_size(&plan)))?;
        Ok(Ground::Arena(plan))
    }

    fn road(&self, files: &Files) -> Result<Ground, MapError> {
        let line = Track::line_through(&self.knots())?;
        let enough = |of: fn(Point) -> Px| {
            let furthest = line.knots().iter().map(|knot| (of(knot.at) + knot.reach()).floor()).max().unwrap_or(0);
            (furthest as u32 + MARGIN_PX).min(SIDE_MAX_PX)
        };
        let size = self.size(files, None)?.unwrap_or_else(|| [enough(|at| at.x), enough(|at| at.y)]);
        if let Some(knot) =
            line.knots().iter().find(|knot| !Rect::sized(Point::new(size[0], size[1])).contains(knot.at))
        {
            return Err(MapError::Outside(knot.at, size));
        }
        let terrain = files.collision.as_ref().map_or_else(|| Ok(line.terrain(size)), |png| png.terrain())?;
        Ok(Ground::Track(line, terrain))
    }

    pub fn build(&self, files: &Files) -> Result<Layout, MapError> {
        Ok(match self.ground(files)? {
            Ground::Track(line, terrain) => {
                let blame = if files.collision.is_some() { MapError::PaintedTrack } else { MapError::Track };
                Layout::Track(Arc::new(Track::new(line, terrain).map_err(blame)?))
            }
            Ground::Arena(plan) => plan.check().map(|()| Layout::Arena(Arc::new(plan)))?,
        })
    }
}
