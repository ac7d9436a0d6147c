//! The records that are stored as JSON. The names of their fields and variants are part of the file format.

use crate::engine::Goal;
use crate::engine::rules::{Kind, Rule, Rules};
use crate::map::MapId;
use crate::net::protocol::GameResult;
use crate::text::Name;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// Everything in a file other than maps and the play itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Metadata {
    /// The first record of a replay.
    #[serde(rename = "Label")]
    ReplayInfo(ReplayInfo),
    /// Begins a round. If it has the number of the current round, it adds players to that round instead.
    #[serde(rename = "Cast")]
    RoundInfo(RoundInfo),
    #[serde(rename = "Ending")]
    RoundEnd(RoundEnd),
    /// Comes just before `GameOver`. Training has no result.
    Result(RecordedResult),
    /// The game was played to its end.
    #[serde(rename = "Over")]
    GameOver,
    /// The first record of a ghost. The lap began `start_micros` into the ghost's first tick.
    #[serde(rename = "Ghost")]
    GhostInfo { lap_micros: u32, start_micros: u32 },
}

/// What is known of a replay when its recording begins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplayInfo {
    /// Seconds since 1970.
    pub recorded_at: i64,
}

/// A round's rules, map and players.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoundInfo {
    pub number: u32,
    pub goal: Goal,
    /// `None` if the rules are those of the round before.
    #[serde(deserialize_with = "deserialize_rules_leniently")]
    pub rules: Option<Rules>,
    pub map: Option<MapId>,
    /// An arena's tiles. They are stored because a later version may generate other tiles from the same seed.
    pub tiles: Option<String>,
    pub players: Vec<RecordedPlayer>,
}

/// The player of one worm in one round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedPlayer {
    /// The number and the name together identify a player from round to round.
    pub number: u8,
    pub name: Name,
    pub colour: [u8; 3],
    pub side: u8,
    pub score_before: u32,
    /// Whether the player sat at the computer that made the recording.
    pub is_own: bool,
}

/// How a round ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoundEnd {
    /// The number of the side that won.
    pub winner: Option<u8>,
    /// The deciding moment, stored as a JSON array: the tick, the worm, and x and y in eighths of a px.
    pub highlight: Option<(u32, u8, i32, i32)>,
}

/// The result of a game, as the room announced it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedResult {
    /// Everyone who played, best first.
    pub players: Vec<FinalScore>,
    /// The name of the player or team that won. A game that was not finished has none.
    pub winner: Option<Name>,
    /// The winner's opponents had all left.
    pub is_forfeit: bool,
}

/// One player's line in a [`RecordedResult`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FinalScore {
    pub name: Name,
    pub score: u32,
    pub has_left: bool,
}

impl From<&GameResult> for RecordedResult {
    fn from(result: &GameResult) -> RecordedResult {
        let players = result.standings.iter().map(|standing| FinalScore {
            name: standing.profile.name.clone(),
            score: standing.total(),
            has_left: standing.has_left,
        });
        RecordedResult {
            players: players.collect(),
            winner: result.winner().and_then(|winner| winner.side_name().parse().ok()),
            is_forfeit: result.is_forfeit,
        }
    }
}

/// Reads rules that another release may have written. Playback never simulates, so the rules only affect how
/// a round looks: a number that is now out of range is clamped, and any other bad rule is ignored. Only the
/// mode must be valid.
fn deserialize_rules_leniently<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Rules>, D::Error> {
    let Some(values) = Option::<BTreeMap<String, Value>>::deserialize(deserializer)? else { return Ok(None) };
    let defaults_with = |key: &str, value: &Value| Rules::deserialize(json!({ key: value }));
    let mode = values.get("mode").unwrap_or(&Value::Null);
    let mut rules = defaults_with("mode", mode).map_err(de::Error::custom)?;
    for (key, value) in &values {
        let Some(rule) = Rule::keyed(key) else { continue };
        if let Ok(parsed) = defaults_with(rule.key, value) {
            rule.set(&mut rules, rule.get(&parsed));
        } else if let Kind::Number { min, max, .. } = rule.kind
            && let Some(number) = value.as_u64()
        {
            rule.set(&mut rules, number.clamp(min.into(), max.into()) as u32);
        }
    }
    Ok(Some(rules))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Mode;

    #[test]
    fn rules_of_another_release_are_read_as_near_as_they_can_be() {
        let stored = json!({"mode": "circuit", "laps": 21, "teams": 2, "steering_style": "gone", "no_longer": 1});
        let rules = deserialize_rules_leniently(stored).unwrap().unwrap();
        assert_eq!((rules.mode, rules.laps, rules.teams), (Mode::Circuit, 20, 2));
        assert!(deserialize_rules_leniently(json!({"mode": "chess"})).is_err());
    }
}
