//! All that moves on a map in one frame, listed once for both cameras. Lengths are in px of the field.

use super::worm_figure::WormFigure;
use crate::engine::driving::{RADIUS, Shot};
use crate::render::chase::{Mesh3d, RenderPass, Scene3d};
use crate::render::frame::{FrameState, Viewport};
use crate::render::paint::{Discs, to_pos2, to_vec2};
use crate::ui::theme;
use egui::{Color32, Painter, Pos2, Shape, Stroke};

/// The tracer of a shot that is faster than this, in px a tick, reaches back only to the start of the tick.
const FAST_SHOT_PX: f32 = 50.0;
/// A slower shot's tracer shows this many ticks of its path.
const TRACER_TICKS: f32 = 1.6;

/// A flat shape that lies on the ground.
pub enum Decal {
    Disc { centre: Pos2, radius: f32, colour: Color32 },
    Line { ends: [Pos2; 2], width: f32, colour: Color32 },
}

/// A shot in flight, with a glowing tail.
pub struct Tracer {
    tip: Pos2,
    tail: Pos2,
    radius: f32,
    colour: Color32,
}

impl Tracer {
    /// The tracer of `shot`, in its owner's colour. It is moved back from the tick's end to the frame's time.
    pub fn of(shot: &Shot, state: &FrameState, radius: f32) -> Tracer {
        let lead_ticks = state.scene.lead();
        let velocity = to_vec2(shot.velocity);
        let tip = to_pos2(shot.at) - velocity * lead_ticks;
        let tail_ticks = if velocity.length() > FAST_SHOT_PX { 1.0 - lead_ticks } else { TRACER_TICKS };
        Tracer { tip, tail: tip - velocity * tail_ticks, radius, colour: state.colour(shot.owner) }
    }

    fn tip_colour(&self) -> Color32 {
        self.colour.lerp_to_gamma(theme::TEXT, 0.7)
    }

    fn paint(&self, painter: &Painter, discs: &mut Discs, viewport: Viewport) {
        let tip = viewport.to_screen(self.tip);
        let tail = viewport.to_screen(self.tail);
        let radius = (self.radius * viewport.scale).max(1.5);
        let aside = (tip - tail).normalized().rot90() * radius;
        let corners = vec![tip + aside, tail, tip - aside];
        painter.add(Shape::convex_polygon(corners, self.colour.gamma_multiply(0.8), Stroke::NONE));
        discs.add(tip, radius * 2.2, self.colour.gamma_multiply(0.25));
        discs.add(tip, radius, self.tip_colour());
    }
}

/// The moving things of one frame. Within each list, the last lies on top.
#[derive(Default)]
pub struct DrawList {
    pub decals: Vec<Decal>,
    pub worms: Vec<WormFigure>,
    pub tracers: Vec<Tracer>,
}

impl DrawList {
    /// Paints everything from above.
    pub fn paint(&self, painter: &Painter, viewport: Viewport) {
        let mut discs = Discs::on(painter);
        for decal in &self.decals {
            match *decal {
                Decal::Disc { centre, radius, colour } => {
                    if let Some((centre, scale)) = viewport.project(centre) {
                        discs.add(centre, radius * scale, colour);
                    }
                }
                Decal::Line { ends, width, colour } => {
                    let stroke = Stroke::new(width * viewport.scale, colour);
                    painter.line_segment(ends.map(|end| viewport.to_screen(end)), stroke);
                }
            }
        }
        for worm in &self.worms {
            worm.paint(&mut discs, viewport);
        }
        for tracer in &self.tracers {
            tracer.paint(painter, &mut discs, viewport);
        }
    }

    /// Adds everything to the chase camera's scene.
    pub fn add_to_scene(&self, scene: &mut Scene3d) {
        let mut ground = Mesh3d::default();
        let mut figures = Mesh3d::default();
        let mut translucent = Mesh3d::default();
        for decal in &self.decals {
            match *decal {
                Decal::Disc { centre, radius, colour } => ground.add_disc(centre, radius, colour),
                Decal::Line { ends, width, colour } => ground.add_line(ends, width, 0.0, colour),
            }
        }
        for worm in &self.worms {
            let body = if worm.is_translucent() { &mut translucent } else { &mut figures };
            worm.add_to_meshes(body, &mut ground);
        }
        // Shots fly at the height of a head's centre.
        let height = RADIUS.to_f32();
        for tracer @ &Tracer { tip, tail, radius, colour } in &self.tracers {
            ground.add_disc(tip, radius * 2.5, colour.gamma_multiply(0.2));
            figures.add_ball(tip, height, radius, tracer.tip_colour());
            translucent.add_line([tail, tip], radius * 1.6, height, colour.gamma_multiply(0.6));
        }
        scene.add(RenderPass::Ground, ground);
        scene.add(RenderPass::Figures, figures);
        scene.add(RenderPass::Translucent, translucent);
    }
}
