//! Pictures of a filmed round, with no window or graphics card. The game's own views draw them.

mod animation;
mod raster;

use crate::engine::units::TICKS_PER_SECOND;
use crate::render::map_textures::MapTextures;
use crate::render::{ChaseRenderer, CloseUp, FrameContext, ReplayView, hud};
use crate::replay::RecordedRound;
use crate::storage::Settings;
use crate::ui::theme;
use egui::{ColorImage, Context, Pos2, RawInput, Rect, Ui, UiBuilder, Vec2, vec2};
use image::RgbaImage;
use raster::Raster;
use std::sync::Arc;
use std::time::{Duration, Instant};

const SIZE: Vec2 = vec2(1120.0, 540.0);
/// A GIF counts time in hundredths of a second.
const FRAME_CS: u16 = 4;
const GIF_BEFORE_S: f64 = 6.0;
const GIF_AFTER_S: f64 = 1.6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The round's final picture.
    Png,
    /// Its last seconds.
    Gif,
}

impl Format {
    pub fn ending(self) -> &'static str {
        if self == Format::Png { "png" } else { "gif" }
    }
}

pub fn render(reel: &Arc<RecordedRound>, format: Format) -> Vec<u8> {
    let Format::Gif = format else {
        let mut bytes = std::io::Cursor::new(Vec::new());
        let picture = image::DynamicImage::from(Easel::new(reel, 1.5).final_picture(true)).into_rgb8();
        picture.write_to(&mut bytes, image::ImageFormat::Png).expect("it is all in memory");
        return bytes.into_inner();
    };
    let (mut easel, ticks_per_s) = (Easel::new(reel, 0.75), f64::from(TICKS_PER_SECOND));
    let (moment, whole) = (reel.highlight(), easel.whole_map());
    let moment_s = f64::from(moment.map_or(reel.ticks(), |moment| moment.tick)) / ticks_per_s;
    let (first_s, frame_s) = ((moment_s - GIF_BEFORE_S).max(0.0), f64::from(FRAME_CS) / 100.0);
    let times_s =
        (0..).map(|nth| first_s + f64::from(nth) * frame_s).take_while(|&time_s| time_s < moment_s + GIF_AFTER_S);
    let frames: Vec<RgbaImage> = times_s
        .map(|time_s| easel.paint(time_s * ticks_per_s, Duration::from_secs_f64(frame_s), whole, true))
        .collect();
    animation::encode(&frames, FRAME_CS)
}

pub fn thumbnail(reel: &Arc<RecordedRound>) -> ColorImage {
    let small = image::imageops::thumbnail(&Easel::new(reel, 0.75).final_picture(false), 256, 144);
    ColorImage::from_rgba_premultiplied([256, 144], &small)
}

struct Easel {
    context: Context,
    raster: Raster,
    pixels_per_point: f32,
    showing: ReplayView,
    /// Its own clock, which goes by the frames.
    clock: (Instant, Duration),
    settings: Settings,
    gallery: MapTextures,
}

impl Easel {
    fn new(reel: &Arc<RecordedRound>, pixels_per_point: f32) -> Easel {
        let (context, clock) = (Context::default(), (Instant::now(), Duration::ZERO));
        theme::install(&context);
        let (raster, settings, gallery) = (Raster::default(), Settings::default(), MapTextures::patient());
        Easel { context, raster, pixels_per_point, showing: ReplayView::new(reel.clone()), clock, settings, gallery }
    }

    /// A camera that moved would change every pixel of every frame, and make a GIF ten times as large.
    fn whole_map(&self) -> Option<CloseUp> {
        self.showing.round().map.as_ref().map(|map| CloseUp::whole(map.layout().size()))
    }

    fn final_picture(&mut self, has_scores: bool) -> RgbaImage {
        let whole = self.whole_map();
        // egui measures a box in one frame, and fades it in over the next.
        [1, 500].into_iter().for_each(|ms| _ = self.run(f64::MAX, Duration::from_millis(ms), whole, has_scores));
        self.paint(f64::MAX, Duration::from_secs(1), whole, has_scores)
    }

    fn paint(&mut self, position: f64, elapsed: Duration, close_up: Option<CloseUp>, has_scores: bool) -> RgbaImage {
        let (shapes, size) = self.run(position, elapsed, close_up, has_scores);
        let pixels = size * self.pixels_per_point;
        self.raster.paint(
            [pixels.x as u32, pixels.y as u32],
            self.pixels_per_point,
            &self.context.tessellate(shapes, self.pixels_per_point),
        )
    }

    fn run(
        &mut self,
        position: f64,
        elapsed: Duration,
        close_up: Option<CloseUp>,
        has_scores: bool,
    ) -> (Vec<egui::epaint::ClippedShape>, Vec2) {
        self.clock.1 += elapsed;
        let size = if has_scores { SIZE } else { vec2(SIZE.y * 16.0 / 9.0, SIZE.y) };
        let (time, screen_rect) = (Some(self.clock.1.as_secs_f64()), Some(Rect::from_min_size(Pos2::ZERO, size)));
        let mut input = RawInput { time, screen_rect, max_texture_side: Some(4096), ..RawInput::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(self.pixels_per_point);
        let mut output = self.context.clone().run_ui(input, |ui| self.draw(ui, position, close_up, has_scores));
        self.raster.update(&mut output.textures_delta);
        (output.shapes, size)
    }

    fn draw(&mut self, ui: &mut Ui, position: f64, close_up: Option<CloseUp>, has_scores: bool) {
        let (room, side) = if has_scores { hud::split_screen(ui.max_rect()) } else { (ui.max_rect(), Rect::NOTHING) };
        ui.painter().rect_filled(ui.max_rect(), 0, theme::BACKGROUND);

        let (now, settings, gallery) = (self.clock.0 + self.clock.1, &self.settings, &self.gallery);
        let frame = FrameContext {
            ui,
            now,
            area: room,
            settings,
            keys_down: &[],
            play_sound: &|_, _| {},
            map_textures: gallery,
            chase_renderer: &ChaseRenderer::default(),
            close_up,
            must_finish: true,
            ghost: None,
        };
        if let Some((sight, lens)) = self.showing.show(&frame, position, false).filter(|_| has_scores) {
            hud::verdict(ui, lens, &sight);
            ui.painter().rect_filled(side, 0, theme::PANEL);
            ui.scope_builder(UiBuilder::new().max_rect(side.shrink(12.0)), |ui| {
                hud::scoreboard(ui, None, &sight, false)
            });
        }
    }
}
