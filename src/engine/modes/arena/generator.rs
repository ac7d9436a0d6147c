//! Arenas from a seed. They look the same turned half round, so neither end is the better one.

use super::FloorPlan;
use crate::engine::core::random::{KeyedRng, Purpose};

const COLUMNS: usize = 30;
const ROWS: usize = 20;
const OBSTACLE_COUNT: usize = 17;
/// The tiles that obstacles are made of, in turn. These are the characters that [`FloorPlan::read`] takes.
const OBSTACLE_TILES: [char; 6] = ['#', '+', '#', '#', '+', '~'];
/// The pads of one half, from top to bottom.
const PADS: [char; 5] = ['H', 'W', 'W', 'H', 'W'];

/// Generates an arena in which a worm can get everywhere.
pub fn generate(seed: u64) -> FloorPlan {
    let mut attempts = (0..)
        .filter_map(|attempt| FloorPlan::read(&random_tiles(KeyedRng::new(seed, Purpose::Arena, 0, attempt))).ok());
    attempts.find(|plan| plan.check().is_ok()).expect("the attempts never end")
}

/// The text of a random arena, which may have parts that are walled off.
fn random_tiles(mut rng: KeyedRng) -> String {
    let mut tiles = [['#'; COLUMNS]; ROWS];
    for row in &mut tiles[1..ROWS - 1] {
        row[1..COLUMNS - 1].fill('.');
    }
    let mut put_pair = |x: usize, y: usize, tile: char| {
        if (1..COLUMNS - 1).contains(&x) && (1..ROWS - 1).contains(&y) {
            tiles[y][x] = tile;
            tiles[ROWS - 1 - y][COLUMNS - 1 - x] = tile;
        }
    };
    let mut up_to = |most: usize| rng.between(0..=most as u32) as usize;
    for tile in OBSTACLE_TILES.into_iter().cycle().take(OBSTACLE_COUNT) {
        // Obstacles stand on a lattice, which leaves lanes two tiles wide.
        let left = 3 + 3 * up_to(COLUMNS / 3 - 2);
        let top = 3 + 3 * up_to(ROWS / 3 - 2);
        let length = 2 + up_to(2);
        let [width, height] = if tile == '~' { [3, 2] } else { [[length, 1], [1, length], [2, 2]][up_to(2)] };
        for y in top..top + height {
            for x in left..left + width {
                put_pair(x, y, tile);
            }
        }
    }
    for (nth, pad) in PADS.into_iter().enumerate() {
        let x = 2 + 3 * up_to(COLUMNS / 6 - 1);
        let y = 2 + 3 * nth + up_to(1);
        put_pair(x, y, pad);
    }
    tiles.iter().flat_map(|row| row.iter().chain(&['\n'])).collect()
}
