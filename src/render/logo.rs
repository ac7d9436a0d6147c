//! The game's name, with WORM spelled by four worms.

use crate::net::colour::Colour;
use crate::render::Discs;
use crate::render::{Brush, Canvas, sprites};
use crate::ui::theme;
use egui::{Align2, Color32, Id, Pos2, Rect, Sense, TextureHandle, Ui, Vec2, WidgetInfo, pos2, vec2};

/// In the units of the letters below.
const SIZE: Vec2 = vec2(420.0, 124.0);
const RADIUS: f32 = 9.0;

/// Each is the control polygon of a quadratic B-spline, from tail to head.
const LETTERS: [&[(f32, f32)]; 4] = [
    &[
        (18.0, 22.0),
        (30.0, 106.0),
        (52.0, 106.0),
        (60.0, 44.0),
        (72.0, 44.0),
        (80.0, 106.0),
        (102.0, 106.0),
        (113.0, 24.0),
    ],
    &[(192.0, 25.0), (216.0, 36.0), (216.0, 104.0), (142.0, 104.0), (140.0, 40.0), (165.0, 25.0)],
    &[
        (244.0, 104.0),
        (244.0, 34.0),
        (244.0, 22.0),
        (296.0, 22.0),
        (296.0, 64.0),
        (264.0, 66.0),
        (270.0, 76.0),
        (290.0, 102.0),
    ],
    &[
        (320.0, 104.0),
        (322.0, 20.0),
        (346.0, 20.0),
        (356.0, 78.0),
        (368.0, 78.0),
        (378.0, 20.0),
        (402.0, 20.0),
        (403.0, 100.0),
    ],
];

fn curve(controls: &[(f32, f32)]) -> Vec<Pos2> {
    let points: Vec<Pos2> = controls.iter().map(|&control| control.into()).collect();
    let pieces = points.windows(3).enumerate().flat_map(|(nth, three)| {
        let from = if nth == 0 { three[0] } else { three[0].lerp(three[1], 0.5) };
        let to = if nth + 3 == points.len() { three[2] } else { three[1].lerp(three[2], 0.5) };
        (0..=14)
            .map(move |step| step as f32 / 14.0)
            .map(move |part| from.lerp(three[1], part).lerp(three[1].lerp(to, part), part))
    });
    pieces.collect()
}

pub fn logo(ui: &mut Ui, scale: f32) {
    let (rect, response) = ui.allocate_exact_size((SIZE + vec2(0.0, 76.0)) * scale, Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(egui::accesskit::Role::Image, true, crate::TITLE));
    let (painter, word) = (ui.painter(), Rect::from_center_size(rect.center(), SIZE * scale));
    let colours = [3, 0, 4, 1].map(|index| theme::paint(Colour::PALETTE[index]));

    let (id, pixels) = (Id::unique("logo"), scale * ui.pixels_per_point());
    let known = ui.data(|data| data.get_temp::<(f32, TextureHandle)>(id)).filter(|(known, _)| *known == pixels);
    let (_, texture) = known.unwrap_or_else(|| {
        let mut canvas = Canvas::new([(SIZE.x * pixels) as usize, (SIZE.y * pixels) as usize]);
        for (letter, colour) in LETTERS.into_iter().zip(colours) {
            for pair in curve(letter).windows(2) {
                canvas.stroke(
                    pair[0] * pixels,
                    pair[1] * pixels,
                    &Brush { glow: 8.0 * pixels, ..Brush::plain(RADIUS * pixels, colour) },
                );
            }
        }
        let made = (pixels, ui.ctx().load_texture("logo", canvas.into_image(), egui::TextureOptions::LINEAR));
        ui.data_mut(|data| data.insert_temp(id, made.clone()));
        made
    });
    painter.image(texture.id(), word, sprites::WHOLE_TEXTURE, Color32::WHITE);
    for (letter, colour) in LETTERS.into_iter().zip(colours) {
        let [neck, head] = [2, 1].map(|back| Pos2::from(letter[letter.len() - back]));
        sprites::head(
            &mut Discs::on(painter),
            word.min + head.to_vec2() * scale,
            (RADIUS + 3.5) * scale,
            (head - neck).angle(),
            colour,
            Some(0.7),
        );
    }
    painter.text(
        pos2(word.min.x + 8.0 * scale, word.min.y + 4.0),
        Align2::LEFT_BOTTOM,
        "NET",
        theme::heavy(38.0 * scale),
        theme::TEXT,
    );
    painter.text(
        pos2(word.max.x - 4.0 * scale, word.max.y - 6.0),
        Align2::RIGHT_TOP,
        "RACE",
        theme::heavy(38.0 * scale),
        theme::TEXT,
    );
}
