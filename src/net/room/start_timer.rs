//! When a room without a gamemaster starts its next game.

use super::roster::Roster;
use crate::net::time::ServerTime;
use std::time::Duration;

const START_AFTER_ALL_ARE_READY: Duration = Duration::from_secs(3);
const START_AFTER_FIRST_IS_READY: Duration = Duration::from_secs(15);

/// Remembers since when the members in a lobby have been ready.
#[derive(Default)]
pub struct StartTimer {
    any_ready_since: Option<ServerTime>,
    all_ready_since: Option<ServerTime>,
}

impl StartTimer {
    pub fn update(&mut self, now: ServerTime, roster: &Roster) {
        let connected = || roster.members().map(|(_, member)| member).filter(|member| !member.is_reconnecting);
        if !connected().any(|member| member.is_ready) {
            *self = StartTimer::default();
            return;
        }
        self.any_ready_since.get_or_insert(now);
        if connected().all(|member| member.is_ready) {
            self.all_ready_since.get_or_insert(now);
        } else {
            self.all_ready_since = None;
        }
    }

    pub fn starts_at(&self) -> Option<ServerTime> {
        let after_first = self.any_ready_since.map(|since| since + START_AFTER_FIRST_IS_READY);
        let after_all = self.all_ready_since.map(|since| since + START_AFTER_ALL_ARE_READY);
        after_first.into_iter().chain(after_all).min()
    }
}
