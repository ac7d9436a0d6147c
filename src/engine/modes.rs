//! The list of modes. Each is a folder whose `Round` is a [`Simulation`]; only this file tells them apart.

use super::bots::Look;
use super::film::{Highlight, Recordable, RecordedEvent, ReplayDecoder, TickSample};
use super::geometry::Point;
use super::keys::{KeyChange, Keys};
use super::rules::{Rules, Unplayable, choice};
use super::units::Tick;
use super::{
    Goal, LogEvent, Outcome, Setup, Side, Simulation, TrainingResult, WORMS_MAX, WormId, WormState, arena, circuit,
    survival,
};
use std::sync::Arc;

/// What a mode says of itself, as its `ABOUT`.
pub struct About {
    pub name: &'static str,
    /// What its maps are called, if it has any.
    pub map_noun: Option<&'static str>,
    /// How long a round stands still once it is over.
    pub break_ms: u64,
    /// Whether that many worms can play.
    pub check: fn(&Rules, usize) -> Result<(), Unplayable>,
    /// For that many sides, and that many maps.
    pub goal: fn(&Rules, usize, usize) -> Goal,
    /// The keys that do anything.
    pub keys: fn(&Rules) -> Keys,
    /// A worm stands still without gas.
    pub needs_gas: bool,
    /// Latecomers join the round that is running.
    pub takes_drop_ins: bool,
}

/// A map, as far as the rules see it.
#[derive(Clone, Debug)]
pub enum Layout {
    Track(Arc<circuit::Track>),
    Arena(Arc<arena::Plan>),
}

impl Layout {
    pub fn track(&self) -> Option<&Arc<circuit::Track>> {
        if let Layout::Track(track) = self { Some(track) } else { None }
    }

    pub fn arena(&self) -> Option<&Arc<arena::Plan>> {
        if let Layout::Arena(plan) = self { Some(plan) } else { None }
    }

    pub fn size(&self) -> Point {
        match self {
            Layout::Track(track) => track.terrain.size(),
            Layout::Arena(plan) => plan.size(),
        }
    }
}

impl RenderState {
    /// Each worm's place in the round, counted from 1, where that is not just its points.
    pub fn places(&self) -> Option<&[u32]> {
        self.circuit().map(|picture| &picture.places[..])
    }

    /// What a worm has added to its team's points by itself, where that can be told.
    pub fn own_points(&self, worm: WormId) -> Option<u32> {
        self.arena().map(|picture| picture.fighters[worm.index()].kills)
    }
}

impl History<'_> {
    pub fn event_count(self) -> usize {
        match self {
            History::Survival(past) => past.events.len(),
            History::Circuit(events) => events.len(),
            History::Arena(events) => events.len(),
        }
    }
}

impl Round {
    pub fn new(setup: &Setup, layout: Option<&Layout>) -> Result<Round, Unplayable> {
        if setup.sides.len() > WORMS_MAX {
            return Err(Unplayable::StartAreaTooSmall { worms: setup.sides.len() as u32, room_for: WORMS_MAX as u32 });
        }
        match (setup.rules.mode, layout) {
            (Mode::Survival, _) => survival::Round::new(setup).map(Round::Survival),
            (Mode::Circuit, Some(Layout::Track(track))) => Ok(Round::Circuit(circuit::Round::new(setup, track))),
            (Mode::Arena, Some(Layout::Arena(plan))) => Ok(Round::Arena(arena::Round::new(setup, plan))),
            (Mode::Circuit | Mode::Arena, _) => Err(Unplayable::NoMap),
        }
    }
}

macro_rules! modes {
    ($($mode:ident in $folder:ident = $word:literal),*) => {
        choice! { Mode { $($mode = $word),* } }

        impl Mode {
            pub const ALL: &[Mode] = &[$(Mode::$mode),*];

            pub fn darkroom(self) -> Box<dyn ReplayDecoder> {
                match self { $(Mode::$mode => Box::<$folder::ReplayDecoder>::default()),* }
            }

            pub fn about(self) -> &'static About {
                match self { $(Mode::$mode => &$folder::ABOUT),* }
            }
        }

        #[derive(Clone, Debug)]
        pub enum Round { $($mode($folder::Round)),* }

        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum RenderState { $($mode($folder::RenderState)),* }

        #[derive(Clone, Copy)]
        pub enum History<'a> { $($mode($folder::History<'a>)),* }

        #[derive(Default)]
        pub struct BotState { $($folder: <$folder::Round as Simulation>::BotState),* }

        impl Round {
            $(pub fn $folder(&self) -> Option<&$folder::Round> {
                if let Round::$mode(round) = self { Some(round) } else { None }
            })*
        }

        impl RenderState {
            $(pub fn $folder(&self) -> Option<&$folder::RenderState> {
                if let RenderState::$mode(picture) = self { Some(picture) } else { None }
            })*
        }

        macro_rules! each {
            ($any:expr, $round:ident => $then:expr) => { match $any { $(Round::$mode($round) => $then),* } };
        }

        impl Recordable for Round {
            fn still(&self) -> TickSample { each!(self, round => round.still()) }
            fn note(&self, event: usize) -> RecordedEvent { each!(self, round => round.note(event)) }
            fn highlight(&self) -> Option<Highlight> { each!(self, round => round.highlight()) }
        }

        impl Simulation for Round {
            type BotState = BotState;

            fn rules(&self) -> &Rules { each!(self, round => round.rules()) }
            fn tick(&self) -> Tick { each!(self, round => round.tick()) }
            fn body(&self, worm: WormId) -> WormState { each!(self, round => round.body(worm)) }
            fn outcome(&self) -> Option<Outcome> { each!(self, round => round.outcome()) }
            fn checksum(&self) -> u64 { each!(self, round => round.checksum()) }
            fn solo(&self) -> Option<TrainingResult> { each!(self, round => round.solo()) }
            fn event_count(&self) -> usize { each!(self, round => round.event_count()) }
            fn deed(&self, event: usize) -> Option<LogEvent> { each!(self, round => round.deed(event)) }
            fn picture(&self) -> RenderState { each!(self, round => round.picture()) }
            fn step(&mut self, changes: &[KeyChange]) -> bool { each!(self, round => round.step(changes)) }
            fn past(&self) -> History<'_> { each!(self, round => round.past()) }
            fn admit(&mut self, side: Side) { each!(self, round => round.admit(side)) }
            fn begin_prediction(&mut self, own: &[WormId]) { each!(self, round => round.begin_prediction(own)) }
            fn roll_back(&mut self) { each!(self, round => round.roll_back()) }

            fn plan(&self, minds: &mut BotState, look: Look) -> Tick {
                match self { $(Round::$mode(round) => round.plan(&mut minds.$folder, look)),* }
            }

            fn planned_keys(&self, minds: &BotState, bot: WormId, tick: Tick) -> Keys {
                match self { $(Round::$mode(round) => round.planned_keys(&minds.$folder, bot, tick)),* }
            }
        }
    };
}

modes! {
    Survival in survival = "survival",
    Circuit in circuit = "circuit",
    Arena in arena = "arena"
}
