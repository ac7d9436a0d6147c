//! Sound effects. With no device the game is silent.

#[cfg(target_os = "linux")]
mod pulse;
mod synth;

use crate::render::SoundCue;

use super::crash_report::catch_harmless_panic;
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

/// An open device costs CPU even in silence. This outlasts most lulls in a round.
const CLOSE_AFTER: Duration = Duration::from_secs(8);
/// Many crashes in one tick are one bang, not a louder one.
const SAME_CUE_APART: Duration = Duration::from_millis(50);

struct Order {
    cue: SoundCue,
    amplitude: f32,
    pan: f32,
}

/// The default is silent.
#[derive(Default)]
pub struct Speaker {
    orders: Option<Sender<Order>>,
    /// From 0 to 1, as the ear hears it.
    pub volume: f32,
}

impl Speaker {
    /// The device is opened by the first sound, on a thread of its own.
    pub fn connect(&mut self) {
        let (orders, inbox) = crossbeam_channel::bounded(32);
        std::thread::spawn(move || {
            let mut sounds = Sounds::default();
            serve(&inbox, |first| catch_harmless_panic(|| play_until_lull(first, &inbox, &mut sounds)).flatten());
        });
        self.orders = Some(orders);
    }

    /// `pan` runs from -1 on the left to 1 on the right.
    pub fn play(&self, cue: SoundCue, pan: f32) {
        if let Some(orders) = self.orders.as_ref().filter(|_| self.volume > 0.0) {
            _ = orders.try_send(Order { cue, amplitude: self.volume.powi(2), pan });
        }
    }
}

/// Calls `use_device` whenever there is an order and no open device. It returns an order that it left unplayed.
///
/// The choice of thread matters to cpal on Windows. After a switch of devices, opening can fail for good on a thread
/// that has opened one before, so each reopening gets a new thread. But cpal keeps a COM object from the first opening
/// and crashes if the thread that made it has ended, so the first opening stays on this thread.
fn serve(inbox: &Receiver<Order>, mut use_device: impl FnMut(Order) -> Option<Order> + Send) {
    let Ok(first) = inbox.recv() else { return };
    let mut unplayed = use_device(first);
    while let Some(order) = unplayed.or_else(|| inbox.recv().ok()) {
        unplayed = std::thread::scope(|scope| scope.spawn(|| use_device(order)).join()).unwrap_or(None);
    }
}

/// Opens the device and plays orders until there is a lull. If the device fails, returns the order that was next.
fn play_until_lull(first: Order, inbox: &Receiver<Order>, sounds: &mut Sounds) -> Option<Order> {
    let mut output = Output::open();
    let mut order = first;
    loop {
        if let Some(sound) = sounds.prepare(&order) {
            output.play(sound);
        }
        order = inbox.recv_timeout(CLOSE_AFTER).ok()?;
        if output.has_failed() {
            return Some(order);
        }
    }
}

/// The cues that have been rendered so far, and when each was last played.
#[derive(Default)]
struct Sounds {
    rendered: BTreeMap<SoundCue, StaticSoundData>,
    last_played: BTreeMap<SoundCue, Instant>,
}

impl Sounds {
    /// Returns the sound to play for an order, or `None` if the same cue has only just been played.
    fn prepare(&mut self, order: &Order) -> Option<StaticSoundData> {
        if self.last_played.get(&order.cue).is_some_and(|last| last.elapsed() <= SAME_CUE_APART) {
            return None;
        }
        let sound = self.rendered.entry(order.cue).or_insert_with(|| order.cue.synthesise());
        self.last_played.insert(order.cue, Instant::now());
        Some(sound.volume(Decibels(20.0 * order.amplitude.log10())).panning(Panning(order.pan * 0.6)))
    }
}

/// kira does not say when its device has gone, but a sound then never ends.
struct Output {
    device: Option<AudioManager<Backend>>,
    /// A sound, if it began at all, and when it must have ended.
    probe: Option<(Option<StaticSoundHandle>, Instant)>,
}

impl Output {
    fn open() -> Output {
        let device = AudioManager::new(AudioManagerSettings::default());
        Output { device: device.inspect_err(|error| log::debug!("No sound: {error}")).ok(), probe: None }
    }

    fn play(&mut self, sound: StaticSoundData) {
        let ended_by = Instant::now() + sound.duration() + Duration::from_secs(2);
        let playing = self.device.as_mut().and_then(|device| device.play(sound).ok());
        self.probe.get_or_insert((playing, ended_by));
    }

    fn has_failed(&mut self) -> bool {
        let probe = self.probe.take_if(|(_, ended_by)| *ended_by < Instant::now());
        probe.is_some_and(|(sound, _)| sound.is_none_or(|sound| sound.state() != PlaybackState::Stopped))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::thread;

    #[test]
    fn the_device_is_first_opened_on_the_lasting_thread_and_then_on_a_new_one_each_time() {
        let (orders, inbox) = crossbeam_channel::unbounded();
        for pan in [-1.0, 1.0] {
            orders.send(Order { cue: SoundCue::Crash, amplitude: 1.0, pan }).unwrap();
        }
        drop(orders);

        let mut threads = Vec::new();
        let mut pans = Vec::new();
        serve(&inbox, |order| {
            threads.push(thread::current().id());
            pans.push(order.pan);
            let device_fails = threads.len() <= 2;
            device_fails.then_some(order)
        });

        assert_eq!(pans, [-1.0, -1.0, -1.0, 1.0], "an order that meets a failed device goes to the next one");
        assert_eq!(threads[0], thread::current().id());
        for (index, thread) in threads.iter().enumerate() {
            assert!(!threads[..index].contains(thread), "opening {index} used an old thread");
        }
    }
}
