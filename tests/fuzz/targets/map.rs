//! Reads the input as a map.toml and up to three layers. A map that passes its checks is packed, drawn and played.

use super::name;
use networmrace::engine::bots::{Bots, Level};
use networmrace::engine::rules::Preset;
use networmrace::engine::{Round, Setup, Side, Simulation, WormId};
use networmrace::map::{Files, Map, MapId, Png, art};

/// These bytes stand between the files of the input.
const SEPARATOR: [u8; 4] = [0xff; 4];
/// A large image takes a tenth of a second, and is drawn by the same code as a small one.
const DRAWN_PIXELS_MAX: i32 = 500_000;

fn split_into_files(mut rest: &[u8]) -> Files {
    let mut next_file = || {
        let end = rest.windows(SEPARATOR.len()).position(|window| window == SEPARATOR).unwrap_or(rest.len());
        let file = rest[..end].to_vec();
        rest = rest.get(end + SEPARATOR.len()..).unwrap_or_default();
        file
    };
    let layer = |bytes: Vec<u8>| (!bytes.is_empty()).then(|| Png { name: "layer.png", bytes: bytes.into() });
    Files {
        folder_name: Some(name("Own")),
        toml: String::from_utf8_lossy(&next_file()).into(),
        collision: layer(next_file()),
        background: layer(next_file()),
        foreground: layer(next_file()),
    }
}

pub fn run(bytes: &[u8]) {
    _ = Map::unpack(MapId([0; 16]), bytes.to_vec().into());

    let files = split_into_files(bytes);
    let map = match Map::new(&files) {
        Ok(map) => map,
        Err(error) => {
            // A message quotes the map's file, and must not pass on an escape or a direction override.
            assert!(!error.to_string().contains(['\u{1b}', '\u{202e}']));
            return;
        }
    };
    let size = map.layout().size();
    if size.x.floor() * size.y.floor() < DRAWN_PIXELS_MAX {
        _ = art::preview(&files, Ok(&map));
    }
    let (id, _) = files.pack();
    assert_eq!(id, map.info.id);

    let setup = Setup { rules: Preset::first_of(map.info.mode).rules, seed: 0, sides: vec![Side(0), Side(1)] };
    let mut round = Round::new(&setup, Some(map.for_round(1).layout())).unwrap();
    let mut bots = Bots::new(WormId::first(2).map(|worm| (worm, Level::Easy)), 0);
    for _ in 0..60 {
        let changes = bots.steer(&round);
        round.step(&changes);
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let track = "theme = 'city'\nwidth = 150\nline = [[300, 500], [500, 300, 140], [300, 100, 150, 9], [100, 300]]\n";
    let tiles = format!("name = 'A'\ntiles = \'\'\'\n.H+W~#SBRL..\n{}\'\'\'", "............\n".repeat(8));
    let mut png = std::io::Cursor::new(Vec::new());
    let ring = |x: u32, y: u32| image::Luma([if x.abs_diff(300) + y.abs_diff(300) < 60 { 255 } else { 0 }]);
    image::GrayImage::from_fn(600, 600, ring).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let painted =
        |layers: usize| [&[track.as_bytes()][..], &vec![&png.get_ref()[..]; layers]].concat().join(&SEPARATOR[..]);
    vec![painted(0), painted(1), painted(3), tiles.into(), "format = 1\nmode = 'arena'\nseed = 'random'".into()]
}
