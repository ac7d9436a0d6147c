//! A row to click in a list of games or rooms.

use crate::ui::theme;
use egui::accesskit::Role;
use egui::{Align2, Response, Sense, Ui, Widget, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;

pub struct Card<'a> {
    pub title: &'a str,
    pub facts: &'a str,
    pub aside: &'a str,
    pub is_locked: bool,
    pub is_current: bool,
}

impl Widget for Card<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 50.0), Sense::click());
        let lock = if self.is_locked { ", with a password" } else { "" };
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Button, true, format!("{}{lock}: {}, {}", self.title, self.facts, self.aside))
        });
        if ui.is_rect_visible(rect) {
            let (painter, left) = (ui.painter(), rect.min.x + 14.0);
            let fill = if self.is_current {
                theme::ACCENT_DEEP
            } else if response.hovered() {
                theme::HOVERED
            } else {
                theme::RAISED
            };
            painter.rect_filled(rect, theme::ROUNDING, fill);
            let title = painter.text(
                pos2(left, rect.min.y + 17.0),
                Align2::LEFT_CENTER,
                self.title,
                theme::bold(16.0),
                theme::TEXT,
            );
            if self.is_locked {
                painter.text(
                    title.right_center() + vec2(8.0, 0.0),
                    Align2::LEFT_CENTER,
                    Icon::Lock.unicode(),
                    theme::icons(14.0),
                    theme::GOLD,
                );
            }
            let faint = if self.is_current { theme::TEXT } else { theme::FAINT };
            painter.text(pos2(left, rect.min.y + 36.0), Align2::LEFT_CENTER, self.facts, theme::regular(12.5), faint);
            painter.text(
                rect.right_center() - vec2(14.0, 0.0),
                Align2::RIGHT_CENTER,
                self.aside,
                theme::bold(14.0),
                faint,
            );
        }
        response
    }
}
