//! The round as the server plays it: on the clock, from members' and bots' keys, and on record.

use super::inbox::Inbox;
use crate::engine::bots::Bots;
use crate::engine::keys::{KeyChange, Keys};
use crate::engine::rules::Unplayable;
use crate::engine::units::{TICKS_PER_SECOND, Tick};
use crate::engine::{Round, Side, Simulation, WormId};
use crate::map::Map;
use crate::net::play_event::PlayEvent;
use crate::net::protocol::*;
use crate::net::time::{Pace, ServerTime};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

/// A server that stood still for longer counts down again, rather than playing all the missed
/// ticks with nobody steering.
const STALL_MAX: Duration = Duration::from_millis(600);
const FAST_FORWARD: u16 = 3;
/// Time to see your own crash before the rest speeds up.
const FAST_FORWARD_AFTER: Tick = 45;

/// What tells one round from the next.
pub struct Draw {
    pub id: u8,
    pub beat: u8,
    pub seed: u64,
    pub bot_seed: u64,
}

pub struct LiveRound {
    header: Arc<RoundHeader>,
    map: Option<Arc<Map>>,
    /// What a recorder has been given: how many worms, and how many ticks.
    filmed: (usize, Tick),
    round: Round,
    pace: Pace,
    changes: Vec<(Tick, KeyChange)>,
    /// By the number of ticks played.
    checksums: Vec<u16>,
    /// The last tick that players must hear of at once: a change of keys, or an event such as a crash.
    last_news: Option<Tick>,
    inboxes: BTreeMap<MemberId, Inbox>,
    crew: Bots<Round>,
    beat: u8,
    /// The server's own changes for the next tick, and whether the bots' are among them yet.
    planned: Vec<KeyChange>,
    has_thought: bool,
    person_last_contended: Tick,
}

impl LiveRound {
    pub(super) fn new(
        now: ServerTime,
        header: RoundHeader,
        map: Option<Arc<Map>>,
        draw: &Draw,
    ) -> Result<LiveRound, Unplayable> {
        let round = header.round(map.as_deref())?;
        let drivers = || header.worms().map(|(worm, entrant)| (worm, entrant.driver));
        let bots = drivers()
            .filter_map(|(worm, driver)| if let Driver::Bot(level) = driver { Some((worm, level)) } else { None });
        let members = drivers().filter_map(|(_, driver)| driver.member());
        let mut live = LiveRound {
            pace: Pace { tick: 0, at: now, percent: 0, is_change_of_speed: false },
            changes: Vec::new(),
            checksums: vec![round.checksum() as u16],
            last_news: None,
            inboxes: members.map(|member| (member, Inbox::new(header.worms_of(member).collect()))).collect(),
            crew: Bots::new(bots, draw.bot_seed),
            beat: draw.beat,
            planned: Vec::new(),
            has_thought: false,
            person_last_contended: 0,
            round,
            map,
            filmed: (0, 0),
            header: Arc::new(header),
        };
        live.count_down(now);
        Ok(live)
    }

    pub fn header(&self) -> &RoundHeader {
        &self.header
    }

    pub fn round(&self) -> &Round {
        &self.round
    }

    pub fn pace(&self) -> Pace {
        self.pace
    }

    pub fn has_news_since(&self, tick: Tick) -> bool {
        self.last_news.is_some_and(|news| news >= tick)
    }

    /// How many of a member's changes have been dealt with.
    pub fn handled(&self, member: MemberId) -> u32 {
        self.inboxes.get(&member).map_or(0, Inbox::handled)
    }

    /// The ticks from `from` on that one datagram takes: as many whole ones as have about `changes_max`.
    pub fn ticks_from(&self, from: Tick, changes_max: usize) -> Ticks {
        let too_many = self.changes.get(self.changes_before(from) + changes_max);
        let end = too_many.map_or(self.round.tick(), |&(tick, _)| tick.max(from + 1));
        self.ticks(from..end.min(from + RoundProgress::TICKS_MAX))
    }

    fn ticks(&self, range: Range<Tick>) -> Ticks {
        let changes = &self.changes[self.changes_before(range.start)..self.changes_before(range.end)];
        Ticks::pack(range.clone(), changes, self.checksums[range.end as usize])
    }

    fn changes_before(&self, tick: Tick) -> usize {
        self.changes.partition_point(|&(when, _)| when < tick)
    }

