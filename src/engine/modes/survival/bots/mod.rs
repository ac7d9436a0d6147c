//! Survival's bots. Each traces a few courses from where it is, scores them, and follows the best.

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
use course::{CourseFinder, STRIDE_TICKS, Steer};
use scoring::Scorer;
use std::collections::BTreeMap;
use territory::TrailGrid;

/// More bots than this share the effort of this many.
const FULL_EFFORT_BOTS: u32 = 8;
/// The score that the current plan gets extra, which keeps the steering calm.
const CURRENT_PLAN_BONUS: i64 = 6;

/// What a [`Level`] means in Survival.
struct Skill {
    /// How many strides the bot follows a plan for before it makes another.
    reaction: usize,
    /// How many strides the bot looks ahead.
    foresight: usize,
    /// The lengths in strides of the turns that the bot considers starting now.
    arcs: &'static [usize],
    /// How many collision probes the bot may spend on finding a way on from each turn.
    probes: u32,
    /// The most that chance adds to a course's score.
    noise: u32,
    avoids_rivals: bool,
    counts_territory: bool,
}

impl Skill {
    fn of(level: Level) -> Skill {
        match level {
            Level::Easy => Skill {
                reaction: 7,
                foresight: 18,
                arcs: &[4, 9, 14, 18],
                probes: 0,
                noise: 1500,
                avoids_rivals: false,
                counts_territory: false,
            },
            Level::Normal => Skill {
                reaction: 5,
                foresight: 40,
                arcs: &[1, 4, 8, 13],
                probes: 160,
                noise: 200,
                avoids_rivals: true,
                counts_territory: false,
            },
            Level::Hard => Skill {
                reaction: 2,
                foresight: 56,
                arcs: &[1, 3, 6, 10, 15, 22],
                probes: 260,
                noise: 4,
                avoids_rivals: true,
                counts_territory: true,
            },
        }
    }
}

/// How one bot steers in each stride from the tick `from` on.
struct SteeringPlan {
    steers: Vec<Steer>,
    from: Tick,
    /// The turning and the speed that the plan was made for. A power-up that changes either spoils it.
    turning: Turning,
    speed: Px,
}

/// What the bots of one round remember.
#[derive(Default)]
pub struct BotState {
    plans: BTreeMap<WormId, SteeringPlan>,
    /// The grid that all bots share. It is made when the first of them needs it.
    grid: Option<TrailGrid>,
}

impl BotState {
    pub(super) fn plan(&mut self, round: &Round, PlanRequest { bot, level, bot_count, rng }: PlanRequest) -> Tick {
        let mut skill = Skill::of(level);
        skill.probes = skill.probes * FULL_EFFORT_BOTS / bot_count.max(FULL_EFFORT_BOTS);
        let grid = if skill.counts_territory {
            let grid = self.grid.get_or_insert_with(|| TrailGrid::new(round));
            grid.update(round);
            Some(&*grid)
        } else {
            None
        };
        let turning = round.worm(bot).turning(round.tuning());
        let speed = round.worm(bot).speed();
        let rest_of_plan = match self.plans.get(&bot) {
            Some(plan) if plan.turning == turning && plan.speed == speed => {
                let strides_done = round.tick().saturating_sub(plan.from) / STRIDE_TICKS;
                plan.steers.get(strides_done as usize..).unwrap_or_default()
            }
            _ => &[],
        };
        let steers = choose_steers(round, bot, &skill, rest_of_plan, grid, rng);
        self.plans.insert(bot, SteeringPlan { steers, from: round.tick(), turning, speed });
        skill.reaction as Tick * STRIDE_TICKS
    }

    pub(super) fn keys(&self, round: &Round, bot: WormId, tick: Tick) -> Keys {
        let Some(plan) = self.plans.get(&bot) else { return Keys::NONE };
        let worm = round.worm(bot);
        let elapsed = tick.saturating_sub(plan.from);
        // A quantum turn needs a fresh press, so its key is down only in the first tick of a stride.
        if matches!(worm.turning(round.tuning()), Turning::Quantum { .. }) && !elapsed.is_multiple_of(STRIDE_TICKS) {
            return Keys::NONE;
        }
        let steer = plan.steers.get((elapsed / STRIDE_TICKS) as usize).copied().unwrap_or(0);
        Keys::steering(i32::from(steer) * worm.handedness())
    }
}

/// Chooses the best of the current plan, going straight, and a range of turns, each continued by search.
fn choose_steers(
    round: &Round,
    worm: WormId,
    skill: &Skill,
    current_plan: &[Steer],
    grid: Option<&TrailGrid>,
    mut rng: KeyedRng,
) -> Vec<Steer> {
    let finder = CourseFinder::new(round, worm, skill.foresight);
    let scorer = Scorer::new(round, worm, skill, grid);
    let arcs = skill.arcs.iter().flat_map(|&strides| [-1, 1].map(|steer| finder.arc(steer, strides)));
    let mut best_score = i64::MIN;
    let mut best_course = Vec::new();
    for (index, opening) in [current_plan.to_vec(), Vec::new()].into_iter().chain(arcs).enumerate() {
        let preferred_turn = *rng.choose(&[-1, 1]);
        let course = finder.explore(&opening, preferred_turn, skill.probes);
        let bonus = if index == 0 { CURRENT_PLAN_BONUS } else { 0 };
        let score = scorer.score(&course, best_score) + bonus + i64::from(rng.between(0..=skill.noise));
        if score > best_score {
            best_score = score;
            best_course = course;
        }
    }
    best_course.iter().map(|stride| stride.steer).collect()
}
