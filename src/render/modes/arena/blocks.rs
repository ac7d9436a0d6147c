//! An arena's solid blocks and breakable crates: from above, on the minimap, and for the chase camera.

use crate::engine::arena::{Blocks, FloorPlan, TILE};
use crate::map::art::{Colours, WEAK_TILE};
use crate::render::chase::Mesh3d;
use crate::render::frame::Viewport;
use crate::render::paint::to_pos2;
use crate::ui::theme;
use egui::{Color32, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2};
use std::sync::Arc;

const SOLID_HEIGHT_PX: f32 = 36.0;
const CRATE_HEIGHT_PX: f32 = 30.0;

/// The cracks of a crate, in shares of a tile. Each further crack shows with another third of its strength gone.
const CRACKS: [[Vec2; 4]; 3] = [
    [vec2(0.42, 0.02), vec2(0.52, 0.26), vec2(0.4, 0.4), vec2(0.5, 0.56)],
    [vec2(0.98, 0.7), vec2(0.76, 0.58), vec2(0.66, 0.68), vec2(0.5, 0.56)],
    [vec2(0.1, 0.98), vec2(0.22, 0.74), vec2(0.36, 0.76), vec2(0.5, 0.56)],
];

/// The part of the field that a cell covers.
fn cell_area(cell: [i32; 2]) -> Rect {
    Rect::from_center_size(to_pos2(FloorPlan::middle(cell)), Vec2::splat(TILE.to_f32()))
}

/// A breakable tile that is still standing.
struct StandingCrate {
    area: Rect,
    strength: u8,
}

impl StandingCrate {
    fn all_in(blocks: &Blocks) -> impl Iterator<Item = StandingCrate> {
        blocks.plan.cells().filter_map(|cell| {
            let strength = blocks.strength(cell);
            (1..=Blocks::WEAK).contains(&strength).then(|| StandingCrate { area: cell_area(cell), strength })
        })
    }

    fn frame_colour(&self) -> Color32 {
        wood_colour(self.strength)
    }

    fn lid_colour(&self) -> Color32 {
        self.frame_colour().lerp_to_gamma(theme::BACKGROUND, 0.25)
    }

    /// The lines of its cracks, fitted into `rect`.
    fn cracks(&self, rect: Rect) -> impl Iterator<Item = [Pos2; 4]> {
        let third = Blocks::WEAK / 3;
        let count = (Blocks::WEAK - self.strength).div_ceil(third) + u8::from(self.strength <= third);
        CRACKS.into_iter().take(count.into()).map(move |crack| crack.map(|share| rect.lerp_inside(share)))
    }
}

/// A crate darkens as it loses strength.
fn wood_colour(strength: u8) -> Color32 {
    let shade = 0.3 * f32::from(Blocks::WEAK - strength) / f32::from(Blocks::WEAK);
    theme::rgb(WEAK_TILE).lerp_to_gamma(theme::BACKGROUND, shade)
}

/// Paints the crates from above. The solid blocks are part of the map's picture.
pub fn paint_crates(painter: &Painter, viewport: Viewport, blocks: &Blocks) {
    let is_in_view = |standing: &StandingCrate| viewport.rect_to_screen(standing.area).intersects(viewport.rect);
    let visible: Vec<StandingCrate> = StandingCrate::all_in(blocks).filter(is_in_view).collect();
    // All shadows come first, so that none falls on a neighbour.
    for standing in &visible {
        let shadow = viewport.rect_to_screen(standing.area).translate(vec2(4.0, 5.0) * viewport.scale);
        painter.rect_filled(shadow, 0, theme::SHADOW);
    }
    for standing in &visible {
        let rect = viewport.rect_to_screen(standing.area);
        let plank = Stroke::new(5.0 * viewport.scale, standing.frame_colour());
        let outside = rect.shrink(0.6);
        let inside = outside.shrink(plank.width);
        painter.rect(outside, 2, standing.lid_colour(), plank, StrokeKind::Inside);
        painter.line_segment([inside.left_bottom(), inside.right_top()], plank);
        for crack in standing.cracks(rect) {
            painter.line(crack.into(), Stroke::new(2.2 * viewport.scale, theme::BACKGROUND));
        }
    }
}

/// Paints every block and crate as a plain square.
pub fn paint_on_minimap(painter: &Painter, viewport: Viewport, blocks: &Blocks) {
    let mut mesh = egui::Mesh::default();
    for cell in blocks.plan.cells() {
        let colour = match blocks.strength(cell) {
            0 => continue,
            Blocks::SOLID => theme::WALL,
            strength => wood_colour(strength),
        };
        mesh.add_colored_rect(viewport.rect_to_screen(cell_area(cell)), colour);
    }
    painter.add(mesh);
}

/// The chase camera's mesh of the blocks, which is built again only when a tile has changed.
#[derive(Default)]
pub struct BlockMeshCache {
    built_from: Option<Blocks>,
    mesh: Arc<Mesh3d>,
}

impl BlockMeshCache {
    pub fn get_or_build(&mut self, blocks: &Blocks, colours: &Colours) -> Arc<Mesh3d> {
        if self.built_from.as_ref() != Some(blocks) {
            let mut mesh = Mesh3d::default();
            add_solid_blocks(&mut mesh, blocks, colours);
            add_crates(&mut mesh, blocks);
            self.mesh = Arc::new(mesh);
            self.built_from = Some(blocks.clone());
        }
        self.mesh.clone()
    }
}

fn add_solid_blocks(mesh: &mut Mesh3d, blocks: &Blocks, colours: &Colours) {
    let plan = &blocks.plan;
    let is_solid = |column: i32, row: i32| blocks.strength([column, row]) == Blocks::SOLID;
    // The ring of cells round the arena is solid too, and is built where it borders on open floor.
    for row in -1..=plan.rows {
        for column in -1..=plan.columns {
            let exposed = [[0, -1], [1, 0], [0, 1], [-1, 0]].map(|[x, y]| !is_solid(column + x, row + y));
            let is_inside = (0..plan.columns).contains(&column) && (0..plan.rows).contains(&row);
            if is_solid(column, row) && (is_inside || exposed.contains(&true)) {
                let chequer_shade = 0.08 * (column + row).rem_euclid(2) as f32;
                let colour = theme::rgb(colours.block()).lerp_to_gamma(theme::BACKGROUND, chequer_shade);
                mesh.add_block(cell_area([column, row]), SOLID_HEIGHT_PX, colour, theme::rgb(colours.barrier), exposed);
            }
        }
    }
}

fn add_crates(mesh: &mut Mesh3d, blocks: &Blocks) {
    for standing in StandingCrate::all_in(blocks) {
        // A crate sags as it breaks, which shows from any side.
        let height = CRATE_HEIGHT_PX * (0.6 + 0.4 * f32::from(standing.strength) / f32::from(Blocks::WEAK));
        mesh.add_block(standing.area.shrink(0.8), height, standing.frame_colour(), theme::DUST, [true; 4]);
        mesh.add_rect(standing.area.shrink(6.0), height + 0.2, standing.lid_colour());
        for crack in standing.cracks(standing.area) {
            for ends in crack.windows(2) {
                mesh.add_line([ends[0], ends[1]], 2.4, height + 0.5, theme::BACKGROUND);
            }
        }
    }
}
