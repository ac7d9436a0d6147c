//! A map's files: read from a folder, and packed into one run of bytes for sending and storing.
//!
//! The files have a fixed order in a packed map, so a map from another computer holds no file names.

use super::{MapError, Png};
use crate::text::Name;
use bytes::{Buf, BufMut, Bytes};
use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use serde::{Deserialize, Serialize};
use std::ffi::OsStr;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

/// The limit on a map before compression. A painted 4096 x 4096 background is 10 to 30 MiB.
const PLAIN_BYTES_MAX: usize = 48 << 20;
/// The limit on the files themselves, which leaves room for the folder's name and the lengths.
const FILE_BYTES_MAX: usize = PLAIN_BYTES_MAX - 1024;
/// The limit on a packed map. Deflating can add a little to data that is compressed already.
pub const PACKED_BYTES_MAX: usize = PLAIN_BYTES_MAX + (4 << 20);
const TOML_BYTES_MAX: usize = 256 << 10;

const TOML_NAME: &str = "map.toml";
const COLLISION_NAME: &str = "collision.png";
const BACKGROUND_NAME: &str = "background.png";
const FOREGROUND_NAME: &str = "foreground.png";
/// The files of a map, in the order in which they are packed.
const FILE_NAMES: [&str; 4] = [TOML_NAME, COLLISION_NAME, BACKGROUND_NAME, FOREGROUND_NAME];
/// The extensions that authors give a layer by mistake.
const WRONG_EXTENSIONS: [&str; 6] = ["jpg", "jpeg", "bmp", "gif", "webp", "png.png"];

/// The content of each of [`FILE_NAMES`] that a map has.
type FileContents = [Option<Bytes>; FILE_NAMES.len()];

/// Identifies a map by its content. It is the first half of a SHA-256 hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MapId(pub [u8; 16]);

impl MapId {
    pub fn of(content: &[u8]) -> MapId {
        let hash = ring::digest::digest(&ring::digest::SHA256, content);
        MapId(*hash.as_ref().first_chunk().expect("the hash has 32 bytes"))
    }
}

impl fmt::Display for MapId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

/// The files of one map, not yet parsed or checked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Files {
    /// The map's name, unless map.toml gives one.
    pub folder_name: Option<Name>,
    pub toml: String,
    pub collision: Option<Png>,
    pub background: Option<Png>,
    pub foreground: Option<Png>,
}

impl Files {
    /// Reads a map's folder. The files' names may be in any letter case.
    pub fn read(folder: &Path) -> Result<Files, MapError> {
        let contents = read_contents(folder)?;
        for (name, content) in FILE_NAMES.into_iter().zip(&contents) {
            let exists_as = |extension: &&str| folder.join(name).with_extension(extension).exists();
            if name != TOML_NAME && content.is_none() && WRONG_EXTENSIONS.iter().any(exists_as) {
                let cause = "the picture of that name is in another format. Save it as a PNG.";
                return Err(MapError::unreadable(name, cause));
            }
        }
        Files::from_contents(folder_name(folder), contents)
    }

    /// Whether `path` is, or would be, one of the files of the map in `folder`.
    pub fn would_include(folder: &Path, path: &Path) -> bool {
        let parent = std::path::absolute(path).ok().and_then(|path| path.parent()?.canonicalize().ok());
        Files::is_map_file_name(path) && parent == folder.canonicalize().ok()
    }

    /// Whether `path` ends in the name of one of a map's files.
    pub fn is_map_file_name(path: &Path) -> bool {
        path.file_name().and_then(file_index).is_some()
    }

    /// Returns the map's id and its packed form. That is the folder's name and the four files, each after its
    /// length as four little-endian bytes, and all of it deflated. The id is the hash before deflating.
    pub fn pack(&self) -> (MapId, Bytes) {
        let texts = [self.folder_name.as_ref().map_or("", Name::as_str), &self.toml].map(str::as_bytes);
        let layers = self.layers().map(|layer| layer.map_or(&[][..], |png| &png.bytes));
        let mut plain = Vec::new();
        for part in texts.into_iter().chain(layers) {
            plain.put_u32_le(part.len() as u32);
            plain.put_slice(part);
        }
        let mut packed = Vec::new();
        DeflateEncoder::new(&plain[..], Compression::fast()).read_to_end(&mut packed).expect("it is all in memory");
        (MapId::of(&plain), packed.into())
    }

