//! The round as the client plays it: confirmed ticks, and its own changes of keys on their way.

use super::RoundStatus;
use super::scene::{Scene, Smoothing};
use super::snapshot_loader::LoadedRound;
use crate::engine::keys::{KeyChange, Keys};
use crate::engine::units::Tick;
use crate::engine::{Prediction, Round, Side, Simulation, WormId};
use crate::map::Map;
use crate::net::protocol::*;
use crate::net::time::{Pace, ServerTime};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The round is predicted for this long after the server was last heard. Beyond that, a prediction
/// misleads more than a frozen picture does.
const PREDICT_FOR: Duration = Duration::from_millis(500);
/// The most ticks that one frame predicts, whatever the clocks say.
const AHEAD_MAX: Tick = 120;
/// The most unconfirmed key changes that are kept. No player makes this many before the connection times out.
const PENDING_MAX: usize = 512;
/// This many changes fit into one datagram.
const CHANGES_SENT_MAX: usize = 96;

/// Counts over all the rounds that a client has seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClientStats {
    pub ticks: u64,
    pub rounds: u64,
    pub inputs: u64,
    /// Inputs that were played at another tick than they were meant for, or never.
    pub late_inputs: u64,
    pub desyncs: u64,
    /// Each snapshot makes a new [`ClientRound`].
    pub snapshots: u64,
}

/// The worm of a player at this computer.
struct OwnWorm {
    slot: u8,
    worm: WormId,
    /// The last keys that were sent for the worm. They are unknown on a new connection.
    keys: Option<Keys>,
    /// The last tick that the worm began alive.
    alive_until: Tick,
}

/// This connection's changes that the server has yet to deal with.
#[derive(Default)]
struct PendingChanges {
    /// How many earlier changes the server has dealt with.
    skipped: u32,
    changes: VecDeque<SlotChange>,
}

/// The round that the client is in: the ticks that the server has confirmed, and our keys on their way to it.
pub struct ClientRound {
    header: Arc<RoundHeader>,
    map: Option<Arc<Map>>,
    round: Round,
    pace: Pace,
    own: Vec<OwnWorm>,
    pending: PendingChanges,
    /// The confirmed changes of our own worms, to tell which pending ones were played on time.
    confirmed_changes: Vec<(Tick, KeyChange)>,
    /// What is known of the round is stale on a new connection, until its snapshot comes.
    awaits_snapshot: bool,
    is_missing_ticks: bool,
    /// True once a checksum has not matched the server's.
    has_diverged: bool,
    last_confirmed_at: Option<ServerTime>,
    /// How many of the round's events happened before this client was there.
    pub events_missed: usize,
    smoothing: Smoothing,
}

impl ClientRound {
    /// If `replaced` is the same round, its pending changes carry over.
    pub(super) fn new(
        snapshot: &Snapshot,
        loaded: LoadedRound,
        member: MemberId,
        replaced: Option<ClientRound>,
        stats: &mut ClientStats,
    ) -> ClientRound {
        let own =
            snapshot.header.worms_of(member).map(|(slot, worm)| OwnWorm { slot, worm, keys: None, alive_until: 0 });
        let mut active_round = ClientRound {
            header: Arc::new(snapshot.header.clone()),
            map: loaded.map,
            events_missed: loaded.round.event_count(),
            round: loaded.round,
            pace: snapshot.pace,
            own: own.collect(),
            pending: PendingChanges::default(),
            confirmed_changes: Vec::new(),
            awaits_snapshot: false,
            is_missing_ticks: false,
            has_diverged: false,
            last_confirmed_at: None,
            smoothing: Smoothing::default(),
        };
        if let Some(replaced) = replaced
            && replaced.header.is_of_same_round(&active_round.header)
            && replaced.own.len() == active_round.own.len()
        {
            active_round.own = replaced.own;
            active_round.pending = replaced.pending;
        }
        active_round.compare_checksum(&snapshot.history, stats);
        stats.snapshots += 1;
        active_round
    }

    pub(super) fn status(&self) -> RoundStatus {
        let crashed = self.header.worms().filter(|&(worm, _)| !self.round.worm_state(worm).alive);
        RoundStatus {
            header: self.header.clone(),
            map: self.map.clone(),
            crashed: crashed.map(|(_, entrant)| entrant.player).collect(),
            own_training: self.round.training_result().filter(|_| !self.own.is_empty()),
            is_over: self.round.outcome().is_some(),
        }
    }

    pub fn header(&self) -> &Arc<RoundHeader> {
        &self.header
    }

    /// The round as far as the server has confirmed it.
    pub fn round(&self) -> &Round {
        &self.round
    }

