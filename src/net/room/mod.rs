//! A room: who is in it, who may ask for what, and the game that they play.

mod door;
mod game;
mod inbox;
mod live;
mod notices;
mod requests;
mod roster;

pub use live::Live;

use super::protocol::*;
use super::server::RoomPlan;
use super::take::Take;
use super::time::Moment;
use crate::engine::bots::Level;
use crate::engine::rules::Rules;
use crate::map::{Library, Map, MapId};
use crate::text::Name;
use door::Door;
use game::{Game, Step};
use notices::Noticeboard;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use roster::Roster;
use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

/// A room without a gamemaster starts this long after all are ready...
const START_AFTER_ALL: Duration = Duration::from_secs(3);
/// ...or this long after the first is.
const START_AFTER_FIRST: Duration = Duration::from_secs(15);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The in-process channel of an embedded server. Whoever holds it is the gamemaster.
    Host,
    Remote(SocketAddr),
}

impl Origin {
    pub fn address(self) -> Option<SocketAddr> {
        if let Origin::Remote(address) = self { Some(address) } else { None }
    }

    /// None where the limits for one address do not apply.
    pub fn limited_household(self) -> Option<Household> {
        self.household().filter(|household| !household.is_loopback())
    }

    pub fn household(self) -> Option<Household> {
        self.address().map(|address| address.ip().into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hosting {
    /// The host is the gamemaster, and may want to be asked before anyone joins.
    Embedded { ask_first: bool },
    /// Its creator is the gamemaster, and then whoever has been there longest.
    Created { ask_first: bool },
    /// There is no gamemaster, and games start by themselves.
    Open,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// The member is in; [`Room::attach`] tells it all.
    Admitted,
    Update(Update),
    Dismissed(Farewell),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Departure {
    Left,
    Kicked,
    Lost,
}

enum Phase {
    /// Since when the first player, and all of them, have been ready.
    Lobby {
        first_ready: Option<Moment>,
        all_ready: Option<Moment>,
    },
    Playing(Box<Game>),
}

impl Phase {
    const FRESH_LOBBY: Phase = Phase::Lobby { first_ready: None, all_ready: None };
}

pub struct Room {
    name: Name,
    hosting: Hosting,
    filling: Option<(u8, Level)>,
    /// Rooms tick on one of four beats, so that a busy server sends in small bursts and still wakes seldom.
    beat: u8,
    rules: Rules,
    library: Library,
    /// Of the next game, or of the one that is running.
    playlist: Vec<Arc<Map>>,
    /// As the gamemaster chose them, for any mode.
    maps_chosen: Vec<Name>,
    /// Since they were chosen. A game goes on in the list where the last one ended.
    maps_played: usize,
    roster: Roster,
    door: Door,
    phase: Phase,
    rounds_begun: u8,
    seeds: Pcg32,
    board: Noticeboard,
    /// For a recorder, if there is one to fetch them.
    pub takes: Option<Vec<Take>>,
    outbox: VecDeque<(MemberId, Notice)>,
}

impl Room {
    pub fn new(plan: &RoomPlan, library: Library, seed: u64, number: u32) -> Room {
        Room {
            name: plan.name.clone(),
            hosting: plan.hosting,
            filling: plan.filling,
            beat: (number % 4) as u8,
            rules: plan.rules,
            playlist: library.pick(plan.rules.mode, &plan.maps),
            library,
            maps_chosen: plan.maps.clone(),
            maps_played: 0,
            roster: Roster::default(),
            door: Door { password: plan.password.clone(), ..Door::default() },
            phase: Phase::FRESH_LOBBY,
            // A datagram from the room before should not pass for one of this room.
            rounds_begun: seed as u8,
            seeds: Pcg32::seed_from_u64(seed),
            board: Noticeboard::default(),
            takes: None,
            outbox: VecDeque::new(),
        }
    }

    /// An embedded room opens once its host is in, so that the host is player 0.
    pub fn is_open(&self) -> bool {
        !matches!(self.hosting, Hosting::Embedded { .. }) || self.roster.gamemaster.is_some()
    }

    pub fn name(&self) -> &Name {
        &self.name
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Of people.
    pub fn is_empty(&self) -> bool {
        self.roster.members.is_empty()
    }

    pub fn player_count(&self) -> usize {
        self.roster.players.len()
    }

    pub fn bot_count(&self) -> usize {
        self.roster.players.values().filter(|player| player.driver.member().is_none()).count()
    }

    pub fn records(&self, room: RoomId) -> impl Iterator<Item = PlayerRecord> {
        self.roster.records(room)
    }

    pub fn live(&self) -> Option<&Live> {
        self.game().map(|game| &game.live)
    }

    /// One of those that it plays.
    pub fn map(&self, id: MapId) -> Option<&Map> {
        self.playlist.iter().find(|map| map.info.id == id).map(Arc::as_ref)
    }

    pub fn set_library(&mut self, library: Library) {
        self.library = library;
        self.pick_maps();
    }

    /// A game keeps the maps that it began with.
    fn pick_maps(&mut self) {
        if self.game().is_none() {
            self.playlist = self.library.pick(self.rules.mode, &self.maps_chosen);
            self.playlist.truncate(PLAYLIST_MAX);
            let played = self.maps_played.checked_rem(self.playlist.len()).unwrap_or(0);
            self.playlist.rotate_left(played);
        }
        self.board.touch();
    }

    pub fn poll_notice(&mut self) -> Option<(MemberId, Notice)> {
        self.outbox.pop_front()
    }

    /// Tells a member on a new connection all that there is to know. Its keys start afresh.
    pub fn attach(&mut self, member: MemberId, origin: Origin) {
        self.publish();
        self.board.brief(member, &mut self.outbox);
        if let Some(seated) = self.roster.members.get_mut(&member) {
            (seated.origin, seated.briefed) = (origin, true);
        }
        if let Phase::Playing(game) = &mut self.phase {
            game.live.restart_inbox(member);
        }
        if self.roster.gamemaster == Some(member) {
            self.board.forget_gamemaster();
        }
        self.send_snapshot(member);
        self.set_reconnecting(member, false);
        self.board.touch();
    }

    pub fn set_reconnecting(&mut self, member: MemberId, reconnecting: bool) {
        if let Some(seated) = self.roster.members.get_mut(&member).filter(|seated| seated.reconnecting != reconnecting)
        {
            seated.reconnecting = reconnecting;
            self.board.touch();
        }
    }

    /// Takes a member's datagram. Steering for a round that is over is merely late, and ignored.
    pub fn hear(&mut self, member: MemberId, origin: Origin, up: &Up) {
        let lacks = up.fetch.and_then(|Fetch { map, received }| {
            let tenths = u64::from(received.unwrap_or(u32::MAX)) * 10 / u64::from(self.map(map)?.info.packed_bytes);
            Some((map, tenths.min(10) as u8 * 10))
        });
        let Some(seated) = self.roster.members.get_mut(&member) else { return };
        (seated.ping_ms, seated.follows) = (up.ping_ms, up.steering.as_ref().map(|steering| steering.round));
        if (seated.origin, seated.lacks) != (origin, lacks) {
            (seated.origin, seated.lacks) = (origin, lacks);
            self.board.touch();
        }
        if let (Phase::Playing(game), Some(steering)) = (&mut self.phase, &up.steering) {
            game.live.steer(member, steering);
        }
    }

    /// Also withdraws an application.
    pub fn remove(&mut self, member: MemberId, departure: Departure) {
        self.door.applicants.remove(&member);
        let players = self.roster.members.remove(&member).map(|seated| seated.players).unwrap_or_default();
        players.into_iter().for_each(|player| self.remove_player(player, departure));
        if self.roster.gamemaster == Some(member) {
            self.roster.gamemaster = self.roster.heir();
            if let Some(heir) = self.roster.gamemaster {
                self.announce(News::NewGamemaster(
                    self.roster.players[&self.roster.members[&heir].players[0]].profile.clone(),
                ));
            }
            self.board.forget_gamemaster();
        }
        self.board.touch();
    }

    /// Plays what is due by `now`, and tells the members what has changed.
    pub fn advance(&mut self, now: Moment) {
        match self.phase {
            Phase::Lobby { .. } => {
                self.fill_with_bots();
                self.advance_lobby(now);
            }
            Phase::Playing(_) => self.advance_game(now),
        }
        self.publish();
        self.publish_pings(now);
    }

    /// Lets the bots think about the next tick, once the last has been sent on its way.
    pub fn think(&mut self) {
        if let Phase::Playing(game) = &mut self.phase {
            game.live.think();
        }
    }

    pub fn next_wake(&self) -> Option<Moment> {
        self.game().map_or_else(|| self.starts_at(), Game::next_wake)
    }

    fn game(&self) -> Option<&Game> {
        match &self.phase {
            Phase::Lobby { .. } => None,
            Phase::Playing(game) => Some(game),
        }
    }

    fn remove_player(&mut self, player: PlayerId, departure: Departure) {
        let Some(gone) = self.roster.players.remove(&player) else { return };
        if let Phase::Playing(game) = &mut self.phase {
            game.remove(player);
        }
        self.announce(match departure {
            Departure::Left => News::Left(gone.profile),
            Departure::Kicked => News::Kicked(gone.profile),
            Departure::Lost => News::Lost(gone.profile),
        });
    }

    /// Between rounds, bots make way for people and come back when they leave.
    fn fill_with_bots(&mut self) {
        let Some((wanted, level)) = self.filling else { return };
        while self.roster.players.len() > wanted.into()
            && let Some((&bot, _)) = self.roster.players.iter().rfind(|(_, player)| player.driver.member().is_none())
        {
            self.remove_player(bot, Departure::Left);
            self.board.touch();
        }
        while self.roster.players.len() < wanted.into()
            && self.roster.add_bot(level, self.seeds.next_u32(), &self.rules).is_ok()
        {
            self.board.touch();
        }
    }

    fn starts_at(&self) -> Option<Moment> {
        let Phase::Lobby { first_ready, all_ready } = self.phase else { return None };
        [first_ready.map(|since| since + START_AFTER_FIRST), all_ready.map(|since| since + START_AFTER_ALL)]
            .into_iter()
            .flatten()
            .min()
    }

    fn advance_lobby(&mut self, now: Moment) {
        let Phase::Lobby { first_ready, all_ready } = &mut self.phase else { return };
        if self.hosting != Hosting::Open {
            return;
        }
        let present = || self.roster.members.values().filter(|member| !member.reconnecting);
        let any = present().any(|member| member.ready);
        *first_ready = any.then(|| first_ready.unwrap_or(now));
        *all_ready = (any && present().all(|member| member.ready)).then(|| all_ready.unwrap_or(now));
        if self.starts_at().is_some_and(|at| now >= at) {
            let mut players = self.roster.ready_players();
            if players.windows(2).all(|pair| self.roster.players[&pair[0]].team == self.roster.players[&pair[1]].team) {
                self.roster.deal_teams(&self.rules);
            }
            while self.rules.check(players.len()).is_err() && players.pop().is_some() {}
            if self.start(now, players).is_err() {
                self.phase = Phase::FRESH_LOBBY;
            }
        }
    }

    fn start(&mut self, now: Moment, players: Vec<PlayerId>) -> Result<(), Refusal> {
        let draw = self.draw_round();
        self.phase =
            Phase::Playing(Box::new(Game::new(now, &self.rules, &self.roster, players, self.playlist.clone(), draw)?));
        self.begin_round();
        Ok(())
    }

    fn draw_round(&mut self) -> live::Draw {
        self.rounds_begun = self.rounds_begun.wrapping_add(1);
        live::Draw {
            id: self.rounds_begun,
            beat: self.beat,
            seed: self.seeds.next_u64(),
            bot_seed: self.seeds.next_u64(),
        }
    }

    fn begin_round(&mut self) {
        self.board.touch();
        self.publish();
        for member in self.roster.audience() {
            self.send_snapshot(member);
        }
    }

    fn advance_game(&mut self, now: Moment) {
        let Phase::Playing(game) = &mut self.phase else { return };
        let drop_ins = game.drop_in(&self.roster);
        // With no gamemaster to end it, training must not keep a newcomer waiting.
        let is_in_the_way = self.hosting == Hosting::Open
            && game.live.header().setup.is_training()
            && self.roster.ready_players().len() > 1;
        if self.roster.members.is_empty() || game.is_deserted() || is_in_the_way {
            return self.end_game(None);
        }
        let step = game.advance(now, &self.roster);
        self.takes.iter_mut().for_each(|takes| game.live.film(false, takes));
        for news in drop_ins {
            self.broadcast(&news);
            self.board.touch();
        }
        match step {
            Step::Continues => {}
            Step::Over(results) => self.end_game(Some(results)),
            Step::NextRound => {
                self.fill_with_bots();
                let draw = self.draw_round();
                let Phase::Playing(game) = &mut self.phase else { return };
                match game.next_round(now, &self.roster, draw) {
                    Ok(()) => self.begin_round(),
                    Err(_) => self.end_game(None),
                }
            }
        }
    }

    /// Tells a recorder that the game, if there is one, goes no further.
    pub fn wrap_film(&mut self, is_complete: bool) {
        if let (Phase::Playing(game), Some(takes)) = (&mut self.phase, &mut self.takes) {
            game.live.film(true, takes);
            takes.push(Take::Over { is_complete });
        }
    }

    fn end_game(&mut self, results: Option<Results>) {
        self.wrap_film(results.is_some());
        let Phase::Playing(game) = std::mem::replace(&mut self.phase, Phase::FRESH_LOBBY) else { return };
        // Whoever got ready while watching has been waiting for the next game.
        let played = |member: &&mut roster::Member| member.players.iter().any(|&player| game.includes(player));
        self.roster.members.values_mut().filter(played).for_each(|member| member.ready = member.always_ready);
        if let Some(Results::Game { rounds, .. }) = results {
            self.maps_played += rounds as usize;
        }
        match results {
            Some(results) => self.broadcast(&Update::GameOver(results)),
            None => self.announce(News::EndedEarly),
        }
        self.pick_maps();
    }
}
