//! `networmrace bots`: the window's own client code, with a bot at the keys.

use super::Failure;
use crate::net::address::Address;
use crate::net::client::{Pilot, Status, Tally};
use crate::net::colour::Colour;
use crate::net::protocol::{Application, Entry, Os, Party, Profile};
use crate::net::shell::{Destination, Session};
use crate::net::text::Name;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Options {
    /// An IP address or host name, with an optional port
    address: Address,
    /// How many bots
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    count: u16,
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

struct Bot {
    session: Session,
    pilot: Pilot,
}

impl Bot {
    fn has_joined(&self) -> bool {
        self.session.look(|client| client.token().is_some())
    }
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let interruptions = super::interruptions()?;
    let run_id = rand::random::<u64>() >> 16;
    let join = |nth: u16| -> Result<Bot, Failure> {
        let profile =
            Profile { name: Name::new(&format!("Bot{} {run_id:012x}", nth + 1))?, colour: Colour::PALETTE[0] };
        let entry = Entry::Join(Application { party: Party::of_one(profile), os: Os::ours(), always_ready: true });
        Ok(Bot {
            session: Session::start(Destination::Remote(options.address.clone()), entry, || {})?,
            pilot: Pilot::new(rand::random()),
        })
    };
    let mut bots = (0..options.count).map(join).collect::<Result<Vec<_>, _>>()?;

    let (started, ticks) = (Instant::now(), crossbeam_channel::tick(Duration::from_secs(1) / 60));
    while options.seconds.is_none_or(|limit| started.elapsed() < limit) && interruptions.is_empty() {
        ticks.recv()?;
        for Bot { session, pilot } in &mut bots {
            if session.look(|client| pilot.fly(Instant::now(), client)) {
                session.act(|_| {});
            }
        }
        if bots.iter().all(|bot| bot.session.look(|client| client.has_ended())) {
            break;
        }
    }

    let (joined, outside): (Vec<&Bot>, Vec<&Bot>) = bots.iter().partition(|bot| bot.has_joined());
    print(&report(&joined), options.json)?;
    joined.iter().find_map(|bot| bot.session.ending()).inspect(|ending| eprintln!("{ending}"));
    outside.first().map_or(Ok(()), |bot| {
        let reason = bot.session.ending().unwrap_or_else(|| match bot.session.look(|client| client.status().clone()) {
            Status::Waiting { .. } => "The gamemaster had not answered the request yet.".into(),
            _ => format!("No answer yet from {} on UDP port {}.", options.address.host(), options.address.port),
        });
        Err(format!("{} of {} could not join. {reason}", outside.len(), bots.len()).into())
    })
}

fn report(joined: &[&Bot]) -> Report {
    let tallies: Vec<Tally> = joined.iter().map(|bot| bot.session.look(|client| client.tally())).collect();
    let each = |count: fn(&Tally) -> u64| tallies.iter().map(count);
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
