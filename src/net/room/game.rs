//! A game: one round after another, until its goal is reached.

use super::live_round::LiveRound;
use super::roster::{Member, Roster};
use super::seeds::RoundSeeds;
use super::standings::{self, Participant, ScoreHistory};
use crate::engine::rules::{Rules, Unplayable};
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
/// A game of one long round has its scores noted this often, for the chart.
const SCORES_EVERY: Tick = 5 * TICKS_PER_SECOND;

/// What the room must do after advancing its game.
pub enum GameStep {
    Continue,
    StartNextRound,
    End(Results),
}

/// A running game, with its current round and its scores.
pub struct Game {
    pub live: LiveRound,
    scores: Scores,
    leavers: Vec<Leaver>,
    /// The results are set as the deciding round ends, so that leaving during the break after it changes nothing.
    results: Option<Results>,
    paused_by: Option<Name>,
    break_ends: Option<ServerTime>,
    /// The rounds take these maps in turn.
    maps: Vec<Arc<Map>>,
    waits_for_map_until: ServerTime,
}

/// The history of each player who is in the game. All histories are equally long.
type Scores = BTreeMap<PlayerId, ScoreHistory>;

struct Leaver {
    participant: Participant,
    /// The player's total when they left, with the points of the round that was running.
    total: u32,
}

impl Game {
    pub fn new(
        now: ServerTime,
        rules: &Rules,
        roster: &Roster,
        players: Vec<PlayerId>,
        maps: Vec<Arc<Map>>,
        seeds: &RoundSeeds,
    ) -> Result<Game, Refusal> {
        if players.is_empty() {
            return Err(Refusal::NobodyReady);
        }
        if players.len() > 1 && count_sides(players.iter().copied(), roster) == 1 {
            return Err(Refusal::OneTeam);
        }
        let scores: Scores = players.into_iter().map(|player| (player, ScoreHistory::zeros(1))).collect();
        Ok(Game {
            live: new_round(now, 1, rules, roster, &scores, &maps, seeds)?,
            scores,
            leavers: Vec::new(),
            results: None,
            paused_by: None,
            break_ends: None,
            maps,
            waits_for_map_until: now + MAP_WAIT_MAX,
        })
    }

    pub fn includes(&self, player: PlayerId) -> bool {
        self.scores.contains_key(&player)
    }

    pub fn includes_any_of(&self, member: &Member) -> bool {
        member.players().iter().any(|&player| self.includes(player))
    }

    pub fn has_no_players(&self) -> bool {
        self.scores.is_empty()
    }

    pub fn paused_by(&self) -> Option<&Name> {
        self.paused_by.as_ref()
    }

    /// Takes a player out. Their worm goes straight on until it crashes, and they stay in the standings as a leaver.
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

    pub fn pause(&mut self, now: ServerTime, by: Name) {
        if self.paused_by.is_none() {
            self.paused_by = Some(by);
            self.live.pause(now);
        }
    }

    pub fn resume(&mut self, now: ServerTime) {
        if self.paused_by.is_some() {
            self.paused_by = None;
            self.live.count_down(now);
        }
    }

    pub fn next_wake(&self) -> Option<ServerTime> {
        if self.paused_by.is_some() {
            return None;
        }
        self.break_ends.or_else(|| self.live.next_tick_due())
    }

    /// Plays what is due by `now`.
    pub fn advance(&mut self, now: ServerTime, roster: &Roster) -> GameStep {
        self.wait_for_map(now, roster);
        let before = self.live.round().tick();
        self.live.advance(now);
        let mode = self.live.round().rules().mode.info();
        if mode.is_one_long_round && before / SCORES_EVERY != self.live.round().tick() / SCORES_EVERY {
            self.note_scores();
        }
        if self.live.round().outcome().is_some() && self.break_ends.is_none() {
            self.break_ends = Some(now + Duration::from_millis(mode.break_ms));
            self.note_scores();
            if self.is_goal_reached(roster) {
                self.results = Some(self.current_results());
            }
        }
        if self.paused_by.is_some() || self.break_ends.is_none_or(|ends| now < ends) {
            return GameStep::Continue;
        }
        match self.results.take() {
            Some(results) => GameStep::End(results),
            None if self.is_unopposed(roster) => GameStep::End(self.current_results()),
            None => GameStep::StartNextRound,
        }
    }

    /// Starts the next round, with as many latecomers as fit.
    pub fn start_next_round(&mut self, now: ServerTime, roster: &Roster, seeds: &RoundSeeds) -> Result<(), Unplayable> {
        let mut rules = *self.live.round().rules();
        // An automatic field shrinks when players leave, but never so far that the rest do not fit.
        if rules.check(self.scores.len()).is_err() {
            rules.field_width_px = rules.field_size(self.live.header().entrants.len()).x.floor() as u32;
        }
        for player in self.latecomers(roster) {
            if rules.check(self.scores.len() + 1).is_ok() {
                self.scores.insert(player, self.starting_scores(player, roster));
            }
        }
        let number = self.live.header().number + 1;
        self.live = new_round(now, number, &rules, roster, &self.scores, &self.maps, seeds)?;
        self.break_ends = None;
        self.waits_for_map_until = now + MAP_WAIT_MAX;
        Ok(())
    }

