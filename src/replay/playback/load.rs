//! Reads a whole replay from its file.

use crate::map::{Map, MapId};
use crate::replay::format::{
    MAPS_MAX, Metadata, ROUNDS_MAX, Record, RecordReader, RecordedResult, RecordedRound, ReplayError, RoundInfo,
    decode_chunk,
};
use bytes::Bytes;
use std::collections::BTreeMap;
use std::io::BufRead;
use std::path::Path;
use std::sync::Arc;

/// One recorded game.
pub struct Replay {
    /// Seconds since 1970.
    pub recorded_at: i64,
    /// A replay has at least one round.
    pub rounds: Vec<Arc<RecordedRound>>,
    /// False if the game was ended early, the player left it, or the file breaks off.
    pub is_complete: bool,
    pub(super) result: Option<RecordedResult>,
}

impl Replay {
    pub fn load(path: &Path) -> Result<Replay, ReplayError> {
        Replay::read(RecordReader::open(path)?)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Replay, ReplayError> {
        Replay::read(RecordReader::new(bytes)?)
    }

    pub fn last_round(&self) -> &Arc<RecordedRound> {
        &self.rounds[self.rounds.len() - 1]
    }

    fn read(mut reader: RecordReader<impl BufRead>) -> Result<Replay, ReplayError> {
        let first_record = reader.read_record()?.ok_or(ReplayError::Empty)?;
        let Record::Metadata(Metadata::ReplayInfo(info)) = first_record else { return Err(ReplayError::NotAReplay) };
        let mut builder = ReplayBuilder::default();
        while let Some(record) = reader.read_record()? {
            builder.add_record(record)?;
        }
        let ReplayBuilder { rounds, result, is_complete, .. } = builder;
        let rounds: Vec<_> = rounds.into_iter().filter(|round| round.ticks() > 0).map(Arc::new).collect();
        if rounds.is_empty() {
            return Err(ReplayError::Empty);
        }
        Ok(Replay { recorded_at: info.recorded_at, rounds, is_complete, result })
    }
}

/// A map in the file. It is unpacked when a round first uses it.
enum StoredMap {
    Packed(Bytes),
    Unpacked(Arc<Map>),
}

/// What the records have given so far.
#[derive(Default)]
struct ReplayBuilder {
    maps: BTreeMap<MapId, StoredMap>,
    rounds: Vec<RecordedRound>,
    result: Option<RecordedResult>,
    is_complete: bool,
}

impl ReplayBuilder {
    fn add_record(&mut self, record: Record) -> Result<(), ReplayError> {
        match record {
            Record::Map { id, packed } => {
                if self.maps.insert(id, StoredMap::Packed(packed)).is_some() {
                    return Err(ReplayError::Damaged);
                }
            }
            Record::Chunk(numbers) => decode_chunk(self.current_round()?, &numbers)?,
            Record::Metadata(Metadata::RoundInfo(info)) => match self.rounds.last_mut() {
                Some(round) if round.header.number == info.number => round.set_players(&info)?,
                _ => self.begin_round(&info)?,
            },
            Record::Metadata(Metadata::RoundEnd(end)) => self.current_round()?.end = Some(end),
            Record::Metadata(Metadata::Result(result)) => self.result = Some(result),
            Record::Metadata(Metadata::GameOver) => self.is_complete = true,
            Record::Metadata(Metadata::ReplayInfo(_) | Metadata::GhostInfo { .. }) => return Err(ReplayError::Damaged),
        }
        if self.maps.len() > MAPS_MAX || self.rounds.len() > ROUNDS_MAX {
            return Err(ReplayError::TooLarge);
        }
        Ok(())
    }

    fn current_round(&mut self) -> Result<&mut RecordedRound, ReplayError> {
        self.rounds.last_mut().ok_or(ReplayError::Damaged)
    }

    fn begin_round(&mut self, info: &RoundInfo) -> Result<(), ReplayError> {
        let previous_rules = self.rounds.last().map(|round| round.header.setup.rules);
        let rules = info.rules.or(previous_rules).ok_or(ReplayError::Damaged)?;
        let map = self.map_for_round(info)?;
        let needs_map = rules.mode.info().map_kind.is_some();
        let suits_mode = match &map {
            Some(map) => map.info.mode == rules.mode,
            None => !needs_map,
        };
        if !suits_mode {
            return Err(ReplayError::Damaged);
        }
        self.rounds.push(RecordedRound::new(info, rules, map)?);
        Ok(())
    }

    fn map_for_round(&mut self, info: &RoundInfo) -> Result<Option<Arc<Map>>, ReplayError> {
        let Some(id) = info.map else { return Ok(None) };
        let stored = self.maps.get_mut(&id).ok_or(ReplayError::Damaged)?;
        let map = match stored {
            StoredMap::Packed(packed) => Map::unpack(id, packed.clone())?,
            StoredMap::Unpacked(map) => map.clone(),
        };
        *stored = StoredMap::Unpacked(map.clone());
        match &info.tiles {
            Some(tiles) => Ok(Some(map.with_tiles(tiles)?)),
            None => Ok(Some(map)),
        }
    }
}
