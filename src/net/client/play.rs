//! The round as the client plays it: confirmed ticks, and its own changes of keys on their way.

use super::arrival::Begun;
use super::scene::{Scene, Smoothing};
use crate::engine::keys::{KeyChange, Keys};
use crate::engine::units::Tick;
use crate::engine::{Prediction, Round, Side, Simulation, WormId};
use crate::map::Map;
use crate::net::protocol::*;
use crate::net::time::{Pace, ServerTime};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Past half a second a guess misleads more than a frozen picture does.
const GUESS_FOR: Duration = Duration::from_millis(500);
/// Bounds a frame's work, whatever the clocks say.
const AHEAD_MAX: Tick = 120;
/// More than fingers make before the link is given up.
const PENDING_MAX: usize = 512;
/// Fits a datagram.
const CHANGES_SENT_MAX: usize = 96;

/// Counts over all the rounds of a session.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClientStats {
    pub ticks: u64,
    pub rounds: u64,
    pub inputs: u64,
    /// Played at another tick than they were meant for, or never.
    pub late_inputs: u64,
    pub desyncs: u64,
    /// Each one makes a new [`Play`].
    pub snapshots: u64,
}

struct OwnWorm {
    slot: u8,
    worm: WormId,
    /// The last keys sent for it; unknown on a new connection.
    keys: Option<Keys>,
    /// The last tick that it began alive.
    alive_until: Tick,
}

/// This connection's changes that the server has yet to deal with.
#[derive(Default)]
struct Pending {
    skipped: u32,
    changes: VecDeque<SlotChange>,
}

pub struct Play {
    header: Arc<RoundHeader>,
    map: Option<Arc<Map>>,
    round: Round,
    pace: Pace,
    own: Vec<OwnWorm>,
    pending: Pending,
    /// Confirmed changes of own worms, to tell which were on time.
    echoes: Vec<(Tick, KeyChange)>,
    /// On a new connection, what is known of the round is stale until its snapshot comes.
    awaits_snapshot: bool,
    missing: bool,
    diverged: bool,
    last_news: Option<ServerTime>,
    /// How many of the round's events happened before this client was there.
    pub events_missed: usize,
    smoothing: Smoothing,
}

impl Play {
    /// A snapshot of the round that is `current` takes over its changes on the way.
    pub(super) fn new(
        Snapshot { header, pace, history }: &Snapshot,
        Begun { round, map, .. }: Begun,
        member: MemberId,
        current: Option<Play>,
        tally: &mut ClientStats,
    ) -> Play {
        let mut play = Play {
            events_missed: round.event_count(),
            round,
            map,
            own: header
                .worms_of(member)
                .map(|(slot, worm)| OwnWorm { slot, worm, keys: None, alive_until: 0 })
                .collect(),
            header: Arc::new(header.clone()),
            pace: *pace,
            pending: Pending::default(),
            echoes: Vec::new(),
            awaits_snapshot: false,
            missing: false,
            diverged: false,
            last_news: None,
            smoothing: Smoothing::default(),
        };
        if let Some(current) = current
            .filter(|current| current.header.is_of_same_round(&play.header) && current.own.len() == play.own.len())
        {
            (play.own, play.pending) = (current.own, current.pending);
        }
        play.check(history, tally);
        tally.snapshots += 1;
        play
    }

    pub fn header(&self) -> &Arc<RoundHeader> {
        &self.header
    }

    /// As far as the server has confirmed it.
    pub fn round(&self) -> &Round {
        &self.round
    }

    pub fn map(&self) -> Option<&Arc<Map>> {
        self.map.as_ref()
    }

    pub fn pace(&self) -> Pace {
        self.pace
    }

    /// With the slots of their players.
    pub fn own_worms(&self) -> impl Iterator<Item = (usize, WormId)> {
        self.own.iter().map(|own| (usize::from(own.slot), own.worm))
    }

