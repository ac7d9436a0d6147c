//! The Hard bot against two simple opponents on the Kurve preset, each seed played from both seats.

use clap::Parser;
use networmrace::engine::bots::{Bots, Level};
use networmrace::engine::geometry::{Point, Segment};
use networmrace::engine::keys::{KeyChange, Keys};
use networmrace::engine::rules::Preset;
use networmrace::engine::survival::{Round, Worm};
use networmrace::engine::units::{Angle, Px};
use networmrace::engine::{Outcome, Setup, Side, Simulation, WormId};
use std::time::{Duration, Instant};

#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 100)]
    seeds: u64,
    #[arg(long, default_value_t = 0)]
    first_seed: u64,
}

/// What an opponent sees: walls, trails, and the way that the rival is about to go.
struct OpponentView<'a> {
    round: &'a Round,
    worm: &'a Worm,
    rival_way: Segment,
}

impl OpponentView<'_> {
    fn new(round: &Round, worm: WormId) -> OpponentView<'_> {
        let rival = round.worm(WormId(1 - worm.0));
        let rival_way = Segment { from: rival.at, to: rival.at.moved(rival.heading, rival.speed() * 25) };
        OpponentView { round, worm: round.worm(worm), rival_way }
    }

    fn is_blocked(&self, at: Point, ticks_ahead: u32, margin: Px) -> bool {
        let radius = self.worm.radius + margin;
        !self.round.walls_at(self.round.tick() + ticks_ahead).shrunk(radius).contains(at)
            || self.round.trails().touch(at, radius, Some(self.worm.neck()))
            || self.rival_way.is_within(radius * 2, at)
    }
}

/// Chooses a side on every tick, with no reaction time.
trait Opponent: Default {
    fn side(&mut self, view: &OpponentView) -> i32;
}

/// An opponent that casts five rays as wide as the worm. It turns away from the nearest hit, and
/// keeps to a turn until the way ahead is clear, so that it does not dither into corners.
#[derive(Default)]
struct RayOpponent {
    side: i32,
}

impl Opponent for RayOpponent {
    fn side(&mut self, view: &OpponentView) -> i32 {
        const REACH_PX: u32 = 240;
        const AHEAD_CLEAR_PX: u32 = 100;
        let [far_left, left, ahead, right, far_right] = [-70, -30, 0, 30, 70].map(|degrees| {
            let along = |px: u32| view.worm.at.moved(view.worm.heading + Angle::degrees(degrees), Px::new(px));
            (3..REACH_PX).step_by(3).find(|&px| view.is_blocked(along(px), px / 2, Px::ZERO)).unwrap_or(REACH_PX)
        });
        let away = |left: u32, right: u32| if left < right { 1 } else { -1 };
        self.side = if ahead < AHEAD_CLEAR_PX {
            let room_left = left + far_left;
            let room_right = right + far_right;
            let is_close_call = room_left.max(room_right) < 2 * room_left.min(room_right);
            if self.side != 0 && is_close_call { self.side } else { away(room_left, room_right) }
        } else if left.min(right) < 36 {
            away(left, right)
        } else if far_left.min(far_right) < 10 {
            away(far_left, far_right)
        } else {
            0
        };
        self.side
    }
}

/// An opponent that searches left, straight and right to depth 7, 2.1 s ahead, with the worm's exact
/// motion. It takes a surviving path, or else the longest, and stays on a path for as long as that survives.
#[derive(Default)]
struct SearchOpponent {
    /// A side for each tick.
    path: Vec<i32>,
}

/// Where one tick of a searched path ends, and the side that was held in it.
#[derive(Clone, Copy)]
struct TracePoint {
    at: Point,
    heading: Angle,
    side: i32,
}

impl SearchOpponent {
    const DEPTH: usize = 7;
    const LEG_TICKS: usize = 18;
    const TICKS: usize = SearchOpponent::DEPTH * SearchOpponent::LEG_TICKS;

