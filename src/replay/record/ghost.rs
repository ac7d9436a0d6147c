//! Follows a time trial, and saves each lap that beats the ghost.

use super::events::{EventSender, RecorderEvent};
use super::round::RoundRecorder;
use crate::engine::Simulation;
use crate::engine::circuit::{self, RaceTime};
use crate::engine::recording::{eighths, unwrap_heading};
use crate::engine::units::TICKS_PER_SECOND;
use crate::replay::format::{Ghost, GhostSample};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// An engine angle loses this many bits to become a recorded heading, in 1/1024 of a circle.
const HEADING_SHIFT: u32 = 22;

/// Records the laps of the only racer in a time trial.
pub struct GhostRecorder {
    path: PathBuf,
    best: Option<Arc<Ghost>>,
    /// The samples of the current lap, from the start of the tick in which the lap began.
    samples: Vec<GhostSample>,
    lap_began: RaceTime,
}

impl GhostRecorder {
    /// Loads the track's ghost from `folder`. Returns `None` unless `round` is a time trial that is driven at
    /// this computer.
    pub fn for_time_trial(folder: &Path, round: &RoundRecorder) -> Option<GhostRecorder> {
        if !round.live_header().setup.is_training() || round.recorded().own_worms.is_empty() {
            return None;
        }
        let race = round.simulation().circuit()?;
        let map = round.recorded().map.as_ref()?;
        // A track has one ghost for each game speed, as it has one lap record for each.
        let path = folder.join(format!("{}-{}.wormghost", map.shape, race.rules().game_speed_percent));
        let best = Ghost::load(&path).ok().map(Arc::new);
        let racer = race.racers().first()?;
        let mut recorder = GhostRecorder { path, best, samples: Vec::new(), lap_began: racer.lap_began };
        recorder.add_sample(racer);
        Some(recorder)
    }

    pub fn best(&self) -> Option<Arc<Ghost>> {
        self.best.clone()
    }

    /// Records the tick that `race` has just played. If that completed a best lap, saves and reports it.
    pub fn record_tick(&mut self, race: &circuit::Round, events: &mut EventSender) {
        let Some(racer) = race.racers().first() else { return };
        self.add_sample(racer);
        let began = std::mem::replace(&mut self.lap_began, racer.lap_began);
        if racer.lap_began.micros <= began.micros {
            return;
        }
        let lap = RaceTime { micros: racer.lap_began.micros - began.micros };
        // The line was crossed between the last two samples, so the next lap needs both as well.
        let next_lap_samples = self.samples[self.samples.len().saturating_sub(2)..].to_vec();
        let samples = std::mem::replace(&mut self.samples, next_lap_samples);
        if self.best.as_ref().is_some_and(|best| best.lap <= lap) {
            return;
        }

        let first_tick = u64::from(race.tick() + 1) - samples.len() as u64;
        let first_tick_micros = (first_tick * 1_000_000 / u64::from(TICKS_PER_SECOND)) as u32;
        let (ghost, bytes) = Ghost::encode(lap, began.micros.saturating_sub(first_tick_micros), &samples);
        if let Err(error) = crate::disk::write(&self.path, bytes) {
            events.report_failure(self.path.clone(), error);
        }
        self.best = Some(Arc::new(ghost));
        events.send(RecorderEvent::Ghost(self.best()));
    }

    fn add_sample(&mut self, racer: &circuit::Racer) {
        let previous_heading = self.samples.last().map_or(0, |&[_, _, heading]| heading);
        let heading = unwrap_heading(previous_heading, racer.worm.heading.0 >> HEADING_SHIFT);
        self.samples.push([eighths(racer.worm.at.x), eighths(racer.worm.at.y), heading]);
    }
}
