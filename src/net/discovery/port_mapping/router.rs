//! Finding a router, and the UPnP requests that it answers.

use igd_next::{
    AddPortError, Gateway, GetExternalIpError, GetGenericPortMappingEntryError, PortMappingEntry, PortMappingProtocol,
    RemovePortError, RequestError, SearchOptions,
};
use serde::{Deserialize, Serialize};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Duration;

/// A router may wait 3 s before it answers, and must then be asked twice more.
const SEARCH_FOR: Duration = Duration::from_secs(6);
/// How many of a router's mappings are read. Each takes a request.
const LISTED_MAX: u32 = 256;
/// UPnP's "NoSuchEntryInArray", which some routers give at the end of their list.
const NO_SUCH_ENTRY: u16 = 714;

/// One UDP port mapping in a router's table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MappingEntry {
    pub public_port: u16,
    /// Where the router sends what arrives at the public port.
    pub local: SocketAddr,
    pub description: String,
}

/// What a router says of one public port.
pub enum Lookup {
    Mapped(MappingEntry),
    Free,
    /// The router answers, but gives no list of its mappings that can be read in full.
    Unlisted,
    NoAnswer,
}

/// The requests that port mapping makes, so that tests can stand in for a router.
pub trait Router {
    /// The router's address on the local network.
    fn ip(&self) -> IpAddr;
    fn public_ip(&self) -> Result<IpAddr, GetExternalIpError>;
    /// A `lease_s` of 0 asks for a permanent mapping.
    fn add(&self, entry: &MappingEntry, lease_s: u32) -> Result<(), AddPortError>;
    fn remove(&self, public_port: u16) -> Result<(), RemovePortError>;
    fn listed_at(&self, index: u32) -> Result<PortMappingEntry, GetGenericPortMappingEntryError>;
}

impl Router for Gateway {
    fn ip(&self) -> IpAddr {
        self.addr.ip()
    }

    fn public_ip(&self) -> Result<IpAddr, GetExternalIpError> {
        self.get_external_ip()
    }

    fn add(&self, entry: &MappingEntry, lease_s: u32) -> Result<(), AddPortError> {
        self.add_port(PortMappingProtocol::UDP, entry.public_port, entry.local, lease_s, &entry.description)
    }

    fn remove(&self, public_port: u16) -> Result<(), RemovePortError> {
        self.remove_port(PortMappingProtocol::UDP, public_port)
    }

    fn listed_at(&self, index: u32) -> Result<PortMappingEntry, GetGenericPortMappingEntryError> {
        self.get_generic_port_mapping_entry(index)
    }
}

/// Reads through the router's list, because igd-next cannot ask about a single port.
pub fn look_up(router: &impl Router, public_port: u16) -> Lookup {
    use GetGenericPortMappingEntryError as ListError;
    let mut at_end_of_list = Lookup::Free;
    for index in 0..LISTED_MAX {
        match router.listed_at(index) {
            Ok(listed) if listed.protocol == PortMappingProtocol::UDP && listed.external_port == public_port => {
                // UPnP also allows a host name here, which does not say whose mapping it is.
                let Ok(ip) = listed.internal_client.trim().parse() else { return Lookup::Unlisted };
                let local = SocketAddr::new(ip, listed.internal_port);
                return Lookup::Mapped(MappingEntry {
                    public_port,
                    local,
                    description: listed.port_mapping_description,
                });
            }
            Ok(_) => {}
            Err(ListError::RequestError(RequestError::InvalidResponse(_))) => at_end_of_list = Lookup::Unlisted,
            Err(
                ListError::SpecifiedArrayIndexInvalid
                | ListError::RequestError(RequestError::ErrorCode(NO_SUCH_ENTRY, _)),
            ) => return at_end_of_list,
            Err(ListError::ActionNotAuthorized | ListError::RequestError(RequestError::ErrorCode(..))) => {
                return Lookup::Unlisted;
            }
            Err(ListError::RequestError(_)) => return Lookup::NoAnswer,
        }
    }
    Lookup::Unlisted
}

/// The routers that answer a search sent from the address `from`, the quickest first.
///
/// A search leaves by one interface, and the system's choice may be a VPN's or a virtual machine's.
/// So if `from` is unspecified, every private address is searched from as well.
pub fn search(from: Ipv4Addr) -> impl Iterator<Item = Gateway> {
    let mut sources = vec![from];
    if from.is_unspecified() {
        for interface in if_addrs::get_if_addrs().unwrap_or_default() {
            if let IpAddr::V4(ip) = interface.ip()
                && ip.is_private()
            {
                sources.push(ip);
            }
        }
    }
    let (found, routers) = crossbeam_channel::unbounded();
    for source in sources {
        let mut options = SearchOptions::default();
        options.bind_addr = (source, 0).into();
        options.timeout = Some(SEARCH_FOR);
        let found = found.clone();
        std::thread::spawn(move || {
            if let Ok(router) = igd_next::search_gateway(options) {
                _ = found.send(router);
            }
        });
    }
    routers.into_iter()
}
