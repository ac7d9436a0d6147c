//! Addresses as people type them, and as a host hands them out.

use std::net::{IpAddr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;
use std::{fmt, io};
use unicode_general_category::{GeneralCategory, get_general_category};

pub const DEFAULT_PORT: u16 = 5000;
/// A host name has at most 253 characters.
const CHARS_MAX: usize = 300;
/// Chinese and Japanese keyboards type this for a dot.
const IDEOGRAPHIC_FULL_STOP: char = '\u{3002}';

/// A server's IP address or host name, and its port.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Address {
    host: String,
    pub port: u16,
}

/// What is wrong with a typed address. It has its own words, because clap and serde show them.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadAddress {
    #[error("Type the address that the host gave you, such as 192.168.1.20.")]
    Empty,
    #[error("The port must be a number from 1 to 65535.")]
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
        let plain = plain.replace(IDEOGRAPHIC_FULL_STOP, ".");

        let (host, port) = split_port(without_link_syntax(&plain));
        let host = tidy_host(host);
        if !is_host(&host) {
            return Err(BadAddress::Host);
        }
        let port = match port {
            Some(port) => port.parse().ok().filter(|&port| port > 0).ok_or(BadAddress::Port)?,
            None => DEFAULT_PORT,
        };
        Ok(Address { host, port })
    }
}

/// Whether `c` is a space, a symbol or punctuation. Unicode counts some apostrophes as modifier letters.
fn is_punctuation(c: char) -> bool {
    !c.is_alphanumeric() || get_general_category(c) == GeneralCategory::ModifierLetter
}

/// Removes punctuation from both ends, except for the `::` with which an IPv6 address may start or end.
fn trim_punctuation(mut text: &str) -> &str {
    while !text.starts_with("::")
        && let Some(rest) = text.strip_prefix(is_punctuation)
    {
        text = rest;
    }
    while !text.ends_with("::")
        && let Some(rest) = text.strip_suffix(is_punctuation)
    {
        text = rest;
    }
    text
}

/// Takes the address out of `[label](address)` and `scheme://address`, and out of any punctuation.
fn without_link_syntax(text: &str) -> &str {
    let mut text = trim_punctuation(text);
    for opening in ["](", "://"] {
        if let Some((_, target)) = text.split_once(opening) {
            text = trim_punctuation(target);
        }
    }
    text
}

/// Splits `host 5000`, `host port 5000`, `[host]:5000` and `host:5000`.
fn split_port(text: &str) -> (&str, Option<&str>) {
    if let Some((before, last_word)) = text.rsplit_once(' ') {
        let host = before.strip_suffix(" port").unwrap_or(before);
        let port = trim_port(last_word);
        // The last number of "192. 168. 1. 20" is no port, since what is before it is no host.
        if port.chars().all(|c| c.is_ascii_digit()) && is_host(&tidy_host(host)) {
            return (host, Some(port));
        }
    }
    let separator = if text.matches(':').count() == 1 { ':' } else { ']' };
    match text.split_once(separator) {
        Some((host, port)) => (host, Some(trim_port(port))),
        None => (text, None),
    }
}

/// Keeps a minus sign, so that a negative port is refused.
fn trim_port(port: &str) -> &str {
    port.trim_start_matches(|c| is_punctuation(c) && c != '-')
}