    pub fn map(&self) -> Option<&Arc<Map>> {
        self.map.as_ref()
    }

    pub fn pace(&self) -> Pace {
        self.pace
    }

    /// The worms of the players at this computer, each after its player's slot.
    pub fn own_worms(&self) -> impl Iterator<Item = (usize, WormId)> {
        self.own.iter().map(|own| (usize::from(own.slot), own.worm))
    }

    pub fn is_steerable(&self) -> bool {
        self.round.outcome().is_none() && self.own.iter().any(|own| self.round.worm_state(own.worm).alive)
    }

    pub fn has_diverged(&self) -> bool {
        self.has_diverged
    }

    pub(super) fn is_missing_ticks(&self) -> bool {
        self.is_missing_ticks
    }

    pub(super) fn has_pending_changes(&self) -> bool {
        !self.pending.changes.is_empty() && self.round.outcome().is_none() && self.pace.percent > 0
    }

    /// Adds a worm that drops in.
    pub(super) fn admit(&mut self, entrant: Entrant, side: Side, own_member: MemberId) {
        let driver = entrant.driver;
        let Some(worm) = Arc::make_mut(&mut self.header).admit(entrant, side) else { return };
        self.round.admit(side);
        if let Driver::Person { member, slot, .. } = driver
            && member == own_member
            && usize::from(slot) < LOCAL_PLAYERS_MAX
        {
            self.own.push(OwnWorm { slot, worm, keys: None, alive_until: 0 });
        }
    }

    pub(super) fn set_pace(&mut self, pace: Pace) {
        self.pace = pace;
    }

    /// A new connection counts its changes from the start.
    pub(super) fn forget_own_changes(&mut self) {
        self.pending = PendingChanges::default();
        self.awaits_snapshot = true;
        for own in &mut self.own {
            own.keys = None;
        }
    }

    pub(super) fn takes_keys(&self, now: ServerTime) -> bool {
        self.is_steerable() && self.pace.is_running(now) && !self.awaits_snapshot
    }

    /// Queues a change for each of our worms whose keys differ from `held`. True if there was any.
    pub(super) fn queue_key_changes(&mut self, now: ServerTime, held: &[Keys; LOCAL_PLAYERS_MAX]) -> bool {
        if !self.takes_keys(now) || self.pending.changes.len() >= PENDING_MAX {
            return false;
        }
        // A change is for the tick that is being drawn, so that the very next frame shows the turn.
        let drawn_tick = (self.pace.position(now) as Tick).max(self.round.tick());
        // Changes stay in order even when the clock steps back.
        let last_tick = self.pending.changes.back().map_or(0, |last| last.tick);
        let tick = last_tick.clamp(drawn_tick, drawn_tick.saturating_add(AHEAD_MAX));
        let known = self.pending.changes.len();
        for own in self.own.iter_mut().filter(|own| self.round.worm_state(own.worm).alive) {
            let keys = held[usize::from(own.slot)];
            let keys_before = own.keys.replace(keys).unwrap_or(self.round.worm_state(own.worm).keys);
            if keys_before != keys {
                self.pending.changes.push_back(SlotChange { tick, slot: own.slot, keys });
            }
        }
        self.pending.changes.len() > known
    }

    pub(super) fn steering(&self) -> Steering {
        Steering {
            round: self.header.id,
            confirmed: self.round.tick(),
            missing: self.is_missing_ticks,
            skipped: self.pending.skipped,
            changes: self.pending.changes.iter().copied().take(CHANGES_SENT_MAX).collect(),
        }
    }

    /// Plays the ticks that the server has confirmed, unless some before them are missing.
    pub(super) fn confirm(&mut self, now: ServerTime, progress: &RoundProgress, stats: &mut ClientStats) {
        let range = progress.ticks.range();
        let tick_before = self.round.tick();
        if progress.round != self.header.id
            || self.has_diverged
            || range.end < tick_before
            || range.len() > RoundProgress::TICKS_MAX as usize
        {
            return;
        }
        // The news of a drop-in comes on the stream, and may be behind its first keys.
        let has_unknown_worm =
            progress.ticks.changes().any(|(_, change)| change.worm.index() >= self.header.entrants.len());
        self.is_missing_ticks = range.start > tick_before || has_unknown_worm;
        if self.is_missing_ticks {
            return;
        }
        let was_over = self.round.outcome().is_some();
        self.play_ticks(&progress.ticks, stats);
        self.last_confirmed_at = Some(now);
        stats.ticks += u64::from(self.round.tick() - tick_before);
        if !was_over && self.round.outcome().is_some() {
            stats.rounds += 1;
        }
        if let Some(handled) = progress.handled {
            self.forget_handled_changes(handled, stats);
        }
    }

