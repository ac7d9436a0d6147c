//! Asking each player at this computer for a fire key, before a game that needs one.

use crate::app::App;
use crate::app::input::Capture;
use crate::app::intents::Intent;
use crate::engine::keys::Keys;
use crate::engine::rules::{Preset, Rules};
use crate::net::protocol::Request;
use crate::storage::{Binding, Control};

impl App {
    /// The intents to carry out now. Getting ready waits until everyone can fire, and is dropped
    /// if one of them cancels.
    pub(super) fn once_armed(&mut self, mut intents: Vec<Intent>) -> Vec<Intent> {
        if let Some(asked) =
            self.capture.as_ref().filter(|_| intents.contains(&Intent::Capture(None))).and_then(|capture| capture.slot)
        {
            let has_answered = self
                .store
                .settings
                .players()
                .get(asked)
                .is_some_and(|player| player.keys.get(Control::Fire) != Binding::None);
            self.has_asked_for_fire_key &= !has_answered;
            intents.extend(std::mem::take(&mut self.after_capture).into_iter().filter(|_| has_answered));
        }
        let in_lobby = self.visit.as_ref().filter(|visit| visit.view.players.len() > 1 && !visit.view.am_in_game());
        // Someone who is always ready is asked once.
        let is_due = intents.contains(&Request::Ready(true).into())
            || (in_lobby.is_some_and(|visit| visit.view.am_ready())
                && !self.has_asked_for_fire_key
                && self.capture.is_none());
        let quick_game =
            intents.iter().find_map(|intent| if let Intent::PlayBots(mode) = intent { Some(*mode) } else { None });
        let unarmed = match (quick_game, in_lobby.filter(|_| is_due)) {
            (Some(mode), _) => self.first_unarmed(&Preset::first_of(mode).rules, 1),
            (None, Some(visit)) => self.first_unarmed(&visit.rules(), visit.view.my_players().count()),
            (None, None) => None,
        };
        let Some(slot) = unarmed else { return intents };
        intents.retain(|intent| *intent != Intent::Capture(None));
        (self.after_capture, self.has_asked_for_fire_key) = (intents, true);
        vec![Intent::Capture(Some(Capture::rebind(&self.store.settings, slot, Control::Fire)))]
    }

    fn first_unarmed(&self, rules: &Rules, players: usize) -> Option<usize> {
        let mut maps = self.store.settings.players().into_iter().take(players).map(|player| player.keys);
        maps.position(|keys| {
            let drops_oil_with_it = rules.keys().has(Keys::OIL) && keys.get(Control::Oil) == Binding::None;
            keys.get(Control::Fire) == Binding::None && (rules.keys().has(Keys::FIRE) || drops_oil_with_it)
        })
    }
}
