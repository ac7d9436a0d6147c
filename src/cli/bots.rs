//! `networmrace bots`: the window's own client code, with a bot at the keys.

use super::Failure;
use crate::net::address::Address;
use crate::net::client::{Client, ClientStats, MessageLog, Pilot, Status};
use crate::net::colour::Colour;
use crate::net::protocol::*;
use crate::net::transport::{ClientThread, Destination};
use crate::text::Name;
use std::time::{Duration, Instant};

/// Then rooms start with whoever has come.
const GATHER_FOR: Duration = Duration::from_secs(10);

/// Bots take turns within a tick, as people would, rather than all sending at one instant.
const TURNS: usize = 8;

#[derive(clap::Args)]
pub struct Options {
    /// An IP address or host name, with an optional port
    address: Address,
    /// How many bots
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    count: u16,
    /// Spread them over this many rooms, which they create and start
    #[arg(long, value_name = "R", value_parser = clap::value_parser!(u16).range(1..=256))]
    rooms: Option<u16>,
    /// Leave after this long [default: on Ctrl-C]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// End with one line of JSON
    #[arg(long)]
    json: bool,
}

fn seconds(text: &str) -> Result<Duration, Box<dyn std::error::Error + Send + Sync>> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

#[derive(serde::Serialize)]
struct Report {
    joined: usize,
    dropped: usize,
    ticks: u64,
    rounds: u64,
    inputs: u64,
    late_inputs: u64,
    desyncs: u64,
}

/// The room that a bot makes for, on a server of several.
enum Goal {
    Any,
    /// One bot of each room creates it, and starts its games once this many are in.
    Named {
        room: Name,
        creates_for: Option<usize>,
    },
}

struct Bot {
    session: ClientThread,
    log: MessageLog,
    pilot: Pilot,
    goal: Goal,
    has_joined: bool,
    /// Why it gave up on finding a room.
    refusal: Option<String>,
    /// It asks nothing more before then.
    patient_until: Instant,
}

impl Bot {
    fn play(&mut self, now: Instant, is_overdue: bool) {
        for event in self.session.events().try_iter() {
            self.log.apply(&event);
        }
        self.session.steer(|client| {
            let is_first_in = client.token().is_some() && !std::mem::replace(&mut self.has_joined, true);
            let request = if is_first_in {
                Some(Request::Directory(DirectoryRequest::Watch(false)))
            } else if now >= self.patient_until && self.refusal.is_none() {
                self.goal
                    .next_request(client, &self.log, is_overdue)
                    .unwrap_or_else(|refusal| self.refusal.replace(refusal).and(None))
            } else {
                None
            };
            if let Some(request) = &request {
                client.request(request);
                self.patient_until = now + Duration::from_secs(1);
            }
            self.pilot.fly(now, client) || request.is_some()
        });
    }

    fn fault(&self) -> Option<String> {
        let ending = self.session.ending().map(|ending| crate::wording::ending(&ending, self.session.address()));
        ending.or(self.refusal.clone())
    }
}

