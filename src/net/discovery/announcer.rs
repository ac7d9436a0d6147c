//! Announcing a server by multicast DNS.

use super::{Advert, SERVICE};
use mdns_sd::{IfKind, ServiceDaemon, ServiceInfo};
use std::net::SocketAddr;
use std::time::Duration;

/// Announces one server on the local network. Dropping it withdraws the announcement.
pub struct Announcer {
    daemon: ServiceDaemon,
    /// This name is random, so that two games of one name never clash, and one with many addresses is one game.
    instance: String,
    bound: SocketAddr,
    last: Option<Advert>,
}

impl Announcer {
    /// Starts announcing, unless only its own computer can reach the server.
    pub fn start(bound: SocketAddr) -> Option<Announcer> {
        if bound.ip().to_canonical().is_loopback() {
            return None;
        }
        let daemon = match super::start_mdns_daemon() {
            Ok(daemon) => daemon,
            Err(error) => {
                log::warn!("The game cannot be announced on the local network: {error}");
                return None;
            }
        };
        Some(Announcer { daemon, instance: format!("worms-{:016x}", rand::random::<u64>()), bound, last: None })
    }

    pub fn announce(&mut self, advert: Advert) {
        if self.last.as_ref() != Some(&advert) {
            if let Err(error) = self.register(&advert) {
                log::warn!("Could not announce the game: {error}");
            }
            self.last = Some(advert);
        }
    }

    fn register(&self, advert: &Advert) -> mdns_sd::Result<()> {
        let ip = self.bound.ip();
        let host = format!("{}.local.", self.instance);
        let fixed_ips = if ip.is_unspecified() { Vec::new() } else { vec![ip] };
        let mut service =
            ServiceInfo::new(SERVICE, &self.instance, &host, &fixed_ips[..], self.bound.port(), &advert.to_txt()[..])?;
        // Probing for a clash would take most of a second.
        service.set_requires_probe(false);
        if ip.is_ipv4() {
            service.set_interfaces(vec![IfKind::IPv4]);
        }
        self.daemon.register(if fixed_ips.is_empty() { service.enable_addr_auto() } else { service })
    }
}

impl Drop for Announcer {
    fn drop(&mut self) {
        // The daemon withdraws the announcement as it shuts down. The program may be about to end, so give it a moment.
        if let Ok(done) = self.daemon.shutdown() {
            _ = done.recv_timeout(Duration::from_millis(50));
        }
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
