//! One recorded round in memory.

use super::ReplayError;
use super::curve::Curve;
use super::metadata::{RoundEnd, RoundInfo};
use crate::engine::geometry::Point;
use crate::engine::recording::{CHANNELS, Entity, Highlight, POINTS, RecordedEvent, from_eighths};
use crate::engine::rules::Rules;
use crate::engine::units::Tick;
use crate::engine::{Mode, Outcome, ReplayDecoder, ReplaySource, Setup, Side, WORMS_MAX, WormId};
use crate::map::Map;
use crate::net::colour::Colour;
use crate::net::protocol::{Driver, Entrant, MemberId, Os, PlayerId, Profile, RoundHeader};
use std::ops::Range;
use std::sync::Arc;

/// A replay does not store who drove a worm, but a [`RoundHeader`] needs a driver for each.
const PLACEHOLDER_DRIVER: Driver = Driver::Person { member: MemberId(0), slot: 0, os: Os::Other };

/// An entity, and the ticks in which it exists.
#[derive(Clone)]
pub(super) struct EntityLifetime {
    /// The entity as it was in its first tick.
    pub entity: Entity,
    pub ticks: Range<Tick>,
}

impl EntityLifetime {
    /// The end of the lifetime of an entity whose removal has not been recorded.
    pub const NOT_REMOVED: Tick = Tick::MAX;

    fn entity_at(&self, tick: Tick) -> Entity {
        let Entity { at, velocity, .. } = self.entity;
        let age = (tick - self.ticks.start) as i32;
        Entity { at: [0, 1].map(|axis| at[axis].wrapping_add(velocity[axis].wrapping_mul(age))), ..self.entity }
    }
}

/// Everything that was recorded of one round. Any tick can be looked up without going through those before it.
#[derive(Clone)]
pub struct RecordedRound {
    /// A header like a live round's, so that the same views can draw both. Its drivers are placeholders.
    pub header: Arc<RoundHeader>,
    pub map: Option<Arc<Map>>,
    /// The worms of the players at the computer that made the recording.
    pub own_worms: Vec<WormId>,
    pub(in crate::replay) end: Option<RoundEnd>,
    /// The round has one sample of its starting state, and one more for each tick.
    pub(in crate::replay) sample_count: Tick,
    /// The round's own curves, and then each worm's.
    pub(super) curves: Vec<[Curve; CHANNELS]>,
    /// Every entity of the round, in the order in which they appeared.
    pub(super) entities: Vec<EntityLifetime>,
    /// How many of the entities have not been removed.
    pub(super) live_entity_count: usize,
    pub(super) events: Vec<(Tick, RecordedEvent)>,
}

impl RecordedRound {
    /// A round that has no ticks yet.
    pub(in crate::replay) fn new(
        info: &RoundInfo,
        rules: Rules,
        map: Option<Arc<Map>>,
    ) -> Result<RecordedRound, ReplayError> {
        let header = RoundHeader {
            id: 0,
            number: info.number,
            goal: info.goal,
            map: map.as_ref().map(|map| map.info.clone()),
            setup: Setup { rules, seed: info.number.into(), sides: Vec::new() },
            entrants: Vec::new(),
            drop_ins: 0,
        };
        let mut round = RecordedRound {
            header: Arc::new(header),
            map,
            own_worms: Vec::new(),
            end: None,
            sample_count: 0,
            curves: Vec::new(),
            entities: Vec::new(),
            live_entity_count: 0,
            events: Vec::new(),
        };
        round.set_players(info)?;
        Ok(round)
    }

    /// Replaces the list of players. A round can gain players but never lose any.
    pub(in crate::replay) fn set_players(&mut self, info: &RoundInfo) -> Result<(), ReplayError> {
        let players = &info.players;
        if players.is_empty() || !(self.worm_count()..=WORMS_MAX).contains(&players.len()) {
            return Err(ReplayError::Damaged);
        }
        let entrants = players.iter().map(|player| Entrant {
            player: PlayerId(player.number),
            driver: PLACEHOLDER_DRIVER,
            profile: Profile { name: player.name.clone(), colour: Colour(player.colour) },
            score_before: player.score_before,
        });
        let header = Arc::make_mut(&mut self.header);
        header.entrants = entrants.collect();
        header.setup.sides = players.iter().map(|player| Side(player.side)).collect();
        self.own_worms = WormId::first(players.len()).filter(|worm| players[worm.index()].is_own).collect();
        self.curves.resize_with(1 + players.len(), Default::default);
        Ok(())
    }

    /// The round as a trait object, which has the methods that look up worms.
    pub(in crate::replay) fn as_source(&self) -> &dyn ReplaySource {
        self
    }

    /// A decoder that stands at the start of this round.
    pub(in crate::replay) fn new_decoder(&self) -> Box<dyn ReplayDecoder> {
        self.mode().replay_decoder(self.map.as_deref().map(Map::layout))
    }

    pub fn mode(&self) -> Mode {
        self.header.setup.rules.mode
    }

    pub fn worm_count(&self) -> usize {
        self.header.entrants.len()
    }

    /// The length of the round, which is also the number of its last tick.
    pub fn ticks(&self) -> Tick {
        self.sample_count.saturating_sub(1)
    }

    /// How the round ended, or `None` if the recording breaks off before that.
    pub fn outcome(&self) -> Option<Outcome> {
        Some(match self.end?.winner {
            Some(side) => Outcome::Won(Side(side)),
            None if self.header.setup.is_training() => Outcome::TrainingOver,
            None => Outcome::Draw,
        })
    }

    /// The moment that decided the round, if one did.
    pub fn highlight(&self) -> Option<Highlight> {
        let (tick, worm, x, y) = self.end?.highlight?;
        Some(Highlight {
            tick: tick.min(self.ticks()),
            worm: self.as_source().worm(worm.into())?,
            at: Point { x: from_eighths(x), y: from_eighths(y) },
        })
    }

    /// The score in the whole game that the worm's player has at the end of this round.
    pub fn score(&self, worm: WormId) -> u32 {
        let points = self.value(Some(worm), POINTS, self.ticks()).max(0) as u32;
        self.header.entrants[worm.index()].score_before.saturating_add(points)
    }
}

impl ReplaySource for RecordedRound {
    fn setup(&self) -> &Setup {
        &self.header.setup
    }

    fn value(&self, worm: Option<WormId>, channel: usize, tick: Tick) -> i32 {
        self.curves[worm.map_or(0, |worm| 1 + worm.index())][channel].at(tick + 1)
    }

    fn entities(&self, tick: Tick) -> Vec<Entity> {
        let appeared = &self.entities[..self.entities.partition_point(|lifetime| lifetime.ticks.start <= tick)];
        let live = appeared.iter().filter(|lifetime| lifetime.ticks.contains(&tick));
        live.map(|lifetime| lifetime.entity_at(tick)).collect()
    }

    fn events(&self) -> &[(Tick, RecordedEvent)] {
        &self.events
    }
}
