//! A map's files: read from a folder, or packed into one run of bytes. They sit in fixed places, so
//! a map that arrives holds no file names.

use super::MapError;
use crate::text::Name;
use bytes::{Buf, BufMut, Bytes};
use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

/// Of all the files together. A painted 4096 x 4096 background is 10 to 30 MiB.
const BYTES_MAX: usize = 48 << 20;
/// Deflating can add a little to what is compressed already.
pub const PACKED_BYTES_MAX: usize = BYTES_MAX + (4 << 20);
const TOML_BYTES_MAX: usize = 256 << 10;

/// Half of the SHA-256 of the content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MapId(pub [u8; 16]);

impl MapId {
    pub fn of(content: &[u8]) -> MapId {
        MapId(*ring::digest::digest(&ring::digest::SHA256, content).as_ref().first_chunk().expect("it has 32 bytes"))
    }
}

impl std::fmt::Display for MapId {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Png {
    pub name: &'static str,
    pub bytes: Bytes,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Files {
    pub folder_name: Option<Name>,
    pub toml: String,
    pub collision: Option<Png>,
    pub background: Option<Png>,
    pub foreground: Option<Png>,
}

const NAMES: [&str; 4] = ["map.toml", "collision.png", "background.png", "foreground.png"];

const OTHER_FORMATS: [&str; 6] = ["jpg", "jpeg", "bmp", "gif", "webp", "png.png"];

impl Files {
    /// The files' names may be in any letter case.
    pub fn read(folder: &Path) -> Result<Files, MapError> {
        let entries = fs::read_dir(folder).map_err(|error| MapError::Unreadable("The folder", error.to_string()))?;
        let (mut parts, mut left) = ([const { None }; 4], BYTES_MAX - 1024);
        for entry in entries.flatten() {
            if let Some(nth) = NAMES.iter().position(|name| entry.file_name().eq_ignore_ascii_case(name)) {
                if parts[nth].is_some() {
                    let cause = "two files have that name, in different letter case. Remove one.";
                    return Err(MapError::Unreadable(NAMES[nth], cause.into()));
                }
                let bytes = File::open(entry.path()).and_then(|file| read_at_most(file, left));
                let bytes = bytes
                    .map_err(|error| MapError::Unreadable(NAMES[nth], error.to_string()))?
                    .ok_or(MapError::TooLarge)?;
                left -= bytes.len();
                parts[nth] = Some(bytes);
            }
        }
        let is_stray = |nth: &usize| {
            parts[*nth].is_none()
                && OTHER_FORMATS.iter().any(|ending| folder.join(NAMES[*nth]).with_extension(ending).exists())
        };
        if let Some(nth) = (1..NAMES.len()).find(is_stray) {
            return Err(MapError::Unreadable(
                NAMES[nth],
                "the picture of that name is in another format. Save it as a PNG.".into(),
            ));
        }
        let folder_name =
            std::path::absolute(folder).ok().and_then(|folder| Name::new(folder.file_name()?.to_str()?).ok());
        Files::of(folder_name, parts)
    }

    /// Whether `path` is, or would be, one of the files of the map in `folder`.
    pub fn would_include(folder: &Path, path: &Path) -> bool {
        let parent = std::path::absolute(path).ok().and_then(|path| path.parent()?.canonicalize().ok());
        Files::is_named_as_part(path) && parent == folder.canonicalize().ok()
    }

    /// Whether `path` has the name of one of a map's files.
    pub fn is_named_as_part(path: &Path) -> bool {
        path.file_name().is_some_and(|own| NAMES.iter().any(|name| own.eq_ignore_ascii_case(name)))
    }

    fn of(folder_name: Option<Name>, [toml, layers @ ..]: [Option<Bytes>; 4]) -> Result<Files, MapError> {
        let toml = toml.ok_or(MapError::NoToml)?;
        if toml.len() > TOML_BYTES_MAX {
            return Err(MapError::TooLarge);
        }
        let toml = String::from_utf8(toml.into())
            .or(Err(MapError::Unreadable(NAMES[0], "it is not saved as UTF-8".into())))?;
        let [collision, background, foreground] =
            std::array::from_fn(|nth| layers[nth].clone().map(|bytes| Png { name: NAMES[nth + 1], bytes }));
        Ok(Files { folder_name, toml, collision, background, foreground })
    }

    pub(super) fn layers(&self) -> [Option<&Png>; 3] {
        [self.collision.as_ref(), self.background.as_ref(), self.foreground.as_ref()]
    }

    /// The folder's name and the four files, each after its length as four little-endian bytes, and
    /// all of it deflated.
    pub fn pack(&self) -> (MapId, Bytes) {
        let texts = [self.folder_name.as_ref().map_or("", Name::as_str), &self.toml].map(str::as_bytes);
        let (mut plain, mut packed) = (Vec::new(), Vec::new());
        for part in texts.into_iter().chain(self.layers().map(|png| png.map_or(&[][..], |png| &png.bytes))) {
            plain.put_u32_le(part.len() as u32);
            plain.put_slice(part);
        }
        DeflateEncoder::new(&plain[..], Compression::fast()).read_to_end(&mut packed).expect("it is all in memory");
        (MapId::of(&plain), packed.into())
    }

    pub(super) fn unpack(id: MapId, packed: &[u8]) -> Result<Files, MapError> {
        let plain = read_at_most(DeflateDecoder::new(packed), BYTES_MAX).or(Err(MapError::Damaged))?;
        let mut plain =
            Some(plain.ok_or(MapError::TooLarge)?).filter(|plain| MapId::of(plain) == id).ok_or(MapError::Damaged)?;
        let mut part = || {
            let length =
                plain.try_get_u32_le().ok().map(|length| length as usize).filter(|&length| length <= plain.len());
            length.map(|length| (length > 0).then(|| plain.split_to(length))).ok_or(MapError::Damaged)
        };
        let folder_name = part()?.and_then(|name| Name::new(str::from_utf8(&name).ok()?).ok());
        Files::of(folder_name, [part()?, part()?, part()?, part()?])
    }
}

/// None if there is more.
pub(super) fn read_at_most(source: impl Read, bytes_max: usize) -> io::Result<Option<Bytes>> {
    let mut bytes = Vec::new();
    source.take(bytes_max as u64 + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() <= bytes_max).then(|| bytes.into()))
}
