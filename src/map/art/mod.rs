//! A map's images, with one pixel for each px of the map.
//!
//! Whatever the author has not painted is generated from the collision map, so what looks solid is solid.

mod arena;
mod drawing;
mod ground;
mod markings;
mod outline;
mod preview;
mod scenery;

pub use super::theme::{Colours, Rgb, Theme};
pub use arena::WEAK_TILE;
pub use outline::outline;
pub use preview::preview;
pub use tiny_skia::Pixmap;

use super::{Files, Map, MapError, Png};
use crate::engine::Layout;
use crate::engine::arena::FloorPlan;
use crate::engine::circuit::{CentreLine, Track};
use crate::engine::driving::Terrain;
use drawing::{halved, overlay};
use tiny_skia::{ColorU8, IntSize};

/// The finished images of one map.
pub struct Art {
    /// The opaque image that worms drive on.
    pub ground: Pixmap,
    /// The image that worms pass under.
    pub foreground: Option<Pixmap>,
    /// An arena's crates and pick-ups, for thumbnails and previews. A round draws its own, since they change.
    items: Option<Pixmap>,
    pub colours: &'static Colours,
}

/// What the generated art is made from.
#[derive(Clone, Copy)]
enum ArtSource<'a> {
    Track {
        line: &'a CentreLine,
        terrain: &'a Terrain,
        /// Gives the start line and the grid. A map that failed its checks has none.
        track: Option<&'a Track>,
    },
    Arena(&'a FloorPlan),
}

impl Art {
    /// Decodes the map's painted layers, and generates the rest.
    pub fn of(map: &Map) -> Result<Art, MapError> {
        Art::with_layers(map, &map.files())
    }

    /// Generates everything. This is the fallback for a map whose layers cannot be decoded.
    pub fn generated(map: &Map) -> Art {
        Art::with_layers(map, &Files::default()).expect("there is no layer to decode")
    }

    fn with_layers(map: &Map, files: &Files) -> Result<Art, MapError> {
        let source = match map.layout() {
            Layout::Track(track) => ArtSource::Track { line: &track.line, terrain: &track.terrain, track: Some(track) },
            Layout::Arena(plan) => ArtSource::Arena(plan),
        };
        Art::paint(files, map.manifest.theme, source)
    }

    fn paint(files: &Files, theme: Theme, source: ArtSource) -> Result<Art, MapError> {
        let decode = |layer: &Option<Png>| layer.as_ref().map(decode_layer).transpose();
        let (background, foreground) = std::thread::scope(|scope| {
            let foreground = scope.spawn(|| decode(&files.foreground));
            let background = decode(&files.background);
            (background, foreground.join().expect("a bad image gives an error, not a panic"))
        });
        let colours = theme.colours();
        let ground = match background? {
            Some(background) if background.pixels().iter().all(|pixel| pixel.is_opaque()) => background,
            Some(background) => {
                let mut ground = generate_ground(source, colours);
                overlay(&mut ground, &background);
                ground
            }
            None => generate_ground(source, colours),
        };
        let items = match source {
            ArtSource::Track { .. } => None,
            ArtSource::Arena(plan) => Some(arena::paint_items(plan)),
        };
        Ok(Art { ground, foreground: foreground?, items, colours })
    }

    /// All layers in one image, halved in size until neither side is longer than `side_max`.
    pub fn thumbnail(&self, side_max: u32) -> Pixmap {
        let shrink = |layer: &Pixmap| {
            let mut small = halved(layer);
            while small.width().max(small.height()) > side_max {
                small = halved(&small);
            }
            small
        };
        let mut thumbnail = shrink(&self.ground);
        for layer in self.items.iter().chain(&self.foreground) {
            overlay(&mut thumbnail, &shrink(layer));
        }
        thumbnail
    }

    /// All layers in one image of full size.
    fn flatten(mut self) -> Pixmap {
        for layer in self.items.iter().chain(&self.foreground) {
            overlay(&mut self.ground, layer);
        }
        self.ground
    }
}

fn generate_ground(source: ArtSource, colours: &Colours) -> Pixmap {
    match source {
        ArtSource::Track { line, terrain, track } => {
            let mut image = ground::paint(terrain, colours);
            scenery::paint(&mut image, terrain, colours);
            markings::paint_road(&mut image, line, terrain, colours);
            if let Some(track) = track {
                markings::paint_start_line(&mut image, track);
                markings::paint_grid(&mut image, track);
            }
            image
        }
        ArtSource::Arena(plan) => arena::paint(plan, colours),
    }
}

/// Decodes a layer into the premultiplied form that tiny-skia needs.
fn decode_layer(png: &Png) -> Result<Pixmap, MapError> {
    let image = png.pixels()?;
    let size = IntSize::from_wh(image.width(), image.height()).expect("a PNG is never empty");
    let mut bytes = image.into_raw();
    let (pixels, _) = bytes.as_chunks_mut::<4>();
    for pixel in pixels {
        let [red, green, blue, alpha] = *pixel;
        if alpha < u8::MAX {
            let colour = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
            *pixel = [colour.red(), colour.green(), colour.blue(), alpha];
        }
    }
    Ok(Pixmap::from_vec(bytes, size).expect("the sizes agree"))
}
