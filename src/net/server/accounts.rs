//! Accounts, and logging in to one. The hashing itself is a job for another thread.

use super::connection::{Connection, ConnectionId};
use crate::net::protocol::{DisconnectReason, Password, PeerIdentity, PlayerGroup, Profile, Refusal};
use crate::text::Name;

/// This many checks are about a second of hashing.
const CHECKS_PENDING_MAX: usize = 32;

/// A reserved nickname with its password, as stored in `accounts.toml`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Account {
    pub name: Name,
    /// An Argon2 hash in PHC form.
    pub hash: String,
    #[serde(default)]
    pub admin: bool,
}

/// A login whose password must be compared with the account's hash.
#[derive(Debug, PartialEq, Eq)]
pub struct PasswordCheck {
    pub connection: ConnectionId,
    pub peer: Option<PeerIdentity>,
    pub account: Account,
    pub password: Password,
}

/// A server's accounts, and the count of logins under way.
#[derive(Default)]
pub struct Accounts {
    accounts: Vec<Account>,
    checks_pending: usize,
}

impl Accounts {
    pub fn replace(&mut self, accounts: Vec<Account>) {
        self.accounts = accounts;
    }

    /// The account that a connection is logged in to, unless it has since been removed or given a new password.
    pub fn logged_in(&self, connection: &Connection) -> Option<&Account> {
        let at_login = connection.client.account.as_ref()?;
        self.accounts.iter().find(|account| account.name == at_login.name && account.hash == at_login.hash)
    }

    pub fn logged_in_admin(&self, connection: &Connection) -> Option<&Account> {
        self.logged_in(connection).filter(|account| account.admin)
    }

    /// Fails if one of `group` has the nickname of an account that the connection is not logged in to.
    pub fn check_names(&self, connection: &Connection, group: &PlayerGroup) -> Result<(), DisconnectReason> {
        let own_name = self.logged_in(connection).map(|account| &account.name);
        for Profile { name, .. } in group.profiles() {
            if self.accounts.iter().any(|account| account.name.reads_like(name) && Some(&account.name) != own_name) {
                return Err(DisconnectReason::NameReserved(name.clone()));
            }
        }
        Ok(())
    }

    pub fn has_too_many_checks_pending(&self) -> bool {
        self.checks_pending >= CHECKS_PENDING_MAX
    }

    /// Counts a check as pending, and returns the account whose hash it needs.
    pub fn begin_check(&mut self, name: &Name) -> Result<Account, Refusal> {
        // A quick no gives away nothing: reserved nicknames already tell which accounts there are.
        let account = self.accounts.iter().find(|account| account.name.reads_like(name)).ok_or(Refusal::WrongLogin)?;
        self.checks_pending += 1;
        Ok(account.clone())
    }

    pub fn end_check(&mut self) {
        self.checks_pending -= 1;
    }
}
