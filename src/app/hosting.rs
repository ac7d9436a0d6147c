//! The embedded server, and the ways in which friends reach it.

use super::store::{self, Store};
use crate::engine::rules::Rules;
use crate::net::reach::{Mapping, PortMapping};
use crate::net::room;
use crate::net::server::Config;
use crate::net::shell::{Fingerprint, Host, HostError, HostOptions, Identity, Listen};
use crossbeam_channel::Receiver;
use egui::Context;
use std::time::{Duration, Instant};

pub struct Hosting {
    pub host: Host,
    pub key: Option<Fingerprint>,
    mapping: Option<PortMapping>,
}

impl Hosting {
    pub fn start(listen: Option<Listen>, rules: Rules, store: &Store) -> Result<Hosting, HostError> {
        let (name, ask_first) = (store.settings.players().remove(0).nickname, store.settings.ask_before_joining);
        let identity = listen.map(|_| store::key::load(store.folder())).transpose().map_err(HostError::Key)?;
        let key = identity.as_ref().map(Identity::fingerprint);
        let host = Host::start(
            Config::with_room(name, room::Hosting::Embedded { ask_first }, rules),
            HostOptions { listen, identity, records: None },
        )?;
        host.announce(store.settings.announce_on_lan);
        Ok(Hosting { host, key, mapping: None })
    }

    pub fn mapping(&self) -> Option<Mapping> {
        self.mapping.as_ref().map(PortMapping::state)
    }

    pub fn open_to_internet(&mut self, opens: bool, context: &Context, closing: &mut ClosingPorts) {
        let context = context.clone();
        self.mapping = self
            .host
            .address()
            .filter(|_| opens)
            .map(|bound| PortMapping::start(bound, move |_| context.request_repaint()));
        closing.0.extend(self.mapping.as_ref().map(PortMapping::closed));
    }
}

/// Leaving a game never waits for the router, but the program does not end before it has been told.
#[derive(Default)]
pub struct ClosingPorts(Vec<Receiver<()>>);

impl Drop for ClosingPorts {
    fn drop(&mut self) {
        let deadline = Instant::now() + Duration::from_secs(2);
        self.0.iter().for_each(|closed| _ = closed.recv_deadline(deadline));
    }
}
