//! This computer's IP addresses, and which of them other computers are likeliest to reach.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};

/// These addresses are reserved for documentation, so only a default route leads to them.
const BEYOND_ANY_NETWORK: [IpAddr; 2] =
    [IpAddr::V4(Ipv4Addr::new(203, 0, 113, 1)), IpAddr::V6(Ipv6Addr::new(0x2001, 0xdb8, 0, 0, 0, 0, 0, 1))];

/// The addresses of the interfaces that are up, the likeliest to be reached first. Loopback comes last.
pub fn own_ips() -> Vec<IpAddr> {
    let mut ips = Vec::new();
    for interface in if_addrs::get_if_addrs().unwrap_or_default() {
        if !interface.is_link_local() && (interface.is_loopback() || interface.is_oper_up()) {
            ips.push(interface.ip());
        }
    }
    let on_default_routes: Vec<IpAddr> = BEYOND_ANY_NETWORK.into_iter().filter_map(own_ip_towards).collect();
    sort_likeliest_first(&mut ips, &on_default_routes);
    ips
}

/// The address that this computer would send from to reach `destination`, if it has a route there.
pub(super) fn own_ip_towards(destination: IpAddr) -> Option<IpAddr> {
    const DISCARD_PORT: u16 = 9;
    let any: IpAddr = if destination.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
    let socket = UdpSocket::bind(SocketAddr::new(any, 0)).ok()?;
    // Connecting a UDP socket looks up the route and sends nothing.
    socket.connect(SocketAddr::new(destination, DISCARD_PORT)).ok()?;
    Some(socket.local_addr().ok()?.ip())
}

fn sort_likeliest_first(ips: &mut [IpAddr], on_default_routes: &[IpAddr]) {
    ips.sort_by_key(|ip| {
        let is_off_default_route = !on_default_routes.contains(ip);
        // A computer usually takes the first address of a network that it makes for its virtual machines.
        let looks_virtual = matches!(ip, IpAddr::V4(ip) if ip.octets()[3] == 1);
        (ip.is_loopback(), is_off_default_route, ip.is_ipv6(), looks_virtual)
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ips(list: &str) -> Vec<IpAddr> {
        list.split_whitespace().map(|ip| ip.parse().unwrap()).collect()
    }

    #[test]
    fn the_default_route_comes_first_and_a_virtual_machines_adapter_late() {
        let cases = [
            ("10.0.0.7", "10.0.0.7 192.168.64.5 192.168.56.1 fd00::7 127.0.0.1"),
            ("fd00::7 10.0.0.7", "10.0.0.7 fd00::7 192.168.64.5 192.168.56.1 127.0.0.1"),
            ("fd00::7", "fd00::7 192.168.64.5 10.0.0.7 192.168.56.1 127.0.0.1"),
            ("192.168.56.1", "192.168.56.1 192.168.64.5 10.0.0.7 fd00::7 127.0.0.1"),
            ("", "192.168.64.5 10.0.0.7 192.168.56.1 fd00::7 127.0.0.1"),
        ];
        for (on_default_routes, expected) in cases {
            let mut own = ips("127.0.0.1 fd00::7 192.168.56.1 192.168.64.5 10.0.0.7");
            sort_likeliest_first(&mut own, &ips(on_default_routes));
            assert_eq!(own, ips(expected), "with default routes from {on_default_routes:?}");
        }
    }
}
