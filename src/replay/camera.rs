//! Films one round. It plays the round again from the keys, on the recorder's thread, so that
//! filming costs the game nothing.

use super::file::{Cast, Ending, Line, Player, Record};
use super::reel::RecordedRound;
use super::strip::Strip;
use crate::engine::film::{Recordable, eighths};
use crate::engine::rules::Rules;
use crate::engine::units::{TICKS_PER_SECOND, Tick};
use crate::engine::{Outcome, Round, Simulation};
use crate::map::Map;
use crate::net::protocol::{MemberId, RoundHeader, Ticks};
use std::sync::Arc;

/// This much of the end is lost if the power goes.
const STRIP: Tick = 3 * TICKS_PER_SECOND;

pub struct Camera {
    pub header: Arc<RoundHeader>,
    pub round: Round,
    pub reel: RecordedRound,
    strip: Strip,
    viewer: Option<MemberId>,
    /// What has yet to be written.
    pub records: Vec<Record>,
}

fn cast(header: &RoundHeader, map: Option<&Map>, viewer: Option<MemberId>, rules: Option<Rules>) -> Cast {
    let players = header.entrants.iter().zip(&header.setup.sides).map(|(entrant, side)| Player {
        number: entrant.player.0,
        name: entrant.profile.name.clone(),
        colour: entrant.profile.colour.0,
        side: side.0,
        score_before: entrant.score_before,
        is_own: viewer.is_some() && entrant.driver.member() == viewer,
    });
    Cast {
        number: header.number,
        goal: header.goal,
        rules,
        map: map.map(|map| map.info.id),
        tiles: map.and_then(|map| map.layout().arena()).map(ToString::to_string),
        players: players.collect(),
    }
}

impl Camera {
    /// `known` are the rules that the file has already.
    pub fn new(
        header: Arc<RoundHeader>,
        map: Option<Arc<Map>>,
        viewer: Option<MemberId>,
        known: Option<Rules>,
    ) -> Option<Camera> {
        let (round, rules) = (header.round(map.as_deref()).ok()?, header.setup.rules);
        let cast = cast(&header, map.as_deref(), viewer, Some(rules).filter(|&rules| Some(rules) != known));
        let (reel, mut strip) = (RecordedRound::new(&cast, rules, map).ok()?, Strip::default());
        strip.add(round.still(), std::iter::empty());
        Some(Camera { header, round, reel, strip, viewer, records: vec![Record::Line(Line::Cast(cast))] })
    }

    pub fn has_viewer(&self) -> bool {
        self.viewer.is_some()
    }

    /// The same round, from a snapshot or with drop-ins. A snapshot's ticks start again from the first.
    pub fn update(&mut self, header: Arc<RoundHeader>, is_snapshot: bool) {
        if let Some(fresh) = is_snapshot.then(|| header.round(self.reel.map.as_deref()).ok()).flatten() {
            self.round = fresh;
        } else {
            header.setup.sides.iter().skip(self.header.entrants.len()).for_each(|&side| self.round.admit(side));
        }
        if header.entrants.len() > self.reel.worms() {
            self.cut();
            let cast = cast(&header, self.reel.map.as_deref(), self.viewer, None);
            self.records.extend(self.reel.recast(&cast).ok().map(|()| Record::Line(Line::Cast(cast))));
        }
        self.header = header;
    }

    /// `watch` sees the round after each tick that is new.
    pub fn play(&mut self, ticks: &Ticks, mut watch: impl FnMut(&Round)) {
        for changes in ticks.each_from(self.round.tick()) {
            let known = self.round.event_count();
            if self.round.outcome().is_some() || self.round.tick() >= Round::TICKS_MAX {
                break;
            }
            self.round.step(&changes);
            if self.round.tick() < self.reel.stills + self.strip.ticks() {
                continue;
            }
            self.strip.add(self.round.still(), (known..self.round.event_count()).map(|event| self.round.note(event)));
            watch(&self.round);
            let has_just_ended = self.round.outcome().is_some();
            if self.strip.ticks() >= STRIP
                || has_just_ended
                || (self.reel.ending.is_none() && self.round.highlight().is_some())
            {
                self.cut();
                self.note_ending(has_just_ended);
            }
        }
    }

    /// A race is decided some seconds before it ends, and its highlight is wanted from then on.
    fn note_ending(&mut self, has_ended: bool) {
        let highlight = self
            .round
            .highlight()
            .map(|moment| (moment.tick, moment.worm.0, eighths(moment.at.x), eighths(moment.at.y)));
        let winner = if let Some(Outcome::Won(side)) = self.round.outcome() { Some(side.0) } else { None };
        self.reel.ending = (has_ended || highlight.is_some()).then_some(Ending { winner, highlight });
        self.records.extend(self.reel.ending.filter(|_| has_ended).map(|ending| Record::Line(Line::Ending(ending))));
    }

    pub fn cut(&mut self) {
        if self.strip.ticks() > 0 {
            // A crash is looked at closely, and a worm on a map is much larger.
            let tolerance = if self.header.map.is_some() { 7 } else { 1 };
            self.records.push(Record::Strip(self.strip.cut(&mut self.reel, tolerance)));
        }
    }
}
