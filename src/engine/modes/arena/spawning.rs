//! Where a worm appears: out of every enemy's sight if there is such a place, and not near any.

use super::{Blocks, Fighter, FloorPlan, TILE};
use crate::engine::core::Side;
use crate::engine::core::geometry::{Point, Start};
use crate::engine::core::random::KeyedRng;
use crate::engine::core::units::{Angle, Px};
use crate::engine::modes::driving::{CollisionMap, RADIUS};

/// Being further from the enemies than this is no safer, and only makes the way back longer.
const FAR_ENOUGH: Px = Px::new(480);
/// The search ends once it has compared this many free and hidden places.
const HIDDEN_CHOICES: usize = 8;
/// The search also ends after this many places, for a crowd that sees nearly everything.
const TRIES_MAX: usize = 600;
/// The step to the next tile for each quarter turn clockwise from east.
const DIRECTIONS: [[i32; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/// How good a place is to appear at. Greater is better, and an earlier field outweighs all later ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SpawnScore {
    /// No worm or pad is there.
    is_free: bool,
    is_hidden: bool,
    has_room_to_drive: bool,
    tiles_from_enemies: i32,
}

/// Chooses where a worm of `side` appears, facing the longest free way.
pub fn choose(blocks: &Blocks, fighters: &[Fighter], side: Side, mut rng: KeyedRng) -> Start {
    let is_enemy = |other: &&Fighter| other.is_alive() && other.side != side;
    let enemies: Vec<Point> = fighters.iter().filter(is_enemy).map(|enemy| enemy.worm.at).collect();
    let mut floor = blocks.plan.floor_cells();
    let mut best = None;
    let mut hidden_count = 0;
    for _ in 0..floor.len().min(TRIES_MAX) {
        let cell = rng.draw(&mut floor);
        let score = score_of(cell, blocks, fighters, &enemies);
        if best.is_none_or(|(best_score, _)| score > best_score) {
            best = Some((score, cell));
        }
        hidden_count += usize::from(score.is_free && score.is_hidden);
        if hidden_count == HIDDEN_CHOICES {
            break;
        }
    }
    let (_, cell) = best.expect("an arena has floor");
    let quarter = (0..4).max_by_key(|&quarter| free_tiles_ahead(blocks, cell, DIRECTIONS[quarter])).unwrap_or(0);
    Start { at: FloorPlan::middle(cell), heading: Angle::degrees(90) * quarter as i32 }
}

fn score_of(cell: [i32; 2], blocks: &Blocks, fighters: &[Fighter], enemies: &[Point]) -> SpawnScore {
    let at = FloorPlan::middle(cell);
    let mut distance = FAR_ENOUGH;
    let mut nearest = None;
    for &enemy in enemies {
        if enemy.is_within(distance, at) {
            distance = enemy.distance(at);
            nearest = Some(enemy);
        }
    }
    let has_worm = fighters.iter().any(|other| other.is_alive() && other.worm.at.is_within(RADIUS * 3, at));
    SpawnScore {
        is_free: !has_worm && blocks.plan.pads.iter().all(|pad| pad.at != at),
        // The nearest enemy is tested first: it is the likeliest to see the place, and the cheapest to test.
        is_hidden: nearest.iter().chain(enemies).all(|&enemy| !blocks.is_in_sight(enemy, at)),
        has_room_to_drive: DIRECTIONS.into_iter().any(|direction| free_tiles_ahead(blocks, cell, direction) >= 2),
        tiles_from_enemies: distance.0 / TILE.0,
    }
}

/// How many tiles in a row are free from `cell` in a direction, up to seven.
fn free_tiles_ahead(blocks: &Blocks, [column, row]: [i32; 2], [x, y]: [i32; 2]) -> usize {
    (1..8).take_while(|step| blocks.strength([column + x * step, row + y * step]) == 0).count()
}
