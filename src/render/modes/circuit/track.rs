//! What is drawn of a track besides its picture: barriers, the next checkpoint, oil, and the minimap's route.

use crate::engine::circuit::{Guidance, Racer, Slick, Track};
use crate::render::chase::Mesh3d;
use crate::render::frame::{FrameContext, FrameState, Viewport};
use crate::render::map_textures::WholeMap;
use crate::render::modes::driving::Decal;
use crate::render::paint::{sprites, to_pos2, to_vec2};
use crate::ui::theme;
use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2};

const BARRIER_HALF_WIDTH_PX: f32 = 3.0;
const BARRIER_HEIGHT_PX: f32 = 15.0;
/// Barriers alternate between two tones on a chequerboard with squares of this side, which shows the speed.
const BARRIER_STRIPE_PX: f32 = 40.0;

/// The track's walls, for the chase camera.
pub fn barrier_mesh(map: &WholeMap) -> Mesh3d {
    let mut mesh = Mesh3d::default();
    for edge in &map.wall_edges {
        let [from, to] = edge.map(Pos2::from);
        let inward = (from - to).normalized().rot90() * BARRIER_HALF_WIDTH_PX;
        let square = (from.x / BARRIER_STRIPE_PX).floor() + (from.y / BARRIER_STRIPE_PX).floor();
        let kerb_share = if square as i32 % 2 == 0 { 0.45 } else { 0.0 };
        let colour = theme::rgb(map.colours.barrier).lerp_to_gamma(theme::rgb(map.colours.kerb), kerb_share);
        mesh.add_wall([from + inward, to + inward], BARRIER_HALF_WIDTH_PX, BARRIER_HEIGHT_PX, colour);
    }
    mesh
}

/// Paints the track's picture, its route and its finish line.
pub fn paint_on_minimap(
    frame: &FrameContext,
    state: &FrameState,
    painter: &Painter,
    viewport: Viewport,
    track: &Track,
) {
    if let Some(map) = &state.map
        && let Some(thumbnail) = frame.map_textures.thumbnail(frame.ui.ctx(), map)
    {
        painter.image(thumbnail.id(), viewport.rect, sprites::WHOLE_TEXTURE, Color32::WHITE.gamma_multiply(0.6));
    }
    let route = track.route.points().iter().step_by(2).map(|&point| viewport.to_screen(to_pos2(point))).collect();
    painter.add(Shape::closed_line(route, Stroke::new(2.5, theme::FAINT)));
    let finish = &track.gates[0];
    let centre = viewport.to_screen(to_pos2(finish.middle));
    let across = to_vec2(finish.forward.across()) * 6.0;
    painter.line_segment([centre - across, centre + across], Stroke::new(2.5, theme::TEXT));
}

/// Marks the checkpoint that `racer` must pass next, strongly if they have missed it.
pub fn add_next_gate(decals: &mut Vec<Decal>, track: &Track, racer: &Racer) {
    if !racer.is_racing() || racer.passed == 0 {
        return;
    }
    let gate = track.gate(racer.passed);
    let is_missed = matches!(racer.guidance(track), Some((Guidance::MissedCheckpoint, _)));
    let ends = [gate.line.from, gate.line.to].map(to_pos2);
    let colour = if is_missed { theme::GOLD } else { theme::ACCENT };
    decals.push(Decal::Line { ends, width: 5.0, colour: colour.gamma_multiply(if is_missed { 0.8 } else { 0.22 }) });
    decals.extend(ends.map(|centre| Decal::Disc { centre, radius: 6.0, colour }));
}

/// Adds a puddle of five blobs with a shiny rim, which spreads just after it is dropped.
pub fn add_oil_slick(decals: &mut Vec<Decal>, slick: &Slick, state: &FrameState) {
    const FIFTH_OF_A_TURN_RAD: f32 = 1.257;
    let age_ticks = (state.scene.position - f64::from(slick.since)) as f32;
    let centre = to_pos2(slick.at);
    let radius = Slick::RADIUS.to_f32() * (age_ticks / 10.0 + 0.4).min(1.0);
    let blobs: [Pos2; 5] = std::array::from_fn(|nth| {
        // The tick of its dropping turns each slick differently.
        let direction = Vec2::angled(slick.since as f32 + nth as f32 * FIFTH_OF_A_TURN_RAD);
        centre + direction * radius * (0.36 + 0.09 * (nth % 2) as f32)
    });
    let blob_radius = radius * 0.62;
    decals.extend(blobs.map(|centre| Decal::Disc { centre, radius: blob_radius + 1.8, colour: theme::OIL_SHEEN }));
    decals.extend(blobs.map(|centre| Decal::Disc { centre, radius: blob_radius, colour: theme::OIL }));
    let highlight = centre - Vec2::splat(radius * 0.3);
    decals.push(Decal::Disc { centre: highlight, radius: radius * 0.2, colour: theme::OIL_SHEEN.gamma_multiply(0.6) });
}
