//! Personal bests: keeping them as they are set, and knowing the one to beat.

use crate::engine::TrainingResult;
use crate::engine::units::TICKS_PER_SECOND;
use crate::map::Map;
use crate::net::client::RoundStatus;
use crate::net::protocol::RoundHeader;
use crate::storage::Settings;
use std::sync::Arc;

/// Our own round with no opponent, so far.
pub struct Attempt {
    header: Arc<RoundHeader>,
    map: Option<Arc<Map>>,
    solo: TrainingResult,
    is_over: bool,
}

impl Attempt {
    pub fn of(round: RoundStatus) -> Option<Attempt> {
        Some(Attempt { solo: round.own_training?, header: round.header, map: round.map, is_over: round.is_over })
    }
}

#[derive(Default)]
pub struct Records {
    round: Option<Arc<RoundHeader>>,
    /// Before the current or last round.
    pub best_before_s: Option<f64>,
}

impl Records {
    pub fn follow(&mut self, Attempt { header, map, solo, is_over }: Attempt, settings: &mut Settings) {
        let (rules, is_new) = (
            &header.setup.rules,
            self.round.replace(header.clone()).is_none_or(|last| !last.is_of_same_round(&header)),
        );
        let best_s = match (solo, &map) {
            (TrainingResult::Survived(ticks), _) => {
                let best_s = settings.training_best_s(rules);
                is_over.then(|| settings.record_training(rules, f64::from(ticks) / f64::from(TICKS_PER_SECOND)));
                best_s
            }
            (TrainingResult::Raced { best_lap, .. }, Some(map)) => {
                let best_s = settings.best_lap_s(map, rules);
                best_lap.inspect(|lap| settings.record_lap(map, rules, lap.seconds()));
                best_s
            }
            (TrainingResult::Raced { .. }, None) => None,
        };
        if is_new {
            self.best_before_s = best_s;
        }
    }
}