    /// Plays `side` for one tick at the end of `trace`, unless that crashes.
    fn extend(view: &OpponentView, trace: &mut Vec<TracePoint>, side: i32) -> bool {
        let start = TracePoint { at: view.worm.at, heading: view.worm.heading, side: 0 };
        let TracePoint { at, heading, .. } = trace.last().copied().unwrap_or(start);
        let turn = Angle::per_tick(view.round.rules().turn_rate_deg_s) * side;
        let to = at.moved(heading + turn.half(), view.worm.speed());
        let is_safe = !view.is_blocked(to, trace.len() as u32 + 1, Px::ONE / 4);
        if is_safe {
            trace.push(TracePoint { at: to, heading: heading + turn, side });
        }
        is_safe
    }

    fn descend(&mut self, view: &OpponentView, trace: &mut Vec<TracePoint>) {
        let depth = trace.len();
        for side in [0, -1, 1] {
            if self.path.len() == SearchOpponent::TICKS {
                return;
            }
            let whole = (0..SearchOpponent::LEG_TICKS).all(|_| SearchOpponent::extend(view, trace, side));
            if trace.len() > self.path.len() {
                self.path = trace.iter().map(|point| point.side).collect();
            }
            if whole {
                self.descend(view, trace);
            }
            trace.truncate(depth);
        }
    }
}

impl Opponent for SearchOpponent {
    fn side(&mut self, view: &OpponentView) -> i32 {
        let mut trace = Vec::new();
        let onward = self.path.iter().skip(1).copied().chain(std::iter::repeat(0)).take(SearchOpponent::TICKS);
        self.path = onward.take_while(|&side| SearchOpponent::extend(view, &mut trace, side)).collect();
        self.descend(view, &mut Vec::new());
        self.path.first().copied().unwrap_or(0)
    }
}

/// The Hard bot's totals over its duels.
#[derive(Default)]
struct DuelStats {
    won: u32,
    lost: u32,
    drawn: u32,
    ticks: u32,
    thinking: Duration,
}

fn duel<Y: Opponent>(seed: u64, hard: WormId, stats: &mut DuelStats) {
    let rules = Preset::named("kurve").expect("a shipped preset").rules;
    let mut round = Round::new(&Setup { rules, seed, sides: vec![Side(0), Side(1)] }).expect("room for two");
    let mut bots = Bots::new([(hard, Level::Hard)], !seed);
    let mut opponent = Y::default();
    let other = WormId(1 - hard.0);
    while round.outcome().is_none() {
        let started = Instant::now();
        let mut changes = bots.steer(&round);
        stats.thinking += started.elapsed();
        changes.push(KeyChange { worm: other, keys: Keys::steering(opponent.side(&OpponentView::new(&round, other))) });
        round.step(&changes);
    }
    stats.ticks += round.tick();
    match round.outcome() {
        Some(Outcome::Won(side)) if side.0 == hard.0 => stats.won += 1,
        Some(Outcome::Won(_)) => stats.lost += 1,
        _ => stats.drawn += 1,
    }
}

/// The share of decided duels that Hard wins.
fn series<Y: Opponent>(name: &str, options: &Options) -> f64 {
    let play_seat = |seat: u8| {
        let mut stats = DuelStats::default();
        for nth in 0..options.seeds {
            duel::<Y>(options.first_seed.wrapping_add(nth), WormId(seat), &mut stats);
        }
        stats
    };
    let (a, b) = std::thread::scope(|scope| {
        let other_seat = scope.spawn(|| play_seat(1));
        (play_seat(0), other_seat.join().expect("duels do not panic"))
    });
    let won = a.won + b.won;
    let lost = a.lost + b.lost;
    let drawn = a.drawn + b.drawn;
    let ticks = (a.ticks + b.ticks).max(1);
    println!(
        "against {name}: {won} won, {lost} lost, {drawn} drawn; a duel lasts {:.0} s; Hard thinks {:.0?} a tick",
        f64::from(ticks) / 60.0 / f64::from((won + lost + drawn).max(1)),
        (a.thinking + b.thinking) / ticks,
    );
    f64::from(won) / f64::from((won + lost).max(1))
}

fn main() {
    let options = Options::parse();
    let rays = series::<RayOpponent>("rays", &options);
    let search = series::<SearchOpponent>("search", &options);
    println!(r#"{{"hard_vs_rays": {rays:.4}, "hard_vs_search": {search:.4}}}"#);
}
