//! A map's layers, in any kind of PNG.

use super::MapError;
use super::files::Png;
use crate::engine::driving::{Surface, Terrain};
use image::codecs::png::PngDecoder;
use image::{DynamicImage, ImageDecoder, ImageError, Limits, RgbaImage};
use std::io::Cursor;

pub const SIDE_MAX_PX: u32 = 4096;

impl Png {
    fn fault(&self, error: ImageError) -> MapError {
        MapError::Unreadable(self.name, error.to_string())
    }

    /// Reads no pixel, and refuses too many.
    fn decoder(&self) -> Result<impl ImageDecoder, MapError> {
        let mut limits = Limits::default();
        // For what a PNG holds beside its pixels, such as a compressed colour profile.
        limits.max_alloc = Some(16 << 20);
        let decoder = PngDecoder::with_limits(Cursor::new(&self.bytes), limits).map_err(|error| self.fault(error))?;
        let size: [u32; 2] = decoder.dimensions().into();
        if size.iter().all(|&side| side <= SIDE_MAX_PX) {
            Ok(decoder)
        } else {
            Err(MapError::TooManyPixels(self.name, size))
        }
    }

    pub fn size(&self) -> Result<[u32; 2], MapError> {
        Ok(self.decoder()?.dimensions().into())
    }

    pub fn pixels(&self) -> Result<RgbaImage, MapError> {
        Ok(DynamicImage::from_decoder(self.decoder()?).map_err(|error| self.fault(error))?.into_rgba8())
    }

    pub fn terrain(&self) -> Result<Terrain, MapError> {
        let image = self.pixels()?;
        Ok(Terrain::painted(image.dimensions().into(), image.as_chunks().0.iter().map(|&pixel| surface(pixel))))
    }
}

/// As the pixel looks on white paper. Grey is a wide band, since paint programs offer greys from 25% to 75%.
fn surface([red, green, blue, alpha]: [u8; 4]) -> Surface {
    let lightness = (u32::from(red) * 77 + u32::from(green) * 150 + u32::from(blue) * 29) >> 8;
    match 255 - (255 - lightness) * u32::from(alpha) / 255 {
        ..48 => Surface::Road,
        48..224 => Surface::Slow,
        _ => Surface::Wall,
    }
}
