//! What makes two or three keys enough to drive with.

use super::{Binding, Control, KeyMap};
use crate::engine::keys::Keys;
use crate::engine::rules::Rules;

/// For one player.
#[derive(Clone, Copy, Default)]
pub struct Assists {
    /// Whether the fire key, for as long as it stays down, drops oil.
    fire_is_oil: Option<bool>,
}

impl Assists {
    /// The keys that the worm gets, given those that are `down`.
    pub fn apply(&mut self, down: Keys, map: &KeyMap, rules: &Rules) -> Keys {
        let (lacks, mut keys) = (|control| map.get(control) == Binding::None, down);
        if rules.mode.info().needs_gas {
            if lacks(Control::Brake) && down.has(Keys::LEFT) && down.has(Keys::RIGHT) {
                keys = keys.without(Keys::TURNING).with(Keys::BRAKE);
            }
            if lacks(Control::Gas) && !keys.has(Keys::BRAKE) {
                keys = keys.with(Keys::GAS);
            }
        }
        let means_oil = rules.keys().has(Keys::OIL)
            && lacks(Control::Oil)
            && (keys.has(Keys::BRAKE) || !rules.keys().has(Keys::FIRE));
        self.fire_is_oil = down.has(Keys::FIRE).then(|| self.fire_is_oil.unwrap_or(means_oil));
        if self.fire_is_oil == Some(true) {
            keys = keys.without(Keys::FIRE).with(Keys::OIL);
        }
        // Keys that do nothing would only cost bytes.
        keys.without(Keys::GONE.without(rules.keys()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::rules::Preset;
    use winit::keyboard::KeyCode;

    #[test]
    fn three_keys_give_gas_brake_shots_and_oil() {
        let (mut map, mut assists) = (KeyMap::EMPTY, Assists::default());
        for (control, code) in
            [(Control::Left, KeyCode::KeyA), (Control::Right, KeyCode::KeyD), (Control::Fire, KeyCode::KeyS)]
        {
            map.set(control, Binding::Key(code));
        }
        let steps = [
            ("circuit", Keys::NONE, Keys::GAS),
            ("circuit", Keys::LEFT.with(Keys::FIRE), Keys::LEFT.with(Keys::GAS).with(Keys::FIRE)),
            ("circuit", Keys::TURNING, Keys::BRAKE),
            ("circuit", Keys::TURNING.with(Keys::FIRE), Keys::BRAKE.with(Keys::OIL)),
            ("circuit", Keys::FIRE, Keys::GAS.with(Keys::OIL)),
            ("classic", Keys::TURNING.with(Keys::FIRE), Keys::TURNING),
        ];
        for (preset, down, expected) in steps {
            assert_eq!(assists.apply(down, &map, &Preset::named(preset).unwrap().rules), expected);
        }
    }
}
