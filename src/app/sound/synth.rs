//! Every sound, as a few enveloped tones and bursts of noise.

use crate::render::SoundCue;
use kira::Frame;
use kira::sound::static_sound::StaticSoundData;
use rand::{RngExt, SeedableRng};
use std::f32::consts::TAU;

pub const SAMPLE_RATE: u32 = 48_000;
const ATTACK_S: f32 = 0.003;

#[derive(Clone, Copy)]
enum Timbre {
    /// A sine with a few quickly fading overtones, like a mallet on wood.
    Mallet,
    /// Odd harmonics.
    Reed,
    /// Noise, low-passed at the pitch.
    Noise,
}

/// One tone or burst of noise within a sound.
struct Voice {
    timbre: Timbre,
    start_s: f32,
    length_s: f32,
    /// The pitch glides from this MIDI note to `last_note`.
    first_note: f32,
    last_note: f32,
    level: f32,
}

impl Voice {
    /// Adds this voice to `samples`, which grow as needed.
    fn mix_into(&self, samples: &mut Vec<f32>, noise: &mut rand_pcg::Pcg32) {
        let start = sample_count(self.start_s);
        let length = sample_count(self.length_s);
        samples.resize(samples.len().max(start + length), 0.0);
        let mut phase = 0.0f32;
        let mut filtered_noise = 0.0f32;
        for (index, sample) in samples[start..start + length].iter_mut().enumerate() {
            let progress = index as f32 / length as f32;
            let note = self.first_note + (self.last_note - self.first_note) * progress;
            let radians_per_sample = TAU * frequency_hz(note) / SAMPLE_RATE as f32;
            phase = (phase + radians_per_sample) % TAU;
            let wave = match self.timbre {
                Timbre::Mallet => {
                    let overtones = 0.3 * (2.0 * phase).sin() + 0.15 * (4.0 * phase).sin();
                    phase.sin() + (1.0 - progress).powi(6) * overtones
                }
                Timbre::Reed => phase.sin() + (3.0 * phase).sin() / 3.0 + (5.0 * phase).sin() / 6.0,
                Timbre::Noise => {
                    let smoothing = 1.0 - (-radians_per_sample).exp();
                    filtered_noise += (noise.random_range(-1.0..1.0) - filtered_noise) * smoothing;
                    filtered_noise
                }
            };
            // The sound rises from silence and decays to silence, so neither end clicks.
            let attack = (index as f32 / sample_count(ATTACK_S) as f32).min(1.0);
            let decay = (1.0 - progress).powf(2.5);
            *sample += wave * self.level * attack * decay;
        }
    }
}

fn sample_count(seconds: f32) -> usize {
    (seconds * SAMPLE_RATE as f32) as usize
}

/// MIDI note 69 is 440 Hz, and 12 notes double the frequency.
fn frequency_hz(note: f32) -> f32 {
    440.0 * ((note - 69.0) / 12.0).exp2()
}

/// A short way to write a [`Voice`] in the table of sounds.
fn voice(timbre: Timbre, start_s: f32, length_s: f32, (first_note, last_note): (f32, f32), level: f32) -> Voice {
    Voice { timbre, start_s, length_s, first_note, last_note, level }
}

/// Mallet notes, one after another.
fn tune(notes: &[f32], apart_s: f32, length_s: f32, level: f32) -> Vec<Voice> {
    let starts_s = (0..).map(|index| index as f32 * apart_s);
    notes
        .iter()
        .zip(starts_s)
        .map(|(&note, start_s)| voice(Timbre::Mallet, start_s, length_s, (note, note), level))
        .collect()
}

