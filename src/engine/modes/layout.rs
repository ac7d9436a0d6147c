//! A map of any kind, as far as the rules see it.

use super::arena::FloorPlan;
use super::circuit::Track;
use crate::engine::core::geometry::Point;
use std::sync::Arc;

/// The part of a map that affects play: everything but its artwork.
#[derive(Clone, Debug)]
pub enum Layout {
    Track(Arc<Track>),
    Arena(Arc<FloorPlan>),
}

impl Layout {
    pub fn track(&self) -> Option<&Arc<Track>> {
        if let Layout::Track(track) = self { Some(track) } else { None }
    }

    pub fn arena(&self) -> Option<&Arc<FloorPlan>> {
        if let Layout::Arena(plan) = self { Some(plan) } else { None }
    }

    pub fn size(&self) -> Point {
        match self {
            Layout::Track(track) => track.terrain.size(),
            Layout::Arena(plan) => plan.size(),
        }
    }
}
