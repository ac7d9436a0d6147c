//! What a race's events look and sound like.

use crate::engine::circuit::{Event, EventKind, RenderState};
use crate::engine::units::Tick;
use crate::render::FrameState;
use crate::render::SoundCue;
use crate::render::driving::{Effect, Telling, place};
use crate::ui::theme;
use crate::wording;

impl Telling for EventKind {
    fn is_sure(self) -> bool {
        matches!(self, EventKind::Scraped | EventKind::BigHit | EventKind::Fired | EventKind::DroppedOil)
    }

    fn same_within(self) -> Tick {
        15
    }
}

pub fn effect(Event { worm, at, kind, .. }: Event, sight: &FrameState, picture: &RenderState) -> Effect {
    let (is_own, racer) = (|worm| sight.slot_of(worm).is_some(), &picture.racers[worm.index()]);
    let (burst_px, cue, words) = match kind {
        EventKind::Scraped => (16.0, is_own(worm).then_some(SoundCue::Scrape), None),
        EventKind::BigHit => (
            46.0,
            Some(if is_own(worm) { SoundCue::Crash } else { SoundCue::Bump }),
            (is_own(worm) || sight.looks.len() <= 16).then(|| "Big hit!".into()),
        ),
        EventKind::Bumped(other) => (18.0, (is_own(worm) || is_own(other)).then_some(SoundCue::Bump), None),
        EventKind::Fired => (0.0, Some(SoundCue::Shot), None),
        EventKind::Missed => (16.0, None, None),
        EventKind::ShotBy(other) if is_own(worm) => {
            (56.0, Some(SoundCue::OwnCrash), Some(format!("Shot by {}", sight.profile(other).name)))
        }
        EventKind::ShotBy(other) if is_own(other) => (56.0, Some(SoundCue::Hit), Some("Got them!".into())),
        EventKind::ShotBy(_) => (44.0, Some(SoundCue::Crash), None),
        EventKind::DroppedOil => (0.0, Some(SoundCue::Splat), None),
        EventKind::SkiddedOnOilOf(_) => (0.0, Some(SoundCue::Skid), is_own(worm).then(|| "Oil!".into())),
        EventKind::Lap(time) if is_own(worm) && racer.finish.is_none() => {
            let is_next_the_last = racer.laps_done + 1 == sight.header.setup.rules.laps;
            let words = wording::lap_time(time.seconds()) + if is_next_the_last { " · Last lap!" } else { "" };
            (0.0, Some(if is_next_the_last { SoundCue::Knock } else { SoundCue::PowerUp }), Some(words))
        }
        EventKind::Finished if is_own(worm) => (
            110.0,
            Some(if picture.places[worm.index()] == 1 { SoundCue::RoundWon } else { SoundCue::RoundOver }),
            None,
        ),
        EventKind::TimedOut if is_own(worm) => (0.0, Some(SoundCue::RoundOver), None),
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
