//! Computer players. They press the same keys as people and know only what the screen shows.
//! Their effort is counted in probes, never in time, so they play the same on every machine.

mod course;
mod judgement;
mod territory;

use super::WormId;
use super::chance::{Chance, Purpose};
use super::keys::{KeyChange, Keys};
use super::survival::{Round, Turning};
use super::units::{Px, Tick};
use course::{Course, Move, STRIDE, Scout};
use judgement::Judgement;
use serde::{Deserialize, Serialize};
use territory::Survey;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Level {
    Easy,
    Normal,
    Hard,
}

/// Times are in strides of three ticks.
struct Skill {
    /// How long it follows a plan before it looks again.
    reaction: usize,
    foresight: usize,
    /// The lengths of the held arcs that it considers starting now.
    arcs: &'static [usize],
    /// For finding a way on from each arc.
    probes: u32,
    /// How much chance sways its choice.
    whim: u32,
    minds_rivals: bool,
    minds_territory: bool,
}

impl Level {
    pub const ALL: [Level; 3] = [Level::Easy, Level::Normal, Level::Hard];

    fn skill(self) -> Skill {
        let (minds_rivals, minds_territory) = (self != Level::Easy, self == Level::Hard);
        let (reaction, foresight, arcs, probes, whim): (_, _, &[usize], _, _) = match self {
            Level::Easy => (7, 18, &[4, 9, 14, 18], 0, 1500),
            Level::Normal => (5, 40, &[1, 4, 8, 13], 160, 200),
            Level::Hard => (2, 56, &[1, 3, 6, 10, 15, 22], 260, 4),
        };
        Skill { reaction, foresight, arcs, probes, whim, minds_rivals, minds_territory }
    }
}

struct Bot {
    worm: WormId,
    level: Level,
    plan: Vec<Move>,
    plan_from: Tick,
    next_look: Option<Tick>,
    /// A power-up that changes the handling spoils the plan.
    planned_for: Option<(Turning, Px)>,
    keys: Keys,
}

/// The bots of one round.
pub struct Crew {
    bots: Vec<Bot>,
    survey: Option<Survey>,
    seed: u64,
}

impl Crew {
    /// The seed only varies the bots' whims; it should not be the round's.
    pub fn new(bots: impl IntoIterator<Item = (WormId, Level)>, seed: u64) -> Crew {
        let bot = |(worm, level)| Bot {
            worm,
            level,
            plan: Vec::new(),
            plan_from: 0,
            next_look: None,
            planned_for: None,
            keys: Keys::NONE,
        };
        Crew { bots: bots.into_iter().map(bot).collect(), survey: None, seed }
    }

    pub fn drives(&self, worm: WormId) -> bool {
        self.bots.iter().any(|bot| bot.worm == worm)
    }

    pub fn dismiss(&mut self, worm: WormId) {
        self.bots.retain(|bot| bot.worm != worm);
    }

    /// The key changes for the round's next tick.
    pub fn steer(&mut self, round: &Round) -> Vec<KeyChange> {
        self.plan(round);
        self.follow(round, round.tick())
    }

    /// Whether [`Crew::plan`] would do anything at `tick`.
    pub fn wants_to_look(&self, tick: Tick) -> bool {
        self.bots.iter().any(|bot| bot.next_look.is_none_or(|next| tick >= next))
    }

    pub fn plan(&mut self, round: &Round) {
        // A crowd shares the effort of eight.
        let crowd = self.bots.iter().filter(|bot| round.worm(bot.worm).alive).count().max(8) as u32;
        for bot in self.bots.iter_mut().filter(|bot| round.worm(bot.worm).alive) {
            let (worm, mut skill, tick) = (round.worm(bot.worm), bot.level.skill(), round.tick());
            let between_looks = skill.reaction as Tick * STRIDE;
            // Bots take turns to think, so that no tick carries them all.
            if tick < *bot.next_look.get_or_insert(tick + Tick::from(bot.worm.0) % between_looks) {
                continue;
            }
            skill.probes = skill.probes * 8 / crowd;
            let survey =
                skill.minds_territory.then(|| self.survey.get_or_insert_with(|| Survey::new(round)).update(round));
            let handling = (worm.turning(round.tuning()), worm.speed());
            let still_fits = bot.planned_for.replace(handling) == Some(handling);
            let rest = bot
                .plan
                .get((tick.saturating_sub(bot.plan_from) / STRIDE) as usize..)
                .filter(|_| still_fits)
                .unwrap_or_default();
            bot.plan =
                choose(round, bot.worm, &skill, rest, survey, Chance::new(self.seed, Purpose::Bot, bot.worm.0, tick));
            (bot.plan_from, bot.next_look) = (tick, Some(tick + between_looks));
        }
    }

    /// The key changes that the plans have for `tick`, which may be ahead of the round.
    pub fn follow(&mut self, round: &Round, tick: Tick) -> Vec<KeyChange> {
        let changes = self.bots.iter_mut().filter(|bot| round.worm(bot.worm).alive).filter_map(|bot| {
            let (worm, elapsed) = (round.worm(bot.worm), tick.saturating_sub(bot.plan_from));
            let is_held =
                matches!(worm.turning(round.tuning()), Turning::Continuous { .. }) || elapsed.is_multiple_of(STRIDE);
            let side = bot.plan.get((elapsed / STRIDE) as usize).filter(|_| is_held).map_or(0, |&side| i32::from(side));
            let keys = Keys::steering(side * worm.handedness());
            (std::mem::replace(&mut bot.keys, keys) != keys).then_some(KeyChange { worm: bot.worm, keys })
        });
        changes.collect()
    }
}

/// The best of the plan so far, going straight, and a fan of held arcs, each continued by search.
fn choose(
    round: &Round,
    worm: WormId,
    skill: &Skill,
    plan: &[Move],
    survey: Option<&Survey>,
    mut chance: Chance,
) -> Vec<Move> {
    let scout = Scout::new(round, worm, skill.foresight);
    let judgement = Judgement::new(round, worm, skill, survey);
    let arcs = skill.arcs.iter().flat_map(|&strides| [-1, 1].map(|side| scout.arc(side, strides)));
    let mut best: Option<(i64, Course)> = None;
    for (index, opening) in [plan.to_vec(), Vec::new()].into_iter().chain(arcs).enumerate() {
        let first_side = if chance.between(0..=1) == 0 { -1 } else { 1 };
        let course = scout.explore(&opening, first_side, skill.probes);
        // Some loyalty to the plan keeps the steering calm.
        let loyalty = if index == 0 { 6 } else { 0 };
        let to_beat = best.as_ref().map_or(i64::MIN, |(score, _)| *score);
        let score = judgement.score(&course, to_beat) + loyalty + i64::from(chance.between(0..=skill.whim));
        if score > to_beat {
            best = Some((score, course));
        }
    }
    best.map(|(_, course)| course.moves()).unwrap_or_default()
}
