//! How often each peer, and all peers together, may ask a server for each kind of work.

use crate::net::rate_limiter::RateLimiter;
use crate::net::token_bucket::Rate;
use std::time::Duration;

/// A server's rate limits. docs/limits.md lists them.
pub struct RateLimits {
    /// Entering or creating a room.
    pub joins: RateLimiter,
    /// Requests to join that a gamemaster must answer.
    pub applications: RateLimiter,
    pub messages: RateLimiter,
    /// Lists of rooms or players, which cost far more to make than to ask for.
    pub lists: RateLimiter,
    /// Passwords. A right one is given back, so only guessing is slowed.
    pub passwords: RateLimiter,
}

impl Default for RateLimits {
    fn default() -> RateLimits {
        let applications_per_peer = Rate { burst: 8, every: Duration::from_secs(15) };
        let passwords_per_peer = Rate { burst: 8, every: Duration::from_secs(10) };
        RateLimits {
            joins: RateLimiter::new(Rate::per_second(256, 2), Rate::per_second(2048, 256)),
            applications: RateLimiter::new(applications_per_peer, Rate::per_second(64, 1)),
            messages: RateLimiter::new(Rate::per_second(2000, 400), Rate::per_second(16_000, 4000)),
            lists: RateLimiter::new(Rate::per_second(64, 4), Rate::per_second(256, 64)),
            passwords: RateLimiter::new(passwords_per_peer, Rate::per_second(512, 16)).also_limiting_loopback(),
        }
    }
}
