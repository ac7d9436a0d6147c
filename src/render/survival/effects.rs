//! What confirmed events look and sound like: bursts, floating words, and the marks of crashes.

use crate::engine::Outcome;
use crate::engine::geometry::Point;
use crate::engine::survival::{Event, PowerUp, Target};
use crate::render::FrameContext;
use crate::render::SoundCue;
use crate::render::marks::{BURST_S, WORDS_S, Words, burst};
use crate::render::{FrameState, Viewport, sprites};
use crate::ui::theme;
use egui::{Painter, Stroke};
use std::time::Instant;

/// More at once would hide the field. The newest, and your own, are shown.
const WORDS_MAX: usize = 3;
/// With more worms, what does not concern you is left to the log.
const CROWD: usize = 12;

#[derive(Default)]
pub struct Effects {
    /// With when each was first shown, unless it happened before we came.
    events: Vec<(Event, Option<Instant>)>,
    sounded: usize,
    has_ended: bool,
}

impl Effects {
    /// The first `missed` of the `events` happened before we came.
    pub fn gather(&mut self, now: Instant, events: &[Event], missed: usize) {
        self.events.extend(
            events
                .iter()
                .enumerate()
                .skip(self.events.len())
                .map(|(index, &event)| (event, (index >= missed).then_some(now))),
        );
    }

    pub fn sound(&mut self, play_sound: &dyn Fn(SoundCue, f32), lens: Viewport, sight: &FrameState) {
        let pan = |at: Point| lens.pan(at.to_f32());
        for &(event, shown) in &self.events[std::mem::replace(&mut self.sounded, self.events.len())..] {
            match event {
                _ if shown.is_none() => {}
                Event::Blasted { at, .. } => play_sound(SoundCue::Boom, pan(at)),
                Event::Crashed { worm, at, .. } => play_sound(
                    if sight.slot_of(worm).is_some() { SoundCue::OwnCrash } else { SoundCue::Crash },
                    pan(at),
                ),
                Event::Took { worm, drop } => play_sound(
                    match drop.power_up.info().target {
                        Target::All => SoundCue::Sweep,
                        Target::Others if sight.slot_of(worm).is_none() => SoundCue::Curse,
                        _ => SoundCue::PowerUp,
                    },
                    pan(drop.at),
                ),
            }
        }

        if sight.outcome.is_some() && !std::mem::replace(&mut self.has_ended, true) {
            let is_ours = sight
                .own
                .iter()
                .any(|&(_, worm)| sight.outcome == Some(Outcome::Won(sight.header.setup.sides[worm.index()])));
            play_sound(if is_ours { SoundCue::RoundWon } else { SoundCue::RoundOver }, 0.0);
        }
    }

    pub fn is_busy(&self, now: Instant) -> bool {
        self.events.last().and_then(|&(_, shown)| shown).is_some_and(|shown| (now - shown).as_secs_f32() < WORDS_S)
    }

    pub fn draw(&self, frame: &FrameContext, painter: &Painter, lens: Viewport, sight: &FrameState) {
        let (now, is_lively) = (frame.now, frame.is_lively());
        let mut words = Words::default();
        for (index, &(event, shown)) in self.events.iter().enumerate().rev() {
            let age_s = shown.map_or(f32::MAX, |shown| (now - shown).as_secs_f32());
            let (worm, at, colour) = match event {
                Event::Crashed { worm, at, .. } | Event::Blasted { worm, at, .. } => {
                    (worm, at, sight.looks[worm.index()].colour)
                }
                Event::Took { worm, drop } => (worm, drop.at, theme::target_colour(drop.power_up.info().target)),
            };
            // What is done to us is told even if it is done out of view.
            let is_told_anyway =
                matches!(event, Event::Took { drop, .. } if drop.power_up.info().target != Target::You);
            let Some((at, scale)) = lens.see(at.to_f32()).or(is_told_anyway.then_some((lens.rect.center_top(), 1.0)))
            else {
                continue;
            };
            let is_own = sight.slot_of(worm).is_some();
            let concerns_us = match event {
                Event::Crashed { hit, .. } => hit.owner().is_some_and(|owner| sight.slot_of(owner).is_some()),
                _ => is_told_anyway,
            };
            let is_told = is_own || (words.count() < WORDS_MAX && (concerns_us || sight.looks.len() <= CROWD));
            if let Event::Crashed { .. } = event {
                if is_own || sight.looks.len() <= CROWD {
                    painter.circle_stroke(
                        at,
                        9.0 * scale.max(1.0).sqrt(),
                        Stroke::new(1.5, theme::TEXT.gamma_multiply(0.55)),
                    );
                }
                sprites::cross(painter, at, 2.0, Stroke::new(1.5, theme::TEXT));
            }
            if is_lively && age_s < BURST_S {
                let is_erase = matches!(event, Event::Took { drop, .. } if drop.power_up == PowerUp::Erase);
                let reach = if is_erase { lens.rect.width() } else { 64.0 * scale.clamp(0.5, 2.0) };
                burst(
                    painter,
                    at,
                    reach,
                    colour,
                    age_s / BURST_S,
                    (!matches!(event, Event::Took { .. })).then_some(index as u64),
                );
            }
            // Your own crash stays explained until the round is over.
            let stays = is_own && matches!(event, Event::Crashed { .. });
            // Close up, words would lie across the contact.
            if frame.close_up.is_none() && (stays || (age_s < WORDS_S && is_told)) {
                let part = (age_s / WORDS_S).min(if stays { 0.6 } else { 1.0 });
                words.float(painter, at, &describe(event, sight), colour, part, is_lively);
            }
        }
    }
}

fn describe(event: Event, sight: &FrameState) -> String {
    match event {
        Event::Crashed { worm, hit, .. } => {
            crate::wording::log_event(hit.log_event(worm), |other| sight.profile(other).name.as_str())
        }
        Event::Blasted { .. } => "Blast!".into(),
        Event::Took { worm, drop } => {
            let about = drop.power_up.info();
            if about.target == Target::You && !(sight.own.len() == 1 && sight.slot_of(worm).is_some()) {
                format!("{} took {}", sight.profile(worm).name, crate::wording::power_up_name(drop.power_up))
            } else {
                format!(
                    "{}! {}",
                    crate::wording::power_up_name(drop.power_up),
                    crate::wording::power_up_effect(drop.power_up)
                )
            }
        }
    }
}
