//! Addresses as people type them, and as a host hands them out.

use std::net::{IpAddr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;
use std::{fmt, io};

pub const DEFAULT_PORT: u16 = 5000;
/// A host name has at most 253.
const CHARS_MAX: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Address {
    host: String,
    pub port: u16,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadAddress {
    #[error("Type the address that the host gave you, such as 192.168.1.20.")]
    Empty,
    #[error("The port after the colon must be a number from 1 to 65535.")]
    Port,
    #[error("That is neither an IP address nor a host name.")]
    Host,
}

impl FromStr for Address {
    type Err = BadAddress;

    fn from_str(typed: &str) -> Result<Address, BadAddress> {
        if typed.len() > CHARS_MAX {
            return Err(BadAddress::Host);
        }
        // Chat programs add invisible characters, and East Asian keyboards type full-width ones.
        let plain = crate::text::Text::<CHARS_MAX>::new(typed).map_err(|_| BadAddress::Empty)?;
        let plain: String = unicode_normalization::UnicodeNormalization::nfkc(plain.as_str()).collect();
        let plain = plain.replace(" :", ":").replace(": ", ":").replace(". ", ".").replace(" .", ".");
        let text = plain
            .split_once("://")
            .map_or(&*plain, |(_, rest)| rest)
            .trim_matches(['/', '.', ',', '"', '\'', '<', '>', ' ']);

        let (host, port) = match text.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            Some((host, "")) => (host, None),
            Some((host, rest)) => (host, Some(rest.strip_prefix(':').ok_or(BadAddress::Port)?)),
            None if text.matches(':').count() > 1 => (text, None),
            None => text.split_once(':').map_or((text, None), |(host, port)| (host, Some(port))),
        };
        let port = port.map_or(Some(DEFAULT_PORT), |port| port.parse().ok().filter(|&port| port > 0));
        let host = host.trim();
        if !is_host(host) {
            return Err(BadAddress::Host);
        }
        Ok(Address { host: host.to_owned(), port: port.ok_or(BadAddress::Port)? })
    }
}

fn is_host(host: &str) -> bool {
    let is_label =
        |label: &str| !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    match host.split_once('%') {
        Some((ip, zone)) => ip.parse::<Ipv6Addr>().is_ok() && is_label(zone),
        // The system would read a mistyped 192.168.1 as some other address.
        None if host.chars().all(|c| c.is_ascii_digit() || c == '.') || host.contains(':') => {
            host.parse::<IpAddr>().is_ok()
        }
        None => host.split('.').all(is_label),
    }
}

impl Address {
    pub fn host(&self) -> &str {
        &self.host
    }

    /// May block on a name server. IPv4 comes first, since routers forward that.
    pub fn resolve(&self) -> io::Result<Vec<SocketAddr>> {
        let mut found: Vec<_> = (self.host.as_str(), self.port).to_socket_addrs()?.collect();
        found.sort_by_key(SocketAddr::is_ipv6);
        if found.is_empty() { Err(io::ErrorKind::NotFound.into()) } else { Ok(found) }
    }

    /// Where friends reach a server bound to `bound`, the likeliest first.
    pub fn to_share(bound: SocketAddr) -> Vec<Address> {
        let mut ips = vec![bound.ip()];
        if bound.ip().is_unspecified() {
            let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
            let usable = interfaces
                .filter(|interface| !interface.is_link_local() && (interface.is_loopback() || interface.is_oper_up()));
            ips = usable.map(|interface| interface.ip()).filter(|ip| ip.is_ipv4() || bound.is_ipv6()).collect();
            ips.sort_by_key(|ip| {
                (ip.is_loopback(), ip.is_ipv6(), !matches!(ip, IpAddr::V4(ip) if ip.octets()[0] == 192))
            });
            let reachable = ips.iter().filter(|ip| !ip.is_loopback()).count();
            ips.truncate(reachable.max(1));
        }
        ips.into_iter().map(|ip| SocketAddr::new(ip, bound.port()).into()).collect()
    }
}

impl From<SocketAddr> for Address {
    fn from(address: SocketAddr) -> Address {
        let host = match address {
            SocketAddr::V6(address) if address.scope_id() != 0 => format!("{}%{}", address.ip(), address.scope_id()),
            _ => address.ip().to_canonical().to_string(),
        };
        Address { host, port: address.port() }
    }
}

/// Leaves out the default port.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.port, self.host.contains(':')) {
            (DEFAULT_PORT, _) => f.write_str(&self.host),
            (port, true) => write!(f, "[{}]:{port}", self.host),
            (port, false) => write!(f, "{}:{port}", self.host),
        }
    }
}

impl TryFrom<String> for Address {
    type Error = BadAddress;
    fn try_from(typed: String) -> Result<Address, BadAddress> {
        typed.parse()
    }
}

impl From<Address> for String {
    fn from(address: Address) -> String {
        address.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_read_as_people_type_and_paste_them() {
        let cases = [
            ("192.168.1.20", "192.168.1.20", 5000),
            (" 192.168.1.20 : 5001\n", "192.168.1.20", 5001),
            ("192. 168. 1. 20.", "192.168.1.20", 5000),
            ("\u{202a}10.0.0.1：７７\u{202c}", "10.0.0.1", 77),
            ("http://worms.example:80/", "worms.example", 80),
            ("Anns-PC.local", "Anns-PC.local", 5000),
            ("2001:db8::5000", "2001:db8::5000", 5000),
            ("[::1]", "::1", 5000),
            ("[ ::1 ] :6", "::1", 6),
            ("[fe80::1%eth0]:6", "fe80::1%eth0", 6),
        ];
        for (typed, host, port) in cases {
            let address: Address = typed.parse().unwrap();
            assert_eq!((address.host.as_str(), address.port), (host, port), "{typed}");
            assert_eq!(address.to_string().parse(), Ok(address));
        }
    }

    #[test]
    fn a_mistake_is_named() {
        use BadAddress::*;
        let cases = [
            (" ", Empty),
            ("a:0", Port),
            ("a:65536", Port),
            ("[::1]x", Port),
            ("192.168.1", Host),
            ("1.2.3.256", Host),
            ("a b", Host),
            (":5000", Host),
            ("1:2:3", Host),
        ];
        for (typed, mistake) in cases {
            assert_eq!(typed.parse::<Address>(), Err(mistake), "{typed}");
        }
    }
}
