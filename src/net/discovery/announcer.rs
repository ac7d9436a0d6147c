//! Announcing a server by multicast DNS.

use super::{Advert, SERVICE};
use mdns_sd::{IfKind, ServiceDaemon, ServiceInfo};
use std::net::SocketAddr;
use std::time::Duration;

/// Dropping it withdraws the announcement.
pub struct Announcer {
    daemon: ServiceDaemon,
    /// Random, so that two games of one name never clash, and one with many addresses is one game.
    instance: String,
    bound: SocketAddr,
    last: Option<Advert>,
}

impl Announcer {
    /// None for a server that only its own computer can reach.
    pub fn start(bound: SocketAddr) -> Option<Announcer> {
        if bound.ip().to_canonical().is_loopback() {
            return None;
        }
        let daemon = super::daemon()
            .inspect_err(|error| log::warn!("The game cannot be announced on the local network: {error}"))
            .ok()?;
        Some(Announcer { daemon, instance: format!("worms-{:016x}", rand::random::<u64>()), bound, last: None })
    }

    pub fn announce(&mut self, advert: Advert) {
        if self.last.as_ref() != Some(&advert) {
            self.register(&advert).unwrap_or_else(|error| log::warn!("Could not announce the game: {error}"));
            self.last = Some(advert);
        }
    }

    fn register(&self, advert: &Advert) -> mdns_sd::Result<()> {
        let (ip, host) = (self.bound.ip(), format!("{}.local.", self.instance));
        let only = Vec::from_iter((!ip.is_unspecified()).then_some(ip));
        let mut service =
            ServiceInfo::new(SERVICE, &self.instance, &host, &only[..], self.bound.port(), &advert.to_txt()[..])?;
        // Probing for a clash would take most of a second.
        service.set_requires_probe(false);
        if ip.is_ipv4() {
            service.set_interfaces(vec![IfKind::IPv4]);
        }
        self.daemon.register(if only.is_empty() { service.enable_addr_auto() } else { service })
    }
}

impl Drop for Announcer {
    fn drop(&mut self) {
        // It says goodbye as it shuts down. The program may be about to end, so give it a moment.
        _ = self.daemon.shutdown().map(|done| done.recv_timeout(Duration::from_millis(50)));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_server_bound_to_loopback_never_announces() {
        for bound in ["127.0.0.1:5000", "127.3.2.1:1", "[::1]:5000", "[::ffff:127.0.0.1]:5000"] {
            assert!(super::Announcer::start(bound.parse().unwrap()).is_none());
        }
    }
}
