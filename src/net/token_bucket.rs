//! A rate limit that allows bursts.

use super::time::ServerTime;
use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub struct Rate {
    pub burst: u32,
    pub every: Duration,
}

#[derive(Debug, Default)]
pub struct TokenBucket {
    full_again: ServerTime,
}

impl TokenBucket {
    pub fn is_full(&self, now: ServerTime) -> bool {
        self.full_again <= now
    }

    pub fn give_back(&mut self, rate: Rate) {
        self.full_again.0 -= rate.every.as_micros() as i64;
    }

    pub fn take(&mut self, rate: Rate, now: ServerTime) -> bool {
        let full_again = self.full_again.max(now) + rate.every;
        let allowed = full_again - now <= rate.every * rate.burst;
        if allowed {
            self.full_again = full_again;
        }
        allowed
    }
}
