//! A game: rounds, until its goal is reached.

use super::live::{Draw, LiveRound};
use super::roster::Member;
use super::roster::Roster;
use super::standings::{self, Participant, ScoreHistory};
use crate::engine::rules::Rules;
use crate::engine::units::{TICKS_PER_SECOND, Tick};
use crate::engine::{Goal, Setup, Side, Simulation, WORMS_MAX, WormId};
use crate::map::Map;
use crate::net::colour::Colour;
use crate::net::protocol::*;
use crate::net::time::ServerTime;
use crate::text::Name;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

/// A round waits this long for a player whose map is still on its way.
const MAP_WAIT_MAX: Duration = Duration::from_secs(90);
/// The standings keep this many leavers. Beyond it, the one with the lowest score is forgotten.
const LEAVERS_MAX: usize = 64;
const SCORES_EVERY: Tick = 5 * TICKS_PER_SECOND;

pub enum Step {
    Continues,
    NextRound,
    Over(Results),
}

pub struct Game {
    pub live: LiveRound,
    /// Each player's total before the first round and after each. All are equally long.
    scores: Scores,
    leavers: Vec<Leaver>,
    /// Set as the deciding round ends, so that leaving during the break after it changes nothing.
    results: Option<Results>,
    paused_by: Option<Name>,
    break_ends: Option<ServerTime>,
    /// The rounds take them in turn.
    maps: Vec<Arc<Map>>,
    waits_for_map_until: ServerTime,
}

type Scores = BTreeMap<PlayerId, ScoreHistory>;

struct Leaver {
    participant: Participant,
    /// Their total when they left, with the points of the round that was running.
    total: u32,
}

impl Game {
    pub fn new(
        now: ServerTime,
        rules: &Rules,
        roster: &Roster,
        players: Vec<PlayerId>,
        maps: Vec<Arc<Map>>,
        draw: Draw,
    ) -> Result<Game, Refusal> {
        let scores: Scores = players.into_iter().map(|player| (player, ScoreHistory::zeros(1))).collect();
        match (scores.len(), count_sides(&scores, roster)) {
            (0, _) => Err(Refusal::NobodyReady),
            (2.., 1) => Err(Refusal::OneTeam),
            _ => Ok(Game {
                live: line_up(now, rules, roster, &scores, (1, &maps), draw)?,
                maps,
                waits_for_map_until: now + MAP_WAIT_MAX,
                scores,
                leavers: Vec::new(),
                results: None,
                paused_by: None,
                break_ends: None,
            }),
        }
    }

    pub fn includes(&self, player: PlayerId) -> bool {
        self.scores.contains_key(&player)
    }

    pub fn is_deserted(&self) -> bool {
        self.scores.is_empty()
    }

    pub fn paused_by(&self) -> Option<&Name> {
        self.paused_by.as_ref()
    }

    /// The player's worm goes straight on until it crashes, and they stay in the standings as a leaver.
    pub fn remove(&mut self, player: PlayerId) {
        let Some(scores) = self.scores.remove(&player) else { return };
        self.live.abandon(player);
        let header = self.live.header();
        let Some((worm, entrant)) = header.latest_worms().find(|(_, entrant)| entrant.player == player) else {
            return;
        };
        let participant =
            Participant { profile: entrant.profile.clone(), team: team_of(header, worm), scores, has_left: true };
        let total = entrant.score_before + self.live.round().worm_state(worm).points;
        self.leavers.retain(|earlier| earlier.participant.profile.name != participant.profile.name);
        self.leavers.push(Leaver { participant, total });
        self.leavers.sort_by_key(|leaver| std::cmp::Reverse(leaver.total));
        self.leavers.truncate(LEAVERS_MAX);
    }

    pub fn set_paused(&mut self, now: ServerTime, by: Option<Name>) {
        match (&self.paused_by, &by) {
            (None, Some(_)) => self.live.pause(now),
            (Some(_), None) => self.live.count_down(now),
            _ => return,
        }
        self.paused_by = by;
    }

    pub fn next_wake(&self) -> Option<ServerTime> {
        self.break_ends.or_else(|| self.live.next_tick_due()).filter(|_| self.paused_by.is_none())
    }

