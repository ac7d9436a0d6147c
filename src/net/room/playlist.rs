//! The maps that a room can play, those that its gamemaster chose, and their order.

use crate::engine::Mode;
use crate::map::{Library, Map, MapId, MapInfo};
use crate::net::protocol::{MAPS_CHOSEN_MAX, PLAYLIST_MAX};
use crate::text::Name;
use std::sync::Arc;

/// A room's maps. A change takes effect at the next [`Playlist::refresh`], so that a running game keeps its maps.
pub struct Playlist {
    library: Library,
    /// The gamemaster's choice, for all modes together.
    chosen: Vec<Name>,
    /// The rounds played since that choice. A game goes on in the list where the last one ended.
    rounds_played: usize,
    /// The maps of the running game, or of the next one.
    maps: Vec<Arc<Map>>,
}

impl Playlist {
    pub fn new(library: Library, mode: Mode, chosen: Vec<Name>) -> Playlist {
        Playlist { maps: library.pick(mode, &chosen), library, chosen, rounds_played: 0 }
    }

    pub fn maps(&self) -> &[Arc<Map>] {
        &self.maps
    }

    pub fn find(&self, id: MapId) -> Option<&Map> {
        self.maps.iter().find(|map| map.info.id == id).map(Arc::as_ref)
    }

    pub fn infos(&self) -> Vec<MapInfo> {
        self.maps.iter().map(|map| map.info.clone()).collect()
    }

    /// The maps that can be chosen for `mode`.
    pub fn catalogue(&self, mode: Mode) -> Vec<MapInfo> {
        self.library.maps().iter().filter(|map| map.info.mode == mode).map(|map| map.info.clone()).collect()
    }

    pub fn set_library(&mut self, library: Library) {
        self.library = library;
    }

    pub fn choose(&mut self, mut names: Vec<Name>) {
        names.truncate(MAPS_CHOSEN_MAX);
        self.chosen = names;
        self.rewind();
    }

    pub fn rewind(&mut self) {
        self.rounds_played = 0;
    }

    pub fn skip_played(&mut self, rounds: u32) {
        self.rounds_played += rounds as usize;
    }

    /// Works out the maps of the next game.
    pub fn refresh(&mut self, mode: Mode) {
        self.maps = self.library.pick(mode, &self.chosen);
        self.maps.truncate(PLAYLIST_MAX);
        if let Some(first) = self.rounds_played.checked_rem(self.maps.len()) {
            self.maps.rotate_left(first);
        }
    }
}
