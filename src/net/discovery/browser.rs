//! Finding the games on the local network, and which of a game's addresses answers.

use super::{Advert, SERVICE};
use mdns_sd::{ResolvedService, ScopedIp, ServiceEvent};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV6, UdpSocket};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

const GAMES_MAX: usize = 64;
const ADDRESSES_MAX: usize = 8;
const PING_EVERY: Duration = Duration::from_secs(1);
const ANSWER_WITHIN: Duration = Duration::from_millis(250);
/// A host that was killed says no goodbye.
const GONE_AFTER: Duration = Duration::from_secs(4);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LanGame {
    pub advert: Advert,
    pub address: SocketAddr,
    /// None if it has never answered, which points to the host's firewall.
    pub ping_ms: Option<u32>,
}

/// Looks for as long as it lives.
pub struct LanBrowser(Arc<Mutex<Vec<LanGame>>>);

impl LanBrowser {
    /// `on_change` is called from its thread.
    pub fn start(on_change: impl Fn() + Send + 'static) -> LanBrowser {
        let games = Arc::default();
        let shared = Arc::downgrade(&games);
        std::thread::spawn(move || {
            browse(&shared, on_change).unwrap_or_else(|error| log::warn!("Cannot look for games nearby: {error}"))
        });
        LanBrowser(games)
    }

    pub fn games(&self) -> Vec<LanGame> {
        self.0.lock().clone()
    }
}

struct Found {
    game: LanGame,
    addresses: Vec<SocketAddr>,
    last_ping: Option<Instant>,
    last_answer: Option<Instant>,
}

fn browse(shared: &Weak<Mutex<Vec<LanGame>>>, on_change: impl Fn()) -> mdns_sd::Result<()> {
    let daemon = super::daemon()?;
    let (mut events, mut found) = (daemon.browse(SERVICE)?, BTreeMap::<String, Found>::new());
    while let Some(games) = shared.upgrade() {
        // The daemon gives up on a listener that has fallen behind.
        if events.is_disconnected() {
            events = daemon.browse(SERVICE)?;
        }
        for event in events.recv_timeout(Duration::from_millis(200)).into_iter().chain(events.try_iter()) {
            match event {
                ServiceEvent::ServiceResolved(service) => note(&mut found, &service),
                ServiceEvent::ServiceRemoved(_, name) => drop(found.remove(&name)),
                _ => {}
            }
        }
        let due = found.values_mut().filter(|found| found.last_ping.is_none_or(|last| last.elapsed() >= PING_EVERY));
        std::thread::scope(|scope| due.for_each(|found| _ = scope.spawn(|| found.ping())));

        let alive = found.values().filter(|found| found.last_answer.is_none_or(|last| last.elapsed() < GONE_AFTER));
        let alive: Vec<LanGame> = alive.map(|found| found.game.clone()).collect();
        if std::mem::replace(&mut *games.lock(), alive.clone()) != alive {
            on_change();
        }
    }
    daemon.shutdown().map(drop)
}

fn note(found: &mut BTreeMap<String, Found>, service: &ResolvedService) {
    let socket = |ip: &ScopedIp| match ip {
        ScopedIp::V6(ip) if ip.addr().is_unicast_link_local() => {
            SocketAddrV6::new(*ip.addr(), service.port, 0, ip.scope_id().index).into()
        }
        ip => SocketAddr::new(ip.to_ip_addr(), service.port),
    };
    let mut addresses: Vec<SocketAddr> =
        service.addresses.iter().map(socket).filter(|address| is_on_a_local_link(*address)).collect();
    addresses.sort();
    addresses.truncate(ADDRESSES_MAX);
    let has_room = found.len() < GAMES_MAX || found.contains_key(&service.fullname);
    if let (true, Some(advert), Some(&address)) =
        (has_room, Advert::from_txt(&service.txt_properties), addresses.first())
    {
        let game = LanGame { advert: advert.clone(), address, ping_ms: None };
        let entry = found.entry(service.fullname.clone()).or_insert(Found {
            game,
            addresses: Vec::new(),
            last_ping: None,
            last_answer: None,
        });
        (entry.game.advert, entry.addresses) = (advert, addresses);
    }
}

/// An announcement can name any address, and must not make us send packets out into the world.
fn is_on_a_local_link(address: SocketAddr) -> bool {
    let shares_a_link = |interface: &if_addrs::Interface| match (&interface.addr, address) {
        (if_addrs::IfAddr::V4(own), SocketAddr::V4(theirs)) => own.ip & own.netmask == *theirs.ip() & own.netmask,
        (if_addrs::IfAddr::V6(own), SocketAddr::V6(theirs)) => own.ip & own.netmask == *theirs.ip() & own.netmask,
        _ => false,
    };
    matches!(address, SocketAddr::V6(theirs) if theirs.ip().is_unicast_link_local())
        || if_addrs::get_if_addrs()
            .unwrap_or_default()
            .iter()
            .filter(|interface| !interface.is_loopback())
            .any(shares_a_link)
}

impl Found {
    /// The first address that answers is kept, IPv4 before IPv6.
    fn ping(&mut self) {
        self.last_ping = Some(Instant::now());
        let answered = std::thread::scope(|scope| {
            let pings: Vec<_> =
                self.addresses.iter().map(|&address| scope.spawn(move || Some((address, ping(address)?)))).collect();
            pings.into_iter().find_map(|ping| ping.join().ok()?)
        });
        if let Some((address, round_trip)) = answered {
            (self.game.address, self.game.ping_ms, self.last_answer) =
                (address, Some(round_trip.as_millis() as u32), Some(Instant::now()));
        }
    }
}

/// A QUIC server answers a full-sized packet of a version it cannot know at once, and keeps no state.
fn ping(address: SocketAddr) -> Option<Duration> {
    const LONG_HEADER_OF_A_RESERVED_VERSION: [u8; 6] = [0xc0, 0x1a, 0x2a, 0x3a, 0x4a, 8];
    let local: SocketAddr =
        if address.is_ipv4() { (Ipv4Addr::UNSPECIFIED, 0).into() } else { (Ipv6Addr::UNSPECIFIED, 0).into() };
    let (socket, mut packet) = (UdpSocket::bind(local).ok()?, [0; 1200]);
    packet[..6].copy_from_slice(&LONG_HEADER_OF_A_RESERVED_VERSION);
    let sent = Instant::now();
    socket.set_read_timeout(Some(ANSWER_WITHIN)).and(socket.connect(address)).ok()?;
    socket.send(&packet).and_then(|_| socket.recv(&mut packet)).ok().map(|_| sent.elapsed())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_65th_game_nearby_is_not_listed() {
        let (name, mut found) = ("Room".parse().unwrap(), BTreeMap::new());
        let advert =
            Advert { mode: Clone::clone(&name), name, players: 0, rooms: 1, running: false, locked: false, version: 0 };
        for nth in 0..65 {
            let service =
                mdns_sd::ServiceInfo::new(SERVICE, &nth.to_string(), "host.local.", "fe80::1", 1, &advert.to_txt()[..]);
            note(&mut found, &service.unwrap().as_resolved_service());
        }
        assert_eq!(found.len(), 64);
    }
}
