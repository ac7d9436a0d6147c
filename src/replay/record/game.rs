//! Records the game of one room, round after round.

use super::events::{EventSender, RecorderEvent};
use super::folder::ReplayFolder;
use super::ghost::GhostRecorder;
use super::round::RoundRecorder;
use super::writer::ReplayWriter;
use crate::net::play_event::PlayEvent;
use crate::net::protocol::{Results, RoundHeader, Ticks};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

/// Where a recorder writes its files.
#[derive(Clone, Debug, Default)]
pub struct RecorderConfig {
    /// If there is no folder, rounds are still recorded in memory for the instant replay.
    pub replay_folder: Option<ReplayFolder>,
    /// If there is no folder, time trials have no ghost.
    pub ghost_folder: Option<PathBuf>,
}

/// The state of the recording of one room's game.
#[derive(Default)]
pub struct GameRecorder {
    round: Option<RoundRecorder>,
    /// Present only during a time trial.
    ghost: Option<GhostRecorder>,
    writer: ReplayWriter,
}

impl GameRecorder {
    /// Records `event`. Returns `Break` when there is nothing more to record of this game.
    pub fn handle_event(
        &mut self,
        event: PlayEvent,
        config: &RecorderConfig,
        events: &mut EventSender,
    ) -> ControlFlow<()> {
        match event {
            PlayEvent::Round { header, map, viewer, is_snapshot } => match &mut self.round {
                Some(round) if header.is_of_same_round(round.live_header()) => round.update_header(header, is_snapshot),
                _ => {
                    self.prepare_for_round(&header, config, events);
                    self.round = RoundRecorder::new(header, map, viewer, self.writer.last_rules());
                    self.load_ghost(config, events);
                }
            },
            PlayEvent::Ticks(_) if self.round.is_none() => return ControlFlow::Break(()),
            PlayEvent::Ticks(ticks) => self.record_ticks(&ticks, events),
            PlayEvent::Over(results) => {
                self.finish_round(results.as_deref(), config, events);
                return ControlFlow::Break(());
            }
        }
        self.write_pending(config, events);
        ControlFlow::Continue(())
    }

    /// Writes what is left of the current round. `results` are given if the game was played to its end.
    pub fn finish_round(&mut self, results: Option<&Results>, config: &RecorderConfig, events: &mut EventSender) {
        if let Some(round) = &mut self.round {
            round.finish(results);
        }
        self.write_pending(config, events);
    }

    /// Finishes the current round, and moves on to a new file if the round of `next` needs one.
    fn prepare_for_round(&mut self, next: &RoundHeader, config: &RecorderConfig, events: &mut EventSender) {
        let is_new_game = self.round.as_ref().is_some_and(|round| next.number <= round.live_header().number);
        let needs_new_file = is_new_game || self.writer.is_full();
        self.finish_round(None, config, events);
        if needs_new_file {
            self.writer = ReplayWriter::default();
        }
    }

    fn load_ghost(&mut self, config: &RecorderConfig, events: &EventSender) {
        self.ghost = match (&config.ghost_folder, &self.round) {
            (Some(folder), Some(round)) => GhostRecorder::for_time_trial(folder, round),
            _ => None,
        };
        events.send(RecorderEvent::Ghost(self.ghost.as_ref().and_then(GhostRecorder::best)));
    }

    fn record_ticks(&mut self, ticks: &Ticks, events: &mut EventSender) {
        let Some(round) = &mut self.round else { return };
        let was_decided = round.recorded().highlight().is_some();
        round.record_ticks(ticks, |simulation| {
            if let Some(ghost) = &mut self.ghost
                && let Some(race) = simulation.circuit()
            {
                ghost.record_tick(race, events);
            }
        });
        let is_newly_decided = !was_decided && round.recorded().highlight().is_some();
        if is_newly_decided && self.ghost.is_none() && round.has_viewer() {
            events.send(RecorderEvent::RoundDecided {
                header: round.live_header().clone(),
                round: Arc::new(round.recorded().clone()),
            });
        }
    }

    fn write_pending(&mut self, config: &RecorderConfig, events: &mut EventSender) {
        let Some(round) = &mut self.round else { return };
        // A round is left out until it has a tick, but the game's end belongs in the file even if none came.
        let completes_file = self.writer.is_open() && round.is_game_over();
        if round.recorded().ticks() == 0 && !completes_file {
            return;
        }
        let records = round.take_records();
        if !records.is_empty() {
            self.writer.write(round.recorded(), &records, config.replay_folder.as_ref(), events);
        }
    }
}
