//! Computer players. They press the same keys as people and know only what the screen shows.
//! Their effort is counted in probes, never in time, so they play the same on every machine.
//! Each mode decides what its bots do; this module decides when they plan.

use super::Simulation;
use crate::engine::core::WormId;
use crate::engine::core::keys::{KeyChange, Keys};
use crate::engine::core::random::{KeyedRng, Purpose};
use crate::engine::core::units::Tick;
use serde::{Deserialize, Serialize};
use strum::{EnumCount, VariantArray};

/// The bots' first plans are spread over this many ticks, so that no tick pays for them all.
const STAGGER_TICKS: Tick = 6;

/// How well a bot plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumCount, VariantArray)]
pub enum Level {
    Easy,
    Normal,
    Hard,
}

impl Level {
    pub const ALL: [Level; Level::COUNT] = *Level::VARIANTS.first_chunk().unwrap();
}

/// Asks a mode for one bot's next plan.
pub struct PlanRequest {
    pub(in crate::engine) bot: WormId,
    pub(in crate::engine) level: Level,
    /// How many living bots share the machine.
    pub(in crate::engine) bot_count: u32,
    pub(in crate::engine) rng: KeyedRng,
}

struct ScheduledBot {
    worm: WormId,
    level: Level,
    next_plan_at: Option<Tick>,
    held: Keys,
}

/// The bots of one round.
pub struct Bots<R: Simulation> {
    bots: Vec<ScheduledBot>,
    state: R::BotState,
    seed: u64,
}

impl<R: Simulation> Bots<R> {
    /// The seed only varies the bots' random choices. It should not be the round's seed.
    pub fn new(worms: impl IntoIterator<Item = (WormId, Level)>, seed: u64) -> Bots<R> {
        let mut bots = Bots { bots: Vec::new(), state: Default::default(), seed };
        for (worm, level) in worms {
            bots.add(worm, level);
        }
        bots
    }

    pub fn add(&mut self, worm: WormId, level: Level) {
        self.bots.push(ScheduledBot { worm, level, next_plan_at: None, held: Keys::NONE });
    }

    pub fn remove(&mut self, worm: WormId) {
        self.bots.retain(|bot| bot.worm != worm);
    }

    /// Whether one of these bots steers `worm`.
    pub fn drives(&self, worm: WormId) -> bool {
        self.bots.iter().any(|bot| bot.worm == worm)
    }

    /// Plans as far as is due, and returns the key changes for the round's next tick.
    pub fn steer(&mut self, round: &R) -> Vec<KeyChange> {
        self.plan(round);
        self.follow(round, round.tick())
    }

    /// Whether [`Bots::plan`] would do anything at `tick`.
    pub fn wants_to_plan(&self, tick: Tick) -> bool {
        self.bots.iter().any(|bot| bot.next_plan_at.is_none_or(|next| tick >= next))
    }

    /// Makes a new plan for each bot that is due one.
    pub fn plan(&mut self, round: &R) {
        let bot_count = self.bots.iter().filter(|bot| round.worm_state(bot.worm).alive).count() as u32;
        let tick = round.tick();
        for bot in self.bots.iter_mut().filter(|bot| round.worm_state(bot.worm).alive) {
            let due_at = *bot.next_plan_at.get_or_insert(tick + Tick::from(bot.worm.0) % STAGGER_TICKS);
            if tick >= due_at {
                let rng = KeyedRng::new(self.seed, Purpose::Bot, bot.worm.0, tick);
                let request = PlanRequest { bot: bot.worm, level: bot.level, bot_count, rng };
                bot.next_plan_at = Some(tick + round.plan_bot(&mut self.state, request));
            }
        }
    }

    /// Follows the plans to `tick`, which may be ahead of the round, and returns the keys that change.
    pub fn follow(&mut self, round: &R, tick: Tick) -> Vec<KeyChange> {
        let mut changes = Vec::new();
        for bot in self.bots.iter_mut().filter(|bot| round.worm_state(bot.worm).alive) {
            let keys = round.planned_keys(&self.state, bot.worm, tick);
            if keys != bot.held {
                bot.held = keys;
                changes.push(KeyChange { worm: bot.worm, keys });
            }
        }
        changes
    }
}
