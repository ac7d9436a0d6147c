//! What a shoot-out's events look and sound like.

use crate::engine::arena::{Event, EventKind, PickUp, Weapon};
use crate::engine::units::Tick;
use crate::map::art::WEAK_TILE;
use crate::render::FrameState;
use crate::render::SoundCue;
use crate::render::driving::{Effect, Telling, place};
use crate::ui::theme;

impl Telling for EventKind {
    fn is_sure(self) -> bool {
        matches!(
            self,
            EventKind::Fired(_) | EventKind::Missed | EventKind::Exploded | EventKind::BrokeTile | EventKind::Took(_)
        )
    }

    fn comes_in_numbers(self) -> bool {
        matches!(self, EventKind::Missed | EventKind::BrokeTile)
    }

    fn same_within(self) -> Tick {
        match self {
            EventKind::Fired(weapon) => weapon.info().reload - 1,
            EventKind::Missed => 3,
            EventKind::Exploded | EventKind::BrokeTile | EventKind::Took(_) => 10,
            EventKind::Hurt { .. } | EventKind::Killed { .. } | EventKind::Spawned => 0,
        }
    }
}

pub fn effect(Event { worm, at, kind, .. }: Event, sight: &FrameState) -> Effect {
    let (is_own, paint) = (|worm| sight.slot_of(worm).is_some(), sight.looks[worm.index()].colour);
    let (colour, burst_px, cue, words) = match kind {
        EventKind::Fired(weapon) => {
            let cue = match weapon {
                Weapon::Peashooter => SoundCue::Shot,
                Weapon::Stinger => SoundCue::Sting,
                Weapon::Buckshot => SoundCue::Boom,
                Weapon::Rocket => SoundCue::Sweep,
                Weapon::Laser => SoundCue::Zap,
            };
            (paint, if weapon == Weapon::Laser { 24.0 } else { 0.0 }, Some(cue), None)
        }
        EventKind::Missed => (paint, 12.0, None, None),
        EventKind::Exploded => (theme::GOLD, 100.0, Some(SoundCue::Crash), None),
        EventKind::BrokeTile => (theme::rgb(WEAK_TILE), 52.0, Some(SoundCue::Crunch), None),
        EventKind::Hurt { by, damage } if is_own(by) => {
            (theme::GOLD, 22.0, Some(SoundCue::Hit), Some(damage.to_string()))
        }
        EventKind::Hurt { .. } => (paint, 22.0, is_own(worm).then_some(SoundCue::Bump), None),
        EventKind::Killed { by, .. } if is_own(by) => {
            (paint, 84.0, Some(SoundCue::RoundWon), Some(format!("Got {}!", sight.profile(worm).name)))
        }
        EventKind::Killed { .. } => {
            (paint, 84.0, Some(if is_own(worm) { SoundCue::OwnCrash } else { SoundCue::Crash }), None)
        }
        EventKind::Spawned => (paint, 40.0, is_own(worm).then_some(SoundCue::Go), None),
        EventKind::Took(pick_up) => {
            let words = match pick_up {
                PickUp::Health => "Health".into(),
                PickUp::Weapon(weapon) => {
                    format!("{}! {}", crate::wording::weapon_name(weapon), crate::wording::weapon_effect(weapon))
                }
            };
            (
                theme::pick_up_colour(pick_up),
                30.0,
                is_own(worm).then_some(SoundCue::PowerUp),
                is_own(worm).then_some(words),
            )
        }
    };
    Effect { at: place(at), colour, burst_px, words, cue }
}
