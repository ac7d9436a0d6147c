//! The best lap of a time trial, kept to race against.
//!
//! A ghost's file has one [`Metadata::GhostInfo`], and then chunks that hold only three curves each.

use super::ReplayError;
use super::curve::{Curve, CurveKind};
use super::file::{FileFormat, Record, RecordReader};
use super::metadata::Metadata;
use crate::engine::circuit::RaceTime;
use crate::engine::recording::TURN;
use crate::engine::units::{TICKS_PER_SECOND, Tick};
use crate::engine::{Round, Simulation};
use std::f32::consts::TAU;
use std::path::Path;

/// The length of each chunk of a ghost but the last.
const CHUNK_TICKS: Tick = Curve::SEGMENT_TICKS_MAX;
/// The error that is allowed in each number of a [`GhostSample`].
const TOLERANCE: u32 = 3;

/// A worm's x, y and heading in one tick, in the units of a replay's channels.
pub type GhostSample = [i32; 3];

/// The path of one worm through one lap.
#[derive(Clone)]
pub struct Ghost {
    pub lap: RaceTime,
    /// How far into the first sample's tick the lap began.
    start_micros: u32,
    /// One curve for each number of a [`GhostSample`].
    curves: [Curve; 3],
}

impl Ghost {
    /// The ghost's position in px and its heading in radians, `lap_s` seconds into a lap. Returns `None` once
    /// the ghost has finished.
    pub fn at(&self, lap_s: f64) -> Option<([f32; 2], f32)> {
        let ticks = (lap_s.max(0.0) + f64::from(self.start_micros) / 1e6) * f64::from(TICKS_PER_SECOND);
        let [x, y, heading] = self.curves.each_ref().map(|curve| {
            // A curve's ticks count from 1.
            let before = curve.at((ticks as Tick).saturating_add(1)) as f32;
            let after = curve.at((ticks as Tick).saturating_add(2)) as f32;
            before + (after - before) * ticks.fract() as f32
        });
        (lap_s <= self.lap.seconds()).then_some(([x / 8.0, y / 8.0], heading / TURN as f32 * TAU))
    }

    /// Makes a ghost from one sample for each tick of a lap. Returns it with the bytes of its file.
    pub(in crate::replay) fn encode(lap: RaceTime, start_micros: u32, samples: &[GhostSample]) -> (Ghost, Vec<u8>) {
        let mut ghost = Ghost { lap, start_micros, curves: Default::default() };
        let mut bytes = FileFormat::GHOST.file_header();
        Record::Metadata(Metadata::GhostInfo { lap_micros: lap.micros, start_micros }).encode(&mut bytes);
        for (from, chunk) in (0..).step_by(CHUNK_TICKS as usize).zip(samples.chunks(CHUNK_TICKS as usize)) {
            let mut numbers = Vec::new();
            for (index, curve) in ghost.curves.iter_mut().enumerate() {
                let values: Vec<i32> = chunk.iter().map(|sample| sample[index]).collect();
                curve.encode_smooth(from, &values, TOLERANCE, &mut numbers);
            }
            Record::Chunk(numbers).encode(&mut bytes);
        }
        (ghost, bytes)
    }

    pub(in crate::replay) fn load(path: &Path) -> Result<Ghost, ReplayError> {
        let mut reader = RecordReader::open(path)?;
        let Some(Record::Metadata(Metadata::GhostInfo { lap_micros, start_micros })) = reader.read_record()? else {
            return Err(ReplayError::Damaged);
        };
        let mut ghost = Ghost { lap: RaceTime { micros: lap_micros }, start_micros, curves: Default::default() };
        let mut from = 0;
        while let Some(Record::Chunk(numbers)) = reader.read_record()?
            && from < Round::TICKS_MAX
        {
            let mut numbers = numbers.into_iter();
            for curve in &mut ghost.curves {
                curve.decode(from..from + CHUNK_TICKS, CurveKind::Smooth, &mut numbers)?;
            }
            from += CHUNK_TICKS;
        }
        Ok(ghost)
    }
}
