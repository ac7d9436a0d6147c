//! Each fuzz target on its seeds, on seeded mutations of them, and on all that the fuzzer has found.

mod targets;

use networmrace::render::export;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use std::path::Path;

fn mutations(seeds: &[Vec<u8>]) -> impl Iterator<Item = Vec<u8>> {
    let mut rng = Pcg32::seed_from_u64(1);
    std::iter::repeat_with(move || {
        let mut bytes = seeds.choose(&mut rng).unwrap().clone();
        for _ in 0..2 {
            let at = rng.random_range(0..bytes.len());
            bytes[at] = rng.random();
        }
        bytes
    })
}

/// With `CORPUS` set to a folder, it also leaves the seeds there for the fuzzer.
fn check(target: &str, run: fn(&[u8]), seeds: &[Vec<u8>]) {
    if let Some(folder) = std::env::var_os("CORPUS").map(|corpus| Path::new(&corpus).join(target)) {
        std::fs::create_dir_all(&folder).unwrap();
        seeds.iter().enumerate().for_each(|(nth, seed)| std::fs::write(folder.join(nth.to_string()), seed).unwrap());
    }
    let finds = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzz/finds")).unwrap().flatten();
    let finds = finds.filter(|find| find.file_name().to_string_lossy().starts_with(target));
    let finds = finds.map(|find| std::fs::read(find.path()).unwrap());
    seeds.iter().cloned().chain(finds).chain(mutations(seeds).take(40)).for_each(|bytes| run(&bytes));
}

macro_rules! survives {
    ($($target:ident in $($module:ident)::+),*) => {$(
        #[test]
        fn $target() {
            check(stringify!($target), targets::$($module)::+::run, &targets::$($module)::+::seeds());
        }
    )*};
}

survives!(server in server, client in client, snapshot in snapshot, map in map, replay in replay, settings in typed::settings, address in typed::address);

/// Too slow for the fuzzer. `SEEDS` sets how many.
#[test]
fn a_replay_with_absurd_numbers_can_be_drawn() {
    let (seeds, count) = (targets::replay::seeds(), std::env::var("SEEDS").map_or(9, |count| count.parse().unwrap()));
    for game in mutations(&seeds).filter_map(|bytes| targets::replay::game(&bytes)).take(count) {
        assert_eq!(export::thumbnail(game.last_round()).resolution(), [256, 144]);
    }
}
