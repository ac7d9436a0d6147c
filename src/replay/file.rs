//! A replay file: its signature and format, and then records that each stand on those before. A
//! file that breaks off is good up to its last whole record.

use super::summary::RecordedResult;
use crate::engine::rules::Rules;
use crate::engine::rules::{Kind, Rule};
use crate::engine::units::TICKS_PER_SECOND;
use crate::engine::{Goal, Outcome, Side};
use crate::engine::{Round, Simulation, WORMS_MAX};
use crate::map::{MapId, PACKED_BYTES_MAX};
use crate::net::protocol::codec;
use crate::text::Name;
use bytes::Bytes;
use flate2::Compression;
use flate2::bufread::{ZlibDecoder, ZlibEncoder};
use serde::{Deserialize, Serialize};
use serde::{Deserializer, de};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{self, BufRead, Read};

const SIGNATURE: &[u8; 11] = b"wormreplay\x1a";
/// Format 2 adds [`Line::Result`] to format 1.
pub const REPLAY_FORMAT: u8 = 2;
pub const GHOST_FORMAT: u8 = 1;
/// Several times what three seconds of a full room can come to.
const RECORD_BYTES_MAX: usize = 2 << 20;
/// Of all records but maps, unpacked. That is about five hours of 64 worms.
pub const PLAIN_BYTES_MAX: usize = 96 << 20;

// Released files rely on these.
const _: () =
    assert!(TICKS_PER_SECOND == 60 && Round::TICKS_MAX >= 115_200 && WORMS_MAX >= 64 && Name::CHARS_MAX >= 20);

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("It cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("It is not a replay.")]
    NoReplay,
    #[error("It is from a later version of the game.")]
    Later,
    #[error("It is damaged.")]
    Damaged,
    #[error("It is too large: a replay has at most 1 GiB, 32 maps, and 96 MiB of play when unpacked.")]
    TooLarge,
    #[error("It ends before the first round has begun.")]
    Empty,
    #[error("Its map cannot be used. {0}")]
    Map(#[from] crate::map::Fault),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    /// Seconds since 1970.
    pub recorded_at: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    /// It tells a player from round to round, with the name.
    pub number: u8,
    pub name: Name,
    pub colour: [u8; 3],
    pub side: u8,
    pub score_before: u32,
    /// At the computer that recorded it.
    pub is_own: bool,
}

/// Begins a round, or with the same number, adds players to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cast {
    pub number: u32,
    pub goal: Goal,
    /// Those that are left out are as in the round before.
    #[serde(deserialize_with = "read_rules")]
    pub rules: Option<Rules>,
    pub map: Option<MapId>,
    /// Of an arena, which may have been generated.
    pub tiles: Option<String>,
    pub players: Vec<Player>,
}

/// A rule only adorns a film, so one that today's game would refuse is taken as near as it can be.
fn read_rules<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Rules>, D::Error> {
    let Some(values) = Option::<BTreeMap<String, Value>>::deserialize(deserializer)? else { return Ok(None) };
    let read = |key: &str, value: &Value| Rules::deserialize(json!({ key: value }));
    let mut rules = read("mode", values.get("mode").unwrap_or(&Value::Null)).map_err(de::Error::custom)?;
    for (rule, value) in values.iter().filter_map(|(key, value)| Some((Rule::keyed(key)?, value))) {
        match (read(rule.key, value), rule.kind, value.as_u64()) {
            (Ok(with_it), ..) => rule.set(&mut rules, rule.get(&with_it)),
            (_, Kind::Number { min, max, .. }, Some(number)) => {
                rule.set(&mut rules, number.clamp(min.into(), max.into()) as u32)
            }
            _ => {}
        }
    }
    Ok(Some(rules))
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    pub winner: Option<u8>,
    /// The tick, the worm, and x and y in eighths of a px.
    pub highlight: Option<(u32, u8, i32, i32)>,
}

