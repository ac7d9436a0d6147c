//! Maps' pictures as textures. They are painted on a thread, and uploaded a tile a frame.

use crate::map::art::{self, Art, Colours, Pixmap};
use crate::map::{Map, MapId};
use crossbeam_channel::{Receiver, Sender};
use egui::{ColorImage, Context, Rect, TextureFilter, TextureHandle, TextureOptions, pos2};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

const TILE_PX: u32 = 1024;
/// Each tile repeats this much of its neighbours, so that filtering leaves no seam.
const OVERLAP_PX: u32 = 8;
const THUMBNAIL_PX: u32 = 512;
/// More than one lobby shows.
const THUMBNAILS_MAX: usize = 80;
const SMOOTH: TextureOptions = TextureOptions::LINEAR.with_mipmap_mode(Some(TextureFilter::Linear));

pub struct Tile<Image = TextureHandle> {
    pub image: Image,
    /// The part of the map that it shows, and where in the image that is, from 0 to 1.
    pub area: Rect,
    pub uv: Rect,
    pub is_foreground: bool,
}

pub struct Backdrop {
    pub tiles: Vec<Tile>,
    pub colours: &'static Colours,
    /// The edges of a track's walls.
    pub outline: Vec<[[f32; 2]; 2]>,
}

/// With the seed of a map that is new in each round.
type Key = (MapId, Option<u64>);

fn key(map: &Map) -> Key {
    (map.info.id, map.seed)
}

struct Painted {
    map: Key,
    thumbnail: ColorImage,
    /// If it was asked for whole.
    whole: Option<Whole>,
}

enum Whole {
    Painting,
    Uploading(Vec<Tile<ColorImage>>, Backdrop),
    Ready(Arc<Backdrop>),
}

/// The map, and whether it is wanted whole.
type Order = (Arc<Map>, bool);

#[derive(Default)]
struct Store {
    /// It paints and uploads at once, for a picture that is saved.
    is_patient: bool,
    painter: Option<(Sender<Order>, Receiver<Painted>)>,
    thumbnails: BTreeMap<Key, Option<TextureHandle>>,
    /// Only the last that was asked for is kept.
    whole: Option<(Key, Whole)>,
}

#[derive(Default)]
pub struct MapTextures(RefCell<Store>);

impl MapTextures {
    pub fn patient() -> MapTextures {
        MapTextures(RefCell::new(Store { is_patient: true, ..Store::default() }))
    }

    /// None until it is painted.
    pub fn thumbnail(&self, context: &Context, map: &Arc<Map>) -> Option<TextureHandle> {
        let store = &mut *self.0.borrow_mut();
        store.collect(context);
        if !store.thumbnails.contains_key(&key(map)) {
            store.order(context, map, false);
        }
        store.thumbnails[&key(map)].clone()
    }

    /// None until it is painted.
    pub fn whole_map(&self, context: &Context, map: &Arc<Map>) -> Option<Arc<Backdrop>> {
        let store = &mut *self.0.borrow_mut();
        store.collect(context);
        let (id, whole) = store
            .whole
            .take()
            .filter(|(id, _)| *id == key(map))
            .unwrap_or_else(|| (key(map), store.order(context, map, true).unwrap_or(Whole::Painting)));
        let whole = match whole {
            Whole::Uploading(mut left, mut backdrop) => {
                crate::ui::widgets::keep_animating(context);
                let from = if store.is_patient { 0 } else { left.len().saturating_sub(1) };
                backdrop.tiles.extend(left.drain(from..).map(|Tile { image, area, uv, is_foreground }| Tile {
                    image: context.load_texture("map", image, SMOOTH),
                    area,
                    uv,
                    is_foreground,
                }));
                if left.is_empty() { Whole::Ready(Arc::new(backdrop)) } else { Whole::Uploading(left, backdrop) }
            }
            other => other,
        };
        if let (_, Whole::Ready(backdrop)) = store.whole.insert((id, whole)) { Some(backdrop.clone()) } else { None }
    }
}

