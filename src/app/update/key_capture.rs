//! Binding keys by pressing them.

use crate::app::input::KeyCapture;
use crate::app::intent::Intent;
use crate::app::services::Services;
use crate::app::state::{CapturePrompt, State};
use crate::storage::{Binding, Control};

pub fn start(state: &mut State, capture: KeyCapture, waiting_intents: Vec<Intent>) {
    state.capture = Some(CapturePrompt { capture, waiting_intents });
}

/// Gives the keys that have been pressed since the last frame to the capture, if there is one.
pub fn apply_presses(state: &mut State, services: &mut Services) {
    let presses = services.controls.take_captured();
    let Some(prompt) = &mut state.capture else { return };
    for press in presses {
        prompt.capture.add_press(&press, services.store.settings_mut());
        if prompt.capture.is_complete() {
            return stop(state, services);
        }
    }
}

/// Stores the captured keys, and goes on with whatever was waiting for a fire key if there now is one.
pub fn stop(state: &mut State, services: &mut Services) {
    let Some(CapturePrompt { capture, waiting_intents }) = state.capture.take() else { return };
    capture.store(services.store.settings_mut());
    if capture.slot.is_some() && capture.keys.get(Control::Fire) != Binding::None {
        if let Some(session) = state.session_mut() {
            session.has_asked_for_fire_key = false;
        }
        super::apply_intents(state, services, waiting_intents);
    }
}
