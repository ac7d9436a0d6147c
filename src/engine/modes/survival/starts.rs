//! Where worms start: at random, apart, and safe for two seconds with no input.

use crate::engine::core::geometry::{Point, Rect, Segment, Start};
use crate::engine::core::random::{KeyedRng, Purpose};
use crate::engine::core::units::{Angle, Px, TICKS_PER_SECOND};
use crate::engine::rules::{Rules, Style, Unplayable};

/// The ground that starts are laid out on.
struct StartArea {
    /// Where a centre may start.
    area: Rect,
    /// Where a centre may go.
    free: Rect,
    /// How far a worm gets in the safe time.
    run: Px,
    width: Px,
    square: bool,
}

impl StartArea {
    fn new(rules: &Rules, worms: usize) -> StartArea {
        let (size, width) = (rules.field_size(worms), rules.worm_width());
        let margin = |side: Px| side.scaled(100 - i64::from(rules.start_area_percent), 200).max(width);
        let min = Point { x: margin(size.x), y: margin(size.y) };
        // Two seconds of the players' time, even in a fast game.
        let safe_ticks = 2 * TICKS_PER_SECOND * rules.game_speed_percent.max(100) / 100 + 1;
        StartArea {
            area: Rect { min, max: Point { x: size.x - min.x, y: size.y - min.y } },
            free: Rect::sized(size).shrunk(width),
            run: Px::per_tick(rules.min_speed_px_s) * safe_ticks as i32,
            width,
            square: rules.steering_style == Style::Quantum && rules.turn_step_deg == 90,
        }
    }

    /// Random starts whose first `run` stays `apart` from each other's, if a few tries find them.
    fn scatter(&self, worms: usize, run: Px, apart: Px, rng: &mut KeyedRng) -> Option<Vec<Start>> {
        let mut placed: Vec<(Start, Segment)> = Vec::with_capacity(worms);
        for _ in 0..worms {
            let found = (0..100).find_map(|_| {
                let at = rng.point_in(self.area);
                let heading = if self.square { Angle::degrees(90) * rng.between(0..=3) as i32 } else { rng.angle() };
                let lane = Segment { from: at, to: at.moved(heading, run) };
                let reach = lane.bounds().grown(apart);
                let crosses =
                    |(_, other): &(Start, Segment)| reach.overlaps(other.bounds()) && lane.comes_within(apart, *other);
                (self.free.contains(lane.to) && !placed.iter().any(crosses)).then_some((Start { at, heading }, lane))
            });
            placed.push(found?);
        }
        Some(placed.into_iter().map(|(start, _)| start).collect())
    }

    /// Starts in rows, the left half heading west and the right half east, or all one way if that
    /// holds more. They decide how many worms the rules have room for, so that no seed can fail.
    fn rows(&self) -> Vec<Start> {
        let (apart, area) = (self.width * 2, self.area);
        let eastward = |first: Px| -> Vec<(Px, Angle)> {
            (0..)
                .map(|column| first + (self.run + apart) * column)
                .take_while(|&x| x <= area.max.x && x + self.run <= self.free.max.x)
                .map(|x| (x, Angle::default()))
                .collect()
        };
        let mirrored = |&(x, _): &(Px, Angle)| (area.min.x + area.max.x - x, Angle::degrees(180));
        let mut outward = eastward((area.min.x + area.max.x + apart) / 2);
        outward.extend(outward.clone().iter().map(mirrored));
        let columns = std::cmp::max_by_key(eastward(area.min.x), outward, Vec::len);
        let rows = (0..=area.height().0 / apart.0).map(|row| area.min.y + apart * row);
        rows.flat_map(|y| columns.iter().map(move |&(x, heading)| Start { at: Point { x, y }, heading })).collect()
    }
}

/// Checks that so many worms can start safely under these rules.
pub fn check(rules: &Rules, worms: usize) -> Result<(), Unplayable> {
    if rules.min_speed_px_s > rules.max_speed_px_s {
        return Err(Unplayable::SpeedsCrossed { min_px_s: rules.min_speed_px_s, max_px_s: rules.max_speed_px_s });
    }
    let ground = StartArea::new(rules, worms);
    match ground.rows().len() {
        0 => Err(Unplayable::FieldTooSmall { run_px: ground.run.floor() as u32 }),
        room_for if room_for < worms => {
            Err(Unplayable::StartAreaTooSmall { worms: worms as u32, room_for: room_for as u32 })
        }
        _ => Ok(()),
    }
}

pub fn choose(rules: &Rules, worms: usize, seed: u64) -> Result<Vec<Start>, Unplayable> {
    check(rules, worms)?;
    let ground = StartArea::new(rules, worms);
    let mut rng = KeyedRng::new(seed, Purpose::Starts, 0, 0);
    let (run, width) = (ground.run, ground.width);
    let share =
        Px((i64::from(ground.area.width().0) * i64::from(ground.area.height().0) / worms.max(1) as i64).isqrt() as i32);
    let roomy_first = [
        (run + run / 3, (share / 2).max(width * 10)),
        (run + run / 3, width * 10),
        (run + run / 6, width * 4),
        (run, width * 2),
    ];
    let scattered = roomy_first.into_iter().find_map(|(run, apart)| ground.scatter(worms, run, apart, &mut rng));
    let mut pool = scattered.unwrap_or_else(|| ground.rows());
    // Drawn by lot, because the first to be placed had the most room to choose from.
    Ok((0..worms).map(|_| rng.draw(&mut pool)).collect())
}
