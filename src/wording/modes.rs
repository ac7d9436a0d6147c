//! The nouns for what a mode says of itself.

use crate::engine::MapKind;

/// What one map of this kind is called, in lower case.
pub fn map_noun(kind: MapKind) -> &'static str {
    match kind {
        MapKind::Track => "track",
        MapKind::Arena => "arena",
    }
}
