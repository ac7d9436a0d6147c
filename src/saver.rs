//! Saves the latest state of something on a background thread, at a limited rate and with retries.

use crate::worker::Worker;
use crossbeam_channel::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// The least time between two saves, so that dragging a slider does not write the file at every step.
const PAUSE: Duration = Duration::from_millis(500);
/// The pause doubles with each failure in a row, up to this.
const PAUSE_MAX: Duration = Duration::from_secs(8);
/// A failure is reported only once it has happened this many times in a row.
const FAILURES_TO_REPORT: u32 = 2;

/// The handle to a saving thread. Dropping it waits for one last attempt at whatever is still unsaved.
pub struct Saver<State> {
    worker: Worker<State>,
}

impl<State: Send + 'static> Saver<State> {
    /// `report` is called with the cause when saving keeps failing, once until a save succeeds again.
    pub fn start(
        save: impl FnMut(&State) -> Result<(), String> + Send + 'static,
        report: impl Fn(String) + Send + 'static,
    ) -> Saver<State> {
        Saver { worker: Worker::start(move |states| keep_saving(&states, save, report)) }
    }

    /// Queues `state` for saving, in place of any older state that is still waiting.
    pub fn save(&self, state: State) {
        self.worker.send(state);
    }
}

/// The body of the thread.
fn keep_saving<State>(
    states: &Receiver<State>,
    mut save: impl FnMut(&State) -> Result<(), String>,
    report: impl Fn(String),
) {
    let mut next_attempt = Instant::now();
    let mut failures = 0;
    let mut unsaved = None;
    while let Some(mut state) = unsaved.take().or_else(|| states.recv().ok()) {
        let is_last_attempt = loop {
            match states.recv_deadline(next_attempt) {
                Ok(newer) => state = newer,
                Err(RecvTimeoutError::Timeout) => break false,
                Err(RecvTimeoutError::Disconnected) => break true,
            }
        };
        match save(&state) {
            Ok(()) => failures = 0,
            Err(cause) if is_last_attempt => {
                if failures < FAILURES_TO_REPORT {
                    report(cause);
                }
            }
            Err(cause) => {
                failures += 1;
                if failures == FAILURES_TO_REPORT {
                    report(cause);
                }
                unsaved = Some(state);
            }
        }
        next_attempt = Instant::now() + PAUSE.saturating_mul(1 << failures.min(8)).min(PAUSE_MAX);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn states_that_come_during_a_save_are_saved_as_one() {
        let (attempt, attempts) = crossbeam_channel::bounded(0);
        let (release, released) = crossbeam_channel::unbounded::<()>();
        let save = move |state: &u32| {
            attempt.send(*state).unwrap();
            _ = released.recv();
            Ok(())
        };
        let saver = Saver::start(save, |cause| panic!("{cause}"));
        saver.save(0);
        assert_eq!(attempts.recv(), Ok(0));
        for step in 1..=100 {
            saver.save(step);
        }
        drop(release);
        assert_eq!(attempts.recv(), Ok(100));
    }

    #[test]
    fn a_failed_save_is_tried_again_unasked_and_once_more_at_exit() {
        let (attempt, attempts) = crossbeam_channel::unbounded();
        let (report, reports) = crossbeam_channel::unbounded();
        let save = move |state: &u32| {
            attempt.send(*state).unwrap();
            Err("The disk is full.".to_owned())
        };
        let saver = Saver::start(save, move |cause| report.send(cause).unwrap());
        saver.save(7);
        assert_eq!(reports.recv().as_deref(), Ok("The disk is full."));
        drop(saver);
        let attempts: Vec<u32> = attempts.iter().collect();
        assert!(attempts.len() >= 3 && attempts.iter().all(|&state| state == 7), "{attempts:?}");
        assert_eq!(reports.iter().count(), 0);
    }
}
