//! The passing signs of events on a map: sparks, dust, labels and sounds.

use super::draw_list::Decal;
use crate::render::frame::{FrameContext, Pane, SoundCue, Viewport};
use crate::render::paint::{Burst, FloatingLabels};
use egui::{Color32, Painter, Pos2};
use std::collections::VecDeque;
use std::time::Instant;

const PUFF_S: f32 = 0.5;
const PUFFS_MAX: usize = 400;
const EFFECTS_MAX: usize = 48;

/// What one event looks and sounds like.
pub struct EventEffect {
    position: Pos2,
    colour: Color32,
    /// How far its sparks fly, in px of the field.
    burst_px: Option<f32>,
    label: Option<String>,
    sound: Option<SoundCue>,
}

impl EventEffect {
    /// An effect that is neither seen nor heard until the methods below add to it.
    pub fn new(position: Pos2, colour: Color32) -> EventEffect {
        EventEffect { position, colour, burst_px: None, label: None, sound: None }
    }

    pub fn with_colour(self, colour: Color32) -> EventEffect {
        EventEffect { colour, ..self }
    }

    pub fn with_burst(self, reach_px: f32) -> EventEffect {
        EventEffect { burst_px: Some(reach_px), ..self }
    }

    pub fn with_label(self, label: impl Into<String>) -> EventEffect {
        EventEffect { label: Some(label.into()), ..self }
    }

    pub fn with_sound(self, sound: SoundCue) -> EventEffect {
        EventEffect { sound: Some(sound), ..self }
    }

    fn duration_s(&self) -> f32 {
        match &self.label {
            // A shorter label is a number, which is read at a glance.
            Some(label) if label.len() > 3 => FloatingLabels::DURATION_S,
            _ => Burst::DURATION_S,
        }
    }
}

struct RunningEffect {
    effect: EventEffect,
    began: Instant,
    spark_seed: u64,
}

/// A cloud of dust behind a worm.
struct DustPuff {
    position: Pos2,
    colour: Color32,
    began: Instant,
}

/// The effects that are showing, oldest first.
#[derive(Default)]
pub struct DrivingEffects {
    running: VecDeque<RunningEffect>,
    puffs: VecDeque<DustPuff>,
}

impl DrivingEffects {
    /// Plays the effect's sound, and starts to show it. What is out of every pane's range is neither seen nor heard.
    pub fn start(&mut self, frame: &FrameContext, panes: &[Pane], effect: EventEffect) {
        let Some(pane) = panes.iter().find(|pane| pane.viewport.is_in_range(effect.position)) else { return };
        if let Some(sound) = effect.sound {
            (frame.play_sound)(sound, pane.viewport.pan(effect.position));
        }
        if effect.burst_px.is_some() || effect.label.is_some() {
            self.running.push_back(RunningEffect { effect, began: frame.now, spark_seed: rand::random() });
        }
    }

    pub fn start_puff(&mut self, frame: &FrameContext, position: Pos2, colour: Color32) {
        if frame.is_animated() {
            self.puffs.push_back(DustPuff { position, colour, began: frame.now });
        }
    }

    pub fn is_animating(&self) -> bool {
        !self.running.is_empty() || !self.puffs.is_empty()
    }

    /// Drops the puffs that have faded, and adds the others to `decals`.
    pub fn add_puffs(&mut self, frame: &FrameContext, decals: &mut Vec<Decal>) {
        let progress = |puff: &DustPuff| frame.seconds_since(puff.began) / PUFF_S;
        self.puffs.drain(..self.puffs.len().saturating_sub(PUFFS_MAX));
        self.puffs.retain(|puff| progress(puff) < 1.0);
        decals.extend(self.puffs.iter().map(|puff| Decal::Disc {
            centre: puff.position,
            radius: 4.0 + 9.0 * progress(puff),
            colour: puff.colour.gamma_multiply(0.3 * (1.0 - progress(puff))),
        }));
    }

    /// Drops the bursts and labels that have ended, and paints the others.
    pub fn paint(&mut self, frame: &FrameContext, painter: &Painter, viewport: Viewport) {
        self.running.retain(|running| frame.seconds_since(running.began) < running.effect.duration_s());
        self.running.drain(..self.running.len().saturating_sub(EFFECTS_MAX));
        let mut labels = FloatingLabels::new(painter, frame.is_animated());
        for RunningEffect { effect, began, spark_seed } in &self.running {
            let Some((centre, scale)) = viewport.project(effect.position) else { continue };
            let age_s = frame.seconds_since(*began);
            if let Some(burst_px) = effect.burst_px
                && frame.is_animated()
                && age_s < Burst::DURATION_S
            {
                let reach = burst_px * scale.clamp(0.3, 2.5);
                Burst { centre, reach, colour: effect.colour, spark_seed: Some(*spark_seed) }.paint(painter, age_s);
            }
            if let Some(label) = &effect.label {
                labels.paint(centre, label, effect.colour, age_s / effect.duration_s());
            }
        }
    }
}
