//! Shows a reel at any moment, in the form that the screens draw a live round from.

use super::reel::RecordedRound;
use crate::engine::film::{Highlight, ReplayDecoder};
use crate::engine::units::Tick;
use crate::engine::{History, ReplaySource};
use crate::net::client::{Head, Scene, between};
use std::sync::Arc;

/// Going further ahead than this at once is a seek, and what is skipped is not shown as news.
const LEAP: Tick = 60;

pub struct Playback {
    pub reel: Arc<RecordedRound>,
    darkroom: Box<dyn ReplayDecoder>,
    tick: Tick,
    /// Goes up whenever what has been drawn so far no longer holds.
    pub cuts: u64,
    /// How many events were skipped by the last seek.
    pub missed: usize,
}

impl Playback {
    pub fn new(reel: Arc<RecordedRound>) -> Playback {
        Playback { darkroom: reel.header.setup.rules.mode.darkroom(), reel, tick: 0, cuts: 0, missed: 0 }
    }

    /// `position` is in ticks.
    pub fn scene(&mut self, position: f64) -> Option<Scene> {
        let (film, position): (&dyn ReplaySource, f64) = (&*self.reel, position.clamp(0.0, self.reel.ticks().into()));
        let (tick, next) = (position as Tick, position.ceil() as Tick);
        if tick < self.tick {
            self.darkroom = film.setup().rules.mode.darkroom();
        }
        self.darkroom.advance_to(film, tick);
        if !(self.tick..self.tick + LEAP).contains(&tick) {
            (self.cuts, self.missed) = (self.cuts + 1, self.darkroom.past().event_count());
        }
        self.tick = tick;
        let heads = film.worms().map(|id| {
            let body = film.body(id, tick);
            let (at, heading_rad) = between(&body, &film.body(id, next), position.fract() as f32);
            Head { id, body, at, heading_rad, offset: [0.0; 2] }
        });
        Some(Scene { position, heads: heads.collect(), picture: self.darkroom.picture(film, next)? })
    }

    /// Up to the last scene.
    pub fn past(&self) -> History<'_> {
        self.darkroom.past()
    }

    /// Crashes, kills and the like.
    pub fn marks(reel: &RecordedRound) -> Vec<Highlight> {
        let darkroom = reel.header.setup.rules.mode.darkroom();
        let marked = reel.notes().iter().filter(|(_, note)| darkroom.is_marked(note.kind));
        marked.map(|&(tick, note)| Highlight { tick, worm: note.worm, at: note.at }).collect()
    }
}
