//! Maps' pictures as textures. They are painted off the window's thread, and uploaded one tile a frame.

use crate::map::art::{self, Art, Colours, Pixmap};
use crate::map::{Map, MapId};
use crate::ui::jobs::Jobs;
use crate::ui::widgets;
use egui::{ColorImage, Context, Pos2, Rect, TextureFilter, TextureHandle, TextureOptions, Vec2, pos2};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;
use tiny_skia::IntRect;

const TILE_PX: u32 = 1024;
/// Each tile repeats this much of its neighbours, so that filtering leaves no seam.
const OVERLAP_PX: u32 = 8;
/// The side of the part of a map that one tile shows.
const TILE_STEP_PX: u32 = TILE_PX - 2 * OVERLAP_PX;
const THUMBNAIL_PX: u32 = 512;
/// The cache is emptied when it holds more thumbnails than this, which is more than one lobby shows.
const THUMBNAILS_MAX: usize = 80;
const MIPMAPPED: TextureOptions = TextureOptions::LINEAR.with_mipmap_mode(Some(TextureFilter::Linear));

/// Which of a map's two pictures something belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MapLayer {
    /// The picture under the worms.
    Ground,
    /// The picture over the worms, such as a bridge.
    Foreground,
}

/// A part of a map's picture that is small enough for one texture.
pub struct TextureTile<Image = TextureHandle> {
    pub image: Image,
    /// The part of the map that the tile shows.
    pub area: Rect,
    /// Where `area` lies in the image, from 0 to 1.
    pub uv: Rect,
    pub layer: MapLayer,
}

/// A map at full size, ready to draw.
pub struct WholeMap {
    pub tiles: Vec<TextureTile>,
    pub colours: &'static Colours,
    /// The edges of a track's walls.
    pub wall_edges: Vec<[[f32; 2]; 2]>,
}

/// A cache of maps' textures: many thumbnails, and the one map that was last asked for whole.
#[derive(Default)]
pub struct MapTextures {
    cache: RefCell<TextureCache>,
}

impl MapTextures {
    /// A cache that paints and uploads a map at once when asked for it, as an exported picture needs.
    pub fn blocking() -> MapTextures {
        MapTextures { cache: RefCell::new(TextureCache { is_blocking: true, ..TextureCache::default() }) }
    }

    /// A small picture of `map`, or None while that is being painted.
    pub fn thumbnail(&self, context: &Context, map: &Arc<Map>) -> Option<TextureHandle> {
        let mut cache = self.cache.borrow_mut();
        cache.take_finished(context);
        cache.request_thumbnail(context, map);
        cache.thumbnails.get(&MapKey::of(map))?.clone()
    }

    /// The full-size textures of `map`, or None while those are being painted and uploaded.
    pub fn whole_map(&self, context: &Context, map: &Arc<Map>) -> Option<Arc<WholeMap>> {
        let mut cache = self.cache.borrow_mut();
        cache.take_finished(context);
        cache.request_whole_map(context, map);
        cache.continue_upload(context);
        match &cache.whole.as_ref()?.progress {
            WholeMapProgress::Ready(whole_map) => Some(whole_map.clone()),
            WholeMapProgress::Painting(_) | WholeMapProgress::Uploading(_) => None,
        }
    }
}

/// What decides a map's picture.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MapKey {
    id: MapId,
    /// The seed of a map that is generated anew for each round.
    seed: Option<u64>,
}

impl MapKey {
    fn of(map: &Map) -> MapKey {
        MapKey { id: map.info.id, seed: map.seed }
    }
}

/// The result of a painting job.
struct PaintedMap {
    key: MapKey,
    thumbnail: ColorImage,
    /// None if only the thumbnail was asked for.
    whole: Option<TileUpload>,
}

/// A whole map whose tiles are on their way to the graphics card.
struct TileUpload {
    waiting: Vec<TextureTile<ColorImage>>,
    uploaded: WholeMap,
}

/// The map that is wanted whole, and how far it has come.
struct WholeMapRequest {
    key: MapKey,
    progress: WholeMapProgress,
}

enum WholeMapProgress {
    /// Each whole map has a queue of its own, since a round is waiting for it. It waits neither for
    /// thumbnails nor for a map that is no longer wanted.
    Painting(Jobs<PaintedMap>),
    Uploading(TileUpload),
    Ready(Arc<WholeMap>),
}

#[derive(Default)]
struct TextureCache {
    is_blocking: bool,
    thumbnail_jobs: Jobs<PaintedMap>,
    /// A thumbnail is None while it is in `thumbnail_jobs`.
    thumbnails: BTreeMap<MapKey, Option<TextureHandle>>,
    whole: Option<WholeMapRequest>,
}

impl TextureCache {
    fn request_thumbnail(&mut self, context: &Context, map: &Arc<Map>) {
        let key = MapKey::of(map);
        // The job that paints a whole map paints its thumbnail too.
        let comes_with_whole_map = self
            .whole
            .as_ref()
            .is_some_and(|whole| whole.key == key && matches!(whole.progress, WholeMapProgress::Painting(_)));
        if self.thumbnails.contains_key(&key) || comes_with_whole_map {
            return;
        }
        self.limit_thumbnails();
        if self.is_blocking {
            self.store(context, paint_thumbnail(map));
        } else {
            self.thumbnails.insert(key, None);
            let map = map.clone();
            self.thumbnail_jobs.start(context, move || paint_thumbnail(&map));
        }
    }

