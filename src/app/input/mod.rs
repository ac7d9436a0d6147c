//! Steering input. It goes from the system's event straight to the client, not through a frame,
//! and not through egui, which merges the numpad with the top row and swallows some chords.

mod assists;
mod capture;
#[cfg(any(feature = "gamepads", not(target_os = "linux")))]
pub mod gamepads;

pub mod wheel;

use crate::storage::{Binding, Control, KeyMap};
pub use capture::Capture;

use crate::engine::keys::Keys;
use crate::engine::rules::Rules;
use crate::net::protocol::LOCAL_PLAYERS_MAX;
use crate::net::transport::ClientThread;
use assists::Assists;
use parking_lot::{Mutex, MutexGuard};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

/// After a game, steering keys stay away from the menus until they have rested for this long.
const REST: Duration = Duration::from_millis(900);

/// Who gets a press besides the worm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// The menus get it too.
    #[default]
    Menus,
    /// Steering keys never reach the menus, so that no popup can take them.
    Driving,
    /// Keys that write do not steer.
    Typing,
    /// The next press is wanted as a binding.
    Capturing,
}

/// A press, with the character that the player's layout gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Press {
    pub binding: Binding,
    pub character: Option<String>,
}

#[derive(Default)]
struct State {
    mode: Mode,
    is_in_background: bool,
    restless_until: Option<Instant>,
    maps: Vec<KeyMap>,
    rules: Rules,
    assists: [Assists; LOCAL_PLAYERS_MAX],
    down: Vec<Binding>,
    session: Weak<ClientThread>,
    captured: Vec<Press>,
    /// From gamepads.
    menu_keys: Vec<egui::Key>,
}

#[derive(Clone, Default)]
pub struct Controls(Arc<Mutex<State>>);

impl Controls {
    /// True if the press is used up, and the menus must not see it. Repeats change nothing.
    pub fn press(&self, press: Press) -> bool {
        let (mut state, binding) = (self.state(), press.binding);
        let is_repeat = state.down.contains(&binding);
        if state.mode == Mode::Typing && press.character.is_some() {
            return false;
        }
        if !is_repeat {
            state.down.push(binding);
            state.steer();
        }
        let steers = !matches!(binding, Binding::Mouse(_))
            && (0..state.maps.len()).any(|slot| state.control_of(slot, binding).is_some());
        match state.mode {
            Mode::Capturing if !binding.is_reserved() => {
                state.captured.extend((!is_repeat).then_some(press));
                true
            }
            Mode::Driving => steers,
            Mode::Menus if steers && state.restless_until.is_some_and(|until| Instant::now() < until) => {
                state.restless_until = Some(Instant::now() + REST);
                true
            }
            _ => false,
        }
    }

    /// Releases all that `is_up` holds for.
    pub fn release(&self, is_up: impl Fn(Binding) -> bool) {
        let mut state = self.state();
        state.down.retain(|&binding| !is_up(binding));
        state.steer();
    }

    pub fn keys_down(&self) -> Vec<Binding> {
        self.state().down.clone()
    }

    pub fn is_down(&self, binding: Binding) -> bool {
        self.state().down.contains(&binding)
    }

    /// What the local player in `slot` holds.
    pub fn held(&self, slot: usize) -> Keys {
        self.state().held(slot)
    }

    pub fn set_mode(&self, mode: Mode) {
        self.state().mode = mode;
    }

    /// Players go on pressing for a while, and would work the menus blindly.
    pub fn end_game(&self) {
        self.state().restless_until = Some(Instant::now() + REST);
    }

    pub fn set_maps(&self, maps: Vec<KeyMap>) {
        let mut state = self.state();
        state.maps = maps;
        state.steer();
    }

    pub fn steer(&self, session: &Arc<ClientThread>) {
        let mut state = self.state();
        state.session = Arc::downgrade(session);
        state.steer();
    }

    pub fn set_rules(&self, rules: &Rules) {
        let mut state = self.state();
        if std::mem::replace(&mut state.rules, *rules) != *rules {
            state.steer();
        }
    }

    pub fn take_captured(&self) -> Vec<Press> {
        std::mem::take(&mut self.state().captured)
    }

    /// Gamepads are heard everywhere, and must not work the menus of a window that is not in use.
    pub fn set_focused(&self, is_focused: bool) {
        self.state().is_in_background = !is_focused;
    }

    /// For when the window loses the focus: their releases go to the other window.
    pub fn release_keys(&self) {
        self.release(|binding| !matches!(binding, Binding::Pad(..)));
    }

    pub fn push_menu_key(&self, key: egui::Key) {
        let mut state = self.state();
        if !state.is_in_background {
            state.menu_keys.push(key);
        }
    }

    pub fn take_menu_keys(&self) -> Vec<egui::Key> {
        std::mem::take(&mut self.state().menu_keys)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock()
    }
}

impl State {
    /// A gamepad that nobody has bound steers the first player, so that picking one up is enough.
    fn control_of(&self, slot: usize, binding: Binding) -> Option<Control> {
        let is_bound = |pad| {
            self.maps
                .iter()
                .any(|map| Control::ALL.iter().any(|&control| map.control_of(Binding::Pad(pad, control)).is_some()))
        };
        match binding {
            Binding::Pad(pad, control) if slot == 0 && !is_bound(pad) => Some(control),
            _ => self.maps.get(slot)?.control_of(binding),
        }
    }

    fn held(&mut self, slot: usize) -> Keys {
        let controls = self.down.iter().filter_map(|&binding| self.control_of(slot, binding));
        let down = controls.fold(Keys::NONE, |keys, control| keys.with(control.key()));
        self.maps.get(slot).map_or(Keys::NONE, |map| self.assists[slot].apply(down, map, &self.rules))
    }

    fn steer(&mut self) {
        if let Some(session) = self.session.upgrade() {
            let now = Instant::now();
            session.steer(|client| {
                for slot in 0..self.maps.len() {
                    client.hold(now, slot, self.held(slot));
                }
                true
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use winit::keyboard::KeyCode;

    #[test]
    fn keys_that_are_still_being_pressed_as_a_game_ends_do_not_reach_the_menus() {
        let controls = Controls::default();
        controls.set_maps(vec![KeyMap::default()]);
        let is_used_up = |code| controls.press(Press { binding: Binding::Key(code), character: None });
        assert!(!is_used_up(KeyCode::Space));
        controls.end_game();
        assert_eq!([KeyCode::Space, KeyCode::ArrowUp, KeyCode::Enter].map(is_used_up), [true, true, false]);
        controls.state().restless_until = Some(Instant::now());
        assert!(!is_used_up(KeyCode::Space));
    }
}
