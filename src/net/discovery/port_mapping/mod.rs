//! Asking the router, by UPnP, to pass the game's port through from the internet.

mod lease;
mod notes;
mod removal;
mod renewer;
mod router;
#[cfg(test)]
mod tests;

use super::own_ips::own_ip_towards;
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use igd_next::Gateway;
use parking_lot::Mutex;
use renewer::LeaseRenewer;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;

/// How far opening the port has come.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MappingState {
    Asking,
    Open {
        address: SocketAddr,
        /// The router takes no time limit, so the port would not close by itself after a crash.
        is_permanent: bool,
    },
    Failed(MappingFault),
}

/// Why the port is not open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MappingFault {
    NoRouter,
    /// The router would not open the port, and gave these words.
    Refused(String),
    /// The router has no public address.
    BehindNat,
    /// The server listens only on this address, to which the router cannot pass a port.
    BoundElsewhere(IpAddr),
}

/// Removes any mapping that a killed run with this config folder left on a router. It returns at
/// once and works on a thread, which sends nothing unless such a mapping is noted in the folder.
pub fn clear_leftover_ports(config_dir: &Path) {
    let config_dir = config_dir.to_owned();
    std::thread::spawn(move || {
        let find_router = |ip| router::search(Ipv4Addr::UNSPECIFIED).find(|router| router.addr.ip() == ip);
        removal::clear_leftovers(&config_dir, find_router);
    });
}

/// A thread that keeps a port open on the router until this is dropped.
pub struct PortMapping {
    state: Arc<Mutex<MappingState>>,
    _until_dropped: Sender<()>,
    ended: Receiver<()>,
}

impl PortMapping {
    /// Opens a port for the server bound to `bound`, and notes it in `config_dir` for
    /// [`clear_leftover_ports`]. `on_change` is called from another thread.
    pub fn start(
        bound: SocketAddr,
        config_dir: Option<&Path>,
        on_change: impl Fn(&MappingState) + Send + 'static,
    ) -> PortMapping {
        let (until_dropped, dropped) = crossbeam_channel::bounded(0);
        let (until_ended, ended) = crossbeam_channel::bounded::<()>(0);
        let state = Arc::new(Mutex::new(MappingState::Asking));
        let shared = state.clone();
        let config_dir = config_dir.map(Path::to_owned);
        std::thread::spawn(move || {
            // An earlier mapping that is still closing could otherwise take this one's port with it.
            static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
            let _turn = ONE_AT_A_TIME.lock();
            let renewer = LeaseRenewer {
                config_dir: config_dir.as_deref(),
                find_router: &|| find_router(bound),
                is_wanted_after: &|pause| dropped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout),
                report: &|now| {
                    let before = std::mem::replace(&mut *shared.lock(), now.clone());
                    if before != now {
                        on_change(&now);
                    }
                },
            };
            renewer.run();
            drop(until_ended);
        });
        PortMapping { state, _until_dropped: until_dropped, ended }
    }

    pub fn state(&self) -> MappingState {
        self.state.lock().clone()
    }

    /// A channel that disconnects once this has been dropped and the router told. A program should wait for that
    /// before it ends.
    pub fn closed(&self) -> Receiver<()> {
        self.ended.clone()
    }
}

/// Gives a router, and the address at which it reaches a server bound to `bound`.
fn find_router(bound: SocketAddr) -> Result<(Gateway, SocketAddr), MappingFault> {
    let from = match bound.ip() {
        ip if ip.is_unspecified() => Ipv4Addr::UNSPECIFIED,
        IpAddr::V4(ip) if !ip.is_loopback() => ip,
        ip => return Err(MappingFault::BoundElsewhere(ip)),
    };
    let router = router::search(from).next().ok_or(MappingFault::NoRouter)?;
    if !from.is_unspecified() {
        return Ok((router, bound));
    }
    let own_ip = own_ip_towards(router.addr.ip()).ok_or(MappingFault::NoRouter)?;
    Ok((router, SocketAddr::new(own_ip, bound.port())))
}
