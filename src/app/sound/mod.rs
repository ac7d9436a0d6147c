//! Sound effects. With no device the game is silent.

#[cfg(target_os = "linux")]
mod pulse;
mod synth;

use super::crash_report::catch_harmless_panic;
use crate::render::SoundCue;
use crossbeam_channel::{Receiver, Sender};
use kira::sound::PlaybackState;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, Panning};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

#[cfg(target_os = "linux")]
type Backend = pulse::Pulse;
#[cfg(not(target_os = "linux"))]
type Backend = kira::DefaultBackend;

/// An open device costs CPU even in silence. This is longer than most silences in a round.
const CLOSE_AFTER_SILENCE: Duration = Duration::from_secs(8);
/// The same cue plays only once in this time, so that many crashes in one tick are no louder than one.
const SAME_CUE_GAP_MIN: Duration = Duration::from_millis(50);

/// A sound should have ended this long after its duration. If it has not, the device has failed.
const END_LATE_MAX: Duration = Duration::from_secs(2);

struct SoundRequest {
    cue: SoundCue,
    amplitude: f32,
    pan: f32,
}

/// Sends sounds to the sound thread. It is silent until [`Speaker::connect`] is called.
#[derive(Default)]
pub struct Speaker {
    requests: Option<Sender<SoundRequest>>,
    /// The loudness from 0 to 1. Its square is the amplitude.
    pub volume: f32,
}

impl Speaker {
    /// The device is opened by the first sound, on a thread of its own.
    pub fn connect(&mut self) {
        let (requests, inbox) = crossbeam_channel::bounded(32);
        std::thread::spawn(move || {
            let mut sounds = SoundCache::default();
            serve_requests(&inbox, |first| {
                let unplayed = catch_harmless_panic(|| play_until_idle(first, &inbox, &mut sounds));
                unplayed.flatten()
            });
        });
        self.requests = Some(requests);
    }

    /// `pan` runs from -1 on the left to 1 on the right.
    pub fn play(&self, cue: SoundCue, pan: f32) {
        if let Some(requests) = self.requests.as_ref().filter(|_| self.volume > 0.0) {
            _ = requests.try_send(SoundRequest { cue, amplitude: self.volume.powi(2), pan });
        }
    }
}

/// Calls `use_device` whenever there is a request and no open device. It returns a request that it left unplayed.
///
/// The choice of thread matters to cpal on Windows. After a switch of devices, opening can fail for good on a thread
/// that has opened one before, so each reopening gets a new thread. But cpal keeps a COM object from the first opening
/// and crashes if the thread that made it has ended, so the first opening stays on this thread.
fn serve_requests(
    inbox: &Receiver<SoundRequest>,
    mut use_device: impl FnMut(SoundRequest) -> Option<SoundRequest> + Send,
) {
    let Ok(first) = inbox.recv() else { return };
    let mut unplayed = use_device(first);
    while let Some(request) = unplayed.or_else(|| inbox.recv().ok()) {
        unplayed = std::thread::scope(|scope| scope.spawn(|| use_device(request)).join()).unwrap_or(None);
    }
}

/// Opens the device and plays requests until they pause. If the device fails, returns the next request.
fn play_until_idle(
    first: SoundRequest,
    inbox: &Receiver<SoundRequest>,
    sounds: &mut SoundCache,
) -> Option<SoundRequest> {
    let mut output = OutputDevice::open();
    let mut request = first;
    loop {
        if let Some(sound) = sounds.prepare(&request) {
            output.play(sound);
        }
        request = inbox.recv_timeout(CLOSE_AFTER_SILENCE).ok()?;
        if output.has_failed() {
            return Some(request);
        }
    }
}

/// The cues that have been rendered so far, and when each was last played.
#[derive(Default)]
struct SoundCache {
    synthesised: BTreeMap<SoundCue, StaticSoundData>,
    last_played: BTreeMap<SoundCue, Instant>,
}

impl SoundCache {
    /// Returns the sound to play for a request, or `None` if the same cue has only just been played.
    fn prepare(&mut self, request: &SoundRequest) -> Option<StaticSoundData> {
        if self.last_played.get(&request.cue).is_some_and(|last| last.elapsed() <= SAME_CUE_GAP_MIN) {
            return None;
        }
        let sound = self.synthesised.entry(request.cue).or_insert_with(|| request.cue.synthesise());
        self.last_played.insert(request.cue, Instant::now());
        Some(sound.volume(Decibels(20.0 * request.amplitude.log10())).panning(Panning(request.pan * 0.6)))
    }
}

/// The open sound device. kira does not report a lost device, so this watches whether a sound ends in time.
struct OutputDevice {
    /// None if no device could be opened.
    manager: Option<AudioManager<Backend>>,
    watched: Option<WatchedSound>,
}

struct WatchedSound {
    /// None if the sound never began.
    handle: Option<StaticSoundHandle>,
    must_end_by: Instant,
}

impl OutputDevice {
    fn open() -> OutputDevice {
        let manager = AudioManager::new(AudioManagerSettings::default());
        if let Err(error) = &manager {
            log::debug!("No sound: {error}");
        }
        OutputDevice { manager: manager.ok(), watched: None }
    }

    fn play(&mut self, sound: StaticSoundData) {
        let must_end_by = Instant::now() + sound.duration() + END_LATE_MAX;
        let handle = self.manager.as_mut().and_then(|manager| manager.play(sound).ok());
        if self.watched.is_none() {
            self.watched = Some(WatchedSound { handle, must_end_by });
        }
    }

    fn has_failed(&mut self) -> bool {
        let Some(overdue) = self.watched.take_if(|sound| sound.must_end_by < Instant::now()) else { return false };
        overdue.handle.is_none_or(|handle| handle.state() != PlaybackState::Stopped)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::thread;

    #[test]
    fn the_device_is_first_opened_on_the_lasting_thread_and_then_on_a_new_one_each_time() {
        let (requests, inbox) = crossbeam_channel::unbounded();
        for pan in [-1.0, 1.0] {
            requests.send(SoundRequest { cue: SoundCue::Crash, amplitude: 1.0, pan }).unwrap();
        }
        drop(requests);

        let mut threads = Vec::new();
        let mut pans = Vec::new();
        serve_requests(&inbox, |request| {
            threads.push(thread::current().id());
            pans.push(request.pan);
            let device_fails = threads.len() <= 2;
            device_fails.then_some(request)
        });

        assert_eq!(pans, [-1.0, -1.0, -1.0, 1.0], "a request that meets a failed device goes to the next one");
        assert_eq!(threads[0], thread::current().id());
        for (index, thread) in threads.iter().enumerate() {
            assert!(!threads[..index].contains(thread), "opening {index} used an old thread");
        }
    }
}