    pub(super) fn scene(&mut self, now: Instant, server_time: Option<ServerTime>) -> Scene {
        let position = match server_time {
            Some(time) if self.round.outcome().is_none() => self.position(time),
            // Once a round is decided the worms stay where they were last drawn, rather than jump back.
            _ => self.smoothing.position().unwrap_or(0.0).max(self.round.tick().into()),
        };
        let own = self.own_worm_ids();
        let changes = self.predicted_changes();
        let mut prediction = self.round.predict(&own);
        let step = |prediction: &mut Prediction<Round>| step_with(prediction, &changes);
        self.smoothing.scene(now, position, self.header.entrants.len(), &own, &mut prediction, step)
    }

    /// Lets `read` see the round as it is predicted for `tick`.
    pub(super) fn with_prediction(&mut self, tick: Tick, read: impl FnOnce(&Round)) {
        let own = self.own_worm_ids();
        let changes = self.predicted_changes();
        let mut prediction = self.round.predict(&own);
        while prediction.tick() < tick {
            step_with(&mut prediction, &changes);
        }
        read(&prediction);
    }

    /// The ticks to show at `now`, with the part of the current one.
    pub(super) fn position(&self, now: ServerTime) -> f64 {
        let last_heard = self.last_confirmed_at.map_or(now, |confirmed| confirmed.max(self.pace.at));
        let confirmed = f64::from(self.round.tick());
        self.pace.position(now.min(last_heard + PREDICT_FOR)).clamp(confirmed, confirmed + f64::from(AHEAD_MAX))
    }

    fn own_worm_ids(&self) -> Vec<WormId> {
        self.own.iter().map(|own| own.worm).collect()
    }

    /// The pending changes, each with the tick that it is predicted for. One that is overdue is played next.
    fn predicted_changes(&self) -> Vec<(Tick, KeyChange)> {
        let changes = self.pending.changes.iter().filter_map(|change| {
            let worm = self.own.iter().find(|own| own.slot == change.slot)?.worm;
            Some((change.tick.max(self.round.tick()), KeyChange { worm, keys: change.keys }))
        });
        changes.collect()
    }

    fn play_ticks(&mut self, ticks: &Ticks, stats: &mut ClientStats) {
        for changes in ticks.each_from(self.round.tick()) {
            let tick = self.round.tick();
            if tick >= Round::TICKS_MAX || self.round.outcome().is_some() {
                break;
            }
            let is_change_due = self.pending.changes.front().is_some_and(|oldest| oldest.tick <= tick);
            for own in self.own.iter_mut().filter(|own| self.round.worm_state(own.worm).alive) {
                own.alive_until = tick;
                if is_change_due {
                    let own_changes = changes.iter().filter(|change| change.worm == own.worm);
                    self.confirmed_changes.extend(own_changes.map(|&change| (tick, change)));
                }
            }
            self.round.step(&changes);
        }
        self.compare_checksum(ticks, stats);
    }

    fn compare_checksum(&mut self, ticks: &Ticks, stats: &mut ClientStats) {
        let end = ticks.range().end;
        if self.round.tick() != end || self.round.checksum() as u16 != ticks.checksum() {
            log::warn!("Out of step with the server at tick {end}; asking for a snapshot");
            self.has_diverged = true;
            stats.desyncs += 1;
        }
    }

    /// Forgets the changes that the server has dealt with, and counts those that were late.
    fn forget_handled_changes(&mut self, handled: u32, stats: &mut ClientStats) {
        while self.pending.skipped < handled
            && let Some(SlotChange { tick, slot, keys }) = self.pending.changes.pop_front()
        {
            self.pending.skipped += 1;
            // A change for a worm that had already crashed is neither on time nor late.
            let Some(own) = self.own.iter().find(|own| own.slot == slot && tick <= own.alive_until) else { continue };
            stats.inputs += 1;
            if !self.confirmed_changes.contains(&(tick, KeyChange { worm: own.worm, keys })) {
                stats.late_inputs += 1;
            }
        }
        let oldest = self.pending.changes.front().map_or(Tick::MAX, |change| change.tick);
        self.confirmed_changes.retain(|&(tick, _)| tick >= oldest);
    }
}

/// Plays one predicted tick, with those of `changes` that are due in it.
fn step_with(prediction: &mut Prediction<Round>, changes: &[(Tick, KeyChange)]) {
    let due = changes.iter().filter(|&&(tick, _)| tick == prediction.tick());
    prediction.step(&due.map(|&(_, change)| change).collect::<Vec<_>>());
}
