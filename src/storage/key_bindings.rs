//! Which key, mouse button or gamepad control does what for a player, and what each is called.

use crate::engine::keys::Keys;
use crate::engine::rules::Rules;
use crate::text::Name;
use serde::de::{self, IntoDeserializer};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use winit::keyboard::KeyCode;

/// Something that a player can tell their worm to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Left,
    Right,
    Gas,
    Brake,
    Fire,
    Oil,
}

impl Control {
    pub const ALL: [Control; 6] =
        [Control::Left, Control::Right, Control::Gas, Control::Brake, Control::Fire, Control::Oil];

    /// The controls that do anything under these rules.
    pub fn needed_by(rules: &Rules) -> Vec<Control> {
        Control::ALL.into_iter().filter(|control| rules.keys().has(control.key())).collect()
    }

    pub fn name_in_file(self) -> &'static str {
        ["left", "right", "gas", "brake", "fire", "oil"][self as usize]
    }

    /// The engine's bit for this control.
    pub fn key(self) -> Keys {
        [Keys::LEFT, Keys::RIGHT, Keys::GAS, Keys::BRAKE, Keys::FIRE, Keys::OIL][self as usize]
    }
}

/// What a player presses for a control.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Binding {
    #[default]
    None,
    /// A key is known by its place on the keyboard, whatever the layout prints on it.
    Key(KeyCode),
    /// Button 1 is the left one, 2 the right and 3 the middle.
    Mouse(u16),
    /// Gamepads count from 1.
    Pad(u16, Control),
}

impl Binding {
    /// What a file may give as a binding, in a player's words.
    pub const ALLOWED: &str = "a key in quotes, such as \"KeyA\", \"ArrowLeft\", \"ShiftLeft\", \"Numpad4\", \"Mouse1\" or \
        \"none\", but not Escape, F1, F3, F5, F6 or F11";

    /// Whether the game itself needs this key, so that it cannot be bound.
    pub fn is_reserved(self) -> bool {
        use KeyCode::*;
        matches!(self, Binding::Key(Escape | F1 | F3 | F5 | F6 | F11))
    }

    /// A name that is short enough for a key cap. `labels` has what the player's own layout prints.
    pub fn label(self, labels: &BTreeMap<String, Name>) -> String {
        use KeyCode::*;
        let name = self.to_string();
        match self {
            _ if labels.contains_key(&name) => labels[&name].to_string(),
            Binding::None => "–".into(),
            Binding::Key(ArrowLeft) => "←".into(),
            Binding::Key(ArrowRight) => "→".into(),
            Binding::Key(ArrowUp) => "↑".into(),
            Binding::Key(ArrowDown) => "↓".into(),
            Binding::Key(NumpadAdd) => "Num +".into(),
            Binding::Key(NumpadSubtract) => "Num −".into(),
            Binding::Key(NumpadMultiply) => "Num *".into(),
            Binding::Key(NumpadDivide) => "Num /".into(),
            Binding::Key(_) => match (name.strip_suffix("Left"), name.strip_suffix("Right")) {
                (Some(key), _) => format!("L {key}"),
                (_, Some(key)) => format!("R {key}"),
                _ => name.replace("Key", "").replace("Digit", "").replace("Numpad", "Num "),
            }
            .replace("Control", "Ctrl"),
            Binding::Mouse(button) => format!("Mouse {button}"),
            Binding::Pad(pad, control) => format!("Pad{pad} {}", ["←", "→", "A", "B", "X", "Y"][control as usize]),
        }
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Binding::None => f.write_str("none"),
            Binding::Key(code) => write!(f, "{code:?}"),
            Binding::Mouse(button) => write!(f, "Mouse{button}"),
            Binding::Pad(pad, control) => write!(f, "Pad{pad}{control:?}"),
        }
    }
}

impl From<Binding> for String {
    fn from(binding: Binding) -> String {
        binding.to_string()
    }
}

impl TryFrom<String> for Binding {
    type Error = String;

