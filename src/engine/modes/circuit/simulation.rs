//! Circuit as the rest of the program sees it: its [`ModeInfo`] and its [`Simulation`].

use super::{Event, EventKind, History, Racer, Round, Slick, bots};
use crate::engine::core::WormId;
use crate::engine::core::keys::{KeyChange, Keys};
use crate::engine::core::units::{RaceTime, TICKS_PER_SECOND, Tick};
use crate::engine::modes::driving::Shot;
use crate::engine::rules::Rules;
use crate::engine::simulation::bots::PlanRequest;
use crate::engine::simulation::{
    Goal, LogEvent, MapKind, ModeInfo, Outcome, Simulation, TrainingResult, WormState, checksum_after,
};

/// A finisher still contends for this long, so that its player sees the finish before the race is sped up.
const CONTENDS_AFTER_FINISH: Tick = 3 * TICKS_PER_SECOND;

pub const INFO: ModeInfo = ModeInfo {
    map_kind: Some(MapKind::Track),
    is_one_long_round: false,
    takes_drop_ins: false,
    needs_gas: true,
    shows_whole_field: false,
    break_ms: 0,
    check: |_rules, _worms| Ok(()),
    goal: |_rules, _sides, tracks| Goal::Rounds(tracks as u32),
    keys: |rules| {
        let fire = if rules.shots_per_lap > 0 { Keys::FIRE } else { Keys::NONE };
        let oil = if rules.oil_per_lap > 0 { Keys::OIL } else { Keys::NONE };
        Keys::TURNING.with(Keys::PEDALS).with(fire).with(oil)
    },
};

/// All that is drawn of one tick of a race.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RenderState {
    pub racers: Vec<Racer>,
    /// Each worm's place, counted from 1.
    pub places: Vec<u32>,
    pub shots: Vec<Shot>,
    pub slicks: Vec<Slick>,
    /// The tick at which those still racing are timed out.
    pub deadline: Tick,
    pub is_decided: bool,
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
        let Racer { worm, finish, is_gone, points, .. } = *self.racer(worm);
        let a_while_ago = RaceTime::at(self.tick().saturating_sub(CONTENDS_AFTER_FINISH), 0);
        let contends = !is_gone && self.result.is_none() && finish.is_none_or(|finish| finish > a_while_ago);
        WormState { at: worm.at, heading: worm.heading, keys: worm.keys(), alive: !is_gone, contends, points }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.result.as_ref().filter(|result| self.tick() >= result.round_ends_at).map(|result| result.outcome)
    }

    fn checksum(&self) -> u64 {
        self.checksum
    }

    fn training_result(&self) -> Option<TrainingResult> {
        let first = self.racers().first()?;
        self.is_training.then_some(TrainingResult::Raced { total: first.finish, best_lap: first.best_lap })
    }

    fn event_count(&self) -> usize {
        self.events.len()
    }

    fn log_event(&self, index: usize) -> Option<LogEvent> {
        let Event { worm, kind, .. } = self.events[index];
        match kind {
            EventKind::ShotBy(by) => Some(LogEvent::WasShot { worm, by }),
            EventKind::SkiddedOnOilOf(owner) if owner == worm => Some(LogEvent::SkiddedOnOwnOil { worm }),
            EventKind::SkiddedOnOilOf(owner) => Some(LogEvent::SkiddedOnOil { worm, owner }),
            EventKind::Finished => Some(LogEvent::Finished { worm }),
            EventKind::TimedOut => Some(LogEvent::TimedOut { worm }),
            _ => None,
        }
    }

    fn render_state(&self) -> RenderState {
        let confirmed = self.rollback.confirmed_state(&self.state);
        let mut racers = self.state.racers.clone();
        // A result is shown only once it is confirmed.
        for (racer, confirmed) in racers.iter_mut().zip(&confirmed.racers) {
            if racer.finish.is_some() {
                racer.lap_began = confirmed.lap_began;
            }
            racer.finish = confirmed.finish;
            racer.best_lap = confirmed.best_lap;
        }
        RenderState {
            racers,
            places: self.places(),
            shots: self.state.shots.clone(),
            slicks: self.state.slicks.clone(),
            deadline: confirmed.deadline,
            is_decided: self.result.is_some(),
            predicted_events: self.rollback.predicted_events(&self.events).to_vec(),
        }
    }

    fn history(&self) -> History<'_> {
        &self.events
    }

    fn step(&mut self, changes: &[KeyChange]) -> bool {
        let events_before = self.events.len();
        self.play_tick(changes);
        if self.rollback.is_predicting() {
            return false;
        }
        let digest = |Racer { id, worm, passed, shots, oil, .. }: &Racer| {
            (*id, [worm.at.x.0, worm.at.y.0, worm.heading.0, (passed << 8 | shots << 4 | oil) as i32])
        };
        self.checksum = checksum_after(self.checksum, self.racers().iter().map(digest));
        let has_finisher = self.events[events_before..].iter().any(|event| event.kind == EventKind::Finished);
        let is_newly_decided = self.update_result(has_finisher);
        is_newly_decided || has_finisher || self.outcome().is_some()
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
