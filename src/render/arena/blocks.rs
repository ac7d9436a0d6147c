//! An arena's tiles as they stand: from above, on the minimap, and with height.

use crate::engine::arena::{Blocks, FloorPlan, TILE};
use crate::map::art::{Colours, WEAK_TILE};
use crate::render::Viewport;
use crate::render::chase::Mesh;
use crate::render::driving::place;
use crate::ui::theme;
use egui::{Color32, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2};
use std::sync::Arc;

const SOLID_PX: f32 = 36.0;
const CRATE_PX: f32 = 30.0;

/// In shares of a tile. Each further crack shows with another third of its strength gone.
const CRACKS: [[Vec2; 4]; 3] = [
    [vec2(0.42, 0.02), vec2(0.52, 0.26), vec2(0.4, 0.4), vec2(0.5, 0.56)],
    [vec2(0.98, 0.7), vec2(0.76, 0.58), vec2(0.66, 0.68), vec2(0.5, 0.56)],
    [vec2(0.1, 0.98), vec2(0.22, 0.74), vec2(0.36, 0.76), vec2(0.5, 0.56)],
];

fn area(cell: [i32; 2]) -> Rect {
    Rect::from_center_size(place(FloorPlan::middle(cell)), Vec2::splat(TILE.to_f32()))
}

fn on_screen(lens: Viewport, cell: [i32; 2]) -> Rect {
    Rect::from_min_max(lens.at(area(cell).min), lens.at(area(cell).max))
}

fn crates(blocks: &Blocks) -> impl Iterator<Item = ([i32; 2], u8)> {
    blocks
        .plan
        .cells()
        .map(|cell| (cell, blocks.strength(cell)))
        .filter(|(_, strength)| (1..=Blocks::WEAK).contains(strength))
}

fn wood(strength: u8) -> Color32 {
    theme::rgb(WEAK_TILE)
        .lerp_to_gamma(theme::BACKGROUND, 0.3 * f32::from(Blocks::WEAK - strength) / f32::from(Blocks::WEAK))
}

fn cracks(rect: Rect, strength: u8) -> impl Iterator<Item = [Pos2; 4]> {
    let count = (Blocks::WEAK - strength).div_ceil(Blocks::WEAK / 3) + u8::from(strength <= Blocks::WEAK / 3);
    CRACKS.into_iter().take(count.into()).map(move |crack| crack.map(|share| rect.lerp_inside(share)))
}

pub fn paint_crates(painter: &Painter, lens: Viewport, blocks: &Blocks) {
    let seen = || {
        crates(blocks)
            .map(|(cell, strength)| (on_screen(lens, cell), strength))
            .filter(|(rect, _)| rect.intersects(lens.rect))
    };
    seen().for_each(|(rect, _)| _ = painter.rect_filled(rect.translate(vec2(4.0, 5.0) * lens.scale), 0, theme::SHADOW));
    for (rect, strength) in seen() {
        let frame = Stroke::new(5.0 * lens.scale, wood(strength));
        let inside = rect.shrink(0.6);
        painter.rect(inside, 2, wood(strength).lerp_to_gamma(theme::BACKGROUND, 0.25), frame, StrokeKind::Inside);
        painter.line_segment([inside.shrink(frame.width).left_bottom(), inside.shrink(frame.width).right_top()], frame);
        cracks(rect, strength)
            .for_each(|crack| _ = painter.line(crack.into(), Stroke::new(2.2 * lens.scale, theme::BACKGROUND)));
    }
}

pub fn paint_plan(painter: &Painter, lens: Viewport, blocks: &Blocks) {
    let mut mesh = egui::Mesh::default();
    for cell in blocks.plan.cells() {
        match blocks.strength(cell) {
            0 => {}
            Blocks::SOLID => mesh.add_colored_rect(on_screen(lens, cell), theme::WALL),
            strength => mesh.add_colored_rect(on_screen(lens, cell), wood(strength)),
        }
    }
    painter.add(mesh);
}

/// Made again only when a tile has changed.
#[derive(Default)]
pub struct Raised(Option<(Blocks, Arc<Mesh>)>);

impl Raised {
    pub fn mesh(&mut self, blocks: &Blocks, colours: &Colours) -> Arc<Mesh> {
        self.0.take_if(|(known, _)| known != blocks);
        self.0.get_or_insert_with(|| (blocks.clone(), Arc::new(raise(blocks, colours)))).1.clone()
    }
}

fn raise(blocks: &Blocks, colours: &Colours) -> Mesh {
    let (mut mesh, plan) = (Mesh::default(), &blocks.plan);
    // With the ring round the arena, which is solid too.
    for cell @ [column, row] in (-1..=plan.rows).flat_map(|row| (-1..=plan.columns).map(move |column| [column, row])) {
        let open =
            [[0, -1], [1, 0], [0, 1], [-1, 0]].map(|[x, y]| blocks.strength([column + x, row + y]) != Blocks::SOLID);
        let is_inside = (0..plan.columns).contains(&column) && (0..plan.rows).contains(&row);
        if blocks.strength(cell) == Blocks::SOLID && (is_inside || open.contains(&true)) {
            let tone = theme::rgb(colours.block())
                .lerp_to_gamma(theme::BACKGROUND, 0.08 * (column + row).rem_euclid(2) as f32);
            mesh.block(area(cell), SOLID_PX, [tone, theme::rgb(colours.barrier)], open);
        }
    }
    for (cell, strength) in crates(blocks) {
        // A crate sags as it breaks, which shows from any side.
        let height = CRATE_PX * (0.6 + 0.4 * f32::from(strength) / f32::from(Blocks::WEAK));
        mesh.block(area(cell).shrink(0.8), height, [wood(strength), theme::DUST], [true; 4]);
        mesh.rect(area(cell).shrink(6.0), height + 0.2, wood(strength).lerp_to_gamma(theme::BACKGROUND, 0.25));
        for crack in cracks(area(cell), strength) {
            crack.windows(2).for_each(|ends| mesh.line([ends[0], ends[1]], 2.4, height + 0.5, theme::BACKGROUND));
        }
    }
    mesh
}
