//! Sending requests to the server, and holding back passwords until its key has been checked.

use crate::app::dialogs::{Dialog, TrustKeyDialog};
use crate::app::services::Services;
use crate::app::state::State;
use crate::net::protocol::{DirectoryRequest, Request};
use crate::storage::KeyTrust;

/// Any password waits if the server's key has changed. An account's password also waits if the player
/// has never been shown the key.
pub fn send_or_ask_about_key(state: &mut State, services: &mut Services, request: Request) {
    let Some(session) = state.session_mut() else { return };
    // One's own server has neither an address nor a key to check.
    if request.has_password()
        && let (Some(address), Some(key)) = (session.client.address(), session.client.fingerprint())
    {
        let trust = services.store.trusted_keys_mut().check_and_remember(address, &key);
        let is_login = matches!(request, Request::Directory(DirectoryRequest::LogIn { .. }));
        let must_ask = match trust {
            KeyTrust::Changed => true,
            // Without its memory of keys, the game cannot tell a changed key from a new one.
            KeyTrust::Unconfirmed => is_login || services.store.load_fault().is_some(),
            KeyTrust::Confirmed => false,
        };
        if must_ask {
            let has_changed = trust == KeyTrust::Changed;
            state.dialog = Some(Dialog::TrustKey(TrustKeyDialog { key, has_changed, request }));
            return;
        }
    }
    session.send(request);
}

pub fn trust_key_and_send(state: &mut State, services: &mut Services, request: Request) {
    let Some(session) = state.session_mut() else { return };
    if let (Some(address), Some(key)) = (session.client.address(), session.client.fingerprint()) {
        services.store.trusted_keys_mut().confirm(address, key);
        session.send(request);
    }
}
