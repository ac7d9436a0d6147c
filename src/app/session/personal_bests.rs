//! Stores personal bests as they are set, and remembers the one that the present round is out to beat.

use crate::engine::TrainingResult;
use crate::engine::units::TICKS_PER_SECOND;
use crate::net::client::RoundStatus;
use crate::net::protocol::RoundHeader;
use crate::storage::Records;
use std::sync::Arc;

/// Follows the rounds that a player at this computer plays with no opponent.
#[derive(Default)]
pub struct PersonalBests {
    round: Option<Arc<RoundHeader>>,
    /// The record from before the present or the last round.
    pub best_before_s: Option<f64>,
}

impl PersonalBests {
    pub fn follow(&mut self, round: &RoundStatus, records: &mut Records) {
        let Some(result) = round.own_training else { return };
        let rules = &round.header.setup.rules;
        if self.round.as_ref().is_none_or(|known| !known.is_of_same_round(&round.header)) {
            self.round = Some(round.header.clone());
            self.best_before_s = match result {
                TrainingResult::Survived(_) => records.training_best_s(rules),
                TrainingResult::Raced { .. } => round.map.as_ref().and_then(|map| records.best_lap_s(map, rules)),
            };
        }
        match (result, &round.map) {
            (TrainingResult::Survived(ticks), _) if round.is_over => {
                records.add_training(rules, f64::from(ticks) / f64::from(TICKS_PER_SECOND));
            }
            (TrainingResult::Raced { best_lap: Some(lap), .. }, Some(map)) => {
                records.add_lap(map, rules, lap.seconds())
            }
            _ => {}
        }
    }
}