    pub fn is_steerable(&self) -> bool {
        self.round.outcome().is_none() && self.own.iter().any(|own| self.round.body(own.worm).alive)
    }

    pub fn has_diverged(&self) -> bool {
        self.diverged
    }

    pub(super) fn is_missing_ticks(&self) -> bool {
        self.missing
    }

    pub(super) fn has_pending(&self) -> bool {
        !self.pending.changes.is_empty() && self.round.outcome().is_none() && self.pace.percent > 0
    }

    pub(super) fn admit(&mut self, entrant: Entrant, side: Side, own: MemberId) {
        let driver = entrant.driver;
        let worm = Arc::make_mut(&mut self.header).admit(entrant, side).inspect(|_| self.round.admit(side));
        if let (Some(worm), Driver::Person { member, slot, .. }) = (worm, driver)
            && member == own
            && usize::from(slot) < LOCAL_PLAYERS_MAX
        {
            self.own.push(OwnWorm { slot, worm, keys: None, alive_until: 0 });
        }
    }

    pub(super) fn set_pace(&mut self, pace: Pace) {
        self.pace = pace;
    }

    pub(super) fn forget_own_changes(&mut self) {
        (self.pending, self.awaits_snapshot) = (Pending::default(), true);
        self.own.iter_mut().for_each(|own| own.keys = None);
    }

    pub(super) fn takes_keys(&self, now: ServerTime) -> bool {
        self.is_steerable() && self.pace.is_running(now) && !self.awaits_snapshot
    }

    /// Notes a change for each own worm whose keys differ from `held`. True if there was any.
    pub(super) fn steer(&mut self, now: ServerTime, held: &[Keys; LOCAL_PLAYERS_MAX]) -> bool {
        if !self.takes_keys(now) || self.pending.changes.len() >= PENDING_MAX {
            return false;
        }
        // The tick that is being drawn, so that the very next frame shows the turn.
        let tick = (self.pace.position(now) as Tick).max(self.round.tick());
        let tick =
            tick.max(self.pending.changes.back().map_or(0, |last| last.tick.min(tick.saturating_add(AHEAD_MAX))));
        let known = self.pending.changes.len();
        for own in self.own.iter_mut().filter(|own| self.round.body(own.worm).alive) {
            let keys = held[usize::from(own.slot)];
            if own.keys.replace(keys).unwrap_or(self.round.body(own.worm).keys) != keys {
                self.pending.changes.push_back(SlotChange { tick, slot: own.slot, keys });
            }
        }
        self.pending.changes.len() > known
    }

    pub(super) fn steering(&self) -> Steering {
        Steering {
            round: self.header.id,
            confirmed: self.round.tick(),
            missing: self.missing,
            skipped: self.pending.skipped,
            changes: self.pending.changes.iter().copied().take(CHANGES_SENT_MAX).collect(),
        }
    }

    pub(super) fn confirm(&mut self, now: ServerTime, progress: &Progress, tally: &mut ClientStats) {
        let (range, before) = (progress.ticks.range(), self.round.tick());
        if progress.round != self.header.id
            || self.diverged
            || range.end < before
            || range.len() > Progress::TICKS_MAX as usize
        {
            return;
        }
        // The news of a drop-in comes on the stream, and may be behind its first keys.
        let has_stranger =
            progress.ticks.changes().any(|(_, change)| change.worm.index() >= self.header.entrants.len());
        self.missing = range.start > before || has_stranger;
        if self.missing {
            return;
        }
        let was_over = self.round.outcome().is_some();
        self.play_ticks(&progress.ticks, tally);
        self.last_news = Some(now);
        tally.ticks += u64::from(self.round.tick() - before);
        tally.rounds += u64::from(!was_over && self.round.outcome().is_some());
        if let Some(handled) = progress.handled {
            self.settle(handled, tally);
        }
    }

