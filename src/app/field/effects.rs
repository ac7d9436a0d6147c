//! What confirmed events look and sound like: bursts, floating words, and the marks of crashes.

use super::{Lens, Sight, sprites};
use crate::app::sound::{Cue, Speaker};
use crate::app::{theme, widgets};
use crate::engine::geometry::Point;
use crate::engine::survival::{Event, Hit, Outcome, PowerUp, Target};
use crate::net::client::Play;
use crate::net::protocol::RoundHeader;
use egui::emath::easing;
use egui::{Color32, Painter, Pos2, Rect, Stroke, Vec2, vec2};
use rand::{RngExt, SeedableRng};
use std::sync::Arc;
use std::time::Instant;

const WORDS_S: f32 = 2.2;
const BURST_S: f32 = 0.7;
/// More at once would hide the field. The newest, and your own, are shown.
const WORDS_MAX: usize = 3;
/// With more worms, what does not concern you is left to the log.
const CROWD: usize = 12;
const WALL_WARNING_S: f64 = 3.0;

#[derive(Default)]
pub struct Effects {
    round: Option<Arc<RoundHeader>>,
    /// With when each was first shown, unless it happened before we came.
    events: Vec<(Event, Option<Instant>)>,
    last_count: Option<i32>,
    has_warned: bool,
    has_ended: bool,
}

impl Effects {
    pub fn follow(&mut self, now: Instant, sight: &Sight, play: &Play, speaker: &Speaker) {
        if self.round.as_ref() != Some(&sight.header) || self.events.len() > play.round().events().len() {
            *self = Effects { round: Some(sight.header.clone()), ..Effects::default() };
        }
        let pan = |at: Point| at.x.to_f32() / play.round().field().x.to_f32() * 2.0 - 1.0;
        for (index, &event) in play.round().events().iter().enumerate().skip(self.events.len()) {
            let is_fresh = index >= play.events_missed;
            self.events.push((event, is_fresh.then_some(now)));
            match event {
                _ if !is_fresh => {}
                Event::Crashed { worm, at, .. } => {
                    speaker.play(if sight.slot_of(worm).is_some() { Cue::OwnCrash } else { Cue::Crash }, pan(at))
                }
                Event::Took { worm, drop } => speaker.play(
                    match drop.power_up.about().target {
                        Target::All => Cue::Sweep,
                        Target::Others if sight.slot_of(worm).is_none() => Cue::Curse,
                        _ => Cue::PowerUp,
                    },
                    pan(drop.at),
                ),
            }
        }

        let count = (sight.countdown_s > -0.3).then(|| sight.countdown_s.ceil() as i32);
        if let Some(count) = count.filter(|&count| self.last_count.is_none_or(|last| count < last)) {
            speaker.play(if count > 0 { Cue::Count } else { Cue::Go }, 0.0);
        }
        self.last_count = count.map(|count| count.min(self.last_count.unwrap_or(count)));
        if sight.is_warning_of_walls() && !std::mem::replace(&mut self.has_warned, true) {
            speaker.play(Cue::Alarm, 0.0);
        }
        if sight.outcome.is_some() && !std::mem::replace(&mut self.has_ended, true) {
            let is_ours = sight
                .own
                .iter()
                .any(|&(_, worm)| sight.outcome == Some(Outcome::Won(sight.header.setup.sides[worm.index()])));
            speaker.play(if is_ours { Cue::RoundWon } else { Cue::RoundOver }, 0.0);
        }
    }

    pub fn is_busy(&self, now: Instant) -> bool {
        self.events.last().and_then(|&(_, shown)| shown).is_some_and(|shown| (now - shown).as_secs_f32() < WORDS_S)
    }

