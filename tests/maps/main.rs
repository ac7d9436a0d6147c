//! Tests of reading maps as authors write them, of `networmrace map check`, and of packing and unpacking.

use flate2::{Compression, read::DeflateEncoder};
use image::{DynamicImage, GrayImage, Luma, Rgba, RgbaImage};
use networmrace::engine::driving::{Surface, Terrain};
use networmrace::engine::geometry::Point;
use networmrace::map::art::Art;
use networmrace::map::{Files, Library, Map, MapError, MapId};
use std::io::Read;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use tempfile::TempDir;

/// A round track with a radius of 300 px about the point (400, 400).
const RING: &str = "name = 'Ring'\nwidth = 100\nline = [[400, 700], [700, 400], [400, 100], [100, 400]]\n";

/// A map's folder. Each layer is saved as a PNG, whatever its name.
fn folder(toml: &str, layers: &[(&str, DynamicImage)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("map.toml"), toml).unwrap();
    for (name, image) in layers {
        image.save_with_format(folder.path().join(name), image::ImageFormat::Png).unwrap();
    }
    folder
}

/// An arena of nine rows of twelve floor tiles, followed by `rows`.
fn arena(rows: &str) -> TempDir {
    folder(&format!("name = 'A'\ntiles = '''\n{}{rows}'''", "............\n".repeat(9)), &[])
}

fn load(folder: &TempDir) -> Result<Arc<Map>, MapError> {
    Map::new(&Files::read(folder.path())?)
}

fn terrain(folder: &TempDir) -> Terrain {
    load(folder).unwrap().layout().track().unwrap().terrain.clone()
}

/// A collision layer for [`RING`]: a road between grey verges, with extra walls wherever `is_wall` holds.
fn ring(is_wall: impl Fn(u32, u32) -> bool) -> GrayImage {
    GrayImage::from_fn(800, 800, |x, y| match ((x as f32 - 400.0).hypot(y as f32 - 400.0) - 300.0).abs() {
        _ if is_wall(x, y) => Luma([255]),
        ..50.0 => Luma([0]),
        ..70.0 => Luma([128]),
        _ => Luma([255]),
    })
}

