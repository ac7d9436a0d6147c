//! A room: who is in it, who may ask for what, and the game that they play.

mod game;
mod inbox;
mod live;
mod notices;
mod requests;
mod roster;

pub use live::Live;

use super::protocol::*;
use super::time::Moment;
use crate::engine::rules::Rules;
use game::{Game, Step};
use notices::Noticeboard;
use rand::SeedableRng;
use rand_pcg::Pcg32;
use roster::Roster;
use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::time::Duration;

/// A room without a gamemaster starts this long after all are ready...
const START_AFTER_ALL: Duration = Duration::from_secs(3);
/// ...or this long after the first is.
const START_AFTER_FIRST: Duration = Duration::from_secs(15);
/// More Request popups than this would bury the gamemaster.
const APPLICANTS_MAX: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The in-process channel of an embedded server. Whoever holds it is the gamemaster.
    Host,
    Remote(SocketAddr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hosting {
    /// The host is the gamemaster, and may want to be asked before anyone joins.
    Embedded { ask_first: bool },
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
    hosting: Hosting,
    rules: Rules,
    roster: Roster,
    applicants: BTreeMap<MemberId, (Application, SocketAddr)>,
    phase: Phase,
    rounds_begun: u8,
    seeds: Pcg32,
    board: Noticeboard,
    outbox: VecDeque<(MemberId, Notice)>,
}

impl Room {
    pub fn new(hosting: Hosting, rules: Rules, seed: u64) -> Room {
        Room {
            hosting,
            rules,
            roster: Roster::default(),
            applicants: BTreeMap::new(),
            phase: Phase::FRESH_LOBBY,
            rounds_begun: 0,
            seeds: Pcg32::seed_from_u64(seed),
            board: Noticeboard::default(),
            outbox: VecDeque::new(),
        }
    }

    /// An embedded room opens once its host is in, so that the host is player 0.
    pub fn is_open(&self) -> bool {
        self.hosting == Hosting::Open || self.roster.gamemaster().is_some()
    }

    pub fn live(&self) -> Option<&Live> {
        self.game().map(|game| &game.live)
    }

    pub fn poll_notice(&mut self) -> Option<(MemberId, Notice)> {
        self.outbox.pop_front()
    }

    pub fn apply(&mut self, member: MemberId, origin: Origin, application: Application) {
        match (self.hosting, origin) {
            (Hosting::Embedded { ask_first: true }, Origin::Remote(address)) => {
                let notice = match self.roster.check(&application.party, None, &self.rules) {
                    Err(refusal) => Notice::Dismissed(refusal.into()),
                    Ok(()) if self.applicants.len() >= APPLICANTS_MAX => Notice::Dismissed(Farewell::Busy),
                    Ok(()) => {
                        self.applicants.insert(member, (application, address));
                        Notice::Update(Update::Waiting)
                    }
                };
                self.outbox.push_back((member, notice));
            }
            _ => self.admit(member, origin, application),
        }
        self.board.touch();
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
        let Some(seated) = self.roster.members.get_mut(&member) else { return };
        seated.ping_ms = up.ping_ms;
        if std::mem::replace(&mut seated.origin, origin) != origin {
            self.board.touch();
        }
        if let (Phase::Playing(game), Some(steering)) = (&mut self.phase, &up.steering) {
            game.live.steer(member, steering);
        }
    }

    /// Also withdraws an application.
    pub fn remove(&mut self, member: MemberId, departure: Departure) {
        self.applicants.remove(&member);
        let players = self.roster.members.remove(&member).map(|seated| seated.players).unwrap_or_default();
        players.into_iter().for_each(|player| self.remove_player(player, departure));
        self.board.touch();
    }

    /// Plays what is due by `now`, and tells the members what has changed.
    pub fn advance(&mut self, now: Moment) {
        match self.phase {
            Phase::Lobby { .. } => self.advance_lobby(now),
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

    fn admit(&mut self, member: MemberId, origin: Origin, application: Application) {
        if let Err(refusal) = self.roster.check(&application.party, None, &self.rules) {
            return self.outbox.push_back((member, Notice::Dismissed(refusal.into())));
        }
        self.outbox.push_back((member, Notice::Admitted));
        for player in self.roster.add_member(member, origin, &application, &self.rules) {
            self.announce(News::Joined(self.roster.players[&player].profile.clone()));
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
        self.phase = Phase::Playing(Box::new(Game::new(now, &self.rules, &self.roster, players, draw)?));
        self.begin_round();
        Ok(())
    }

    fn draw_round(&mut self) -> live::Draw {
        use rand::Rng;
        self.rounds_begun = self.rounds_begun.wrapping_add(1);
        live::Draw { id: self.rounds_begun, seed: self.seeds.next_u64(), bot_seed: self.seeds.next_u64() }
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
        // With no gamemaster to end it, training must not keep a newcomer waiting.
        let is_in_the_way =
            self.hosting == Hosting::Open && game.live.round().is_training() && self.roster.ready_players().len() > 1;
        if self.roster.members.is_empty() || game.is_deserted() || is_in_the_way {
            return self.end_game(None);
        }
        match game.advance(now, &self.roster) {
            Step::Continues => {}
            Step::Over(results) => self.end_game(Some(results)),
            Step::NextRound => {
                let draw = self.draw_round();
                let Phase::Playing(game) = &mut self.phase else { return };
                match game.next_round(now, &self.roster, draw) {
                    Ok(()) => self.begin_round(),
                    Err(_) => self.end_game(None),
                }
            }
        }
    }

    fn end_game(&mut self, results: Option<Results>) {
        let Phase::Playing(game) = std::mem::replace(&mut self.phase, Phase::FRESH_LOBBY) else { return };
        // Whoever got ready while watching has been waiting for the next game.
        let played = |member: &&mut roster::Member| member.players.iter().any(|&player| game.includes(player));
        self.roster.members.values_mut().filter(played).for_each(|member| member.ready = member.always_ready);
        match results {
            Some(results) => self.broadcast(&Update::GameOver(results)),
            None => self.announce(News::EndedEarly),
        }
        self.board.touch();
    }
}
