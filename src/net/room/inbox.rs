//! One member's key changes, waiting for their ticks.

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

struct Seat {
    slot: u8,
    worm: WormId,
    keys: Keys,
    /// The tick that the last change was meant for, and how much later it was played.
    last_meant: Tick,
    last_delay: Tick,
    credit: u32,
}

pub struct Inbox {
    seats: Vec<Seat>,
    /// Each with whether its own tick had passed when it came.
    waiting: VecDeque<(SlotChange, bool)>,
    handled: u32,
}

impl Inbox {
    pub fn new(worms: Vec<(u8, WormId)>) -> Inbox {
        let seat =
            |(slot, worm)| Seat { slot, worm, keys: Keys::NONE, last_meant: 0, last_delay: 0, credit: CREDIT_MAX };
        Inbox { seats: worms.into_iter().map(seat).collect(), waiting: VecDeque::new(), handled: 0 }
    }

    pub fn handled(&self) -> u32 {
        self.handled
    }

    /// Takes those of `changes` that are new. The client has made `skipped` before them.
    pub fn receive(&mut self, now: Tick, skipped: u32, changes: &[SlotChange]) {
        let Some(known) = (self.handled + self.waiting.len() as u32).checked_sub(skipped) else { return };
        let new = changes.iter().skip(known as usize).take(WAITING_MAX - self.waiting.len());
        self.waiting.extend(
            new.map(|&change| (SlotChange { tick: change.tick.min(now + AHEAD_MAX), ..change }, change.tick < now)),
        );
    }

    pub fn take_due(&mut self, now: Tick, due: &mut Vec<KeyChange>) {
        self.seats.iter_mut().for_each(|seat| seat.credit = CREDIT_MAX.min(seat.credit + 1));
        while let Some(&(change, came_late)) = self.waiting.front() {
            let is_superseded =
                || self.waiting.iter().skip(1).any(|(later, _)| later.slot == change.slot && later.tick <= now);
            let is_stale = change.tick + STALE_AFTER < now && is_superseded();
            if let Some(seat) = self.seats.iter_mut().find(|seat| seat.slot == change.slot && !is_stale) {
                // A late press is held as long as it was meant to be, so the worm turns as far.
                // A press that is on time starts afresh.
                let is_release = change.keys.without(seat.keys) == Keys::NONE && seat.keys != Keys::NONE;
                let follows_closely = change.tick.saturating_sub(seat.last_meant) <= STALE_AFTER;
                // It gives way to another player at that computer, who would be held up behind it.
                let is_in_the_way =
                    self.waiting.iter().any(|(later, _)| later.slot != change.slot && later.tick <= now);
                let keeps_spacing =
                    (came_late || is_release) && follows_closely && seat.last_delay <= STALE_AFTER && !is_in_the_way;
                if change.tick + if keeps_spacing { seat.last_delay } else { 0 } > now || seat.credit == 0 {
                    return;
                }
                (seat.keys, seat.last_meant, seat.last_delay) = (change.keys, change.tick, now - change.tick);
                seat.credit -= 1;
                due.push(KeyChange { worm: seat.worm, keys: change.keys });
            }
            self.waiting.pop_front();
            self.handled += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const L: Keys = Keys::LEFT;
    const R: Keys = Keys::RIGHT;
    const UP: Keys = Keys::NONE;

    /// The ticks at which changes are played, given the tick each is meant for and the one it comes at.
    fn played(sent: &[(Tick, Tick, Keys)]) -> Vec<(Tick, Keys)> {
        let (mut inbox, mut played) = (Inbox::new(vec![(0, WormId(0))]), Vec::new());
        for now in 0..400 {
            let arrived: Vec<_> = sent
                .iter()
                .filter(|sent| sent.1 <= now)
                .map(|&(tick, _, keys)| SlotChange { tick, slot: 0, keys })
                .collect();
            inbox.receive(now, 0, &arrived);
            let mut due = Vec::new();
            inbox.take_due(now, &mut due);
            played.extend(due.iter().map(|change| (now, change.keys)));
        }
        played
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
    fn one_players_late_tap_does_not_delay_another_at_that_computer() {
        let (mut inbox, mut due) = (Inbox::new(vec![(0, WormId(0)), (1, WormId(1))]), Vec::new());
        inbox.receive(
            14,
            0,
            &[(10, 0, L), (15, 0, UP), (16, 1, R)].map(|(tick, slot, keys)| SlotChange { tick, slot, keys }),
        );
        (14..=16).for_each(|now| inbox.take_due(now, &mut due));
        assert_eq!(due.last(), Some(&KeyChange { worm: WormId(1), keys: R }));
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
