//! The round as the server plays it: on the clock, from members' and bots' keys, and with its whole history kept.

use super::key_queue::KeyQueue;
use super::seeds::RoundSeeds;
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

/// A server that stood still for longer counts down again, rather than playing all the missed ticks with nobody
/// steering.
const STALL_MAX: Duration = Duration::from_millis(600);
const FAST_FORWARD_FACTOR: u16 = 3;
/// This gives the last person time to see their own crash before the rest speeds up.
const FAST_FORWARD_AFTER: Tick = 45;

/// The authoritative copy of a round.
pub struct LiveRound {
    header: Arc<RoundHeader>,
    map: Option<Arc<Map>>,
    round: Round,
    pace: Pace,
    tick_phase: u8,
    history: Vec<(Tick, KeyChange)>,
    /// The round's checksum after each number of ticks.
    checksums: Vec<u16>,
    /// The last tick that players must hear of at once: a change of keys, or an event such as a crash.
    last_urgent_tick: Option<Tick>,
    key_queues: BTreeMap<MemberId, KeyQueue>,
    bots: Bots<Round>,
    /// The server's own changes for the next tick.
    planned: Vec<KeyChange>,
    are_bot_moves_planned: bool,
    /// The last tick in which a person could still win.
    person_last_contended: Tick,
}

