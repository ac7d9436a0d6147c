//! Arena as the rest of the program sees it: its [`ModeInfo`] and its [`Simulation`].

use super::{Blocks, Bullet, Event, EventKind, Fighter, History, Life, PickUp, Round, bots};
use crate::engine::core::geometry::Point;
use crate::engine::core::keys::{KeyChange, Keys};
use crate::engine::core::units::Tick;
use crate::engine::core::{Side, WormId};
use crate::engine::rules::Rules;
use crate::engine::simulation::bots::PlanRequest;
use crate::engine::simulation::{
    Goal, LogEvent, MapKind, ModeInfo, Outcome, Simulation, TrainingResult, WormState, checksum_after,
};

pub const INFO: ModeInfo = ModeInfo {
    map_kind: Some(MapKind::Arena),
    is_one_long_round: true,
    takes_drop_ins: true,
    needs_gas: true,
    shows_whole_field: false,
    break_ms: 3000,
    check: |_rules, _worms| Ok(()),
    goal: |rules, _sides, _maps| Goal::Kills(rules.kills_to_win),
    keys: |_rules| Keys::TURNING.with(Keys::PEDALS).with(Keys::FIRE),
};

/// All that is drawn of one tick of a shoot-out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RenderState {
    pub fighters: Vec<Fighter>,
    pub bullets: Vec<Bullet>,
    pub blocks: Blocks,
    pub pick_ups: Vec<(Point, PickUp)>,
    /// The events that are not confirmed yet.
    pub predicted_events: Vec<Event>,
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
        let Fighter { worm, life, side, .. } = *self.fighter(worm);
        let alive = life != Life::Gone;
        let points = self.kills_of(side);
        WormState { at: worm.at, heading: worm.heading, keys: worm.keys(), alive, contends: alive, points }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    fn checksum(&self) -> u64 {
        self.checksum
    }

    fn training_result(&self) -> Option<TrainingResult> {
        None
    }

    fn event_count(&self) -> usize {
        self.events.len()
    }

    fn log_event(&self, index: usize) -> Option<LogEvent> {
        let Event { worm: victim, kind: EventKind::Killed { by, .. }, .. } = self.events[index] else { return None };
        Some(LogEvent::Killed { worm: by, victim })
    }

    fn render_state(&self) -> RenderState {
        RenderState {
            fighters: self.state.fighters.clone(),
            bullets: self.state.bullets.clone(),
            blocks: self.state.blocks.clone(),
            pick_ups: self.stocked_pads().map(|pad| (pad.at, pad.pick_up)).collect(),
            predicted_events: self.rollback.predicted_events(&self.events).to_vec(),
        }
    }

    fn history(&self) -> History<'_> {
        &self.events
    }

    fn admit(&mut self, side: Side) {
        self.state.fighters.push(Fighter::awaited(WormId(self.fighters().len() as u8), side));
    }

    fn step(&mut self, changes: &[KeyChange]) -> bool {
        let events_before = self.events.len();
        self.play_tick(changes);
        if self.rollback.is_predicting() {
            return false;
        }
        self.update_outcome();
        let digest = |Fighter { id, worm, health, ammo, .. }: &Fighter| {
            (*id, [worm.at.x.0, worm.at.y.0, worm.heading.0, (ammo << 8 | u32::from(*health)) as i32])
        };
        let living = self.fighters().iter().filter(|fighter| fighter.is_alive()).map(digest);
        // The number of events stands in for the shots and the tiles.
        self.checksum = checksum_after(self.checksum ^ self.events.len() as u64, living);
        let is_urgent =
            |event: &Event| matches!(event.kind, EventKind::Hurt { .. } | EventKind::Spawned | EventKind::Took(_));
        self.events[events_before..].iter().any(is_urgent) || self.outcome.is_some()
    }

    fn begin_prediction(&mut self, own: &[WormId]) {
        self.rollback.save(own, &self.state, &self.events, ());
    }

    fn roll_back(&mut self) {
        self.rollback.restore(&mut self.state, &mut self.events);
    }

    fn plan_bot(&self, state: &mut bots::BotState, request: PlanRequest) -> Tick {
        state.plan(self, request)
    }

    fn planned_keys(&self, state: &bots::BotState, bot: WormId, tick: Tick) -> Keys {
        state.keys(bot, tick)
    }
}
