//! Asking for a fire key before a game that needs one.

use super::key_capture;
use crate::app::input::KeyCapture;
use crate::app::intent::Intent;
use crate::app::services::Services;
use crate::app::state::State;
use crate::engine::keys::Keys;
use crate::engine::rules::{Preset, Rules};
use crate::net::protocol::Request;
use crate::storage::{Binding, Control, KeyMap, Settings};

/// Returns the intents to carry out now. Starting a game against bots and getting ready both wait until
/// every player at this computer can fire.
pub fn hold_back_for_fire_key(state: &mut State, services: &Services, intents: Vec<Intent>) -> Vec<Intent> {
    let settings = services.store.settings();
    let Some(slot) = player_who_needs_fire_key(state, settings, &intents) else { return intents };
    if let Some(session) = state.session_mut() {
        session.has_asked_for_fire_key = true;
    }
    // A change of settings cannot wait, since its copy from before the capture would undo the capture.
    let cannot_wait = |intent: &Intent| matches!(intent, Intent::ChangeSettings(_) | Intent::CloseResults);
    let (immediate, waiting) = intents.into_iter().partition(cannot_wait);
    key_capture::start(state, KeyCapture::rebind(settings, slot, Control::Fire), waiting);
    services.context.request_repaint();
    immediate
}

/// The slot of the first local player who is about to play without a fire key.
fn player_who_needs_fire_key(state: &State, settings: &Settings, intents: &[Intent]) -> Option<usize> {
    let first_without = |rules: &Rules, player_count: usize| {
        settings.players().iter().take(player_count).position(|player| needs_fire_key(&player.keys, rules))
    };
    for intent in intents {
        if let Intent::PlayBots(mode) = intent {
            return first_without(&Preset::first_of(*mode).rules, 1);
        }
    }
    let session = state.session()?;
    let room = session.room();
    if room.players.len() < 2 || room.am_in_game() {
        return None;
    }
    let is_getting_ready = intents.contains(&Request::Ready(true).into());
    // A player who is always ready never clicks Ready, so they are asked once in the lobby.
    let is_ready_unasked = room.am_ready() && !session.has_asked_for_fire_key && state.capture.is_none();
    if is_getting_ready || is_ready_unasked { first_without(&session.rules(), room.my_players().count()) } else { None }
}

fn needs_fire_key(keys: &KeyMap, rules: &Rules) -> bool {
    let drops_oil_with_it = rules.keys().has(Keys::OIL) && keys.get(Control::Oil) == Binding::None;
    keys.get(Control::Fire) == Binding::None && (rules.keys().has(Keys::FIRE) || drops_oil_with_it)
}
