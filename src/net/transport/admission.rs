//! Which newcomers get a handshake.

use crate::net::protocol::PeerIdentity;
use crate::net::rate_limiter::RateLimiter;
use crate::net::time::ServerTime;
use crate::net::token_bucket::{Rate, TokenBucket};
use std::time::Duration;

pub const HANDSHAKES_MAX: usize = 128;
const HANDSHAKES_AN_ADDRESS_MAX: usize = 24;
/// With more handshakes than this under way, a newcomer must first prove its address.
const PROOF_FROM: usize = 16;
/// Anyone can put another's address on a packet, so one that is not proved counts against nobody.
const UNPROVED: Rate = Rate { burst: 16, every: Duration::from_millis(100) };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accept,
    AskForProof,
    /// QUIC sends its first packet again, so an honest crowd behind one router only waits a little.
    Ignore,
    Refuse,
}

pub struct Admission {
    unproved: TokenBucket,
    proved: RateLimiter,
}

impl Default for Admission {
    fn default() -> Admission {
        Admission { unproved: TokenBucket::default(), proved: RateLimiter::handshakes() }
    }
}

impl Admission {
    pub fn judge(
        &mut self,
        now: ServerTime,
        from: PeerIdentity,
        is_proved: bool,
        under_way: &[PeerIdentity],
    ) -> Verdict {
        let is_hogging = || {
            !from.is_loopback() && under_way.iter().filter(|&&other| other == from).count() >= HANDSHAKES_AN_ADDRESS_MAX
        };
        match is_proved {
            _ if under_way.len() >= HANDSHAKES_MAX => Verdict::Refuse,
            false if under_way.len() < PROOF_FROM && self.unproved.take(UNPROVED, now) => Verdict::Accept,
            false => Verdict::AskForProof,
            true if is_hogging() || !self.proved.take(now, Some(from)) => Verdict::Ignore,
            true => Verdict::Accept,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(last: u8) -> PeerIdentity {
        std::net::IpAddr::from([192, 0, 2, last]).into()
    }

    #[test]
    fn one_address_cannot_take_the_places_or_the_time_of_the_others() {
        let mut admission = Admission::default();
        let mut judge = |from, is_proved, under_way: &[PeerIdentity]| {
            admission.judge(ServerTime(0), at(from), is_proved, under_way)
        };
        assert_eq!(judge(1, false, &[at(1); 16]), Verdict::AskForProof);
        assert_eq!([1, 2].map(|from| judge(from, true, &[at(1); 24])), [Verdict::Ignore, Verdict::Accept]);
        assert_eq!(judge(2, true, &[at(1); 128]), Verdict::Refuse);
        let mut accepted = |is_proved| (0..1000).filter(|_| judge(1, is_proved, &[]) == Verdict::Accept).count();
        assert_eq!([accepted(false), accepted(true)], [16, 160]);
        assert_eq!(judge(2, true, &[]), Verdict::Accept);
    }
}
