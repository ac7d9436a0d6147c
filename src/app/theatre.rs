//! Watching a replay: where it is, how fast it runs, and saving pictures of it.

use crate::engine::recording::Highlight;
use crate::engine::units::{TICKS_PER_SECOND, Tick};
use crate::render::ReplayView;
use crate::render::export;
use crate::replay::{Playback, Replay};
use crossbeam_channel::Receiver;
use egui::Context;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

pub const SPEEDS: [f64; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
/// Each round's final picture stays for this long.
const HOLD: Tick = 100;

/// Reads it on a thread, since its maps may take a second.
pub fn load(path: PathBuf, context: &Context) -> Receiver<Result<ReplayViewer, String>> {
    let ((done, loaded), context) = (crossbeam_channel::bounded(1), context.clone());
    std::thread::spawn(move || {
        let game = Replay::load(&path).map_err(|fault| format!("{}: {fault}", path.display()));
        _ = done.send(game.map(|game| ReplayViewer::new(game, &path)));
        context.request_repaint();
    });
    loaded
}

pub struct ReplayViewer {
    pub name: String,
    pub game: Replay,
    /// Where each round begins on the timeline, in ticks, and last where the timeline ends.
    pub starts: Vec<f64>,
    /// With their places on the timeline, and their rounds.
    pub marks: Vec<(f64, usize, Highlight)>,
    position: f64,
    /// An index into [`SPEEDS`].
    pub speed: usize,
    pub is_paused: bool,
    pub is_close_up: bool,
    last_frame: Option<Instant>,
    saving: Option<Receiver<String>>,
    /// How the last saving went, and when that was known.
    pub message: Option<(String, Instant)>,
}

impl ReplayViewer {
    fn new(game: Replay, path: &Path) -> ReplayViewer {
        let ends = game.rounds.iter().scan(0.0, |end, reel| {
            *end += f64::from(reel.ticks() + HOLD);
            Some(*end)
        });
        let starts: Vec<f64> = [0.0].into_iter().chain(ends).collect();
        let marks = game.rounds.iter().zip(&starts).enumerate().flat_map(|(round, (reel, &start))| {
            Playback::marks(reel).into_iter().map(move |mark| (start + f64::from(mark.tick + 1), round, mark))
        });
        let (name, marks) = (path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), marks.collect());
        ReplayViewer {
            name,
            game,
            starts,
            marks,
            position: 0.0,
            speed: 2,
            is_paused: false,
            is_close_up: false,
            last_frame: None,
            saving: None,
            message: None,
        }
    }

    pub fn position(&self) -> f64 {
        self.position
    }

    pub fn length(&self) -> f64 {
        self.starts[self.starts.len() - 1]
    }

    pub fn seek(&mut self, position: f64) {
        self.position = position.clamp(0.0, self.length());
    }

    pub fn toggle_pause(&mut self) {
        self.is_paused ^= true;
        if self.position == self.length() {
            self.position = 0.0;
        }
    }

    /// Pauses, a whole tick further on or back.
    pub fn step(&mut self, ticks: f64) {
        self.is_paused = true;
        self.seek(if ticks > 0.0 { self.position.floor() } else { self.position.ceil() } + ticks);
    }

    /// To a second before the next mark, or the one before.
    pub fn skip_to_mark(&mut self, is_forward: bool) {
        let mut leads =
            self.marks.iter().map(|&(at, round, _)| (at - f64::from(TICKS_PER_SECOND)).max(self.starts[round]));
        let found = if is_forward {
            leads.find(|&at| at > self.position)
        } else {
            leads.rfind(|&at| at < self.position - f64::from(HOLD))
        };
        self.seek(found.unwrap_or(if is_forward { self.length() } else { 0.0 }));
    }

    pub fn round(&self) -> usize {
        self.starts.partition_point(|&start| start <= self.position).min(self.game.rounds.len()) - 1
    }

    /// The mark of this round that is nearest in time.
    pub fn nearest_mark(&self) -> Option<Highlight> {
        let own = self.marks.iter().filter(|&&(_, round, _)| round == self.round());
        own.min_by_key(|&&(at, ..)| (at - self.position).abs() as u64).map(|&(.., mark)| mark)
    }

    /// Moves on by the time that has passed, and keeps `showing` on the right round. Returns the
    /// position within that.
    pub fn advance(&mut self, now: Instant, showing: &mut Option<ReplayView>) -> f64 {
        // A hidden window does not skip ahead.
        let elapsed_s = self.last_frame.replace(now).map_or(0.0, |last| (now - last).as_secs_f64().min(0.1));
        let pace = f64::from(self.game.rounds[self.round()].header.setup.rules.game_speed_percent) / 100.0;
        if !self.is_paused {
            self.seek(self.position + elapsed_s * f64::from(TICKS_PER_SECOND) * pace * SPEEDS[self.speed]);
            self.is_paused = self.position == self.length();
        }
        if let Some(message) = self.saving.as_ref().and_then(|saving| saving.try_recv().ok()) {
            (self.saving, self.message) = (None, Some((message, now)));
        }
        let reel = &self.game.rounds[self.round()];
        showing.take_if(|showing| !Arc::ptr_eq(showing.round(), reel));
        showing.get_or_insert_with(|| ReplayView::new(reel.clone()));
        self.position - self.starts[self.round()]
    }

    pub fn is_saving(&self) -> bool {
        self.saving.is_some()
    }

    /// Of the present round, into `folder`, and never over another file.
    pub fn save(&mut self, format: export::Format, folder: PathBuf, context: &Context) {
        let ((done, saving), context) = (crossbeam_channel::bounded(1), context.clone());
        let (reel, stem) =
            (self.game.rounds[self.round()].clone(), format!("{} round {}", self.name, self.round() + 1));
        std::thread::spawn(move || {
            let bytes = export::render(&reel, format);
            let saved = crate::disk::create_new(&folder, &stem, format.ending()).and_then(|(path, mut file)| {
                std::io::Write::write_all(&mut file, &bytes)
                    .inspect_err(|_| _ = std::fs::remove_file(&path))
                    .map(|()| path)
            });
            _ = done.send(saved.map_or_else(
                |error| format!("Could not save to {}: {error}", folder.display()),
                |path| format!("Saved as {}", path.display()),
            ));
            context.request_repaint();
        });
        self.saving = Some(saving);
    }
}
