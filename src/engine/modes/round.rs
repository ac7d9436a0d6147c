//! A round of any mode, which passes each call on to the mode's own round.

use super::{Layout, arena, circuit, survival};
use crate::engine::core::keys::{KeyChange, Keys};
use crate::engine::core::units::Tick;
use crate::engine::core::{Mode, Side, WORMS_MAX, WormId};
use crate::engine::rules::{Rules, Unplayable};
use crate::engine::simulation::bots::PlanRequest;
use crate::engine::simulation::recording::{Highlight, Recordable, RecordedEvent, TickSample};
use crate::engine::simulation::{LogEvent, Outcome, Setup, Simulation, TrainingResult, WormState};

/// A round of any mode.
#[derive(Clone, Debug)]
pub enum Round {
    Survival(survival::Round),
    Circuit(circuit::Round),
    Arena(arena::Round),
}

/// All that is drawn of one tick of a [`Round`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RenderState {
    Survival(survival::RenderState),
    Circuit(circuit::RenderState),
    Arena(arena::RenderState),
}

/// All that has happened in a [`Round`] so far.
#[derive(Clone, Copy)]
pub enum History<'a> {
    Survival(survival::History<'a>),
    Circuit(circuit::History<'a>),
    Arena(arena::History<'a>),
}

/// What the bots of a [`Round`] remember. Only the field of the round's mode is used.
#[derive(Default)]
pub struct BotState {
    survival: <survival::Round as Simulation>::BotState,
    circuit: <circuit::Round as Simulation>::BotState,
    arena: <arena::Round as Simulation>::BotState,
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

    pub fn survival(&self) -> Option<&survival::Round> {
        if let Round::Survival(round) = self { Some(round) } else { None }
    }

    pub fn circuit(&self) -> Option<&circuit::Round> {
        if let Round::Circuit(round) = self { Some(round) } else { None }
    }

    pub fn arena(&self) -> Option<&arena::Round> {
        if let Round::Arena(round) = self { Some(round) } else { None }
    }
}

impl RenderState {
    pub fn survival(&self) -> Option<&survival::RenderState> {
        if let RenderState::Survival(state) = self { Some(state) } else { None }
    }

    pub fn circuit(&self) -> Option<&circuit::RenderState> {
        if let RenderState::Circuit(state) = self { Some(state) } else { None }
    }

    pub fn arena(&self) -> Option<&arena::RenderState> {
        if let RenderState::Arena(state) = self { Some(state) } else { None }
    }

    /// Each worm's place in the round, counted from 1, in a mode where that does not follow from its points.
    pub fn places(&self) -> Option<&[u32]> {
        self.circuit().map(|state| &state.places[..])
    }

    /// What a worm has added to its team's points by itself, in a mode where that can be told.
    pub fn own_points(&self, worm: WormId) -> Option<u32> {
        self.arena().map(|state| state.fighters[worm.index()].kills)
    }
}

impl History<'_> {
    pub fn event_count(self) -> usize {
        match self {
            History::Survival(history) => history.events.len(),
            History::Circuit(events) => events.len(),
            History::Arena(events) => events.len(),
        }
    }
}

/// Evaluates an expression with the mode's own round, whichever mode that is.
macro_rules! in_any_mode {
    ($any:expr, $round:ident => $then:expr) => {
        match $any {
            Round::Survival($round) => $then,
            Round::Circuit($round) => $then,
            Round::Arena($round) => $then,
        }
    };
}

impl Recordable for Round {
    fn sample(&self) -> TickSample {
        in_any_mode!(self, round => round.sample())
    }

    fn recorded_event(&self, index: usize) -> RecordedEvent {
        in_any_mode!(self, round => round.recorded_event(index))
    }

    fn highlight(&self) -> Option<Highlight> {
        in_any_mode!(self, round => round.highlight())
    }
}

impl Simulation for Round {
    type BotState = BotState;
    type RenderState = RenderState;
    type History<'a> = History<'a>;

    fn rules(&self) -> &Rules {
        in_any_mode!(self, round => round.rules())
    }

    fn tick(&self) -> Tick {
        in_any_mode!(self, round => round.tick())
    }

    fn worm_state(&self, worm: WormId) -> WormState {
        in_any_mode!(self, round => round.worm_state(worm))
    }

    fn outcome(&self) -> Option<Outcome> {
        in_any_mode!(self, round => round.outcome())
    }

    fn checksum(&self) -> u64 {
        in_any_mode!(self, round => round.checksum())
    }

    fn training_result(&self) -> Option<TrainingResult> {
        in_any_mode!(self, round => round.training_result())
    }

    fn event_count(&self) -> usize {
        in_any_mode!(self, round => round.event_count())
    }

    fn log_event(&self, index: usize) -> Option<LogEvent> {
        in_any_mode!(self, round => round.log_event(index))
    }

    fn render_state(&self) -> RenderState {
        match self {
            Round::Survival(round) => RenderState::Survival(round.render_state()),
            Round::Circuit(round) => RenderState::Circuit(round.render_state()),
            Round::Arena(round) => RenderState::Arena(round.render_state()),
        }
    }

    fn history(&self) -> History<'_> {
        match self {
            Round::Survival(round) => History::Survival(round.history()),
            Round::Circuit(round) => History::Circuit(round.history()),
            Round::Arena(round) => History::Arena(round.history()),
        }
    }

    fn admit(&mut self, side: Side) {
        in_any_mode!(self, round => round.admit(side))
    }

    fn step(&mut self, changes: &[KeyChange]) -> bool {
        in_any_mode!(self, round => round.step(changes))
    }

    fn begin_prediction(&mut self, own: &[WormId]) {
        in_any_mode!(self, round => round.begin_prediction(own))
    }

    fn roll_back(&mut self) {
        in_any_mode!(self, round => round.roll_back())
    }

    fn plan_bot(&self, state: &mut BotState, request: PlanRequest) -> Tick {
        match self {
            Round::Survival(round) => round.plan_bot(&mut state.survival, request),
            Round::Circuit(round) => round.plan_bot(&mut state.circuit, request),
            Round::Arena(round) => round.plan_bot(&mut state.arena, request),
        }
    }

    fn planned_keys(&self, state: &BotState, bot: WormId, tick: Tick) -> Keys {
        match self {
            Round::Survival(round) => round.planned_keys(&state.survival, bot, tick),
            Round::Circuit(round) => round.planned_keys(&state.circuit, bot, tick),
            Round::Arena(round) => round.planned_keys(&state.arena, bot, tick),
        }
    }
}
