//! The nouns for what a mode says of itself.

use crate::engine::{MapKind, ScoreUnit};

/// What one map of this kind is called, in lower case.
pub fn map_noun(kind: MapKind) -> &'static str {
    match kind {
        MapKind::Track => "track",
        MapKind::Arena => "arena",
    }
}

/// What one unit of score is called, in lower case.
pub fn score_noun(unit: ScoreUnit) -> &'static str {
    match unit {
        ScoreUnit::Points => "point",
        ScoreUnit::Kills => "kill",
    }
}