    /// Lets latecomers into the running round, in a mode that takes them. Returns an [`Update::DropIn`] for each.
    pub fn admit_drop_ins(&mut self, roster: &Roster) -> Vec<Update> {
        let mut updates = Vec::new();
        let round = self.live.round();
        if !round.rules().mode.info().takes_drop_ins || round.outcome().is_some() {
            return updates;
        }
        let round_id = self.live.header().id;
        let mut latecomers = self.latecomers(roster);
        // Nobody is put in front of the guns before their screen shows the round.
        latecomers
            .retain(|&player| roster.member_of(player).is_none_or(|member| member.loaded_round == Some(round_id)));
        for &player in &latecomers {
            let header = self.live.header();
            // The players of one computer come together or not at all.
            if header.entrants.len() + self.count_still_to_drop_in_with(player, &latecomers, roster) > WORMS_MAX {
                continue;
            }
            let unused_side = (0..=u8::MAX).map(Side).find(|side| !header.setup.sides.contains(side));
            let Some(side) = roster.player(player).team.or(unused_side) else { continue };
            let entrant = new_entrant(player, roster, &header.setup.sides, 0);
            if self.live.admit(entrant.clone(), side) {
                self.scores.insert(player, self.zero_scores());
                updates.push(Update::DropIn { round: round_id, entrant, side });
            }
        }
        updates
    }

    /// How many of `latecomers` sit at `player`'s computer and are not in the game yet, `player` included.
    fn count_still_to_drop_in_with(&self, player: PlayerId, latecomers: &[PlayerId], roster: &Roster) -> usize {
        let Some(member) = roster.member_of(player) else { return 1 };
        member.players().iter().filter(|&other| latecomers.contains(other) && !self.includes(*other)).count()
    }

    /// Holds the countdown while a player lacks the round's map.
    fn wait_for_map(&mut self, now: ServerTime, roster: &Roster) {
        if self.live.round().tick() > 0 || self.paused_by.is_some() {
            return;
        }
        let Some(map) = &self.live.header().map else { return };
        let is_downloading =
            |member: &Member| !member.is_reconnecting && member.download.is_some_and(|download| download.map == map.id);
        let mut members = self.scores.keys().filter_map(|&player| roster.member_of(player));
        let must_wait = members.any(is_downloading) && now < self.waits_for_map_until;
        let is_waiting = self.live.pace().percent == 0;
        if must_wait && !is_waiting {
            self.live.pause(now);
        } else if is_waiting && !must_wait {
            self.live.count_down(now);
        }
    }

    /// The ready players who may join the game. One who is still getting a map would hold the others up.
    fn latecomers(&self, roster: &Roster) -> Vec<PlayerId> {
        if !self.live.round().rules().latecomers_play {
            return Vec::new();
        }
        let has_maps = |player| roster.member_of(player).is_none_or(|member| member.download.is_none());
        let mut players = roster.ready_players();
        players.retain(|&player| has_maps(player) && !self.includes(player));
        players
    }

    /// A latecomer starts with their team's scores, or with none.
    fn starting_scores(&self, player: PlayerId, roster: &Roster) -> ScoreHistory {
        let team = roster.player(player).team;
        let teammate = self.scores.iter().find(|&(&other, _)| team.is_some() && roster.player(other).team == team);
        teammate.map_or_else(|| self.zero_scores(), |(_, scores)| scores.clone())
    }

    /// A history with no points that is as long as the others.
    fn zero_scores(&self) -> ScoreHistory {
        ScoreHistory::zeros(self.scores.values().next().map_or(1, ScoreHistory::len))
    }

    /// Adds everyone's current total to their history.
    fn note_scores(&mut self) {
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
        if self.live.round().training_result().is_some() {
            return true;
        }
        match header.goal {
            Goal::Points(target) => {
                let best = self.scores.values().map(ScoreHistory::total).max().unwrap_or(0);
                let leaders = self.scores.iter().filter(|(_, scores)| scores.total() == best);
                best >= target && count_sides(leaders.map(|(&player, _)| player), roster) == 1
            }
            Goal::Rounds(rounds) => header.number >= rounds,
            // The round itself counts the kills, and ends when there are enough.
            Goal::Kills(_) => true,
        }
    }

    /// Whether the next round would have only one side.
    fn is_unopposed(&self, roster: &Roster) -> bool {
        count_sides(self.scores.keys().copied().chain(self.latecomers(roster)), roster) < 2
    }

    /// The results, were the game to end now.
    fn current_results(&self) -> Results {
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

fn count_sides(players: impl Iterator<Item = PlayerId>, roster: &Roster) -> usize {
    players.map(|player| roster.side_of(player)).collect::<BTreeSet<_>>().len()
}

/// `earlier_sides` are the sides of the worms that are in the round already. They decide the shade of a team's colour.
fn new_entrant(id: PlayerId, roster: &Roster, earlier_sides: &[Side], score_before: u32) -> Entrant {
    let player = roster.player(id);
    let mut profile = player.profile.clone();
    if let Some(team) = player.team {
        let teammates = earlier_sides.iter().filter(|&&side| side == team).count();
        profile.colour = Colour::of_team(team, teammates);
    }
    Entrant { player: id, driver: player.driver, profile, score_before }
}

/// Makes the round with this `number`, counted from 1, for the players in `scores`.
fn new_round(
    now: ServerTime,
    number: u32,
    rules: &Rules,
    roster: &Roster,
    scores: &Scores,
    maps: &[Arc<Map>],
    seeds: &RoundSeeds,
) -> Result<LiveRound, Unplayable> {
    let mut sides = Vec::new();
    let mut entrants = Vec::new();
    for (&player, history) in scores {
        entrants.push(new_entrant(player, roster, &sides, history.total()));
        sides.push(roster.side_of(player));
    }
    let map = maps.iter().cycle().nth(number as usize - 1).map(|map| map.for_round(seeds.seed));
    let header = RoundHeader {
        id: seeds.round_id,
        number,
        goal: rules.goal(count_sides(scores.keys().copied(), roster), maps.len()),
        map: map.as_ref().map(|map| map.info.clone()),
        setup: Setup { rules: *rules, seed: seeds.seed, sides },
        entrants,
        drop_ins: 0,
    };
    LiveRound::new(now, header, map, seeds)
}
