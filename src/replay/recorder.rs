//! The thread that films games and writes them down. Nothing waits for it, or for the disk.

use super::camera::Camera;
use super::file::{Line, PLAIN_BYTES_MAX, Record};
use super::game::{MAPS_MAX, ROUNDS_MAX};
use super::ghost::{Ghost, Timekeeper};
use super::reel::RecordedRound;
use super::shelf::ReplayFolder;
use crate::engine::rules::Rules;
use crate::map::MapId;
use crate::net::play_event::{PlayEvent, PlayEventListener};
use crate::net::protocol::{Results, RoomId, RoundHeader};
use crate::worker::Worker;
use parking_lot::{Mutex, MutexGuard};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A disk that hangs, or a server that sends rounds faster than they can be filmed, ends the recording.
const BACKLOG_BYTES_MAX: usize = 32 << 20;

/// What the recorder is told, and what it has for the screens.
#[derive(Default)]
pub struct Studio {
    /// Without it, games are filmed but not written.
    pub shelf: Option<ReplayFolder>,
    pub ghost_folder: Option<PathBuf>,
    /// The last round that was decided, with its header as the game knows it.
    pub decided: Option<(Arc<RoundHeader>, Arc<RecordedRound>)>,
    /// In a time trial.
    pub ghost: Option<Arc<Ghost>>,
    /// Only the first is reported.
    pub fault: Option<String>,
    has_failed: bool,
}

#[derive(Clone)]
struct Shared(Arc<Mutex<Studio>>);

impl Shared {
    fn get(&self) -> MutexGuard<'_, Studio> {
        self.0.lock()
    }

    fn fail(&self, what: &std::path::Path, error: &io::Error) {
        let mut studio = self.get();
        if !std::mem::replace(&mut studio.has_failed, true) {
            let words = format!("Could not record to {}: {error}. Games go on without it.", what.display());
            log::warn!("{words}");
            studio.fault = Some(words);
        }
    }
}

/// Dropping it, and every sink, waits until all is written.
pub struct Recorder {
    studio: Shared,
    worker: Arc<Worker<(RoomId, PlayEvent)>>,
    backlog_bytes: Arc<AtomicUsize>,
}

impl Recorder {
    pub fn start(shelf: Option<ReplayFolder>, ghost_folder: Option<PathBuf>) -> Recorder {
        let studio = Shared(Arc::new(Mutex::new(Studio { shelf, ghost_folder, ..Studio::default() })));
        let (shared, backlog_bytes) = (studio.clone(), Arc::<AtomicUsize>::default());
        let backlog = backlog_bytes.clone();
        let worker = Worker::start(move |inbox| {
            let mut games = BTreeMap::<RoomId, Filming>::new();
            for (room, take) in inbox {
                backlog.fetch_sub(PlayEvent::bytes(&take), Ordering::Relaxed);
                if !games.entry(room).or_default().take(take, &shared) {
                    games.remove(&room);
                }
            }
            games.into_values().for_each(|mut game| game.finish(None, &shared));
        });
        Recorder { studio, worker: Arc::new(worker), backlog_bytes }
    }

    pub fn sink(&self) -> PlayEventListener {
        let (worker, backlog) = (self.worker.clone(), self.backlog_bytes.clone());
        Box::new(move |room, take| {
            let take = if backlog.load(Ordering::Relaxed) < BACKLOG_BYTES_MAX { take } else { PlayEvent::Over(None) };
            backlog.fetch_add(take.bytes(), Ordering::Relaxed);
            worker.give((room, take));
        })
    }

    pub fn studio(&self) -> MutexGuard<'_, Studio> {
        self.studio.get()
    }
}

#[derive(Default)]
enum Tape {
    /// The file is made once there is something to see.
    #[default]
    Blank,
    Rolling(File, PathBuf),
    Stopped,
}

/// One room's game.
#[derive(Default)]
struct Filming {
    camera: Option<Camera>,
    timekeeper: Option<Timekeeper>,
    tape: Tape,
    /// What the file has so far.
    rules: Option<Rules>,
    maps: BTreeSet<MapId>,
    rounds: usize,
    plain_bytes: usize,
}

