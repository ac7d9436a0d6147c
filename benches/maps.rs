//! From a map's folder to its pictures, for the largest maps. Run with `cargo bench --bench maps`.

use image::{DynamicImage, GrayImage, Luma, Rgb, RgbImage, Rgba, RgbaImage};
use networmrace::engine::driving::Surface;
use networmrace::engine::geometry::Point;
use networmrace::map::art::Art;
use networmrace::map::{Files, Map};
use rand::{RngExt, SeedableRng};
use std::path::Path;
use std::time::{Duration, Instant};

const SIDE: u32 = 4096;

/// Up and down the whole map five times.
const TOML: &str = "name = 'Huge'\nsize = [4096, 4096]\nline = [[2000, 3800], [3500, 3800], [3800, 3500], [3800, 500], \
                    [3100, 500], [3100, 3000], [2400, 3000], [2400, 500], [1700, 500], [1700, 3000], [1000, 3000], \
                    [1000, 500], [300, 500], [300, 3500], [600, 3800]]";

fn best_of_three<T>(work: impl Fn() -> T) -> (Duration, T) {
    let timed = |_| (Instant::now(), work());
    (0..3)
        .map(timed)
        .map(|(started, done)| (started.elapsed(), done))
        .min_by_key(|&(time, _)| time)
        .expect("there are three")
}

fn measure(what: &str, folder: &Path) {
    let (reading, map) = best_of_three(|| Map::new(&Files::read(folder).expect("it is there")).expect("it is valid"));
    let (unpacking, _) = best_of_three(|| Map::unpack(map.info.id, map.packed().clone()).expect("it is whole"));
    let (painting, _) = best_of_three(|| Art::of(&map).expect("its pictures are whole"));
    println!(
        "| {what} | {} kB | {reading:.0?} | {unpacking:.0?} | {painting:.0?} |",
        map.info.packed_bytes.div_ceil(1000)
    );
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!(
        "| Map | Travels as | Read and checked | Or unpacked and checked | Then its pictures |\n|---|---|---|---|---|"
    );
    measure("Dunes", Path::new("assets/maps/dunes"));
    let folder = tempfile::tempdir()?;
    let (folder, mut chance) = (folder.path(), rand_pcg::Pcg32::seed_from_u64(0));
    std::fs::write(folder.join("map.toml"), TOML)?;
    measure("4096 x 4096, generated", folder);

    let map = Map::new(&Files::read(folder)?)?;
    let terrain = &map.layout().track().ok_or("it is no track")?.terrain;
    let shade = |x, y| [0, 128, 255][terrain.surface(Point::new(x, y)) as usize];
    DynamicImage::from(GrayImage::from_fn(SIDE, SIDE, |x, y| Luma([shade(x, y)])))
        .to_rgba8()
        .save(folder.join("collision.png"))?;
    measure("With a collision layer in RGBA", folder);

    RgbImage::from_fn(SIDE, SIDE, |x, y| Rgb([0; 3].map(|_| shade(x, y) / 2 + chance.random_range(0..6))))
        .save(folder.join("background.png"))?;
    let roof = |x: u32, y: u32| {
        Rgba([
            90,
            60,
            30,
            if y.abs_diff(2000) < 80 && terrain.surface(Point::new(x, y)) != Surface::Wall { 255 } else { 0 },
        ])
    };
    RgbaImage::from_fn(SIDE, SIDE, roof).save(folder.join("foreground.png"))?;
    measure("With a grainy background and a foreground too", folder);
    Ok(())
}
