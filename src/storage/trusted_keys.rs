//! The keys that servers have shown, by which a server is known again before it is sent a password.

use crate::net::address::Address;
use crate::net::transport::Fingerprint;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The key of each server, by its address in lower case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TrustedKeys {
    /// The key that each address showed when it was first met, or when it was last confirmed.
    known_servers: BTreeMap<String, Fingerprint>,
    /// The keys that the player has looked at, and agreed to send an account's password to.
    login_servers: BTreeMap<String, Fingerprint>,
}

/// How far the key that a server shows is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyTrust {
    /// The address had another key before.
    Changed,
    /// The player has never been shown the key.
    Unconfirmed,
    Confirmed,
}

impl TrustedKeys {
    /// Remembers the key if it is the first that `address` shows.
    pub fn check_and_remember(&mut self, address: &Address, key: &Fingerprint) -> KeyTrust {
        let address = address.to_string().to_lowercase();
        let known_key = self.known_servers.entry(address.clone()).or_insert_with(|| key.clone());
        if known_key != key {
            KeyTrust::Changed
        } else if self.login_servers.get(&address) == Some(key) {
            KeyTrust::Confirmed
        } else {
            KeyTrust::Unconfirmed
        }
    }

    /// Notes that the player has seen this key, and accepts it.
    pub fn confirm(&mut self, address: &Address, key: Fingerprint) {
        let address = address.to_string().to_lowercase();
        self.known_servers.insert(address.clone(), key.clone());
        self.login_servers.insert(address, key);
    }
}
