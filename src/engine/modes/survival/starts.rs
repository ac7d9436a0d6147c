//! Where worms start: at random, apart, and safe for two seconds with no input.

use crate::engine::core::geometry::{Point, Rect, Segment, Start};
use crate::engine::core::random::{KeyedRng, Purpose};
use crate::engine::core::units::{Angle, Px, TICKS_PER_SECOND};
use crate::engine::rules::{Rules, Style, Unplayable};

/// How many random starts are tried for each worm before a spacing is given up.
const TRIES_PER_WORM: usize = 100;

/// Checks that so many worms can start safely under these rules.
pub fn check(rules: &Rules, worms: usize) -> Result<(), Unplayable> {
    if rules.min_speed_px_s > rules.max_speed_px_s {
        return Err(Unplayable::SpeedsCrossed { min_px_s: rules.min_speed_px_s, max_px_s: rules.max_speed_px_s });
    }
    let area = StartArea::new(rules, worms);
    match area.starts_in_rows().len() {
        0 => Err(Unplayable::FieldTooSmall { run_px: area.safe_run.floor() as u32 }),
        room_for if room_for < worms => {
            Err(Unplayable::StartAreaTooSmall { worms: worms as u32, room_for: room_for as u32 })
        }
        _ => Ok(()),
    }
}

/// Chooses a start for each worm, as far apart as there is room for.
pub fn choose(rules: &Rules, worms: usize, seed: u64) -> Result<Vec<Start>, Unplayable> {
    check(rules, worms)?;
    let area = StartArea::new(rules, worms);
    let StartArea { bounds, safe_run: run, worm_width, .. } = area;
    let area_per_worm = i64::from(bounds.width().0) * i64::from(bounds.height().0) / worms.max(1) as i64;
    let side_per_worm = Px(area_per_worm.isqrt() as i32);
    let widest_first = [
        Spacing { run: run + run / 3, apart: (side_per_worm / 2).max(worm_width * 10) },
        Spacing { run: run + run / 3, apart: worm_width * 10 },
        Spacing { run: run + run / 6, apart: worm_width * 4 },
        Spacing { run, apart: worm_width * 2 },
    ];
    let mut rng = KeyedRng::new(seed, Purpose::Starts, 0, 0);
    let scattered = widest_first.into_iter().find_map(|spacing| area.random_starts(worms, spacing, &mut rng));
    let mut pool = scattered.unwrap_or_else(|| area.starts_in_rows());
    // The starts are drawn by lot, because the first to be placed had the most room to choose from.
    Ok((0..worms).map(|_| rng.draw(&mut pool)).collect())
}

/// Asks that the first `run` of each worm's way stays `apart` from that of every other.
#[derive(Clone, Copy)]
struct Spacing {
    run: Px,
    apart: Px,
}

/// The part of the field that worms start in.
struct StartArea {
    /// Where a worm's centre may start.
    bounds: Rect,
    /// Where a worm's centre may go.
    clear_of_walls: Rect,
    /// How far a worm gets in the time that must be safe.
    safe_run: Px,
    worm_width: Px,
    /// Worms turn in right angles, so they start parallel to the walls.
    is_square: bool,
}

impl StartArea {
    fn new(rules: &Rules, worms: usize) -> StartArea {
        let size = rules.field_size(worms);
        let worm_width = rules.worm_width();
        let margin = |side: Px| side.scaled(100 - i64::from(rules.start_area_percent), 200).max(worm_width);
        let min = Point { x: margin(size.x), y: margin(size.y) };
        // The safe time is two seconds of the players' time, even in a fast game.
        let safe_ticks = 2 * TICKS_PER_SECOND * rules.game_speed_percent.max(100) / 100 + 1;
        StartArea {
            bounds: Rect { min, max: size - min },
            clear_of_walls: Rect::sized(size).shrunk(worm_width),
            safe_run: Px::per_tick(rules.min_speed_px_s) * safe_ticks as i32,
            worm_width,
            is_square: rules.steering_style == Style::Quantum && rules.turn_step_deg == 90,
        }
    }

    /// Random starts with that spacing, if a few tries find them.
    fn random_starts(&self, worms: usize, Spacing { run, apart }: Spacing, rng: &mut KeyedRng) -> Option<Vec<Start>> {
        let lane_of = |start: Start| Segment { from: start.at, to: start.at.moved(start.heading, run) };
        let mut starts = Vec::with_capacity(worms);
        let mut lanes: Vec<Segment> = Vec::with_capacity(worms);
        for _ in 0..worms {
            let is_safe = |&start: &Start| {
                let lane = lane_of(start);
                let reach = lane.bounds().grown(apart);
                let is_too_near = |other: &Segment| reach.overlaps(other.bounds()) && lane.comes_within(apart, *other);
                self.clear_of_walls.contains(lane.to) && !lanes.iter().any(is_too_near)
            };
            let start = (0..TRIES_PER_WORM).map(|_| self.random_start(rng)).find(is_safe)?;
            starts.push(start);
            lanes.push(lane_of(start));
        }
        Some(starts)
    }

    fn random_start(&self, rng: &mut KeyedRng) -> Start {
        let at = rng.point_in(self.bounds);
        let heading = if self.is_square { Angle::degrees(90) * rng.between(0..=3) as i32 } else { rng.angle() };
        Start { at, heading }
    }

    /// Starts in rows, the left half heading west and the right half east, or all one way if that
    /// holds more. These decide how many worms the rules have room for, so that no seed can fail.
    fn starts_in_rows(&self) -> Vec<Start> {
        let Rect { min, max } = self.bounds;
        let apart = self.worm_width * 2;
        let eastward_from = |first_x: Px| -> Vec<Start> {
            (0..)
                .map(|column| first_x + (self.safe_run + apart) * column)
                .take_while(|&x| x <= max.x && x + self.safe_run <= self.clear_of_walls.max.x)
                .map(|x| Start { at: Point { x, y: min.y }, heading: Angle::default() })
                .collect()
        };
        let right_half = eastward_from((min.x + max.x + apart) / 2);
        let left_half = right_half
            .iter()
            .map(|start| Start { at: Point { x: min.x + max.x - start.at.x, y: min.y }, heading: Angle::degrees(180) });
        let outward = right_half.iter().copied().chain(left_half).collect();
        let top_row = std::cmp::max_by_key(eastward_from(min.x), outward, Vec::len);

        let mut starts = Vec::new();
        for row in 0..=self.bounds.height().0 / apart.0 {
            let down = Point { x: Px::ZERO, y: apart * row };
            starts.extend(top_row.iter().map(|&start| Start { at: start.at + down, ..start }));
        }
        starts
    }
}
