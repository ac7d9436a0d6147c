//! The passing signs of events on a map: sparks, dust, words and sounds.

use super::Decal;
use crate::render::SoundCue;
use crate::render::marks::{self, BURST_S, WORDS_S, Words};
use crate::render::{FrameContext, Pane, Viewport};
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
    pub cue: Option<SoundCue>,
}

#[derive(Default)]
pub struct Effects {
    /// With a seed for their sparks.
    shown: VecDeque<(Effect, Instant, u64)>,
    puffs: VecDeque<(Pos2, Color32, Instant)>,
}

/// A number is read at a glance.
fn effect_s(words: &str) -> f32 {
    if words.len() <= 3 { BURST_S } else { WORDS_S }
}

impl Effects {
    /// What happens out of view is neither seen nor heard.
    pub fn add(&mut self, frame: &FrameContext, panes: &[Pane], effect: Effect) {
        let Some(pane) = panes.iter().find(|pane| pane.lens.hears(effect.at)) else { return };
        effect.cue.inspect(|&cue| (frame.play_sound)(cue, pane.lens.pan(effect.at)));
        if effect.burst_px > 0.0 || effect.words.is_some() {
            self.shown.push_back((effect, frame.now, rand::random()));
        }
    }

    pub fn puff(&mut self, frame: &FrameContext, at: Pos2, colour: Color32) {
        self.puffs.extend(frame.is_lively().then_some((at, colour, frame.now)));
    }

    pub fn is_busy(&self) -> bool {
        !self.shown.is_empty() || !self.puffs.is_empty()
    }

    pub fn puffs(&mut self, now: Instant) -> impl Iterator<Item = Decal> {
        let part = move |since: Instant| (now - since).as_secs_f32() / PUFF_S;
        self.puffs.drain(..self.puffs.len().saturating_sub(PUFFS_MAX));
        self.puffs.retain(|&(.., since)| part(since) < 1.0);
        self.puffs.iter().map(move |&(at, colour, since)| {
            Decal::Disc(at, 4.0 + 9.0 * part(since), colour.gamma_multiply(0.3 * (1.0 - part(since))))
        })
    }

    pub fn paint(&mut self, frame: &FrameContext, painter: &Painter, lens: Viewport) {
        let age_s = |since: Instant| (frame.now - since).as_secs_f32();
        self.shown.retain(|(effect, since, _)| age_s(*since) < effect.words.as_deref().map_or(BURST_S, effect_s));
        self.shown.drain(..self.shown.len().saturating_sub(EFFECTS_MAX));
        let mut floating = Words::default();
        for &(Effect { at, colour, burst_px, ref words, .. }, since, seed) in &self.shown {
            let Some((at, scale)) = lens.see(at) else { continue };
            if frame.is_lively() && burst_px > 0.0 && age_s(since) < BURST_S {
                marks::burst(painter, at, burst_px * scale.clamp(0.3, 2.5), colour, age_s(since) / BURST_S, Some(seed));
            }
            if let Some(words) = words {
                floating.float(painter, at, words, colour, age_s(since) / effect_s(words), frame.is_lively());
            }
        }
    }
}
