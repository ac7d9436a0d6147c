//! Rebuilds any moment of a recorded round as a [`Scene`], which is also what a live round is drawn from.

use crate::engine::recording::Highlight;
use crate::engine::units::Tick;
use crate::engine::{History, ReplayDecoder, ReplaySource};
use crate::net::client::{Head, Scene, interpolate_worm};
use crate::replay::format::RecordedRound;
use std::sync::Arc;

/// A step forward of at least this many ticks is a seek, and so is any step back.
const SEEK_TICKS_MIN: Tick = 60;

/// A position in one recorded round, which can move forward or back.
pub struct Playback {
    pub round: Arc<RecordedRound>,
    decoder: Box<dyn ReplayDecoder>,
    tick: Tick,
    /// How many seeks there have been. A seek invalidates whatever a view has drawn so far.
    pub seek_count: u64,
    /// How many events lay before the target of the last seek. A view should not show those as news.
    pub events_skipped: usize,
}

impl Playback {
    pub fn new(round: Arc<RecordedRound>) -> Playback {
        Playback { decoder: round.new_decoder(), round, tick: 0, seek_count: 0, events_skipped: 0 }
    }

    /// Moves to `position`, which is in ticks and is clamped to the round, and returns the scene there.
    pub fn scene(&mut self, position: f64) -> Option<Scene> {
        let position = position.clamp(0.0, self.round.ticks().into());
        let tick = position as Tick;
        let next_tick = position.ceil() as Tick;
        self.move_to(tick);

        let source = self.round.as_source();
        let heads = source.worms().map(|id| {
            let body = source.worm_state(id, tick);
            let (at, heading_rad) = interpolate_worm(&body, &source.worm_state(id, next_tick), position.fract() as f32);
            Head { id, body, at, heading_rad, offset: [0.0; 2] }
        });
        Some(Scene { position, heads: heads.collect(), picture: self.decoder.render_state(source, next_tick)? })
    }

    /// The round's history up to the last scene.
    pub fn history(&self) -> History<'_> {
        self.decoder.history()
    }

    /// The moments of `round` that a timeline marks, such as crashes and kills.
    pub fn marks(round: &RecordedRound) -> Vec<Highlight> {
        let decoder = round.new_decoder();
        let marked = round.events().iter().filter(|(_, event)| decoder.is_marked(event.kind));
        marked.map(|&(tick, event)| Highlight { tick, worm: event.worm, at: event.at }).collect()
    }

    fn move_to(&mut self, tick: Tick) {
        // A decoder only goes forward.
        if tick < self.tick {
            self.decoder = self.round.new_decoder();
        }
        self.decoder.advance_to(self.round.as_source(), tick);
        let is_seek = !(self.tick..self.tick + SEEK_TICKS_MIN).contains(&tick);
        if is_seek {
            self.seek_count += 1;
            self.events_skipped = self.history().event_count();
        }
        self.tick = tick;
    }
}
