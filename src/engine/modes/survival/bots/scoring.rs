//! How good a course is: survival first, then rivals' reach, territory and power-ups.
//! Every score is counted in cells of territory.

use super::Skill;
use super::course::{STRIDE_TICKS, Stride};
use super::territory::{CellSet, TrailGrid};
use crate::engine::core::geometry::{Point, Segment};
use crate::engine::core::units::Px;
use crate::engine::core::{PowerUp, Target, WormId};
use crate::engine::modes::survival::{DROP_RADIUS, DroppedPowerUp, Round, Worm};
use crate::engine::simulation::Simulation;

const SCORE_PER_STRIDE: i64 = 400;
/// Territory and power-ups together add less than this.
const EXTRAS_MAX: i64 = 5000;
const POWER_UPS_SCORE_MAX: i64 = 800;
/// Territory is counted as it would stand this many strides from now.
const FORECAST_STRIDES: usize = 18;
/// This many cells at the end of a course are enough to go on.
const ROOM_ENOUGH: u32 = 160;
/// Only this many of the nearest rivals count as threats.
const RIVALS_MAX: usize = 4;
/// Only this many strides of a course are tested against threats.
const THREATENED_STRIDES: usize = 36;
/// A rival's possible way is cut into threats of this many strides each.
const STRIDES_PER_THREAT: usize = 4;
/// The cost of meeting each threat along a rival's way, the soonest first.
const THREAT_COSTS: [i64; 6] = [4000, 2400, 1200, 500, 150, 50];

/// A stretch of trail that a rival could lay.
struct Threat {
    path: Segment,
    reach: Px,
    /// The stride at which the rival enters this stretch.
    from_stride: usize,
    cost: i64,
}

/// The field once every rival has gone straight on for [`FORECAST_STRIDES`].
struct Forecast<'a> {
    grid: &'a TrailGrid,
    free: CellSet,
    rival_heads: CellSet,
}

/// Scores the courses of one worm.
pub struct Scorer<'a> {
    round: &'a Round,
    worm: &'a Worm,
    foresight: usize,
    threats: Vec<Threat>,
    forecast: Option<Forecast<'a>>,
}

impl<'a> Scorer<'a> {
    /// Territory counts only if there is a `grid`.
    pub fn new(round: &'a Round, worm: WormId, skill: &Skill, grid: Option<&'a TrailGrid>) -> Scorer<'a> {
        let worm = round.worm(worm);
        let mut others: Vec<&Worm> = round.worms().iter().filter(|other| other.alive && other.id != worm.id).collect();
        others.sort_by_cached_key(|other| other.at.distance(worm.at));
        let mut threats = Vec::new();
        if skill.avoids_rivals {
            for rival in others.iter().take(RIVALS_MAX) {
                add_threats(&mut threats, round, worm, rival);
            }
        }
        others.retain(|other| other.side != worm.side);
        let forecast = grid.map(|grid| Forecast::new(round, grid, &others));
        Scorer { round, worm, foresight: skill.foresight, threats, forecast }
    }

    /// Scores a course. The costly parts are left out where they could not lift the score to `to_beat`.
    pub fn score(&self, course: &[Stride], to_beat: i64) -> i64 {
        let safety = course.len() as i64 * SCORE_PER_STRIDE - self.danger(course);
        if safety + EXTRAS_MAX < to_beat {
            return safety;
        }
        let territory = self.forecast.as_ref().map_or(0, |forecast| forecast.territory_score(course));
        safety + self.power_ups_score(course) + territory
    }

    /// The cost of the worst threat that a course meets.
    fn danger(&self, course: &[Stride]) -> i64 {
        let is_met = |threat: &&Threat| {
            // Whoever gets there second crashes; a near tie is as bad.
            let mut later = course.iter().take(THREATENED_STRIDES).skip(threat.from_stride.saturating_sub(2));
            later.any(|stride| threat.path.is_within(threat.reach, stride.at))
        };
        self.threats.iter().filter(is_met).map(|threat| threat.cost).max().unwrap_or(0)
    }

    /// The worth of the power-ups that a course takes. Those taken sooner count for more.
    fn power_ups_score(&self, course: &[Stride]) -> i64 {
        let reach = DROP_RADIUS + self.worm.radius - Px::new(2);
        let score_of = |drop: &DroppedPowerUp| {
            let worth = match drop.power_up {
                PowerUp::Sprint => -150,
                PowerUp::Slim | PowerUp::Ghost | PowerUp::Blast => 400,
                power_up if power_up.info().target == Target::Others => 400,
                _ => 100,
            };
            let taken_at = course.iter().position(|stride| stride.at.is_within(reach, drop.at))?;
            Some(worth * (2 * self.foresight - taken_at) as i64 / (2 * self.foresight) as i64)
        };
        self.round.drops().iter().filter_map(score_of).sum::<i64>().min(POWER_UPS_SCORE_MAX)
    }
}

