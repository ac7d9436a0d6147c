//! Joins a game as a spectator that draws 60 frames a second, and measures what a player would
//! see: how far rivals' heads are drawn from the truth, and how long the picture stands still.

use clap::Parser;
use networmrace::engine::geometry::Segment;
use networmrace::engine::{Simulation, WormState};
use networmrace::net::address::Address;
use networmrace::net::client::{Client, Scene};
use networmrace::net::colour::Colour;
use networmrace::net::protocol::{EntryRequest, JoinRequest, Os, PlayerGroup, Profile};
use networmrace::net::transport::{ClientThread, Destination};
use networmrace::text::Name;
use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

#[derive(Parser)]
struct Options {
    address: Address,
    #[arg(long, default_value_t = 30)]
    seconds: u64,
}

const FRAMES_PER_SECOND: u32 = 60;
/// Between two confirmed ticks that are at most this far apart, a worm's path counts as straight.
const STRAIGHT_FOR_TICKS: u32 = 6;

/// What has been measured so far.
#[derive(Default)]
struct Measurements {
    snapshots_seen: u64,
    /// Frames whose tick is not confirmed yet.
    unconfirmed_frames: VecDeque<Scene>,
    /// The worms at each confirmed tick that a frame saw.
    confirmed_worms: BTreeMap<u32, Vec<WormState>>,
    errors_px: Vec<f32>,
    first_round_after: Option<Duration>,
    latest_tick: Option<SeenTick>,
    longest_stall: Duration,
    living_s: f64,
}

#[derive(Clone, Copy)]
struct SeenTick {
    tick: u32,
    first_seen: Instant,
}

impl Measurements {
    fn add_frame(&mut self, client: &mut Client, started: Instant) {
        let now = Instant::now();
        if self.snapshots_seen != client.stats().snapshots {
            self.snapshots_seen = client.stats().snapshots;
            self.unconfirmed_frames.clear();
            self.confirmed_worms.clear();
        }
        let Some(scene) = client.scene(now) else { return };
        let Some(round) = client.active_round().map(|active_round| active_round.round()) else { return };
        self.first_round_after.get_or_insert(now - started);
        if round.tick() == 0 || round.outcome().is_some() {
            self.latest_tick = None;
            return;
        }
        self.measure_stall(round.tick(), now);
        let living_count = scene.heads.iter().filter(|head| head.body.alive).count();
        self.living_s += living_count as f64 / f64::from(FRAMES_PER_SECOND);
        self.confirmed_worms.insert(round.tick(), scene.heads.iter().map(|head| head.body).collect());
        self.unconfirmed_frames.push_back(scene);
        while let Some(scene) = self.unconfirmed_frames.pop_front_if(|scene| scene.position < f64::from(round.tick())) {
            self.measure_errors(&scene);
        }
    }

    fn measure_stall(&mut self, tick: u32, now: Instant) {
        match self.latest_tick {
            Some(seen) if seen.tick == tick => self.longest_stall = self.longest_stall.max(now - seen.first_seen),
            _ => self.latest_tick = Some(SeenTick { tick, first_seen: now }),
        }
    }

    /// Compares each head that was drawn alive with the confirmed ticks around its frame.
    /// A worm that had in truth crashed counts too.
    fn measure_errors(&mut self, scene: &Scene) {
        let tick = scene.position as u32;
        let Some((&from_tick, before)) = self.confirmed_worms.range(..=tick).next_back() else { return };
        let Some((&to_tick, after)) = self.confirmed_worms.range(tick + 1..).next() else { return };
        if to_tick - from_tick > STRAIGHT_FOR_TICKS {
            return;
        }
        let share = (scene.position - f64::from(from_tick)) / f64::from(to_tick - from_tick);
        for head in scene.heads.iter().filter(|head| head.body.alive) {
            let path = Segment { from: before[head.id.index()].at, to: after[head.id.index()].at };
            let [x, y] = path.at((share * 1e3) as i64, 1000).to_f32();
            self.errors_px.push((x - head.at[0]).hypot(y - head.at[1]));
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let options = Options::parse();
    let name = Name::new(&format!("Watch {}", std::process::id()))?;
    let players = PlayerGroup::of_one(Profile { name, colour: Colour::PALETTE[0] });
    let entry = EntryRequest::Join(JoinRequest { players, os: Os::ours(), always_ready: false });
    let started = Instant::now();
    let session = ClientThread::start(Destination::Remote(options.address), entry, Default::default())?;
    let mut watch = Measurements::default();
    let frames = crossbeam_channel::tick(Duration::from_secs(1) / FRAMES_PER_SECOND);
    while started.elapsed().as_secs() < options.seconds {
        frames.recv()?;
        session.with_client(|client| watch.add_frame(client, started));
    }
    if let Some(ending) = session.ending() {
        return Err(networmrace::wording::ending(&ending, session.address()).into());
    }

    watch.errors_px.sort_by(f32::total_cmp);
    let quantile = |percent: usize| {
        watch.errors_px.get(watch.errors_px.len() * percent / 100).map(|px| (f64::from(*px) * 100.0).round() / 100.0)
    };
    let report = serde_json::json!({
        "error_px_p50": quantile(50),
        "error_px_p99": quantile(99),
        "longest_stall_ms": watch.longest_stall.as_millis(),
        "first_round_after_ms": watch.first_round_after.map(|after| after.as_millis()),
        "living_worm_seconds": watch.living_s.round(),
    });
    println!("{report}");
    Ok(())
}
