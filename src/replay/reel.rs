//! One round on film, in memory. Any tick of it can be looked up at once.

use super::curve::Curve;
use super::file::{Cast, Ending, Fault};
use crate::engine::film::{CHANNELS, Entity, Highlight, POINTS, RecordedEvent, from_eighths};
use crate::engine::geometry::Point;
use crate::engine::rules::Rules;
use crate::engine::units::Tick;
use crate::engine::{Layout, Outcome, ReplaySource, Setup, Side, WORMS_MAX, WormId};
use crate::map::Map;
use crate::net::colour::Colour;
use crate::net::protocol::{Driver, Entrant, MemberId, Os, PlayerId, Profile, RoundHeader};
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct Lasting {
    /// As it was when it came.
    pub thing: Entity,
    pub ticks: Range<Tick>,
}

#[derive(Clone)]
pub struct RecordedRound {
    /// As the screens know a round. Nobody drives its worms.
    pub header: Arc<RoundHeader>,
    pub map: Option<Arc<Map>>,
    /// The worms of those at the computer that recorded it.
    pub own: Vec<WormId>,
    pub(super) ending: Option<Ending>,
    /// One more than its ticks, once it has any.
    pub(super) stills: Tick,
    /// The round's, and then each worm's.
    pub(super) curves: Vec<[Curve; CHANNELS]>,
    pub(super) things: Vec<Lasting>,
    pub(super) things_lasting: usize,
    pub(super) notes: Vec<(Tick, RecordedEvent)>,
}

impl RecordedRound {
    pub(super) fn new(cast: &Cast, rules: Rules, map: Option<Arc<Map>>) -> Result<RecordedRound, Fault> {
        let setup = Setup { rules, seed: cast.number.into(), sides: Vec::new() };
        let info = map.as_ref().map(|map| map.info.clone());
        let header = RoundHeader {
            id: 0,
            number: cast.number,
            goal: cast.goal,
            map: info,
            setup,
            entrants: Vec::new(),
            drop_ins: 0,
        };
        let (own, curves, things, notes) = Default::default();
        let mut reel = RecordedRound {
            header: Arc::new(header),
            map,
            own,
            ending: None,
            stills: 0,
            curves,
            things,
            things_lasting: 0,
            notes,
        };
        reel.recast(cast).map(|()| reel)
    }

    /// It can only gain players.
    pub(super) fn recast(&mut self, cast: &Cast) -> Result<(), Fault> {
        if !(self.worms().max(1)..=WORMS_MAX).contains(&cast.players.len()) {
            return Err(Fault::Damaged);
        }
        let (header, driver) =
            (Arc::make_mut(&mut self.header), Driver::Person { member: MemberId(0), slot: 0, os: Os::Other });
        let entrants = cast.players.iter().map(|player| {
            let profile = Profile { name: player.name.clone(), colour: Colour(player.colour) };
            (
                Entrant { player: PlayerId(player.number), driver, profile, score_before: player.score_before },
                Side(player.side),
            )
        });
        (header.entrants, header.setup.sides) = entrants.unzip();
        self.own = WormId::first(cast.players.len()).filter(|worm| cast.players[worm.index()].is_own).collect();
        self.curves.resize_with(1 + cast.players.len(), Default::default);
        Ok(())
    }

    pub fn worms(&self) -> usize {
        self.header.entrants.len()
    }

    pub fn ticks(&self) -> Tick {
        self.stills.saturating_sub(1)
    }

    /// None if it breaks off.
    pub fn outcome(&self) -> Option<Outcome> {
        self.ending.map(|ending| ending.outcome(self.header.setup.is_training()))
    }

    pub fn highlight(&self) -> Option<Highlight> {
        let (tick, worm, x, y) = self.ending?.highlight?;
        let (worm, at) =
            ((self as &dyn ReplaySource).worm(worm.into())?, Point { x: from_eighths(x), y: from_eighths(y) });
        Some(Highlight { tick: tick.min(self.ticks()), worm, at })
    }

    /// In the game, at the end of this round.
    pub fn score(&self, worm: WormId) -> u32 {
        self.header.entrants[worm.index()]
            .score_before
            .saturating_add(self.value(Some(worm), POINTS, self.ticks()).max(0) as u32)
    }
}

impl ReplaySource for RecordedRound {
    fn setup(&self) -> &Setup {
        &self.header.setup
    }

    fn layout(&self) -> Option<&Layout> {
        self.map.as_deref().map(Map::layout)
    }

    fn value(&self, worm: Option<WormId>, channel: usize, tick: Tick) -> i32 {
        self.curves[worm.map_or(0, |worm| 1 + worm.index())][channel].at(tick + 1)
    }

    fn things(&self, tick: Tick) -> Vec<Entity> {
        let come = &self.things[..self.things.partition_point(|lasting| lasting.ticks.start <= tick)];
        let moved = |Lasting { thing, ticks }: &Lasting| {
            let at = [0, 1].map(|axis| {
                thing.at[axis].wrapping_add(thing.velocity[axis].wrapping_mul((tick - ticks.start) as i32))
            });
            Entity { at, ..*thing }
        };
        come.iter().filter(|lasting| lasting.ticks.contains(&tick)).map(moved).collect()
    }

    fn notes(&self) -> &[(Tick, RecordedEvent)] {
        &self.notes
    }
}
