//! The time to read, unpack and paint the largest maps. Run with `cargo bench --bench maps`.

use image::{DynamicImage, GrayImage, Luma, Rgb, RgbImage, Rgba, RgbaImage};
use networmrace::engine::driving::Surface;
use networmrace::engine::geometry::Point;
use networmrace::map::art::Art;
use networmrace::map::{Files, Map};
use rand::{RngExt, SeedableRng};
use std::path::Path;
use std::time::{Duration, Instant};

const SIDE: u32 = 4096;

/// A track that runs up and down the whole of a map of the largest size.
const TOML: &str = "name = 'Huge'\nsize = [4096, 4096]\nline = [[2000, 3800], [3500, 3800], [3800, 3500], [3800, 500], \
                    [3100, 500], [3100, 3000], [2400, 3000], [2400, 500], [1700, 500], [1700, 3000], [1000, 3000], \
                    [1000, 500], [300, 500], [300, 3500], [600, 3800]]";

/// Runs `work` three times. Returns the shortest time, and that run's result.
fn best_of_three<T>(work: impl Fn() -> T) -> (Duration, T) {
    let timed_run = || {
        let started = Instant::now();
        let result = work();
        (started.elapsed(), result)
    };
    std::iter::repeat_with(timed_run).take(3).min_by_key(|&(time, _)| time).expect("there are three runs")
}

/// Prints the table's row for the map in `folder`.
fn measure(label: &str, folder: &Path) {
    let (reading, map) = best_of_three(|| Map::new(&Files::read(folder).expect("it is there")).expect("it is valid"));
    let (unpacking, _) = best_of_three(|| Map::unpack(map.info.id, map.packed().clone()).expect("it is whole"));
    let (painting, _) = best_of_three(|| Art::of(&map).expect("its layers are whole"));
    let kilobytes = map.info.packed_bytes.div_ceil(1000);
    println!("| {label} | {kilobytes} kB | {reading:.0?} | {unpacking:.0?} | {painting:.0?} |");
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!(
        "| Map | Travels as | Read and checked | Or unpacked and checked | Then its pictures |\n|---|---|---|---|---|"
    );
    measure("Dunes", Path::new("assets/maps/dunes"));
    let temporary = tempfile::tempdir()?;
    let folder = temporary.path();
    std::fs::write(folder.join("map.toml"), TOML)?;
    measure("4096 x 4096, generated", folder);

    let map = Map::new(&Files::read(folder)?)?;
    let terrain = &map.layout().track().ok_or("it is no track")?.terrain;
    let shade = |x, y| [0, 128, 255][terrain.surface(Point::new(x, y)) as usize];
    let collision = GrayImage::from_fn(SIDE, SIDE, |x, y| Luma([shade(x, y)]));
    DynamicImage::from(collision).to_rgba8().save(folder.join("collision.png"))?;
    measure("With a collision layer in RGBA", folder);

    let mut rng = rand_pcg::Pcg32::seed_from_u64(0);
    let grainy = |x, y| Rgb([0; 3].map(|_| shade(x, y) / 2 + rng.random_range(0..6)));
    RgbImage::from_fn(SIDE, SIDE, grainy).save(folder.join("background.png"))?;
    let bridges = |x: u32, y: u32| {
        let is_bridge = y.abs_diff(2000) < 80 && terrain.surface(Point::new(x, y)) != Surface::Wall;
        Rgba([90, 60, 30, if is_bridge { 255 } else { 0 }])
    };
    RgbaImage::from_fn(SIDE, SIDE, bridges).save(folder.join("foreground.png"))?;
    measure("With a grainy background and a foreground too", folder);
    Ok(())
}