impl Store {
    fn order(&mut self, context: &Context, map: &Arc<Map>, is_whole: bool) -> Option<Whole> {
        if self.thumbnails.len() > THUMBNAILS_MAX {
            self.thumbnails.clear();
        }
        self.thumbnails.entry(key(map)).or_default();
        if self.is_patient {
            let Painted { map, thumbnail, whole } = paint((map.clone(), is_whole));
            self.thumbnails.insert(map, Some(context.load_texture("thumbnail", thumbnail, SMOOTH)));
            return whole;
        }
        let (orders, _) = self.painter.get_or_insert_with(|| {
            let ((orders, inbox), (done, results)) = (crossbeam_channel::unbounded(), crossbeam_channel::unbounded());
            let context = context.clone();
            std::thread::spawn(move || keep_painting(&inbox, &done, &context));
            (orders, results)
        });
        _ = orders.send((map.clone(), is_whole));
        None
    }

    fn collect(&mut self, context: &Context) {
        for Painted { map, thumbnail, whole } in self.painter.iter().flat_map(|(_, results)| results.try_iter()) {
            self.thumbnails.insert(map, Some(context.load_texture("thumbnail", thumbnail, SMOOTH)));
            if let (Some(whole), Some((_, state))) = (whole, self.whole.as_mut().filter(|(id, _)| *id == map)) {
                *state = whole;
            }
        }
    }
}

/// The newest order for a whole map goes first, since a round is waiting for it.
fn keep_painting(inbox: &Receiver<Order>, done: &Sender<Painted>, context: &Context) {
    let mut orders: Vec<Order> = Vec::new();
    loop {
        orders.extend(orders.is_empty().then(|| inbox.recv().ok()).flatten().into_iter().chain(inbox.try_iter()));
        let next = orders.iter().rposition(|&(_, is_whole)| is_whole).unwrap_or(0);
        if orders.is_empty() || done.send(paint(orders.remove(next))).is_err() {
            return;
        }
        context.request_repaint();
    }
}

fn paint((map, is_whole): Order) -> Painted {
    let art = Art::of(&map).unwrap_or_else(|fault| {
        log::warn!("The map {} is shown without its pictures. {fault}", map.info.name);
        Art::generated(&map)
    });
    let small = art.thumbnail(THUMBNAIL_PX);
    let outline = || map.layout().track().map(|track| art::outline(track.terrain.walls())).unwrap_or_default();
    let all_tiles =
        || tiles(&art.ground, false).chain(art.foreground.iter().flat_map(|layer| tiles(layer, true))).collect();
    Painted {
        map: key(&map),
        thumbnail: ColorImage::from_rgba_premultiplied([small.width() as usize, small.height() as usize], small.data()),
        whole: is_whole.then(|| {
            Whole::Uploading(all_tiles(), Backdrop { tiles: Vec::new(), colours: art.colours, outline: outline() })
        }),
    }
}

/// Those with nothing on them are left out.
fn tiles(layer: &Pixmap, is_foreground: bool) -> impl Iterator<Item = Tile<ColorImage>> {
    const STEP: u32 = TILE_PX - 2 * OVERLAP_PX;
    let corners = (0..layer.height())
        .step_by(STEP as usize)
        .flat_map(|top| (0..layer.width()).step_by(STEP as usize).map(move |left| [left, top]));
    corners.filter_map(move |[left, top]| {
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(layer.width() as f32, layer.height() as f32));
        let area = Rect::from_min_size(pos2(left as f32, top as f32), egui::Vec2::splat(STEP as f32)).intersect(whole);
        let cut = area.expand(OVERLAP_PX as f32).intersect(whole);
        let part = layer.clone_rect(tiny_skia::IntRect::from_ltrb(
            cut.min.x as i32,
            cut.min.y as i32,
            cut.max.x as i32,
            cut.max.y as i32,
        )?)?;
        let [min, max] = [area.min, area.max].map(|corner| ((corner - cut.min) / cut.size()).to_pos2());
        part.pixels().iter().any(|pixel| pixel.alpha() > 0).then(|| Tile {
            image: ColorImage::from_rgba_premultiplied([part.width() as usize, part.height() as usize], part.data()),
            area,
            uv: Rect::from_min_max(min, max),
            is_foreground,
        })
    })
}
