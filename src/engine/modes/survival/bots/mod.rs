//! Survival's bots.

mod course;
mod scoring;
mod territory;

use super::{Round, Turning};
use crate::engine::core::WormId;
use crate::engine::core::keys::Keys;
use crate::engine::core::random::KeyedRng;
use crate::engine::core::units::{Px, Tick};
use crate::engine::simulation::Simulation;
use crate::engine::simulation::bots::{Level, PlanRequest};
use course::{Course, STRIDE, Scout, Steer};
use scoring::Scorer;
use std::collections::BTreeMap;
use territory::Survey;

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

impl Skill {
    fn of(level: Level) -> Skill {
        let (minds_rivals, minds_territory) = (level != Level::Easy, level == Level::Hard);
        let (reaction, foresight, arcs, probes, whim): (_, _, &[usize], _, _) = match level {
            Level::Easy => (7, 18, &[4, 9, 14, 18], 0, 1500),
            Level::Normal => (5, 40, &[1, 4, 8, 13], 160, 200),
            Level::Hard => (2, 56, &[1, 3, 6, 10, 15, 22], 260, 4),
        };
        Skill { reaction, foresight, arcs, probes, whim, minds_rivals, minds_territory }
    }
}

struct SteeringPlan {
    moves: Vec<Steer>,
    from: Tick,
    /// A power-up that changes this spoils the plan.
    handling: (Turning, Px),
}

#[derive(Default)]
pub struct BotState {
    plans: BTreeMap<WormId, SteeringPlan>,
    survey: Option<Survey>,
}

impl BotState {
    pub(super) fn plan(&mut self, round: &Round, PlanRequest { bot, level, bot_count, rng }: PlanRequest) -> Tick {
        let (worm, mut skill, tick) = (round.worm(bot), Skill::of(level), round.tick());
        // A crowd shares the effort of eight.
        skill.probes = skill.probes * 8 / bot_count.max(8);
        let survey = skill.minds_territory.then(|| self.survey.get_or_insert_with(|| Survey::new(round)).update(round));
        let handling = (worm.turning(round.tuning()), worm.speed());
        let old = self.plans.get(&bot).filter(|plan| plan.handling == handling);
        let rest = old.and_then(|plan| plan.moves.get((tick.saturating_sub(plan.from) / STRIDE) as usize..));
        let moves = choose(round, bot, &skill, rest.unwrap_or_default(), survey, rng);
        self.plans.insert(bot, SteeringPlan { moves, from: tick, handling });
        skill.reaction as Tick * STRIDE
    }

    pub(super) fn keys(&self, round: &Round, bot: WormId, tick: Tick) -> Keys {
        let Some(plan) = self.plans.get(&bot) else { return Keys::NONE };
        let (worm, elapsed) = (round.worm(bot), tick.saturating_sub(plan.from));
        let is_held =
            matches!(worm.turning(round.tuning()), Turning::Continuous { .. }) || elapsed.is_multiple_of(STRIDE);
        let side = plan.moves.get((elapsed / STRIDE) as usize).filter(|_| is_held).map_or(0, |&side| i32::from(side));
        Keys::steering(side * worm.handedness())
    }
}

/// The best of the plan so far, going straight, and a fan of held arcs, each continued by search.
fn choose(
    round: &Round,
    worm: WormId,
    skill: &Skill,
    plan: &[Steer],
    survey: Option<&Survey>,
    mut rng: KeyedRng,
) -> Vec<Steer> {
    let scout = Scout::new(round, worm, skill.foresight);
    let scoring = Scorer::new(round, worm, skill, survey);
    let arcs = skill.arcs.iter().flat_map(|&strides| [-1, 1].map(|side| scout.arc(side, strides)));
    let mut best: Option<(i64, Course)> = None;
    for (index, opening) in [plan.to_vec(), Vec::new()].into_iter().chain(arcs).enumerate() {
        let first_side = if rng.between(0..=1) == 0 { -1 } else { 1 };
        let course = scout.explore(&opening, first_side, skill.probes);
        // Some loyalty to the plan keeps the steering calm.
        let loyalty = if index == 0 { 6 } else { 0 };
        let to_beat = best.as_ref().map_or(i64::MIN, |(score, _)| *score);
        let score = scoring.score(&course, to_beat) + loyalty + i64::from(rng.between(0..=skill.whim));
        if score > to_beat {
            best = Some((score, course));
        }
    }
    best.map(|(_, course)| course.moves()).unwrap_or_default()
}
