//! The framing of a replay or ghost file: a signature, a format number, and then records.
//!
//! A record depends only on those before it, so a file that breaks off is good up to its last whole record.

use super::ReplayError;
use super::metadata::Metadata;
use crate::engine::units::TICKS_PER_SECOND;
use crate::engine::{Round, Simulation, WORMS_MAX};
use crate::map::{MapId, PACKED_BYTES_MAX};
use crate::net::protocol::codec;
use crate::text::Name;
use bytes::Bytes;
use flate2::Compression;
use flate2::bufread::{ZlibDecoder, ZlibEncoder};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

/// The extension of a replay's file name.
pub const REPLAY_EXTENSION: &str = "wormreplay";
const SIGNATURE: &[u8; 11] = b"wormreplay\x1a";
/// A record's header is its kind, its body's length as 32 little-endian bits, and a check byte.
const RECORD_HEADER_BYTES: usize = 6;
const MAP_ID_BYTES: usize = size_of::<MapId>();

const FILE_BYTES_MAX: u64 = 1 << 30;
/// The limit on one record other than a map. It is several times what three seconds of a full room can need.
const RECORD_BYTES_MAX: usize = 2 << 20;
/// The limit on the uncompressed size of all records but maps. It is about five hours of 64 worms.
pub const PLAIN_BYTES_MAX: usize = 96 << 20;
/// Every record counts as at least this many bytes, because even an empty one costs memory.
const PLAIN_BYTES_PER_RECORD_MIN: usize = 64;
/// The most maps in one file.
pub const MAPS_MAX: usize = 32;
/// The most rounds in one file. No target score takes so many.
pub const ROUNDS_MAX: usize = 4000;

// Released files rely on these values.
const _: () =
    assert!(TICKS_PER_SECOND == 60 && Round::TICKS_MAX >= 115_200 && WORMS_MAX >= 64 && Name::CHARS_MAX >= 20);

/// The format number, which follows the signature.
#[derive(Clone, Copy, strum::FromRepr)]
#[repr(u8)]
pub enum FileFormat {
    Original = 1,
    /// Adds [`Metadata::Result`].
    WithResult = 2,
}

impl FileFormat {
    const LATEST: FileFormat = FileFormat::WithResult;
    /// The format that new replays are written in.
    pub const REPLAY: FileFormat = FileFormat::LATEST;
    /// The format that new ghosts are written in.
    pub const GHOST: FileFormat = FileFormat::Original;

    /// The bytes that begin a file of this format.
    pub fn file_header(self) -> Vec<u8> {
        [&SIGNATURE[..], &[self as u8]].concat()
    }
}

/// The first byte of a record.
#[derive(Clone, Copy, strum::FromRepr)]
#[repr(u8)]
enum RecordKind {
    Metadata = 1,
    Chunk = 2,
    Map = 3,
}

impl RecordKind {
    fn body_bytes_max(self) -> usize {
        match self {
            RecordKind::Metadata | RecordKind::Chunk => RECORD_BYTES_MAX,
            RecordKind::Map => MAP_ID_BYTES + PACKED_BYTES_MAX,
        }
    }
}

/// One unit of a file.
#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    /// Stored as compressed JSON.
    Metadata(Metadata),
    /// A few seconds of play, stored as compressed variable-length integers.
    Chunk(Vec<i32>),
    /// Stored as it is, because a packed map is compressed already.
    Map { id: MapId, packed: Bytes },
}

impl Record {
    /// Appends the record to `out`. Returns how many bytes it counts towards [`PLAIN_BYTES_MAX`].
    pub fn encode(&self, out: &mut Vec<u8>) -> usize {
        match self {
            Record::Metadata(metadata) => {
                let json = serde_json::to_vec(metadata).expect("metadata is plain data");
                append_record(RecordKind::Metadata, &compress(&json), out);
                json.len()
            }
            Record::Chunk(numbers) => {
                let plain = codec::encode(numbers);
                append_record(RecordKind::Chunk, &compress(&plain), out);
                plain.len()
            }
            Record::Map { id, packed } => {
                append_record(RecordKind::Map, &[&id.0[..], packed].concat(), out);
                0
            }
        }
    }
}

fn append_record(kind: RecordKind, body: &[u8], out: &mut Vec<u8>) {
    let start = out.len();
    out.push(kind as u8);
    out.extend((body.len() as u32).to_le_bytes());
    out.push(check_byte(&out[start..]));
    out.extend(body);
}

fn compress(plain: &[u8]) -> Vec<u8> {
    let mut compressed = Vec::new();
    ZlibEncoder::new(plain, Compression::best()).read_to_end(&mut compressed).expect("it is all in memory");
    compressed
}