    /// Reverses [`Files::pack`], and checks that the content has the hash `id`.
    pub(super) fn unpack(id: MapId, packed: &[u8]) -> Result<Files, MapError> {
        let plain = read_at_most(DeflateDecoder::new(packed), PLAIN_BYTES_MAX).map_err(|_| MapError::Damaged)?;
        let mut plain = plain.ok_or(MapError::TooLarge)?;
        if MapId::of(&plain) != id {
            return Err(MapError::Damaged);
        }
        let folder_name = take_part(&mut plain)?.and_then(|name| Name::new(str::from_utf8(&name).ok()?).ok());
        let mut contents = FileContents::default();
        for content in &mut contents {
            *content = take_part(&mut plain)?;
        }
        Files::from_contents(folder_name, contents)
    }

    pub(super) fn layers(&self) -> [Option<&Png>; 3] {
        [self.collision.as_ref(), self.background.as_ref(), self.foreground.as_ref()]
    }

    fn from_contents(folder_name: Option<Name>, contents: FileContents) -> Result<Files, MapError> {
        let [toml, collision, background, foreground] = contents;
        let toml = toml.ok_or(MapError::NoToml)?;
        if toml.len() > TOML_BYTES_MAX {
            return Err(MapError::TooLarge);
        }
        let toml =
            String::from_utf8(toml.into()).map_err(|_| MapError::unreadable(TOML_NAME, "it is not saved as UTF-8"))?;
        Ok(Files {
            folder_name,
            toml,
            collision: collision.map(|bytes| Png { name: COLLISION_NAME, bytes }),
            background: background.map(|bytes| Png { name: BACKGROUND_NAME, bytes }),
            foreground: foreground.map(|bytes| Png { name: FOREGROUND_NAME, bytes }),
        })
    }
}

/// The place of a file's name in [`FILE_NAMES`], whatever its letter case.
fn file_index(name: &OsStr) -> Option<usize> {
    FILE_NAMES.iter().position(|known| name.eq_ignore_ascii_case(known))
}

fn folder_name(folder: &Path) -> Option<Name> {
    let folder = std::path::absolute(folder).ok()?;
    Name::new(folder.file_name()?.to_str()?).ok()
}

fn read_contents(folder: &Path) -> Result<FileContents, MapError> {
    let entries = fs::read_dir(folder).map_err(|error| MapError::unreadable("The folder", error))?;
    let mut contents = FileContents::default();
    let mut bytes_left = FILE_BYTES_MAX;
    for entry in entries.flatten() {
        let Some(index) = file_index(&entry.file_name()) else { continue };
        let name = FILE_NAMES[index];
        if contents[index].is_some() {
            return Err(MapError::unreadable(name, "two files have that name, in different letter case. Remove one."));
        }
        let content = File::open(entry.path())
            .and_then(|file| read_at_most(file, bytes_left))
            .map_err(|error| MapError::unreadable(name, error))?
            .ok_or(MapError::TooLarge)?;
        bytes_left -= content.len();
        contents[index] = Some(content);
    }
    Ok(contents)
}

/// Takes a length and that many bytes off the front of `plain`. A part of no bytes stands for a missing one.
fn take_part(plain: &mut Bytes) -> Result<Option<Bytes>, MapError> {
    match plain.try_get_u32_le().map_err(|_| MapError::Damaged)? as usize {
        0 => Ok(None),
        length if length <= plain.len() => Ok(Some(plain.split_to(length))),
        _ => Err(MapError::Damaged),
    }
}

/// Reads all of `source`, or returns `None` if it has more than `bytes_max`.
pub(super) fn read_at_most(source: impl Read, bytes_max: usize) -> io::Result<Option<Bytes>> {
    let mut bytes = Vec::new();
    source.take(bytes_max as u64 + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() <= bytes_max).then(|| bytes.into()))
}
