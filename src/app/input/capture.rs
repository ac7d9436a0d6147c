//! Binding keys by pressing them: one key of a player, or all the keys of a new one.

use super::Press;
use crate::net::colour::Colour;
use crate::nickname::nickname;
use crate::storage::{Binding, Control, KeyMap, LocalPlayer, Settings};
use crate::text::Name;

/// The keys that have been pressed so far, and those that are still wanted.
#[derive(Clone, Debug, PartialEq)]
pub struct KeyCapture {
    /// The player whose keys these are. None for a new player.
    pub slot: Option<usize>,
    pub keys: KeyMap,
    /// The controls that still need a key, the next first.
    pub wanted: Vec<Control>,
    /// Why the last key that was pressed cannot be used.
    pub clash: Option<String>,
}

impl KeyCapture {
    pub fn rebind(settings: &Settings, slot: usize, control: Control) -> KeyCapture {
        KeyCapture { slot: Some(slot), keys: settings.players()[slot].keys, wanted: vec![control], clash: None }
    }

    pub fn new_player(wanted: &[Control]) -> KeyCapture {
        KeyCapture { slot: None, keys: KeyMap::EMPTY, wanted: wanted.to_vec(), clash: None }
    }

    pub fn is_complete(&self) -> bool {
        self.wanted.is_empty()
    }

    /// Whether a new player has the keys to steer with, so that the rest can be skipped.
    pub fn has_new_player(&self) -> bool {
        self.slot.is_none() && !self.wanted.contains(&Control::Right)
    }

    /// Gives the next control this key, unless it is in use. `settings` learns what is printed on the key.
    pub fn add_press(&mut self, press: &Press, settings: &mut Settings) {
        remember_label(press, settings);
        self.clash = self.find_clash(press.binding, settings);
        if self.clash.is_some() {
            return;
        }
        let control = self.wanted.remove(0);
        // If the player had the key for another control, the two controls change keys.
        if let Some(earlier) = self.keys.control_of(press.binding) {
            self.keys.set(earlier, self.keys.get(control));
        }
        self.keys.set(control, press.binding);

        // One press is enough to know all of a new player's gamepad.
        if let (Binding::Pad(pad, _), None, Control::Left) = (press.binding, self.slot, control) {
            for control in Control::ALL {
                self.keys.set(control, Binding::Pad(pad, control));
            }
            self.wanted.clear();
        }
    }

    /// Writes the keys into the settings. A new player is added only if they can steer.
    pub fn store(&self, settings: &mut Settings) {
        let mut players = settings.players();
        if let Some(player) = self.slot.and_then(|slot| players.get_mut(slot)) {
            player.keys = self.keys;
        } else if self.has_new_player() {
            players.push(new_player(self.keys, &players));
        }
        settings.set_players(players);
    }

    fn find_clash(&self, binding: Binding, settings: &Settings) -> Option<String> {
        let label = binding.label(&settings.key_labels);
        for (slot, player) in settings.players().iter().enumerate() {
            if Some(slot) != self.slot && player.keys.control_of(binding).is_some() {
                return Some(format!("{} already uses {label}.", player.nickname));
            }
        }
        let earlier = self.keys.control_of(binding).filter(|_| self.slot.is_none())?;
        Some(format!("{label} is already {earlier:?}."))
    }
}

/// Notes what the player's layout prints on a key, where that is not as on a US keyboard.
fn remember_label(press: &Press, settings: &mut Settings) {
    let Some(label) = press.character.as_ref().and_then(|character| Name::new(&character.to_uppercase()).ok()) else {
        return;
    };
    let key_name = press.binding.to_string();
    if press.binding.label(&settings.key_labels) != label.as_str() && !key_name.starts_with("Numpad") {
        settings.key_labels.insert(key_name, label);
    }
}

/// A player with a nickname and a colour that none of the `others` has.
fn new_player(keys: KeyMap, others: &[LocalPlayer]) -> LocalPlayer {
    let is_free = |name: &Name| others.iter().all(|player| !player.nickname.reads_like(name));
    let nickname = std::iter::repeat_with(|| nickname(rand::random())).find(is_free).expect("it never ends");
    let colours_taken: Vec<Colour> = others.iter().map(|player| player.colour).collect();
    LocalPlayer { nickname, colour: Colour::PALETTE[0].distinct_from(&colours_taken), keys }
}
