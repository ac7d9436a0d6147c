//! The command line: parses the arguments, and opens the window or runs a command that needs none.
//!
//! clap turns the doc comments on commands and their fields into `--help` and the man pages, so those comments
//! are written for users.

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

/// Any error of a command. `main` prints it as it is, so its message must be written for the user.
type CliError = Box<dyn Error>;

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

/// The commands that follow `networmrace`.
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
    Serve(serve::ServeOptions),
    /// Manage the accounts of the server that uses this config folder
    #[command(subcommand)]
    Accounts(accounts::AccountsCommand),
    /// Look at or operate a running server
    Admin(admin::AdminOptions),
    /// Watch a replay, or with no window save pictures of it or print its scores
    Replay(replay::ReplayOptions),
    /// Work on a map of your own
    #[command(subcommand)]
    Map(map::MapCommand),
    /// Join a game with always-ready bots, each on its own connection
    Bots(bots::BotsOptions),
}

/// Parses the command line, runs the command, and prints any error.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    start_logging(arguments.command.as_ref());
    match run(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

/// A server logs what happens on it, and other commands log only warnings. `RUST_LOG` overrides both.
fn start_logging(command: Option<&Command>) {
    let is_server = matches!(command, Some(Command::Serve(_)));
    let filter = if is_server { "error,networmrace=info" } else { "error,networmrace=warn,pulseaudio=off" };
    let environment = env_logger::Env::new().default_filter_or(filter);
    let logger = env_logger::Builder::from_env(environment).format_target(false).build();
    log::set_max_level(logger.filter());
    log::set_boxed_logger(Box::new(app::crash_report::RecentLinesLogger(logger))).expect("the logger is set only once");
}

fn run(Arguments { config_dir, command }: Arguments) -> Result<(), CliError> {
    // Some commands work without a config folder, so only those that need one fail here.
    let config_dir = config_dir.or_else(crate::storage::default_folder);
    let config_dir = config_dir.as_deref().ok_or("There is no home folder for settings. Give --config-dir.");
    match command {
        None => app::run(config_dir?, Launch::Title),
        Some(Command::Host { bind, port }) => app::run(config_dir?, Launch::Host { bind, port }),
        Some(Command::Join { address }) => app::run(config_dir?, Launch::Join(address)),
        Some(Command::Settings) => print_settings(Store::open(config_dir?)),
        Some(Command::Serve(options)) => serve::run(config_dir.ok(), &options),
        Some(Command::Accounts(command)) => accounts::run(config_dir?, command),
        Some(Command::Admin(options)) => admin::run(config_dir?, options),
        Some(Command::Replay(options)) if options.wants_window() => app::run(config_dir?, Launch::Replay(options.file)),
        Some(Command::Replay(options)) => replay::run(&options),
        Some(Command::Map(command)) => map::run(command),
        Some(Command::Bots(options)) => bots::run(&options),
    }
}

fn print_settings(store: Store) -> Result<(), CliError> {
    eprintln!("{}", store.path().display());
    if let Some(fault) = store.load_fault() {
        return Err(fault.into());
    }
    if let Some(faults) = store.value_faults() {
        eprintln!("{faults}");
    }
    Ok(std::io::stdout().write_all(store.data().to_toml().as_bytes())?)
}
