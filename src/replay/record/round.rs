//! Records one round. The round is simulated again from the players' keys, on the recorder's thread, so that
//! recording costs the game nothing.

use crate::engine::recording::{Recordable, eighths};
use crate::engine::rules::Rules;
use crate::engine::units::{TICKS_PER_SECOND, Tick};
use crate::engine::{Outcome, Round, Simulation};
use crate::map::Map;
use crate::net::protocol::{MemberId, Results, RoundHeader, Ticks};
use crate::replay::format::{Chunk, Metadata, Record, RecordedPlayer, RecordedRound, RoundEnd, RoundInfo};
use std::sync::Arc;

/// The length of a full chunk. This much of a recording's end is lost in a power cut.
const CHUNK_TICKS: Tick = 3 * TICKS_PER_SECOND;

/// Turns a round's key changes into a [`RecordedRound`], and into the records that store it.
pub struct RoundRecorder {
    live_header: Arc<RoundHeader>,
    simulation: Round,
    recorded: RecordedRound,
    /// The ticks that have been simulated and are not in `recorded` yet.
    chunk: Chunk,
    /// The member at this computer. A server has none.
    viewer: Option<MemberId>,
    /// The records that have not been taken for writing yet.
    records: Vec<Record>,
}

impl RoundRecorder {
    /// Returns `None` if the round cannot be played. `rules_in_file` are the rules that were last written,
    /// which need not be stored again.
    pub fn new(
        live_header: Arc<RoundHeader>,
        map: Option<Arc<Map>>,
        viewer: Option<MemberId>,
        rules_in_file: Option<Rules>,
    ) -> Option<RoundRecorder> {
        let simulation = live_header.round(map.as_deref()).ok()?;
        let rules = live_header.setup.rules;
        let changed_rules = (rules_in_file != Some(rules)).then_some(rules);
        let info = round_info(&live_header, map.as_deref(), viewer, changed_rules);
        let recorded = RecordedRound::new(&info, rules, map).ok()?;
        let mut chunk = Chunk::default();
        chunk.add_tick(simulation.sample(), std::iter::empty());
        let records = vec![Record::Metadata(Metadata::RoundInfo(info))];
        Some(RoundRecorder { live_header, simulation, recorded, chunk, viewer, records })
    }

    /// The header that the room sent, as opposed to the one that [`RecordedRound`] makes up.
    pub fn live_header(&self) -> &Arc<RoundHeader> {
        &self.live_header
    }

    pub fn simulation(&self) -> &Round {
        &self.simulation
    }

    /// The round up to the end of its last finished chunk.
    pub fn recorded(&self) -> &RecordedRound {
        &self.recorded
    }

    pub fn has_viewer(&self) -> bool {
        self.viewer.is_some()
    }

    /// Whether the records that wait to be taken end the game.
    pub fn is_game_over(&self) -> bool {
        self.records.contains(&Record::Metadata(Metadata::GameOver))
    }

    pub fn take_records(&mut self) -> Vec<Record> {
        std::mem::take(&mut self.records)
    }

    /// Takes a newer header of the same round, which comes with a snapshot or when players drop in. A
    /// snapshot's ticks start again from the first.
    pub fn update_header(&mut self, header: Arc<RoundHeader>, is_snapshot: bool) {
        if is_snapshot && let Ok(restarted) = header.round(self.recorded.map.as_deref()) {
            self.simulation = restarted;
        } else {
            for &side in header.setup.sides.iter().skip(self.live_header.entrants.len()) {
                self.simulation.admit(side);
            }
        }
        if header.entrants.len() > self.recorded.worm_count() {
            self.finish_chunk();
            let info = round_info(&header, self.recorded.map.as_deref(), self.viewer, None);
            if self.recorded.set_players(&info).is_ok() {
                self.records.push(Record::Metadata(Metadata::RoundInfo(info)));
            }
        }
        self.live_header = header;
    }

    /// Simulates and records `ticks`. Calls `on_new_tick` after each tick that had not been recorded before.
    pub fn record_ticks(&mut self, ticks: &Ticks, mut on_new_tick: impl FnMut(&Round)) {
        for changes in ticks.each_from(self.simulation.tick()) {
            if self.simulation.outcome().is_some() || self.simulation.tick() >= Round::TICKS_MAX {
                break;
            }
            let events_before = self.simulation.event_count();
            self.simulation.step(&changes);
            let is_recorded_already = self.simulation.tick() < self.recorded.sample_count + self.chunk.ticks();
            if is_recorded_already {
                continue;
            }
            let events =
                (events_before..self.simulation.event_count()).map(|index| self.simulation.recorded_event(index));
            self.chunk.add_tick(self.simulation.sample(), events);
            on_new_tick(&self.simulation);

            let has_ended = self.simulation.outcome().is_some();
            let is_newly_decided = self.recorded.end.is_none() && self.simulation.highlight().is_some();
            if self.chunk.ticks() >= CHUNK_TICKS || has_ended || is_newly_decided {
                self.finish_chunk();
                self.record_end();
            }
        }
    }

    /// Records the last ticks. `results` are given if the game was played to its end.
    pub fn finish(&mut self, results: Option<&Results>) {
        self.finish_chunk();
        if let Some(Results::Game(result)) = results {
            self.records.push(Record::Metadata(Metadata::Result(result.into())));
        }
        if results.is_some() {
            self.records.push(Record::Metadata(Metadata::GameOver));
        }
    }

    /// Records how the round ended, as far as that is known. A race is decided some seconds before it ends.
    /// The instant replay needs its highlight from then on, but the file gets only the final state.
    fn record_end(&mut self) {
        let outcome = self.simulation.outcome();
        let winner = match outcome {
            Some(Outcome::Won(side)) => Some(side.0),
            _ => None,
        };
        let highlight = self
            .simulation
            .highlight()
            .map(|highlight| (highlight.tick, highlight.worm.0, eighths(highlight.at.x), eighths(highlight.at.y)));
        let end = RoundEnd { winner, highlight };
        self.recorded.end = (outcome.is_some() || highlight.is_some()).then_some(end);
        if outcome.is_some() {
            self.records.push(Record::Metadata(Metadata::RoundEnd(end)));
        }
    }

    fn finish_chunk(&mut self) {
        if self.chunk.ticks() > 0 {
            self.records.push(Record::Chunk(self.chunk.encode(&mut self.recorded)));
        }
    }
}

fn round_info(header: &RoundHeader, map: Option<&Map>, viewer: Option<MemberId>, rules: Option<Rules>) -> RoundInfo {
    let players = header.entrants.iter().zip(&header.setup.sides).map(|(entrant, side)| RecordedPlayer {
        number: entrant.player.0,
        name: entrant.profile.name.clone(),
        colour: entrant.profile.colour.0,
        side: side.0,
        score_before: entrant.score_before,
        is_own: viewer.is_some() && entrant.driver.member() == viewer,
    });
    RoundInfo {
        number: header.number,
        goal: header.goal,
        rules,
        map: map.map(|map| map.info.id),
        tiles: map.and_then(|map| map.layout().arena()).map(ToString::to_string),
        players: players.collect(),
    }
}