/// The low byte of the CRC-32 of a record's kind and length.
fn check_byte(kind_and_length: &[u8]) -> u8 {
    let mut crc = flate2::Crc::new();
    crc.update(kind_and_length);
    crc.sum() as u8
}

/// Reads the records of a file in order, and enforces the limits on their sizes.
pub struct RecordReader<R> {
    source: R,
    /// The bytes counted towards [`PLAIN_BYTES_MAX`] so far.
    plain_bytes: usize,
}

impl RecordReader<BufReader<File>> {
    pub fn open(path: &Path) -> Result<Self, ReplayError> {
        let file = File::open(path)?;
        if file.metadata()?.len() > FILE_BYTES_MAX {
            return Err(ReplayError::TooLarge);
        }
        RecordReader::new(BufReader::new(file))
    }
}

impl<R: BufRead> RecordReader<R> {
    /// Reads and checks the signature and the format number.
    pub fn new(mut source: R) -> Result<Self, ReplayError> {
        let mut file_header = Vec::new();
        source.by_ref().take(SIGNATURE.len() as u64 + 1).read_to_end(&mut file_header)?;
        match file_header.strip_prefix(SIGNATURE) {
            Some(&[format]) if FileFormat::from_repr(format).is_some() => Ok(RecordReader { source, plain_bytes: 0 }),
            Some(&[format]) if format > FileFormat::LATEST as u8 => Err(ReplayError::LaterFormat),
            _ if SIGNATURE.starts_with(&file_header) => Err(ReplayError::Empty),
            _ => Err(ReplayError::NotAReplay),
        }
    }

    /// Returns `None` at the end of the file, or where the file breaks off.
    pub fn read_record(&mut self) -> Result<Option<Record>, ReplayError> {
        let Some(header) = self.read_bytes(RECORD_HEADER_BYTES)? else { return Ok(None) };
        let is_intact = check_byte(&header[..5]) == header[5];
        let Some(kind) = RecordKind::from_repr(header[0]).filter(|_| is_intact) else {
            return self.end_or_damage(&header);
        };
        let length = u32::from_le_bytes([header[1], header[2], header[3], header[4]]) as usize;
        if length > kind.body_bytes_max() {
            return Err(ReplayError::TooLarge);
        }
        let Some(body) = self.read_bytes(length)? else { return Ok(None) };

        let record = match kind {
            RecordKind::Map => {
                let Some(&id) = body.first_chunk() else { return self.end_or_damage(&body) };
                Record::Map { id: MapId(id), packed: Bytes::from(body).slice(MAP_ID_BYTES..) }
            }
            RecordKind::Metadata => {
                let Some(json) = self.decompress(&body)? else { return self.end_or_damage(&body) };
                Record::Metadata(serde_json::from_slice(&json).map_err(|_| ReplayError::Damaged)?)
            }
            RecordKind::Chunk => {
                let Some(plain) = self.decompress(&body)? else { return self.end_or_damage(&body) };
                Record::Chunk(codec::decode(&plain).map_err(|_| ReplayError::Damaged)?)
            }
        };
        Ok(Some(record))
    }

    /// Returns `None` if the file has fewer than `length` bytes left.
    fn read_bytes(&mut self, length: usize) -> io::Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        self.source.by_ref().take(length as u64).read_to_end(&mut bytes)?;
        Ok((bytes.len() == length).then_some(bytes))
    }

    /// Returns `None` if `body` is not valid zlib.
    fn decompress(&mut self, body: &[u8]) -> Result<Option<Vec<u8>>, ReplayError> {
        let mut plain = Vec::new();
        if ZlibDecoder::new(body).take(RECORD_BYTES_MAX as u64 + 1).read_to_end(&mut plain).is_err() {
            return Ok(None);
        }
        self.plain_bytes += plain.len().max(PLAIN_BYTES_PER_RECORD_MIN);
        if plain.len() > RECORD_BYTES_MAX || self.plain_bytes > PLAIN_BYTES_MAX {
            return Err(ReplayError::TooLarge);
        }
        Ok(Some(plain))
    }

    /// Judges bytes that make no sense. A power cut can leave zeros at the end of a file, so zeros that run
    /// from within `bad_bytes` to the end are taken as the end. Anything else is damage.
    fn end_or_damage(&mut self, bad_bytes: &[u8]) -> Result<Option<Record>, ReplayError> {
        let is_rest_zero = bad_bytes.ends_with(&[0]) && self.source.by_ref().bytes().all(|byte| matches!(byte, Ok(0)));
        if is_rest_zero { Ok(None) } else { Err(ReplayError::Damaged) }
    }
}
