//! Survival as the rest of the program sees it: its [`ModeInfo`] and its [`Simulation`].

use super::trails::Trails;
use super::{DroppedPowerUp, Event, Mark, Round, Worm, bots, starts};
use crate::engine::core::WormId;
use crate::engine::core::geometry::{Point, Rect};
use crate::engine::core::keys::{KeyChange, Keys};
use crate::engine::core::units::Tick;
use crate::engine::rules::Rules;
use crate::engine::simulation::bots::PlanRequest;
use crate::engine::simulation::{Goal, LogEvent, ModeInfo, Outcome, Simulation, TrainingResult, WormState};

pub const INFO: ModeInfo = ModeInfo {
    map_kind: None,
    is_one_long_round: false,
    takes_drop_ins: false,
    needs_gas: false,
    shows_whole_field: true,
    break_ms: 2600,
    check: starts::check,
    goal: |rules, sides, _maps| match rules.target_score {
        _ if rules.single_round => Goal::Rounds(1),
        0 => Goal::Points(10 * (sides as u32 - 1)),
        points => Goal::Points(points),
    },
    keys: |rules| Keys::TURNING.with(if rules.has_throttle() { Keys::PEDALS } else { Keys::NONE }),
};

/// All that is drawn of one tick of Survival, apart from the confirmed trails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RenderState {
    pub worms: Vec<Worm>,
    /// The newest part of each worm's trail, which is not in the [`History`] yet.
    pub tips: Vec<Vec<Mark>>,
    pub drops: Vec<DroppedPowerUp>,
    pub walls: Rect,
    pub walls_close_at: Tick,
}

/// All that has happened in a round of Survival so far.
#[derive(Clone, Copy)]
pub struct History<'a> {
    /// The size of the field.
    pub field: Point,
    pub trails: &'a Trails,
    /// How many times the trails have been erased.
    pub erasures: u32,
    pub events: &'a [Event],
}

impl Simulation for Round {
    type BotState = bots::BotState;
    type RenderState = RenderState;
    type History<'a> = History<'a>;

    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn tick(&self) -> Tick {
        self.state.tick
    }

    fn worm_state(&self, worm: WormId) -> WormState {
        let worm @ &Worm { at, heading, alive, points, .. } = self.worm(worm);
        WormState { at, heading, keys: worm.keys(), alive, contends: alive, points }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    fn checksum(&self) -> u64 {
        self.checksum
    }

    fn training_result(&self) -> Option<TrainingResult> {
        self.is_training.then_some(TrainingResult::Survived(self.tick()))
    }

    fn event_count(&self) -> usize {
        self.events.len()
    }

    fn log_event(&self, index: usize) -> Option<LogEvent> {
        if let Event::Crashed { worm, hit, .. } = self.events[index] { Some(hit.log_event(worm)) } else { None }
    }

    fn render_state(&self) -> RenderState {
        let predicted_trail = |worm: &Worm| match self.rollback.checkpoint() {
            Some(checkpoint) => self.trails.since(checkpoint, worm.id).to_vec(),
            None => Vec::new(),
        };
        RenderState {
            worms: self.worms().to_vec(),
            tips: self.worms().iter().map(predicted_trail).collect(),
            drops: self.drops().to_vec(),
            walls: self.walls_at(self.tick()),
            walls_close_at: self.tuning().walls_close_at,
        }
    }

    fn history(&self) -> History<'_> {
        History { field: self.field(), trails: &self.trails, erasures: self.erasures(), events: &self.events }
    }

    fn step(&mut self, changes: &[KeyChange]) -> bool {
        let events_before = self.events.len();
        self.play_tick(changes);
        let has_new_events = self.events.len() > events_before;
        if !self.rollback.is_predicting() {
            self.confirm_tick(has_new_events);
        }
        has_new_events
    }

    fn begin_prediction(&mut self, own: &[WormId]) {
        self.rollback.save(own, &self.state, &self.events, self.trails.checkpoint());
    }

    fn roll_back(&mut self) {
        if let Some(checkpoint) = self.rollback.restore(&mut self.state, &mut self.events) {
            self.trails.rewind(&checkpoint);
        }
    }

    fn plan_bot(&self, state: &mut bots::BotState, request: PlanRequest) -> Tick {
        state.plan(self, request)
    }

    fn planned_keys(&self, state: &bots::BotState, bot: WormId, tick: Tick) -> Keys {
        state.keys(self, bot, tick)
    }
}
