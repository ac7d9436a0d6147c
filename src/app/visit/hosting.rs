//! The embedded server, and the ways in which friends reach it.

use crate::engine::rules::Rules;
use crate::map::Library;
use crate::net::discovery::{MappingState, PortMapping};
use crate::net::room;
use crate::net::server::ServerConfig;
use crate::net::transport::{
    ClientThread, Fingerprint, ListenAddress, ServerKey, ServerStartError, ServerThread, ServerThreadOptions,
};
use crate::storage::Store;
use crate::text::Name;
use crossbeam_channel::Receiver;
use egui::Context;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub struct Hosting {
    pub host: ServerThread,
    pub key: Option<Fingerprint>,
    mapping: Option<PortMapping>,
    config_dir: PathBuf,
    /// Why each of the host's own maps is left out.
    pub map_faults: Vec<String>,
    /// From the first look into their folder on.
    loaded_maps: Option<Receiver<(Library, Vec<String>)>>,
}

impl Hosting {
    pub fn start(
        listen: Option<ListenAddress>,
        (rules, maps): (Rules, Vec<Name>),
        store: &Store,
    ) -> Result<Hosting, ServerStartError> {
        let (name, ask_first) = (store.settings.players().remove(0).nickname, store.settings.ask_before_joining);
        let identity =
            listen.map(|_| crate::storage::key::load(store.folder())).transpose().map_err(ServerStartError::Key)?;
        let key = identity.as_ref().map(ServerKey::fingerprint);
        let mut config = ServerConfig::with_room(name, room::RoomKind::Embedded { ask_first }, rules);
        config.rooms[0].maps = maps;
        let log_event = |event: &_| log::info!("{}", crate::wording::server_event(event));
        let host = ServerThread::start(
            config,
            ServerThreadOptions {
                listen,
                key: identity,
                on_event: Some(Box::new(log_event)),
                ..ServerThreadOptions::default()
            },
        )?;
        host.announce(store.settings.announce_on_lan);
        let config_dir = store.folder().to_owned();
        Ok(Hosting { host, key, mapping: None, config_dir, map_faults: Vec::new(), loaded_maps: None })
    }

    /// On a thread, since a large map takes most of a second.
    pub fn load_maps(&mut self, config_dir: &Path, context: &Context) {
        let ((done, loaded), folder, context) =
            (crossbeam_channel::bounded(1), crate::storage::maps_folder(config_dir), context.clone());
        std::thread::spawn(move || {
            // So that there is a place to drop maps into.
            _ = std::fs::create_dir_all(&folder);
            let (library, faults) = Library::load(&folder);
            let words = faults.iter().map(|(path, fault)| {
                format!("The map in {:?} is left out. {fault}", path.file_name().unwrap_or_default())
            });
            _ = done.send((library, words.collect()));
            context.request_repaint();
        });
        self.loaded_maps = Some(loaded);
    }

    /// Offers the host's own maps once the rules call for maps.
    pub fn follow_maps(&mut self, rules: &Rules, session: &ClientThread, config_dir: &Path, context: &Context) {
        match self.loaded_maps.as_ref().map(Receiver::try_recv) {
            None if rules.mode.info().map_kind.is_some() => self.load_maps(config_dir, context),
            Some(Ok((library, faults))) => {
                session.set_local_maps(library.clone());
                self.host.set_library(library);
                self.map_faults = faults;
            }
            _ => {}
        }
    }

    pub fn mapping(&self) -> Option<MappingState> {
        self.mapping.as_ref().map(PortMapping::state)
    }

    pub fn open_to_internet(&mut self, opens: bool, context: &Context, closing: &mut ClosingPorts) {
        self.mapping = None;
        if opens && let Some(bound) = self.host.address() {
            let context = context.clone();
            let mapping = PortMapping::start(bound, Some(&self.config_dir), move |_| context.request_repaint());
            closing.0.push(mapping.closed());
            self.mapping = Some(mapping);
        }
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
