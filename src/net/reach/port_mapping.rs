//! Asking the router, by UPnP, to pass the game's port through from the internet.

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use igd_next::{AddPortError, Gateway, GetExternalIpError, PortMappingProtocol, RequestError, SearchOptions};
use parking_lot::Mutex;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

/// A router may wait 3 s before it answers, and must then be asked twice more.
const SEARCH_FOR: Duration = Duration::from_secs(6);
/// After a crash the port closes by itself within this time. Some routers take no less.
const LEASE: Duration = Duration::from_secs(120);
const RENEW_EVERY: Duration = Duration::from_secs(45);
const RETRY_EVERY: Duration = Duration::from_secs(30);
/// If another computer has the port, the next few are tried.
const PORTS_TRIED: u16 = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mapping {
    Asking,
    Open(SocketAddr),
    Failed(MappingFault),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MappingFault {
    #[error("No router answered. It may have UPnP switched off.")]
    NoRouter,
    #[error("The router would not open the port: {0}.")]
    Refused(String),
    #[error("Your router has no public address, so it is itself behind another router, or your provider's.")]
    BehindNat,
    #[error("The game listens on {0} only, which the router cannot pass a port to.")]
    BoundElsewhere(IpAddr),
}

impl MappingFault {
    /// What would work instead, one way a line.
    pub fn advice(&self, port: u16) -> [String; 3] {
        let routers =
            if *self == MappingFault::BehindNat { "both routers, if both are yours" } else { "your router's settings" };
        [
            format!("Forward UDP port {port} to this computer in {routers}."),
            "Give out an IPv6 address, or that of a VPN that you all share.".into(),
            "Play on a dedicated server, or let a friend host.".into(),
        ]
    }
}

/// Keeps the port open for as long as it lives.
pub struct PortMapping {
    state: Arc<Mutex<Mapping>>,
    _until_dropped: Sender<()>,
    ended: Receiver<()>,
}

impl PortMapping {
    /// For a server bound to `bound`. `on_change` is called from its thread.
    pub fn start(bound: SocketAddr, on_change: impl Fn(&Mapping) + Send + 'static) -> PortMapping {
        let ((until_dropped, dropped), (until_ended, ended)) =
            (crossbeam_channel::bounded(0), crossbeam_channel::bounded::<()>(0));
        let state = Arc::new(Mutex::new(Mapping::Asking));
        let shared = state.clone();
        std::thread::spawn(move || {
            let report = |now: Mapping| {
                if std::mem::replace(&mut *shared.lock(), now.clone()) != now {
                    on_change(&now);
                }
            };
            // Else an earlier mapping, still closing, could take this one's port with it.
            static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
            let _turn = ONE_AT_A_TIME.lock();
            // A router may come up late, or restart at another address.
            while let Err(fault) = keep_open(bound, &dropped, &report) {
                report(Mapping::Failed(fault));
                if dropped.recv_timeout(RETRY_EVERY) != Err(RecvTimeoutError::Timeout) {
                    break;
                }
            }
            drop(until_ended);
        });
        PortMapping { state, _until_dropped: until_dropped, ended }
    }

    pub fn state(&self) -> Mapping {
        self.state.lock().clone()
    }

    /// Disconnects once this has been dropped and the router told. A program should wait for that
    /// before it ends.
    pub fn closed(&self) -> Receiver<()> {
        self.ended.clone()
    }
}

fn keep_open(bound: SocketAddr, dropped: &Receiver<()>, report: &impl Fn(Mapping)) -> Result<(), MappingFault> {
    let from = match bound.ip() {
        ip if ip.is_unspecified() => Ipv4Addr::UNSPECIFIED,
        IpAddr::V4(ip) if !ip.is_loopback() => ip,
        ip => return Err(MappingFault::BoundElsewhere(ip)),
    };
    let router = search(from).ok_or(MappingFault::NoRouter)?;
    // Connecting a UDP socket sends nothing, but tells which of our addresses faces the router.
    let facing =
        UdpSocket::bind((from, 0)).and_then(|socket| socket.connect(router.addr).and_then(|()| socket.local_addr()));
    let local = SocketAddr::new(facing.or(Err(MappingFault::NoRouter))?.ip(), bound.port());

    let ip = public_ip(&router)?;
    if dropped.try_recv().is_err_and(|error| error.is_disconnected()) {
        return Ok(());
    }
    let mut ports = (0..PORTS_TRIED)
        .filter_map(|nth| bound.port().checked_add(nth))
        .map(|port| lease(&router, port, local).map(|()| port));
    let port = ports
        .find(|leased| !matches!(leased, Err(AddPortError::PortInUse)))
        .unwrap_or(Err(AddPortError::PortInUse))
        .map_err(refused)?;
    report(Mapping::Open((ip, port).into()));
    while dropped.recv_timeout(RENEW_EVERY) == Err(RecvTimeoutError::Timeout) {
        // After one failure the old lease still holds, for longer than it takes to start again.
        lease(&router, port, local).map_err(refused)?;
        public_ip(&router).into_iter().for_each(|ip| report(Mapping::Open((ip, port).into())));
    }
    router.remove_port(PortMappingProtocol::UDP, port).map_err(refused)
}

/// A search leaves by one interface, and the system's choice may be a VPN's or a virtual machine's.
fn search(from: Ipv4Addr) -> Option<Gateway> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter().filter(|_| from.is_unspecified());
    let private = interfaces.filter_map(|interface| match interface.ip() {
        IpAddr::V4(ip) if ip.is_private() => Some(ip),
        _ => None,
    });
    let (found, routers) = crossbeam_channel::unbounded();
    for ip in private.chain([from]) {
        let (mut options, found) = (SearchOptions::default(), found.clone());
        (options.bind_addr, options.timeout) = ((ip, 0).into(), Some(SEARCH_FOR));
        std::thread::spawn(move || igd_next::search_gateway(options).is_ok_and(|router| found.send(router).is_ok()));
    }
    drop(found);
    routers.recv().ok()
}

fn refused(error: impl ToString) -> MappingFault {
    let words = crate::text::quote::<200>(&error.to_string());
    MappingFault::Refused(words.trim_end_matches('.').to_owned())
}

fn lease(router: &Gateway, port: u16, local: SocketAddr) -> Result<(), AddPortError> {
    let add = |seconds| router.add_port(PortMappingProtocol::UDP, port, local, seconds, "Net Worm Race");
    match add(LEASE.as_secs() as u32) {
        Err(AddPortError::OnlyPermanentLeasesSupported) => add(0),
        added => added,
    }
}

fn public_ip(router: &Gateway) -> Result<IpAddr, MappingFault> {
    match router.get_external_ip() {
        Ok(IpAddr::V4(ip)) if is_behind_nat(ip) => Err(MappingFault::BehindNat),
        // miniupnpd, which most routers run, gives an empty address rather than a private one.
        Err(GetExternalIpError::RequestError(RequestError::InvalidResponse(_))) => Err(MappingFault::BehindNat),
        answer => answer.map_err(refused),
    }
}

/// The private ranges, the providers' shared 100.64/10, and DS-Lite's 192.0.0/24.
fn is_behind_nat(ip: Ipv4Addr) -> bool {
    ip.is_private()
        || ip.is_link_local()
        || ip.is_unspecified()
        || matches!(ip.octets(), [100, 64..128, ..] | [192, 0, 0, _])
}
