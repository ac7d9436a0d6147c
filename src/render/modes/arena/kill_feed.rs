//! The list of the latest kills.

use crate::engine::WormId;
use crate::engine::arena::{Event, EventKind, PickUp, Weapon};
use crate::render::frame::{FrameContext, FrameState};
use crate::render::paint::sprites;
use crate::ui::{theme, widgets};
use egui::{Align2, Painter, Pos2, vec2};
use std::collections::VecDeque;
use std::time::Instant;

const LINES_MAX: usize = 5;
/// A line shows for this long, and fades in its last second.
const SHOWN_S: f32 = 5.0;

/// The latest kills, newest first.
#[derive(Default)]
pub struct KillFeed {
    lines: VecDeque<KillLine>,
}

struct KillLine {
    killer: WormId,
    victim: WormId,
    weapon: Weapon,
    added_at: Instant,
}

impl KillFeed {
    /// Adds a line if `event` is a kill.
    pub fn handle_event(&mut self, frame: &FrameContext, event: Event) {
        if let EventKind::Killed { by, with } = event.kind {
            self.lines.push_front(KillLine { killer: by, victim: event.worm, weapon: with, added_at: frame.now });
            self.lines.truncate(LINES_MAX);
        }
    }

    /// Paints the lines upwards from `bottom_right`.
    pub fn paint(&self, frame: &FrameContext, state: &FrameState, bottom_right: Pos2) {
        for (nth, line) in self.lines.iter().enumerate() {
            let mut painter = frame.ui.painter_at(frame.area);
            painter.set_opacity((SHOWN_S - frame.seconds_since(line.added_at)).clamp(0.0, 1.0));
            line.paint(&painter, state, bottom_right - vec2(0.0, 6.0 + 27.0 * nth as f32));
        }
    }
}

impl KillLine {
    fn paint(&self, painter: &Painter, state: &FrameState, bottom_right: Pos2) {
        let name_of = |worm: WormId| {
            let profile = state.profile(worm);
            widgets::shortened(painter, profile.name.as_str(), theme::bold(13.0), theme::ink(profile.colour), 130.0)
        };
        let killer = name_of(self.killer);
        let victim = name_of(self.victim);
        let rect = Align2::RIGHT_BOTTOM.anchor_size(bottom_right, vec2(killer.size().x + victim.size().x + 48.0, 24.0));
        let involves_own = state.is_own(self.killer) || state.is_own(self.victim);
        painter.rect_filled(rect, 6, if involves_own { theme::HOVERED } else { theme::VEIL });

        let icon = theme::pick_up_icon(PickUp::Weapon(self.weapon));
        sprites::icon(painter, icon, rect.left_center() + vec2(killer.size().x + 24.0, 0.0), 15.0, theme::TEXT);
        painter.galley(rect.right_center() - vec2(victim.size().x + 9.0, victim.size().y / 2.0), victim, theme::TEXT);
        painter.galley(rect.left_center() + vec2(9.0, -killer.size().y / 2.0), killer, theme::TEXT);
    }
}
