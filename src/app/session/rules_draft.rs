//! The gamemaster's rules between a change in the window and the room's answer.

use crate::engine::rules::Rules;
use std::time::{Duration, Instant};

/// While a slider is dragged, the rules are sent only this often. More would break the server's rate limit.
const SEND_EVERY: Duration = Duration::from_millis(80);

/// The rules as they were last set in this window.
#[derive(Default)]
pub struct RulesDraft {
    rules: Option<Rules>,
    unsent_since: Option<Instant>,
}

impl RulesDraft {
    pub fn rules(&self) -> Option<Rules> {
        self.rules
    }

    pub fn set(&mut self, rules: Rules, now: Instant) {
        self.rules = Some(rules);
        self.unsent_since.get_or_insert(now);
    }

    /// The rules, if they have changed and it is time to send them.
    pub fn take_unsent(&mut self, now: Instant, is_slider_dragged: bool) -> Option<Rules> {
        self.unsent_since.take_if(|since| !is_slider_dragged || now - *since > SEND_EVERY)?;
        self.rules
    }
}