/// Runs `networmrace map check`. Returns its standard output if it succeeds, and its standard error if not.
fn check(folder: &Path, png: &Path) -> Result<String, String> {
    let output = Command::new(env!("CARGO_BIN_EXE_networmrace"))
        .args(["map", "check"])
        .arg(folder)
        .arg("--png")
        .arg(png)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn a_collision_layer_reads_the_same_however_it_was_saved() {
    let grey = DynamicImage::from(ring(|_, _| false));
    let clean = terrain(&folder(RING, &[("collision.png", grey.clone())]));
    let surfaces = [400, 460, 480].map(|y| clean.surface(Point::new(400, y + 300)));
    assert_eq!(surfaces, [Surface::Road, Surface::Slow, Surface::Wall]);
    let black_on_nothing =
        RgbaImage::from_fn(800, 800, |x, y| Rgba([0, 0, 0, 255 - grey.as_bytes()[(y * 800 + x) as usize]]));
    let kinds: [DynamicImage; 6] = [
        grey.to_rgb8().into(),
        grey.to_rgba8().into(),
        grey.to_luma16().into(),
        grey.to_luma_alpha8().into(),
        grey.to_rgba16().into(),
        black_on_nothing.into(),
    ];
    for image in kinds {
        assert!(terrain(&folder(RING, &[("Collision.PNG", image.clone())])) == clean, "{:?}", image.color());
    }

    let indexed = folder(RING, &[]);
    let mut encoder = png::Encoder::new(std::fs::File::create(indexed.path().join("collision.png")).unwrap(), 800, 800);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(&[9, 9, 9, 195, 195, 195, 0, 0, 0][..]);
    encoder.set_trns(&[255, 255, 0][..]);
    let indices: Vec<u8> = grey.as_bytes().iter().map(|shade| shade.div_ceil(128)).collect();
    encoder.write_header().unwrap().write_image_data(&indices).unwrap();
    assert!(terrain(&indexed) == clean);
}

#[test]
fn soft_edges_move_no_edge_by_more_than_their_softness() {
    let soft = terrain(&folder(RING, &[("collision.png", image::imageops::blur(&ring(|_, _| false), 2.0).into())]));
    let surfaces = [747, 753, 767, 773].map(|y| soft.surface(Point::new(400, y)));
    assert_eq!(surfaces, [Surface::Road, Surface::Slow, Surface::Slow, Surface::Wall]);
}

#[test]
fn a_line_reads_the_same_however_it_was_typed() {
    let typed = "\u{feff}name = \"Ring\"\r\ntheme = ' Snow'\r\nwidth = 100.0\r\n\
                 line = [\r\n [400.2, 699.8], [700, 400, 100], [700, 400], [400, 100, 100, 40], [100, 400], [400, 700],\r\n]";
    assert_eq!(load(&folder(typed, &[])).unwrap().shape, load(&folder(RING, &[])).unwrap().shape);
}

#[test]
fn tiles_read_the_same_indented_spaced_or_in_lower_case() {
    let [clean, typed] =
        ["#+~HWSBRL...", "\r\n\t # + ~ h w s b r l . . .  \r\n\r\n"].map(|row| load(&arena(row)).unwrap());
    assert_eq!(clean.layout().arena().unwrap(), typed.layout().arena().unwrap());
    assert_eq!(clean.layout().arena().unwrap().pads.len(), 6);
}

#[test]
fn a_fixed_seed_gives_one_arena_and_a_random_one_a_new_one_each_round() {
    let differs = |toml| {
        let map = load(&folder(toml, &[])).unwrap();
        map.for_round(1).layout().arena() != map.for_round(2).layout().arena()
    };
    assert_eq!([differs("seed = 7"), differs("seed = ' Random'")], [false, true]);
}

#[test]
fn likely_mistakes_are_pointed_out() {
    let dark_grey = GrayImage::from_fn(800, 800, |x, y| Luma([if x.min(y) > 10 { 64 } else { 255 }]));
    let folder = folder(
        &RING.replace("Ring", "meadow"),
        &[("collision.png", dark_grey.clone().into()), ("foreground.png", dark_grey.into())],
    );
    let advice = networmrace::map::advice(&Files::read(folder.path()).unwrap(), &load(&folder).unwrap()).join(" ");
    for warning in ["100% of a lap is slow", "hides the worms in 100%", "named Meadow too"] {
        assert!(advice.contains(warning), "{advice}");
    }
}

#[test]
fn each_error_is_named() {
    let painted = |is_wall: fn(u32, u32) -> bool| folder(RING, &[("collision.png", ring(is_wall).into())]);
    let blank = |width, height| DynamicImage::new_luma8(width, height);
    let cases = [
        (painted(|x, y| x.abs_diff(400) < 40 && y > 600), "The start at (400, 700) is inside a wall"),
        (painted(|x, y| x > 600 && y.abs_diff(400) < 220), "Checkpoint 1 at ("),
        (painted(|x, y| x == 800 - y && x > 400), "Checkpoint 2 at (400, 100) cannot be reached"),
        (
            folder(RING, &[("collision.png", ring(|_, _| false).into()), ("foreground.png", blank(800, 801))]),
            "collision.png is 800 x 800 px, but foreground.png is 800 x 801",
        ),
        (
            folder(RING, &[("background.png", blank(4097, 1))]),
            "background.png is 4097 x 1 px. A map has at most 4096 x 4096",
        ),
        (folder(RING, &[("background.png", blank(500, 800))]), "The line leaves the map at (50"),
        (folder(&format!("{RING}widht = 3"), &[]), "line 4: unknown field `widht`"),
        (folder(&format!("{RING}verge = -1"), &[]), "line 4: -1 is not from 0 to 300 px"),
        (folder(&format!("format = 2\n{RING}new = 1"), &[]), "line 1: it is for a later version"),
        (folder("line = [[1, 2], [3, 4]]", &[]), "3 to 256 points"),
        (folder("line = [[1, 2], [3, 4], [50, 2]]", &[]), "A lap has 1000 to 60000"),
        (folder("width = 40\nline = [[100, 100], [500, 100], [300, 400]]", &[]), "of 64 worms"),
        (folder("line = [[0, 0], [800, 0], [800, 600], [0, 600]]", &[]), "The line leaves the map at ("),
        (
            folder("width = 400\nverge = 300\nline = [[400, 400], [650, 400], [650, 655], [400, 655]]", &[]),
            "runs over itself",
        ),
        (folder(RING, &[("background.jpg", blank(800, 800))]), "Save it as a PNG"),
        (folder(&format!("{RING}seed = 1"), &[]), "needs exactly one of line"),
        (folder("seed = 'often'", &[]), "a whole number, or \"random\""),
        (
            folder("seed = 1", &[("background.png", blank(800, 800))]),
            "the grid of tiles is 1440 x 960 px, but background.png",
        ),
        (arena(".........."), "Row 10 has 10 tiles, but the first has 12"),
        (arena("....x......."), "Row 10, column 5 of the tiles is 'x'"),
        (arena("##..........\n.#.........."), "Row 11, column 1 is walled off"),
        (arena(&"............\n".repeat(77)), "at most 85 x 85"),
        (folder("tiles = '....'", &[]), "There are 4 tiles of free floor"),
        (TempDir::new().unwrap(), "There is no map.toml"),
    ];
    for (folder, words) in cases {
        let message = load(&folder).expect_err(words).to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn the_check_draws_a_map_with_or_without_an_error_and_never_over_a_layer() {
    let good = folder(RING, &[]);
    let out = TempDir::new().unwrap();
    let png = out.path().join("out.png");
    assert!(check(good.path(), &png).unwrap().starts_with("Ring is fit to play: 84"));
    let bad = folder(RING, &[("collision.png", ring(|x, y| x.abs_diff(400) < 40 && y > 600).into())]);
    assert!(check(bad.path(), &png).unwrap_err().contains("inside a wall"));
    assert_eq!(image::open(&png).unwrap().to_rgb8()[(450, 700)].0, [255, 40, 60]);
    let message = check(bad.path(), &bad.path().join("collision.png")).unwrap_err();
    assert!(message.contains("would become a part of the map"));

    let cut_short = folder(RING, &[("background.png", ring(|_, _| false).into())]);
    std::fs::File::options().write(true).open(cut_short.path().join("background.png")).unwrap().set_len(900).unwrap();
    assert!(check(cut_short.path(), &png).unwrap_err().contains("background.png cannot be read"));
}

#[test]
fn the_check_takes_a_file_of_a_map_for_that_map() {
    let map = folder(RING, &[("Collision.PNG", ring(|_, _| false).into())]);
    for name in ["map.toml", "Collision.PNG"] {
        let output = Command::new(env!("CARGO_BIN_EXE_networmrace"))
            .args(["map", "check", name])
            .current_dir(map.path())
            .output()
            .unwrap();
        assert!(output.status.success() && output.stdout.starts_with(b"Ring is fit to play"), "{output:?}");
    }
    let broken = folder("line = 3", &[]);
    let message = check(&broken.path().join("map.toml"), &broken.path().join("out.png")).unwrap_err();
    assert!(message.contains("map.toml, line 1"), "{message}");
}

#[test]
fn the_check_refuses_any_other_file_although_a_good_map_lies_beside_it() {
    let map = folder(RING, &[]);
    let png = map.path().join("out.png");
    let cases = [
        ("Kidney.ZIP", "Unpack it"),
        ("draft.toml", "only from a file named map.toml"),
        ("map.toml.txt", "Give the map's folder"),
        ("preview.png", "Give the map's folder"),
        ("notes", "Give the map's folder"),
    ];
    for (name, advice) in cases {
        let file = map.path().join(name);
        std::fs::write(&file, "line = 3").unwrap();
        let message = check(&file, &png).unwrap_err();
        assert!(message.contains(&format!("{name} was not checked")) && message.contains(advice), "{message}");
    }
    let message = check(&map.path().join("collision.png"), &png).unwrap_err();
    assert!(message.contains("collision.png cannot be read"), "{message}");
    assert!(!png.exists());
}

/// Other systems usually cannot hold both files.
#[cfg(target_os = "linux")]
#[test]
fn the_check_does_not_choose_between_two_spellings_of_a_file() {
    let map = folder(RING, &[]);
    let other = map.path().join("Map.toml");
    std::fs::write(&other, "line = 3").unwrap();
    let message = check(&other, &map.path().join("out.png")).unwrap_err();
    assert!(message.contains("two files have that name"), "{message}");
}

#[test]
fn painted_layers_replace_the_generated_art_where_they_are_not_transparent() {
    let half = RgbaImage::from_fn(800, 800, |x, _| Rgba([200, 0, 100, if x < 400 { 255 } else { 0 }]));
    let map = load(&folder(RING, &[("background.png", half.clone().into()), ("foreground.png", half.into())])).unwrap();
    let art = Art::of(&map).unwrap();
    let [left, right] = [100, 700].map(|x| art.ground.pixel(x, 400).unwrap());
    assert_eq!((left.red(), right.alpha(), art.foreground.unwrap().pixel(700, 400).unwrap().alpha()), (200, 255, 0));
    assert!(right.red() < 100);
}

#[test]
fn a_packed_map_unpacks_and_what_is_not_as_announced_is_refused() {
    let map = load(&folder(RING, &[("collision.png", ring(|_, _| false).into())])).unwrap();
    assert_eq!(Map::unpack(map.info.id, map.packed().clone()).unwrap().info, map.info);
    assert!(matches!(Map::unpack(MapId([0; 16]), map.packed().clone()), Err(MapError::Damaged)));
    assert!(matches!(Map::unpack(map.info.id, map.packed().slice(..500)), Err(MapError::Damaged)));
    let mut bomb = Vec::new();
    DeflateEncoder::new(std::io::BufReader::new(std::io::repeat(0).take(49 << 20)), Compression::fast())
        .read_to_end(&mut bomb)
        .unwrap();
    assert!(matches!(Map::unpack(map.info.id, bomb.into()), Err(MapError::TooLarge)));
}

#[test]
fn a_folder_of_maps_gives_the_good_ones_and_says_why_not_the_others() {
    let maps = TempDir::new().unwrap();
    let nameless = RING.replace("name = 'Ring'", "");
    for (name, toml) in [("a", RING), ("b", RING), ("c", "line = 3"), ("My track", &nameless), ("__MACOSX", "")] {
        std::fs::create_dir(maps.path().join(name)).unwrap();
        std::fs::write(maps.path().join(name).join("map.toml"), toml).unwrap();
    }
    let (library, errors) = Library::load(maps.path());
    let own: Vec<&str> =
        library.maps()[Library::shipped().maps().len()..].iter().map(|map| map.info.name.as_str()).collect();
    assert_eq!(own, ["My track", "Ring"]);
    assert!(matches!(errors[..], [(_, MapError::NameTaken(_)), (_, MapError::Toml { line: 1, .. })]));
}

#[test]
fn the_65th_map_of_ones_own_is_left_out() {
    let folder = TempDir::new().unwrap();
    for map in (100..165).map(|number| folder.path().join(number.to_string())) {
        std::fs::create_dir(&map).unwrap();
        std::fs::write(map.join("map.toml"), "seed = 1").unwrap();
    }
    let (_, errors) = Library::load(folder.path());
    assert!(matches!(&errors[..], [(last, MapError::TooMany)] if last.ends_with("164")), "{errors:?}");
}
