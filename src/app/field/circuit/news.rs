//! What a race's events look and sound like. Those that follow from our own keys alone are shown as
//! soon as they are predicted, and not again when they are confirmed.

use super::place;
use crate::app::field::Sight;
use crate::app::field::driving::Effect;
use crate::app::sound::Cue;
use crate::app::{theme, widgets};
use crate::engine::circuit::{Event, EventKind, Picture};
use crate::engine::units::Tick;

/// The same thing of the same worm within this time is one event, guessed or confirmed.
const SAME_WITHIN: Tick = 15;

#[derive(Default)]
pub struct News {
    gathered: usize,
    fresh: Vec<Event>,
    told: Vec<Event>,
}

impl News {
    /// The first `missed` happened before we came.
    pub fn gather(&mut self, events: &[Event], missed: usize) {
        self.fresh.extend(events.iter().skip(self.gathered.max(missed)));
        self.gathered = events.len();
    }

    pub fn tell(&mut self, sight: &Sight, picture: &Picture) -> Vec<Effect> {
        let is_sure = |event: &&Event| {
            use EventKind::*;
            sight.slot_of(event.worm).is_some() && matches!(event.kind, Scraped | BigHit | Fired | DroppedOil)
        };
        let oldest = (sight.scene.position as Tick).saturating_sub(150);
        self.told.retain(|told| told.tick >= oldest);
        let mut effects = Vec::new();
        for event in self.fresh.drain(..).chain(picture.guessed.iter().filter(is_sure).copied()) {
            let is_same = |told: &Event| {
                (told.worm, told.kind) == (event.worm, event.kind) && told.tick.abs_diff(event.tick) < SAME_WITHIN
            };
            if event.tick >= oldest && !self.told.iter().any(is_same) {
                self.told.push(event);
                effects.push(effect(event, sight, picture));
            }
        }
        effects
    }
}

fn effect(Event { worm, at, kind, .. }: Event, sight: &Sight, picture: &Picture) -> Effect {
    let (is_own, racer) = (|worm| sight.slot_of(worm).is_some(), &picture.racers[worm.index()]);
    let (burst_px, cue, words) = match kind {
        EventKind::Scraped => (16.0, is_own(worm).then_some(Cue::Scrape), None),
        EventKind::BigHit => (
            46.0,
            Some(if is_own(worm) { Cue::Crash } else { Cue::Bump }),
            (is_own(worm) || sight.looks.len() <= 16).then(|| "Big hit!".into()),
        ),
        EventKind::Bumped(other) => (18.0, (is_own(worm) || is_own(other)).then_some(Cue::Bump), None),
        EventKind::Fired => (0.0, Some(Cue::Shot), None),
        EventKind::Missed => (16.0, None, None),
        EventKind::ShotBy(other) if is_own(worm) => {
            (56.0, Some(Cue::OwnCrash), Some(format!("Shot by {}", sight.profile(other).name)))
        }
        EventKind::ShotBy(other) if is_own(other) => (56.0, Some(Cue::Hit), Some("Got them!".into())),
        EventKind::ShotBy(_) => (44.0, Some(Cue::Crash), None),
        EventKind::DroppedOil => (0.0, Some(Cue::Splat), None),
        EventKind::SkiddedOnOilOf(_) => (0.0, Some(Cue::Skid), is_own(worm).then(|| "Oil!".into())),
        EventKind::Lap(time) if is_own(worm) && racer.finish.is_none() => {
            let is_next_the_last = racer.laps_done + 1 == sight.header.setup.rules.laps;
            let words = widgets::lap_time(time.seconds()) + if is_next_the_last { " · Last lap!" } else { "" };
            (0.0, Some(if is_next_the_last { Cue::Knock } else { Cue::PowerUp }), Some(words))
        }
        EventKind::Finished if is_own(worm) => {
            (110.0, Some(if picture.places[worm.index()] == 1 { Cue::RoundWon } else { Cue::RoundOver }), None)
        }
        EventKind::TimedOut if is_own(worm) => (0.0, Some(Cue::RoundOver), None),
        EventKind::Lap(_) | EventKind::Finished | EventKind::TimedOut => (0.0, None, None),
    };
    let is_sparks = matches!(kind, EventKind::Scraped | EventKind::Bumped(_));
    Effect {
        at: place(at),
        colour: if is_sparks { theme::GOLD } else { sight.looks[worm.index()].colour },
        burst_px,
        words,
        cue,
    }
}
