//! The server and the room as the client has been told them.

use crate::engine::rules::Rules;
use crate::engine::{LogEvent, WormId};
use crate::engine::{Mode, WORMS_MAX};
use crate::map::MapInfo;
use crate::net::protocol::*;
use crate::text::Name;
use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

const LOG_LINES_MAX: usize = 200;
/// No list of a server's but that of its rooms is longer, and the screens draw each of them whole.
const LIST_MAX: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LogEntry {
    News(News),
    /// With the words that follow their name.
    LogEvent(Profile, String),
    Refused(Refusal),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub at: Instant,
    pub entry: LogEntry,
}

#[derive(Clone, Debug, Default)]
pub struct DirectoryView {
    pub server: Option<ServerInfo>,
    pub listing: Arc<Listing>,
    pub account: Option<Name>,
    /// To the last admin request.
    pub reply: Option<Arc<AdminReply>>,
}

impl DirectoryView {
    pub(super) fn set_listing(&mut self, mut listing: Listing) {
        listing.modes.truncate(Mode::ALL.len());
        listing.modes.iter_mut().for_each(|mode| mode.presets.truncate(LIST_MAX));
        listing.rooms.truncate(Listing::ROOMS_MAX);
        self.listing = Arc::new(listing);
    }
}

#[derive(Clone, Debug)]
pub struct RoomView {
    pub room: Option<(RoomId, Name)>,
    pub member: MemberId,
    pub rules: Rules,
    pub catalogue: Arc<Vec<MapInfo>>,
    pub playlist: Vec<MapInfo>,
    pub stage: Stage,
    pub players: BTreeMap<PlayerId, PlayerInfo>,
    pub pings_ms: BTreeMap<PlayerId, u16>,
    pub door: AccessInfo,
    pub addresses: BTreeMap<MemberId, SocketAddr>,
    /// Of the last game, until the next begins.
    pub results: Option<Arc<Results>>,
    pub log: VecDeque<Line>,
}

impl Default for RoomView {
    fn default() -> RoomView {
        RoomView {
            member: MemberId(0),
            rules: Rules::default(),
            stage: Stage::Lobby { starts_at: None },
            players: BTreeMap::new(),
            pings_ms: BTreeMap::new(),
            door: AccessInfo::default(),
            room: None,
            catalogue: Arc::default(),
            playlist: Vec::new(),
            addresses: BTreeMap::new(),
            results: None,
            log: VecDeque::new(),
        }
    }
}

impl RoomView {
    pub fn is_mine(&self, driver: Driver) -> bool {
        driver.member() == Some(self.member)
    }

    pub fn my_players(&self) -> impl Iterator<Item = &PlayerInfo> {
        self.players.values().filter(|player| self.is_mine(player.driver))
    }

    /// The last line of the log, if that is one.
    pub fn last_refusal(&self) -> Option<(&Refusal, Instant)> {
        self.log
            .back()
            .and_then(|line| if let LogEntry::Refused(refusal) = &line.entry { Some((refusal, line.at)) } else { None })
    }

    pub fn am_gamemaster(&self) -> bool {
        self.my_players().any(|player| player.gamemaster)
    }

    pub fn am_ready(&self) -> bool {
        self.my_players().any(|player| player.ready)
    }

    pub fn am_in_game(&self) -> bool {
        self.my_players().any(|player| player.in_game)
    }

    pub(super) fn welcome(&mut self, member: MemberId, room: (RoomId, Name)) {
        let log = if member == self.member { std::mem::take(&mut self.log) } else { VecDeque::new() };
        *self = RoomView { member, room: Some(room), log, ..RoomView::default() };
    }

