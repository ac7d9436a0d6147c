//! Where a worm appears: out of every enemy's sight if there is such a place, and not near any.

use super::{Blocks, Fighter, FloorPlan, TILE, Tile};
use crate::engine::core::Side;
use crate::engine::core::geometry::{Point, Start};
use crate::engine::core::random::KeyedRng;
use crate::engine::core::units::{Angle, Px};
use crate::engine::modes::driving::{CollisionMap, RADIUS};

/// Further than this is no safer, and only makes the way back longer.
const FAR_ENOUGH: Px = Px::new(480);
/// So many hidden places are compared.
const CHOICES: usize = 8;
/// In a crowd that sees nearly everything, the search ends after so many places.
const TRIES: usize = 600;

pub fn choose(blocks: &Blocks, fighters: &[Fighter], side: Side, mut rng: KeyedRng) -> Start {
    let living = || fighters.iter().filter(|other| other.is_alive());
    let enemies: Vec<Point> = living().filter(|other| other.side != side).map(|other| other.worm.at).collect();
    let room_to = |cell: [i32; 2], [x, y]: [i32; 2]| {
        (1..8).take_while(|step| blocks.strength([cell[0] + x * step, cell[1] + y * step]) == 0).count()
    };
    const WAYS: [[i32; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
    let mut floor: Vec<[i32; 2]> = blocks.plan.cells().filter(|&cell| blocks.plan.tile(cell) == Tile::Floor).collect();
    let (mut best, mut hidden) = (None, 0);
    for _ in 0..floor.len().min(TRIES) {
        let cell = rng.draw(&mut floor);
        let at = FloorPlan::middle(cell);
        let is_free = living().all(|other| !other.worm.at.is_within(RADIUS * 3, at))
            && blocks.plan.pads.iter().all(|pad| pad.at != at);
        let closer = |(least, nearest), enemy: &Point| {
            if enemy.is_within(least, at) { (enemy.distance(at), Some(*enemy)) } else { (least, nearest) }
        };
        let (distance, nearest) = enemies.iter().fold((FAR_ENOUGH, None), closer);
        // The nearest is the likeliest to see it, and the cheapest to ask.
        let is_hidden = nearest.iter().chain(&enemies).all(|&enemy| !blocks.is_in_sight(enemy, at));
        let is_roomy = WAYS.into_iter().any(|way| room_to(cell, way) >= 2);
        let score = (is_free, is_hidden, is_roomy, distance.0 / TILE.0);
        if best.is_none_or(|(best, _)| score > best) {
            best = Some((score, cell));
        }
        hidden += usize::from(is_free && is_hidden);
        if hidden == CHOICES {
            break;
        }
    }
    let (_, cell) = best.expect("an arena has floor");
    let quarter = (0..4).max_by_key(|&quarter| room_to(cell, WAYS[quarter])).unwrap_or(0);
    Start { at: FloorPlan::middle(cell), heading: Angle::degrees(90) * quarter as i32 }
}
