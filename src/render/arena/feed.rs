//! The clock, and beneath it the kill feed.

use crate::engine::WormId;
use crate::engine::arena::{Event, EventKind, PickUp, Weapon};
use crate::render::{FrameContext, FrameState, sprites};
use crate::ui::theme;
use crate::ui::widgets;
use egui::{Align2, Rect, vec2};
use std::collections::VecDeque;
use std::time::Instant;

const LINES_MAX: usize = 5;
const SHOWN_S: f32 = 5.0;

/// Who killed whom, with what, and when.
#[derive(Default)]
pub struct Feed(VecDeque<([WormId; 2], Weapon, Instant)>);

impl Feed {
    pub fn note(&mut self, now: Instant, event: Event) {
        if let EventKind::Killed { by, with } = event.kind {
            self.0.push_front(([by, event.worm], with, now));
            self.0.truncate(LINES_MAX);
        }
    }

    /// In the bottom right corner, which the players' cards leave free.
    pub fn paint(&self, frame: &FrameContext, sight: &FrameState) {
        let (painter, corner) = (frame.ui.painter_at(frame.area), frame.area.right_bottom() - vec2(10.0, 10.0));
        let left_s = (f64::from(sight.header.setup.rules.time_limit_min * 60) - sight.played_s).ceil() as i64;
        let (time, colour) = match left_s {
            ..=0 if sight.outcome.is_none() => ("Overtime: the next kill wins".into(), theme::GOLD),
            _ => (
                format!("{}:{:02}", left_s.max(0) / 60, left_s.max(0) % 60),
                if left_s <= 20 { theme::DANGER } else { theme::TEXT },
            ),
        };
        let time = painter.layout_no_wrap(time, theme::heavy(20.0), colour);
        let clock = Align2::RIGHT_BOTTOM.anchor_size(corner, vec2(time.size().x.max(50.0) + 22.0, 34.0));
        painter.rect_filled(clock, 8, theme::VEIL);
        painter.galley(clock.center() - time.size() / 2.0, time, colour);

        for (nth, &(worms, weapon, since)) in self.0.iter().enumerate() {
            let mut painter = painter.clone();
            painter.set_opacity((SHOWN_S - (frame.now - since).as_secs_f32()).clamp(0.0, 1.0));
            let [by, victim] = worms.map(|worm| {
                widgets::shortened(
                    &painter,
                    sight.profile(worm).name.as_str(),
                    theme::bold(13.0),
                    theme::ink(sight.profile(worm).colour),
                    130.0,
                )
            });
            let size = vec2(by.size().x + victim.size().x + 48.0, 24.0);
            let line: Rect =
                Align2::RIGHT_BOTTOM.anchor_size(clock.right_top() - vec2(0.0, 6.0 + 27.0 * nth as f32), size);
            let is_ours = worms.iter().any(|&worm| sight.slot_of(worm).is_some());
            painter.rect_filled(line, 6, if is_ours { theme::HOVERED } else { theme::VEIL });
            sprites::icon(
                &painter,
                theme::pick_up_icon(PickUp::Weapon(weapon)),
                line.left_center() + vec2(by.size().x + 24.0, 0.0),
                15.0,
                theme::TEXT,
            );
            painter.galley(
                line.right_center() - vec2(victim.size().x + 9.0, victim.size().y / 2.0),
                victim,
                theme::TEXT,
            );
            painter.galley(line.left_center() + vec2(9.0, -by.size().y / 2.0), by, theme::TEXT);
        }
    }
}
