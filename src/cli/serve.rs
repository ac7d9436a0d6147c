//! `networmrace serve`.

use super::Failure;
use crate::engine::rules::Preset;
use crate::map::Library;
use crate::net::address::{Address, DEFAULT_PORT};
use crate::net::discovery::{MappingState, PortMapping, clear_leftover_ports};
use crate::net::protocol::{PLAYLIST_MAX, ServerInfo};
use crate::net::server::ServerConfig;
use crate::net::transport::{ListenAddress, ServerKey, ServerThread, ServerThreadOptions};
use crate::replay::{Recorder, RecorderConfig, ReplayFolder};
use crate::storage::ServerFile;
use crate::storage::presets;
use crate::storage::server_lists;
use crate::text::Name;
use crate::wording;
use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(clap::Args)]
pub struct Options {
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

pub fn run(folder: Option<&Path>, options: &Options) -> Result<(), Failure> {
    if let Some(folder) = folder {
        clear_leftover_ports(folder);
    }
    let file = options.config.as_deref().map_or_else(|| Ok(ServerFile::default()), ServerFile::load)?;
    let config = configure(folder, &file, options)?;
    let identity = folder.map_or_else(|| Ok(ServerKey::generate()), crate::storage::key::load)?;
    let (interruptions, fingerprint, rooms) = (super::interruptions()?, identity.fingerprint(), config.rooms.len());
    let shelf = options.record.clone().map(|folder| ReplayFolder { folder, budget_bytes: 2 << 30 });
    if let Some(ReplayFolder { folder, .. }) = &shelf {
        let writable = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
        writable.map_err(|error| format!("Cannot record to {}: {error}", folder.display()))?;
    }
    let recorder = shelf
        .map(|shelf| Recorder::start(RecorderConfig { replay_folder: Some(shelf), ghost_folder: None }).listener());
    let listen = Some(ListenAddress { ip: options.bind, port: options.port });
    let host = ServerThread::start(
        config,
        ServerThreadOptions {
            listen,
            key: Some(identity),
            storage: folder.map(server_lists::records).transpose()?,
            recorder,
            on_event: Some(Box::new(|event| log::info!("{}", wording::server_event(event)))),
            ..ServerThreadOptions::default()
        },
    )
    .map_err(|error| wording::server_start_error(&error))?;
    host.announce(file.announce);

    let bound = host.address().expect("it listens");
    let addresses: Vec<String> = Address::to_share(bound).iter().map(Address::to_string).collect();
    log::info!(
        "Serving {rooms} room{} on UDP port {}. Join at {}",
        if rooms == 1 { "" } else { "s" },
        bound.port(),
        addresses.join(" or ")
    );
    log::info!("The server's key is {fingerprint}");
    let mapping = file.open_to_internet.then(|| PortMapping::start(bound, folder, move |now| log_mapping(now, bound)));

    let has_failed = crossbeam_channel::select! { recv(interruptions) -> _ => false, recv(host.ended()) -> _ => true };
    drop(host);
    if let Some(mapping) = mapping {
        let closed = mapping.closed();
        drop(mapping);
        _ = closed.recv_timeout(Duration::from_secs(3));
    }
    if has_failed { Err("The server has stopped after a fault.".into()) } else { Ok(()) }
}

fn log_mapping(mapping: &MappingState, bound: SocketAddr) {
    match mapping {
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

fn configure(folder: Option<&Path>, file: &ServerFile, options: &Options) -> Result<ServerConfig, String> {
    let saved = folder.map(presets::load).unwrap_or_default();
    let shipped = Preset::shipped().iter().map(|preset| (preset.name.clone(), Ok(preset.clone())));
    let all: Vec<(String, Result<Preset, String>)> = shipped.chain(saved).collect();
    let rules_of = |wanted: &str| match all.iter().find(|(name, _)| name.to_lowercase() == wanted.trim().to_lowercase())
    {
        Some((_, preset)) => preset.clone().map(|preset| preset.rules),
        None => Err(format!(
            "There is no preset {wanted:?}. There are: {}.",
            all.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ")
        )),
    };
    let (library, faults) =
        folder.map(|folder| Library::load(&crate::storage::maps_folder(folder))).unwrap_or_default();
    faults.iter().for_each(|(folder, fault)| log::warn!("The map in {folder:?} is left out. {fault}"));
    let rooms = file.plans((&options.preset, &options.maps), rules_of)?;
    for name in rooms.iter().flat_map(|room| &room.maps) {
        let names = || library.maps().iter().map(|map| map.info.name.as_str()).collect::<Vec<_>>().join(", ");
        let mode = library
            .named(name)
            .ok_or_else(|| format!("There is no map \u{201c}{name}\u{201d}. There are: {}.", names()))?
            .info
            .mode;
        if !rooms.iter().any(|room| room.maps.contains(name) && room.rules.mode == mode) {
            let (noun, preset) = (mode.name(), &Preset::first_of(mode).name);
            return Err(format!(
                "The map \u{201c}{name}\u{201d} is for {noun}. Use it with a preset such as {preset}."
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
        presets: all
            .iter()
            .filter_map(|(_, preset)| preset.clone().inspect_err(|fault| log::warn!("{fault}")).ok())
            .collect(),
        limits: file.limits,
        guests_may_join: file.guests_may_join,
        guests_may_create_rooms: file.guests_may_create_rooms,
        bans: folder
            .map(|folder| server_lists::load(&server_lists::bans_path(folder)))
            .transpose()?
            .unwrap_or_default(),
    })
}