    fn request_whole_map(&mut self, context: &Context, map: &Arc<Map>) {
        let key = MapKey::of(map);
        if self.whole.as_ref().is_some_and(|whole| whole.key == key) {
            return;
        }
        self.limit_thumbnails();
        if self.is_blocking {
            self.store(context, paint_whole_map(map));
        } else {
            let mut jobs = Jobs::default();
            let map = map.clone();
            jobs.start(context, move || paint_whole_map(&map));
            self.whole = Some(WholeMapRequest { key, progress: WholeMapProgress::Painting(jobs) });
        }
    }

    fn limit_thumbnails(&mut self) {
        if self.thumbnails.len() > THUMBNAILS_MAX {
            self.thumbnails.clear();
        }
    }

    fn take_finished(&mut self, context: &Context) {
        let mut finished = self.thumbnail_jobs.take_finished();
        if let Some(WholeMapRequest { progress: WholeMapProgress::Painting(jobs), .. }) = &self.whole {
            finished.extend(jobs.take_finished());
        }
        for painted in finished {
            self.store(context, painted);
        }
    }

    fn store(&mut self, context: &Context, PaintedMap { key, thumbnail, whole }: PaintedMap) {
        self.thumbnails.insert(key, Some(context.load_texture("thumbnail", thumbnail, MIPMAPPED)));
        if let Some(upload) = whole {
            self.whole = Some(WholeMapRequest { key, progress: WholeMapProgress::Uploading(upload) });
        }
    }

    /// Uploads the next tile of the whole map, or all of them if blocking.
    fn continue_upload(&mut self, context: &Context) {
        let Some(WholeMapRequest { key, mut progress }) = self.whole.take() else { return };
        if let WholeMapProgress::Uploading(mut upload) = progress {
            widgets::keep_animating(context);
            let first = if self.is_blocking { 0 } else { upload.waiting.len().saturating_sub(1) };
            for TextureTile { image, area, uv, layer } in upload.waiting.drain(first..) {
                let image = context.load_texture("map", image, MIPMAPPED);
                upload.uploaded.tiles.push(TextureTile { image, area, uv, layer });
            }
            progress = if upload.waiting.is_empty() {
                WholeMapProgress::Ready(Arc::new(upload.uploaded))
            } else {
                WholeMapProgress::Uploading(upload)
            };
        }
        self.whole = Some(WholeMapRequest { key, progress });
    }
}

fn paint_thumbnail(map: &Map) -> PaintedMap {
    PaintedMap { key: MapKey::of(map), thumbnail: to_image(&art_of(map).thumbnail(THUMBNAIL_PX)), whole: None }
}

fn paint_whole_map(map: &Map) -> PaintedMap {
    let art = art_of(map);
    let mut waiting = cut_into_tiles(&art.ground, MapLayer::Ground);
    if let Some(foreground) = &art.foreground {
        waiting.extend(cut_into_tiles(foreground, MapLayer::Foreground));
    }
    let wall_edges = map.layout().track().map(|track| art::outline(track.terrain.walls())).unwrap_or_default();
    let uploaded = WholeMap { tiles: Vec::new(), colours: art.colours, wall_edges };
    PaintedMap {
        key: MapKey::of(map),
        thumbnail: to_image(&art.thumbnail(THUMBNAIL_PX)),
        whole: Some(TileUpload { waiting, uploaded }),
    }
}

/// A map's own pictures, or generated ones if those cannot be read.
fn art_of(map: &Map) -> Art {
    Art::of(map).unwrap_or_else(|error| {
        log::warn!("The map {} is shown without its pictures. {error}", map.info.name);
        Art::generated(map)
    })
}

fn to_image(pixmap: &Pixmap) -> ColorImage {
    ColorImage::from_rgba_premultiplied([pixmap.width() as usize, pixmap.height() as usize], pixmap.data())
}

/// The tiles of `picture` that have anything on them.
fn cut_into_tiles(picture: &Pixmap, layer: MapLayer) -> Vec<TextureTile<ColorImage>> {
    let mut tiles = Vec::new();
    for top in (0..picture.height()).step_by(TILE_STEP_PX as usize) {
        for left in (0..picture.width()).step_by(TILE_STEP_PX as usize) {
            if let Some(tile) = cut_tile(picture, pos2(left as f32, top as f32), layer) {
                tiles.push(tile);
            }
        }
    }
    tiles
}

/// The tile whose top left corner is `corner`, unless it is wholly transparent.
fn cut_tile(picture: &Pixmap, corner: Pos2, layer: MapLayer) -> Option<TextureTile<ColorImage>> {
    let whole = Rect::from_min_max(Pos2::ZERO, pos2(picture.width() as f32, picture.height() as f32));
    let area = Rect::from_min_size(corner, Vec2::splat(TILE_STEP_PX as f32)).intersect(whole);
    let cut = area.expand(OVERLAP_PX as f32).intersect(whole);
    let bounds = IntRect::from_ltrb(cut.min.x as i32, cut.min.y as i32, cut.max.x as i32, cut.max.y as i32)?;
    let part = picture.clone_rect(bounds)?;
    if part.pixels().iter().all(|pixel| pixel.alpha() == 0) {
        return None;
    }
    let to_uv = |position: Pos2| ((position - cut.min) / cut.size()).to_pos2();
    let uv = Rect::from_min_max(to_uv(area.min), to_uv(area.max));
    Some(TextureTile { image: to_image(&part), area, uv, layer })
}
