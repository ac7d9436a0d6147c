//! A replay's rounds laid end to end: where the viewer is in them, and how fast they run.

use crate::engine::recording::Highlight;
use crate::engine::units::{TICKS_PER_SECOND, Tick};
use crate::net::colour::Colour;
use crate::replay::{Playback, RecordedRound, Replay};
use std::sync::Arc;
use std::time::Instant;

pub const SPEEDS: [f64; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const NORMAL_SPEED_INDEX: usize = 2;
/// Each round's final picture stays for this long.
const FINAL_PICTURE_TICKS: Tick = 100;
/// One frame never moves on further than this, so that a window that was hidden does not skip ahead.
const FRAME_MAX_S: f64 = 0.1;

/// A crash or a kill, as the timeline shows it.
pub struct TimelineMark {
    pub position: f64,
    pub colour: Colour,
    round_index: usize,
    highlight: Highlight,
}

/// All positions are in ticks from the start of the first round.
pub struct Timeline {
    replay: Replay,
    /// Where each round begins, and last where the timeline ends.
    pub round_starts: Vec<f64>,
    pub marks: Vec<TimelineMark>,
    /// An index into [`SPEEDS`].
    pub speed_index: usize,
    pub is_paused: bool,
    position: f64,
    last_frame: Option<Instant>,
}

impl Timeline {
    pub fn new(replay: Replay) -> Timeline {
        let mut round_starts = vec![0.0];
        let mut marks = Vec::new();
        for (round_index, round) in replay.rounds.iter().enumerate() {
            let start = round_starts[round_index];
            for highlight in Playback::marks(round) {
                let colour = round.header.entrants[highlight.worm.index()].profile.colour;
                marks.push(TimelineMark {
                    position: start + f64::from(highlight.tick + 1),
                    colour,
                    round_index,
                    highlight,
                });
            }
            round_starts.push(start + f64::from(round.ticks() + FINAL_PICTURE_TICKS));
        }
        Timeline {
            replay,
            round_starts,
            marks,
            speed_index: NORMAL_SPEED_INDEX,
            is_paused: false,
            position: 0.0,
            last_frame: None,
        }
    }

    pub fn position(&self) -> f64 {
        self.position
    }

    pub fn length(&self) -> f64 {
        self.round_starts[self.round_starts.len() - 1]
    }

    pub fn round_index(&self) -> usize {
        self.round_starts.partition_point(|&start| start <= self.position).min(self.replay.rounds.len()) - 1
    }

    pub fn round(&self) -> &Arc<RecordedRound> {
        &self.replay.rounds[self.round_index()]
    }

    /// The position in ticks from the start of the present round.
    pub fn position_in_round(&self) -> f64 {
        self.position - self.round_starts[self.round_index()]
    }

    /// The mark of the present round that is nearest in time.
    pub fn nearest_mark(&self) -> Option<Highlight> {
        let in_round = self.marks.iter().filter(|mark| mark.round_index == self.round_index());
        in_round.min_by_key(|mark| (mark.position - self.position).abs() as u64).map(|mark| mark.highlight)
    }

    pub fn seek(&mut self, position: f64) {
        self.position = position.clamp(0.0, self.length());
    }

    /// Playing from the very end starts again.
    pub fn toggle_pause(&mut self) {
        self.is_paused = !self.is_paused;
        if self.position == self.length() {
            self.position = 0.0;
        }
    }

    pub fn change_speed(&mut self, steps: isize) {
        self.speed_index = self.speed_index.saturating_add_signed(steps).min(SPEEDS.len() - 1);
    }

    /// Pauses at the next whole tick.
    pub fn step_forward(&mut self) {
        self.is_paused = true;
        self.seek(self.position.floor() + 1.0);
    }

    /// Pauses at the whole tick before.
    pub fn step_back(&mut self) {
        self.is_paused = true;
        self.seek(self.position.ceil() - 1.0);
    }

    pub fn skip_to_next_mark(&mut self) {
        let next = self.mark_lead_ins().find(|&position| position > self.position);
        self.seek(next.unwrap_or(self.length()));
    }

    /// Skips the mark that was only just passed, so that a second press goes further back.
    pub fn skip_to_previous_mark(&mut self) {
        let previous =
            self.mark_lead_ins().rfind(|&position| position < self.position - f64::from(FINAL_PICTURE_TICKS));
        self.seek(previous.unwrap_or(0.0));
    }

    /// Moves on by the time since the last call, and pauses at the end.
    pub fn advance(&mut self, now: Instant) {
        let elapsed_s = self.last_frame.replace(now).map_or(0.0, |last| (now - last).as_secs_f64().min(FRAME_MAX_S));
        if self.is_paused {
            return;
        }
        let game_speed = f64::from(self.round().header.setup.rules.game_speed_percent) / 100.0;
        self.seek(self.position + elapsed_s * f64::from(TICKS_PER_SECOND) * game_speed * SPEEDS[self.speed_index]);
        self.is_paused = self.position == self.length();
    }

    /// The position one second before each mark, or the start of its round.
    fn mark_lead_ins(&self) -> impl DoubleEndedIterator<Item = f64> {
        self.marks
            .iter()
            .map(|mark| (mark.position - f64::from(TICKS_PER_SECOND)).max(self.round_starts[mark.round_index]))
    }
}
