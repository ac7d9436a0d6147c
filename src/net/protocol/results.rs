//! How a game ended.

use super::{Driver, Profile};
use crate::engine::{Side, TrainingResult};
use crate::net::colour::Colour;
use serde::{Deserialize, Serialize};

/// The outcome of a game or of training.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Results {
    Game(GameResult),
    Training { by: Driver, solo: TrainingResult },
}

/// The outcome of a game. The room decides it, and the window and the replay both show that decision.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameResult {
    /// The standings have the best first, and the players of a team together.
    pub standings: Vec<Standing>,
    pub rounds: u32,
    /// Whether the winner's opponents have all left.
    pub is_forfeit: bool,
}

impl GameResult {
    /// The winner, or the first player of the winning team.
    pub fn winner(&self) -> Option<&Standing> {
        self.standings.iter().find(|standing| standing.won)
    }
}

/// One player's row in the final table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    pub profile: Profile,
    pub team: Option<Side>,
    /// The player's total before the first round and after each. A long game gives only some.
    pub scores: Vec<u32>,
    /// The place of the player's side, counted from 1. Sides that are level share one.
    pub place: u32,
    pub won: bool,
    /// Whether the player left, was kicked out or was lost before the game was decided.
    pub has_left: bool,
}

impl Standing {
    pub fn total(&self) -> u32 {
        self.scores.last().copied().unwrap_or(0)
    }

    /// The name of the player's team, or without teams their own.
    pub fn side_name(&self) -> String {
        match self.team {
            Some(team) => format!("Team {}", Colour::team_name(team)),
            None => self.profile.name.to_string(),
        }
    }
}