impl<'a> Forecast<'a> {
    fn new(round: &Round, grid: &'a TrailGrid, rivals: &[&Worm]) -> Forecast<'a> {
        let walls = round.walls_at(round.tick());
        let mut free = grid.free_cells(round);
        let mut rival_heads = CellSet::EMPTY;
        for rival in rivals {
            let ahead =
                |strides: usize| rival.at.moved(rival.heading, rival.speed() * (strides as i32 * STRIDE_TICKS as i32));
            let is_clear =
                |&at: &Point| walls.contains(at) && !round.trails().touch(at, rival.radius, Some(rival.neck()));
            let way: Vec<Point> = (1..=FORECAST_STRIDES).map(ahead).take_while(is_clear).collect();
            // A rival whose way is blocked is taken to turn off half way there.
            let strides = if way.len() == FORECAST_STRIDES { way.len() } else { way.len() / 2 };
            for &at in &way[..strides] {
                free.remove(grid.cell_of(at));
            }
            rival_heads.insert(grid.cell_of(ahead(strides)));
        }
        Forecast { grid, free, rival_heads }
    }

    /// Scores the cells that a course claims before the rivals can, and the room that is left at its end.
    fn territory_score(&self, course: &[Stride]) -> i64 {
        let (early, late) = course.split_at(FORECAST_STRIDES.min(course.len()));
        let Some(head) = early.last() else { return 0 };
        let mut free = self.free;
        for stride in early {
            free.remove(self.grid.cell_of(stride.at));
        }
        let shares = free.divide(CellSet::only(self.grid.cell_of(head.at)), self.rival_heads);
        for stride in late {
            free.remove(self.grid.cell_of(stride.at));
        }
        let end = late.last().unwrap_or(head);
        let beyond = end.at.moved(end.heading, self.grid.cell_size());
        let room = free.room_around(self.grid.cell_of(beyond), ROOM_ENOUGH);
        i64::from(shares.mine) - i64::from(shares.theirs) / 2 + i64::from(room) * 6
    }
}

/// Adds the trail that `rival` would lay by holding left, nothing or right, if `worm` could meet it.
fn add_threats(threats: &mut Vec<Threat>, round: &Round, worm: &Worm, rival: &Worm) {
    let rival_strides = THREAT_COSTS.len() * STRIDES_PER_THREAT;
    let range = (worm.speed() * THREATENED_STRIDES as i32 + rival.speed() * rival_strides as i32) * STRIDE_TICKS as i32;
    if !worm.at.is_within(range, rival.at) {
        return;
    }
    let turning = rival.turning(round.tuning());
    let current_steer = rival.keys().side() * rival.handedness();
    for steer in [-1, 0, 1] {
        let costs = if steer == 0 { &THREAT_COSTS[..] } else { &THREAT_COSTS[..4] };
        let likelihood = if steer == 0 || i32::from(steer) == current_steer { 3 } else { 2 };
        let mut end = Stride::start_of(rival);
        for (index, cost) in costs.iter().enumerate() {
            let from = end.at;
            let from_stride = index * STRIDES_PER_THREAT;
            for stride in from_stride..from_stride + STRIDES_PER_THREAT {
                let has_made_corner = turning.makes_corners() && stride > 0;
                end = end.next(if has_made_corner { 0 } else { steer }, turning, rival.speed());
            }
            threats.push(Threat {
                path: Segment { from, to: end.at },
                reach: worm.radius + rival.radius + Px::new(2 + index as u32),
                from_stride,
                cost: likelihood * cost,
            });
        }
    }
}
