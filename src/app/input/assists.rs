//! Driving assists, which let a player drive with two or three keys.

use crate::engine::keys::Keys;
use crate::engine::rules::Rules;
use crate::storage::{Binding, Control, KeyMap};

/// One player's automatic gas, their brake on left and right together, and their oil on the fire key.
#[derive(Clone, Copy, Default)]
pub struct DrivingAssists {
    /// Whether the present press of the fire key drops oil. That is decided as the key goes down.
    fire_is_oil: Option<bool>,
}

impl DrivingAssists {
    /// The keys that the worm gets, given those that are `down`.
    pub fn apply(&mut self, down: Keys, map: &KeyMap, rules: &Rules) -> Keys {
        let lacks = |control| map.get(control) == Binding::None;
        let mut keys = down;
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
        let mut map = KeyMap::EMPTY;
        map.set(Control::Left, Binding::Key(KeyCode::KeyA));
        map.set(Control::Right, Binding::Key(KeyCode::KeyD));
        map.set(Control::Fire, Binding::Key(KeyCode::KeyS));
        let mut assists = DrivingAssists::default();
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
