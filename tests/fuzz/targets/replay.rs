//! A replay, as it is and with its records unpacked, since no mutation gets past their checksums.

use super::{encoded, steps};
use flate2::read::{ZlibDecoder, ZlibEncoder};
use networmrace::replay::{Playback, Replay};
use std::io::Read;

const START: &[u8] = b"wormreplay\x1a\x01";
const MAP: u8 = 3;

fn framed((kind, plain): (u8, Vec<u8>)) -> Vec<u8> {
    let (mut packed, mut crc) = (Vec::new(), flate2::Crc::new());
    ZlibEncoder::new(&plain[..], flate2::Compression::none()).read_to_end(&mut packed).unwrap();
    let body = if kind == MAP { plain } else { packed };
    let head = [&[kind], &(body.len() as u32).to_le_bytes()[..]].concat();
    crc.update(&head);
    [head, vec![crc.sum() as u8], body].concat()
}

pub fn game(bytes: &[u8]) -> Option<Replay> {
    Replay::from_bytes(&START.iter().copied().chain(steps(bytes).flat_map(framed)).collect::<Vec<u8>>()).ok()
}

pub fn run(bytes: &[u8]) {
    _ = Replay::from_bytes(&[START, bytes].concat());
    let Some(game) = game(bytes) else { return };
    assert_eq!(game.summary().rounds, game.rounds.len());
    for reel in game.rounds.iter().take(3) {
        let (mut projector, ticks) = (Playback::new(reel.clone()), f64::from(reel.ticks().min(2000)));
        for share in [0.0, 0.31, 0.32, 1.0, 0.1] {
            assert_eq!(projector.scene(ticks * share).unwrap().heads.len(), reel.worm_count());
        }
        assert!(
            Playback::marks(reel).iter().chain(&reel.highlight()).all(|mark| mark.worm.index() < reel.worm_count())
        );
    }
}

/// The first records of each released file.
pub fn seeds() -> Vec<Vec<u8>> {
    let files: [&[u8]; 3] = [
        include_bytes!("../../replays/format-1-party.wormreplay"),
        include_bytes!("../../replays/format-1-circuit.wormreplay"),
        include_bytes!("../../replays/format-1-arena.wormreplay"),
    ];
    let unpacked = |file: &[u8]| {
        let mut rest = &file[START.len()..];
        let record = || {
            let (&[kind, length @ .., _], after) = rest.split_first_chunk::<6>()?;
            let (body, mut plain);
            ((body, rest), plain) = (after.split_at(u32::from_le_bytes(length) as usize), Vec::new());
            Some((kind, ZlibDecoder::new(body).read_to_end(&mut plain).map_or(body.to_vec(), |_| plain)))
        };
        encoded(std::iter::from_fn(record).take(7))
    };
    files.map(unpacked).into()
}
