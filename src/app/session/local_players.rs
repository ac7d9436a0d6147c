//! Keeps the players in the settings and this computer's players in the room in agreement.

use crate::net::client::{ClientState, Status};
use crate::net::protocol::{JoinRequest, Os, PlayerGroup, Refusal, Request};
use crate::storage::Settings;

/// Which of the players in the settings take part in a session.
pub struct LocalPlayers {
    /// True in a game against bots, until another player is added.
    is_first_player_only: bool,
    /// The last player in the settings was added in this session, and the room may still refuse them.
    has_unconfirmed_player: bool,
}

impl LocalPlayers {
    pub fn new(is_first_player_only: bool) -> LocalPlayers {
        LocalPlayers { is_first_player_only, has_unconfirmed_player: false }
    }

    pub fn join_request(&self, settings: &Settings) -> JoinRequest {
        JoinRequest { players: self.group(settings), os: Os::ours(), always_ready: settings.always_ready }
    }

    /// What to tell the room of a change in the settings.
    pub fn requests_for_change(&mut self, before: &Settings, now: &Settings) -> Vec<Request> {
        if now.players().len() != before.players().len() {
            self.has_unconfirmed_player = now.players().len() > before.players().len();
        }
        if self.has_unconfirmed_player {
            self.is_first_player_only = false;
        }
        let mut requests = Vec::new();
        if self.group(before) != self.group(now) {
            requests.push(Request::Players(self.group(now)));
        }
        if before.always_ready != now.always_ready {
            requests.push(Request::AlwaysReady(now.always_ready));
        }
        requests
    }

    /// What to tell the room again, since a change may have been lost with the link or refused during a game.
    pub fn requests_to_catch_up(
        &mut self,
        before: &ClientState,
        now: &ClientState,
        settings: &Settings,
    ) -> Vec<Request> {
        let seated = now.room.my_players().count();
        if seated == 0 || seated >= settings.players().len() {
            self.has_unconfirmed_player = false;
        }
        let has_just_joined = now.status == Status::Joined && before.status != Status::Joined;
        let mut requests = Vec::new();
        if has_just_joined {
            requests.push(Request::AlwaysReady(settings.always_ready));
        }
        if (has_just_joined || before.room.am_in_game()) && !now.room.am_in_game() {
            requests.push(Request::Players(self.group(settings)));
        }
        requests
    }

    /// Takes the player who was just added out of the settings again, if there is no seat for them.
    pub fn undo_if_refused(&mut self, refusal: &Refusal, settings: &mut Settings) {
        if self.has_unconfirmed_player && matches!(refusal, Refusal::KeptOut(reason) if reason.is_capacity_limit()) {
            let mut players = settings.players();
            players.pop();
            settings.set_players(players);
            self.has_unconfirmed_player = false;
        }
    }

    fn group(&self, settings: &Settings) -> PlayerGroup {
        settings.player_group(self.is_first_player_only)
    }
}