    /// Letter case does not count, and "A", "1" and "Left" will do for KeyA, Digit1 and ArrowLeft.
    fn try_from(typed: String) -> Result<Binding, String> {
        let spellings = ["", "Key", "Digit", "Arrow"].map(|prefix| format!("{prefix}{}", typed.trim()));
        let is_meant = |name: &str| spellings.iter().any(|spelling| name.eq_ignore_ascii_case(spelling));

        let key_named = |name: &str| KeyCode::deserialize(name.into_deserializer()).map(Binding::Key);
        let Err(KeyNames(key_names)) = key_named("") else { unreachable!("no key has an empty name") };
        let keys = key_names.iter().filter(|name| is_meant(name)).filter_map(|name| key_named(name).ok());

        let number = typed.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(0);
        let pad_controls = Control::ALL.map(|control| Binding::Pad(number, control));
        let mut candidates = keys.chain(pad_controls).chain([Binding::Mouse(number), Binding::None]);
        match candidates.find(|binding| is_meant(&binding.to_string())) {
            Some(binding) if !binding.is_reserved() => Ok(binding),
            _ => Err(format!("expected {}", Binding::ALLOWED)),
        }
    }
}

/// winit lists its key codes nowhere but in the error for an unknown one.
#[derive(Debug, thiserror::Error)]
#[error("unknown key")]
struct KeyNames(&'static [&'static str]);

impl de::Error for KeyNames {
    fn custom<T: fmt::Display>(_: T) -> KeyNames {
        KeyNames(&[])
    }

    fn unknown_variant(_: &str, expected: &'static [&'static str]) -> KeyNames {
        KeyNames(expected)
    }
}

/// One player's bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct KeyMap {
    left: Binding,
    right: Binding,
    gas: Binding,
    brake: Binding,
    fire: Binding,
    oil: Binding,
}

/// The bindings that a file lists for one player.
#[derive(Default, Deserialize)]
pub struct ListedKeys {
    left: Option<Binding>,
    right: Option<Binding>,
    gas: Option<Binding>,
    brake: Option<Binding>,
    fire: Option<Binding>,
    oil: Option<Binding>,
}

impl ListedKeys {
    /// `defaults` gives the keys that are left out.
    pub fn with_defaults(self, mut defaults: KeyMap) -> KeyMap {
        let listed = [self.left, self.right, self.gas, self.brake, self.fire, self.oil];
        for (control, binding) in Control::ALL.into_iter().zip(listed) {
            if let Some(binding) = binding {
                defaults.set(control, binding);
            }
        }
        defaults
    }
}

impl KeyMap {
    pub const EMPTY: KeyMap = KeyMap {
        left: Binding::None,
        right: Binding::None,
        gas: Binding::None,
        brake: Binding::None,
        fire: Binding::None,
        oil: Binding::None,
    };

    pub fn get(&self, control: Control) -> Binding {
        [self.left, self.right, self.gas, self.brake, self.fire, self.oil][control as usize]
    }

    pub fn set(&mut self, control: Control, binding: Binding) {
        let controls = [&mut self.left, &mut self.right, &mut self.gas, &mut self.brake, &mut self.fire, &mut self.oil];
        *controls[control as usize] = binding;
    }

    /// The first control that has this binding.
    pub fn control_of(&self, binding: Binding) -> Option<Control> {
        Control::ALL.into_iter().find(|&control| binding != Binding::None && self.get(control) == binding)
    }
}

/// The default is the arrows, which no system takes for a shortcut of its own.
impl Default for KeyMap {
    fn default() -> KeyMap {
        let [left, right, gas, brake] =
            [KeyCode::ArrowLeft, KeyCode::ArrowRight, KeyCode::ArrowUp, KeyCode::ArrowDown].map(Binding::Key);
        KeyMap { left, right, gas, brake, fire: Binding::Key(KeyCode::Space), oil: Binding::Key(KeyCode::KeyB) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bindings_read_as_people_type_them() {
        let read = |typed: &str| Binding::try_from(typed.to_owned()).ok().map(String::from);
        let cases = [
            ("a", "KeyA"),
            ("1", "Digit1"),
            (" left", "ArrowLeft"),
            ("SHIFTRIGHT", "ShiftRight"),
            ("numpad4", "Numpad4"),
            ("mouse2", "Mouse2"),
            ("pad2gas", "Pad2Gas"),
            ("None", "none"),
        ];
        for (typed, name) in cases {
            assert_eq!(read(typed).as_deref(), Some(name));
        }
        assert_eq!([read("Escape"), read("Shift"), read("")], [None, None, None]);
    }
}
