//! Why this computer could not send to a server. None of these causes lies with the host.

use std::io::{Error, ErrorKind};
use std::net::SocketAddr;

/// The cause and what to do about it, in words for the player.
pub fn explain(server: SocketAddr, error: &Error) -> String {
    explain_on(std::env::consts::OS, server, error)
}

fn explain_on(system: &str, server: SocketAddr, error: &Error) -> String {
    let advice = match error.kind() {
        // macOS reports a missing permission as a missing route.
        ErrorKind::HostUnreachable | ErrorKind::PermissionDenied if system == "macos" => {
            "Allow Net Worm Race in System Settings, under Privacy & Security, Local Network, and try again."
        }
        ErrorKind::PermissionDenied => {
            "This computer's firewall or VPN blocks it, or that is not the address of one computer."
        }
        _ if server.ip().to_canonical().is_ipv6() => {
            "This computer has no IPv6 connection that leads there. Ask the host for an IPv4 address."
        }
        _ => "This computer has no network connection that leads there. Check its Wi-Fi, cable or VPN.",
    };
    format!("This computer could not send anything to {}: {error}. {advice}", server.ip())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cause_has_its_own_advice() {
        let cases = [
            ("linux", "192.0.2.1:5000", ErrorKind::NetworkUnreachable, "Check its Wi-Fi"),
            ("windows", "[2001:db8::1]:5000", ErrorKind::NetworkUnreachable, "no IPv6 connection"),
            ("linux", "[2001:db8::1]:5000", ErrorKind::AddrNotAvailable, "no IPv6 connection"),
            ("macos", "192.168.1.20:5000", ErrorKind::HostUnreachable, "Local Network"),
            ("linux", "192.0.2.1:5000", ErrorKind::PermissionDenied, "This computer's firewall"),
        ];
        for (system, server, kind, advice) in cases {
            let words = explain_on(system, server.parse().unwrap(), &kind.into());
            assert!(words.contains(advice) && !words.contains("host's"), "{words}");
        }
    }
}
