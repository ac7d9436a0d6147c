//! Circuit as the netcode sees it.

use super::{Event, EventKind, RaceTime, Racer, Round, Slick, bots};
use crate::engine::bots::Look;
use crate::engine::contest::checksum_after;
use crate::engine::driving::Shot;
use crate::engine::keys::{KeyChange, Keys};
use crate::engine::modes::{self, About};
use crate::engine::rules::Rules;
use crate::engine::units::{TICKS_PER_SECOND, Tick};
use crate::engine::{Goal, LogEvent, Outcome, Simulation, TrainingResult, WormId, WormState};

/// Time to enjoy your finish before the bots are hurried home.
const SAVOURED_FOR: Tick = 3 * TICKS_PER_SECOND;

pub const ABOUT: About = About {
    name: "Circuit",
    map_noun: Some("track"),
    break_ms: 0,
    check: |_, _| Ok(()),
    goal: |_, _, tracks| Goal::Rounds(tracks as u32),
    keys: |rules| {
        let weapons = [(Keys::FIRE, rules.shots_per_lap), (Keys::OIL, rules.oil_per_lap)];
        weapons
            .into_iter()
            .filter(|&(_, supply)| supply > 0)
            .fold(Keys::TURNING.with(Keys::PEDALS), |keys, (key, _)| keys.with(key))
    },
    needs_gas: true,
    takes_drop_ins: false,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RenderState {
    pub racers: Vec<Racer>,
    pub places: Vec<u32>,
    pub shots: Vec<Shot>,
    pub slicks: Vec<Slick>,
    pub deadline: Tick,
    pub is_decided: bool,
    /// Events that are not confirmed yet.
    pub guessed: Vec<Event>,
}

impl Simulation for Round {
    type BotState = bots::BotState;

    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn tick(&self) -> Tick {
        self.state.tick
    }

    fn body(&self, worm: WormId) -> WormState {
        let Racer { worm, finish, is_gone, points, .. } = *self.racer(worm);
        let a_while_ago = RaceTime::at(self.tick().saturating_sub(SAVOURED_FOR), 0);
        let contends = !is_gone && self.decided.is_none() && finish.is_none_or(|finish| finish > a_while_ago);
        WormState { at: worm.at, heading: worm.heading, keys: worm.keys(), alive: !is_gone, contends, points }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.decided.filter(|_| self.is_over()).map(|(_, outcome)| outcome)
    }

    fn checksum(&self) -> u64 {
        self.checksum
    }

    fn solo(&self) -> Option<TrainingResult> {
        let first = self.racers().first().filter(|_| self.training)?;
        Some(TrainingResult::Raced { total: first.finish, best_lap: first.best_lap })
    }

    fn event_count(&self) -> usize {
        self.events.len()
    }

    fn deed(&self, event: usize) -> Option<LogEvent> {
        let Event { worm, kind, .. } = self.events[event];
        let (words, other) = match kind {
            EventKind::ShotBy(other) => ([" was shot by ", ""], Some(other)),
            EventKind::SkiddedOnOilOf(other) if other == worm => ([" skidded on their own oil", ""], None),
            EventKind::SkiddedOnOilOf(other) => ([" skidded on ", "'s oil"], Some(other)),
            EventKind::Finished => ([" finished", ""], None),
            EventKind::TimedOut => ([" ran out of time", ""], None),
            _ => return None,
        };
        Some(LogEvent { worm, words, other })
    }

    fn picture(&self) -> modes::RenderState {
        let (confirmed, known) =
            self.confirmed.as_ref().map_or((&self.state, self.events.len()), |(state, known)| (state, *known));
        let mut racers = self.state.racers.clone();
        // A result is shown only once it is true.
        for (racer, confirmed) in racers.iter_mut().zip(&confirmed.racers) {
            if racer.finish.is_some() {
                racer.lap_began = confirmed.lap_began;
            }
            (racer.finish, racer.best_lap) = (confirmed.finish, confirmed.best_lap);
        }
        modes::RenderState::Circuit(RenderState {
            racers,
            places: self.places(),
            shots: self.state.shots.clone(),
            slicks: self.state.slicks.clone(),
            deadline: confirmed.deadline,
            is_decided: self.decided.is_some(),
            guessed: self.events[known..].to_vec(),
        })
    }

    fn past(&self) -> modes::History<'_> {
        modes::History::Circuit(&self.events)
    }

    fn step(&mut self, changes: &[KeyChange]) -> bool {
        let known = self.events.len();
        self.play(changes);
        if self.confirmed.is_some() {
            return false;
        }
        let has_finisher = self.events[known..].iter().any(|event| event.kind == EventKind::Finished);
        let digest = |Racer { id, worm, passed, shots, oil, .. }: &Racer| {
            (*id, [worm.at.x.0, worm.at.y.0, worm.heading.0, (passed << 8 | shots << 4 | oil) as i32])
        };
        self.checksum = checksum_after(self.checksum, self.racers().iter().map(digest));
        self.judge(has_finisher) || has_finisher || self.is_over()
    }

    fn begin_prediction(&mut self, _: &[WormId]) {
        self.confirmed = Some((self.state.clone(), self.events.len()));
    }

    fn roll_back(&mut self) {
        if let Some((state, known)) = self.confirmed.take() {
            self.state = state;
            self.events.truncate(known);
        }
    }

    fn plan(&self, minds: &mut bots::BotState, look: Look) -> Tick {
        minds.plan(self, look)
    }

    fn planned_keys(&self, minds: &bots::BotState, bot: WormId, tick: Tick) -> Keys {
        minds.keys(bot, tick)
    }
}
