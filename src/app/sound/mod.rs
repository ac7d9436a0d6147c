//! Sound effects. With no device the game is silent.

#[cfg(target_os = "linux")]
mod pulse;
mod synth;

pub use synth::Cue;

use crossbeam_channel::{Receiver, Sender};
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
    cue: Cue,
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
        std::thread::spawn(move || serve(&inbox));
        self.orders = Some(orders);
    }

    /// `pan` runs from -1 on the left to 1 on the right.
    pub fn play(&self, cue: Cue, pan: f32) {
        if let Some(orders) = self.orders.as_ref().filter(|_| self.volume > 0.0) {
            _ = orders.try_send(Order { cue, amplitude: self.volume.powi(2), pan });
        }
    }
}

fn serve(inbox: &Receiver<Order>) {
    let mut sounds = BTreeMap::new();
    while let Ok(first) = inbox.recv() {
        let mut device = AudioManager::<Backend>::new(AudioManagerSettings::default())
            .inspect_err(|error| log::debug!("No sound: {error}"));
        let mut next = Ok(first);
        while let Ok(Order { cue, amplitude, pan }) = next {
            let (sound, last_played) = sounds.entry(cue).or_insert_with(|| (cue.render(), None::<Instant>));
            if let Some(device) =
                device.as_mut().ok().filter(|_| last_played.is_none_or(|last| last.elapsed() > SAME_CUE_APART))
            {
                *last_played = Some(Instant::now());
                _ = device.play(sound.volume(Decibels(20.0 * amplitude.log10())).panning(Panning(pan * 0.6)));
            }
            next = inbox.recv_timeout(CLOSE_AFTER);
        }
    }
}
