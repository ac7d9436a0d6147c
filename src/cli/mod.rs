//! The command line.

mod accounts;
mod admin;
mod bots;
mod map;
mod replay;
mod serve;
mod terminal;

use crate::app::{self, Launch};
use crate::net::address::Address;
use crate::storage::Store;
use clap::{Parser, Subcommand};
use std::error::Error;
use std::io::Write;
use std::net::IpAddr;
use std::path::PathBuf;
use std::process::ExitCode;

type Failure = Box<dyn Error>;

/// A party game: worms leave trails, and the last one alive wins. With no command, it opens the window.
#[derive(Parser)]
#[command(name = "networmrace", version)]
pub struct Arguments {
    /// Keep settings in this folder instead of the system's config folder
    #[arg(long, global = true, value_name = "DIR")]
    config_dir: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Open the window, hosting a game
    Host {
        /// Listen on this address only [default: all, IPv4 and IPv6]
        #[arg(long, value_name = "IP")]
        bind: Option<IpAddr>,
        /// The UDP port [default: the one in your settings, at first 5000]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
    },
    /// Open the window, joining a game
    Join {
        /// An IP address or host name, with an optional port
        address: Address,
    },
    /// Print the settings in force as TOML, and their path to stderr
    Settings,
    /// Run a server with no window, by default with one open room
    Serve(serve::Options),
    /// Manage the accounts of the server that uses this config folder
    #[command(subcommand)]
    Accounts(accounts::Command),
    /// Look at or operate a running server
    Admin(admin::Options),
    /// Watch a replay, or with no window save pictures of it or print its scores
    Replay(replay::Options),
    /// Work on a map of your own
    #[command(subcommand)]
    Map(map::Command),
    /// Join a game with always-ready bots, each on its own connection
    Bots(bots::Options),
}

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let is_server = matches!(arguments.command, Some(Command::Serve(_)));
    let filter = if is_server { "error,networmrace=info" } else { "error,networmrace=warn,pulseaudio=off" };
    let logger =
        env_logger::Builder::from_env(env_logger::Env::new().default_filter_or(filter)).format_target(false).build();
    log::set_max_level(logger.filter());
    log::set_boxed_logger(Box::new(app::crash_report::Logbook(logger))).expect("it is set once");
    match run(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("{failure}");
            ExitCode::FAILURE
        }
    }
}

fn run(Arguments { config_dir, command }: Arguments) -> Result<(), Failure> {
    let folder = || {
        config_dir
            .clone()
            .or_else(crate::storage::default_folder)
            .ok_or("There is no home folder for settings. Give --config-dir.")
    };
    match command {
        None => app::run(&folder()?, Launch::Title),
        Some(Command::Host { bind, port }) => app::run(&folder()?, Launch::Host { bind, port }),
        Some(Command::Join { address }) => app::run(&folder()?, Launch::Join(address)),
        Some(Command::Settings) => print_settings(Store::open(&folder()?)),
        Some(Command::Serve(options)) => serve::run(folder().ok().as_deref(), &options),
        Some(Command::Accounts(command)) => accounts::run(&folder()?, command),
        Some(Command::Admin(options)) => admin::run(&folder()?, options),
        Some(Command::Replay(options)) if options.wants_window() => app::run(&folder()?, Launch::Replay(options.file)),
        Some(Command::Replay(options)) => replay::run(options),
        Some(Command::Map(command)) => map::run(command),
        Some(Command::Bots(options)) => bots::run(&options),
    }
}

fn print_settings(store: Store) -> Result<(), Failure> {
    eprintln!("{}", store.path().display());
    if let Some(fault) = store.load_fault() {
        return Err(fault.into());
    }
    if let Some(faults) = store.value_faults() {
        eprintln!("{faults}");
    }
    Ok(std::io::stdout().write_all(store.settings.to_toml().as_bytes())?)
}

/// Gives a message on Ctrl-C or SIGTERM.
fn interruptions() -> Result<crossbeam_channel::Receiver<()>, ctrlc::Error> {
    let (interrupt, interruptions) = crossbeam_channel::bounded(1);
    ctrlc::set_handler(move || _ = interrupt.try_send(()))?;
    Ok(interruptions)
}
