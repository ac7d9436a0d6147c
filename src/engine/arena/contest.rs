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
use crate::engine::{Body, Contest, Deed, Goal, Outcome, Side, Solo, WormId};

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
pub struct Picture {
    pub fighters: Vec<Fighter>,
    pub bullets: Vec<Bullet>,
    pub blocks: Blocks,
    pub pick_ups: Vec<(Point, PickUp)>,
    /// Events that are not confirmed yet.
    pub guessed: Vec<Event>,
}

impl Contest for Round {
    type Minds = bots::Minds;

    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn tick(&self) -> Tick {
        self.state.tick
    }

    fn body(&self, worm: WormId) -> Body {
        let Fighter { worm, life, side, .. } = *self.fighter(worm);
        let alive = life != Life::Gone;
        Body {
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

    fn solo(&self) -> Option<Solo> {
        None
    }

    fn event_count(&self) -> usize {
        self.events.len()
    }

    fn deed(&self, event: usize) -> Option<Deed> {
        let Event { worm, kind: EventKind::Killed { by, .. }, .. } = self.events[event] else { return None };
        Some(Deed { worm: by, words: [" got ", ""], other: Some(worm) })
    }

    fn picture(&self) -> modes::Picture {
        modes::Picture::Arena(Picture {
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

    fn past(&self) -> modes::Past<'_> {
        modes::Past::Arena(&self.events)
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

    fn guess_for(&mut self, own: &[WormId]) {
        self.guess = Some(Guess { own: own.to_vec(), confirmed: self.state.clone(), events: self.events.len() });
    }

    fn take_back(&mut self) {
        if let Some(guess) = self.guess.take() {
            self.state = guess.confirmed;
            self.events.truncate(guess.events);
        }
    }

    fn plan(&self, minds: &mut bots::Minds, look: Look) -> Tick {
        minds.plan(self, look)
    }

    fn planned_keys(&self, minds: &bots::Minds, bot: WormId, tick: Tick) -> Keys {
        minds.keys(bot, tick)
    }
}
