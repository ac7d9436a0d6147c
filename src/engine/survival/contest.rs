//! Survival as the netcode sees it.

use super::trails::Trails;
use super::{Drop, Event, Hit, Mark, Round, Worm, bots, starts};
use crate::engine::bots::Look;
use crate::engine::geometry::{Point, Rect};
use crate::engine::keys::{KeyChange, Keys};
use crate::engine::modes::{self, About};
use crate::engine::rules::{Rules, Unplayable};
use crate::engine::units::Tick;
use crate::engine::{Goal, LogEvent, Outcome, Simulation, TrainingResult, WormId, WormState};

pub const ABOUT: About = About {
    name: "Survival",
    map_noun: None,
    break_ms: 2600,
    check: |rules, worms| match *rules {
        Rules { min_speed_px_s: min_px_s, max_speed_px_s: max_px_s, .. } if min_px_s > max_px_s => {
            Err(Unplayable::SpeedsCrossed { min_px_s, max_px_s })
        }
        _ => starts::check(rules, worms),
    },
    goal: |rules, sides, _| match rules.target_score {
        _ if rules.single_round => Goal::Rounds(1),
        0 => Goal::Points(10 * (sides as u32 - 1)),
        points => Goal::Points(points),
    },
    keys: |rules| Keys::TURNING.with(if rules.has_throttle() { Keys::PEDALS } else { Keys::NONE }),
    needs_gas: false,
    takes_drop_ins: false,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RenderState {
    pub worms: Vec<Worm>,
    /// For each worm, the trail that is only guessed.
    pub tips: Vec<Vec<Mark>>,
    pub drops: Vec<Drop>,
    pub walls: Rect,
    pub walls_close_at: Tick,
}

#[derive(Clone, Copy)]
pub struct History<'a> {
    pub field: Point,
    pub trails: &'a Trails,
    pub erasures: u32,
    pub events: &'a [Event],
}

impl Hit {
    pub fn deed(self, worm: WormId) -> LogEvent {
        let words = match self {
            Hit::Head(_) => [" hit ", " head-on"],
            Hit::Trail(_) => [" hit ", "'s trail"],
            Hit::OwnTrail => [" hit their own trail", ""],
            Hit::Wall => [" hit the wall", ""],
        };
        LogEvent { worm, words, other: self.owner() }
    }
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
        let worm @ &Worm { at, heading, alive, points, .. } = self.worm(worm);
        WormState { at, heading, keys: worm.keys(), alive, contends: alive, points }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    fn checksum(&self) -> u64 {
        self.checksum
    }

    fn solo(&self) -> Option<TrainingResult> {
        self.training.then_some(TrainingResult::Survived(self.tick()))
    }

    fn event_count(&self) -> usize {
        self.events().len()
    }

    fn deed(&self, event: usize) -> Option<LogEvent> {
        if let Event::Crashed { worm, hit, .. } = self.events()[event] { Some(hit.deed(worm)) } else { None }
    }

    fn picture(&self) -> modes::RenderState {
        let tip = |worm: &Worm| {
            let guess = self.guess.as_ref();
            guess.map_or_else(Vec::new, |guess| self.trails().since(&guess.checkpoint, worm.id).to_vec())
        };
        modes::RenderState::Survival(RenderState {
            worms: self.worms().to_vec(),
            tips: self.worms().iter().map(tip).collect(),
            drops: self.drops().to_vec(),
            walls: self.walls_at(self.tick()),
            walls_close_at: self.tuning().walls_close_at,
        })
    }

    fn past(&self) -> modes::History<'_> {
        modes::History::Survival(History {
            field: self.field(),
            trails: &self.trails,
            erasures: self.erasures(),
            events: self.events(),
        })
    }

    fn step(&mut self, changes: &[KeyChange]) -> bool {
        let known = self.events().len();
        match self.guess.take() {
            Some(guess) => {
                self.play(changes, Some(&guess.own));
                self.guess = Some(guess);
            }
            None => self.confirm(changes),
        }
        self.events().len() > known
    }

    fn begin_prediction(&mut self, own: &[WormId]) {
        let (confirmed, checkpoint) = (self.state.clone(), self.trails.checkpoint());
        self.guess = Some(super::round::Guess { own: own.to_vec(), confirmed, checkpoint });
    }

    fn roll_back(&mut self) {
        if let Some(guess) = self.guess.take() {
            self.state = guess.confirmed;
            self.trails.rewind(&guess.checkpoint);
        }
    }

    fn plan(&self, minds: &mut bots::BotState, look: Look) -> Tick {
        minds.plan(self, look)
    }

    fn planned_keys(&self, minds: &bots::BotState, bot: WormId, tick: Tick) -> Keys {
        minds.keys(self, bot, tick)
    }
}
