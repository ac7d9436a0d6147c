//! Logging in to an account. The hashing itself is a chore for another thread.

use super::peer::ConnectionId;
use super::{Account, Server, ServerJob};
use crate::net::protocol::*;
use crate::net::time::ServerTime;
use crate::text::Name;

/// About a second of hashing.
const VERIFYING_MAX: usize = 32;

#[derive(Debug, PartialEq, Eq)]
pub struct PasswordCheck {
    pub peer: ConnectionId,
    pub household: Option<PeerIdentity>,
    pub account: Account,
    pub password: Password,
}

impl Server {
    /// Whoever is logged in to an account that is gone, or has a new password, is a guest again.
    pub fn set_accounts(&mut self, accounts: Vec<Account>) {
        self.accounts = accounts;
    }

    pub fn finish_login(&mut self, verification: PasswordCheck, is_right: bool) {
        self.verifying -= 1;
        let PasswordCheck { peer: id, household, account, .. } = verification;
        let Some(peer) = self.peers.get_mut(&id) else { return };
        if is_right {
            self.guesses.give_back(household);
            let name = account.name.clone();
            peer.visitor.account = Some(account);
            self.send(id, &Update::LoggedIn(name));
        } else {
            log::info!("A wrong password was given for the account {}", account.name);
            self.send(id, &Update::Refused(Refusal::WrongLogin));
        }
    }

    pub(super) fn account_of(&self, id: ConnectionId) -> Option<&Account> {
        let own = self.peers.get(&id)?.visitor.account.as_ref()?;
        self.accounts.iter().find(|account| account.name == own.name && account.hash == own.hash)
    }

    pub(super) fn log_in(
        &mut self,
        now: ServerTime,
        id: ConnectionId,
        name: &Name,
        password: Password,
    ) -> Result<(), Refusal> {
        let household = self.peers[&id].origin.identity();
        if self.verifying >= VERIFYING_MAX {
            return Err(Refusal::TooFast);
        }
        if !self.guesses.take(now, household) {
            return Err(DisconnectReason::TooManyGuesses.into());
        }
        // A quick no gives away nothing: reserved nicknames already tell which accounts there are.
        let account =
            self.accounts.iter().find(|account| account.name.reads_like(name)).ok_or(Refusal::WrongLogin)?.clone();
        self.verifying += 1;
        self.chores.push_back(ServerJob::CheckPassword(PasswordCheck { peer: id, household, account, password }));
        Ok(())
    }
}
