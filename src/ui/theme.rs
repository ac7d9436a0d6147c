//! The one dark theme: colours, icons and fonts, named by their role.

use crate::engine::Mode;
use crate::engine::arena::{PickUp, Weapon};
use crate::engine::survival::{PowerUp, Target};
use crate::net::colour::Colour;
use egui::epaint::text::VariationCoords;
use egui::style::{HandleShape, ScrollStyle, WidgetVisuals};
use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Margin, Shadow, Spacing, Stroke,
    TextStyle, Theme, Vec2, Visuals, vec2,
};
use lucide_icons::Icon;
use std::sync::Arc;

/// The window behind everything else. It also serves as the darkest colour to shade with.
pub const BACKGROUND: Color32 = Color32::from_rgb(9, 11, 22);
/// Survival's ground, and a map's until it is painted.
pub const FIELD: Color32 = Color32::from_rgb(15, 19, 36);
pub const FIELD_GRID: Color32 = Color32::from_rgb(21, 26, 47);
pub const WALL: Color32 = Color32::from_rgb(98, 114, 178);
pub const PANEL: Color32 = Color32::from_rgb(21, 26, 46);
/// A box or list that is sunk into a panel.
pub const WELL: Color32 = Color32::from_rgb(14, 17, 33);
/// A button or row that stands out from a panel.
pub const RAISED: Color32 = Color32::from_rgb(37, 45, 76);
pub const HOVERED: Color32 = Color32::from_rgb(52, 63, 105);
pub const OUTLINE: Color32 = Color32::from_rgb(48, 58, 96);
pub const TEXT: Color32 = Color32::from_rgb(234, 238, 252);
/// Text of less importance.
pub const FAINT: Color32 = Color32::from_rgb(148, 158, 192);
pub const ACCENT: Color32 = Color32::from_rgb(66, 231, 183);
/// The fill of a selected item.
pub const ACCENT_DEEP: Color32 = Color32::from_rgb(22, 110, 96);
/// Text that lies on [`ACCENT`].
pub const ON_ACCENT: Color32 = Color32::from_rgb(6, 28, 24);
pub const DANGER: Color32 = Color32::from_rgb(255, 107, 107);
pub const GOLD: Color32 = Color32::from_rgb(255, 208, 84);
/// Power-ups that act on every worm, and walls that are open.
pub const FOR_ALL: Color32 = Color32::from_rgb(110, 178, 255);
pub const OIL: Color32 = Color32::from_rgb(8, 6, 16);
pub const OIL_SHEEN: Color32 = Color32::from_rgb(168, 120, 255);
pub const DUST: Color32 = Color32::from_rgb(226, 214, 180);
pub const SKY: Color32 = Color32::from_rgb(12, 14, 38);
/// The chase camera's horizon, which distant things fade into.
pub const HAZE: Color32 = Color32::from_rgb(46, 50, 96);
pub const SHADOW: Color32 = Color32::from_black_alpha(70);
/// A translucent dark layer behind dialogs, and behind panels that lie over the field.
pub const VEIL: Color32 = Color32::from_rgba_premultiplied(5, 6, 14, 190);

/// The corner radius of buttons and boxes, in points.
pub const ROUNDING: u8 = 8;