    pub(super) fn scene(&mut self, now: Instant, moment: Option<ServerTime>) -> Scene {
        // Once a round is decided the worms stay where they were last drawn, rather than jump back.
        let moving = moment.filter(|_| self.round.outcome().is_none()).map(|moment| self.position(moment));
        let position = moving.or(self.smoothing.position()).unwrap_or(0.0).max(self.round.tick().into());
        let (own, changes) = self.guesses();
        let mut prediction = self.round.predict(&own);
        self.smoothing.scene(now, position, (self.header.entrants.len(), &own), &mut prediction, |prediction| {
            step(prediction, &changes)
        })
    }

    /// Lets `look` see the round as predicted for `tick`.
    pub(super) fn look_ahead(&mut self, tick: Tick, look: impl FnOnce(&Round)) {
        let (own, changes) = self.guesses();
        let mut prediction = self.round.predict(&own);
        while prediction.tick() < tick {
            step(&mut prediction, &changes);
        }
        look(&prediction);
    }

    /// The ticks to show at `now`, with the part of the current one.
    pub(super) fn position(&self, now: ServerTime) -> f64 {
        let last_news = self.last_news.map_or(now, |news| news.max(self.pace.at));
        let confirmed = f64::from(self.round.tick());
        self.pace.position(now.min(last_news + GUESS_FOR)).clamp(confirmed, confirmed + f64::from(AHEAD_MAX))
    }

    /// The own worms, and their pending changes. One that is overdue is guessed to be played next.
    fn guesses(&self) -> (Vec<WormId>, Vec<(Tick, KeyChange)>) {
        let changes = self.pending.changes.iter().filter_map(|change| {
            let worm = self.own.iter().find(|own| own.slot == change.slot)?.worm;
            Some((change.tick.max(self.round.tick()), KeyChange { worm, keys: change.keys }))
        });
        (self.own.iter().map(|own| own.worm).collect(), changes.collect())
    }

    fn play_ticks(&mut self, ticks: &Ticks, tally: &mut ClientStats) {
        for changes in ticks.each_from(self.round.tick()) {
            let tick = self.round.tick();
            if tick >= Round::TICKS_MAX || self.round.outcome().is_some() {
                break;
            }
            for own in self.own.iter_mut().filter(|own| self.round.body(own.worm).alive) {
                own.alive_until = tick;
                let is_awaited = self.pending.changes.front().is_some_and(|oldest| oldest.tick <= tick);
                self.echoes.extend(
                    changes.iter().filter(|change| is_awaited && change.worm == own.worm).map(|&change| (tick, change)),
                );
            }
            self.round.step(&changes);
        }
        self.check(ticks, tally);
    }

    fn check(&mut self, ticks: &Ticks, tally: &mut ClientStats) {
        let end = ticks.range().end;
        if (self.round.tick(), self.round.checksum() as u16) != (end, ticks.checksum()) {
            log::warn!("Out of step with the server at tick {end}; asking for a snapshot");
            self.diverged = true;
            tally.desyncs += 1;
        }
    }

    /// Forgets the changes that the server has dealt with, and counts those that were late.
    fn settle(&mut self, handled: u32, tally: &mut ClientStats) {
        while self.pending.skipped < handled
            && let Some(SlotChange { tick, slot, keys }) = self.pending.changes.pop_front()
        {
            self.pending.skipped += 1;
            // A change for a worm that had already crashed is neither on time nor late.
            if let Some(own) = self.own.iter().find(|own| own.slot == slot && tick <= own.alive_until) {
                tally.inputs += 1;
                tally.late_inputs += u64::from(!self.echoes.contains(&(tick, KeyChange { worm: own.worm, keys })));
            }
        }
        let oldest = self.pending.changes.front().map_or(Tick::MAX, |change| change.tick);
        self.echoes.retain(|&(tick, _)| tick >= oldest);
    }
}

fn step(prediction: &mut Prediction<Round>, changes: &[(Tick, KeyChange)]) {
    let due = changes.iter().filter(|&&(tick, _)| tick == prediction.tick());
    prediction.step(&due.map(|&(_, change)| change).collect::<Vec<_>>());
}
