//! Behind the menus: a round of real bots, which comes to rest after a few seconds.

use crate::engine::bots::{Bots, Level};
use crate::engine::rules::{Preset, Rules};
use crate::engine::survival::Round;
use crate::engine::{Setup, Side, Simulation, WormId};
use crate::net::colour::Colour;
use crate::net::protocol::PlayerId;
use crate::render::Discs;
use crate::render::Effort;
use crate::render::{Subject, TrailTexture, WormStyle, sprites};
use crate::ui::widgets;
use egui::emath::easing;
use egui::{Color32, Rect, Ui, Vec2};

const WORMS: usize = 14;
const SECONDS: f64 = 4.0;
const TICKS: f32 = 560.0;
const SIZE: [usize; 2] = [1920, 1080];

pub struct MenuBackground {
    round: Round,
    crew: Bots<Round>,
    trails: TrailTexture,
    began_s: Option<f64>,
}

impl Default for MenuBackground {
    fn default() -> MenuBackground {
        let kurve = Preset::named("kurve").expect("it is shipped").rules;
        let rules = Rules { field_width_px: 1280, worm_width_px: 9, start_area_percent: 95, ..kurve };
        let setup = Setup { rules, seed: rand::random(), sides: (0..WORMS as u8).map(Side).collect() };
        let crew = Bots::new(WormId::first(WORMS).map(|worm| (worm, Level::Normal)), rand::random());
        MenuBackground {
            round: Round::new(&setup).expect("there is room"),
            crew,
            trails: TrailTexture::default(),
            began_s: None,
        }
    }
}

impl MenuBackground {
    /// Frees its picture, which is painted again when it is next shown.
    pub fn hide(&mut self) {
        self.trails = TrailTexture::default();
    }

    pub fn show(&mut self, ui: &Ui, is_bright: bool, is_still: bool) {
        let now_s = ui.input(|input| input.time);
        let part =
            if is_still { 1.0 } else { ((now_s - *self.began_s.get_or_insert(now_s)) / SECONDS).min(1.0) as f32 };
        while (self.round.tick() as f32) < easing::quadratic_out(part) * TICKS {
            self.round.step(&self.crew.steer(&self.round));
        }
        let looks: Vec<WormStyle> =
            (0..WORMS).map(|nth| WormStyle::of(PlayerId(0), Colour::PALETTE[nth % 7], false)).collect();
        let past = self.round.history();
        let view = Rect::from_min_max(egui::Pos2::ZERO, past.field.to_f32().into());
        let batch = self.trails.collect(Subject { view, size: SIZE, looks: looks.clone() }, past, Effort::Brisk);
        if part < 1.0 || !batch.is_last {
            widgets::keep_animating(ui.ctx());
        }

        let (screen, field) = (ui.ctx().content_rect(), Vec2::from(self.round.field().to_f32()));
        let scale = (screen.size() / field).max_elem();
        let rect = Rect::from_center_size(screen.center(), field * scale);
        let strength = if is_bright { 0.42 } else { 0.16 };
        if let Some(texture) = self.trails.paint(ui.ctx(), &batch) {
            ui.painter().image(texture, rect, sprites::WHOLE_TEXTURE, Color32::WHITE.gamma_multiply(strength));
        }
        for (worm, look) in self.round.worms().iter().zip(looks).filter(|_| is_bright) {
            let (at, colour) = (
                rect.min + Vec2::from(worm.at.to_f32()) * scale,
                crate::ui::theme::BACKGROUND.lerp_to_gamma(look.colour, 0.6),
            );
            let gaze = worm.alive.then_some(worm.keys().side() as f32);
            sprites::head(
                &mut Discs::on(ui.painter()),
                at,
                worm.radius.to_f32() * scale + 1.5,
                worm.heading.radians(),
                colour,
                gaze,
            );
        }
    }
}
