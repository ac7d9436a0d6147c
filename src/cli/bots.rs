//! `networmrace bots`: joins a server with bots, which use the same client code as the window.

use super::{CliError, terminal};
use crate::engine::units::TICKS_PER_SECOND;
use crate::net::address::Address;
use crate::net::client::{Autopilot, Client, ClientStats, MessageLog, Status};
use crate::net::colour::Colour;
use crate::net::protocol::*;
use crate::net::transport::{ClientThread, Destination};
use crate::text::Name;
use crate::wording;
use std::time::{Duration, Instant};

/// The time that a room waits for all its bots. After that, it starts with those that have come.
const GATHER_FOR: Duration = Duration::from_secs(10);
/// Bots take turns within a tick, as people would, rather than all sending at one instant.
const TURNS_PER_TICK: usize = 8;
/// The pause between two bots' connections. Hundreds of handshakes at once would overflow the server's queue.
const CONNECT_INTERVAL: Duration = Duration::from_millis(3);
/// The time that a bot leaves the server to answer before it makes another request.
const REQUEST_INTERVAL: Duration = Duration::from_secs(1);

/// The arguments of `networmrace bots`.
#[derive(clap::Args)]
pub struct BotsOptions {
    /// An IP address or host name, with an optional port
    address: Address,
    /// How many bots
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    count: u16,
    /// Spread them over this many rooms, which they create and start
    #[arg(long, value_name = "R", value_parser = clap::value_parser!(u16).range(1..=256))]
    rooms: Option<u16>,
    /// Leave after this long [default: on Ctrl-C]
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    seconds: Option<Duration>,
    /// End with one line of JSON
    #[arg(long)]
    json: bool,
}

fn parse_seconds(text: &str) -> Result<Duration, Box<dyn std::error::Error + Send + Sync>> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

/// Plays until the time is up, Ctrl-C is pressed or every bot has stopped. Fails if any bot never joined.
pub fn run(options: &BotsOptions) -> Result<(), CliError> {
    let interrupts = terminal::catch_interrupts()?;
    // Each bot has a socket and two more handles, and many systems allow only 1,024 by default.
    #[cfg(unix)]
    rlimit::increase_nofile_limit(3 * u64::from(options.count) + 64)?;
    // The id keeps the names of this run's bots and rooms apart from those of any other run.
    let run_id = format!("{:011x}", rand::random::<u64>() >> 20);
    let mut bots = Vec::new();
    for index in 0..options.count {
        std::thread::sleep(CONNECT_INTERVAL);
        bots.push(BotClient::connect(options, index, &run_id)?);
    }

    let started = Instant::now();
    let turn_timer = crossbeam_channel::tick(Duration::from_secs(1) / TICKS_PER_SECOND / TURNS_PER_TICK as u32);
    let mut turn = 0;
    while options.seconds.is_none_or(|limit| started.elapsed() < limit) && interrupts.is_empty() {
        turn_timer.recv()?;
        for bot in bots.iter_mut().skip(turn).step_by(TURNS_PER_TICK) {
            bot.play(Instant::now(), started.elapsed() > GATHER_FOR);
        }
        turn = (turn + 1) % TURNS_PER_TICK;
        if bots.iter().all(|bot| bot.stop_reason().is_some()) {
            break;
        }
    }

    let (joined, not_joined): (Vec<&BotClient>, Vec<&BotClient>) = bots.iter().partition(|bot| bot.has_joined);
    BotsReport::of(&joined).print(options.json)?;
    if let Some(reason) = joined.iter().find_map(|bot| bot.stop_reason()) {
        eprintln!("{reason}");
    }
    if let Some(bot) = not_joined.first() {
        let reason = bot.why_not_joined(&options.address);
        return Err(format!("{} of {} could not join. {reason}", not_joined.len(), bots.len()).into());
    }
    Ok(())
}

