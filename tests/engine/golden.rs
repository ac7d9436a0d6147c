//! Golden checksums: whole rounds of each mode must come out the same on every system and in every
//! release that speaks one protocol version, or players would fall out of step.

use crate::helpers::*;
use networmrace::engine::bots::{Bots, Level};
use networmrace::engine::keys::{KeyChange, Keys};
use networmrace::engine::recording::Recordable;
use networmrace::engine::rules::{Preset, Rules};
use networmrace::engine::units::Tick;
use networmrace::engine::{Layout, Mode, Round, Side, Simulation, WormId, arena, circuit, survival};
use networmrace::map::{Files, Map};
use networmrace::net::protocol;
use std::sync::Arc;

/// The checksums of one mode under one protocol version.
struct GoldenRow {
    version: u64,
    mode: Mode,
    /// The rounds in which every key is scripted. These depend on the rules alone.
    scripted: u64,
    /// The rounds in which bots drive most of the worms, and so reach more of the rules.
    with_bots: u64,
    /// All that a replay would store of both kinds of round.
    recorded: u64,
}

const GOLDEN: &[GoldenRow] = &[
    GoldenRow {
        version: 4,
        mode: Mode::Survival,
        scripted: 0x043ab3269088c209,
        with_bots: 0xb363a8a526095d9a,
        recorded: 0x58f579c29e5b7101,
    },
    GoldenRow {
        version: 4,
        mode: Mode::Circuit,
        scripted: 0x92937899435545ee,
        with_bots: 0xceb5a88ba434b85a,
        recorded: 0x62fc90c41414f45d,
    },
    GoldenRow {
        version: 4,
        mode: Mode::Arena,
        scripted: 0x91530cbf59937da5,
        with_bots: 0x554988dd8e0d9d84,
        recorded: 0x6cdba5a8f18c1e43,
    },
];

const WORMS: usize = 8;
/// This many worms are still scripted in a round with bots.
const SCRIPTED_WORMS: usize = 2;
const DROP_IN_TICK: Tick = 300;
const LEAVING_TICK: Tick = 900;
const HAND_OUT_EVERY_TICKS: Tick = 30;

