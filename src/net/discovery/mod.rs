//! How players find a server: on the local network, and through the router.

mod advert;
mod announcer;
mod browser;
mod own_ips;
mod port_mapping;

pub use advert::Advert;
pub use announcer::Announcer;
pub use browser::{LanBrowser, LanGame};
pub use own_ips::own_ips;
pub use port_mapping::{MappingFault, MappingState, PortMapping, clear_leftover_ports};

use mdns_sd::{IfKind, ServiceDaemon};

/// The DNS-SD service type.
const SERVICE: &str = "_networmrace._udp.local.";

fn start_mdns_daemon() -> mdns_sd::Result<ServiceDaemon> {
    let daemon = ServiceDaemon::new()?;
    daemon.disable_interface(vec![IfKind::LoopbackV4, IfKind::LoopbackV6])?;
    Ok(daemon)
}
