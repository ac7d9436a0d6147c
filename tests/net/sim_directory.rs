//! Helpers for a simulated dedicated server: its rooms, logins and operators.

use crate::sim::*;
use networmrace::net::origin::Origin;
use networmrace::net::protocol::*;
use networmrace::net::room::RoomKind;
use networmrace::net::server::{Account, ServerConfig};
use std::net::SocketAddr;

pub fn config() -> ServerConfig {
    ServerConfig::with_room(name("Open"), RoomKind::Open, slow_rules())
}

pub fn password(text: &str) -> Password {
    text.to_owned().try_into().unwrap()
}

pub fn create(room: &str, password: Option<Password>) -> DirectoryRequest {
    DirectoryRequest::Create { name: name(room), preset: name("Kurve"), password }
}

pub fn enter(room: u32) -> DirectoryRequest {
    DirectoryRequest::Enter { room: RoomId(room), password: None }
}

pub fn log_in(account: &str, typed: &str) -> DirectoryRequest {
    DirectoryRequest::LogIn { name: name(account), password: password(typed) }
}

/// Ann is a player, and Root an admin. Each one's password is their name.
pub fn with_accounts(config: ServerConfig) -> Sim {
    let mut sim = Sim::with(config, 1);
    sim.server.set_accounts(
        ["Ann", "Root"]
            .map(|account| Account { name: name(account), hash: account.into(), admin: account == "Root" })
            .into(),
    );
    sim
}

impl Sim {
    pub fn ask_server(&mut self, node: usize, request: DirectoryRequest) {
        self.ask(node, Request::Directory(request));
    }

    pub fn room_of(&self, node: usize) -> Option<&str> {
        self.view(node).room.as_ref().map(|(_, room)| room.as_str())
    }

    pub fn refusal(&self, node: usize) -> Option<Refusal> {
        self.nodes[node].log.last_refusal().cloned()
    }

    pub fn join_from(&mut self, address: &str, player: &str) -> usize {
        let node = self.add(
            entry(&[player]),
            Origin::from_address(SocketAddr::new(address.parse().unwrap(), 1)),
            LinkQuality::default(),
        );
        self.run(0.1);
        node
    }

    pub fn operator(&mut self, account: Option<&str>) -> usize {
        let node = self.add_remote(EntryRequest::Browse(None), LinkQuality::default());
        self.run(0.1);
        if let Some(account) = account {
            self.ask_server(node, log_in(account, account));
        }
        node
    }

    pub fn operate(&mut self, node: usize, request: AdminRequest) -> AdminReply {
        self.ask_server(node, DirectoryRequest::Admin(request));
        self.nodes[node].client.directory().reply.as_deref().cloned().unwrap_or(AdminReply::Done)
    }
}
