//! Deciding which incoming QUIC connections get a handshake.

use crate::net::protocol::PeerIdentity;
use crate::net::rate_limiter::RateLimiter;
use crate::net::time::ServerTime;
use crate::net::token_bucket::{Rate, TokenBucket};
use std::time::Duration;

pub const HANDSHAKES_MAX: usize = 128;
const HANDSHAKES_PER_PEER_MAX: usize = 24;
/// Once this many handshakes are under way, a newcomer must first prove its address.
const PROOF_FROM: usize = 16;
/// Anyone can put another's address on a packet, so one that is not proved counts against nobody.
const UNPROVED: Rate = Rate { burst: 16, every: Duration::from_millis(100) };

/// Each handshake costs the thread that plays the ticks a signature.
const PROVED_PER_PEER: Rate = Rate::per_second(160, 16);
const PROVED_IN_TOTAL: Rate = Rate::per_second(2048, 512);

/// What to do with a connection's first packet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AdmissionDecision {
    Accept,
    AskForProof,
    /// QUIC sends its first packet again, so an honest crowd behind one router only waits a little.
    Ignore,
    Refuse,
}

/// The rate limits on handshakes.
pub struct HandshakeAdmission {
    unproved: TokenBucket,
    proved: RateLimiter,
}

impl Default for HandshakeAdmission {
    fn default() -> HandshakeAdmission {
        HandshakeAdmission {
            unproved: TokenBucket::default(),
            proved: RateLimiter::new(PROVED_PER_PEER, PROVED_IN_TOTAL),
        }
    }
}

impl HandshakeAdmission {
    /// Decides on a newcomer, given the peers whose handshakes are `under_way`.
    pub fn decide(
        &mut self,
        now: ServerTime,
        from: PeerIdentity,
        is_proved: bool,
        under_way: &[PeerIdentity],
    ) -> AdmissionDecision {
        if under_way.len() >= HANDSHAKES_MAX {
            return AdmissionDecision::Refuse;
        }
        if !is_proved {
            let needs_no_proof = under_way.len() < PROOF_FROM && self.unproved.try_take(UNPROVED, now);
            return if needs_no_proof { AdmissionDecision::Accept } else { AdmissionDecision::AskForProof };
        }
        let from_same_peer = under_way.iter().filter(|&&other| other == from).count();
        let has_too_many = !from.is_loopback() && from_same_peer >= HANDSHAKES_PER_PEER_MAX;
        if has_too_many || !self.proved.try_take(now, Some(from)) {
            AdmissionDecision::Ignore
        } else {
            AdmissionDecision::Accept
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
        let mut admission = HandshakeAdmission::default();
        let mut decide = |from, is_proved, under_way: &[PeerIdentity]| {
            admission.decide(ServerTime(0), at(from), is_proved, under_way)
        };
        assert_eq!(decide(1, false, &[at(1); 16]), AdmissionDecision::AskForProof);
        assert_eq!(
            [1, 2].map(|from| decide(from, true, &[at(1); 24])),
            [AdmissionDecision::Ignore, AdmissionDecision::Accept]
        );
        assert_eq!(decide(2, true, &[at(1); 128]), AdmissionDecision::Refuse);
        let mut accepted =
            |is_proved| (0..1000).filter(|_| decide(1, is_proved, &[]) == AdmissionDecision::Accept).count();
        assert_eq!([accepted(false), accepted(true)], [16, 160]);
        assert_eq!(decide(2, true, &[]), AdmissionDecision::Accept);
    }
}
