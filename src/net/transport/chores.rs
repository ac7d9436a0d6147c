//! Hashing passwords and saving bans, on a thread of their own so that they never delay a tick.

use super::host::Command;
use super::pipe::Pipe;
use crate::net::protocol::{Ban, Password};
use crate::net::server::{Account, Chore};
use crate::worker::Worker;
use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};

/// What a dedicated server keeps in files.
pub struct Records {
    /// Gives the accounts if they have changed since it was last called. It should be quick when not.
    pub changed_accounts: Box<dyn FnMut() -> Option<Vec<Account>> + Send>,
    pub save_bans: SaveBans,
}

type SaveBans = Box<dyn Fn(&[Ban]) + Send>;

pub fn hash_password(password: &Password) -> String {
    Argon2::default().hash_password(password.reveal().as_bytes()).expect("the defaults are valid").to_string()
}

pub(super) fn start(save_bans: SaveBans, server: Pipe<Command>) -> Worker<Chore> {
    let work = move |chore| match chore {
        Chore::SaveBans(bans) => save_bans(&bans),
        Chore::Verify(verification) => {
            let hash = PasswordHash::new(&verification.account.hash);
            let is_right = hash.is_ok_and(|hash| {
                Argon2::default().verify_password(verification.password.reveal().as_bytes(), &hash).is_ok()
            });
            server.send(Command::Verified(verification, is_right));
        }
    };
    Worker::start(move |inbox| inbox.into_iter().for_each(work))
}
