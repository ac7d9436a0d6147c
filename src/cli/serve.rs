//! `networmrace serve`: runs a dedicated server.

use super::{CliError, terminal};
use crate::engine::Mode;
use crate::engine::rules::{Preset, Rules};
use crate::map::Library;
use crate::net::address::{Address, DEFAULT_PORT};
use crate::net::discovery::{MappingState, PortMapping, clear_leftover_ports};
use crate::net::play_event::PlayEventListener;
use crate::net::protocol::{PLAYLIST_MAX, ServerInfo};
use crate::net::server::ServerConfig;
use crate::net::transport::{ListenAddress, ServerKey, ServerThread, ServerThreadOptions};
use crate::replay::{Recorder, RecorderConfig, ReplayFolder};
use crate::storage::presets;
use crate::storage::server_lists;
use crate::storage::{RoomDefaults, ServerFile};
use crate::text::Name;
use crate::wording;
use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

const RECORDING_BUDGET_BYTES: u64 = 2 << 30;
/// How long a server that is stopping waits for the router to close its port.
const CLOSE_PORT_WITHIN: Duration = Duration::from_secs(3);

/// The arguments of `networmrace serve`.
#[derive(clap::Args)]
pub struct ServeOptions {
    /// Listen on this address only [default: all, IPv4 and IPv6]
    #[arg(long, value_name = "IP")]
    bind: Option<IpAddr>,
    /// The UDP port
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    port: u16,
    /// The rules of rooms that name none: classic, kurve, party, cycles, circuit, pure, arena, squads, or a preset that you saved
    #[arg(long, value_name = "NAME", default_value = "classic")]
    preset: String,
    /// A map for rooms that name none. Repeat it for a cup [default: the shipped ones]
    #[arg(long = "map", value_name = "NAME")]
    maps: Vec<Name>,
    /// Record every game into this folder. Past 2 GiB, the oldest recordings go
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// A TOML file with the server's name, rooms and limits
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

/// Serves until Ctrl-C or SIGTERM. A server that has no `config_dir` stores nothing, not even its key.
pub fn run(config_dir: Option<&Path>, options: &ServeOptions) -> Result<(), CliError> {
    if let Some(config_dir) = config_dir {
        clear_leftover_ports(config_dir);
    }
    let file = match &options.config {
        Some(path) => ServerFile::load(path)?,
        None => ServerFile::default(),
    };
    let config = server_config(config_dir, &file, options)?;
    let room_count = config.rooms.len();
    let key = match config_dir {
        Some(config_dir) => crate::storage::own_key::load(config_dir)?,
        None => ServerKey::generate(),
    };
    let fingerprint = key.fingerprint();
    let interrupts = terminal::catch_interrupts()?;
    let thread_options = ServerThreadOptions {
        listen: Some(ListenAddress { ip: options.bind, port: options.port }),
        key: Some(key),
        recorder: options.record.as_deref().map(start_recorder).transpose()?,
        storage: config_dir.map(server_lists::server_storage).transpose()?,
        on_event: Some(Box::new(|event| log::info!("{}", wording::server_event(event)))),
        ..ServerThreadOptions::default()
    };
    let server = ServerThread::start(config, thread_options).map_err(|error| wording::server_start_error(&error))?;
    server.announce(file.announce);

    let bound = server.address().expect("a dedicated server always listens");
    log_start(room_count, bound);
    log::info!("The server's key is {fingerprint}");
    let mut mapping = None;
    if file.open_to_internet {
        mapping = Some(PortMapping::start(bound, config_dir, move |state| log_mapping(state, bound)));
    }

    let has_failed = crossbeam_channel::select! {
        recv(interrupts) -> _ => false,
        recv(server.ended()) -> _ => true,
    };
    drop(server);
    if let Some(mapping) = mapping {
        let closed = mapping.closed();
        drop(mapping);
        _ = closed.recv_timeout(CLOSE_PORT_WITHIN);
    }
    if has_failed { Err("The server has stopped after a fault.".into()) } else { Ok(()) }
}

/// Starts recording into `folder`. It fails now, and not at the first game, if the folder cannot be written.
fn start_recorder(folder: &Path) -> Result<PlayEventListener, String> {
    let trial_file = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    trial_file.map_err(|error| format!("Cannot record to {}: {error}", folder.display()))?;
    let replay_folder = Some(ReplayFolder { folder: folder.into(), budget_bytes: RECORDING_BUDGET_BYTES });
    Ok(Recorder::start(RecorderConfig { replay_folder, ghost_folder: None }).listener())
}

fn log_start(room_count: usize, bound: SocketAddr) {
    let plural = if room_count == 1 { "" } else { "s" };
    let addresses: Vec<String> = Address::to_share(bound).iter().map(Address::to_string).collect();
    log::info!("Serving {room_count} room{plural} on UDP port {}. Join at {}", bound.port(), addresses.join(" or "));
}

fn log_mapping(state: &MappingState, bound: SocketAddr) {
    match state {
        MappingState::Open { address, is_permanent } => {
            log::info!("Open to the internet at {}", Address::from(*address));
            if *is_permanent {
                log::warn!("{}", wording::PERMANENT_MAPPING_WARNING);
            }
        }
        MappingState::Failed(fault) => {
            let advice = wording::mapping_advice(fault, bound.port()).join(" Or: ");
            log::warn!("{} {advice}", wording::mapping_fault(fault));
        }
        MappingState::Asking => {}
    }
}

/// Combines the config file, the command line, and the presets, maps and bans in `config_dir`.
fn server_config(config_dir: Option<&Path>, file: &ServerFile, options: &ServeOptions) -> Result<ServerConfig, String> {
    let presets = PresetCatalogue::load(config_dir);
    let library = load_maps(config_dir);
    let defaults = RoomDefaults { preset: &options.preset, maps: &options.maps };
    let rooms = file.room_configs(defaults, |name| presets.rules_of(name))?;
    for name in rooms.iter().flat_map(|room| &room.maps) {
        let mode = mode_of_map(&library, name)?;
        if !rooms.iter().any(|room| room.maps.contains(name) && room.rules.mode == mode) {
            let preset = &Preset::first_of(mode).name;
            let mode = mode.name();
            return Err(format!(
                "The map \u{201c}{name}\u{201d} is for {mode}. Use it with a preset such as {preset}."
            ));
        }
    }
    if rooms.iter().any(|room| room.maps.len() > PLAYLIST_MAX) {
        return Err(format!("A room has at most {PLAYLIST_MAX} maps."));
    }
    Ok(ServerConfig {
        library,
        info: ServerInfo { name: file.name.clone(), greeting: file.greeting.clone(), is_dedicated: true },
        rooms,
        presets: presets.into_valid(),
        limits: file.limits,
        guests_may_join: file.guests_may_join,
        guests_may_create_rooms: file.guests_may_create_rooms,
        bans: match config_dir {
            Some(config_dir) => server_lists::load(&server_lists::bans_path(config_dir))?,
            None => Vec::new(),
        },
    })
}

/// Loads the shipped maps and the operator's own, and logs those that are left out.
fn load_maps(config_dir: Option<&Path>) -> Library {
    let Some(config_dir) = config_dir else { return Library::default() };
    let (library, errors) = Library::load(&crate::storage::maps_folder(config_dir));
    for (folder, error) in errors {
        log::warn!("The map in {folder:?} is left out. {error}");
    }
    library
}

fn mode_of_map(library: &Library, name: &Name) -> Result<Mode, String> {
    let Some(map) = library.named(name) else {
        let names: Vec<&str> = library.maps().iter().map(|map| map.info.name.as_str()).collect();
        return Err(format!("There is no map \u{201c}{name}\u{201d}. There are: {}.", names.join(", ")));
    };
    Ok(map.info.mode)
}

/// The shipped presets and the saved ones.
struct PresetCatalogue {
    /// Each preset's name, and the preset or the reason why its file cannot be used.
    entries: Vec<(String, Result<Preset, String>)>,
}

impl PresetCatalogue {
    fn load(config_dir: Option<&Path>) -> PresetCatalogue {
        let shipped = Preset::shipped().iter().map(|preset| (preset.name.clone(), Ok(preset.clone())));
        let saved = config_dir.map(presets::load).unwrap_or_default();
        let saved = saved.into_iter().map(|saved| (saved.name, saved.preset));
        PresetCatalogue { entries: shipped.chain(saved).collect() }
    }

    /// The rules of the preset that is named `wanted`, in any letter case.
    fn rules_of(&self, wanted: &str) -> Result<Rules, String> {
        let lower_case = wanted.trim().to_lowercase();
        let Some((_, preset)) = self.entries.iter().find(|(name, _)| name.to_lowercase() == lower_case) else {
            let names: Vec<&str> = self.entries.iter().map(|(name, _)| name.as_str()).collect();
            return Err(format!("There is no preset {wanted:?}. There are: {}.", names.join(", ")));
        };
        preset.clone().map(|preset| preset.rules)
    }

    /// Returns the presets that can be used, and logs the others.
    fn into_valid(self) -> Vec<Preset> {
        let mut valid = Vec::new();
        for (_, preset) in self.entries {
            match preset {
                Ok(preset) => valid.push(preset),
                Err(error) => log::warn!("{error}"),
            }
        }
        valid
    }
}