impl LiveRound {
    pub(super) fn new(
        now: ServerTime,
        header: RoundHeader,
        map: Option<Arc<Map>>,
        seeds: &RoundSeeds,
    ) -> Result<LiveRound, Unplayable> {
        let round = header.round(map.as_deref())?;
        let mut bots = Vec::new();
        let mut key_queues = BTreeMap::new();
        for (worm, entrant) in header.worms() {
            match entrant.driver {
                Driver::Bot(level) => bots.push((worm, level)),
                Driver::Person { member, .. } => {
                    key_queues.insert(member, KeyQueue::new(header.worms_of(member)));
                }
            }
        }
        let mut live = LiveRound {
            header: Arc::new(header),
            map,
            pace: Pace { tick: 0, at: now, percent: 0, is_change_of_speed: false },
            tick_phase: seeds.tick_phase,
            history: Vec::new(),
            checksums: vec![round.checksum() as u16],
            last_urgent_tick: None,
            key_queues,
            bots: Bots::new(bots, seeds.bot_seed),
            planned: Vec::new(),
            are_bot_moves_planned: false,
            person_last_contended: 0,
            round,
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

    /// Whether a key has changed, or an event such as a crash has happened, in `tick` or later.
    pub fn has_urgent_tick_since(&self, tick: Tick) -> bool {
        self.last_urgent_tick.is_some_and(|urgent| urgent >= tick)
    }

    /// How many of a member's changes have been played or dropped.
    pub fn handled(&self, member: MemberId) -> u32 {
        self.key_queues.get(&member).map_or(0, KeyQueue::handled)
    }

    /// The ticks from `from` on that one datagram takes: as many whole ones as have about `changes_max` changes.
    pub fn ticks_from(&self, from: Tick, changes_max: usize) -> Ticks {
        let first_left_out = self.history.get(self.changes_before(from) + changes_max);
        let end = first_left_out.map_or(self.round.tick(), |&(tick, _)| tick.max(from + 1));
        self.ticks(from..end.min(from + RoundProgress::TICKS_MAX))
    }

    fn ticks(&self, range: Range<Tick>) -> Ticks {
        let changes = &self.history[self.changes_before(range.start)..self.changes_before(range.end)];
        Ticks::pack(range.clone(), changes, self.checksums[range.end as usize])
    }

    fn changes_before(&self, tick: Tick) -> usize {
        self.history.partition_point(|&(when, _)| when < tick)
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        Snapshot { header: self.header().clone(), pace: self.pace, history: self.ticks(0..self.round.tick()) }
    }

    /// The event that says that this round has begun, or has gained players.
    pub(super) fn header_event(&self) -> PlayEvent {
        PlayEvent::Round { header: self.header.clone(), map: self.map.clone(), viewer: None, is_snapshot: false }
    }

    /// The event for the whole seconds of play that were completed since the round stood at `before`. The end of the
    /// round completes its last second.
    pub(super) fn completed_seconds_event(&self, before: Tick) -> Option<PlayEvent> {
        let tick = self.round.tick();
        let start = start_of_second(before);
        let end = if self.round.outcome().is_some() { tick } else { start_of_second(tick) };
        (end > before).then(|| PlayEvent::Ticks(self.ticks(start..end)))
    }

    /// The event for the second that is under way, for when the round is cut short.
    pub(super) fn unfinished_second_event(&self) -> Option<PlayEvent> {
        let tick = self.round.tick();
        let start = start_of_second(tick);
        (self.round.outcome().is_none() && tick > start).then(|| PlayEvent::Ticks(self.ticks(start..tick)))
    }

    /// Queues a member's changes of keys. Steering for a round that is over is merely late, and is ignored.
    pub(super) fn steer(&mut self, member: MemberId, steering: &Steering) {
        if steering.round == self.header.id
            && let Some(queue) = self.key_queues.get_mut(&member)
        {
            queue.receive(self.round.tick(), steering.skipped, &steering.changes);
        }
    }

    /// Starts a member's queue afresh, because a new connection counts its changes from 0.
    pub(super) fn restart_key_queue(&mut self, member: MemberId) {
        if let Some(queue) = self.key_queues.get_mut(&member) {
            *queue = KeyQueue::new(self.header.worms_of(member));
        }
    }

    /// Adds a worm to the running round. Returns false if the round takes no more.
    pub(super) fn admit(&mut self, entrant: Entrant, side: Side) -> bool {
        let driver = entrant.driver;
        let Some(worm) = Arc::make_mut(&mut self.header).admit(entrant, side) else { return false };
        self.round.admit(side);
        match driver {
            Driver::Bot(level) => self.bots.add(worm, level),
            Driver::Person { member, .. } => {
                self.key_queues.insert(member, KeyQueue::new(self.header.worms_of(member)));
            }
        }
        self.planned.push(KeyChange { worm, keys: Keys::NONE });
        true
    }

    /// Stops steering the worm of a player who has left.
    pub(super) fn abandon(&mut self, player: PlayerId) {
        let Some(index) = self.header.entrants.iter().rposition(|entrant| entrant.player == player) else { return };
        let worm = WormId(index as u8);
        if let Some(member) = self.header.entrants[index].driver.member() {
            self.key_queues.remove(&member);
        }
        self.bots.remove(worm);
        self.planned.push(KeyChange { worm, keys: Keys::GONE });
    }

    pub(super) fn pause(&mut self, now: ServerTime) {
        self.pace = Pace { tick: self.round.tick(), at: now, percent: 0, is_change_of_speed: false };
    }

    /// Starts a countdown, after which the round runs.
    pub(super) fn count_down(&mut self, now: ServerTime) {
        let rules = self.round.rules();
        let end = now + Duration::from_secs(rules.countdown_s.into());
        self.pace = Pace {
            tick: self.round.tick(),
            at: end.round_down_to_phase(self.tick_phase),
            percent: rules.game_speed_percent as u16,
            is_change_of_speed: false,
        };
    }

    pub(super) fn next_tick_due(&self) -> Option<ServerTime> {
        self.pace.due(self.round.tick() + 1).filter(|_| self.round.outcome().is_none())
    }

    /// Lets the bots choose their keys for the next tick, unless they have already.
    pub(super) fn plan_bot_moves(&mut self) {
        if self.round.outcome().is_none() && !self.are_bot_moves_planned {
            self.are_bot_moves_planned = true;
            self.planned.extend(self.bots.steer(&self.round));
        }
    }

    /// Plays the ticks that are due by `now`.
    pub(super) fn advance(&mut self, now: ServerTime) {
        while let Some(due) = self.next_tick_due().filter(|&due| due <= now) {
            if now - due > STALL_MAX {
                self.count_down(now);
                return;
            }
            self.play_tick();
            self.update_speed(due);
        }
    }

    /// Fast-forwards while only bots can still win.
    fn update_speed(&mut self, now: ServerTime) {
        let tick = self.round.tick();
        let contenders =
            || self.header.worms().map(|(worm, _)| worm).filter(|&worm| self.round.worm_state(worm).contends);
        if contenders().any(|worm| !self.bots.drives(worm)) {
            self.person_last_contended = tick;
        }
        let is_fast = tick > self.person_last_contended + FAST_FORWARD_AFTER && contenders().next().is_some();
        let usual_percent = self.round.rules().game_speed_percent as u16;
        let percent = if is_fast { usual_percent * FAST_FORWARD_FACTOR } else { usual_percent };
        if percent != self.pace.percent && self.round.outcome().is_none() {
            self.pace = Pace { tick, at: now, percent, is_change_of_speed: true };
        }
    }

    fn play_tick(&mut self) {
        self.plan_bot_moves();
        self.are_bot_moves_planned = false;
        let tick = self.round.tick();
        let mut changes = std::mem::take(&mut self.planned);
        for queue in self.key_queues.values_mut() {
            queue.take_due(tick, &mut changes);
        }
        changes.retain(|change| self.round.worm_state(change.worm).alive);
        let is_eventful = self.round.step(&changes);
        if is_eventful || !changes.is_empty() {
            self.last_urgent_tick = Some(tick);
        }
        self.history.extend(changes.into_iter().map(|change| (tick, change)));
        self.checksums.push(self.round.checksum() as u16);
    }
}

fn start_of_second(tick: Tick) -> Tick {
    tick - tick % TICKS_PER_SECOND
}