    pub(super) fn apply(&mut self, now: Instant, update: Update) {
        match update {
            Update::Player(id, Some(info)) => {
                let state = if info.reconnecting {
                    "reconnecting"
                } else if info.ready {
                    "ready"
                } else {
                    "not ready"
                };
                log::debug!("{} is {state}", info.profile.name);
                self.players.insert(id, info);
            }
            Update::Player(id, None) => drop((self.players.remove(&id), self.pings_ms.remove(&id))),
            Update::PingsMs(pings) => self.pings_ms.extend(pings),
            Update::Rules(rules) => self.rules = rules,
            Update::Catalogue(maps) => self.catalogue = Arc::new(maps.into_iter().take(LIST_MAX).collect()),
            Update::Playlist(maps) => self.playlist = maps.into_iter().take(PLAYLIST_MAX).collect(),
            Update::Stage(stage) => {
                self.results = self.results.take().filter(|_| matches!(stage, Stage::Lobby { .. }));
                if matches!(stage, Stage::Lobby { .. }) {
                    self.log.retain(|line| !matches!(line.entry, LogEntry::LogEvent(..)));
                }
                self.stage = stage;
            }
            Update::GameOver(mut results) => {
                if let Results::Game(GameResult { standings, .. }) = &mut results {
                    standings.truncate(LIST_MAX);
                    standings.iter_mut().for_each(|standing| standing.scores.truncate(LIST_MAX));
                    let scores =
                        standings.iter().map(|standing| format!("{} {}", standing.profile.name, standing.total()));
                    log::debug!("Game over: {}", scores.collect::<Vec<_>>().join(", "));
                }
                self.results = Some(Arc::new(results));
            }
            Update::News(news) => self.log(now, LogEntry::News(news)),
            Update::Refused(refusal) => self.log(now, LogEntry::Refused(refusal)),
            Update::Access(mut door) => {
                door.applicants.truncate(LIST_MAX);
                self.door = door;
            }
            Update::Addresses(addresses) => self.addresses = addresses.into_iter().take(WORMS_MAX).collect(),
            // These are about the connection or the round, and the client has dealt with them.
            Update::Greeting { .. }
            | Update::Outside(_)
            | Update::Listing(_)
            | Update::LoggedIn(_)
            | Update::Admin(_)
            | Update::Waiting { .. }
            | Update::Welcome { .. }
            | Update::MapPiece { .. }
            | Update::Round(_)
            | Update::Pace(_)
            | Update::EditsHandled(_)
            | Update::DropIn { .. } => {}
        }
    }

    /// Shows an edit as the room is expected to make it.
    pub(super) fn expect(&mut self, edit: &Request) {
        let member = self.member;
        match edit {
            Request::Ready(is_ready) => {
                for player in self.players.values_mut().filter(|player| player.driver.member() == Some(member)) {
                    player.ready = *is_ready || player.in_game;
                }
            }
            Request::Team(player, team) => {
                if let Some(player) = self.players.get_mut(player) {
                    player.team = Some(*team);
                }
            }
            Request::Pause | Request::Resume => {
                let own_name = self.my_players().next().map(|player| player.profile.name.clone());
                if let Stage::Playing { paused_by } = &mut self.stage {
                    *paused_by = if *edit == Request::Pause { paused_by.take().or(own_name) } else { None };
                }
            }
            Request::Gamemaster(GamemasterRequest::Maps(names)) => {
                let offered = |name: &Name| self.catalogue.iter().find(|map| map.name == *name).cloned();
                let playlist: Vec<MapInfo> = names.iter().filter_map(offered).take(PLAYLIST_MAX).collect();
                if !playlist.is_empty() {
                    self.playlist = playlist;
                }
            }
            Request::Gamemaster(GamemasterRequest::AskFirst(asks)) => self.door.asks_first = *asks,
            Request::Gamemaster(GamemasterRequest::Decide { applicant, .. }) => {
                self.door.applicants.retain(|waiting| waiting.id != *applicant);
            }
            _ => {}
        }
    }

    pub(super) fn log_deed(&mut self, now: Instant, header: &RoundHeader, deed: LogEvent) {
        let profile = |worm: WormId| &header.entrants[worm.index()].profile;
        let words = deed.tell(|other| profile(other).name.as_str());
        log::debug!("{}{words}", profile(deed.worm).name);
        self.log(now, LogEntry::LogEvent(profile(deed.worm).clone(), words));
    }

    fn log(&mut self, at: Instant, entry: LogEntry) {
        if self.log.len() == LOG_LINES_MAX {
            self.log.pop_front();
        }
        self.log.push_back(Line { at, entry });
    }
}
