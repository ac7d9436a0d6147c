//! The scores of a game, and the one place where its winner is decided.

use crate::engine::Side;
use crate::net::protocol::{GameResult, Profile, Standing};
use std::cmp::Reverse;

/// This many scores are enough for a chart. Beyond it, every other score is dropped.
const SCORES_KEPT_MAX: usize = 128;

/// One player's total before the first round, and after each.
#[derive(Clone, Debug)]
pub struct ScoreHistory(Vec<u32>);

impl ScoreHistory {
    pub fn zeros(length: usize) -> ScoreHistory {
        ScoreHistory(vec![0; length])
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn total(&self) -> u32 {
        self.0.last().copied().unwrap_or(0)
    }

    pub fn push(&mut self, total: u32) {
        if self.0.len() >= SCORES_KEPT_MAX {
            self.0 = self.0.iter().copied().step_by(2).collect();
        }
        self.0.push(total);
    }
}

/// Someone who played in a game, whether or not they are still in it.
#[derive(Clone, Debug)]
pub struct Participant {
    pub profile: Profile,
    pub team: Option<Side>,
    pub scores: ScoreHistory,
    pub has_left: bool,
}

/// How a side is ranked. A side that stayed is ahead of every side that left, whatever their scores.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    has_stayed: bool,
    total: u32,
}

impl Participant {
    fn rank(&self) -> Rank {
        Rank { has_stayed: !self.has_left, total: self.scores.total() }
    }
}

/// Ranks the sides. The first wins, unless it shares its place or never had an opponent.
pub fn decide(participants: Vec<Participant>, rounds: u32) -> GameResult {
    let mut sides = group_by_side(participants);
    for side in &mut sides {
        side.sort_by_key(|participant| Reverse(participant.rank()));
    }
    sides.sort_by_key(|side| (Reverse(side[0].rank()), side[0].team));

    let ranks: Vec<Rank> = sides.iter().map(|side| side[0].rank()).collect();
    let has_winner = matches!(ranks[..], [first, second, ..] if first.has_stayed && first > second);
    let is_forfeit = has_winner && !ranks[1].has_stayed;

    let mut standings = Vec::new();
    for (side, rank) in sides.into_iter().zip(&ranks) {
        let place = 1 + ranks.iter().filter(|other| *other > rank).count() as u32;
        for Participant { profile, team, scores, has_left } in side {
            let won = has_winner && place == 1 && !has_left;
            standings.push(Standing { profile, team, scores: scores.0, place, won, has_left });
        }
    }
    GameResult { standings, rounds, is_forfeit }
}

/// Each team is one side, and so is each player without a team.
fn group_by_side(participants: Vec<Participant>) -> Vec<Vec<Participant>> {
    let mut sides: Vec<Vec<Participant>> = Vec::new();
    for participant in participants {
        match sides.iter_mut().find(|side| participant.team.is_some() && side[0].team == participant.team) {
            Some(team) => team.push(participant),
            None => sides.push(vec![participant]),
        }
    }
    sides
}
