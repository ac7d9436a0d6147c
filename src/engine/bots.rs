//! Computer players. They press the same keys as people and know only what the screen shows.
//! Their effort is counted in probes, never in time, so they play the same on every machine.
//! Each mode has its own way of thinking; this is when they think.

use super::chance::{Chance, Purpose};
use super::keys::{KeyChange, Keys};
use super::units::Tick;
use super::{Simulation, WormId};
use serde::{Deserialize, Serialize};

/// Bots take turns to think over this many ticks, so that no tick carries them all.
const TURNS: Tick = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Level {
    Easy,
    Normal,
    Hard,
}

impl Level {
    pub const ALL: [Level; 3] = [Level::Easy, Level::Normal, Level::Hard];
}

/// One bot's turn to think.
pub struct Look {
    pub(super) bot: WormId,
    pub(super) level: Level,
    /// How many bots share the machine, counted as at least eight.
    pub(super) crowd: u32,
    pub(super) chance: Chance,
}

struct Bot {
    worm: WormId,
    level: Level,
    next_look: Option<Tick>,
    keys: Keys,
}

/// The bots of one round.
pub struct Bots<R: Simulation> {
    bots: Vec<Bot>,
    minds: R::BotState,
    seed: u64,
}

impl<R: Simulation> Bots<R> {
    /// The seed only varies the bots' whims; it should not be the round's.
    pub fn new(bots: impl IntoIterator<Item = (WormId, Level)>, seed: u64) -> Bots<R> {
        let mut crew = Bots { bots: Vec::new(), minds: Default::default(), seed };
        bots.into_iter().for_each(|(worm, level)| crew.hire(worm, level));
        crew
    }

    pub fn hire(&mut self, worm: WormId, level: Level) {
        self.bots.push(Bot { worm, level, next_look: None, keys: Keys::NONE });
    }

    pub fn drives(&self, worm: WormId) -> bool {
        self.bots.iter().any(|bot| bot.worm == worm)
    }

    pub fn dismiss(&mut self, worm: WormId) {
        self.bots.retain(|bot| bot.worm != worm);
    }

    /// The key changes for the round's next tick.
    pub fn steer(&mut self, round: &R) -> Vec<KeyChange> {
        self.plan(round);
        self.follow(round, round.tick())
    }

    /// Whether [`Bots::plan`] would do anything at `tick`.
    pub fn wants_to_look(&self, tick: Tick) -> bool {
        self.bots.iter().any(|bot| bot.next_look.is_none_or(|next| tick >= next))
    }

    pub fn plan(&mut self, round: &R) {
        let crowd = self.bots.iter().filter(|bot| round.body(bot.worm).alive).count().max(8) as u32;
        let tick = round.tick();
        for Bot { worm, level, next_look, .. } in self.bots.iter_mut().filter(|bot| round.body(bot.worm).alive) {
            if tick >= *next_look.get_or_insert(tick + Tick::from(worm.0) % TURNS) {
                let chance = Chance::new(self.seed, Purpose::Bot, worm.0, tick);
                *next_look =
                    Some(tick + round.plan(&mut self.minds, Look { bot: *worm, level: *level, crowd, chance }));
            }
        }
    }

    /// The key changes that the plans have for `tick`, which may be ahead of the round.
    pub fn follow(&mut self, round: &R, tick: Tick) -> Vec<KeyChange> {
        let changes = self.bots.iter_mut().filter(|bot| round.body(bot.worm).alive).filter_map(|bot| {
            let keys = round.planned_keys(&self.minds, bot.worm, tick);
            (std::mem::replace(&mut bot.keys, keys) != keys).then_some(KeyChange { worm: bot.worm, keys })
        });
        changes.collect()
    }
}