/// Removes the punctuation round a host, and the spaces that phones put beside its dots and colons.
fn tidy_host(host: &str) -> String {
    trim_punctuation(host).replace(" :", ":").replace(": ", ":").replace(". ", ".").replace(" .", ".")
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

    /// Looks the host up, which may block on a name server. IPv4 comes first, since routers forward that.
    pub fn resolve(&self) -> io::Result<Vec<SocketAddr>> {
        let mut found: Vec<_> = (self.host.as_str(), self.port).to_socket_addrs()?.collect();
        found.sort_by_key(SocketAddr::is_ipv6);
        if found.is_empty() { Err(io::ErrorKind::NotFound.into()) } else { Ok(found) }
    }

    /// Where friends reach a server bound to `bound`, with the default route's address first.
    pub fn to_share(bound: SocketAddr) -> Vec<Address> {
        let mut ips = vec![bound.ip()];
        if bound.ip().is_unspecified() {
            ips = super::discovery::own_ips();
            ips.retain(|ip| ip.is_ipv4() || bound.is_ipv6());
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

/// An address is written without the default port.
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
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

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
            ("`127.0.0.1:5001`", "127.0.0.1", 5001),
            ("(127.0.0.1)", "127.0.0.1", 5000),
            ("127.0.0.1 5001", "127.0.0.1", 5001),
            ("127.0.0.1, port 5001!", "127.0.0.1", 5001),
            ("**127.0.0.1** (5001)", "127.0.0.1", 5001),
            ("`127.0.0.1`:`5001`", "127.0.0.1", 5001),
            (": 127.0.0.1:5001 :)", "127.0.0.1", 5001),
            ("```\n127.0.0.1\n```", "127.0.0.1", 5000),
            ("「192。168。1。20」。", "192.168.1.20", 5000),
            ("[my game](http://worms.example:80)", "worms.example", 80),
            ("_worms_1.example_", "worms_1.example", 5000),
            ("::1", "::1", 5000),
            ("(::1)", "::1", 5000),
            ("::1 6", "::1", 6),
            ("[[::1]:6]", "::1", 6),
            ("[::]:6", "::", 6),
            ("2001:db8::", "2001:db8::", 5000),
            ("“2001:db8::”?", "2001:db8::", 5000),
            ("2001:db8:: 6", "2001:db8::", 6),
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
            ("`a:-5`", Port),
            ("a:50x0", Port),
            ("a 65536", Port),
            ("a:5000 6000", Port),
            ("(192.168.1)", Host),
            ("192.168.1 20", Host),
            ("192.168.1.*", Host),
            ("192,168,1,20", Host),
            ("192.168.1.20/24", Host),
            ("10.0.0.1 10.0.0.2", Host),
            ("2001:db8:::1", Host),
            ("café", Host),
            ("?!", Host),
        ];
        for (typed, mistake) in cases {
            assert_eq!(typed.parse::<Address>(), Err(mistake), "{typed}");
        }
    }

    /// Up to four marks that a chat leaves beside an address.
    const PUNCTUATION: &str =
        r#"[-`*_~|#@(){}<>\[\]"'“”„‘’ʼ´«»‹›「」『』《》（）【】!?¡¿;,.…。、！？؟،।—👉🐛 \n]{0,4}"#;

    fn any_host() -> impl Strategy<Value = String> {
        // Many groups are zero, so that `::` comes at the start, in the middle and at the end.
        let ipv6_groups = prop::array::uniform8(prop_oneof![Just(0), any::<u16>()]);
        prop_oneof![
            any::<[u8; 4]>().prop_map(|octets| IpAddr::from(octets).to_string()),
            ipv6_groups.prop_map(|groups| Ipv6Addr::from(groups).to_string()),
            "fe80::[1-9a-f]%eth[0-9]",
            r"[a-zA-Z]([a-z0-9_-]{0,8}[a-z0-9])?(\.[a-z]{2,5}){0,2}",
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn punctuation_round_an_address_changes_nothing(
            host in any_host(),
            port in prop_oneof![Just(DEFAULT_PORT), 1..=u16::MAX],
            before in PUNCTUATION,
            after in PUNCTUATION,
        ) {
            let address = Address { host: host.clone(), port };
            for written in [address.to_string(), format!("http://{address}/"), format!("{host} {port}")] {
                let pasted = format!("{before}{written}{after}");
                prop_assert_eq!(pasted.parse(), Ok(address.clone()), "{}", pasted);
            }
        }

        #[test]
        fn punctuation_hides_no_mistake(
            too_large in 65536..1_000_000u32,
            before in PUNCTUATION,
            after in PUNCTUATION,
        ) {
            let mistakes = [
                (format!("10.0.0.1:{too_large}"), BadAddress::Port),
                (format!("::1 {too_large}"), BadAddress::Port),
                (format!("10.0.0.{too_large}"), BadAddress::Host),
            ];
            for (written, mistake) in mistakes {
                let pasted = format!("{before}{written}{after}");
                prop_assert_eq!(pasted.parse::<Address>(), Err(mistake), "{}", pasted);
            }
        }

        #[test]
        fn whatever_is_accepted_reads_back_the_same(typed in r"[a1:.%_\[\]( -]{1,10}") {
            if let Ok(address) = typed.parse::<Address>() {
                prop_assert_eq!(address.to_string().parse(), Ok(address));
            }
        }
    }
}
