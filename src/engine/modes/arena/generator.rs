//! Arenas from a seed. They look the same turned half round, so neither end is the better one.

use super::FloorPlan;
use crate::engine::core::random::{KeyedRng, Purpose};

const COLUMNS: usize = 30;
const ROWS: usize = 20;
const PIECES: u32 = 17;

pub fn generate(seed: u64) -> FloorPlan {
    let mut attempts =
        (0..).filter_map(|attempt| FloorPlan::read(&sketch(KeyedRng::new(seed, Purpose::Arena, 0, attempt))).ok());
    attempts.find(|plan| plan.check().is_ok()).expect("it never ends")
}

fn sketch(mut rng: KeyedRng) -> String {
    let mut tiles = [['.'; COLUMNS]; ROWS];
    let mut put = |x: usize, y: usize, tile: char| {
        if (1..COLUMNS - 1).contains(&x) && (1..ROWS - 1).contains(&y) {
            (tiles[y][x], tiles[ROWS - 1 - y][COLUMNS - 1 - x]) = (tile, tile);
        }
    };
    let mut up_to = |most: usize| rng.between(0..=most as u32) as usize;
    for piece in 0..PIECES {
        // On a lattice, which leaves lanes two tiles wide.
        let (x, y, length) = (3 + 3 * up_to(COLUMNS / 3 - 2), 3 + 3 * up_to(ROWS / 3 - 2), 2 + up_to(2));
        let tile = ['#', '+', '#', '#', '+', '~'][piece as usize % 6];
        let [wide, high] = if tile == '~' { [3, 2] } else { [[length, 1], [1, length], [2, 2]][up_to(2)] };
        (0..wide * high).for_each(|nth| put(x + nth % wide, y + nth / wide, tile));
    }
    for (quarter, tile) in ['H', 'W', 'W', 'H', 'W'].into_iter().enumerate() {
        put(2 + 3 * up_to(COLUMNS / 6 - 1), 2 + 3 * quarter + up_to(1), tile);
    }
    let framed = |(y, row): (usize, &[char; COLUMNS])| -> String {
        let is_rim = |x: usize| x == 0 || y == 0 || x == COLUMNS - 1 || y == ROWS - 1;
        row.iter().enumerate().map(|(x, &tile)| if is_rim(x) { '#' } else { tile }).chain(['\n']).collect()
    };
    tiles.iter().enumerate().map(framed).collect()
}
