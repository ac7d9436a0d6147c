//! Reads the input as a replay file, and also as a list of uncompressed records. The second form is needed
//! because no mutation of a real file gets past the records' checksums.

use super::{decode_steps, encode_steps};
use flate2::read::{ZlibDecoder, ZlibEncoder};
use networmrace::replay::{Playback, Replay};
use serde::{Deserialize, Serialize};
use std::io::Read;

const FILE_HEADER: &[u8] = b"wormreplay\x1a\x01";
/// The kind of a map's record, which is the only one that is not compressed.
const MAP_KIND: u8 = 3;

/// A record without its framing or compression.
#[derive(Serialize, Deserialize)]
struct PlainRecord {
    kind: u8,
    content: Vec<u8>,
}

impl PlainRecord {
    /// The record as a file holds it.
    fn into_file_bytes(self) -> Vec<u8> {
        let mut body = Vec::new();
        if self.kind == MAP_KIND {
            body = self.content;
        } else {
            ZlibEncoder::new(&self.content[..], flate2::Compression::none()).read_to_end(&mut body).unwrap();
        }
        let kind_and_length = [&[self.kind], &(body.len() as u32).to_le_bytes()[..]].concat();
        let mut crc = flate2::Crc::new();
        crc.update(&kind_and_length);
        [kind_and_length, vec![crc.sum() as u8], body].concat()
    }

    /// Takes the next record off the front of `file`.
    fn take_from(file: &mut &[u8]) -> Option<PlainRecord> {
        let &[kind, length @ .., _check_byte] = file.split_off(..6)?.first_chunk::<6>()?;
        let body = file.split_off(..u32::from_le_bytes(length) as usize)?;
        let mut content = Vec::new();
        if kind == MAP_KIND {
            content = body.to_vec();
        } else {
            ZlibDecoder::new(body).read_to_end(&mut content).unwrap();
        }
        Some(PlainRecord { kind, content })
    }
}

/// The replay that `bytes` give as a list of [`PlainRecord`]s, if that is a valid one.
pub fn from_plain_records(bytes: &[u8]) -> Option<Replay> {
    let mut file = FILE_HEADER.to_vec();
    file.extend(decode_steps(bytes).flat_map(PlainRecord::into_file_bytes));
    Replay::from_bytes(&file).ok()
}

pub fn run(bytes: &[u8]) {
    _ = Replay::from_bytes(&[FILE_HEADER, bytes].concat());

    let Some(replay) = from_plain_records(bytes) else { return };
    assert_eq!(replay.summary().rounds, replay.rounds.len());
    for round in replay.rounds.iter().take(3) {
        let mut playback = Playback::new(round.clone());
        let ticks = f64::from(round.ticks().min(2000));
        for share in [0.0, 0.31, 0.32, 1.0, 0.1] {
            assert_eq!(playback.scene(ticks * share).unwrap().heads.len(), round.worm_count());
        }
        for mark in Playback::marks(round).into_iter().chain(round.highlight()) {
            assert!(mark.worm.index() < round.worm_count());
        }
    }
}

/// Each seed is the first records of a released file.
pub fn seeds() -> Vec<Vec<u8>> {
    let files: [&[u8]; 3] = [
        include_bytes!("../../replays/format-1-party.wormreplay"),
        include_bytes!("../../replays/format-1-circuit.wormreplay"),
        include_bytes!("../../replays/format-1-arena.wormreplay"),
    ];
    let first_records = |file: &[u8]| {
        let mut records = &file[FILE_HEADER.len()..];
        encode_steps(std::iter::from_fn(|| PlainRecord::take_from(&mut records)).take(7))
    };
    files.map(first_records).into()
}
