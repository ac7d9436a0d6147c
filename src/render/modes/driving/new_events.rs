//! Finds which of a round's events have not been shown yet. Those that follow from our own keys alone are
//! shown as soon as they are predicted, and not again when they are confirmed.

use crate::engine::driving::Event;
use crate::engine::units::{Px, Tick};
use crate::render::frame::FrameState;

/// Older events are not shown, such as those from while the window was hidden.
const AGE_MAX: Tick = 150;
/// Events that can happen several at once are told apart if they are further apart than this.
const SAME_PLACE: Px = Px::new(12);

/// How a mode's kinds of event are matched between a prediction and its confirmation.
pub trait PredictableEvent: Copy + PartialEq {
    /// Whether a prediction of this, for one's own worm, is nearly always right.
    fn is_reliably_predicted(self) -> bool;

    /// Two events of this kind and the same worm are one if they are fewer than this many ticks apart,
    /// whether predicted or confirmed.
    fn duplicate_window(self) -> Tick;

    /// Whether several can happen at once, which only their positions tell apart.
    fn can_be_simultaneous(self) -> bool {
        false
    }
}

/// Hands out each event of a round once.
pub struct NewEvents<Kind> {
    /// How many of the history's events have been read.
    read_count: usize,
    /// The confirmed events that have been read, but not yet handed out.
    confirmed: Vec<Event<Kind>>,
    /// The recent events that have been handed out, to recognise their duplicates.
    shown: Vec<Event<Kind>>,
}

impl<Kind> Default for NewEvents<Kind> {
    fn default() -> Self {
        NewEvents { read_count: 0, confirmed: Vec::new(), shown: Vec::new() }
    }
}

impl<Kind: PredictableEvent> NewEvents<Kind> {
    /// Copies what is new in a round's confirmed events, except for the first `missed_events`.
    pub fn read_history(&mut self, history: &[Event<Kind>], missed_events: usize) {
        self.confirmed.extend(history.iter().skip(self.read_count.max(missed_events)));
        self.read_count = history.len();
    }

    /// Returns the confirmed and the `predicted` events that are to be shown now, and remembers them as shown.
    pub fn take(&mut self, state: &FrameState, predicted: &[Event<Kind>]) -> Vec<Event<Kind>> {
        let oldest_tick = (state.scene.position as Tick).saturating_sub(AGE_MAX);
        self.shown.retain(|shown| shown.tick >= oldest_tick && shown.kind.duplicate_window() > 0);
        let first_new = self.shown.len();
        let reliable = predicted.iter().filter(|event| state.is_own(event.worm) && event.kind.is_reliably_predicted());
        for event in self.confirmed.drain(..).chain(reliable.copied()) {
            if event.tick >= oldest_tick && !self.shown.iter().any(|shown| is_duplicate(shown, &event)) {
                self.shown.push(event);
            }
        }
        self.shown[first_new..].to_vec()
    }
}

fn is_duplicate<Kind: PredictableEvent>(shown: &Event<Kind>, event: &Event<Kind>) -> bool {
    shown.worm == event.worm
        && shown.kind == event.kind
        && shown.tick.abs_diff(event.tick) < event.kind.duplicate_window()
        && (!event.kind.can_be_simultaneous() || shown.at.is_within(SAME_PLACE, event.at))
}
