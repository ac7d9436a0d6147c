//! The best lap of a time trial, kept to race against.

use super::curve::Curve;
use super::file::{self, Fault, Line, Record};
use super::game;
use crate::engine::circuit::{self, RaceTime};
use crate::engine::film::{TURN, eighths, turned_on};
use crate::engine::units::{TICKS_PER_SECOND, Tick};
use crate::engine::{Round, Simulation};
use crate::map::Map;
use std::f32::consts::TAU;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Ghost {
    pub lap: RaceTime,
    start_micros: u32,
    /// X, y and heading, as in a film.
    curves: [Curve; 3],
}

impl Ghost {
    /// Its place in px and its heading in radians, this long into a lap. None once it has finished.
    pub fn at(&self, lap_s: f64) -> Option<([f32; 2], f32)> {
        let position = (lap_s.max(0.0) + f64::from(self.start_micros) / 1e6) * f64::from(TICKS_PER_SECOND);
        let [x, y, heading] = self.curves.each_ref().map(|curve| {
            let [before, after] = [1, 2].map(|ahead| curve.at((position as Tick).saturating_add(ahead)) as f32);
            before + (after - before) * position.fract() as f32
        });
        (lap_s <= self.lap.seconds()).then_some(([x / 8.0, y / 8.0], heading / TURN as f32 * TAU))
    }

    fn load(path: &Path) -> Result<Ghost, Fault> {
        let mut reader = game::open(path)?;
        let Some(Record::Line(Line::Ghost { lap_micros, start_micros })) = reader.next()? else {
            return Err(Fault::Damaged);
        };
        let (mut ghost, mut from) =
            (Ghost { lap: RaceTime { micros: lap_micros }, start_micros, curves: Default::default() }, 0);
        while let Some(Record::Strip(numbers)) = reader.next()?.filter(|_| from < Round::TICKS_MAX) {
            let mut numbers = numbers.into_iter();
            for curve in &mut ghost.curves {
                curve.read(from..from + Curve::PIECE_MAX, true, || numbers.next().ok_or(Fault::Damaged))?;
            }
            from += Curve::PIECE_MAX;
        }
        Ok(ghost)
    }
}

/// Follows a time trial, and keeps each lap that beats the ghost.
pub(super) struct Timekeeper {
    path: PathBuf,
    pub best: Option<Ghost>,
    /// From the start of the tick in which this lap began.
    poses: Vec<[i32; 3]>,
    began: RaceTime,
}

impl Timekeeper {
    /// A track has a ghost for each game speed, as it has a record.
    pub fn new(folder: &Path, map: &Map, round: &circuit::Round) -> Timekeeper {
        let path = folder.join(format!("{}-{}.wormghost", map.shape, round.rules().game_speed_percent));
        let mut timekeeper =
            Timekeeper { best: Ghost::load(&path).ok(), path, poses: Vec::new(), began: RaceTime::default() };
        timekeeper.watch(round);
        timekeeper
    }

    /// With a new best lap, returns the file that it should be in, and its bytes.
    pub fn watch(&mut self, round: &circuit::Round) -> Option<(&Path, Vec<u8>)> {
        let racer = round.racers().first()?;
        let before = self.poses.last().map_or(0, |pose| pose[2]);
        let heading = turned_on(before, racer.worm.heading.0 >> 22);
        self.poses.push([eighths(racer.worm.at.x), eighths(racer.worm.at.y), heading]);
        let began = std::mem::replace(&mut self.began, racer.lap_began);
        let lap = Some(RaceTime { micros: racer.lap_began.micros.checked_sub(began.micros)? })
            .filter(|lap| lap.micros > 0)?;
        let next_lap = self.poses[self.poses.len().saturating_sub(2)..].to_vec();
        let poses = std::mem::replace(&mut self.poses, next_lap);
        if self.best.as_ref().is_some_and(|best| best.lap <= lap) {
            return None;
        }
        let first_tick = u64::from(round.tick() + 1) - poses.len() as u64;
        let start_micros = began.micros.saturating_sub((first_tick * 1_000_000 / u64::from(TICKS_PER_SECOND)) as u32);
        let mut ghost = Ghost { lap, start_micros, curves: Default::default() };
        let mut bytes = [
            file::start(file::GHOST_FORMAT),
            Record::Line(Line::Ghost { lap_micros: lap.micros, start_micros }).to_bytes().0,
        ]
        .concat();
        for (from, poses) in (0..).step_by(Curve::PIECE_MAX as usize).zip(poses.chunks(Curve::PIECE_MAX as usize)) {
            let mut numbers = Vec::new();
            for (nth, curve) in ghost.curves.iter_mut().enumerate() {
                curve.write(from, &poses.iter().map(|pose| pose[nth]).collect::<Vec<_>>(), Some(3), &mut numbers);
            }
            bytes.extend(Record::Strip(numbers).to_bytes().0);
        }
        self.best = Some(ghost);
        Some((&self.path, bytes))
    }
}
