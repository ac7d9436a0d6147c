//! Which of a round's events are new. Those that follow from our own keys alone are shown as soon
//! as they are predicted, and not again when they are confirmed.

use crate::engine::driving::Event;
use crate::engine::units::{Px, Tick};
use crate::render::FrameState;

/// Older news is not shown, as after a hidden window.
const FRESH_FOR: Tick = 150;
const APART: Px = Px(Px::ONE.0 * 12);

pub trait Telling: Copy + PartialEq {
    /// Whether a guess of it, for one's own worm, is nearly always right.
    fn is_sure(self) -> bool;

    /// The same of the same worm within this time is one event, guessed or confirmed.
    fn same_within(self) -> Tick;
    /// Whether several can happen at once, which only their places tell apart.
    fn comes_in_numbers(self) -> bool {
        false
    }
}

pub struct News<Kind> {
    gathered: usize,
    fresh: Vec<Event<Kind>>,
    told: Vec<Event<Kind>>,
}

impl<Kind> Default for News<Kind> {
    fn default() -> Self {
        News { gathered: 0, fresh: Vec::new(), told: Vec::new() }
    }
}

impl<Kind: Telling> News<Kind> {
    /// The first `missed` happened before we came.
    pub fn gather(&mut self, events: &[Event<Kind>], missed: usize) {
        self.fresh.extend(events.iter().skip(self.gathered.max(missed)));
        self.gathered = events.len();
    }

    pub fn take(&mut self, sight: &FrameState, guessed: &[Event<Kind>]) -> Vec<Event<Kind>> {
        let oldest = (sight.scene.position as Tick).saturating_sub(FRESH_FOR);
        self.told.retain(|told| told.tick >= oldest && told.kind.same_within() > 0);
        let (known, sure) = (
            self.told.len(),
            guessed.iter().filter(|event| sight.slot_of(event.worm).is_some() && event.kind.is_sure()),
        );
        for event in self.fresh.drain(..).chain(sure.copied()).filter(|event| event.tick >= oldest) {
            let is_same = |told: &Event<Kind>| {
                (told.worm, told.kind) == (event.worm, event.kind)
                    && told.tick.abs_diff(event.tick) < event.kind.same_within()
                    && (!event.kind.comes_in_numbers() || told.at.is_within(APART, event.at))
            };
            if !self.told.iter().any(is_same) {
                self.told.push(event);
            }
        }
        self.told[known..].to_vec()
    }
}
