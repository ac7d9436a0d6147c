//! How often one member may make each kind of request.

use crate::net::origin::Origin;
use crate::net::protocol::{GamemasterRequest, Request};
use crate::net::time::ServerTime;
use crate::net::token_bucket::{Rate, TokenBucket};
use std::time::Duration;

const CHAT: Rate = Rate { burst: 5, every: Duration::from_secs(1) };
/// The rate of changes that everyone must then be told about. A nickname changes with each letter that is typed.
const CHANGES: Rate = Rate { burst: 60, every: Duration::from_millis(250) };
/// Starting a round in a full room takes milliseconds, which a dedicated server's other rooms would wait for.
const STARTS: Rate = Rate { burst: 10, every: Duration::from_secs(2) };
const REPAIRS: Rate = Rate { burst: 2, every: Duration::from_secs(1) };

/// One member's rate limits.
#[derive(Default)]
pub struct RequestLimits {
    chat: TokenBucket,
    changes: TokenBucket,
    starts: TokenBucket,
    repairs: TokenBucket,
}

impl RequestLimits {
    /// Counts a request, and returns whether it is within its limit. The host is limited only in chat and repairs.
    pub fn try_take(&mut self, now: ServerTime, origin: Origin, request: &Request) -> bool {
        match request {
            Request::Chat(_) => self.chat.try_take(CHAT, now),
            Request::Repair => self.repairs.try_take(REPAIRS, now),
            _ if origin == Origin::Host => true,
            Request::Gamemaster(GamemasterRequest::Start) => self.starts.try_take(STARTS, now),
            Request::Gamemaster(_) => true,
            _ => self.changes.try_take(CHANGES, now),
        }
    }
}
