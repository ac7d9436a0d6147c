//! What a shoot-out's events look and sound like.

use crate::engine::arena::{Event, EventKind, PickUp, Weapon};
use crate::engine::units::Tick;
use crate::map::art::WEAK_TILE;
use crate::render::frame::{FrameState, SoundCue};
use crate::render::modes::driving::{EventEffect, PredictableEvent};
use crate::render::paint::to_pos2;
use crate::ui::theme;
use crate::wording;

impl PredictableEvent for EventKind {
    fn is_reliably_predicted(self) -> bool {
        matches!(
            self,
            EventKind::Fired(_) | EventKind::Missed | EventKind::Exploded | EventKind::BrokeTile | EventKind::Took(_)
        )
    }

    fn duplicate_window(self) -> Tick {
        match self {
            EventKind::Fired(weapon) => weapon.info().reload - 1,
            EventKind::Missed => 3,
            EventKind::Exploded | EventKind::BrokeTile | EventKind::Took(_) => 10,
            EventKind::Hurt { .. } | EventKind::Killed { .. } | EventKind::Spawned => 0,
        }
    }

    fn can_be_simultaneous(self) -> bool {
        matches!(self, EventKind::Missed | EventKind::BrokeTile)
    }
}

/// The effect of an event, as the players at this computer should see and hear it.
pub fn effect(Event { worm, at, kind, .. }: Event, state: &FrameState) -> EventEffect {
    let is_own = state.is_own(worm);
    let effect = EventEffect::new(to_pos2(at), state.colour(worm));
    match kind {
        EventKind::Fired(Weapon::Peashooter) => effect.with_sound(SoundCue::Shot),
        EventKind::Fired(Weapon::Stinger) => effect.with_sound(SoundCue::Sting),
        EventKind::Fired(Weapon::Buckshot) => effect.with_sound(SoundCue::Boom),
        EventKind::Fired(Weapon::Rocket) => effect.with_sound(SoundCue::Sweep),
        EventKind::Fired(Weapon::Laser) => effect.with_burst(24.0).with_sound(SoundCue::Zap),
        EventKind::Missed => effect.with_burst(12.0),
        EventKind::Exploded => effect.with_colour(theme::GOLD).with_burst(100.0).with_sound(SoundCue::Crash),
        EventKind::BrokeTile => effect.with_colour(theme::rgb(WEAK_TILE)).with_burst(52.0).with_sound(SoundCue::Crunch),
        EventKind::Hurt { by, damage } if state.is_own(by) => {
            effect.with_colour(theme::GOLD).with_burst(22.0).with_sound(SoundCue::Hit).with_label(damage.to_string())
        }
        EventKind::Hurt { .. } if is_own => effect.with_burst(22.0).with_sound(SoundCue::Bump),
        EventKind::Hurt { .. } => effect.with_burst(22.0),
        EventKind::Killed { by, .. } if state.is_own(by) => {
            let label = format!("Got {}!", state.profile(worm).name);
            effect.with_burst(84.0).with_sound(SoundCue::RoundWon).with_label(label)
        }
        EventKind::Killed { .. } if is_own => effect.with_burst(84.0).with_sound(SoundCue::OwnCrash),
        EventKind::Killed { .. } => effect.with_burst(84.0).with_sound(SoundCue::Crash),
        EventKind::Spawned if is_own => effect.with_burst(40.0).with_sound(SoundCue::Go),
        EventKind::Spawned => effect.with_burst(40.0),
        EventKind::Took(pick_up) => {
            let burst = effect.with_colour(theme::pick_up_colour(pick_up)).with_burst(30.0);
            if is_own { burst.with_sound(SoundCue::PowerUp).with_label(pick_up_label(pick_up)) } else { burst }
        }
    }
}

fn pick_up_label(pick_up: PickUp) -> String {
    match pick_up {
        PickUp::Health => "Health".into(),
        PickUp::Weapon(weapon) => format!("{}! {}", wording::weapon_name(weapon), wording::weapon_effect(weapon)),
    }
}
