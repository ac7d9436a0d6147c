//! What Survival's confirmed events look and sound like: bursts, floating labels, and the marks of crashes.

use crate::engine::survival::{Event, PowerUp, Target};
use crate::engine::{Outcome, WormId};
use crate::render::frame::{FrameContext, FrameState, SoundCue, Viewport};
use crate::render::paint::{Burst, FloatingLabels, sprites, to_pos2};
use crate::ui::theme;
use crate::wording;
use egui::{Color32, Painter, Pos2, Stroke};
use std::time::Instant;

/// More labels at once would hide the field. The newest, and our own, are shown.
const LABELS_MAX: usize = 3;
/// A round with more worms than this leaves what does not concern us to the log.
const CROWD: usize = 12;
/// The label of our own crash stops at this progress, before it fades, and stays until the round is over.
const OWN_CRASH_PROGRESS_MAX: f32 = 0.6;

/// All of a round's events so far, since a crash stays marked.
#[derive(Default)]
pub struct SurvivalEffects {
    events: Vec<ShownEvent>,
    /// How many of `events` have had their chance to make a sound.
    sounded_count: usize,
    has_sounded_outcome: bool,
}

struct ShownEvent {
    event: Event,
    /// When the event was first shown. None if it happened before we joined or seeked.
    shown_at: Option<Instant>,
}

impl SurvivalEffects {
    /// Copies the new ones of a round's `events`. The first `missed_events` get no burst and no sound.
    pub fn read_history(&mut self, now: Instant, events: &[Event], missed_events: usize) {
        for (index, &event) in events.iter().enumerate().skip(self.events.len()) {
            self.events.push(ShownEvent { event, shown_at: (index >= missed_events).then_some(now) });
        }
    }

    /// Plays the sounds of the new events, and of the round's end.
    pub fn play_sounds(&mut self, frame: &FrameContext, state: &FrameState, viewport: Viewport) {
        for new in self.events[self.sounded_count..].iter().filter(|new| new.shown_at.is_some()) {
            (frame.play_sound)(sound(new.event, state), viewport.pan(position(new.event)));
        }
        self.sounded_count = self.events.len();

        if let Some(outcome) = state.outcome
            && !self.has_sounded_outcome
        {
            self.has_sounded_outcome = true;
            let sides = &state.header.setup.sides;
            let have_won = state.own.iter().any(|own| outcome == Outcome::Won(sides[own.worm.index()]));
            (frame.play_sound)(if have_won { SoundCue::RoundWon } else { SoundCue::RoundOver }, 0.0);
        }
    }

    pub fn is_animating(&self, frame: &FrameContext) -> bool {
        let newest = self.events.last().and_then(|newest| newest.shown_at);
        newest.is_some_and(|shown_at| frame.seconds_since(shown_at) < FloatingLabels::DURATION_S)
    }

    pub fn paint(&self, frame: &FrameContext, state: &FrameState, painter: &Painter, viewport: Viewport) {
        let is_crowded = state.styles.len() > CROWD;
        let mut labels = FloatingLabels::new(painter, frame.is_animated());
        for (index, &ShownEvent { event, shown_at }) in self.events.iter().enumerate().rev() {
            let (centre, scale) = match viewport.project(position(event)) {
                Some(projected) => projected,
                // What is done to us is announced even if it is done out of view.
                None if acts_on_others(event) => (viewport.rect.center_top(), 1.0),
                None => continue,
            };
            let age_s = shown_at.map_or(f32::MAX, |shown_at| frame.seconds_since(shown_at));
            let colour = colour(event, state);
            let is_own = state.is_own(worm(event));
            let is_crash = matches!(event, Event::Crashed { .. });
            if is_crash {
                paint_crash_mark(painter, centre, scale, is_own || !is_crowded);
            }
            if frame.is_animated() && age_s < Burst::DURATION_S {
                let reach = if erases_trails(event) { viewport.rect.width() } else { 64.0 * scale.clamp(0.5, 2.0) };
                let has_sparks = !matches!(event, Event::Took { .. });
                Burst { centre, reach, colour, spark_seed: has_sparks.then_some(index as u64) }.paint(painter, age_s);
            }

            // A label in a close-up would lie across the contact.
            if !frame.shows_panels() {
                continue;
            }
            let progress = age_s / FloatingLabels::DURATION_S;
            let deserves_label = is_own || (labels.count() < LABELS_MAX && (!is_crowded || concerns_us(event, state)));
            if is_own && is_crash {
                labels.paint(centre, &label(event, state), colour, progress.min(OWN_CRASH_PROGRESS_MAX));
            } else if age_s < FloatingLabels::DURATION_S && deserves_label {
                labels.paint(centre, &label(event, state), colour, progress);
            }
        }
    }
}

