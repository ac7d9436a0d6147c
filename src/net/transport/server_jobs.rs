//! Checking passwords and saving bans, on a thread of their own so that they never delay a tick.

use crate::net::protocol::{Ban, Password};
use crate::net::server::{Account, PasswordCheck, ServerJob};
use crate::worker::Worker;
use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};

/// The server thread's access to the files of a dedicated server.
pub struct ServerStorage {
    pub changed_accounts: ChangedAccounts,
    pub save_bans: SaveBans,
}

/// A function that gives the accounts if they have changed since its last call. It should be quick when they have not.
pub(super) type ChangedAccounts = Box<dyn FnMut() -> Option<Vec<Account>> + Send>;
type SaveBans = Box<dyn Fn(&[Ban]) + Send>;

/// The Argon2id hash of a password, in PHC form.
pub fn hash_password(password: &Password) -> String {
    Argon2::default().hash_password(password.reveal().as_bytes()).expect("the defaults are valid").to_string()
}

fn matches_hash(password: &Password, hash: &str) -> bool {
    let Ok(hash) = PasswordHash::new(hash) else { return false };
    Argon2::default().verify_password(password.reveal().as_bytes(), &hash).is_ok()
}

/// Starts the thread. It calls `on_checked` with each password check, and whether the password was right.
pub(super) fn start(
    save_bans: SaveBans,
    on_checked: impl Fn(PasswordCheck, bool) + Send + 'static,
) -> Worker<ServerJob> {
    Worker::start(move |jobs| {
        for job in jobs {
            match job {
                ServerJob::SaveBans(bans) => save_bans(&bans),
                ServerJob::CheckPassword(check) => {
                    let is_right = matches_hash(&check.password, &check.account.hash);
                    on_checked(check, is_right);
                }
            }
        }
    })
}
