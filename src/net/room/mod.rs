//! A room: who is in it, who may ask for what, and the game that they play.

mod config;
mod door;
mod game;
mod inbox;
mod live;
mod notices;
mod phases;
mod requests;
mod roster;
mod standings;

pub use config::{FillerBots, RoomConfig, RoomKind};
pub use live::LiveRound;

use super::origin::Origin;
use super::play_event::PlayEvent;
use super::protocol::*;
use super::time::ServerTime;
use crate::engine::bots::Level;
use crate::engine::rules::Rules;
use crate::map::{Library, Map, MapId};
use crate::text::Name;
use door::Door;
use game::Game;
use notices::Noticeboard;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use roster::Roster;
use std::collections::VecDeque;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// The member is in; [`Room::attach`] tells it all.
    Admitted,
    Update(Update),
    Dismissed(DisconnectReason),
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
        first_ready: Option<ServerTime>,
        all_ready: Option<ServerTime>,
    },
    Playing(Box<Game>),
}

impl Phase {
    const FRESH_LOBBY: Phase = Phase::Lobby { first_ready: None, all_ready: None };
}

pub struct Room {
    name: Name,
    hosting: RoomKind,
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
    pub takes: Option<Vec<PlayEvent>>,
    outbox: VecDeque<(MemberId, Notice)>,
}

impl Room {
    pub fn new(plan: &RoomConfig, library: Library, seed: u64, number: u32) -> Room {
        Room {
            name: plan.name.clone(),
            hosting: plan.kind,
            filling: plan.filler_bots.map(|bots| (bots.player_count, bots.level)),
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
        !matches!(self.hosting, RoomKind::Embedded { .. }) || self.roster.gamemaster.is_some()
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

    pub fn records(&self, room: RoomId) -> impl Iterator<Item = PlayerSummary> {
        self.roster.records(room)
    }

    pub fn live(&self) -> Option<&LiveRound> {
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
    pub fn hear(&mut self, member: MemberId, origin: Origin, up: &ClientDatagram) {
        let lacks = up.map_request.and_then(|MapRequest { map, received }| {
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
    pub fn advance(&mut self, now: ServerTime) {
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

    pub fn next_wake(&self) -> Option<ServerTime> {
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

    /// Whether `party` can be seated, in place of the players that `replacing` has now. Filler bots do not count.
    fn check_party(&self, party: &PlayerGroup, replacing: Option<MemberId>) -> Result<(), DisconnectReason> {
        let gives_way = |player: &roster::Player| match player.driver.member() {
            Some(member) => Some(member) == replacing,
            None => self.filling.is_some(),
        };
        self.roster.check(party, gives_way, &self.rules)
    }

    /// Removes the filler bots whose seats or names `party` needs, even in the middle of a round.
    fn make_way_for(&mut self, party: &PlayerGroup, replacing: Option<MemberId>) {
        if self.filling.is_none() {
            return;
        }
        let is_needed = |name: &Name| party.profiles().iter().any(|profile| profile.name.reads_like(name));
        for bot in self.roster.bots() {
            if is_needed(&self.roster.players[&bot].profile.name) {
                self.remove_player(bot, Departure::Left);
            }
        }
        let replaced = replacing.map_or(0, |member| self.roster.members[&member].players.len());
        let total = self.roster.players.len() - replaced + party.profiles().len();
        let surplus = total.saturating_sub(self.rules.player_limit as usize);
        for bot in self.roster.bots().into_iter().rev().take(surplus) {
            self.remove_player(bot, Departure::Left);
        }
    }

    /// Between rounds, bots make way for people and come back when they leave.
    fn fill_with_bots(&mut self) {
        let Some((wanted, level)) = self.filling else { return };
        while self.roster.players.len() > wanted.into()
            && let Some(bot) = self.roster.bots().pop()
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
}
