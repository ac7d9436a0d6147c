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

#[derive(Default)]
struct Watch {
    snapshots: u64,
    /// Frames whose tick is not confirmed yet.
    unjudged: VecDeque<Scene>,
    /// The worms at each confirmed tick that a frame saw.
    truth: BTreeMap<u32, Vec<WormState>>,
    errors_px: Vec<f32>,
    first_round_after: Option<Duration>,
    /// The confirmed tick, and since when.
    standing: Option<(u32, Instant)>,
    longest_stall: Duration,
    living_s: f64,
}

impl Watch {
    fn frame(&mut self, client: &mut Client, started: Instant) -> Option<()> {
        let now = Instant::now();
        if std::mem::replace(&mut self.snapshots, client.tally().snapshots) != self.snapshots {
            (self.unjudged, self.truth) = Default::default();
        }
        let scene = client.scene(now)?;
        let round = client.play()?.round();
        self.first_round_after.get_or_insert(now - started);
        if round.tick() == 0 || round.outcome().is_some() {
            self.standing = None;
            return None;
        }
        let (_, since) = *self
            .standing
            .insert(self.standing.filter(|&(tick, _)| tick == round.tick()).unwrap_or((round.tick(), now)));
        self.longest_stall = self.longest_stall.max(now - since);
        self.living_s += scene.heads.iter().filter(|head| head.body.alive).count() as f64 / 60.0;
        self.truth.insert(round.tick(), scene.heads.iter().map(|head| head.body).collect());
        self.unjudged.push_back(scene);
        while let Some(scene) = self.unjudged.pop_front_if(|scene| scene.position < f64::from(round.tick())) {
            // Between the confirmed ticks that were seen, a worm's path is as good as straight.
            let before = self.truth.range(..=scene.position as u32).next_back();
            let Some(((&from, before), (&to, after))) =
                before.zip(self.truth.range(scene.position as u32 + 1..).next())
            else {
                continue;
            };
            let share = (scene.position - f64::from(from)) / f64::from(to - from);
            // A worm that had crashed unseen counts in full.
            for head in scene.heads.iter().filter(|head| head.body.alive && to - from <= 6) {
                let path = Segment { from: before[head.id.index()].at, to: after[head.id.index()].at };
                let [x, y] = path.at((share * 1e3) as i64, 1000).to_f32();
                self.errors_px.push((x - head.at[0]).hypot(y - head.at[1]));
            }
        }
        Some(())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let options = Options::parse();
    let party = PlayerGroup::of_one(Profile {
        name: Name::new(&format!("Watch {}", std::process::id()))?,
        colour: Colour::PALETTE[0],
    });
    let (entry, started) =
        (EntryRequest::Join(JoinRequest { players: party, os: Os::ours(), always_ready: false }), Instant::now());
    let session = ClientThread::start(Destination::Remote(options.address), entry, Default::default())?;
    let mut watch = Watch::default();
    for _ in crossbeam_channel::tick(Duration::from_secs(1) / 60)
        .iter()
        .take_while(|_| started.elapsed().as_secs() < options.seconds)
    {
        session.look(|client| watch.frame(client, started));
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
