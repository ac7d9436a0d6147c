//! Runs each fuzz target on its seeds, on repeatable mutations of them, and on every input that the fuzzer has found.

mod targets;

use networmrace::render::export;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use std::path::Path;

const MUTATIONS_PER_TARGET: usize = 40;

/// An endless series of seeds with two bytes replaced in each.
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

/// The inputs that once broke `target`.
fn finds(target: &str) -> Vec<Vec<u8>> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzz/finds")).unwrap().flatten();
    let own_entries = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(target));
    own_entries.map(|entry| std::fs::read(entry.path()).unwrap()).collect()
}

/// Runs one target. If the variable `CORPUS` names a folder, the seeds are also left there for the fuzzer.
fn check(target: &str, run: fn(&[u8]), seeds: &[Vec<u8>]) {
    if let Some(corpus) = std::env::var_os("CORPUS") {
        let folder = Path::new(&corpus).join(target);
        std::fs::create_dir_all(&folder).unwrap();
        for (index, seed) in seeds.iter().enumerate() {
            std::fs::write(folder.join(index.to_string()), seed).unwrap();
        }
    }
    for input in seeds.iter().cloned().chain(finds(target)).chain(mutations(seeds).take(MUTATIONS_PER_TARGET)) {
        run(&input);
    }
}

/// Declares a test for each `name in module` of `targets`.
macro_rules! test_targets {
    ($($target:ident in $($module:ident)::+),*) => {$(
        #[test]
        fn $target() {
            check(stringify!($target), targets::$($module)::+::run, &targets::$($module)::+::seeds());
        }
    )*};
}

test_targets!(
    server in server,
    client in client,
    snapshot in snapshot,
    map in map,
    replay in replay,
    settings in typed::settings,
    address in typed::address
);

/// Drawing is too slow for the fuzzer, so it is tried only here. The variable `SEEDS` sets how many replays.
#[test]
fn a_replay_with_absurd_numbers_can_be_drawn() {
    let seeds = targets::replay::seeds();
    let count = std::env::var("SEEDS").map_or(9, |count| count.parse().unwrap());
    for replay in mutations(&seeds).filter_map(|bytes| targets::replay::from_plain_records(&bytes)).take(count) {
        assert_eq!(export::thumbnail(replay.last_round()).resolution(), [256, 144]);
    }
}