impl SoundCue {
    fn voices(self) -> Vec<Voice> {
        use Timbre::*;
        match self {
            SoundCue::Count => tune(&[72.0], 0.0, 0.2, 0.4),
            SoundCue::Go => tune(&[79.0, 84.0, 72.0], 0.0, 0.55, 0.2),
            SoundCue::Crash => {
                vec![voice(Noise, 0.0, 0.25, (112.0, 70.0), 0.45), voice(Mallet, 0.0, 0.2, (57.0, 36.0), 0.3)]
            }
            SoundCue::OwnCrash => vec![
                voice(Noise, 0.0, 0.5, (118.0, 55.0), 0.55),
                voice(Mallet, 0.0, 0.4, (50.0, 26.0), 0.35),
                voice(Reed, 0.08, 0.5, (67.0, 48.0), 0.12),
            ],
            SoundCue::PowerUp => tune(&[79.0, 84.0, 88.0, 91.0], 0.04, 0.16, 0.24),
            SoundCue::Curse => {
                vec![voice(Reed, 0.0, 0.16, (63.0, 61.0), 0.25), voice(Reed, 0.13, 0.3, (57.0, 52.0), 0.25)]
            }
            SoundCue::Sweep => {
                vec![voice(Noise, 0.0, 0.5, (75.0, 125.0), 0.5), voice(Mallet, 0.0, 0.4, (67.0, 91.0), 0.18)]
            }
            SoundCue::Alarm => (0..3).map(|nth| voice(Reed, nth as f32 * 0.28, 0.26, (64.0, 70.0), 0.25)).collect(),
            SoundCue::RoundWon => tune(&[72.0, 76.0, 79.0, 84.0], 0.09, 0.45, 0.27),
            SoundCue::RoundOver => tune(&[67.0, 64.0], 0.14, 0.4, 0.25),
            SoundCue::Fanfare => {
                let chord = [60.0, 67.0, 76.0, 84.0].map(|note| voice(Reed, 0.66, 1.3, (note, note), 0.1));
                tune(&[67.0, 72.0, 76.0, 79.0, 76.0, 79.0, 84.0], 0.11, 0.35, 0.25).into_iter().chain(chord).collect()
            }
            SoundCue::Shot => {
                vec![voice(Reed, 0.0, 0.16, (93.0, 62.0), 0.2), voice(Noise, 0.0, 0.05, (120.0, 100.0), 0.2)]
            }
            SoundCue::Hit => tune(&[88.0, 95.0], 0.05, 0.14, 0.25),
            SoundCue::Bump => vec![voice(Mallet, 0.0, 0.13, (52.0, 41.0), 0.4)],
            SoundCue::Scrape => vec![voice(Noise, 0.0, 0.14, (122.0, 108.0), 0.22)],
            SoundCue::Splat => {
                vec![voice(Mallet, 0.0, 0.09, (48.0, 64.0), 0.3), voice(Noise, 0.03, 0.16, (92.0, 70.0), 0.4)]
            }
            SoundCue::Skid => {
                vec![voice(Reed, 0.0, 0.45, (90.0, 83.0), 0.1), voice(Reed, 0.0, 0.45, (91.0, 85.0), 0.08)]
            }
            SoundCue::Sting => vec![voice(Reed, 0.0, 0.06, (98.0, 80.0), 0.15)],
            SoundCue::Boom => {
                vec![voice(Noise, 0.0, 0.22, (116.0, 78.0), 0.5), voice(Mallet, 0.0, 0.12, (55.0, 38.0), 0.25)]
            }
            SoundCue::Zap => {
                vec![voice(Reed, 0.0, 0.35, (108.0, 55.0), 0.18), voice(Mallet, 0.0, 0.3, (96.0, 94.0), 0.12)]
            }
            SoundCue::Crunch => {
                (0..3).map(|nth| voice(Noise, nth as f32 * 0.045, 0.1, (104.0 - 6.0 * nth as f32, 78.0), 0.5)).collect()
            }
            SoundCue::Chime => tune(&[76.0, 81.0], 0.12, 0.35, 0.3),
            SoundCue::Message => tune(&[86.0], 0.0, 0.1, 0.18),
        }
    }

    pub fn synthesise(self) -> StaticSoundData {
        let mut samples = Vec::new();
        let mut noise = rand_pcg::Pcg32::seed_from_u64(0);
        for voice in self.voices() {
            voice.mix_into(&mut samples, &mut noise);
        }
        StaticSoundData {
            sample_rate: SAMPLE_RATE,
            frames: samples.into_iter().map(Frame::from_mono).collect(),
            settings: Default::default(),
            slice: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::SoundCue::*;

    #[test]
    fn every_sound_is_audible_and_neither_clips_nor_clicks() {
        for cue in [
            Count, Go, Crash, OwnCrash, PowerUp, Curse, Sweep, Alarm, RoundWon, RoundOver, Fanfare, Chime, Message,
            Shot, Hit, Bump, Scrape, Splat, Skid, Sting, Boom, Zap, Crunch,
        ] {
            let frames = cue.synthesise().frames;
            let peak = frames.iter().map(|frame| frame.left.abs()).fold(0.0, f32::max);
            assert!((0.1..0.9).contains(&peak), "{cue:?} peaks at {peak}");
            assert!(frames[0].left.abs() < 0.001 && frames[frames.len() - 1].left.abs() < 0.001, "{cue:?}");
        }
    }
}
