//! Finding the games on the local network, and which of a game's addresses answers.

use super::{Advert, SERVICE};
use if_addrs::IfAddr;
use mdns_sd::{ResolvedService, ScopedIp, ServiceEvent};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV6, UdpSocket};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

const GAMES_MAX: usize = 64;
const ADDRESSES_MAX: usize = 8;
const EVENT_WAIT: Duration = Duration::from_millis(200);
const PING_EVERY: Duration = Duration::from_secs(1);
const ANSWER_WITHIN: Duration = Duration::from_millis(250);
/// A game that stops answering is dropped after this long, because a host that was killed withdraws nothing.
const GONE_AFTER: Duration = Duration::from_secs(4);

/// A game that was found on the local network.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LanGame {
    pub advert: Advert,
    pub address: SocketAddr,
    /// The ping is `None` if the game has never answered, which points to the host's firewall.
    pub ping_ms: Option<u32>,
}

/// A thread that looks for games until this is dropped.
pub struct LanBrowser {
    games: Arc<Mutex<Vec<LanGame>>>,
}

impl LanBrowser {
    /// Starts the thread, which calls `on_change` whenever the list has changed.
    pub fn start(on_change: impl Fn() + Send + 'static) -> LanBrowser {
        let games = Arc::default();
        let shared = Arc::downgrade(&games);
        std::thread::spawn(move || {
            if let Err(error) = browse(&shared, on_change) {
                log::warn!("Cannot look for games nearby: {error}");
            }
        });
        LanBrowser { games }
    }

    pub fn games(&self) -> Vec<LanGame> {
        self.games.lock().clone()
    }
}

/// A game with all its addresses, and the state of pinging it.
struct FoundGame {
    game: LanGame,
    addresses: Vec<SocketAddr>,
    last_ping: Option<Instant>,
    last_answer: Option<Instant>,
}

impl FoundGame {
    fn is_ping_due(&self) -> bool {
        self.last_ping.is_none_or(|last| last.elapsed() >= PING_EVERY)
    }

    fn is_gone(&self) -> bool {
        self.last_answer.is_some_and(|last| last.elapsed() >= GONE_AFTER)
    }

    /// Pings every address at once, and keeps the first in the list that answers. IPv4 comes before IPv6.
    fn ping(&mut self) {
        self.last_ping = Some(Instant::now());
        let answered = std::thread::scope(|scope| {
            let pings: Vec<_> =
                self.addresses.iter().map(|&address| scope.spawn(move || Some((address, ping(address)?)))).collect();
            pings.into_iter().find_map(|ping| ping.join().ok()?)
        });
        if let Some((address, round_trip)) = answered {
            self.game.address = address;
            self.game.ping_ms = Some(round_trip.as_millis() as u32);
            self.last_answer = Some(Instant::now());
        }
    }
}

fn browse(shared: &Weak<Mutex<Vec<LanGame>>>, on_change: impl Fn()) -> mdns_sd::Result<()> {
    let daemon = super::start_mdns_daemon()?;
    let mut events = daemon.browse(SERVICE)?;
    let mut found = BTreeMap::<String, FoundGame>::new();
    while let Some(games) = shared.upgrade() {
        // The daemon gives up on a listener that has fallen behind.
        if events.is_disconnected() {
            events = daemon.browse(SERVICE)?;
        }
        for event in events.recv_timeout(EVENT_WAIT).into_iter().chain(events.try_iter()) {
            match event {
                ServiceEvent::ServiceResolved(service) => add_service(&mut found, &service),
                ServiceEvent::ServiceRemoved(_, name) => {
                    found.remove(&name);
                }
                _ => {}
            }
        }
        std::thread::scope(|scope| {
            for game in found.values_mut().filter(|game| game.is_ping_due()) {
                scope.spawn(|| game.ping());
            }
        });

        let current: Vec<LanGame> =
            found.values().filter(|found| !found.is_gone()).map(|found| found.game.clone()).collect();
        if *games.lock() != current {
            *games.lock() = current;
            on_change();
        }
    }
    daemon.shutdown()?;
    Ok(())
}

/// Adds a service to the games that were found, or updates it.
fn add_service(found: &mut BTreeMap<String, FoundGame>, service: &ResolvedService) {
    if found.len() >= GAMES_MAX && !found.contains_key(&service.fullname) {
        return;
    }
    let Some(advert) = Advert::from_txt(&service.txt_properties) else { return };
    let addresses = local_addresses_of(service);
    let Some(&address) = addresses.first() else { return };
    if let Some(known) = found.get_mut(&service.fullname) {
        known.game.advert = advert;
        known.addresses = addresses;
    } else {
        let game = LanGame { advert, address, ping_ms: None };
        found.insert(service.fullname.clone(), FoundGame { game, addresses, last_ping: None, last_answer: None });
    }
}

fn local_addresses_of(service: &ResolvedService) -> Vec<SocketAddr> {
    let with_port = |ip: &ScopedIp| match ip {
        ScopedIp::V6(ip) if ip.addr().is_unicast_link_local() => {
            SocketAddrV6::new(*ip.addr(), service.port, 0, ip.scope_id().index).into()
        }
        ip => SocketAddr::new(ip.to_ip_addr(), service.port),
    };
    let mut addresses: Vec<SocketAddr> = service.addresses.iter().map(with_port).collect();
    // An announcement can name any address, and must not make this computer send packets out into the world.
    addresses.retain(|address| is_on_a_local_link(address.ip()));
    addresses.sort();
    addresses.truncate(ADDRESSES_MAX);
    addresses
}

fn is_on_a_local_link(ip: IpAddr) -> bool {
    if matches!(ip, IpAddr::V6(ip) if ip.is_unicast_link_local()) {
        return true;
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces.iter().filter(|interface| !interface.is_loopback()).any(|interface| match (&interface.addr, ip) {
        (IfAddr::V4(own), IpAddr::V4(ip)) => own.ip & own.netmask == ip & own.netmask,
        (IfAddr::V6(own), IpAddr::V6(ip)) => own.ip & own.netmask == ip & own.netmask,
        _ => false,
    })
}

/// Measures the round trip. A QUIC server answers a full-sized packet of an unknown version at once, and keeps
/// no state.
fn ping(address: SocketAddr) -> Option<Duration> {
    const LONG_HEADER_OF_A_RESERVED_VERSION: [u8; 6] = [0xc0, 0x1a, 0x2a, 0x3a, 0x4a, 8];
    const FULL_PACKET_BYTES: usize = 1200;
    let any_ip: IpAddr = if address.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
    let socket = UdpSocket::bind((any_ip, 0)).ok()?;
    socket.set_read_timeout(Some(ANSWER_WITHIN)).ok()?;
    socket.connect(address).ok()?;
    let mut packet = [0; FULL_PACKET_BYTES];
    packet[..6].copy_from_slice(&LONG_HEADER_OF_A_RESERVED_VERSION);
    let sent = Instant::now();
    socket.send(&packet).ok()?;
    socket.recv(&mut packet).ok()?;
    Some(sent.elapsed())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_65th_game_nearby_is_not_listed() {
        let name: crate::text::Name = "Room".parse().unwrap();
        let mut found = BTreeMap::new();
        let advert =
            Advert { mode: name.clone(), name, players: 0, rooms: 1, running: false, locked: false, version: 0 };
        for nth in 0..65 {
            let service =
                mdns_sd::ServiceInfo::new(SERVICE, &nth.to_string(), "host.local.", "fe80::1", 1, &advert.to_txt()[..]);
            add_service(&mut found, &service.unwrap().as_resolved_service());
        }
        assert_eq!(found.len(), 64);
    }
}
