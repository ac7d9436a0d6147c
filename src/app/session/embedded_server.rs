//! The server inside the window, with the host's own maps and the ways in which friends reach it.

use super::SessionSetup;
use crate::engine::rules::Rules;
use crate::map::Library;
use crate::net::address::Address;
use crate::net::discovery::{MappingState, PortMapping};
use crate::net::room::RoomKind;
use crate::net::server::ServerConfig;
use crate::net::transport::{
    Fingerprint, ListenAddress, ServerKey, ServerStartError, ServerThread, ServerThreadOptions,
};
use crate::text::Name;
use crate::ui::jobs::Jobs;
use crate::{storage, wording};
use crossbeam_channel::Receiver;
use egui::Context;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// How long the program waits at exit for the router to close its ports.
const CLOSE_PORTS_WITHIN: Duration = Duration::from_secs(2);

/// A server with one room, whose gamemaster is at this computer.
pub struct EmbeddedServer {
    pub thread: ServerThread,
    /// Where friends on the local network can join, the likeliest first.
    pub addresses: Vec<Address>,
    /// The key that the server shows to guests, if it listens for any.
    pub key: Option<Fingerprint>,
    /// Why each of the host's own maps is left out.
    pub map_faults: Vec<String>,
    port_mapping: Option<PortMapping>,
    map_loader: Jobs<LoadedMaps>,
    has_looked_for_maps: bool,
    context: Context,
    config_dir: PathBuf,
}

struct LoadedMaps {
    library: Library,
    faults: Vec<String>,
}

impl EmbeddedServer {
    pub fn start(
        setup: &SessionSetup,
        listen: Option<ListenAddress>,
        rules: Rules,
        maps: Vec<Name>,
    ) -> Result<EmbeddedServer, ServerStartError> {
        let settings = setup.store.settings();
        let key = match listen {
            Some(_) => Some(storage::own_key::load(setup.store.folder()).map_err(ServerStartError::Key)?),
            None => None,
        };
        let fingerprint = key.as_ref().map(ServerKey::fingerprint);
        let room_name = settings.players().remove(0).nickname;
        let mut config =
            ServerConfig::with_room(room_name, RoomKind::Embedded { ask_first: settings.ask_before_joining }, rules);
        config.rooms[0].maps = maps;
        let log_event = |event: &_| log::info!("{}", wording::server_event(event));
        let options = ServerThreadOptions { listen, key, on_event: Some(Box::new(log_event)), ..Default::default() };
        let thread = ServerThread::start(config, options)?;
        thread.announce(settings.announce_on_lan);
        Ok(EmbeddedServer {
            addresses: thread.address().map(Address::to_share).unwrap_or_default(),
            thread,
            key: fingerprint,
            map_faults: Vec::new(),
            port_mapping: None,
            map_loader: Jobs::default(),
            has_looked_for_maps: false,
            context: setup.context.clone(),
            config_dir: setup.store.folder().to_owned(),
        })
    }

    /// Reads the host's own maps as a job, since a large one takes most of a second.
    pub fn load_maps(&mut self) {
        self.has_looked_for_maps = true;
        let folder = storage::maps_folder(&self.config_dir);
        self.map_loader.start(&self.context, move || read_maps(&folder));
    }

    /// The maps, if they have just been read. They are first looked for when the room `needs_maps`.
    pub fn poll_maps(&mut self, needs_maps: bool) -> Option<Library> {
        if needs_maps && !self.has_looked_for_maps {
            self.load_maps();
        }
        let loaded = self.map_loader.take_finished().pop()?;
        self.map_faults = loaded.faults;
        Some(loaded.library)
    }

    /// None unless the host has asked for the game to be open to the internet.
    pub fn port_mapping(&self) -> Option<MappingState> {
        self.port_mapping.as_ref().map(PortMapping::state)
    }

    pub fn open_to_internet(&mut self, opens: bool, closing_ports: &mut ClosingPorts) {
        self.port_mapping = None;
        if opens && let Some(bound) = self.thread.address() {
            let context = self.context.clone();
            let mapping = PortMapping::start(bound, Some(&self.config_dir), move |_| context.request_repaint());
            closing_ports.0.push(mapping.closed());
            self.port_mapping = Some(mapping);
        }
    }
}

fn read_maps(folder: &Path) -> LoadedMaps {
    // The folder is made so that there is a place to put maps into.
    _ = std::fs::create_dir_all(folder);
    let (library, faults) = Library::load(folder);
    let describe = |(path, fault): &(PathBuf, _)| {
        format!("The map in {:?} is left out. {fault}", path.file_name().unwrap_or_default())
    };
    LoadedMaps { library, faults: faults.iter().map(describe).collect() }
}

/// Waits at exit until the router has been told to close each port. Leaving a game never waits for that.
#[derive(Default)]
pub struct ClosingPorts(Vec<Receiver<()>>);

impl Drop for ClosingPorts {
    fn drop(&mut self) {
        let deadline = Instant::now() + CLOSE_PORTS_WITHIN;
        for closed in &self.0 {
            _ = closed.recv_deadline(deadline);
        }
    }
}