    pub fn advance(&mut self, now: ServerTime, roster: &Roster) -> Step {
        self.wait_for_map(now, roster);
        let before = self.live.round().tick();
        self.live.advance(now);
        // A game of one long round has its scores noted as it goes, for the chart.
        if matches!(self.live.header().goal, Goal::Kills(_))
            && before / SCORES_EVERY != self.live.round().tick() / SCORES_EVERY
        {
            self.add_points();
        }
        if self.live.round().outcome().is_some() && self.break_ends.is_none() {
            self.break_ends = Some(now + Duration::from_millis(self.live.round().rules().mode.info().break_ms));
            self.add_points();
            self.results = self.is_goal_reached(roster).then(|| self.decide());
        }
        if self.paused_by.is_some() || self.break_ends.is_none_or(|ends| now < ends) {
            return Step::Continues;
        }
        match self.results.take() {
            Some(results) => Step::Over(results),
            None if self.is_unopposed(roster) => Step::Over(self.decide()),
            None => Step::NextRound,
        }
    }

    pub fn next_round(&mut self, now: ServerTime, roster: &Roster, draw: Draw) -> Result<(), Refusal> {
        let mut rules = *self.live.round().rules();
        // An automatic field shrinks when players leave, but never so far that the rest do not fit.
        if rules.check(self.scores.len()).is_err() {
            rules.field_width_px = rules.field_size(self.live.header().entrants.len()).x.floor() as u32;
        }
        for player in self.latecomers(roster) {
            let team = roster.players[&player].team;
            let teammate = self.scores.iter().find(|(other, _)| team.is_some() && roster.players[other].team == team);
            let scores = teammate.map_or_else(|| self.no_points_so_far(), |(_, scores)| scores.clone());
            if rules.check(self.scores.len() + 1).is_ok() {
                self.scores.insert(player, scores);
            }
        }
        self.live = line_up(now, &rules, roster, &self.scores, (self.live.header().number + 1, &self.maps), draw)?;
        (self.break_ends, self.waits_for_map_until) = (None, now + MAP_WAIT_MAX);
        Ok(())
    }

    /// Lets latecomers into the round that is running, in a mode that takes them. Returns the news.
    pub fn drop_in(&mut self, roster: &Roster) -> Vec<Update> {
        let (mut news, round) = (Vec::new(), self.live.round());
        if !round.rules().mode.info().takes_drop_ins || round.outcome().is_some() {
            return news;
        }
        // Nobody is put in front of the guns before their screen shows the round.
        let sees_it = |member: &Member| member.follows == Some(self.live.header().id);
        let mut latecomers = self.latecomers(roster);
        latecomers.retain(|player| roster.member_of(&roster.players[player]).is_none_or(sees_it));
        // The players of one computer come together or not at all.
        for player in latecomers.iter().copied() {
            let (header, driver) = (self.live.header(), roster.players[&player].driver);
            let is_companion =
                |other: &&PlayerId| !self.includes(**other) && roster.players[other].driver.member() == driver.member();
            let party = if driver.member().is_some() { latecomers.iter().filter(is_companion).count() } else { 1 };
            let unused = (0..=u8::MAX).map(Side).find(|side| !header.setup.sides.contains(side));
            let Some(side) =
                roster.players[&player].team.or(unused).filter(|_| header.entrants.len() + party <= WORMS_MAX)
            else {
                continue;
            };
            let (round, entrant) = (header.id, entrant(player, roster, &header.setup.sides, 0));
            if self.live.admit(entrant.clone(), side) {
                self.scores.insert(player, self.no_points_so_far());
                news.push(Update::DropIn { round, entrant, side });
            }
        }
        news
    }

    /// Holds the countdown while a player lacks the round's map.
    fn wait_for_map(&mut self, now: ServerTime, roster: &Roster) {
        let Some(map) =
            self.live.header().map.as_ref().filter(|_| self.live.round().tick() == 0 && self.paused_by.is_none())
        else {
            return;
        };
        let mut members = self.scores.keys().filter_map(|player| roster.member_of(&roster.players[player]));
        let is_lacking = members.any(|member| !member.reconnecting && member.lacks.is_some_and(|(id, _)| id == map.id));
        match (is_lacking && now < self.waits_for_map_until, self.live.pace().percent) {
            (true, 1..) => self.live.pause(now),
            (false, 0) => self.live.count_down(now),
            _ => {}
        }
    }

    /// One who is still getting a map would hold the others up.
    fn latecomers(&self, roster: &Roster) -> Vec<PlayerId> {
        let allowed = self.live.round().rules().latecomers_play;
        let has_maps = |player| roster.member_of(&roster.players[&player]).is_none_or(|member| member.lacks.is_none());
        roster
            .ready_players()
            .into_iter()
            .filter(|&player| allowed && has_maps(player) && !self.includes(player))
            .collect()
    }

