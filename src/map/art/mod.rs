//! A map's pictures, one pixel to a pixel of the map. What its author has not painted is generated
//! from the collision map, so what looks solid is.

mod arena;
mod ground;
mod markings;
mod outline;
mod preview;
mod scenery;
mod theme;

pub use arena::{WEAK_TILE, size as arena_size};
pub use outline::outline;
pub use preview::preview;
pub use theme::{Colours, Rgb, Theme};
pub use tiny_skia::Pixmap;

use super::{Files, Map, MapError, Png};
use crate::engine::Layout;
use crate::engine::arena::FloorPlan;
use crate::engine::circuit::{CentreLine, Track};
use crate::engine::driving::Terrain;
use crate::engine::geometry::Point;
use tiny_skia::{
    ColorU8, FillRule, FilterQuality, IntSize, LineCap, Paint, Path, PathBuilder, PixmapPaint, Stroke, Transform,
};

pub struct Art {
    pub ground: Pixmap,
    /// What worms pass under.
    pub foreground: Option<Pixmap>,
    /// What a round draws by itself, since it changes.
    props: Option<Pixmap>,
    pub colours: &'static Colours,
}

/// What the generated art is made from.
#[derive(Clone, Copy)]
enum Model<'a> {
    Road(&'a CentreLine, &'a Terrain, Option<&'a Track>),
    Arena(&'a FloorPlan),
}

impl Art {
    pub fn of(map: &Map) -> Result<Art, MapError> {
        Art::with(&map.files(), map)
    }

    /// For a map whose pictures cannot be read.
    pub fn generated(map: &Map) -> Art {
        Art::with(&Files::default(), map).expect("there is no picture to read")
    }

    fn with(files: &Files, map: &Map) -> Result<Art, MapError> {
        let model = match map.layout() {
            Layout::Track(track) => Model::Road(&track.line, &track.terrain, Some(track)),
            Layout::Arena(plan) => Model::Arena(plan),
        };
        Art::paint(files, map.design.theme, model)
    }

    fn paint(files: &Files, theme: Theme, model: Model) -> Result<Art, MapError> {
        let (colours, read) = (theme.colours(), |layer: &Option<Png>| layer.as_ref().map(pixmap).transpose());
        let (background, foreground) = std::thread::scope(|scope| {
            let foreground = scope.spawn(|| read(&files.foreground));
            (read(&files.background), foreground.join().expect("a bad picture is a fault, not a panic"))
        });
        let ground = match background? {
            Some(painted) if painted.pixels().iter().all(|pixel| pixel.is_opaque()) => painted,
            painted => {
                let mut ground = match model {
                    Model::Road(line, terrain, track) => {
                        let mut ground = ground::paint(terrain, colours);
                        scenery::paint(&mut ground, terrain, colours);
                        markings::paint(&mut ground, line, terrain, colours);
                        track.inspect(|track| markings::paint_start(&mut ground, track));
                        ground
                    }
                    Model::Arena(plan) => arena::paint(plan, colours),
                };
                painted.inspect(|painted| overlay(&mut ground, painted));
                ground
            }
        };
        let props = if let Model::Arena(plan) = model { Some(arena::props(plan)) } else { None };
        Ok(Art { ground, foreground: foreground?, props, colours })
    }

    /// All layers, made smaller by halves until they are at most this wide and high.
    pub fn thumbnail(&self, side_max: u32) -> Pixmap {
        let shrunk = |layer: &Pixmap| {
            let mut small = halved(layer);
            while small.width().max(small.height()) > side_max {
                small = halved(&small);
            }
            small
        };
        let mut small = shrunk(&self.ground);
        self.props.iter().chain(&self.foreground).for_each(|layer| overlay(&mut small, &shrunk(layer)));
        small
    }
}

fn blank([width, height]: [u32; 2]) -> Pixmap {
    Pixmap::new(width.max(1), height.max(1)).expect("its size is limited")
}

fn halved(large: &Pixmap) -> Pixmap {
    let mut small = blank([large.width() / 2, large.height() / 2]);
    let (large_row, small_row) = (large.width() as usize * 4, small.width() as usize * 4);
    for (row, two) in small.data_mut().chunks_mut(small_row).zip(large.data().chunks_exact(2 * large_row)) {
        let pairs = two[..large_row].as_chunks::<8>().0.iter().zip(two[large_row..].as_chunks::<8>().0);
        for (pixel, (above, below)) in row.as_chunks_mut().0.iter_mut().zip(pairs) {
            let sum =
                |channel: usize| [above, below].map(|pair| u16::from(pair[channel]) + u16::from(pair[channel + 4]));
            *pixel = [0, 1, 2, 3].map(|channel| (sum(channel).iter().sum::<u16>() / 4) as u8);
        }
    }
    small
}

fn overlay(below: &mut Pixmap, above: &Pixmap) {
    let paint = PixmapPaint { quality: FilterQuality::Nearest, ..PixmapPaint::default() };
    below.draw_pixmap(0, 0, above.as_ref(), &paint, Transform::identity(), None);
}

fn pixmap(png: &Png) -> Result<Pixmap, MapError> {
    let image = png.pixels()?;
    let size = IntSize::from_wh(image.width(), image.height()).expect("a PNG is never empty");
    let mut bytes = image.into_raw();
    for pixel in bytes.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] < 255) {
        let [red, green, blue, alpha] = *pixel;
        let colour = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
        *pixel = [colour.red(), colour.green(), colour.blue(), alpha];
    }
    Ok(Pixmap::from_vec(bytes, size).expect("the sizes agree"))
}

fn ink([red, green, blue]: Rgb, opacity: f32) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (opacity * 255.0) as u8);
    paint
}

fn polyline(points: impl IntoIterator<Item = Point>) -> Option<Path> {
    let mut path = PathBuilder::new();
    for [x, y] in points.into_iter().map(Point::to_f32) {
        if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    path.finish()
}

fn fill(picture: &mut Pixmap, path: Option<Path>, paint: &Paint) {
    path.inspect(|path| picture.fill_path(path, paint, FillRule::Winding, Transform::identity(), None));
}

fn stroke(picture: &mut Pixmap, path: Option<Path>, width: f32, paint: &Paint) {
    let stroke = Stroke { width, line_cap: LineCap::Butt, ..Stroke::default() };
    path.inspect(|path| picture.stroke_path(path, paint, &stroke, Transform::identity(), None));
}
