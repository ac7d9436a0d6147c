//! Runs egui and a replay's view without a window, and turns each frame into an image.

use super::rasteriser::Rasteriser;
use crate::render::chase::ChaseRenderer;
use crate::render::field::ReplayView;
use crate::render::frame::{CloseUp, FrameContext};
use crate::render::hud;
use crate::render::map_textures::MapTextures;
use crate::replay::RecordedRound;
use crate::storage::Settings;
use crate::ui::theme;
use egui::epaint::ClippedShape;
use egui::{Context, Pos2, RawInput, Rect, Ui, UiBuilder, Vec2, vec2};
use image::RgbaImage;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A position beyond the end of any round.
const END_OF_ROUND: f64 = f64::MAX;

/// What an exported picture holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExportLayout {
    FieldOnly,
    /// The field with its verdict, and the scoreboard beside it.
    WithScores,
}

impl ExportLayout {
    /// The picture's size in points.
    fn size(self) -> Vec2 {
        match self {
            ExportLayout::FieldOnly => vec2(960.0, 540.0),
            ExportLayout::WithScores => vec2(1120.0, 540.0),
        }
    }
}

/// A [`ReplayView`] with its own egui context and its own clock, which advances only with the frames.
pub struct OffscreenView {
    context: Context,
    rasteriser: Rasteriser,
    layout: ExportLayout,
    pixels_per_point: f32,
    replay: ReplayView,
    /// A map is shown whole. A camera that moved would change every pixel of every frame, and make a GIF
    /// ten times as large.
    close_up: Option<CloseUp>,
    clock_origin: Instant,
    clock: Duration,
    settings: Settings,
    map_textures: MapTextures,
}

impl OffscreenView {
    pub fn new(round: &Arc<RecordedRound>, layout: ExportLayout, pixels_per_point: f32) -> OffscreenView {
        let context = Context::default();
        theme::install(&context);
        OffscreenView {
            context,
            rasteriser: Rasteriser::default(),
            layout,
            pixels_per_point,
            replay: ReplayView::new(round.clone()),
            close_up: round.map.as_ref().map(|map| CloseUp::whole(map.layout().size())),
            clock_origin: Instant::now(),
            clock: Duration::ZERO,
            settings: Settings::default(),
            map_textures: MapTextures::blocking(),
        }
    }

    /// Renders the round's final picture.
    pub fn render_end(&mut self) -> RgbaImage {
        // egui measures a box in one frame, and fades it in over the next.
        self.run_frame(END_OF_ROUND, Duration::from_millis(1));
        self.run_frame(END_OF_ROUND, Duration::from_millis(500));
        self.render(END_OF_ROUND, Duration::from_secs(1))
    }

    /// Advances the clock by `elapsed`, and renders the round at `position`, which is in ticks.
    pub fn render(&mut self, position: f64, elapsed: Duration) -> RgbaImage {
        let shapes = self.run_frame(position, elapsed);
        let primitives = self.context.tessellate(shapes, self.pixels_per_point);
        let pixels = self.layout.size() * self.pixels_per_point;
        self.rasteriser.paint([pixels.x as u32, pixels.y as u32], self.pixels_per_point, &primitives)
    }

    fn run_frame(&mut self, position: f64, elapsed: Duration) -> Vec<ClippedShape> {
        self.clock += elapsed;
        let mut input = RawInput {
            time: Some(self.clock.as_secs_f64()),
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, self.layout.size())),
            max_texture_side: Some(4096),
            ..RawInput::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(self.pixels_per_point);
        let mut output = self.context.clone().run_ui(input, |ui| self.show(ui, position));
        self.rasteriser.update_textures(&mut output.textures_delta);
        output.shapes
    }

    fn show(&mut self, ui: &mut Ui, position: f64) {
        let has_scores = self.layout == ExportLayout::WithScores;
        let screen = ui.max_rect();
        let (field, panel) = hud::split_screen(screen);
        ui.painter().rect_filled(screen, 0, theme::BACKGROUND);
        let frame = FrameContext {
            ui,
            now: self.clock_origin + self.clock,
            area: if has_scores { field } else { screen },
            settings: &self.settings,
            keys_down: &[],
            play_sound: &|_, _| {},
            map_textures: &self.map_textures,
            chase_renderer: &ChaseRenderer::default(),
            close_up: self.close_up,
            paints_all_at_once: true,
            ghost: None,
        };
        let Some((state, viewport)) = self.replay.show(&frame, position, false) else { return };
        if has_scores {
            hud::verdict(ui, viewport, &state);
            ui.painter().rect_filled(panel, 0, theme::PANEL);
            let within_panel = UiBuilder::new().max_rect(panel.shrink(hud::SCREEN_MARGIN));
            ui.scope_builder(within_panel, |ui| hud::scoreboard(ui, None, &state, false));
        }
    }
}
