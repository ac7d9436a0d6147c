//! Why a connection has ended, or could not be made.

use crate::net::address::Address;
use crate::net::client::Ending;
use std::io::ErrorKind;
use std::net::SocketAddr;

/// The cause and what to do about it. `address` is None for the host's own client.
pub fn ending(ending: &Ending, address: Option<&Address>) -> String {
    match (ending, address) {
        (Ending::Closed(reason), _) => super::disconnect_reason(reason),
        (Ending::NoAnswer, Some(address)) => format!(
            "No answer from {} on UDP port {}. Check the address, that the game is hosted, and that the host's \
             firewall and router let UDP port {1} through.",
            address.host(),
            address.port
        ),
        (Ending::NoAnswer | Ending::Lost, _) => "The connection to the host was lost.".into(),
        (Ending::NameNotFound, _) => format!(
            "No computer named \u{201c}{}\u{201d} was found. Check the spelling, and that you are online.",
            address.map_or("", Address::host)
        ),
        (Ending::CannotSend { server, kind, system_message }, _) => {
            let advice = advice_on_sending(std::env::consts::OS, *server, *kind);
            format!("This computer could not send anything to {}: {system_message}. {advice}", server.ip())
        }
        (Ending::Crashed, _) => "The game's connection stopped after a fault of its own.".into(),
    }
}

/// What to do when the system refuses to send. None of these causes lies with the host.
fn advice_on_sending(system: &str, server: SocketAddr, error: ErrorKind) -> &'static str {
    match error {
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
    }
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
            let words = advice_on_sending(system, server.parse().unwrap(), kind);
            assert!(words.contains(advice) && !words.contains("host's"), "{words}");
        }
    }
}
