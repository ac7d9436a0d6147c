//! Parses map.toml, and checks its values and which keys go together.

use super::MapError;
use super::png::SIDE_MAX_PX;
use super::theme::Theme;
use crate::engine::Mode;
use crate::engine::circuit::Knot;
use crate::engine::geometry::Point;
use crate::engine::units::Px;
use crate::text::{ChatLine, Name, quote};
use serde::Deserialize;
use std::ops::RangeInclusive;

/// The latest value of the `format` key that this version can read.
const FORMAT: u32 = 1;
const LINE_POINTS: RangeInclusive<usize> = 3..=256;
const DEFAULT_WIDTH_PX: u32 = 150;
const DEFAULT_VERGE_PX: u32 = 40;

/// A whole number of px from `MIN` to `MAX`. It may be typed with a fraction, as drawing programs give it.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
struct Length<const MIN: u32, const MAX: u32> {
    px: u32,
}

impl<const MIN: u32, const MAX: u32> TryFrom<f64> for Length<MIN, MAX> {
    type Error = String;

    fn try_from(px: f64) -> Result<Self, String> {
        if (f64::from(MIN)..=f64::from(MAX)).contains(&px.round()) {
            Ok(Length { px: px.round() as u32 })
        } else {
            Err(format!("{px} is not from {MIN} to {MAX} px"))
        }
    }
}

type Coordinate = Length<0, SIDE_MAX_PX>;
type MapSide = Length<256, SIDE_MAX_PX>;
type RoadWidth = Length<40, 400>;
type VergeWidth = Length<0, 300>;

/// One point of a track's `line`. A width or verge that is given here overrides the map's.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Vec<f64>")]
struct LinePoint {
    at: Point,
    width: Option<RoadWidth>,
    verge: Option<VergeWidth>,
}

impl TryFrom<Vec<f64>> for LinePoint {
    type Error = String;

    fn try_from(numbers: Vec<f64>) -> Result<LinePoint, String> {
        if !(2..=4).contains(&numbers.len()) {
            return Err("a point is [x, y], [x, y, width] or [x, y, width, verge]".into());
        }
        let x = Coordinate::try_from(numbers[0])?;
        let y = Coordinate::try_from(numbers[1])?;
        let width = numbers.get(2).map(|&px| RoadWidth::try_from(px)).transpose();
        let verge = numbers.get(3).map(|&px| VergeWidth::try_from(px)).transpose();
        Ok(LinePoint {
            at: Point::new(x.px, y.px),
            width: width.map_err(|error| format!("the width {error}"))?,
            verge: verge.map_err(|error| format!("the verge {error}"))?,
        })
    }
}

/// The points of a track's `line`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Vec<LinePoint>")]
struct LinePoints {
    points: Vec<LinePoint>,
}

impl TryFrom<Vec<LinePoint>> for LinePoints {
    type Error = &'static str;

    /// An author may give a point twice in a row, and the first point again at the end. The repeats are dropped.
    fn try_from(mut points: Vec<LinePoint>) -> Result<LinePoints, &'static str> {
        points.dedup_by_key(|point| point.at);
        let start = points.first().map(|first| first.at);
        points.pop_if(|last| Some(last.at) == start);
        if LINE_POINTS.contains(&points.len()) { Ok(LinePoints { points }) } else { Err("a line has 3 to 256 points") }
    }
}

/// The `seed` of a generated arena.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "a whole number, or \"random\"")]
enum ArenaSeed {
    Fixed(u64),
    /// Any word is parsed, so that [`Manifest::check_keys`] can give a clear message for a wrong one.
    Random(String),
}

/// The `format` key alone. It is read first, since the other keys of a later format may not parse.
#[derive(Deserialize)]
struct FormatKey {
    format: Option<serde_spanned::Spanned<u32>>,
}

/// What a map's layout is made from.
pub enum LayoutSource<'a> {
    /// A track through [`Manifest::knots`].
    Line,
    Tiles(&'a str),
    Generated {
        seed: u64,
    },
}

/// The content of map.toml. An unknown key is an error, since a mistyped one would silently change the map.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    #[serde(rename = "format")]
    _format: Option<u32>,
    mode: Option<String>,
    pub name: Option<Name>,
    pub about: Option<ChatLine>,
    #[serde(default)]
    pub theme: Theme,
    size: Option<[MapSide; 2]>,
    width: Option<RoadWidth>,
    verge: Option<VergeWidth>,
    line: Option<LinePoints>,
    tiles: Option<String>,
    seed: Option<ArenaSeed>,
}

