//! The picture behind the menus: a round of real bots, which comes to rest after a few seconds.

use crate::engine::bots::{Bots, Level};
use crate::engine::rules::{Preset, Rules};
use crate::engine::survival::Round;
use crate::engine::{Setup, Side, Simulation, WormId};
use crate::net::colour::Colour;
use crate::net::protocol::PlayerId;
use crate::render::modes::survival::{PaintBudget, TrailLayout, TrailTexture};
use crate::render::paint::{Discs, WormStyle, sprites, to_pos2, to_vec2};
use crate::ui::{theme, widgets};
use egui::emath::easing;
use egui::{Color32, Painter, Pos2, Rect, Ui};

const WORMS: usize = 14;
/// The worms share this many of the palette's first colours.
const COLOURS: usize = 7;
/// The round plays [`TICKS`] ticks in this time, slowing down as it goes.
const DURATION_S: f64 = 4.0;
const TICKS: f32 = 560.0;
const TEXTURE_SIZE: [usize; 2] = [1920, 1080];

/// A Survival round that fills the window behind the menus.
pub struct MenuBackground {
    round: Round,
    bots: Bots<Round>,
    trails: TrailTexture,
    /// egui's time when the round was first shown moving.
    began_s: Option<f64>,
}

impl Default for MenuBackground {
    fn default() -> MenuBackground {
        let kurve = Preset::named("kurve").expect("it is shipped").rules;
        let rules = Rules { field_width_px: 1280, worm_width_px: 9, start_area_percent: 95, ..kurve };
        let setup = Setup { rules, seed: rand::random(), sides: (0..WORMS as u8).map(Side).collect() };
        MenuBackground {
            round: Round::new(&setup).expect("there is room"),
            bots: Bots::new(WormId::first(WORMS).map(|worm| (worm, Level::Normal)), rand::random()),
            trails: TrailTexture::default(),
            began_s: None,
        }
    }
}

impl MenuBackground {
    /// Frees the trails' texture, which is painted again when the background is next shown.
    pub fn hide(&mut self) {
        self.trails = TrailTexture::default();
    }

    /// Paints the round over the whole window. It is dim and has no heads unless `is_bright`, and it skips
    /// to its end if `is_still`.
    pub fn show(&mut self, ui: &Ui, is_bright: bool, is_still: bool) {
        let progress = if is_still { 1.0 } else { self.progress_at(ui.input(|input| input.time)) };
        while (self.round.tick() as f32) < easing::quadratic_out(progress) * TICKS {
            let key_changes = self.bots.steer(&self.round);
            self.round.step(&key_changes);
        }
        let history = self.round.history();
        let region = Rect::from_min_max(Pos2::ZERO, to_pos2(history.field));
        let layout = TrailLayout { region, size: TEXTURE_SIZE, styles: (0..WORMS).map(style).collect() };
        self.trails.read_history(layout, history, PaintBudget::Frame);
        if progress < 1.0 || !self.trails.is_complete() {
            widgets::keep_animating(ui.ctx());
        }

        let screen = ui.ctx().content_rect();
        let scale = (screen.size() / region.size()).max_elem();
        let rect = Rect::from_center_size(screen.center(), region.size() * scale);
        if let Some(texture) = self.trails.paint(ui.ctx()) {
            let tint = Color32::WHITE.gamma_multiply(if is_bright { 0.42 } else { 0.16 });
            ui.painter().image(texture, rect, sprites::WHOLE_TEXTURE, tint);
        }
        if is_bright {
            self.paint_heads(ui.painter(), rect.min, scale);
        }
    }

    /// How much of its time the round has run, from 0 to 1. The first call starts the clock.
    fn progress_at(&mut self, now_s: f64) -> f32 {
        let began_s = *self.began_s.get_or_insert(now_s);
        ((now_s - began_s) / DURATION_S).min(1.0) as f32
    }

    fn paint_heads(&self, painter: &Painter, origin: Pos2, scale: f32) {
        let mut discs = Discs::on(painter);
        for (nth, worm) in self.round.worms().iter().enumerate() {
            let centre = origin + to_vec2(worm.at) * scale;
            let radius = worm.radius.to_f32() * scale + 1.5;
            let colour = theme::BACKGROUND.lerp_to_gamma(style(nth).colour, 0.6);
            let gaze_rad = worm.alive.then_some(worm.keys().side() as f32);
            sprites::head(&mut discs, centre, radius, worm.heading.radians(), colour, gaze_rad);
        }
    }
}

fn style(nth_worm: usize) -> WormStyle {
    WormStyle::of(PlayerId(0), Colour::PALETTE[nth_worm % COLOURS], false)
}
