//! A whole replay, read from its file.

use super::file::{Fault, Label, Line, Reader, Record};
use super::reel::RecordedRound;
use super::strip;
use super::summary::RecordedResult;
use crate::map::{Map, MapId};

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::Arc;

const BYTES_MAX: u64 = 1 << 30;
pub(super) const MAPS_MAX: usize = 32;
/// More rounds than any target score takes.
pub(super) const ROUNDS_MAX: usize = 4000;

pub struct Game {
    /// Seconds since 1970.
    pub recorded_at: i64,
    /// At least one.
    pub reels: Vec<Arc<RecordedRound>>,
    /// False if it was ended early, or left, or cut short.
    pub is_complete: bool,
    pub(super) result: Option<RecordedResult>,
}

pub(super) fn open(path: &Path) -> Result<Reader<BufReader<File>>, Fault> {
    let file = File::open(path)?;
    if file.metadata()?.len() > BYTES_MAX { Err(Fault::TooLarge) } else { Reader::new(BufReader::new(file)) }
}

fn label(reader: &mut Reader<impl BufRead>) -> Result<Label, Fault> {
    if let Record::Line(Line::Label(label)) = reader.next()?.ok_or(Fault::Empty)? {
        Ok(label)
    } else {
        Err(Fault::NoReplay)
    }
}

impl Game {
    pub fn load(path: &Path) -> Result<Game, Fault> {
        Game::read(open(path)?)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Game, Fault> {
        Game::read(Reader::new(bytes)?)
    }

    fn read(mut reader: Reader<impl BufRead>) -> Result<Game, Fault> {
        let (recorded_at, mut is_complete) = (label(&mut reader)?.recorded_at, false);
        let (mut reels, mut maps) =
            (Vec::<RecordedRound>::new(), BTreeMap::<MapId, (bytes::Bytes, Option<Arc<Map>>)>::new());
        let mut result = None;
        while let Some(record) = reader.next()? {
            match (record, reels.last_mut()) {
                (Record::Map(id, packed), _) if !maps.contains_key(&id) => _ = maps.insert(id, (packed, None)),
                (Record::Line(Line::Cast(cast)), Some(reel)) if cast.number == reel.header.number => {
                    reel.recast(&cast)?
                }
                (Record::Line(Line::Cast(cast)), last) => {
                    let rules = cast.rules.or(last.map(|reel| reel.header.setup.rules)).ok_or(Fault::Damaged)?;
                    let map = cast.map.map(|id| -> Result<Arc<Map>, Fault> {
                        let (packed, unpacked) = maps.get_mut(&id).ok_or(Fault::Damaged)?;
                        let map =
                            unpacked.insert(unpacked.clone().map_or_else(|| Map::unpack(id, packed.clone()), Ok)?);
                        Ok(cast.tiles.as_deref().map_or(Ok(map.clone()), |tiles| map.with_tiles(tiles))?)
                    });
                    let map = map.transpose()?;
                    if map.as_ref().map(|map| map.info.mode) != rules.mode.about().map_noun.map(|_| rules.mode) {
                        return Err(Fault::Damaged);
                    }
                    reels.push(RecordedRound::new(&cast, rules, map)?);
                }
                (Record::Strip(numbers), Some(reel)) => strip::read(reel, &numbers)?,
                (Record::Line(Line::Ending(ending)), Some(reel)) => reel.ending = Some(ending),
                (Record::Line(Line::Result(recorded)), _) => result = Some(recorded),
                (Record::Line(Line::Over), _) => is_complete = true,
                _ => return Err(Fault::Damaged),
            }
            if maps.len() > MAPS_MAX || reels.len() > ROUNDS_MAX {
                return Err(Fault::TooLarge);
            }
        }
        let reels: Vec<Arc<RecordedRound>> = reels.into_iter().filter(|reel| reel.ticks() > 0).map(Arc::new).collect();
        if reels.is_empty() { Err(Fault::Empty) } else { Ok(Game { recorded_at, reels, is_complete, result }) }
    }

    pub fn last(&self) -> &Arc<RecordedRound> {
        &self.reels[self.reels.len() - 1]
    }
}