impl Manifest {
    pub fn parse(text: &str) -> Result<Manifest, MapError> {
        let locate =
            |error: toml_edit::de::Error| error_at(text, error.span().map_or(0, |span| span.start), error.message());
        let FormatKey { format } = toml_edit::de::from_str(text).map_err(locate)?;
        if let Some(format) = format
            && *format.get_ref() > FORMAT
        {
            return Err(error_at(text, format.span().start, "it is for a later version of the game"));
        }
        let manifest: Manifest = toml_edit::de::from_str(text).map_err(locate)?;
        manifest.check_keys().map_err(MapError::Inconsistent)?;
        Ok(manifest)
    }

    fn check_keys(&self) -> Result<(), &'static str> {
        let is_word = |typed: &str, word: &str| typed.trim().eq_ignore_ascii_case(word);
        let sources_given = [self.line.is_some(), self.tiles.is_some(), self.seed.is_some()];
        if sources_given.into_iter().filter(|&is_given| is_given).count() != 1 {
            return Err("map.toml needs exactly one of line (for a track), tiles or seed (for an arena).");
        }
        let is_track = self.line.is_some();
        if let Some(mode) = &self.mode
            && !is_word(mode, if is_track { "circuit" } else { "arena" })
        {
            return Err("The mode is \"circuit\" for a map with a line, and \"arena\" for one with tiles or a seed.");
        }
        if let Some(ArenaSeed::Random(word)) = &self.seed
            && !is_word(word, "random")
        {
            return Err("The seed is a whole number, or \"random\".");
        }
        if !is_track && (self.width.is_some() || self.verge.is_some()) {
            return Err("An arena has no width or verge.");
        }
        Ok(())
    }

    pub fn mode(&self) -> Mode {
        if self.line.is_some() { Mode::Circuit } else { Mode::Arena }
    }

    pub fn layout_source(&self) -> LayoutSource<'_> {
        match (&self.tiles, &self.seed) {
            (Some(tiles), _) => LayoutSource::Tiles(tiles),
            (None, Some(ArenaSeed::Fixed(seed))) => LayoutSource::Generated { seed: *seed },
            // Outside a round, as in a preview, any arena will do.
            (None, Some(ArenaSeed::Random(_))) => LayoutSource::Generated { seed: 0 },
            (None, None) => LayoutSource::Line,
        }
    }

    /// The value of the `size` key, in px.
    pub fn size(&self) -> Option<[u32; 2]> {
        self.size.map(|size| size.map(|side| side.px))
    }

    /// The points of a track's line, each with its widths. An arena has none.
    pub fn knots(&self) -> Vec<Knot> {
        let Some(line) = &self.line else { return Vec::new() };
        let knot = |point: &LinePoint| Knot {
            at: point.at,
            width: Px::new(point.width.or(self.width).map_or(DEFAULT_WIDTH_PX, |width| width.px)),
            verge: Px::new(point.verge.or(self.verge).map_or(DEFAULT_VERGE_PX, |verge| verge.px)),
        };
        line.points.iter().map(knot).collect()
    }

    /// A copy with `seed` in place of a random seed, or `None` if the map is the same in every round.
    pub fn with_round_seed(&self, seed: u64) -> Option<Manifest> {
        match self.seed {
            Some(ArenaSeed::Random(_)) => Some(Manifest { seed: Some(ArenaSeed::Fixed(seed)), ..self.clone() }),
            _ => None,
        }
    }

    /// A copy that describes an arena of these tiles.
    pub fn with_tiles(&self, tiles: &str) -> Manifest {
        Manifest { line: None, tiles: Some(tiles.into()), seed: None, ..self.clone() }
    }
}

/// An error that names and quotes the line of `text` that holds the byte at `offset`.
fn error_at(text: &str, offset: usize, cause: &str) -> MapError {
    let line_index = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let quoted_line = quote::<60>(text.lines().nth(line_index).unwrap_or_default().trim());
    MapError::Toml { line: line_index + 1, message: format!("{}\n    {quoted_line}", quote::<300>(cause)) }
}