fn paint_crash_mark(painter: &Painter, centre: Pos2, scale: f32, has_ring: bool) {
    if has_ring {
        painter.circle_stroke(centre, 9.0 * scale.max(1.0).sqrt(), Stroke::new(1.5, theme::TEXT.gamma_multiply(0.55)));
    }
    sprites::cross(painter, centre, 2.0, Stroke::new(1.5, theme::TEXT));
}

fn worm(event: Event) -> WormId {
    match event {
        Event::Crashed { worm, .. } | Event::Blasted { worm, .. } | Event::Took { worm, .. } => worm,
    }
}

fn position(event: Event) -> Pos2 {
    match event {
        Event::Crashed { at, .. } | Event::Blasted { at, .. } => to_pos2(at),
        Event::Took { drop, .. } => to_pos2(drop.at),
    }
}

fn colour(event: Event, state: &FrameState) -> Color32 {
    match event {
        Event::Crashed { worm, .. } | Event::Blasted { worm, .. } => state.colour(worm),
        Event::Took { drop, .. } => theme::target_colour(drop.power_up.info().target),
    }
}

/// Whether the event is a power-up that acts on more than the worm that took it.
fn acts_on_others(event: Event) -> bool {
    matches!(event, Event::Took { drop, .. } if drop.power_up.info().target != Target::You)
}

fn erases_trails(event: Event) -> bool {
    matches!(event, Event::Took { drop, .. } if drop.power_up == PowerUp::Erase)
}

/// Whether another worm's event involves ours: a crash into one of them, or a power-up that acts on them.
fn concerns_us(event: Event, state: &FrameState) -> bool {
    match event {
        Event::Crashed { hit, .. } => hit.owner().is_some_and(|owner| state.is_own(owner)),
        Event::Blasted { .. } | Event::Took { .. } => acts_on_others(event),
    }
}

fn sound(event: Event, state: &FrameState) -> SoundCue {
    match event {
        Event::Blasted { .. } => SoundCue::Boom,
        Event::Crashed { worm, .. } if state.is_own(worm) => SoundCue::OwnCrash,
        Event::Crashed { .. } => SoundCue::Crash,
        Event::Took { worm, drop } => match drop.power_up.info().target {
            Target::All => SoundCue::Sweep,
            Target::Others if !state.is_own(worm) => SoundCue::Curse,
            Target::Others | Target::You => SoundCue::PowerUp,
        },
    }
}

fn label(event: Event, state: &FrameState) -> String {
    match event {
        Event::Crashed { worm, hit, .. } => {
            wording::log_event(hit.log_event(worm), |other| state.profile(other).name.as_str())
        }
        Event::Blasted { .. } => "Blast!".into(),
        Event::Took { worm, drop } => {
            let name = wording::power_up_name(drop.power_up);
            let is_only_own = state.own.len() == 1 && state.is_own(worm);
            if is_only_own || acts_on_others(event) {
                format!("{name}! {}", wording::power_up_effect(drop.power_up))
            } else {
                format!("{} took {name}", state.profile(worm).name)
            }
        }
    }
}