/// One connection to the server, with a bot at its keys.
struct BotClient {
    thread: ClientThread,
    log: MessageLog,
    autopilot: Autopilot,
    room_choice: RoomChoice,
    has_joined: bool,
    /// Why the bot gave up on finding a room.
    gave_up: Option<String>,
    /// The bot makes no further request before this time.
    next_request_at: Instant,
}

impl BotClient {
    /// Starts connecting the bot with this `index`, which counts from 0.
    fn connect(options: &BotsOptions, index: u16, run_id: &str) -> Result<BotClient, CliError> {
        let profile = Profile { name: Name::new(&format!("Bot{} {run_id}", index + 1))?, colour: Colour::PALETTE[0] };
        let join_request = JoinRequest { players: PlayerGroup::of_one(profile), os: Os::ours(), always_ready: true };
        let room_choice = RoomChoice::for_bot(options, index, run_id)?;
        let entry = match room_choice {
            RoomChoice::Any => EntryRequest::Join(join_request),
            RoomChoice::Create { .. } | RoomChoice::Enter { .. } => EntryRequest::Browse(Some(join_request)),
        };
        Ok(BotClient {
            thread: ClientThread::start(Destination::Remote(options.address.clone()), entry, Default::default())?,
            log: MessageLog::default(),
            autopilot: Autopilot::new(rand::random()),
            room_choice,
            has_joined: false,
            gave_up: None,
            next_request_at: Instant::now(),
        })
    }

    /// Takes one turn: makes any request that is due, and steers. `is_overdue` is true after [`GATHER_FOR`].
    fn play(&mut self, now: Instant, is_overdue: bool) {
        for event in self.thread.events().try_iter() {
            self.log.apply(&event);
        }
        self.thread.steer(|client| {
            let mut request = None;
            if !self.has_joined && client.token().is_some() {
                self.has_joined = true;
                // A bot that is in a room needs no more updates of the list of rooms.
                request = Some(Request::Directory(DirectoryRequest::Watch(false)));
            } else if now >= self.next_request_at && self.gave_up.is_none() {
                match self.room_choice.next_request(client, &self.log, is_overdue) {
                    Ok(next) => request = next,
                    Err(reason) => self.gave_up = Some(reason),
                }
            }
            if let Some(request) = &request {
                client.request(request);
                self.next_request_at = now + REQUEST_INTERVAL;
            }
            let has_changed_keys = self.autopilot.steer(now, client);
            has_changed_keys || request.is_some()
        });
    }

    /// Why the bot has stopped, if it has.
    fn stop_reason(&self) -> Option<String> {
        match self.thread.ending() {
            Some(ending) => Some(wording::ending(&ending, self.thread.address())),
            None => self.gave_up.clone(),
        }
    }

    fn why_not_joined(&self, address: &Address) -> String {
        self.stop_reason().unwrap_or_else(|| match self.status() {
            Status::Waiting { .. } => "The gamemaster had not answered the request yet.".into(),
            Status::Outside => "It was still looking for a room.".into(),
            _ => format!("No answer yet from {} on UDP port {}.", address.host(), address.port),
        })
    }

    fn status(&self) -> Status {
        self.thread.with_client(|client| client.status().clone())
    }
}

/// How a bot finds its room.
enum RoomChoice {
    /// The bot takes any room that is open.
    Any,
    /// The bot creates the room, and starts its games once `player_count` bots are in.
    Create { name: Name, player_count: usize },
    /// The bot enters the room once another bot has created it.
    Enter { name: Name },
}

impl RoomChoice {
    /// The bots are dealt out over the rooms in turn, and the first bot of each room creates it.
    fn for_bot(options: &BotsOptions, index: u16, run_id: &str) -> Result<RoomChoice, CliError> {
        let Some(room_count) = options.rooms else { return Ok(RoomChoice::Any) };
        let name = Name::new(&format!("Bots{} {run_id}", index % room_count + 1))?;
        if index < room_count {
            Ok(RoomChoice::Create { name, player_count: (options.count - index).div_ceil(room_count).into() })
        } else {
            Ok(RoomChoice::Enter { name })
        }
    }

