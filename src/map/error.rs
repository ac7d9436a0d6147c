//! What can be wrong with a map, in words for its author.

use crate::engine::arena;
use crate::engine::circuit::TrackFlaw;
use crate::engine::geometry::Point;
use crate::text::Name;

#[derive(Debug, thiserror::Error)]
pub enum MapError {
    #[error("There is no map.toml in it.")]
    NoToml,
    #[error("{0} cannot be read: {1}")]
    Unreadable(&'static str, String),
    #[error("Its files are larger than 48 MiB together, or map.toml is larger than 256 KiB.")]
    TooLarge,
    #[error("map.toml, line {0}: {1}")]
    Toml(usize, String),
    #[error("It needs a name of at most 20 characters: name = \"...\" in map.toml.")]
    Nameless,
    #[error("Another map is named \u{201c}{0}\u{201d}. Change the name in map.toml.")]
    NameTaken(Name),
    #[error("{0} is {w} x {h} px. A map has at most 4096 x 4096.", w = .1[0], h = .1[1])]
    TooManyPixels(&'static str, [u32; 2]),
    #[error("The layers differ in size: {0} is {w} x {h} px, but {2} is {x} x {y}.", w = .1[0], h = .1[1], x = .3[0], y = .3[1])]
    SizesDiffer(&'static str, [u32; 2], &'static str, [u32; 2]),
    #[error("The line leaves the map at ({x}, {y}); the map is {w} x {h} px. The curve swings wide of its points, so move them inward or add one there.", x = .0.x.floor(), y = .0.y.floor(), w = .1[0], h = .1[1])]
    Outside(Point, [u32; 2]),
    #[error("{0}")]
    Track(#[from] TrackFlaw),
    #[error("{0} In collision.png, black is road and grey is slow; white and transparent are wall.")]
    PaintedTrack(TrackFlaw),
    #[error("{0}")]
    Arena(#[from] arena::ArenaFlaw),
    #[error("{0}")]
    Mixed(&'static str),
    #[error("There are 64 other maps in the folder already.")]
    TooMany,
    #[error("What arrived is not the map that was announced.")]
    Damaged,
}

impl MapError {
    /// Where on the map it is.
    pub fn spot(&self) -> Option<Point> {
        match self {
            MapError::Track(flaw) | MapError::PaintedTrack(flaw) => flaw.spot(),
            MapError::Arena(flaw) => flaw.spot(),
            _ => None,
        }
    }
}
