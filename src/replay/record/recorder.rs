//! The thread that records games, so that nothing else waits for the encoding or for the disk.

use super::events::{EventSender, RecorderEvent};
use super::folder::ReplayFolder;
use super::game::{GameRecorder, RecorderConfig};
use crate::net::play_event::{PlayEvent, PlayEventListener};
use crate::net::protocol::RoomId;
use crate::worker::Worker;
use crossbeam_channel::Receiver;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A recording is ended when this much waits for the thread. That happens if the disk hangs, or if a server
/// sends rounds faster than they can be recorded.
const BACKLOG_BYTES_MAX: usize = 32 << 20;

/// A message to the recorder's thread.
enum RecorderInput {
    Play { room: RoomId, event: PlayEvent },
    SetReplayFolder(Option<ReplayFolder>),
}

/// The handle to the recording thread. The thread runs until the recorder and all its listeners have been
/// dropped, and dropping the last of them waits until everything is written.
pub struct Recorder {
    worker: Arc<Worker<RecorderInput>>,
    events: Receiver<RecorderEvent>,
    /// The size of the play events that the thread has not handled yet.
    backlog_bytes: Arc<AtomicUsize>,
}

impl Recorder {
    pub fn start(config: RecorderConfig) -> Recorder {
        let (event_sender, events) = EventSender::channel();
        let backlog_bytes = Arc::<AtomicUsize>::default();
        let worker = Worker::start({
            let backlog_bytes = backlog_bytes.clone();
            move |inputs| record_games(inputs, config, event_sender, &backlog_bytes)
        });
        Recorder { worker: Arc::new(worker), events, backlog_bytes }
    }

    /// Chooses where later games are written. A game that has begun keeps its file, or stays without one.
    pub fn set_replay_folder(&self, folder: Option<ReplayFolder>) {
        self.worker.send(RecorderInput::SetReplayFolder(folder));
    }

    /// A callback through which a client or a server feeds this recorder. It never blocks.
    pub fn listener(&self) -> PlayEventListener {
        let worker = self.worker.clone();
        let backlog_bytes = self.backlog_bytes.clone();
        Box::new(move |room, event| {
            let is_keeping_up = backlog_bytes.load(Ordering::Relaxed) < BACKLOG_BYTES_MAX;
            let event = if is_keeping_up { event } else { PlayEvent::Over(None) };
            backlog_bytes.fetch_add(event.bytes(), Ordering::Relaxed);
            worker.send(RecorderInput::Play { room, event });
        })
    }

    /// Removes and returns the events that have come since the last call.
    pub fn take_events(&self) -> Vec<RecorderEvent> {
        self.events.try_iter().collect()
    }
}

/// The body of the thread.
fn record_games(
    inputs: Receiver<RecorderInput>,
    mut config: RecorderConfig,
    mut events: EventSender,
    backlog_bytes: &AtomicUsize,
) {
    let mut games = BTreeMap::<RoomId, GameRecorder>::new();
    for input in inputs {
        match input {
            RecorderInput::SetReplayFolder(folder) => config.replay_folder = folder,
            RecorderInput::Play { room, event } => {
                backlog_bytes.fetch_sub(event.bytes(), Ordering::Relaxed);
                let game = games.entry(room).or_default();
                if game.handle_event(event, &config, &mut events).is_break() {
                    games.remove(&room);
                }
            }
        }
    }
    for game in games.values_mut() {
        game.finish_round(None, &config, &mut events);
    }
}
