//! One member's changes of keys, waiting for their ticks.

use crate::engine::WormId;
use crate::engine::keys::{KeyChange, Keys};
use crate::engine::units::Tick;
use crate::net::protocol::SlotChange;
use std::collections::VecDeque;

const WAITING_MAX: usize = 256;
/// No honest clock is further ahead, even in fast-forward.
const AHEAD_MAX: Tick = 240;
/// A tap later than this would steer a worm that is somewhere else by now.
const STALE_AFTER: Tick = 30;
/// A worm earns one change a tick, and can save this many. That bounds what others must receive.
const CREDIT_MAX: u32 = 6;

/// The keys of one of the member's players.
struct SlotState {
    slot: u8,
    worm: WormId,
    keys: Keys,
    /// The tick that the last change was meant for.
    last_meant_for: Tick,
    /// How many ticks later than that it was played.
    last_delay: Tick,
    credit: u32,
}

#[derive(Clone, Copy)]
struct WaitingChange {
    change: SlotChange,
    /// Whether the change's tick had passed when it arrived.
    came_late: bool,
}

/// Plays a member's changes in order, each once, at its own tick or as soon after as it can.
pub struct KeyQueue {
    slots: Vec<SlotState>,
    waiting: VecDeque<WaitingChange>,
    handled: u32,
}

impl KeyQueue {
    /// Makes a queue for these slots and their worms.
    pub fn new(worms: impl IntoIterator<Item = (u8, WormId)>) -> KeyQueue {
        let slots = worms.into_iter().map(|(slot, worm)| SlotState {
            slot,
            worm,
            keys: Keys::NONE,
            last_meant_for: 0,
            last_delay: 0,
            credit: CREDIT_MAX,
        });
        KeyQueue { slots: slots.collect(), waiting: VecDeque::new(), handled: 0 }
    }

    /// How many changes have been played or dropped.
    pub fn handled(&self) -> u32 {
        self.handled
    }

    /// Queues those of `changes` that are new. The client has made `skipped` changes before them.
    pub fn receive(&mut self, now: Tick, skipped: u32, changes: &[SlotChange]) {
        let Some(known) = (self.handled + self.waiting.len() as u32).checked_sub(skipped) else { return };
        let space = WAITING_MAX - self.waiting.len();
        for &sent in changes.iter().skip(known as usize).take(space) {
            let change = SlotChange { tick: sent.tick.min(now + AHEAD_MAX), ..sent };
            self.waiting.push_back(WaitingChange { change, came_late: sent.tick < now });
        }
    }

    /// Moves the changes that are to be played in the tick `now` to `due`. Call this once for each tick.
    pub fn take_due(&mut self, now: Tick, due: &mut Vec<KeyChange>) {
        for slot in &mut self.slots {
            slot.credit = CREDIT_MAX.min(slot.credit + 1);
        }
        while let Some(&waiting) = self.waiting.front() {
            let change = waiting.change;
            if !self.is_stale(change, now)
                && let Some(index) = self.slots.iter().position(|slot| slot.slot == change.slot)
            {
                let delay = self.delay_of(waiting, &self.slots[index], now);
                let slot = &mut self.slots[index];
                if change.tick + delay > now || slot.credit == 0 {
                    return;
                }
                slot.keys = change.keys;
                slot.last_meant_for = change.tick;
                slot.last_delay = now - change.tick;
                slot.credit -= 1;
                due.push(KeyChange { worm: slot.worm, keys: change.keys });
            }
            self.waiting.pop_front();
            self.handled += 1;
        }
    }

    /// Whether the first waiting change is long overdue, and a later one of its slot is due as well.
    fn is_stale(&self, change: SlotChange, now: Tick) -> bool {
        let mut later = self.waiting.iter().skip(1).map(|waiting| waiting.change);
        change.tick + STALE_AFTER < now && later.any(|later| later.slot == change.slot && later.tick <= now)
    }

    /// How long to hold a change back. A late press is held as long as it was meant to be, so that the worm turns as
    /// far. A press that is on time is never held back.
    fn delay_of(&self, WaitingChange { change, came_late }: WaitingChange, slot: &SlotState, now: Tick) -> Tick {
        let is_release = change.keys.without(slot.keys) == Keys::NONE && slot.keys != Keys::NONE;
        let follows_closely = change.tick.saturating_sub(slot.last_meant_for) <= STALE_AFTER;
        // Another player at that computer must not be held up behind this change.
        let blocks_another_slot =
            self.waiting.iter().any(|other| other.change.slot != change.slot && other.change.tick <= now);
        let keeps_spacing =
            (came_late || is_release) && follows_closely && slot.last_delay <= STALE_AFTER && !blocks_another_slot;
        if keeps_spacing { slot.last_delay } else { 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const L: Keys = Keys::LEFT;
    const R: Keys = Keys::RIGHT;
    const UP: Keys = Keys::NONE;

    /// The ticks at which changes are played, given the tick each is meant for and the one it arrives at.
    fn played(sent: &[(Tick, Tick, Keys)]) -> Vec<(Tick, Keys)> {
        let mut queue = KeyQueue::new([(0, WormId(0))]);
        let mut played = Vec::new();
        for now in 0..400 {
            let arrived: Vec<_> = sent
                .iter()
                .filter(|&&(_, arrival, _)| arrival <= now)
                .map(|&(tick, _, keys)| SlotChange { tick, slot: 0, keys })
                .collect();
            queue.receive(now, 0, &arrived);
            let mut due = Vec::new();
            queue.take_due(now, &mut due);
            played.extend(due.iter().map(|change| (now, change.keys)));
        }
        played
    }

    #[test]
    fn one_players_late_tap_does_not_delay_another_at_that_computer() {
        let mut queue = KeyQueue::new([(0, WormId(0)), (1, WormId(1))]);
        let changes = [(10, 0, L), (15, 0, UP), (16, 1, R)].map(|(tick, slot, keys)| SlotChange { tick, slot, keys });
        queue.receive(14, 0, &changes);
        let mut due = Vec::new();
        for now in 14..=16 {
            queue.take_due(now, &mut due);
        }
        assert_eq!(due.last(), Some(&KeyChange { worm: WormId(1), keys: R }));
    }

    #[test]
    fn a_change_is_played_once_at_its_tick() {
        assert_eq!(played(&[(10, 3, L), (10, 3, UP), (20, 20, R)]), [(10, L), (10, UP), (20, R)]);
    }

    #[test]
    fn a_late_tap_keeps_its_length_and_the_next_is_on_time() {
        assert_eq!(played(&[(10, 14, L), (16, 14, UP), (25, 22, R)]), [(14, L), (20, UP), (25, R)]);
    }

    #[test]
    fn stale_taps_expire_but_a_key_still_held_counts() {
        assert_eq!(played(&[(10, 100, L), (15, 100, UP), (20, 100, R)]), [(100, R)]);
    }

    #[test]
    fn a_tick_far_in_the_future_blocks_nothing_for_long() {
        assert_eq!(played(&[(Tick::MAX, 0, L)]), [(AHEAD_MAX, L)]);
    }

    #[test]
    fn a_flood_is_played_at_one_change_a_tick() {
        let flood: Vec<_> = (0..20).map(|nth| (5, 0, [L, R][nth % 2])).collect();
        assert_eq!(played(&flood).last(), Some(&(5 + 20 - CREDIT_MAX, R)));
    }
}