impl Filming {
    /// False once the game is over.
    fn take(&mut self, take: PlayEvent, studio: &Shared) -> bool {
        match (take, &mut self.camera) {
            (PlayEvent::Round { header, is_snapshot, .. }, Some(camera)) if header.is_of_same_round(&camera.header) => {
                camera.update(header, is_snapshot)
            }
            (PlayEvent::Round { header, map, viewer, .. }, camera) => {
                let is_new_game = camera.as_ref().is_some_and(|camera| header.number <= camera.header.number);
                let is_full =
                    self.plain_bytes > PLAIN_BYTES_MAX / 2 || self.maps.len() == MAPS_MAX || self.rounds == ROUNDS_MAX;
                self.finish(None, studio);
                if is_new_game || is_full {
                    *self = Filming::default();
                }
                self.camera = Camera::new(header, map, viewer, self.rules);
                self.begin_round(studio);
            }
            (PlayEvent::Ticks(ticks), Some(camera)) => {
                let was_decided = camera.reel.highlight().is_some();
                camera.play(&ticks, |round| {
                    let Some((timekeeper, round)) = self.timekeeper.as_mut().zip(round.circuit()) else { return };
                    if let Some((path, bytes)) = timekeeper.watch(round) {
                        crate::disk::write(path, bytes).unwrap_or_else(|error| studio.fail(path, &error));
                        studio.get().ghost = timekeeper.best.clone().map(Arc::new);
                    }
                });
                if !was_decided && camera.reel.highlight().is_some() && self.timekeeper.is_none() && camera.has_viewer()
                {
                    let decided = Some((camera.header.clone(), Arc::new(camera.reel.clone())));
                    studio.get().decided = decided;
                }
            }
            (PlayEvent::Ticks(_), None) => return false,
            (PlayEvent::Over(results), _) => {
                self.finish(results.as_deref(), studio);
                return false;
            }
        }
        self.write(studio);
        true
    }

    fn begin_round(&mut self, studio: &Shared) {
        let folder = studio.get().ghost_folder.clone();
        self.timekeeper = self
            .camera
            .as_ref()
            .filter(|camera| camera.header.setup.is_training() && !camera.reel.own.is_empty())
            .and_then(|camera| Some(Timekeeper::new(&folder?, camera.reel.map.as_ref()?, camera.round.circuit()?)));
        studio.get().ghost = self.timekeeper.as_ref().and_then(|timekeeper| timekeeper.best.clone()).map(Arc::new);
    }

    fn finish(&mut self, results: Option<&Results>, studio: &Shared) {
        let Some(camera) = &mut self.camera else { return };
        camera.cut();
        if let Some(Results::Game(result)) = results {
            camera.records.push(Record::Line(Line::Result(result.into())));
        }
        if results.is_some() {
            camera.records.push(Record::Line(Line::Over));
        }
        self.write(studio);
    }

    fn write(&mut self, studio: &Shared) {
        let Some(camera) = self.camera.as_mut().filter(|camera| !camera.records.is_empty()) else { return };
        // A round is written once it has a tick, but the game's end belongs in the file even if none came.
        let ends_file = matches!(self.tape, Tape::Rolling(..)) && camera.records.contains(&Record::Line(Line::Over));
        if camera.reel.ticks() == 0 && !ends_file {
            return;
        }
        let (mut records, rules) = (std::mem::take(&mut camera.records), camera.header.setup.rules);
        if matches!(self.tape, Tape::Blank) {
            let shelf = studio.get().shelf.clone();
            let rolling = |shelf: ReplayFolder| {
                Some(Tape::Rolling(
                    shelf.create(rules.mode).inspect_err(|error| studio.fail(&shelf.folder, error)).ok()?,
                    shelf.folder,
                ))
            };
            self.tape = shelf.and_then(rolling).unwrap_or(Tape::Stopped);
        }
        let Tape::Rolling(file, folder) = &mut self.tape else { return };
        if let Some(map) = camera.reel.map.as_ref().filter(|map| self.maps.insert(map.info.id)) {
            records.insert(0, Record::Map(map.info.id, map.packed().clone()));
        }
        self.rules = Some(rules);
        self.rounds += records.iter().filter(|record| matches!(record, Record::Line(Line::Ending(_)))).count();
        let (bytes, plain_bytes): (Vec<Vec<u8>>, Vec<usize>) = records.iter().map(Record::to_bytes).unzip();
        self.plain_bytes += plain_bytes.iter().sum::<usize>();
        if let Err(error) = file.write_all(&bytes.concat()).and_then(|()| file.sync_data()) {
            studio.fail(folder, &error);
            self.tape = Tape::Stopped;
        }
    }
}
