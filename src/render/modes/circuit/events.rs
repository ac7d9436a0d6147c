//! What a race's events look and sound like.

use crate::engine::circuit::{Event, EventKind, RenderState};
use crate::engine::units::Tick;
use crate::render::frame::{FrameState, SoundCue};
use crate::render::modes::driving::{EventEffect, PredictableEvent};
use crate::render::paint::to_pos2;
use crate::ui::theme;
use crate::wording;

/// The others' big hits get no label in a race of more worms than this.
const CROWD: usize = 16;

impl PredictableEvent for EventKind {
    fn is_reliably_predicted(self) -> bool {
        matches!(self, EventKind::Scraped | EventKind::BigHit | EventKind::Fired | EventKind::DroppedOil)
    }

    fn duplicate_window(self) -> Tick {
        15
    }
}

/// The effect of an event, as the players at this computer should see and hear it.
pub fn effect(Event { worm, at, kind, .. }: Event, state: &FrameState, race: &RenderState) -> EventEffect {
    let is_own = state.is_own(worm);
    let racer = &race.racers[worm.index()];
    let effect = EventEffect::new(to_pos2(at), state.colour(worm));
    match kind {
        EventKind::Scraped => {
            let sparks = effect.with_colour(theme::GOLD).with_burst(16.0);
            if is_own { sparks.with_sound(SoundCue::Scrape) } else { sparks }
        }
        EventKind::Bumped(other) => {
            let sparks = effect.with_colour(theme::GOLD).with_burst(18.0);
            if is_own || state.is_own(other) { sparks.with_sound(SoundCue::Bump) } else { sparks }
        }
        EventKind::BigHit => {
            let hit = effect.with_burst(46.0).with_sound(if is_own { SoundCue::Crash } else { SoundCue::Bump });
            if is_own || state.styles.len() <= CROWD { hit.with_label("Big hit!") } else { hit }
        }
        EventKind::Fired => effect.with_sound(SoundCue::Shot),
        EventKind::Missed => effect.with_burst(16.0),
        EventKind::ShotBy(shooter) if is_own => {
            let label = format!("Shot by {}", state.profile(shooter).name);
            effect.with_burst(56.0).with_sound(SoundCue::OwnCrash).with_label(label)
        }
        EventKind::ShotBy(shooter) if state.is_own(shooter) => {
            effect.with_burst(56.0).with_sound(SoundCue::Hit).with_label("Got them!")
        }
        EventKind::ShotBy(_) => effect.with_burst(44.0).with_sound(SoundCue::Crash),
        EventKind::DroppedOil => effect.with_sound(SoundCue::Splat),
        EventKind::SkiddedOnOilOf(_) if is_own => effect.with_sound(SoundCue::Skid).with_label("Oil!"),
        EventKind::SkiddedOnOilOf(_) => effect.with_sound(SoundCue::Skid),
        EventKind::Lap(time) if is_own && racer.finish.is_none() => {
            let time = wording::lap_time(time.seconds());
            if racer.laps_done + 1 == state.rules().laps {
                effect.with_sound(SoundCue::Chime).with_label(format!("{time} · Last lap!"))
            } else {
                effect.with_sound(SoundCue::PowerUp).with_label(time)
            }
        }
        EventKind::Finished if is_own => {
            let has_won = race.places[worm.index()] == 1;
            effect.with_burst(110.0).with_sound(if has_won { SoundCue::RoundWon } else { SoundCue::RoundOver })
        }
        EventKind::TimedOut if is_own => effect.with_sound(SoundCue::RoundOver),
        EventKind::Lap(_) | EventKind::Finished | EventKind::TimedOut => effect,
    }
}
