//! Rate limits for each address, and for all together.

use crate::net::protocol::PeerIdentity;
use crate::net::time::ServerTime;
use crate::net::token_bucket::{Rate, TokenBucket};
use std::collections::BTreeMap;
use std::time::Duration;

/// Past this many, addresses whose buckets have filled up again are forgotten.
const TIDY_FROM: usize = 4096;

pub struct RateLimiter {
    each: Rate,
    all: Rate,
    spares_loopback: bool,
    buckets: BTreeMap<PeerIdentity, TokenBucket>,
    total: TokenBucket,
}

const fn rate(burst: u32, per_second: u64) -> Rate {
    Rate { burst, every: Duration::from_micros(1_000_000 / per_second) }
}

impl RateLimiter {
    /// Of rooms, whether entered or created.
    pub fn joins() -> RateLimiter {
        RateLimiter::new(rate(256, 2), rate(2048, 256), true)
    }

    /// Of Requests that a gamemaster must answer.
    pub fn knocks() -> RateLimiter {
        RateLimiter::new(Rate { burst: 8, every: Duration::from_secs(15) }, rate(64, 1), true)
    }

    /// Of handshakes, each of which costs the thread that plays the ticks a signature.
    pub fn handshakes() -> RateLimiter {
        RateLimiter::new(rate(160, 16), rate(2048, 512), true)
    }

    pub fn messages() -> RateLimiter {
        RateLimiter::new(rate(2000, 400), rate(16_000, 4000), true)
    }

    /// Of the lists of rooms and players, which cost far more to make than to ask for.
    pub fn lists() -> RateLimiter {
        RateLimiter::new(rate(64, 4), rate(256, 64), true)
    }

    /// Of passwords. A right one is given back, so only guessing is slowed.
    pub fn guesses() -> RateLimiter {
        RateLimiter::new(Rate { burst: 8, every: Duration::from_secs(10) }, rate(512, 16), false)
    }

    fn new(each: Rate, all: Rate, spares_loopback: bool) -> RateLimiter {
        RateLimiter { each, all, spares_loopback, buckets: BTreeMap::new(), total: TokenBucket::default() }
    }

    /// `from` is None for the host, who is never limited.
    pub fn take(&mut self, now: ServerTime, from: Option<PeerIdentity>) -> bool {
        let Some(from) = from else { return true };
        if self.buckets.len() >= TIDY_FROM {
            self.buckets.retain(|_, bucket| !bucket.is_full(now));
        }
        let is_spared = self.spares_loopback && from.is_loopback();
        let is_known = self.buckets.len() < TIDY_FROM || self.buckets.contains_key(&from);
        (is_spared || !is_known || self.buckets.entry(from).or_default().take(self.each, now))
            && self.total.take(self.all, now)
    }

    pub fn give_back(&mut self, from: Option<PeerIdentity>) {
        if let Some(bucket) = from.and_then(|from| self.buckets.get_mut(&from)) {
            bucket.give_back(self.each);
            self.total.give_back(self.all);
        }
    }
}
