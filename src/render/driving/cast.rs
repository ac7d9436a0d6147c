//! All that moves on a map in one frame, listed once for both cameras.

use super::creatures::Creature;
use super::place;
use crate::engine::driving::{RADIUS, Shot};
use crate::render::Discs;
use crate::render::Viewport;
use crate::render::chase::{Mesh, Pass, World};
use crate::ui::theme;
use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2};

/// It lies on the ground.
pub enum Decal {
    Disc(Pos2, f32, Color32),
    Line([Pos2; 2], f32, Color32),
}

pub struct Streak {
    pub tip: Pos2,
    pub tail: Pos2,
    pub radius: f32,
    pub colour: Color32,
}

impl Streak {
    /// `lead` of a tick before where the shot is.
    pub fn of(shot: &Shot, lead: f32, radius: f32, colour: Color32) -> Streak {
        let velocity = place(shot.velocity).to_vec2();
        let tip = place(shot.at) - velocity * lead;
        Streak { tip, tail: tip - velocity * if velocity.length() > 50.0 { 1.0 - lead } else { 1.6 }, radius, colour }
    }
}

#[derive(Default)]
pub struct Cast {
    pub decals: Vec<Decal>,
    /// The last lies on top.
    pub creatures: Vec<Creature>,
    pub streaks: Vec<Streak>,
}

impl Cast {
    pub fn paint(&self, painter: &Painter, lens: Viewport) {
        let mut discs = Discs::on(painter);
        for decal in &self.decals {
            match *decal {
                Decal::Disc(at, radius, colour) => {
                    _ = lens.see(at).map(|(at, scale)| discs.add(at, radius * scale, colour))
                }
                Decal::Line(ends, width, colour) => {
                    _ = painter.line_segment(ends.map(|end| lens.at(end)), Stroke::new(width * lens.scale, colour))
                }
            }
        }
        self.creatures.iter().for_each(|creature| creature.paint(&mut discs, lens));
        for &Streak { tip, tail, radius, colour } in &self.streaks {
            let (tip, tail, radius) = (lens.at(tip), lens.at(tail), (radius * lens.scale).max(1.5));
            let aside = (tip - tail).normalized().rot90() * radius;
            painter.add(Shape::convex_polygon(
                vec![tip + aside, tail, tip - aside],
                colour.gamma_multiply(0.8),
                Stroke::NONE,
            ));
            discs.add(tip, radius * 2.2, colour.gamma_multiply(0.25));
            discs.add(tip, radius, colour.lerp_to_gamma(theme::TEXT, 0.7));
        }
    }

    pub fn add_to(&self, world: &mut World) {
        let [mut ground, mut figures, mut glow] = [(); 3].map(|()| Mesh::default());
        let radius = RADIUS.to_f32();
        for decal in &self.decals {
            match *decal {
                Decal::Disc(at, radius, colour) => ground.disc(at, radius, colour),
                Decal::Line(ends, width, colour) => ground.line(ends, width, 0.0, colour),
            }
        }
        for creature in &self.creatures {
            let faded = |colour: Color32| colour.gamma_multiply(creature.opacity);
            let mesh = if creature.opacity < 1.0 { &mut glow } else { &mut figures };
            for (at, radius, colour) in creature.joints() {
                ground.disc(at + Vec2::splat(1.5), radius * 1.15, faded(theme::SHADOW));
                mesh.ball(at, radius, radius, faded(colour));
            }
            ground.disc(creature.at + Vec2::splat(2.0), radius * 1.3, faded(theme::SHADOW));
            mesh.head(creature.at, radius, creature.heading_rad, faded(creature.look.colour), creature.gaze_rad);
        }
        for &Streak { tip, tail, radius: size, colour } in &self.streaks {
            ground.disc(tip, size * 2.5, colour.gamma_multiply(0.2));
            figures.ball(tip, radius, size, colour.lerp_to_gamma(theme::TEXT, 0.7));
            glow.line([tail, tip], size * 1.6, radius, colour.gamma_multiply(0.6));
        }
        [(Pass::Ground, ground), (Pass::Figures, figures), (Pass::Glow, glow)]
            .into_iter()
            .for_each(|(pass, mesh)| world.add(pass, mesh));
    }
}
