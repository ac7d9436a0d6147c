//! Steering input. It goes from the system's event straight to the client. It does not wait for a frame,
//! and does not pass through egui, which merges the numpad with the top row and swallows some chords.

mod assists;
mod capture;
#[cfg(any(feature = "gamepads", not(target_os = "linux")))]
pub mod gamepads;
pub mod wheel;

pub use capture::KeyCapture;

use crate::engine::keys::Keys;
use crate::engine::rules::Rules;
use crate::net::protocol::LOCAL_PLAYERS_MAX;
use crate::net::transport::ClientThread;
use crate::storage::{Binding, Control, KeyMap};
use assists::DrivingAssists;
use parking_lot::Mutex;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

/// After a game, steering keys are kept from the menus until none has been pressed for this long.
const QUIET_AFTER_GAME: Duration = Duration::from_millis(900);

/// Who gets a press besides the worm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InputMode {
    /// The menus get every press too.
    #[default]
    Menus,
    /// Steering keys never reach the menus, so that no popup can take them.
    Driving,
    /// Keys that write a character do not steer.
    Typing,
    /// The next press is wanted as a binding.
    Capturing,
}

/// A key, mouse button or gamepad control that has gone down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Press {
    pub binding: Binding,
    /// What the key writes in the player's layout, if anything.
    pub character: Option<String>,
}

/// Turns presses into each local player's keys. The window's thread and the gamepads' thread share it.
#[derive(Clone, Default)]
pub struct Controls(Arc<Mutex<InputState>>);

#[derive(Default)]
struct InputState {
    mode: InputMode,
    is_in_background: bool,
    /// Steering keys are kept from the menus until then.
    menus_blocked_until: Option<Instant>,
    /// One for each local player.
    key_maps: Vec<KeyMap>,
    rules: Rules,
    assists: [DrivingAssists; LOCAL_PLAYERS_MAX],
    down: Vec<Binding>,
    client: Weak<ClientThread>,
    captured: Vec<Press>,
    /// The keys that gamepads have pressed for the menus.
    menu_keys: Vec<egui::Key>,
}

impl Controls {
    /// True if the press is used up, and the menus must not see it. A key's repeats change nothing.
    pub fn press(&self, press: Press) -> bool {
        let mut input = self.0.lock();
        if input.mode == InputMode::Typing && press.character.is_some() {
            return false;
        }
        let is_repeat = input.down.contains(&press.binding);
        if !is_repeat {
            input.down.push(press.binding);
            input.send_keys();
        }
        let is_steering_key = input.is_steering_key(press.binding);
        let are_menus_blocked = input.menus_blocked_until.is_some_and(|until| Instant::now() < until);
        match input.mode {
            InputMode::Capturing if !press.binding.is_reserved() => {
                if !is_repeat {
                    input.captured.push(press);
                }
                true
            }
            InputMode::Driving => is_steering_key,
            InputMode::Menus if is_steering_key && are_menus_blocked => {
                input.menus_blocked_until = Some(Instant::now() + QUIET_AFTER_GAME);
                true
            }
            _ => false,
        }
    }

    /// Releases every binding for which `is_up` holds.
    pub fn release(&self, is_up: impl Fn(Binding) -> bool) {
        let mut input = self.0.lock();
        input.down.retain(|&binding| !is_up(binding));
        input.send_keys();
    }

    /// Releases the keyboard and the mouse. When the window loses the focus, their real releases go to another.
    pub fn release_keyboard_and_mouse(&self) {
        self.release(|binding| !matches!(binding, Binding::Pad(..)));
    }

    pub fn keys_down(&self) -> Vec<Binding> {
        self.0.lock().down.clone()
    }

    /// The keys that the worm of the local player in `slot` gets.
    pub fn held(&self, slot: usize) -> Keys {
        self.0.lock().held(slot)
    }

    pub fn set_mode(&self, mode: InputMode) {
        self.0.lock().mode = mode;
    }

