//! Appends a game's records to its replay file.

use super::events::EventSender;
use super::folder::ReplayFolder;
use crate::engine::Mode;
use crate::engine::rules::Rules;
use crate::map::MapId;
use crate::replay::format::{MAPS_MAX, Metadata, PLAIN_BYTES_MAX, ROUNDS_MAX, Record, RecordedRound};
use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

#[derive(Default)]
enum FileState {
    /// The file is created with the first write, so that a game with nothing to see leaves none.
    #[default]
    NotCreated,
    Open {
        file: File,
        /// The folder to name if a write fails.
        folder: PathBuf,
    },
    /// Recording is switched off, or has failed. The rest of the game is not written.
    Disabled,
}

impl FileState {
    fn create(folder: Option<&ReplayFolder>, mode: Mode, events: &mut EventSender) -> FileState {
        let Some(replays) = folder else { return FileState::Disabled };
        let folder = replays.folder.clone();
        match replays.create_recording(mode) {
            Ok(file) => FileState::Open { file, folder },
            Err(error) => {
                events.report_failure(folder, error);
                FileState::Disabled
            }
        }
    }
}

/// One replay file, and an account of what it holds so far.
#[derive(Default)]
pub struct ReplayWriter {
    state: FileState,
    last_rules: Option<Rules>,
    maps: BTreeSet<MapId>,
    finished_rounds: usize,
    plain_bytes: usize,
}

impl ReplayWriter {
    pub fn is_open(&self) -> bool {
        matches!(self.state, FileState::Open { .. })
    }

    /// Whether another round could take the file past the limits of a reader.
    pub fn is_full(&self) -> bool {
        self.plain_bytes > PLAIN_BYTES_MAX / 2 || self.maps.len() == MAPS_MAX || self.finished_rounds == ROUNDS_MAX
    }

    /// The rules of the last round in the file.
    pub fn last_rules(&self) -> Option<Rules> {
        self.last_rules
    }

    /// Writes some records of `round` through to the disk, after the round's map if the file lacks that. The
    /// first call creates the file in `folder`.
    pub fn write(
        &mut self,
        round: &RecordedRound,
        records: &[Record],
        folder: Option<&ReplayFolder>,
        events: &mut EventSender,
    ) {
        if matches!(self.state, FileState::NotCreated) {
            self.state = FileState::create(folder, round.mode(), events);
        }
        let FileState::Open { file, folder } = &mut self.state else { return };

        let mut bytes = Vec::new();
        if let Some(map) = &round.map
            && self.maps.insert(map.info.id)
        {
            Record::Map { id: map.info.id, packed: map.packed().clone() }.encode(&mut bytes);
        }
        for record in records {
            self.plain_bytes += record.encode(&mut bytes);
            if matches!(record, Record::Metadata(Metadata::RoundEnd(_))) {
                self.finished_rounds += 1;
            }
        }
        self.last_rules = Some(round.header.setup.rules);

        if let Err(error) = file.write_all(&bytes).and_then(|()| file.sync_data()) {
            events.report_failure(folder.clone(), error);
            self.state = FileState::Disabled;
        }
    }
}
