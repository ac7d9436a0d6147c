//! A rate limit for each peer, and one for all peers together.

use super::protocol::PeerIdentity;
use super::time::ServerTime;
use super::token_bucket::{Rate, TokenBucket};
use std::collections::BTreeMap;

/// The most peers that are tracked. Those whose buckets are full again are forgotten to make space, and a peer for whom
/// there is none meets only the total limit.
const PEERS_MAX: usize = 4096;

/// Limits how often one kind of thing may happen.
pub struct RateLimiter {
    per_peer_rate: Rate,
    total_rate: Rate,
    limits_loopback: bool,
    per_peer: BTreeMap<PeerIdentity, TokenBucket>,
    total: TokenBucket,
}

impl RateLimiter {
    /// Makes a limiter under which loopback counts only towards the total.
    pub fn new(per_peer_rate: Rate, total_rate: Rate) -> RateLimiter {
        RateLimiter {
            per_peer_rate,
            total_rate,
            limits_loopback: false,
            per_peer: BTreeMap::new(),
            total: TokenBucket::default(),
        }
    }

    pub fn also_limiting_loopback(self) -> RateLimiter {
        RateLimiter { limits_loopback: true, ..self }
    }

    /// Counts one use, and returns whether it is allowed. `peer` is `None` for the host, who is never limited.
    pub fn try_take(&mut self, now: ServerTime, peer: Option<PeerIdentity>) -> bool {
        let Some(peer) = peer else { return true };
        if self.per_peer.len() >= PEERS_MAX {
            self.per_peer.retain(|_, bucket| !bucket.is_full(now));
        }
        let is_limited = self.limits_loopback || !peer.is_loopback();
        let can_be_tracked = self.per_peer.len() < PEERS_MAX || self.per_peer.contains_key(&peer);
        if is_limited && can_be_tracked && !self.per_peer.entry(peer).or_default().try_take(self.per_peer_rate, now) {
            return false;
        }
        self.total.try_take(self.total_rate, now)
    }

    /// Undoes one use.
    pub fn give_back(&mut self, peer: Option<PeerIdentity>) {
        if let Some(bucket) = peer.and_then(|peer| self.per_peer.get_mut(&peer)) {
            bucket.give_back(self.per_peer_rate);
            self.total.give_back(self.total_rate);
        }
    }
}