    /// Keeps steering keys from the menus for a while, since players go on pressing them after a game.
    pub fn end_game(&self) {
        self.0.lock().menus_blocked_until = Some(Instant::now() + QUIET_AFTER_GAME);
    }

    pub fn set_key_maps(&self, key_maps: Vec<KeyMap>) {
        let mut input = self.0.lock();
        input.key_maps = key_maps;
        input.send_keys();
    }

    pub fn set_rules(&self, rules: &Rules) {
        let mut input = self.0.lock();
        if input.rules != *rules {
            input.rules = *rules;
            input.send_keys();
        }
    }

    /// Sends the keys to this client from now on, for as long as it lives.
    pub fn connect(&self, client: &Arc<ClientThread>) {
        let mut input = self.0.lock();
        input.client = Arc::downgrade(client);
        input.send_keys();
    }

    /// The presses that were made in [`InputMode::Capturing`] since the last call.
    pub fn take_captured(&self) -> Vec<Press> {
        std::mem::take(&mut self.0.lock().captured)
    }

    /// Gamepads are heard everywhere, and must not work the menus of a window that is not in use.
    pub fn set_focused(&self, is_focused: bool) {
        self.0.lock().is_in_background = !is_focused;
    }

    pub fn push_menu_key(&self, key: egui::Key) {
        let mut input = self.0.lock();
        if !input.is_in_background {
            input.menu_keys.push(key);
        }
    }

    pub fn take_menu_keys(&self) -> Vec<egui::Key> {
        std::mem::take(&mut self.0.lock().menu_keys)
    }
}

impl InputState {
    /// A mouse button never counts, so that it can always click.
    fn is_steering_key(&self, binding: Binding) -> bool {
        let steers = |slot| self.control_of(slot, binding).is_some();
        !matches!(binding, Binding::Mouse(_)) && (0..self.key_maps.len()).any(steers)
    }

    /// A gamepad that nobody has bound steers the first player, so that picking one up is enough.
    fn control_of(&self, slot: usize, binding: Binding) -> Option<Control> {
        match binding {
            Binding::Pad(pad, control) if slot == 0 && !self.is_pad_bound(pad) => Some(control),
            _ => self.key_maps.get(slot)?.control_of(binding),
        }
    }

    fn is_pad_bound(&self, pad: u16) -> bool {
        let uses_pad =
            |keys: &KeyMap| Control::ALL.iter().any(|&control| keys.control_of(Binding::Pad(pad, control)).is_some());
        self.key_maps.iter().any(uses_pad)
    }

    fn held(&mut self, slot: usize) -> Keys {
        let Some(key_map) = self.key_maps.get(slot) else { return Keys::NONE };
        let controls = self.down.iter().filter_map(|&binding| self.control_of(slot, binding));
        let down = controls.fold(Keys::NONE, |keys, control| keys.with(control.key()));
        self.assists[slot].apply(down, key_map, &self.rules)
    }

    fn send_keys(&mut self) {
        let Some(client) = self.client.upgrade() else { return };
        let now = Instant::now();
        client.steer(|client| {
            for slot in 0..self.key_maps.len() {
                client.hold(now, slot, self.held(slot));
            }
            true
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use winit::keyboard::KeyCode;

    #[test]
    fn keys_that_are_still_being_pressed_as_a_game_ends_do_not_reach_the_menus() {
        let controls = Controls::default();
        controls.set_key_maps(vec![KeyMap::default()]);
        let is_used_up = |code| controls.press(Press { binding: Binding::Key(code), character: None });
        assert!(!is_used_up(KeyCode::Space));
        controls.end_game();
        assert_eq!([KeyCode::Space, KeyCode::ArrowUp, KeyCode::Enter].map(is_used_up), [true, true, false]);
        controls.0.lock().menus_blocked_until = Some(Instant::now());
        assert!(!is_used_up(KeyCode::Space));
    }
}
