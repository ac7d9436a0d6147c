//! What a replay says of its whole game: who played, and who won.

use super::Replay;
use crate::engine::{Goal, Mode, Outcome, Side, WormId};
use crate::replay::format::{FinalScore, RecordedResult, RecordedRound};
use std::cmp::Reverse;

/// The facts about a replay that a list of replays, or `replay --json`, shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// Seconds since 1970.
    pub recorded_at: i64,
    pub mode: Mode,
    pub result: RecordedResult,
    pub is_complete: bool,
    /// How many rounds the replay has.
    pub rounds: usize,
    /// The length of all rounds together.
    pub ticks: u64,
}

impl Replay {
    pub fn summary(&self) -> Summary {
        Summary {
            recorded_at: self.recorded_at,
            mode: self.last_round().mode(),
            result: self.result.clone().unwrap_or_else(|| self.result_from_rounds()),
            is_complete: self.is_complete,
            rounds: self.rounds.len(),
            ticks: self.rounds.iter().map(|round| u64::from(round.ticks())).sum(),
        }
    }

    /// Reads the scores off the rounds, for a file that holds no result: training, a game that was
    /// not finished, or any game in format 1.
    fn result_from_rounds(&self) -> RecordedResult {
        let last = self.last_round();
        let ending = if self.is_complete { format_1_ending(last) } else { Format1Ending::NoWinner };

        let mut players: Vec<FinalScore> = Vec::new();
        for round in &self.rounds {
            for player in &mut players {
                player.has_left = true;
            }
            for (worm, entrant) in round.header.worms() {
                let name = &entrant.profile.name;
                let has_forfeited = matches!(ending, Format1Ending::Forfeit(side) if side != side_of(round, worm));
                players.retain(|player| player.name != *name);
                players.push(FinalScore {
                    name: name.clone(),
                    score: round.score(worm),
                    has_left: has_forfeited || has_dropped_out(round, worm),
                });
            }
        }
        players.sort_by_key(|player| (player.has_left, Reverse(player.score)));

        let winner = match ending {
            Format1Ending::Won(side) | Format1Ending::Forfeit(side) => last.header.name_of(side).parse().ok(),
            Format1Ending::NoWinner => None,
        };
        RecordedResult { players, winner, is_forfeit: matches!(ending, Format1Ending::Forfeit(_)) }
    }
}

/// How a finished game ended, as far as a file of format 1 shows it.
#[derive(Clone, Copy)]
enum Format1Ending {
    Won(Side),
    Forfeit(Side),
    NoWinner,
}

fn format_1_ending(last: &RecordedRound) -> Format1Ending {
    let worms = || WormId::first(last.worm_count());
    if last.header.setup.is_training() {
        return Format1Ending::NoWinner;
    }
    let best = worms().map(|worm| last.score(worm)).max().unwrap_or(0);
    let leader = only_side(last, worms().filter(|&worm| last.score(worm) == best));
    let is_goal_reached = match last.header.goal {
        Goal::Points(target) => leader.is_some() && best >= target,
        Goal::Rounds(rounds) => last.header.number >= rounds,
        // The only round is the game, and it was decided among those who were still there.
        Goal::Kills(_) => {
            let Some(Outcome::Won(side)) = last.outcome() else { return Format1Ending::NoWinner };
            let stayed = only_side(last, worms().filter(|&worm| !has_dropped_out(last, worm)));
            return if stayed.is_some() { Format1Ending::Forfeit(side) } else { Format1Ending::Won(side) };
        }
    };
    if is_goal_reached {
        return leader.map_or(Format1Ending::NoWinner, Format1Ending::Won);
    }
    // Only one side was left. The file does not say which, but whoever recorded the end had stayed.
    only_side(last, last.own_worms.iter().copied()).map_or(Format1Ending::NoWinner, Format1Ending::Forfeit)
}

/// The side that all of `worms` are on, if there is one.
fn only_side(round: &RecordedRound, mut worms: impl Iterator<Item = WormId>) -> Option<Side> {
    let side = side_of(round, worms.next()?);
    worms.all(|worm| side_of(round, worm) == side).then_some(side)
}

fn side_of(round: &RecordedRound, worm: WormId) -> Side {
    round.header.setup.sides[worm.index()]
}

/// Whether the worm's player had left by the end of a game of one long round. A worm in such a game comes
/// back after each death, so it is out only if its player has gone.
fn has_dropped_out(round: &RecordedRound, worm: WormId) -> bool {
    round.mode().info().is_one_long_round && !round.as_source().worm_state(worm, round.ticks()).alive
}
