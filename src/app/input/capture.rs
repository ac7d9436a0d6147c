//! Binding keys by pressing them: one key of a player, or all of a new one.

use super::{Binding, Control, KeyMap, Press};
use crate::net::colour::Colour;
use crate::nickname::nickname;
use crate::storage::{LocalPlayer, Settings};
use crate::text::Name;

#[derive(Clone, Debug, PartialEq)]
pub struct Capture {
    /// None for a new player.
    pub slot: Option<usize>,
    pub keys: KeyMap,
    /// Still to be pressed, the next first.
    pub wanted: Vec<Control>,
    pub clash: Option<String>,
}

impl Capture {
    pub fn rebind(settings: &Settings, slot: usize, control: Control) -> Capture {
        Capture { slot: Some(slot), keys: settings.players()[slot].keys, wanted: vec![control], clash: None }
    }

    pub fn new_player(wanted: &[Control]) -> Capture {
        Capture { slot: None, keys: KeyMap::EMPTY, wanted: wanted.to_vec(), clash: None }
    }

    /// True once the capture is complete and in the settings.
    pub fn take(&mut self, press: &Press, settings: &mut Settings) -> bool {
        let (binding, control) = (press.binding, self.wanted[0]);
        if let Some(label) = press.character.as_ref().and_then(|character| Name::new(&character.to_uppercase()).ok()) {
            let is_usual = binding.label(&settings.key_labels) == label.as_str();
            settings.key_labels.extend(
                (!is_usual && !binding.to_string().starts_with("Numpad")).then(|| (binding.to_string(), label)),
            );
        }
        let others = settings.players().into_iter().enumerate().filter(|&(slot, _)| Some(slot) != self.slot);
        let owner = others.map(|(_, player)| player).find(|player| player.keys.control_of(binding).is_some());
        let label = binding.label(&settings.key_labels);
        self.clash = match (owner, self.keys.control_of(binding)) {
            (Some(owner), _) => Some(format!("{} already uses {label}.", owner.nickname)),
            (None, Some(earlier)) if self.slot.is_none() => Some(format!("{label} is already {earlier:?}.")),
            (None, earlier) => {
                // Within one player, the two controls change places.
                earlier.inspect(|&earlier| self.keys.set(earlier, self.keys.get(control)));
                self.keys.set(control, binding);
                self.wanted.remove(0);
                None
            }
        };
        // One press is enough to know a gamepad's other controls.
        if let (Binding::Pad(pad, _), None, Control::Left, None) = (binding, self.slot, control, &self.clash) {
            Control::ALL.into_iter().for_each(|control| self.keys.set(control, Binding::Pad(pad, control)));
            self.wanted.clear();
        }
        self.wanted.is_empty() && self.finish(settings)
    }

    /// Stores the keys so far, if they are enough to steer.
    pub fn finish(&self, settings: &mut Settings) -> bool {
        let mut players = settings.players();
        match self.slot.and_then(|slot| players.get_mut(slot)) {
            _ if self.keys.get(Control::Right) == Binding::None && self.slot.is_none() => return false,
            Some(player) => player.keys = self.keys,
            None => {
                let is_free = |name: &Name| players.iter().all(|player| !player.nickname.reads_like(name));
                let nickname =
                    std::iter::repeat_with(|| nickname(rand::random())).find(is_free).expect("it never ends");
                let colour =
                    Colour::PALETTE[0].distinct_from(&players.iter().map(|player| player.colour).collect::<Vec<_>>());
                players.push(LocalPlayer { nickname, colour, keys: self.keys });
            }
        }
        settings.set_players(players);
        true
    }
}
