//! Decodes a map's layers, which may be any kind of PNG.

use super::MapError;
use crate::engine::driving::{Surface, Terrain};
use bytes::Bytes;
use image::codecs::png::PngDecoder;
use image::{DynamicImage, ImageDecoder, ImageError, Limits, RgbaImage};
use std::io::Cursor;

/// The greatest width or height of a map.
pub const SIDE_MAX_PX: u32 = 4096;
/// The memory allowed for what a PNG holds beside its pixels, such as a compressed colour profile.
const METADATA_BYTES_MAX: u64 = 16 << 20;

// The lightness of a collision pixel decides its surface. The band for slow ground is wide, because paint
// programs offer greys from 25% to 75%.
const SLOW_LIGHTNESS_MIN: u32 = 48;
const WALL_LIGHTNESS_MIN: u32 = 224;

/// One layer of a map, not yet decoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Png {
    /// The file name to give in error messages.
    pub name: &'static str,
    pub bytes: Bytes,
}

impl Png {
    /// The width and the height. No pixel is decoded.
    pub fn size(&self) -> Result<[u32; 2], MapError> {
        Ok(self.decoder()?.dimensions().into())
    }

    pub fn pixels(&self) -> Result<RgbaImage, MapError> {
        let image = DynamicImage::from_decoder(self.decoder()?).map_err(|error| self.unreadable(error))?;
        Ok(image.into_rgba8())
    }

    /// Reads the image as a collision layer.
    pub fn terrain(&self) -> Result<Terrain, MapError> {
        let image = self.pixels()?;
        let (pixels, _) = image.as_chunks();
        Ok(Terrain::painted(image.dimensions().into(), pixels.iter().map(|&pixel| surface_of(pixel))))
    }

    /// Reads the header, and refuses an image that is too large.
    fn decoder(&self) -> Result<impl ImageDecoder, MapError> {
        let mut limits = Limits::default();
        limits.max_alloc = Some(METADATA_BYTES_MAX);
        let decoder =
            PngDecoder::with_limits(Cursor::new(&self.bytes), limits).map_err(|error| self.unreadable(error))?;
        let (width, height) = decoder.dimensions();
        if width > SIDE_MAX_PX || height > SIDE_MAX_PX {
            return Err(MapError::TooManyPixels { file: self.name, width, height });
        }
        Ok(decoder)
    }

    fn unreadable(&self, error: ImageError) -> MapError {
        MapError::unreadable(self.name, error)
    }
}

/// Judges a collision pixel by how it looks on white paper, so a transparent one is wall.
fn surface_of([red, green, blue, alpha]: [u8; 4]) -> Surface {
    let opaque_lightness = (u32::from(red) * 77 + u32::from(green) * 150 + u32::from(blue) * 29) >> 8;
    let lightness = 255 - (255 - opaque_lightness) * u32::from(alpha) / 255;
    match lightness {
        ..SLOW_LIGHTNESS_MIN => Surface::Road,
        SLOW_LIGHTNESS_MIN..WALL_LIGHTNESS_MIN => Surface::Slow,
        _ => Surface::Wall,
    }
}