impl Ending {
    pub fn outcome(self, is_training: bool) -> Outcome {
        self.winner
            .map_or(if is_training { Outcome::TrainingOver } else { Outcome::Draw }, |side| Outcome::Won(Side(side)))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Line {
    Label(Label),
    Cast(Cast),
    Ending(Ending),
    /// Comes before `Over`, except in training.
    Result(RecordedResult),
    /// The game was played to its end.
    Over,
    /// Begins a ghost's file. Its lap began `start_micros` into its first tick.
    Ghost {
        lap_micros: u32,
        start_micros: u32,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    Line(Line),
    Strip(Vec<i32>),
    Map(MapId, Bytes),
}

pub fn start(format: u8) -> Vec<u8> {
    [&SIGNATURE[..], &[format]].concat()
}

fn check_byte(head: &[u8]) -> u8 {
    let mut crc = flate2::Crc::new();
    crc.update(head);
    crc.sum() as u8
}

impl Record {
    /// With how many bytes count towards [`PLAIN_BYTES_MAX`].
    pub fn to_bytes(&self) -> (Vec<u8>, usize) {
        let deflated = |plain: &[u8]| {
            let mut packed = Vec::new();
            ZlibEncoder::new(plain, Compression::best()).read_to_end(&mut packed).expect("it is all in memory");
            (packed, plain.len())
        };
        let (kind, (body, plain_bytes)) = match self {
            Record::Line(line) => (1, deflated(&serde_json::to_vec(line).expect("it is plain data"))),
            Record::Strip(numbers) => (2, deflated(&codec::encode(numbers))),
            Record::Map(id, packed) => (3, ([&id.0[..], packed].concat(), 0)),
        };
        let head = [&[kind], &(body.len() as u32).to_le_bytes()[..]].concat();
        ([&head, &[check_byte(&head)][..], &body].concat(), plain_bytes)
    }
}

pub struct Reader<R> {
    source: R,
    plain_bytes: usize,
}

impl<R: BufRead> Reader<R> {
    pub fn new(mut source: R) -> Result<Reader<R>, Fault> {
        let mut start = Vec::new();
        source.by_ref().take(SIGNATURE.len() as u64 + 1).read_to_end(&mut start)?;
        match start.strip_prefix(SIGNATURE) {
            Some([1..=REPLAY_FORMAT]) => Ok(Reader { source, plain_bytes: 0 }),
            Some([format]) if *format > REPLAY_FORMAT => Err(Fault::Later),
            _ if SIGNATURE.starts_with(&start) => Err(Fault::Empty),
            _ => Err(Fault::NoReplay),
        }
    }

    /// None at the end, or where it breaks off.
    pub fn next(&mut self) -> Result<Option<Record>, Fault> {
        let Some(head) = self.take(6)? else { return Ok(None) };
        let length = u32::from_le_bytes([head[1], head[2], head[3], head[4]]) as usize;
        if check_byte(&head[..5]) != head[5] || !(1..=3).contains(&head[0]) {
            return self.broken(&head);
        }
        if length > if head[0] == 3 { 16 + PACKED_BYTES_MAX } else { RECORD_BYTES_MAX } {
            return Err(Fault::TooLarge);
        }
        let Some(body) = self.take(length)? else { return Ok(None) };
        if let (3, Some((&id, _))) = (head[0], body.split_first_chunk()) {
            return Ok(Some(Record::Map(MapId(id), Bytes::from(body).slice(16..))));
        }
        let mut plain = Vec::new();
        if ZlibDecoder::new(&body[..]).take(RECORD_BYTES_MAX as u64 + 1).read_to_end(&mut plain).is_err() {
            return self.broken(&body);
        }
        // Each record costs some memory, however little it holds.
        self.plain_bytes += plain.len().max(64);
        if plain.len() > RECORD_BYTES_MAX || self.plain_bytes > PLAIN_BYTES_MAX {
            return Err(Fault::TooLarge);
        }
        let record = if head[0] == 1 {
            serde_json::from_slice(&plain).ok().map(Record::Line)
        } else {
            codec::decode(&plain).ok().map(Record::Strip)
        };
        record.map(Some).ok_or(Fault::Damaged)
    }

    fn take(&mut self, length: usize) -> io::Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        self.source.by_ref().take(length as u64).read_to_end(&mut bytes)?;
        Ok((bytes.len() == length).then_some(bytes))
    }

    /// After a power cut, the end of a file can be zeros. Anything else is damage.
    fn broken(&mut self, last: &[u8]) -> Result<Option<Record>, Fault> {
        let is_blank = last.ends_with(&[0]) && self.source.by_ref().bytes().all(|byte| matches!(byte, Ok(0)));
        if is_blank { Ok(None) } else { Err(Fault::Damaged) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_of_another_release_are_read_as_near_as_they_can_be() {
        let read = |rules| {
            read_rules(rules).map(|rules| rules.map(|rules| (rules.mode.about().name, rules.laps, rules.teams)))
        };
        let old = json!({"mode": "circuit", "laps": 21, "teams": 2, "steering_style": "gone", "no_longer": 1});
        assert_eq!(read(old).unwrap(), Some(("Circuit", 20, 2)));
        assert!(read(json!({"mode": "chess"})).is_err());
    }
}
