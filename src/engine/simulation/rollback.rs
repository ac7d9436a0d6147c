//! Playing a round ahead of what the server has confirmed, and undoing that.

use super::Simulation;
use crate::engine::core::WormId;
use crate::engine::core::keys::KeyChange;

/// A round played ahead of what is confirmed. Dropping it puts the round back as it was.
pub struct Prediction<'a, R: Simulation> {
    round: &'a mut R,
}

impl<'a, R: Simulation> Prediction<'a, R> {
    pub(super) fn begin(round: &'a mut R, own: &[WormId]) -> Prediction<'a, R> {
        round.begin_prediction(own);
        Prediction { round }
    }

    pub fn step(&mut self, changes: &[KeyChange]) {
        self.round.step(changes);
    }
}

impl<R: Simulation> std::ops::Deref for Prediction<'_, R> {
    type Target = R;

    fn deref(&self) -> &R {
        self.round
    }
}

impl<R: Simulation> Drop for Prediction<'_, R> {
    fn drop(&mut self) {
        self.round.roll_back();
    }
}

/// A round's record of whether it is being predicted, and of what to go back to.
///
/// `State` is the part of the round that is cheap to copy. `Checkpoint` marks a position in whatever
/// is too large to copy, which the round rewinds by itself.
#[derive(Clone, Debug)]
pub struct Rollback<State, Checkpoint = ()> {
    saved: Option<ConfirmedRound<State, Checkpoint>>,
}

#[derive(Clone, Debug)]
struct ConfirmedRound<State, Checkpoint> {
    /// The worms of the player who predicts.
    own: Vec<WormId>,
    state: State,
    event_count: usize,
    checkpoint: Checkpoint,
}

impl<State, Checkpoint> Default for Rollback<State, Checkpoint> {
    fn default() -> Self {
        Rollback { saved: None }
    }
}

impl<State: Clone, Checkpoint> Rollback<State, Checkpoint> {
    /// Saves the confirmed round, and so begins a prediction.
    pub fn save<Event>(&mut self, own: &[WormId], state: &State, events: &[Event], checkpoint: Checkpoint) {
        self.saved =
            Some(ConfirmedRound { own: own.to_vec(), state: state.clone(), event_count: events.len(), checkpoint });
    }

    /// Ends the prediction, if there is one: puts `state` and `events` back, and returns the checkpoint.
    pub fn restore<Event>(&mut self, state: &mut State, events: &mut Vec<Event>) -> Option<Checkpoint> {
        let saved = self.saved.take()?;
        *state = saved.state;
        events.truncate(saved.event_count);
        Some(saved.checkpoint)
    }

    pub fn is_predicting(&self) -> bool {
        self.saved.is_some()
    }

    /// Whether the keys of `worm` are known. During a prediction only those of the player's own worms are.
    pub fn knows_keys_of(&self, worm: WormId) -> bool {
        self.saved.as_ref().is_none_or(|saved| saved.own.contains(&worm))
    }

    /// The state that the prediction began from, or `current` if there is no prediction.
    pub fn confirmed_state<'a>(&'a self, current: &'a State) -> &'a State {
        self.saved.as_ref().map_or(current, |saved| &saved.state)
    }

    /// The end of `events` that is only predicted.
    pub fn predicted_events<'a, Event>(&self, events: &'a [Event]) -> &'a [Event] {
        self.saved.as_ref().map_or(&[], |saved| &events[saved.event_count..])
    }

    pub fn checkpoint(&self) -> Option<&Checkpoint> {
        self.saved.as_ref().map(|saved| &saved.checkpoint)
    }
}
