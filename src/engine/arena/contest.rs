//! Arena as the netcode sees it.

use super::round::Guess;
use super::{Blocks, Bullet, Event, EventKind, Fighter, Life, PickUp, Round, bots};
use crate::engine::bots::Look;
use crate::engine::contest::checksum_after;
use crate::engine::geometry::Point;
use crate::engine::keys::{KeyChange, Keys};
use crate::engine::modes::{self, About};
use crate::engine::rules::Rules;
use crate::engine::units::Tick;
use crate::engine::{Goal, LogEvent, Outcome, Side, Simulation, TrainingResult, WormId, WormState};

pub const ABOUT: About = About {
    name: "Arena",
    map_noun: Some("arena"),
    break_ms: 3000,
    check: |_, _| Ok(()),
    goal: |rules, _, _| Goal::Kills(rules.kills_to_win),
    keys: |_| Keys::TURNING.with(Keys::PEDALS).with(Keys::FIRE),
    needs_gas: true,
    takes_drop_ins: true,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RenderState {
    pub fighters: Vec<Fighter>,
    pub bullets: Vec<Bullet>,
    pub blocks: Blocks,
    pub pick_ups: Vec<(Point, PickUp)>,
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
        let Fighter { worm, life, side, .. } = *self.fighter(worm);
        let alive = life != Life::Gone;
        WormState {
            at: worm.at,
            heading: worm.heading,
            keys: worm.keys(),
            alive,
            contends: alive,
            points: self.kills_of(side),
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    fn checksum(&self) -> u64 {
        self.checksum
    }

    fn solo(&self) -> Option<TrainingResult> {
        None
    }

    fn event_count(&self) -> usize {
        self.events.len()
    }

    fn deed(&self, event: usize) -> Option<LogEvent> {
        let Event { worm, kind: EventKind::Killed { by, .. }, .. } = self.events[event] else { return None };
        Some(LogEvent { worm: by, words: [" got ", ""], other: Some(worm) })
    }

    fn picture(&self) -> modes::RenderState {
        modes::RenderState::Arena(RenderState {
            fighters: self.state.fighters.clone(),
            bullets: self.state.bullets.clone(),
            blocks: self.state.blocks.clone(),
            pick_ups: self.pick_ups().map(|(_, at, pick_up)| (at, pick_up)).collect(),
            guessed: self.guess.as_ref().map_or_else(Vec::new, |guess| self.events[guess.events..].to_vec()),
        })
    }

    fn admit(&mut self, side: Side) {
        self.state.fighters.push(Fighter::awaited(WormId(self.fighters().len() as u8), side));
    }

    fn past(&self) -> modes::History<'_> {
        modes::History::Arena(&self.events)
    }

    fn step(&mut self, changes: &[KeyChange]) -> bool {
        let known = self.events.len();
        self.play(changes);
        if self.guess.is_some() {
            return false;
        }
        self.judge();
        let digest = |Fighter { id, worm, health, ammo, .. }: &Fighter| {
            (*id, [worm.at.x.0, worm.at.y.0, worm.heading.0, (ammo << 8 | u32::from(*health)) as i32])
        };
        // The number of events stands in for the shots and the tiles.
        let living = self.fighters().iter().filter(|fighter| fighter.is_alive()).map(digest);
        self.checksum = checksum_after(self.checksum ^ self.events.len() as u64, living);
        let is_news =
            |event: &Event| matches!(event.kind, EventKind::Hurt { .. } | EventKind::Spawned | EventKind::Took(_));
        self.events[known..].iter().any(is_news) || self.outcome.is_some()
    }

    fn begin_prediction(&mut self, own: &[WormId]) {
        self.guess = Some(Guess { own: own.to_vec(), confirmed: self.state.clone(), events: self.events.len() });
    }

    fn roll_back(&mut self) {
        if let Some(guess) = self.guess.take() {
            self.state = guess.confirmed;
            self.events.truncate(guess.events);
        }
    }

    fn plan(&self, minds: &mut bots::BotState, look: Look) -> Tick {
        minds.plan(self, look)
    }

    fn planned_keys(&self, minds: &bots::BotState, bot: WormId, tick: Tick) -> Keys {
        minds.keys(bot, tick)
    }
}
