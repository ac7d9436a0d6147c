//! A fixed view of a part of the field, for replays and exports.

use super::viewport::Viewport;
use crate::engine::Mode;
use crate::engine::geometry::Point;
use crate::render::paint::to_pos2;
use crate::replay::RecordedRound;
use egui::{Pos2, Rect, Vec2};

/// A part of the field that must be in view.
#[derive(Clone, Copy, PartialEq)]
pub struct CloseUp {
    region: Rect,
}

impl CloseUp {
    /// A close-up round `centre`, at a size that suits the worms of `round`.
    pub fn on(centre: Point, round: &RecordedRound) -> CloseUp {
        let rules = &round.header.setup.rules;
        let side_px = match rules.mode {
            Mode::Survival => 20.0 * rules.worm_width().to_f32(),
            Mode::Circuit | Mode::Arena => 260.0,
        };
        CloseUp { region: Rect::from_center_size(to_pos2(centre), Vec2::splat(side_px)) }
    }

    /// A view of all of a field of this size.
    pub fn whole(size: Point) -> CloseUp {
        CloseUp { region: Rect::from_min_max(Pos2::ZERO, to_pos2(size)) }
    }

    /// The viewport that fills `area`, and shows the region as large as it fits.
    pub fn viewport(self, area: Rect) -> Viewport {
        Viewport::centred_on(self.region.center(), (area.size() / self.region.size()).min_elem(), area)
    }
}
