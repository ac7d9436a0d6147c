//! What the recorder's thread reports to its owner.

use crate::net::protocol::RoundHeader;
use crate::replay::format::{Ghost, RecordedRound};
use crossbeam_channel::{Receiver, Sender};
use std::io;
use std::mem::discriminant;
use std::path::PathBuf;
use std::sync::Arc;

/// News from the recorder. An event replaces any earlier one of its kind that has not been taken.
pub enum RecorderEvent {
    /// A round has been decided, and its highlight can be shown. `header` is the live round's header. A
    /// server's rounds, and time trials that keep a ghost, are not reported.
    RoundDecided { header: Arc<RoundHeader>, round: Arc<RecordedRound> },
    /// The ghost to race against from now on. It is sent as each round begins, and after each new best lap.
    Ghost(Option<Arc<Ghost>>),
    /// A replay or a ghost could not be written. Only the first failure is reported.
    Failed { path: PathBuf, error: io::Error },
}

/// The sending end of the event channel. It keeps at most one event of each kind waiting, so events do not
/// pile up if nobody takes them.
pub struct EventSender {
    sender: Sender<RecorderEvent>,
    /// A second receiver, for taking back the events that are out of date.
    waiting: Receiver<RecorderEvent>,
    has_reported_failure: bool,
}

impl EventSender {
    pub fn channel() -> (EventSender, Receiver<RecorderEvent>) {
        let (sender, receiver) = crossbeam_channel::unbounded();
        (EventSender { sender, waiting: receiver.clone(), has_reported_failure: false }, receiver)
    }

    pub fn send(&self, event: RecorderEvent) {
        let mut events: Vec<RecorderEvent> = self.waiting.try_iter().collect();
        events.retain(|earlier| discriminant(earlier) != discriminant(&event));
        events.push(event);
        for event in events {
            self.sender.send(event).expect("`waiting` keeps the channel open");
        }
    }

    /// Logs and sends the first failure, and ignores all later ones.
    pub fn report_failure(&mut self, path: PathBuf, error: io::Error) {
        if self.has_reported_failure {
            return;
        }
        self.has_reported_failure = true;
        log::warn!("Could not record to {}: {error}. Games go on without it.", path.display());
        self.send(RecorderEvent::Failed { path, error });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn events_that_nobody_takes_do_not_pile_up_and_a_failure_comes_once() {
        let (mut sender, receiver) = EventSender::channel();
        for _ in 0..100 {
            sender.report_failure("replays".into(), io::ErrorKind::StorageFull.into());
            sender.send(RecorderEvent::Ghost(None));
        }
        let events: Vec<RecorderEvent> = receiver.try_iter().collect();
        assert!(matches!(events[..], [RecorderEvent::Failed { .. }, RecorderEvent::Ghost(None)]));

        sender.report_failure("replays".into(), io::ErrorKind::StorageFull.into());
        assert!(receiver.is_empty());
    }
}
