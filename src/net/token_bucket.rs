//! A rate limit that allows bursts.

use super::time::ServerTime;
use std::time::Duration;

/// A limit of `burst` at once, and then one in each period of `every`.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    pub burst: u32,
    pub every: Duration,
}

impl Rate {
    /// A limit of `burst` at once, and then `per_second` a second.
    pub const fn per_second(burst: u32, per_second: u64) -> Rate {
        Rate { burst, every: Duration::from_micros(1_000_000 / per_second) }
    }
}

/// The state of one limit. It starts full, and is always used with the same [`Rate`].
#[derive(Debug, Default)]
pub struct TokenBucket {
    full_again_at: ServerTime,
}

impl TokenBucket {
    pub fn is_full(&self, now: ServerTime) -> bool {
        self.full_again_at <= now
    }

    /// Takes a token if there is one, and returns whether there was.
    pub fn try_take(&mut self, rate: Rate, now: ServerTime) -> bool {
        let full_again_at = self.full_again_at.max(now) + rate.every;
        let is_allowed = full_again_at - now <= rate.every * rate.burst;
        if is_allowed {
            self.full_again_at = full_again_at;
        }
        is_allowed
    }

    pub fn give_back(&mut self, rate: Rate) {
        self.full_again_at.0 -= rate.every.as_micros() as i64;
    }
}
