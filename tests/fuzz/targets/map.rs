//! A map.toml and, after each four bytes of 0xff, a layer. What passes the check is sent, drawn and played.

use super::name;
use networmrace::engine::bots::{Bots, Level};
use networmrace::engine::rules::Preset;
use networmrace::engine::{Round, Setup, Side, Simulation, WormId};
use networmrace::map::{Files, Map, MapId, Png, art};

const APART: [u8; 4] = [0xff; 4];

pub fn run(bytes: &[u8]) {
    _ = Map::unpack(MapId([0; 16]), bytes.to_vec().into());
    let mut rest = bytes;
    let mut part = || {
        let end = rest.windows(APART.len()).position(|window| window == APART).unwrap_or(rest.len());
        let part = &rest[..end];
        rest = rest.get(end + APART.len()..).unwrap_or_default();
        part.to_vec()
    };
    let toml = String::from_utf8_lossy(&part()).into();
    let [collision, background, foreground] =
        [(); 3].map(|()| Some(Png { name: "layer.png", bytes: part().into() }).filter(|png| !png.bytes.is_empty()));
    let files = Files { folder_name: Some(name("Own")), toml, collision, background, foreground };
    let map = Map::new(&files);
    // A large picture takes a tenth of a second, and is drawn by the same code as a small one.
    if map.as_ref().is_ok_and(|map| map.layout().size().x.floor() * map.layout().size().y.floor() < 500_000) {
        _ = art::preview(&files, map.as_deref());
    }
    let Ok(map) = map.map_err(|fault| assert!(!fault.to_string().contains(['\u{1b}', '\u{202e}']))) else { return };
    assert_eq!(Files::pack(&files).0, map.info.id);
    let setup = Setup { rules: Preset::first_of(map.info.mode).rules, seed: 0, sides: vec![Side(0), Side(1)] };
    let mut round = Round::new(&setup, Some(map.for_round(1).layout())).unwrap();
    let mut crew = Bots::new(WormId::first(2).map(|worm| (worm, Level::Easy)), 0);
    (0..60).for_each(|_| _ = round.step(&crew.steer(&round)));
}

pub fn seeds() -> Vec<Vec<u8>> {
    let track = "theme = 'city'\nwidth = 150\nline = [[300, 500], [500, 300, 140], [300, 100, 150, 9], [100, 300]]\n";
    let tiles = format!("name = 'A'\ntiles = \'\'\'\n.H+W~#SBRL..\n{}\'\'\'", "............\n".repeat(8));
    let mut png = std::io::Cursor::new(Vec::new());
    let ring = |x: u32, y: u32| image::Luma([if x.abs_diff(300) + y.abs_diff(300) < 60 { 255 } else { 0 }]);
    image::GrayImage::from_fn(600, 600, ring).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let painted =
        |layers: usize| [&[track.as_bytes()][..], &vec![&png.get_ref()[..]; layers]].concat().join(&APART[..]);
    vec![painted(0), painted(1), painted(3), tiles.into(), "format = 1\nmode = 'arena'\nseed = 'random'".into()]
}