impl Goal {
    fn next_request(&self, client: &Client, log: &MessageLog, is_overdue: bool) -> Result<Option<Request>, String> {
        let (view, rooms) = (client.view(), &client.hall().listing.rooms);
        let enter = |room: &RoomInfo| Request::Directory(DirectoryRequest::Enter { room: room.id, password: None });
        match (client.status(), self) {
            (Status::Outside, _) if let Some(refusal) = log.last_refusal() => Err(crate::wording::refusal(refusal)),
            (Status::Outside, Goal::Any) => {
                // The bots of a permanent room only fill it, and make way.
                let seats_taken =
                    |room: &RoomInfo| room.players.saturating_sub(if room.permanent { room.bots } else { 0 });
                let open = rooms
                    .iter()
                    .filter(|room| !room.locked && seats_taken(room) < room.limit)
                    .min_by_key(|room| !room.permanent);
                open.map(|room| Some(enter(room))).ok_or_else(|| "No room is open and has space.".into())
            }
            (Status::Outside, Goal::Named { room, creates_for: Some(_) }) => {
                let preset = client
                    .hall()
                    .listing
                    .modes
                    .iter()
                    .flat_map(|mode| &mode.presets)
                    .next()
                    .ok_or("The server has no presets.")?
                    .clone();
                Ok(Some(Request::Directory(DirectoryRequest::Create { name: room.clone(), preset, password: None })))
            }
            (Status::Outside, Goal::Named { room, .. }) => match rooms.iter().find(|other| other.name == *room) {
                None if is_overdue => Err("Its room was never created.".into()),
                found => Ok(found.map(enter)),
            },
            (Status::Joined, _) if view.am_gamemaster() && client.play().is_none() => {
                let awaits_others = matches!(self, Goal::Named { creates_for: Some(count), .. } if view.players.len() < *count)
                    && !is_overdue;
                Ok((!awaits_others).then_some(Request::Gamemaster(GamemasterRequest::Start)))
            }
            _ => Ok(None),
        }
    }
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let interruptions = super::interruptions()?;
    // Each bot has a socket and two more handles, and many systems allow only 1,024 by default.
    #[cfg(unix)]
    rlimit::increase_nofile_limit(3 * u64::from(options.count) + 64)?;
    let run_id = rand::random::<u64>() >> 20;
    let join = |nth: u16| -> Result<Bot, Failure> {
        let profile =
            Profile { name: Name::new(&format!("Bot{} {run_id:011x}", nth + 1))?, colour: Colour::PALETTE[0] };
        let application = JoinRequest { players: PlayerGroup::of_one(profile), os: Os::ours(), always_ready: true };
        let (entry, goal) = match options.rooms {
            None => (EntryRequest::Join(application), Goal::Any),
            Some(rooms) => {
                let creates_for = (nth < rooms).then(|| usize::from((options.count - nth).div_ceil(rooms)));
                (
                    EntryRequest::Browse(Some(application)),
                    Goal::Named { room: Name::new(&format!("Bots{} {run_id:011x}", nth % rooms + 1))?, creates_for },
                )
            }
        };
        // Handshakes by the hundred at once would overflow the server's queue for them.
        std::thread::sleep(Duration::from_millis(3));
        let session = ClientThread::start(Destination::Remote(options.address.clone()), entry, Default::default())?;
        Ok(Bot {
            session,
            log: MessageLog::default(),
            pilot: Pilot::new(rand::random()),
            goal,
            has_joined: false,
            refusal: None,
            patient_until: Instant::now(),
        })
    };
    let mut bots = (0..options.count).map(join).collect::<Result<Vec<_>, _>>()?;

    let (started, ticks) = (Instant::now(), crossbeam_channel::tick(Duration::from_secs(1) / 60 / TURNS as u32));
    let mut turn = 0;
    while options.seconds.is_none_or(|limit| started.elapsed() < limit) && interruptions.is_empty() {
        ticks.recv()?;
        bots.iter_mut()
            .skip(turn)
            .step_by(TURNS)
            .for_each(|bot| bot.play(Instant::now(), started.elapsed() > GATHER_FOR));
        turn = (turn + 1) % TURNS;
        if bots.iter().all(|bot| bot.fault().is_some()) {
            break;
        }
    }

    let (joined, outside): (Vec<&Bot>, Vec<&Bot>) = bots.iter().partition(|bot| bot.has_joined);
    print(&report(&joined), options.json)?;
    joined.iter().find_map(|bot| bot.fault()).inspect(|ending| eprintln!("{ending}"));
    outside.first().map_or(Ok(()), |bot| {
        let reason = bot.fault().unwrap_or_else(|| match bot.session.look(|client| client.status().clone()) {
            Status::Waiting { .. } => "The gamemaster had not answered the request yet.".into(),
            Status::Outside => "It was still looking for a room.".into(),
            _ => format!("No answer yet from {} on UDP port {}.", options.address.host(), options.address.port),
        });
        Err(format!("{} of {} could not join. {reason}", outside.len(), bots.len()).into())
    })
}

fn report(joined: &[&Bot]) -> Report {
    let tallies: Vec<ClientStats> = joined.iter().map(|bot| bot.session.look(|client| client.tally())).collect();
    let each = |count: fn(&ClientStats) -> u64| tallies.iter().map(count);
    Report {
        joined: joined.len(),
        dropped: joined.iter().filter(|bot| bot.session.look(|client| *client.status() != Status::Joined)).count(),
        ticks: each(|tally| tally.ticks).min().unwrap_or(0),
        rounds: each(|tally| tally.rounds).min().unwrap_or(0),
        inputs: each(|tally| tally.inputs).sum(),
        late_inputs: each(|tally| tally.late_inputs).sum(),
        desyncs: each(|tally| tally.desyncs).sum(),
    }
}

fn print(report: &Report, json: bool) -> Result<(), Failure> {
    let Report { joined, dropped, ticks, rounds, inputs, late_inputs, desyncs } = report;
    if json {
        println!("{}", serde_json::to_string(report)?);
    } else {
        println!(
            "{joined} joined and {dropped} dropped. They saw {rounds} rounds and {ticks} ticks, with {desyncs} desyncs."
        );
        println!("{late_inputs} of {inputs} inputs were late.");
    }
    Ok(())
}