    pub fn draw(&self, painter: &Painter, lens: Lens, now: Instant, sight: &Sight, is_lively: bool) {
        let mut words: Vec<Rect> = Vec::new();
        for (index, &(event, shown)) in self.events.iter().enumerate().rev() {
            let age_s = shown.map_or(f32::MAX, |shown| (now - shown).as_secs_f32());
            let (worm, at, colour) = match event {
                Event::Crashed { worm, at, .. } => (worm, lens.at(at.to_f32()), sight.looks[worm.index()].colour),
                Event::Took { worm, drop } => {
                    (worm, lens.at(drop.at.to_f32()), theme::target_colour(drop.power_up.about().target))
                }
            };
            let is_own = sight.slot_of(worm).is_some();
            let concerns_us = match event {
                Event::Crashed { hit, .. } => hit.owner().is_some_and(|owner| sight.slot_of(owner).is_some()),
                Event::Took { drop, .. } => drop.power_up.about().target != Target::You,
            };
            let is_told = is_own || (words.len() < WORDS_MAX && (concerns_us || sight.looks.len() <= CROWD));
            if let Event::Crashed { .. } = event {
                if is_own || sight.looks.len() <= CROWD {
                    painter.circle_stroke(at, 9.0, Stroke::new(1.5, theme::TEXT.gamma_multiply(0.55)));
                }
                sprites::cross(painter, at, 2.0, Stroke::new(1.5, theme::TEXT));
            }
            if is_lively && age_s < BURST_S {
                let is_erase = matches!(event, Event::Took { drop, .. } if drop.power_up == PowerUp::Erase);
                let reach = if is_erase { lens.rect.width() } else { 64.0 * lens.scale.max(0.5) };
                burst(
                    painter,
                    at,
                    reach,
                    colour,
                    age_s / BURST_S,
                    matches!(event, Event::Crashed { .. }).then_some(index as u64),
                );
            }
            // Your own crash stays explained until the round is over.
            let stays = is_own && matches!(event, Event::Crashed { .. });
            if stays || (age_s < WORDS_S && is_told) {
                let part = (age_s / WORDS_S).min(if stays { 0.6 } else { 1.0 });
                let (grown, risen) = if is_lively {
                    (0.5 + 0.5 * easing::back_out((part * 7.0).min(1.0)), 16.0 * part)
                } else {
                    (1.0, 0.0)
                };
                let away = if at.y < lens.rect.min.y + 70.0 { 1.0 } else { -1.0 };
                let mut place = at + vec2(0.0, away * (26.0 + risen));
                while words.iter().any(|other| other.expand2(vec2(other.width() / 2.0, 8.0)).contains(place)) {
                    place.y += away * 20.0;
                }
                let ink = colour.lerp_to_gamma(theme::TEXT, 0.3).gamma_multiply(((1.0 - part) * 4.0).min(1.0));
                words.push(widgets::floating_text(
                    painter,
                    place,
                    &describe(event, sight),
                    theme::bold(15.0),
                    ink,
                    grown,
                ));
            }
        }
    }
}

impl Sight {
    pub fn is_warning_of_walls(&self) -> bool {
        self.outcome.is_none() && (0.0..WALL_WARNING_S).contains(&self.walls_close_in_s)
    }
}

fn describe(event: Event, sight: &Sight) -> String {
    match event {
        Event::Crashed { worm, hit, .. } => {
            format!(
                "{}{}",
                sight.profile(worm).name,
                crash_words(hit, hit.owner().map(|other| sight.profile(other).name.as_str()))
            )
        }
        Event::Took { worm, drop } => {
            let about = drop.power_up.about();
            if about.target == Target::You && !(sight.own.len() == 1 && sight.slot_of(worm).is_some()) {
                format!("{} took {}", sight.profile(worm).name, about.name)
            } else {
                format!("{}! {}", about.name, about.effect)
            }
        }
    }
}

/// What follows the name of a worm that crashed.
pub fn crash_words(hit: Hit, other: Option<&str>) -> String {
    let other = other.unwrap_or_default();
    match hit {
        Hit::Head(_) => format!(" hit {other} head-on"),
        Hit::Trail(_) => format!(" hit {other}'s trail"),
        Hit::OwnTrail => " hit their own trail".into(),
        Hit::Wall => " hit the wall".into(),
    }
}

/// A ring that spreads, with sparks if it has a seed for them.
fn burst(painter: &Painter, at: Pos2, reach: f32, colour: Color32, part: f32, sparks: Option<u64>) {
    let (spread, left) = (easing::cubic_out(part), 1.0 - part);
    painter.circle_stroke(at, reach * 0.7 * spread, Stroke::new(4.0 * left, colour.gamma_multiply(left)));
    let Some(seed) = sparks else { return };
    painter.circle_filled(at, reach * 0.3 * left.powi(3), theme::TEXT.gamma_multiply(left));
    let mut chance = rand_pcg::Pcg32::seed_from_u64(seed);
    for _ in 0..22 {
        let flight =
            Vec2::angled(chance.random_range(0.0..std::f32::consts::TAU)) * reach * chance.random_range(0.3..1.2);
        let stroke = Stroke::new(
            chance.random_range(1.5..3.5) * left,
            colour.lerp_to_gamma(theme::TEXT, chance.random_range(0.0..0.6)),
        );
        painter.line_segment([at + flight * spread, at + flight * (spread - 0.2 * left).max(0.0)], stroke);
    }
}
