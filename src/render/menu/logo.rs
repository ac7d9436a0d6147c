//! The game's name, with WORM spelled by four worms.

use crate::net::colour::Colour;
use crate::render::paint::{Canvas, Discs, TrailBrush, sprites};
use crate::ui::theme;
use egui::accesskit::Role;
use egui::{Align2, Color32, Id, Pos2, Rect, Sense, TextureHandle, TextureOptions, Ui, Vec2, WidgetInfo, pos2, vec2};

/// The size of the word WORM, in points at a scale of 1. The letters' coordinates are in the same unit.
const WORD_SIZE: Vec2 = vec2(420.0, 124.0);
/// The height that NET and RACE add to the logo.
const TEXT_HEIGHT: f32 = 76.0;
const WORM_RADIUS: f32 = 9.0;
const STEPS_PER_CURVE: usize = 14;

/// A worm in the shape of a letter.
struct LogoLetter {
    palette_index: usize,
    /// The control polygon of a quadratic B-spline, from tail to head.
    controls: &'static [[f32; 2]],
}

#[rustfmt::skip]
const LETTERS: [LogoLetter; 4] = [
    LogoLetter { palette_index: 3, controls: &[
        [18.0, 22.0], [30.0, 106.0], [52.0, 106.0], [60.0, 44.0],
        [72.0, 44.0], [80.0, 106.0], [102.0, 106.0], [113.0, 24.0],
    ] },
    LogoLetter { palette_index: 0, controls: &[
        [192.0, 25.0], [216.0, 36.0], [216.0, 104.0], [142.0, 104.0], [140.0, 40.0], [165.0, 25.0],
    ] },
    LogoLetter { palette_index: 4, controls: &[
        [244.0, 104.0], [244.0, 34.0], [244.0, 22.0], [296.0, 22.0],
        [296.0, 64.0], [264.0, 66.0], [270.0, 76.0], [290.0, 102.0],
    ] },
    LogoLetter { palette_index: 1, controls: &[
        [320.0, 104.0], [322.0, 20.0], [346.0, 20.0], [356.0, 78.0],
        [368.0, 78.0], [378.0, 20.0], [402.0, 20.0], [403.0, 100.0],
    ] },
];

impl LogoLetter {
    fn colour(&self) -> Color32 {
        theme::paint(Colour::PALETTE[self.palette_index])
    }

    /// Points along the letter's spline.
    fn path(&self) -> Vec<Pos2> {
        let mut path = Vec::new();
        for (nth, controls) in self.controls.windows(3).enumerate() {
            let [before, control, after] = [controls[0], controls[1], controls[2]].map(Pos2::from);
            let from = if nth == 0 { before } else { before.lerp(control, 0.5) };
            let to = if nth + 3 == self.controls.len() { after } else { control.lerp(after, 0.5) };
            for step in 0..=STEPS_PER_CURVE {
                let share = step as f32 / STEPS_PER_CURVE as f32;
                path.push(from.lerp(control, share).lerp(control.lerp(to, share), share));
            }
        }
        path
    }
}

/// Adds the logo to `ui`. It is 420 by 200 points at a `scale` of 1.
pub fn logo(ui: &mut Ui, scale: f32) {
    let (rect, response) = ui.allocate_exact_size((WORD_SIZE + vec2(0.0, TEXT_HEIGHT)) * scale, Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, crate::TITLE));
    let painter = ui.painter();
    let word = Rect::from_center_size(rect.center(), WORD_SIZE * scale);
    let bodies = bodies_texture(ui, scale * ui.pixels_per_point());
    painter.image(bodies.id(), word, sprites::WHOLE_TEXTURE, Color32::WHITE);
    for letter in &LETTERS {
        let &[.., neck, head] = letter.controls else { continue };
        let centre = word.min + Vec2::from(head) * scale;
        let heading_rad = (Pos2::from(head) - Pos2::from(neck)).angle();
        let radius = (WORM_RADIUS + 3.5) * scale;
        sprites::head(&mut Discs::on(painter), centre, radius, heading_rad, letter.colour(), Some(0.7));
    }
    let font = theme::heavy(38.0 * scale);
    let above = pos2(word.min.x + 8.0 * scale, word.min.y + 4.0);
    let below = pos2(word.max.x - 4.0 * scale, word.max.y - 6.0);
    painter.text(above, Align2::LEFT_BOTTOM, "NET", font.clone(), theme::TEXT);
    painter.text(below, Align2::RIGHT_TOP, "RACE", font, theme::TEXT);
}

/// The worms' bodies, as they were last painted.
#[derive(Clone)]
struct CachedLogo {
    pixels_per_unit: f32,
    texture: TextureHandle,
}

/// The texture of the worms' bodies, which is painted again only when its size changes.
fn bodies_texture(ui: &Ui, pixels_per_unit: f32) -> TextureHandle {
    let id = Id::unique("logo");
    if let Some(cached) = ui.data(|data| data.get_temp::<CachedLogo>(id))
        && cached.pixels_per_unit == pixels_per_unit
    {
        return cached.texture;
    }
    let size = WORD_SIZE * pixels_per_unit;
    let mut canvas = Canvas::new([size.x as usize, size.y as usize]);
    for letter in &LETTERS {
        let plain = TrailBrush::plain(WORM_RADIUS * pixels_per_unit, letter.colour());
        let brush = TrailBrush { glow: 8.0 * pixels_per_unit, ..plain };
        for ends in letter.path().windows(2) {
            canvas.stroke(ends[0] * pixels_per_unit, ends[1] * pixels_per_unit, &brush);
        }
    }
    let texture = ui.ctx().load_texture("logo", canvas.into_image(), TextureOptions::LINEAR);
    ui.data_mut(|data| data.insert_temp(id, CachedLogo { pixels_per_unit, texture: texture.clone() }));
    texture
}