    /// What is new for a recorder, once there is a second of it or if it `is_urgent`.
    pub(super) fn film(&mut self, is_urgent: bool, takes: &mut Vec<PlayEvent>) {
        let (worms, tick) = (self.header.entrants.len(), self.round.tick());
        if std::mem::replace(&mut self.filmed.0, worms) != worms {
            takes.push(PlayEvent::Round {
                header: self.header.clone(),
                map: self.map.clone(),
                viewer: None,
                is_snapshot: false,
            });
        }
        if tick >= self.filmed.1 + if is_urgent || self.round.outcome().is_some() { 1 } else { TICKS_PER_SECOND } {
            takes.push(PlayEvent::Ticks(self.ticks(self.filmed.1..tick)));
            self.filmed.1 = tick;
        }
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        Snapshot { header: self.header().clone(), pace: self.pace, history: self.ticks(0..self.round.tick()) }
    }

    pub(super) fn steer(&mut self, member: MemberId, steering: &Steering) {
        if let Some(inbox) = self.inboxes.get_mut(&member).filter(|_| steering.round == self.header.id) {
            inbox.receive(self.round.tick(), steering.skipped, &steering.changes);
        }
    }

    /// A new connection counts its changes from 0.
    pub(super) fn restart_inbox(&mut self, member: MemberId) {
        self.inboxes.entry(member).and_modify(|inbox| *inbox = Inbox::new(self.header.worms_of(member).collect()));
    }

    /// False if the round takes no more.
    pub(super) fn admit(&mut self, entrant: Entrant, side: Side) -> bool {
        let driver = entrant.driver;
        let Some(worm) = Arc::make_mut(&mut self.header).admit(entrant, side) else { return false };
        self.round.admit(side);
        match driver {
            Driver::Bot(level) => self.crew.add(worm, level),
            Driver::Person { member, .. } => {
                _ = self.inboxes.insert(member, Inbox::new(self.header.worms_of(member).collect()))
            }
        }
        self.planned.push(KeyChange { worm, keys: Keys::NONE });
        true
    }

    pub(super) fn abandon(&mut self, player: PlayerId) {
        let Some(index) = self.header.entrants.iter().rposition(|entrant| entrant.player == player) else { return };
        let worm = WormId(index as u8);
        self.header.entrants[index].driver.member().and_then(|member| self.inboxes.remove(&member));
        self.crew.remove(worm);
        self.planned.push(KeyChange { worm, keys: Keys::GONE });
    }

    pub(super) fn pause(&mut self, now: ServerTime) {
        self.pace = Pace { tick: self.round.tick(), at: now, percent: 0, is_change_of_speed: false };
    }

    pub(super) fn count_down(&mut self, now: ServerTime) {
        let rules = self.round.rules();
        let at = (now + Duration::from_secs(rules.countdown_s.into())).on_beat(self.beat);
        self.pace =
            Pace { tick: self.round.tick(), at, percent: rules.game_speed_percent as u16, is_change_of_speed: false };
    }

    pub(super) fn next_tick_due(&self) -> Option<ServerTime> {
        self.pace.due(self.round.tick() + 1).filter(|_| self.round.outcome().is_none())
    }

    pub(super) fn think(&mut self) {
        if self.round.outcome().is_none() && !std::mem::replace(&mut self.has_thought, true) {
            self.planned.extend(self.crew.steer(&self.round));
        }
    }

    pub(super) fn advance(&mut self, now: ServerTime) {
        while let Some(due) = self.next_tick_due().filter(|&due| due <= now) {
            if now - due > STALL_MAX {
                return self.count_down(now);
            }
            self.play_tick();
            self.set_speed(due);
        }
    }

    /// Fast while only bots contend.
    fn set_speed(&mut self, now: ServerTime) {
        let (tick, plain) = (self.round.tick(), self.round.rules().game_speed_percent as u16);
        let contenders =
            || self.header.worms().map(|(worm, _)| worm).filter(|&worm| self.round.worm_state(worm).contends);
        if contenders().any(|worm| !self.crew.drives(worm)) {
            self.person_last_contended = tick;
        }
        let is_fast = tick > self.person_last_contended + FAST_FORWARD_AFTER && contenders().next().is_some();
        let percent = if is_fast { plain * FAST_FORWARD } else { plain };
        if percent != self.pace.percent && self.round.outcome().is_none() {
            self.pace = Pace { tick, at: now, percent, is_change_of_speed: true };
        }
    }

    fn play_tick(&mut self) {
        self.think();
        self.has_thought = false;
        let (tick, mut changes) = (self.round.tick(), std::mem::take(&mut self.planned));
        self.inboxes.values_mut().for_each(|inbox| inbox.take_due(tick, &mut changes));
        changes.retain(|change| self.round.worm_state(change.worm).alive);
        let is_eventful = self.round.step(&changes);
        if is_eventful || !changes.is_empty() {
            self.last_news = Some(tick);
        }
        self.changes.extend(changes.into_iter().map(|change| (tick, change)));
        self.checksums.push(self.round.checksum() as u16);
    }
}
