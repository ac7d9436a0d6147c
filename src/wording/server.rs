//! The sentences for whoever runs a server: its log, and why it could not start or open its port.

use crate::net::discovery::MappingFault;
use crate::net::protocol::AdminRequest;
use crate::net::server::ServerEvent;
use crate::net::transport::ServerStartError;

/// What the host is told when the router grants only permanent mappings.
pub const PERMANENT_MAPPING_WARNING: &str = "Your router opens ports only without a time limit. The game closes the \
    port when it ends. After a crash, the port stays open until you start the game again.";

/// A line of the server's log.
pub fn server_event(event: &ServerEvent) -> String {
    match event {
        ServerEvent::RoomNews { room, news } => format!("{room}: {}", super::news(news)),
        ServerEvent::RoomClosed { id, name } => format!("Room {} ({name}) is closed", id.0),
        ServerEvent::AdminRequest { admin, request, refusal } => {
            let answer = refusal.as_ref().map_or_else(|| "Done.".into(), super::refusal);
            format!("{} {answer}", admin_request(admin.as_str(), request))
        }
        ServerEvent::WrongPassword { account } => format!("A wrong password was given for the account {account}"),
        ServerEvent::TickLateness { median_ms, p99_ms } => {
            format!("Ticks were sent {median_ms:.1} ms late at the median, and {p99_ms:.1} ms at p99")
        }
    }
}

fn admin_request(admin: &str, request: &AdminRequest) -> String {
    match request {
        AdminRequest::Rooms => format!("{admin} asks to list the rooms."),
        AdminRequest::Players => format!("{admin} asks to list the players."),
        AdminRequest::Bans => format!("{admin} asks to list the bans."),
        AdminRequest::Create { name, preset } => format!("{admin} asks to create the room {name} ({preset})."),
        AdminRequest::Close { room, .. } => format!("{admin} asks to close the room {room}."),
        AdminRequest::Kick { player, ban: false, .. } => format!("{admin} asks to kick {player}."),
        AdminRequest::Kick { player, ban: true, .. } => format!("{admin} asks to ban {player}."),
        AdminRequest::BanAddress { address, .. } => format!("{admin} asks to ban {address}."),
        AdminRequest::Unban(address) => format!("{admin} asks to unban {address}."),
        AdminRequest::Say { line, .. } => format!("{admin} asks to say: {line}."),
    }
}

pub fn server_start_error(error: &ServerStartError) -> String {
    match error {
        ServerStartError::PortInUse(port) => format!(
            "UDP port {port} is in use, perhaps by another copy of the game. Close that, or choose another port."
        ),
        ServerStartError::Listen(address, cause) => format!("Could not listen on {address}: {cause}"),
        ServerStartError::Key(sentence) => sentence.clone(),
        ServerStartError::System(cause) => format!("Could not start the server: {cause}"),
    }
}

/// Why the router's port is not open.
pub fn mapping_fault(fault: &MappingFault) -> String {
    match fault {
        MappingFault::NoRouter => "No router answered. It may have UPnP switched off.".into(),
        MappingFault::Refused(cause) => format!("The router would not open the port: {cause}."),
        MappingFault::BehindNat => {
            "Your router has no public address, so it is itself behind another router, or your provider's.".into()
        }
        MappingFault::BoundElsewhere(ip) => {
            format!("The game listens on {ip} only, which the router cannot pass a port to.")
        }
    }
}

/// What would work in place of a port mapping, one way to a sentence.
pub fn mapping_advice(fault: &MappingFault, port: u16) -> [String; 3] {
    let forward = if *fault == MappingFault::BehindNat {
        format!("Forward UDP port {port} to this computer in both routers, if both are yours.")
    } else {
        format!("Forward UDP port {port} to this computer in your router's settings.")
    };
    [
        forward,
        "Give out an IPv6 address, or that of a VPN that you all share.".into(),
        "Play on a dedicated server, or let a friend host.".into(),
    ]
}
