//! Keeping a port open: choosing it, renewing its lease, and starting again after a failure.

use super::lease::Lease;
use super::router::Router;
use super::{MappingFault, MappingState};
use igd_next::{AddPortError, GetExternalIpError, RequestError};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;
use std::time::Duration;

const RENEW_EVERY: Duration = Duration::from_secs(45);
const RETRY_EVERY: Duration = Duration::from_secs(30);
/// This many ports are tried in turn, in case other computers have the first.
const PORTS_TRIED: u16 = 8;

/// The work of the port mapping thread. It is given its router and its clock, so that tests need neither.
pub struct LeaseRenewer<'a, R> {
    pub config_dir: Option<&'a Path>,
    /// Gives a router, and the server's address as that router reaches it.
    pub find_router: &'a dyn Fn() -> Result<(R, SocketAddr), MappingFault>,
    /// Waits that long and gives true, or gives false as soon as the port is no longer wanted.
    pub is_wanted_after: &'a dyn Fn(Duration) -> bool,
    pub report: &'a dyn Fn(MappingState),
}

/// Why a port that was open has been closed.
enum Closed {
    NotWanted,
    RenewalFailed { public_port: u16 },
}

impl<R: Router> LeaseRenewer<'_, R> {
    /// Returns once the port is no longer wanted and the router has been told.
    pub fn run(&self) {
        let mut last_port = None;
        loop {
            let pause = match self.keep_open(last_port) {
                Ok(Closed::NotWanted) => return,
                // Friends may be playing through that port, so it is asked for again at once.
                Ok(Closed::RenewalFailed { public_port }) => {
                    last_port = Some(public_port);
                    (self.report)(MappingState::Asking);
                    Duration::ZERO
                }
                // A router may come up late, or restart at another address.
                Err(fault) => {
                    (self.report)(MappingState::Failed(fault));
                    RETRY_EVERY
                }
            };
            if !(self.is_wanted_after)(pause) {
                return;
            }
        }
    }

    fn keep_open(&self, last_port: Option<u16>) -> Result<Closed, MappingFault> {
        let (router, local) = (self.find_router)()?;
        let mut ip = public_ip(&router)?;
        if !(self.is_wanted_after)(Duration::ZERO) {
            return Ok(Closed::NotWanted);
        }
        let mut lease = self.lease_free_port(&router, local, last_port).map_err(refused)?;
        let public_port = lease.public_port();
        loop {
            let address = SocketAddr::new(ip, public_port);
            (self.report)(MappingState::Open { address, is_permanent: lease.is_permanent() });
            if !(self.is_wanted_after)(RENEW_EVERY) {
                return Ok(Closed::NotWanted);
            }
            if let Err(error) = lease.renew() {
                let cause = quote(error);
                log::warn!("Could not renew UDP port {public_port}. The router would not open the port: {cause}.");
                return Ok(Closed::RenewalFailed { public_port });
            }
            ip = public_ip(&router).unwrap_or(ip);
        }
    }

    /// Tries `last_port` first, because friends have been given it.
    fn lease_free_port<'r>(
        &self,
        router: &'r R,
        local: SocketAddr,
        last_port: Option<u16>,
    ) -> Result<Lease<'r, R>, AddPortError> {
        let usual_ports = local.port()..=local.port().saturating_add(PORTS_TRIED - 1);
        for port in last_port.into_iter().chain(usual_ports) {
            match Lease::open(router, port, local, self.config_dir) {
                Err(AddPortError::PortInUse) => {}
                leased => return leased,
            }
        }
        Err(AddPortError::PortInUse)
    }
}

fn refused(error: impl ToString) -> MappingFault {
    MappingFault::Refused(quote(error))
}

/// A router's words, made short and safe to show, without their full stop.
fn quote(error: impl ToString) -> String {
    crate::text::quote::<200>(&error.to_string()).trim_end_matches('.').to_owned()
}

fn public_ip(router: &impl Router) -> Result<IpAddr, MappingFault> {
    match router.public_ip() {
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
