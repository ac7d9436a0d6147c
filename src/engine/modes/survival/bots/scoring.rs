//! How good a course is: survival first, then rivals' reach, territory and power-ups.

use super::Skill;
use super::course::{Course, STRIDE, Stride};
use super::territory::{Cells, Survey};
use crate::engine::core::WormId;
use crate::engine::core::geometry::{Point, Segment};
use crate::engine::core::units::Px;
use crate::engine::modes::survival::{DROP_RADIUS, DroppedPowerUp, PowerUp, Round, Target, Worm};
use crate::engine::simulation::Simulation;

/// In cells of territory, as are all scores.
const A_STRIDE_SURVIVED: i64 = 400;
/// More than territory and power-ups can add.
const EXTRAS_MAX: i64 = 5000;
/// Territory is counted as it would stand this many strides from now.
const CLAIM_AFTER: usize = 18;
/// This many cells at the end of a course are enough to go on.
const ROOM_ENOUGH: u32 = 160;
const RIVALS_MINDED: usize = 4;

/// A stretch of trail that a rival could lay.
struct Threat {
    path: Segment,
    reach: Px,
    /// The stride at which the rival enters it.
    from_stride: usize,
    cost: i64,
}

pub struct Scorer<'a> {
    round: &'a Round,
    worm: &'a Worm,
    foresight: usize,
    threats: Vec<Threat>,
    ground: Option<Forecast<'a>>,
}

/// The field once every rival has gone straight on for [`CLAIM_AFTER`].
struct Forecast<'a> {
    survey: &'a Survey,
    free: Cells,
    rivals: Cells,
}

impl<'a> Scorer<'a> {
    pub fn new(round: &'a Round, worm: WormId, skill: &Skill, survey: Option<&'a Survey>) -> Scorer<'a> {
        let worm = round.worm(worm);
        let mut others: Vec<&Worm> = round.worms().iter().filter(|other| other.alive && other.id != worm.id).collect();
        others.sort_by_cached_key(|other| other.at.distance(worm.at));
        let near = others.iter().take(if skill.minds_rivals { RIVALS_MINDED } else { 0 });
        let threats = near.flat_map(|rival| threats(round, worm, rival)).collect();
        let ground = survey.map(|survey| {
            let (mut free, mut rivals) = (survey.free(round), Cells::EMPTY);
            for rival in others.iter().filter(|other| other.side != worm.side) {
                let ahead =
                    |stride: usize| rival.at.moved(rival.heading, rival.speed() * (stride as i32 * STRIDE as i32));
                let is_clear = |&at: &Point| {
                    round.walls_at(round.tick()).contains(at)
                        && !round.trails().touch(at, rival.radius, Some(rival.neck()))
                };
                let way: Vec<Point> = (1..=CLAIM_AFTER).map(ahead).take_while(is_clear).collect();
                let end = if way.len() == CLAIM_AFTER { way.len() } else { way.len() / 2 };
                way[..end].iter().for_each(|&at| free.set(survey.cell_of(at), false));
                rivals.set(survey.cell_of(ahead(end)), true);
            }
            Forecast { survey, free, rivals }
        });
        Scorer { round, worm, foresight: skill.foresight, threats, ground }
    }

    /// The costly parts are left out where they could not lift the score to `to_beat`.
    pub fn score(&self, course: &Course, to_beat: i64) -> i64 {
        let steps = &course.0;
        let basics = steps.len() as i64 * A_STRIDE_SURVIVED - self.danger(steps);
        if basics + EXTRAS_MAX < to_beat {
            return basics;
        }
        basics + self.prizes(steps) + self.ground.as_ref().map_or(0, |ground| self.territory(ground, steps))
    }

    fn danger(&self, steps: &[Stride]) -> i64 {
        let is_met = |threat: &&Threat| {
            // Whoever gets there second crashes; a near tie is as bad.
            let later = steps.iter().take(36).skip(threat.from_stride.saturating_sub(2));
            later.into_iter().any(|step| threat.path.is_within(threat.reach, step.at))
        };
        self.threats.iter().filter(is_met).map(|threat| threat.cost).max().unwrap_or(0)
    }

    fn prizes(&self, steps: &[Stride]) -> i64 {
        let reach = DROP_RADIUS + self.worm.radius - Px::new(2);
        let prize = |drop: &DroppedPowerUp| {
            let worth = match (drop.power_up, drop.power_up.info().target) {
                (PowerUp::Sprint, _) => -150,
                (PowerUp::Slim | PowerUp::Ghost | PowerUp::Blast, _) | (_, Target::Others) => 400,
                _ => 100,
            };
            let taken_at = steps.iter().position(|step| step.at.is_within(reach, drop.at))?;
            Some(worth * (2 * self.foresight - taken_at) as i64 / (2 * self.foresight) as i64)
        };
        self.round.drops().iter().filter_map(prize).sum::<i64>().min(800)
    }

    fn territory(&self, ground: &Forecast, steps: &[Stride]) -> i64 {
        let cell = |step: &Stride| ground.survey.cell_of(step.at);
        let (laid, onward) = steps.split_at(CLAIM_AFTER.min(steps.len()));
        let (Some(claim_from), Some(end)) = (laid.last(), steps.last()) else { return 0 };
        let mut free = ground.free;
        laid.iter().for_each(|step| free.set(cell(step), false));
        let (mine, theirs) = free.shared_out(Cells::only(cell(claim_from)), ground.rivals);
        onward.iter().for_each(|step| free.set(cell(step), false));
        let beyond = end.at.moved(end.heading, ground.survey.cell_size());
        let room = free.room_around(ground.survey.cell_of(beyond), ROOM_ENOUGH);
        i64::from(mine) - i64::from(theirs) / 2 + i64::from(room) * 6
    }
}

/// The trail that `rival` would lay by holding left, nothing or right, where `worm` could meet it.
fn threats(round: &Round, worm: &Worm, rival: &Worm) -> Vec<Threat> {
    const PIECE: usize = 4;
    let within_range = (worm.speed() * 36 + rival.speed() * 24) * STRIDE as i32;
    if !worm.at.is_within(within_range, rival.at) {
        return Vec::new();
    }
    let (turning, showing) = (rival.turning(round.tuning()), rival.keys().side() * rival.handedness());
    let in_corners = turning.makes_corners();
    let mut threats = Vec::new();
    for side in [-1, 0, 1] {
        let mut step = Stride::of(rival);
        let (pieces, likelihood) = if side == 0 {
            (6, 3)
        } else if i32::from(side) == showing {
            (4, 3)
        } else {
            (4, 2)
        };
        for piece in 0..pieces {
            let from = step.at;
            for stride in 0..PIECE {
                step = step.next(if in_corners && piece + stride > 0 { 0 } else { side }, turning, rival.speed());
            }
            threats.push(Threat {
                path: Segment { from, to: step.at },
                reach: worm.radius + rival.radius + Px::new(2 + piece as u32),
                from_stride: piece * PIECE,
                cost: likelihood * [4000, 2400, 1200, 500, 150, 50][piece],
            });
        }
    }
    threats
}
