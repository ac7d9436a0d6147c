//! A well-formed snapshot with any rules that their ranges allow, any sides and any keys. The client
//! plays it, predicts from it and records it.

use super::client::{self, Step};
use super::{encoded, name};
use networmrace::engine::keys::{KeyChange, Keys};
use networmrace::engine::rules::{Kind, Preset, Rule, Rules};
use networmrace::engine::{Goal, Setup, Side, WormId};
use networmrace::map::Library;
use networmrace::net::colour::Colour;
use networmrace::net::protocol::*;
use networmrace::net::time::{Pace, ServerTime};
use networmrace::replay::{Recorder, RecorderConfig};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Sketch {
    /// For each rule, a place in its range.
    rules: Vec<u8>,
    sides: Vec<u8>,
    seed: u64,
    drop_ins: u8,
    pace: Pace,
    /// Ticks since the one before, a worm, and its keys.
    changes: Vec<[u8; 3]>,
}

fn rules_at(places: &[u8]) -> Rules {
    let mut rules = Preset::named("party").unwrap().rules;
    for (rule, &place) in Rule::all().iter().zip(places).filter(|&(_, &place)| place > 0) {
        let value = match (rule.kind, u32::from(place) - 1) {
            (Kind::Number { zero: Some(_), .. }, 1) => 0,
            (Kind::Number { min, max, .. }, place) => min + (max - min) * place / 254,
            (Kind::Switch, place) => place % 2,
            (Kind::Choice(words), place) => place % words.len() as u32,
        };
        rule.set(&mut rules, value);
    }
    rules
}

pub fn run(bytes: &[u8]) {
    let Some(Sketch { rules, sides, seed, drop_ins, pace, changes }) = super::steps(bytes).next() else { return };
    let (rules, member, mut tick) = (rules_at(&rules), MemberId(1), 0);
    let maps = Library::shipped().pick(rules.mode, &[]);
    let entrant = |nth: usize| Entrant {
        player: PlayerId(nth as u8),
        driver: Driver::Person { member: MemberId(nth as u64 / 2), slot: nth as u8 % 2, os: Os::Other },
        profile: Profile { name: name("Worm"), colour: Colour([0; 3]) },
        score_before: u32::MAX,
    };
    let header = RoundHeader {
        id: 0,
        number: 1,
        goal: Goal::Points(0),
        map: maps.get(seed as usize % 4).map(|map| map.info.clone()),
        entrants: (0..sides.len()).map(entrant).collect(),
        setup: Setup { rules, seed, sides: sides.into_iter().map(Side).collect() },
        drop_ins,
    };
    let change = |[pause, worm, keys]: [u8; 3]| {
        tick = (tick + u32::from(pause)).min(900);
        (tick, KeyChange { worm: WormId(worm % 64), keys: Keys::from(keys) })
    };
    let changes: Vec<_> = changes.into_iter().map(change).collect();
    let slices = 2 + tick as usize * header.entrants.len() / 1000;
    let snapshot = Snapshot { header, pace, history: Ticks::pack(0..tick + 1, &changes, 0) };
    let welcome =
        Update::Welcome { token: RejoinToken([0; 16]), member, room: (RoomId(1), name("Room")), now: ServerTime(0) };
    let updates = [welcome, Update::Round(Box::new(snapshot))].map(Step::Update);
    let mut client = client::play(updates.into_iter().chain((0..slices).map(|_| Step::Wait(2))));
    let sink = Recorder::start(RecorderConfig::default()).listener();
    while let Some(event) = client.poll_event() {
        if let networmrace::net::client::ClientEvent::Play(event) = event {
            sink(RoomId(0), event);
        }
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let sketch = |(mode, others): (u8, u8)| Sketch {
        rules: std::iter::once(mode).chain(Rule::all()[1..].iter().map(|_| others)).collect(),
        sides: vec![0, 1, 2, 2, 3],
        seed: others.into(),
        drop_ins: 1,
        pace: Pace { tick: 200, at: ServerTime(0), percent: 100, is_change_of_speed: false },
        changes: (0..30).map(|nth| [9, nth % 5, nth * 7]).collect(),
    };
    (1..=3).flat_map(|mode| [0, 1, 128, 255].map(|others| encoded([sketch((mode, others))]))).collect()
}
