//! The passing signs of events on a map: sparks, dust, words and sounds.

use crate::app::field::marks::{self, BURST_S, WORDS_S, Words};
use crate::app::field::{Frame, Lens};
use crate::app::sound::Cue;
use egui::{Color32, Painter, Pos2};
use std::collections::VecDeque;
use std::time::Instant;

const PUFF_S: f32 = 0.5;
const PUFFS_MAX: usize = 400;
const EFFECTS_MAX: usize = 48;

#[derive(Default)]
pub struct Effect {
    pub at: Pos2,
    pub colour: Color32,
    /// How far its sparks fly, in px of the map, or 0 for none.
    pub burst_px: f32,
    pub words: Option<String>,
    pub cue: Option<Cue>,
}

#[derive(Default)]
pub struct Effects {
    /// With a seed for their sparks.
    shown: VecDeque<(Effect, Instant, u64)>,
    puffs: VecDeque<(Pos2, Color32, Instant)>,
}

impl Effects {
    /// What happens out of view is neither seen nor heard.
    pub fn add(&mut self, frame: &Frame, lens: Lens, effect: Effect) {
        if lens.rect.expand(60.0).contains(lens.at(effect.at)) {
            effect.cue.inspect(|&cue| frame.speaker.play(cue, lens.pan(effect.at)));
            self.shown.push_back((effect, frame.now, rand::random()));
        }
    }

    pub fn puff(&mut self, frame: &Frame, at: Pos2, colour: Color32) {
        self.puffs.extend(frame.is_lively().then_some((at, colour, frame.now)));
    }

    pub fn is_busy(&self) -> bool {
        !self.shown.is_empty() || !self.puffs.is_empty()
    }

    /// They lie under the worms.
    pub fn paint_puffs(&mut self, frame: &Frame, painter: &Painter, lens: Lens) {
        self.puffs.drain(..self.puffs.len().saturating_sub(PUFFS_MAX));
        self.puffs.retain(|&(at, colour, since)| {
            let part = (frame.now - since).as_secs_f32() / PUFF_S;
            painter.circle_filled(
                lens.at(at),
                (4.0 + 9.0 * part) * lens.scale,
                colour.gamma_multiply(0.3 * (1.0 - part).max(0.0)),
            );
            part < 1.0
        });
    }

    pub fn paint(&mut self, frame: &Frame, painter: &Painter, lens: Lens) {
        let age_s = |since: Instant| (frame.now - since).as_secs_f32();
        self.shown.retain(|(effect, since, _)| age_s(*since) < if effect.words.is_some() { WORDS_S } else { BURST_S });
        self.shown.drain(..self.shown.len().saturating_sub(EFFECTS_MAX));
        let mut floating = Words::default();
        for &(Effect { at, colour, burst_px, ref words, .. }, since, seed) in &self.shown {
            if frame.is_lively() && burst_px > 0.0 && age_s(since) < BURST_S {
                marks::burst(
                    painter,
                    lens.at(at),
                    burst_px * lens.scale.max(0.5),
                    colour,
                    age_s(since) / BURST_S,
                    Some(seed),
                );
            }
            if let Some(words) = words.as_ref().filter(|_| lens.rect.expand(150.0).contains(lens.at(at))) {
                floating.float(painter, lens.at(at), words, colour, age_s(since) / WORDS_S, frame.is_lively());
            }
        }
    }
}