pub fn rgb([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// A player's colour, as their worm is painted.
pub fn paint(colour: Colour) -> Color32 {
    rgb(colour.0)
}

/// A player's colour, light enough to read as text.
pub fn ink(colour: Colour) -> Color32 {
    paint(colour).lerp_to_gamma(TEXT, 0.25)
}

/// The colour of the power-ups that act on `target`.
pub fn target_colour(target: Target) -> Color32 {
    match target {
        Target::You => ACCENT,
        Target::Others => DANGER,
        Target::All => FOR_ALL,
    }
}

pub fn mode_icon(mode: Mode) -> Icon {
    match mode {
        Mode::Survival => Icon::Worm,
        Mode::Circuit => Icon::Flag,
        Mode::Arena => Icon::Crosshair,
    }
}

pub fn pick_up_colour(pick_up: PickUp) -> Color32 {
    if pick_up == PickUp::Health { ACCENT } else { GOLD }
}

pub fn pick_up_icon(pick_up: PickUp) -> Icon {
    match pick_up {
        PickUp::Health => Icon::Cross,
        PickUp::Weapon(Weapon::Peashooter) => Icon::Crosshair,
        PickUp::Weapon(Weapon::Stinger) => Icon::ChevronsRight,
        PickUp::Weapon(Weapon::Buckshot) => Icon::Grip,
        PickUp::Weapon(Weapon::Rocket) => Icon::Rocket,
        PickUp::Weapon(Weapon::Laser) => Icon::Zap,
    }
}

pub fn power_up_icon(power_up: PowerUp) -> Icon {
    match power_up {
        PowerUp::Sprint => Icon::Rabbit,
        PowerUp::Stroll => Icon::Turtle,
        PowerUp::Slim => Icon::Minimize2,
        PowerUp::Ghost => Icon::Ghost,
        PowerUp::Blast => Icon::Bomb,
        PowerUp::Rush => Icon::Zap,
        PowerUp::Glue => Icon::Snail,
        PowerUp::Bloat => Icon::Maximize2,
        PowerUp::Mirror => Icon::ArrowLeftRight,
        PowerUp::Corners => Icon::CornerUpRight,
        PowerUp::Wrap => Icon::SquareDashed,
        PowerUp::Erase => Icon::Eraser,
        PowerUp::Swap => Icon::Palette,
    }
}

pub fn regular(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub fn heavy(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("heavy".into()))
}

pub fn icons(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

/// Gives `context` the game's fonts and style.
pub fn install(context: &Context) {
    context.set_fonts(fonts());
    context.set_theme(Theme::Dark);
    // The game has its own UI scale, and Ctrl with + or - may be two players steering.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.style_mut_of(Theme::Dark, |style| {
        style.text_styles.extend([
            (TextStyle::Small, regular(12.0)),
            (TextStyle::Body, regular(15.0)),
            (TextStyle::Button, bold(15.0)),
            (TextStyle::Heading, heavy(20.0)),
        ]);
        style.interaction.selectable_labels = false;
        set_spacing(&mut style.spacing);
        set_visuals(&mut style.visuals);
    });
}

fn set_spacing(spacing: &mut Spacing) {
    spacing.item_spacing = vec2(8.0, 8.0);
    spacing.button_padding = vec2(12.0, 6.0);
    spacing.interact_size = vec2(32.0, 30.0);
    spacing.window_margin = Margin::same(18);
    spacing.icon_width = 20.0;
    spacing.icon_width_inner = 12.0;
    spacing.icon_spacing = 8.0;
    spacing.slider_rail_height = 5.0;
    spacing.scroll = ScrollStyle::solid();
}

fn set_visuals(visuals: &mut Visuals) {
    visuals.panel_fill = BACKGROUND;
    visuals.extreme_bg_color = WELL;
    visuals.faint_bg_color = WELL;

    visuals.window_fill = PANEL;
    visuals.window_stroke = Stroke::new(1.0, OUTLINE);
    visuals.window_corner_radius = CornerRadius::same(14);
    visuals.window_shadow = Shadow { offset: [0, 8], blur: 28, spread: 0, color: VEIL };
    visuals.window_highlight_topmost = false;

    visuals.weak_text_color = Some(FAINT);
    visuals.error_fg_color = DANGER;
    visuals.warn_fg_color = GOLD;
    visuals.selection.bg_fill = ACCENT_DEEP;
    visuals.selection.stroke = Stroke::new(1.0, TEXT);
    // A blinking cursor would keep the window redrawing.
    visuals.text_cursor.blink = false;

    visuals.slider_trailing_fill = true;
    visuals.handle_shape = HandleShape::Rect { aspect_ratio: 0.45 };
    visuals.indent_has_left_vline = false;

    let widgets = &mut visuals.widgets;
    set_widget_visuals(&mut widgets.noninteractive, PANEL);
    set_widget_visuals(&mut widgets.inactive, RAISED);
    set_widget_visuals(&mut widgets.hovered, HOVERED);
    set_widget_visuals(&mut widgets.active, HOVERED);
    set_widget_visuals(&mut widgets.open, RAISED);
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, OUTLINE);
}

fn set_widget_visuals(widget: &mut WidgetVisuals, fill: Color32) {
    widget.bg_fill = fill;
    widget.weak_bg_fill = fill;
    widget.bg_stroke = Stroke::NONE;
    widget.fg_stroke = Stroke::new(2.0, TEXT);
    widget.corner_radius = CornerRadius::same(ROUNDING - 2);
    widget.expansion = 0.0;
}

/// The game's fonts. egui's own fonts, and then the system's, stand in for the scripts that Inter lacks.
fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    let inter = |weight: f32| {
        let mut font = FontData::from_static(damascene_fonts_inter::INTER_VARIABLE);
        font.tweak.coords = VariationCoords::new([(b"wght", weight)]);
        font
    };
    let faces = [
        (regular(0.0), inter(440.0)),
        (bold(0.0), inter(620.0)),
        (heavy(0.0), inter(850.0)),
        (icons(0.0), FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES)),
    ];
    for (FontId { family, .. }, font) in faces {
        let mut names = vec![family.to_string()];
        names.extend_from_slice(&fallbacks);
        fonts.font_data.insert(family.to_string(), Arc::new(font));
        fonts.families.insert(family, names);
    }
    fonts
}

/// Sets the zoom so that the interface grows with the window, but never so far that a screen does not fit.
pub fn fit_zoom(context: &Context, ui_scale: f32) {
    const USUAL_SIZE: Vec2 = vec2(1280.0, 720.0);
    /// The least size, in points, that every screen fits in.
    const LEAST_SIZE: Vec2 = vec2(860.0, 560.0);

    let size = context.content_rect().size() * context.zoom_factor();
    let natural = (size / USUAL_SIZE).min_elem();
    let wanted = if natural > 1.0 { (natural * 0.85).max(1.0) } else { natural.max(0.8) } * ui_scale;
    let fitting = wanted.min((size / LEAST_SIZE).min_elem());
    // The zoom goes in steps of 5%, since each new zoom draws every glyph again.
    let stepped = (fitting * 20.0 + 0.05).floor() / 20.0;
    context.set_zoom_factor(stepped.max(0.5));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_power_up_has_its_own_icon() {
        let icons: std::collections::BTreeSet<char> =
            PowerUp::ALL.into_iter().map(|power_up| power_up_icon(power_up).unicode()).collect();
        assert_eq!(icons.len(), PowerUp::ALL.len());
    }
}
