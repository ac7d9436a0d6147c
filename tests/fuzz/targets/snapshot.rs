//! Gives a client a well-formed snapshot with any rules that their ranges allow, any sides and any keys. The
//! client plays it, predicts from it and records it.

use super::client::{self, Step};
use super::{decode_steps, encode_steps, name};
use networmrace::engine::keys::{KeyChange, Keys};
use networmrace::engine::rules::{Kind, Preset, Rule, Rules};
use networmrace::engine::{Goal, Setup, Side, WormId};
use networmrace::map::Library;
use networmrace::net::client::ClientEvent;
use networmrace::net::colour::Colour;
use networmrace::net::protocol::*;
use networmrace::net::time::{Pace, ServerTime};
use networmrace::replay::{Recorder, RecorderConfig};
use serde::{Deserialize, Serialize};

/// The free choices from which a snapshot is built.
#[derive(Serialize, Deserialize)]
struct SnapshotInput {
    /// One byte for each rule: 0 keeps the preset's value, and 1 to 255 choose a place in the rule's range.
    rules: Vec<u8>,
    sides: Vec<u8>,
    seed: u64,
    drop_ins: u8,
    pace: Pace,
    /// Each change is the ticks since the change before, a worm, and that worm's keys.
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
    let Some(SnapshotInput { rules, sides, seed, drop_ins, pace, changes }) = decode_steps(bytes).next() else {
        return;
    };
    let rules = rules_at(&rules);
    let maps = Library::shipped().pick(rules.mode, &[]);
    let entrant = |index: usize| Entrant {
        player: PlayerId(index as u8),
        driver: Driver::Person { member: MemberId(index as u64 / 2), slot: index as u8 % 2, os: Os::Other },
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
    let mut tick = 0;
    let mut key_changes = Vec::new();
    for [pause, worm, keys] in changes {
        tick = (tick + u32::from(pause)).min(900);
        key_changes.push((tick, KeyChange { worm: WormId(worm % 64), keys: Keys::from(keys) }));
    }
    // The client catches up with a snapshot in slices, one for each wait.
    let slices = 2 + tick as usize * header.entrants.len() / 1000;
    let snapshot = Snapshot { header, pace, history: Ticks::pack(0..tick + 1, &key_changes, 0) };
    let member = MemberId(1);
    let welcome =
        Update::Welcome { token: RejoinToken([0; 16]), member, room: (RoomId(1), name("Room")), now: ServerTime(0) };
    let updates = [welcome, Update::Round(Box::new(snapshot))].map(Step::Update);
    let mut client = client::play(updates.into_iter().chain((0..slices).map(|_| Step::Wait { hundredths: 2 })));
    let listener = Recorder::start(RecorderConfig::default()).listener();
    while let Some(event) = client.poll_event() {
        if let ClientEvent::Play(event) = event {
            listener(RoomId(0), event);
        }
    }
}

/// Each mode, with all other rules as in the preset, at their least, in the middle, and at their greatest.
pub fn seeds() -> Vec<Vec<u8>> {
    let input = |mode: u8, others: u8| SnapshotInput {
        rules: std::iter::once(mode).chain(Rule::all()[1..].iter().map(|_| others)).collect(),
        sides: vec![0, 1, 2, 2, 3],
        seed: others.into(),
        drop_ins: 1,
        pace: Pace { tick: 200, at: ServerTime(0), percent: 100, is_change_of_speed: false },
        changes: (0..30).map(|index| [9, index % 5, index * 7]).collect(),
    };
    (1..=3).flat_map(|mode| [0, 1, 128, 255].map(|others| encode_steps([input(mode, others)]))).collect()
}
