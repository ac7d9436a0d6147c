//! Sound effects. With no device the game is silent.

#[cfg(target_os = "linux")]
mod pulse;
mod synth;

pub use synth::Cue;

use crossbeam_channel::RecvTimeoutError;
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
    let (mut sounds, mut output) = (BTreeMap::new(), None::<Output>);
    loop {
        let Order { cue, amplitude, pan } =
            match inbox.recv_timeout(if output.is_some() { CLOSE_AFTER } else { Duration::MAX }) {
                Ok(order) => order,
                Err(RecvTimeoutError::Timeout) => {
                    output = None;
                    continue;
                }
                Err(RecvTimeoutError::Disconnected) => return,
            };
        let (sound, last_played) = sounds.entry(cue).or_insert_with(|| (cue.render(), None::<Instant>));
        if last_played.is_none_or(|last| last.elapsed() > SAME_CUE_APART) {
            *last_played = Some(Instant::now());
            output.take_if(|output| output.has_failed());
            let sound = sound.volume(Decibels(20.0 * amplitude.log10())).panning(Panning(pan * 0.6));
            output.get_or_insert_with(Output::open).play(sound);
        }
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
