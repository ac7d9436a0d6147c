//! Plays JSON scenarios from standard input on the real engine, one a line, and writes one result
//! a line. The format is in docs/architecture.md.

use networmrace::engine::geometry::{Point, Start};
use networmrace::engine::keys::{KeyChange, Keys};
use networmrace::engine::rules::Rules;
use networmrace::engine::survival::{Round, Tuning, Turning};
use networmrace::engine::units::{Angle, Px, Tick};
use networmrace::engine::{Setup, Side, Simulation, WORMS_MAX, WormId};
use serde::{Deserialize, Serialize};
use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::ops::RangeInclusive;
use std::process::ExitCode;

const FIELD_SIDE_PX: RangeInclusive<f64> = 1.0..=16_000.0;

/// One line of input.
#[derive(Deserialize)]
struct Scenario {
    field: [f64; 2],
    width: f64,
    speed: f64,
    turn: f64,
    ticks: Tick,
    worms: Vec<WormScript>,
}

#[derive(Deserialize)]
struct WormScript {
    at: [f64; 2],
    heading: f64,
    #[serde(default)]
    steer: Vec<(Tick, SteerKey)>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum SteerKey {
    Left = -1,
    None = 0,
    Right = 1,
}

/// One line of output.
#[derive(Serialize)]
struct ScenarioResult {
    worms: Vec<WormResult>,
}

#[derive(Serialize)]
struct WormResult {
    path: Vec<[f64; 2]>,
    crashed: Option<Tick>,
}

fn within(name: &str, value: f64, range: RangeInclusive<f64>) -> Result<f64, String> {
    if range.contains(&value) { Ok(value) } else { Err(format!("{name} is {value}, outside {range:?}")) }
}

fn px(value: f64) -> Px {
    Px((value * f64::from(Px::ONE.0)).round() as i32)
}

fn angle(degrees: f64) -> Angle {
    Angle((degrees.rem_euclid(360.0) / 360.0 * 2f64.powi(32)).round() as i64 as i32)
}

fn coordinates(point: Point) -> [f64; 2] {
    [point.x, point.y].map(|along| f64::from(along.0) / f64::from(Px::ONE.0))
}

fn round_from(scenario: &Scenario) -> Result<Round, String> {
    let [width, height] = scenario.field;
    let field = Point { x: px(within("field", width, FIELD_SIDE_PX)?), y: px(within("field", height, FIELD_SIDE_PX)?) };
    within("the number of worms", scenario.worms.len() as f64, 0.0..=WORMS_MAX as f64)?;
    within("ticks", scenario.ticks.into(), 0.0..=Round::TICKS_MAX.into())?;
    let start = |worm: &WormScript| {
        let at = Point { x: px(within("x", worm.at[0], 0.0..=width)?), y: px(within("y", worm.at[1], 0.0..=height)?) };
        Ok(Start { at, heading: angle(worm.heading) })
    };
    let starts = scenario.worms.iter().map(start).collect::<Result<Vec<_>, String>>()?;
    let setup = Setup { rules: Rules::default(), seed: 0, sides: (0..starts.len() as u8).map(Side).collect() };
    let speed = px(within("speed", scenario.speed, 10.0..=600.0)? / 60.0);
    let tuning = Tuning {
        field,
        width: px(within("width", scenario.width, 2.0..=24.0)?),
        min_speed: speed,
        max_speed: speed,
        turning: Turning::Continuous { per_tick: angle(within("turn", scenario.turn, 1.0..=720.0)? / 60.0) },
        walls_close_at: Tick::MAX,
        ..Tuning::new(&setup)
    };
    Ok(Round::with_starts(&setup, tuning, &starts))
}

fn play(scenario: &Scenario) -> Result<ScenarioResult, String> {
    let mut round = round_from(scenario)?;
    let mut results: Vec<WormResult> =
        round.worms().iter().map(|worm| WormResult { path: vec![coordinates(worm.at)], crashed: None }).collect();
    // The last of several entries for one tick counts.
    let mut script = std::collections::BTreeMap::new();
    for (worm, entry) in WormId::first(results.len()).zip(&scenario.worms) {
        script.extend(entry.steer.iter().map(|&(tick, steer)| ((tick, worm), Keys::steering(steer as i32))));
    }
    for tick in 0..scenario.ticks {
        let due = script.range((tick, WormId(0))..(tick + 1, WormId(0)));
        round.step(&due.map(|(&(_, worm), &keys)| KeyChange { worm, keys }).collect::<Vec<_>>());
        for (result, worm) in results.iter_mut().zip(round.worms()).filter(|(result, _)| result.crashed.is_none()) {
            result.path.push(coordinates(worm.at));
            result.crashed = (!worm.alive).then_some(tick + 1);
        }
    }
    Ok(ScenarioResult { worms: results })
}

fn answer(line: io::Result<String>, out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let line = line?;
    if !line.trim().is_empty() {
        serde_json::to_writer(&mut *out, &play(&serde_json::from_str(&line)?)?)?;
        writeln!(out)?;
    }
    Ok(out.flush()?)
}

fn main() -> ExitCode {
    let mut out = BufWriter::new(io::stdout().lock());
    for (index, line) in io::stdin().lines().enumerate() {
        if let Err(error) = answer(line, &mut out) {
            eprintln!("line {}: {error}", index + 1);
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