    fn no_points_so_far(&self) -> ScoreHistory {
        ScoreHistory::zeros(self.scores.values().next().map_or(1, ScoreHistory::len))
    }

    fn add_points(&mut self) {
        for (worm, entrant) in self.live.header().latest_worms() {
            if let Some(scores) = self.scores.get_mut(&entrant.player) {
                scores.push(entrant.score_before + self.live.round().worm_state(worm).points);
            }
        }
        for leaver in &mut self.leavers {
            leaver.participant.scores.push(leaver.total);
        }
    }

    /// Whether the round that has just ended is the last. After a tie at the target, the game goes on.
    fn is_goal_reached(&self, roster: &Roster) -> bool {
        let header = self.live.header();
        match header.goal {
            _ if self.live.round().training_result().is_some() => true,
            Goal::Points(target) => {
                let best = self.scores.values().map(ScoreHistory::total).max().unwrap_or(0);
                let leading = self.scores.iter().filter(|(_, scores)| scores.total() == best);
                let leaders: BTreeSet<Side> = leading.map(|(&player, _)| side_of(player, roster)).collect();
                leaders.len() == 1 && best >= target
            }
            Goal::Rounds(rounds) => header.number >= rounds,
            Goal::Kills(_) => true,
        }
    }

    /// Whether the next round would have only one side.
    fn is_unopposed(&self, roster: &Roster) -> bool {
        let players = self.scores.keys().copied().chain(self.latecomers(roster));
        let sides: BTreeSet<Side> = players.map(|player| side_of(player, roster)).collect();
        sides.len() < 2
    }

    fn decide(&self) -> Results {
        let header = self.live.header();
        if let Some(solo) = self.live.round().training_result() {
            return Results::Training { by: header.entrants[0].driver, solo };
        }
        let mut participants = Vec::new();
        for (worm, entrant) in header.latest_worms() {
            if let Some(scores) = self.scores.get(&entrant.player) {
                let profile = entrant.profile.clone();
                let team = team_of(header, worm);
                participants.push(Participant { profile, team, scores: scores.clone(), has_left: false });
            }
        }
        // Whoever left and came back is listed once, with their new score.
        for Leaver { participant, .. } in &self.leavers {
            if participants.iter().all(|other| other.profile.name != participant.profile.name) {
                participants.push(participant.clone());
            }
        }
        Results::Game(standings::decide(participants, header.number))
    }
}

fn team_of(header: &RoundHeader, worm: WormId) -> Option<Side> {
    (header.setup.rules.teams > 0).then(|| header.setup.sides[worm.index()])
}

fn side_of(player: PlayerId, roster: &Roster) -> Side {
    roster.players[&player].team.unwrap_or(Side(player.0))
}

fn count_sides(scores: &Scores, roster: &Roster) -> usize {
    scores.keys().map(|&player| side_of(player, roster)).collect::<BTreeSet<_>>().len()
}

/// `before` are the sides of the worms that are in the round already.
fn entrant(id: PlayerId, roster: &Roster, before: &[Side], score_before: u32) -> Entrant {
    let player = &roster.players[&id];
    let shade = |team| Colour::of_team(team, before.iter().filter(|&&side| side == team).count());
    let profile = Profile { colour: player.team.map_or(player.profile.colour, shade), ..player.profile.clone() };
    Entrant { player: id, driver: player.driver, profile, score_before }
}

fn line_up(
    now: ServerTime,
    rules: &Rules,
    roster: &Roster,
    scores: &Scores,
    (number, maps): (u32, &[Arc<Map>]),
    draw: Draw,
) -> Result<LiveRound, Refusal> {
    let sides: Vec<Side> = scores.keys().map(|&player| side_of(player, roster)).collect();
    let entrants =
        scores.iter().enumerate().map(|(index, (&id, scores))| entrant(id, roster, &sides[..index], scores.total()));
    let map = maps.iter().cycle().nth(number as usize - 1).map(|map| map.for_round(draw.seed));
    let header = RoundHeader {
        id: draw.id,
        number,
        goal: rules.goal(count_sides(scores, roster), maps.len()),
        map: map.as_ref().map(|map| map.info.clone()),
        drop_ins: 0,
        entrants: entrants.collect(),
        setup: Setup { rules: *rules, seed: draw.seed, sides },
    };
    Ok(LiveRound::new(now, header, map, &draw)?)
}