    /// The request that brings the bot nearer to playing, if one is needed. An error is the reason to give up.
    fn next_request(&self, client: &Client, log: &MessageLog, is_overdue: bool) -> Result<Option<Request>, String> {
        match client.status() {
            Status::Outside => match log.last_refusal() {
                Some(refusal) => Err(wording::refusal(refusal)),
                None => Ok(self.room_request(&client.directory().listing, is_overdue)?.map(Request::Directory)),
            },
            Status::Joined if client.view().am_gamemaster() && client.active_round().is_none() => {
                let is_room_filling = matches!(self, RoomChoice::Create { player_count, .. } if client.view().players.len() < *player_count);
                let should_start = !is_room_filling || is_overdue;
                Ok(should_start.then_some(Request::Gamemaster(GamemasterRequest::Start)))
            }
            _ => Ok(None),
        }
    }

    fn room_request(&self, listing: &Listing, is_overdue: bool) -> Result<Option<DirectoryRequest>, String> {
        let enter = |room: &RoomInfo| DirectoryRequest::Enter { room: room.id, password: None };
        match self {
            RoomChoice::Any => {
                let open_rooms = listing.rooms.iter().filter(|room| !room.locked && has_space(room));
                let room = open_rooms.min_by_key(|room| !room.permanent).ok_or("No room is open and has space.")?;
                Ok(Some(enter(room)))
            }
            RoomChoice::Create { name, .. } => {
                let mut presets = listing.modes.iter().flat_map(|mode| &mode.presets);
                let preset = presets.next().ok_or("The server has no presets.")?.clone();
                Ok(Some(DirectoryRequest::Create { name: name.clone(), preset, password: None }))
            }
            RoomChoice::Enter { name } => match listing.rooms.iter().find(|room| room.name == *name) {
                None if is_overdue => Err("Its room was never created.".into()),
                room => Ok(room.map(enter)),
            },
        }
    }
}

/// Whether another player can enter `room`. A permanent room's own bots only fill it up, and give up their seats.
fn has_space(room: &RoomInfo) -> bool {
    let filler_bots = if room.permanent { room.bots } else { 0 };
    room.players.saturating_sub(filler_bots) < room.limit
}

/// What the bots that joined have seen. The names of the fields are the keys of `--json`.
#[derive(serde::Serialize)]
struct BotsReport {
    joined: usize,
    dropped: usize,
    /// The fewest ticks that any bot saw.
    ticks: u64,
    /// The fewest rounds that any bot saw.
    rounds: u64,
    inputs: u64,
    late_inputs: u64,
    desyncs: u64,
}

impl BotsReport {
    fn of(joined: &[&BotClient]) -> BotsReport {
        let all_stats: Vec<ClientStats> =
            joined.iter().map(|bot| bot.thread.with_client(|client| client.stats())).collect();
        BotsReport {
            joined: joined.len(),
            dropped: joined.iter().filter(|bot| bot.status() != Status::Joined).count(),
            ticks: all_stats.iter().map(|stats| stats.ticks).min().unwrap_or(0),
            rounds: all_stats.iter().map(|stats| stats.rounds).min().unwrap_or(0),
            inputs: all_stats.iter().map(|stats| stats.inputs).sum(),
            late_inputs: all_stats.iter().map(|stats| stats.late_inputs).sum(),
            desyncs: all_stats.iter().map(|stats| stats.desyncs).sum(),
        }
    }

    fn print(&self, as_json: bool) -> Result<(), CliError> {
        let BotsReport { joined, dropped, ticks, rounds, inputs, late_inputs, desyncs } = self;
        if as_json {
            println!("{}", serde_json::to_string(self)?);
        } else {
            println!(
                "{joined} joined and {dropped} dropped. They saw {rounds} rounds and {ticks} ticks, with {desyncs} desyncs."
            );
            println!("{late_inputs} of {inputs} inputs were late.");
        }
        Ok(())
    }
}
