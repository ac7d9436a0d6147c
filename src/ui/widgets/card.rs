//! A row to click in a list of games or rooms.

use crate::ui::theme;
use egui::accesskit::Role;
use egui::{Align2, Painter, Rect, Response, Sense, Ui, Widget, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;

/// A clickable row with two lines of text.
pub struct Card<'a> {
    pub title: &'a str,
    /// The smaller line under the title.
    pub facts: &'a str,
    /// The text at the row's right end.
    pub aside: &'a str,
    /// Whether a padlock follows the title, to show that a password is needed.
    pub is_locked: bool,
    /// Whether the row is highlighted as the one that the player is in.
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
            self.paint(ui.painter(), rect, response.hovered());
        }
        response
    }
}

impl Card<'_> {
    fn paint(&self, painter: &Painter, rect: Rect, is_hovered: bool) {
        let fill = if self.is_current {
            theme::ACCENT_DEEP
        } else if is_hovered {
            theme::HOVERED
        } else {
            theme::RAISED
        };
        painter.rect_filled(rect, theme::ROUNDING, fill);

        let left = rect.min.x + 14.0;
        let title_at = pos2(left, rect.min.y + 17.0);
        let title = painter.text(title_at, Align2::LEFT_CENTER, self.title, theme::bold(16.0), theme::TEXT);
        if self.is_locked {
            let lock_at = title.right_center() + vec2(8.0, 0.0);
            painter.text(lock_at, Align2::LEFT_CENTER, Icon::Lock.unicode(), theme::icons(14.0), theme::GOLD);
        }
        let colour = if self.is_current { theme::TEXT } else { theme::FAINT };
        painter.text(pos2(left, rect.min.y + 36.0), Align2::LEFT_CENTER, self.facts, theme::regular(12.5), colour);
        let aside_at = rect.right_center() - vec2(14.0, 0.0);
        painter.text(aside_at, Align2::RIGHT_CENTER, self.aside, theme::bold(14.0), colour);
    }
}
