//! A button with an icon, a name or both.

use crate::ui::theme;
use egui::accesskit::Role;
use egui::{Color32, Pos2, Response, Sense, Ui, Vec2, Widget, WidgetInfo, vec2};
use lucide_icons::Icon;

#[derive(Clone, Copy, PartialEq)]
enum Look {
    Primary,
    Plain,
    Quiet,
}

pub struct Button {
    icon: Option<Icon>,
    name: String,
    shows_name: bool,
    look: Look,
    min_size: Vec2,
}

pub fn button(icon: impl Into<Option<Icon>>, name: impl Into<String>) -> Button {
    Button { icon: icon.into(), name: name.into(), shows_name: true, look: Look::Plain, min_size: vec2(0.0, 34.0) }
}

/// Its name is its tooltip, and what a screen reader says.
pub fn icon_button(icon: Icon, name: impl Into<String>) -> Button {
    Button { shows_name: false, look: Look::Quiet, min_size: Vec2::splat(30.0), ..button(icon, name) }
}

impl Button {
    pub fn primary(self, is_primary: bool) -> Button {
        Button { look: if is_primary { Look::Primary } else { self.look }, ..self }
    }

    pub fn quiet(self) -> Button {
        Button { look: Look::Quiet, ..self }
    }

    pub fn size(self, width: f32, height: f32) -> Button {
        Button { min_size: vec2(width, height), ..self }
    }
}

impl Widget for Button {
    fn ui(self, ui: &mut Ui) -> Response {
        let text_size = if self.min_size.y >= 44.0 { 17.0 } else { 14.5 };
        let ink = if self.look == Look::Primary { theme::ON_ACCENT } else { theme::TEXT };
        let icon = self
            .icon
            .map(|icon| ui.painter().layout_no_wrap(icon.unicode().into(), theme::icons(text_size + 2.0), ink));
        let name = self.shows_name.then(|| ui.painter().layout_no_wrap(self.name.clone(), theme::bold(text_size), ink));
        let parts: Vec<_> = icon.into_iter().chain(name).collect();
        let width = parts.iter().map(|part| part.size().x + 8.0).sum::<f32>() - 8.0;
        let (rect, response) = ui.allocate_exact_size(
            self.min_size.max(vec2(width + if self.shows_name { 24.0 } else { 0.0 }, 0.0)),
            Sense::click(),
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), &self.name));

        let fill = match (self.look, response.hovered()) {
            (Look::Primary, hovered) => theme::ACCENT.lerp_to_gamma(theme::TEXT, if hovered { 0.35 } else { 0.0 }),
            (_, true) => theme::HOVERED,
            (Look::Plain, false) => theme::RAISED,
            (Look::Quiet, false) => Color32::TRANSPARENT,
        };
        ui.painter().rect_filled(rect, theme::ROUNDING, fill);
        let mut left = rect.center().x - width / 2.0;
        for part in parts {
            let size = part.size();
            ui.painter().galley(Pos2::new(left, rect.center().y - size.y / 2.0), part, ink);
            left += size.x + 8.0;
        }
        if self.shows_name { response } else { response.on_hover_text(self.name) }
    }
}