fn mix(digest: u64, value: u64) -> u64 {
    (digest ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}

fn mix_all(digest: u64, values: impl IntoIterator<Item = i32>) -> u64 {
    values.into_iter().fold(digest, |digest, value| mix(digest, value as u64))
}

/// The keys that a scripted worm starts to hold at `tick`, if they change then.
fn scripted_change(seed: u64, worm: WormId, tick: Tick) -> Option<KeyChange> {
    if worm == A && tick >= LEAVING_TICK {
        return (tick == LEAVING_TICK).then_some(KeyChange { worm, keys: Keys::GONE });
    }
    let random = mix(mix(mix(seed, worm.0.into()), tick.into()), 1);
    let choices = [
        Keys::GAS,
        Keys::GAS.with(Keys::FIRE),
        Keys::GAS.with(Keys::OIL),
        Keys::GAS.with(Keys::LEFT),
        Keys::RIGHT.with(Keys::FIRE),
        Keys::BRAKE,
        Keys::NONE,
    ];
    random.is_multiple_of(12).then_some(KeyChange { worm, keys: choices[(random >> 32) as usize % choices.len()] })
}

/// Drops each power-up in turn onto up to four living worms, since scripted worms seldom come across one.
fn hand_out_power_up(round: &mut survival::Round, seed: u64) {
    if round.rules().power_up_every_s == 0 || !round.tick().is_multiple_of(HAND_OUT_EVERY_TICKS) {
        return;
    }
    let turn = (round.tick() / HAND_OUT_EVERY_TICKS) as usize + seed as usize * 3;
    let power_up = survival::PowerUp::ALL[turn % survival::PowerUp::ALL.len()];
    let living: Vec<_> = WormId::first(WORMS).map(|worm| round.worm_state(worm)).filter(|worm| worm.alive).collect();
    for worm in living.iter().rev().take(4) {
        round.drop_power_up(power_up, worm.at);
    }
}

/// Plays rounds to their end, and keeps digests of them.
#[derive(Default)]
struct GoldenRun {
    checksum: u64,
    recorded: u64,
    rounds: Vec<Round>,
}

impl GoldenRun {
    fn play(&mut self, rules: Rules, layout: Option<&Layout>, seed: u64, bot_count: usize) {
        let mut round = Round::new(&free_for_all(rules, WORMS, seed), layout).unwrap();
        let levels = [Level::Hard, Level::Normal, Level::Easy].into_iter().cycle();
        let mut bots = Bots::new(WormId::first(WORMS).skip(WORMS - bot_count).zip(levels), !seed);
        let mut scripted: Vec<WormId> = WormId::first(WORMS - bot_count).collect();
        while round.outcome().is_none() {
            if round.tick() == DROP_IN_TICK && rules.mode.info().takes_drop_ins {
                round.admit(Side(WORMS as u8));
                scripted.push(WormId(WORMS as u8));
            }
            if let (Round::Survival(survival), 0) = (&mut round, bot_count) {
                hand_out_power_up(survival, seed);
            }
            let mut changes = bots.steer(&round);
            changes.extend(scripted.iter().filter_map(|&worm| scripted_change(seed, worm, round.tick())));
            let is_urgent = round.step(&changes);
            self.checksum = mix(self.checksum, round.checksum() ^ u64::from(is_urgent));
            self.record_tick(&round);
        }
        self.checksum = mix_all(self.checksum, WormId::first(WORMS).map(|worm| round.worm_state(worm).points as i32));
        self.record_events(&round);
        self.rounds.push(round);
    }

    fn record_tick(&mut self, round: &Round) {
        let sample = round.sample();
        self.recorded = mix_all(self.recorded, sample.round.into_iter().chain(sample.worms.into_iter().flatten()));
        for entity in sample.entities {
            self.recorded = mix(self.recorded, entity.kind.into());
            self.recorded = mix_all(self.recorded, entity.values.into_iter().chain(entity.at).chain(entity.velocity));
        }
    }

    fn record_events(&mut self, round: &Round) {
        for event in (0..round.event_count()).map(|index| round.recorded_event(index)) {
            self.recorded =
                mix_all(self.recorded, [event.kind.into(), event.worm.0.into(), event.at.x.0, event.at.y.0]);
            self.recorded = mix_all(self.recorded, event.values);
        }
    }
}

/// Plays each of `variants` from each of `seeds` seeds, compares the digests with [`GOLDEN`], and returns the rounds.
/// The first half of them are the scripted ones.
fn check(variants: &[Rules], layout: Option<Layout>, seeds: u64) -> Vec<Round> {
    let [scripted, with_bots] = [0, WORMS - SCRIPTED_WORMS].map(|bot_count| {
        let mut run = GoldenRun::default();
        for &rules in variants {
            for seed in 0..seeds {
                run.play(rules, layout.as_ref(), seed, bot_count);
            }
        }
        run
    });
    let mode = variants[0].mode;
    let version = u64::from(protocol::VERSION);
    let recorded = mix(scripted.recorded, with_bots.recorded);
    let row = format!(
        "GoldenRow {{ version: {version}, mode: Mode::{mode:?}, scripted: {:#018x}, with_bots: {:#018x}, recorded: {recorded:#018x} }},",
        scripted.checksum, with_bots.checksum
    );
    let Some(golden) = GOLDEN.iter().find(|golden| golden.version == version && golden.mode == mode) else {
        panic!("Protocol version {version} has no checksums yet. Add this row to GOLDEN:\n{row}");
    };
    assert!(
        scripted.checksum == golden.scripted,
        "{mode:?} plays differently, so this build would fall out of step with others of protocol version {version}. \
         If that is meant, raise protocol::VERSION and run this test again for the row to add. \
         Only if a preset in settings/ changed and no rule did, replace the row instead:\n{row}"
    );
    assert!(
        with_bots.checksum == golden.with_bots,
        "{mode:?} plays differently with bots. If any rule changed, raise protocol::VERSION and run this test again \
         for the row to add. Only if nothing but the bots changed, replace the row instead:\n{row}"
    );
    assert!(
        recorded == golden.recorded,
        "{mode:?} is recorded differently. Stored replays rely on every code and channel keeping its meaning. \
         If you only added one, replace the row:\n{row}"
    );
    scripted.rounds.into_iter().chain(with_bots.rounds).collect()
}

fn preset(name: &str) -> Rules {
    Preset::named(name).unwrap().rules
}

#[test]
fn survival_plays_as_its_protocol_version_did() {
    let party = Rules { power_up_every_s: 1, walls_close_after_s: 20, ..preset("party") };
    let cycles = Rules { walls_close_after_s: 10, ..preset("cycles") };
    let rounds = check(&[party, cycles], None, 6);
    let scripted = &rounds[..rounds.len() / 2];
    let events: Vec<_> = scripted.iter().flat_map(|round| round.survival().unwrap().events()).collect();
    for power_up in survival::PowerUp::ALL {
        let is_taken =
            events.iter().any(|event| matches!(event, survival::Event::Took { drop, .. } if drop.power_up == power_up));
        assert!(is_taken, "no scripted round has {power_up:?}: play more seeds");
    }
    assert!(events.iter().any(|event| matches!(event, survival::Event::Blasted { .. })));
}

#[test]
fn circuit_plays_as_its_protocol_version_did() {
    use circuit::EventKind::*;
    let toml = "name = 'T'\nverge = 30\nline = [[900, 900], [1500, 900], [1750, 600], [1400, 300], [1000, 550], [500, 300], [250, 650], [500, 900]]";
    let map = Map::new(&Files { toml: toml.into(), ..Files::default() }).unwrap();
    let rules = Rules { laps: 2, finish_within_s: 8, ..preset("circuit") };
    let rounds = check(&[rules], Some(map.layout().clone()), 2);
    let kinds: Vec<_> =
        rounds.iter().flat_map(|round| round.circuit().unwrap().events()).map(|event| event.kind).collect();
    assert!([BigHit, Scraped, Missed, Finished, TimedOut].iter().all(|kind| kinds.contains(kind)));
    assert!(kinds.iter().any(|kind| matches!(kind, Bumped(_))));
    assert!(kinds.iter().any(|kind| matches!(kind, ShotBy(_))));
    assert!(kinds.iter().any(|kind| matches!(kind, SkiddedOnOilOf(_))));
}

#[test]
fn arena_plays_as_its_protocol_version_did() {
    use arena::EventKind::*;
    let rules = Rules { time_limit_min: 1, pick_ups_every_s: 3, ..preset("arena") };
    let rounds = check(&[rules], Some(Layout::Arena(Arc::new(arena::generate(1)))), 3);
    let events: Vec<_> = rounds.iter().flat_map(|round| round.arena().unwrap().events()).collect();
    let mut wanted = vec![Exploded, BrokeTile, Took(arena::PickUp::Health)];
    wanted.extend(arena::Weapon::PICK_UPS.map(Fired));
    for kind in wanted {
        assert!(events.iter().any(|event| event.kind == kind), "no round has {kind:?}: play more seeds");
    }
    assert!(events.iter().any(|event| matches!(event.kind, Killed { .. })));
    assert!(events.iter().any(|event| event.kind == Spawned && event.worm.index() == WORMS), "the drop-in appears");
}
