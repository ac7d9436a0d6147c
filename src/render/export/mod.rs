//! PNG and GIF pictures of a recorded round, made with no window or graphics card. The game's own views draw them.

mod gif_encoder;
mod offscreen;
mod rasteriser;

use crate::engine::units::TICKS_PER_SECOND;
use crate::replay::RecordedRound;
use egui::ColorImage;
use image::{DynamicImage, ImageFormat};
use offscreen::{ExportLayout, OffscreenView};
use std::io::Cursor;
use std::sync::Arc;
use std::time::Duration;

const PNG_PIXELS_PER_POINT: f32 = 1.5;
const SMALL_PIXELS_PER_POINT: f32 = 0.75;
const THUMBNAIL_WIDTH: u32 = 256;
const THUMBNAIL_HEIGHT: u32 = 144;
/// How long each frame of a GIF shows, in hundredths of a second, which are a GIF's unit.
const GIF_FRAME_CS: u16 = 4;
/// A GIF begins this long before the round's highlight, and ends this long after it.
const GIF_BEFORE_S: f64 = 6.0;
const GIF_AFTER_S: f64 = 1.6;

/// The kind of picture that a round is exported as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The round's final picture.
    Png,
    /// The round's last seconds.
    Gif,
}

impl Format {
    /// The file name's extension, without its dot.
    pub fn ending(self) -> &'static str {
        match self {
            Format::Png => "png",
            Format::Gif => "gif",
        }
    }
}

/// The bytes of a picture file that shows `round` with its scores.
pub fn render(round: &Arc<RecordedRound>, format: Format) -> Vec<u8> {
    match format {
        Format::Png => render_png(round),
        Format::Gif => render_gif(round),
    }
}

/// A small picture of the field at the end of `round`.
pub fn thumbnail(round: &Arc<RecordedRound>) -> ColorImage {
    let picture = OffscreenView::new(round, ExportLayout::FieldOnly, SMALL_PIXELS_PER_POINT).render_end();
    let small = image::imageops::thumbnail(&picture, THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT);
    ColorImage::from_rgba_premultiplied([THUMBNAIL_WIDTH as usize, THUMBNAIL_HEIGHT as usize], &small)
}

fn render_png(round: &Arc<RecordedRound>) -> Vec<u8> {
    let picture = OffscreenView::new(round, ExportLayout::WithScores, PNG_PIXELS_PER_POINT).render_end();
    let mut bytes = Cursor::new(Vec::new());
    DynamicImage::from(picture).into_rgb8().write_to(&mut bytes, ImageFormat::Png).expect("it is all in memory");
    bytes.into_inner()
}

fn render_gif(round: &Arc<RecordedRound>) -> Vec<u8> {
    let ticks_per_s = f64::from(TICKS_PER_SECOND);
    let highlight_tick = round.highlight().map_or(round.ticks(), |highlight| highlight.tick);
    let highlight_s = f64::from(highlight_tick) / ticks_per_s;
    let first_s = (highlight_s - GIF_BEFORE_S).max(0.0);
    let frame_s = f64::from(GIF_FRAME_CS) / 100.0;
    let times_s = (0..).map(|nth| first_s + f64::from(nth) * frame_s);

    let mut view = OffscreenView::new(round, ExportLayout::WithScores, SMALL_PIXELS_PER_POINT);
    let mut frames = Vec::new();
    for time_s in times_s.take_while(|&time_s| time_s < highlight_s + GIF_AFTER_S) {
        frames.push(view.render(time_s * ticks_per_s, Duration::from_secs_f64(frame_s)));
    }
    gif_encoder::encode(&frames, GIF_FRAME_CS)
}
