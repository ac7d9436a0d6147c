//! A button with an icon, a name or both.

use crate::ui::theme;
use egui::accesskit::Role;
use egui::{Color32, Response, Sense, Ui, Vec2, Widget, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;

/// The space between a button's icon and its name, in points.
const GAP: f32 = 8.0;

/// How much a button stands out.
#[derive(Clone, Copy, PartialEq)]
enum Emphasis {
    Primary,
    Plain,
    Quiet,
}

/// The widget that [`button`] and [`icon_button`] build.
pub struct Button {
    icon: Option<Icon>,
    name: String,
    shows_name: bool,
    emphasis: Emphasis,
    min_size: Vec2,
}

/// A button that shows its name, after its icon if it has one.
pub fn button(icon: impl Into<Option<Icon>>, name: impl Into<String>) -> Button {
    Button {
        icon: icon.into(),
        name: name.into(),
        shows_name: true,
        emphasis: Emphasis::Plain,
        min_size: vec2(0.0, 34.0),
    }
}

/// A button that shows only its icon. Its name is its tooltip, and what a screen reader says.
pub fn icon_button(icon: Icon, name: impl Into<String>) -> Button {
    Button { shows_name: false, emphasis: Emphasis::Quiet, min_size: Vec2::splat(30.0), ..button(icon, name) }
}

impl Button {
    /// Fills the button with the accent colour, if `is_primary`.
    pub fn primary(self, is_primary: bool) -> Button {
        if is_primary { Button { emphasis: Emphasis::Primary, ..self } } else { self }
    }

    /// Leaves the button unfilled until the pointer is over it.
    pub fn quiet(self) -> Button {
        Button { emphasis: Emphasis::Quiet, ..self }
    }

    /// Sets the button's least size. A long name makes it wider.
    pub fn size(self, width: f32, height: f32) -> Button {
        Button { min_size: vec2(width, height), ..self }
    }

    fn fill(&self, is_hovered: bool) -> Color32 {
        match self.emphasis {
            Emphasis::Primary if is_hovered => theme::ACCENT.lerp_to_gamma(theme::TEXT, 0.35),
            Emphasis::Primary => theme::ACCENT,
            Emphasis::Plain | Emphasis::Quiet if is_hovered => theme::HOVERED,
            Emphasis::Plain => theme::RAISED,
            Emphasis::Quiet => Color32::TRANSPARENT,
        }
    }
}

impl Widget for Button {
    fn ui(self, ui: &mut Ui) -> Response {
        let text_size = if self.min_size.y >= 44.0 { 17.0 } else { 14.5 };
        let colour = if self.emphasis == Emphasis::Primary { theme::ON_ACCENT } else { theme::TEXT };
        let mut parts = Vec::new();
        if let Some(icon) = self.icon {
            parts.push(ui.painter().layout_no_wrap(icon.unicode().into(), theme::icons(text_size + 2.0), colour));
        }
        if self.shows_name {
            parts.push(ui.painter().layout_no_wrap(self.name.clone(), theme::bold(text_size), colour));
        }
        let width = parts.iter().map(|part| part.size().x + GAP).sum::<f32>() - GAP;
        let padding = if self.shows_name { 24.0 } else { 0.0 };
        let (rect, response) = ui.allocate_exact_size(self.min_size.max(vec2(width + padding, 0.0)), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), &self.name));

        ui.painter().rect_filled(rect, theme::ROUNDING, self.fill(response.hovered()));
        let mut left = rect.center().x - width / 2.0;
        for part in parts {
            let size = part.size();
            ui.painter().galley(pos2(left, rect.center().y - size.y / 2.0), part, colour);
            left += size.x + GAP;
        }
        if self.shows_name { response } else { response.on_hover_text(self.name) }
    }
}
