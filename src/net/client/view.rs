//! The server and the room as the client has been told them.

use crate::engine::rules::Rules;
use crate::engine::{Mode, WORMS_MAX};
use crate::map::MapInfo;
use crate::net::protocol::*;
use crate::text::Name;
use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;

/// The client keeps no more of any list but that of the rooms, since the screens draw each list whole.
const LIST_MAX: usize = 128;

/// What the client knows of the server, outside any one room.
#[derive(Clone, Debug, Default)]
pub struct DirectoryView {
    pub server: Option<ServerInfo>,
    pub listing: Arc<Listing>,
    /// The account that the client is logged in to.
    pub account: Option<Name>,
    /// The answer to the last admin request.
    pub reply: Option<Arc<AdminReply>>,
}

impl DirectoryView {
    pub(super) fn set_listing(&mut self, mut listing: Listing) {
        listing.modes.truncate(Mode::ALL.len());
        for mode in &mut listing.modes {
            mode.presets.truncate(LIST_MAX);
        }
        listing.rooms.truncate(Listing::ROOMS_MAX);
        self.listing = Arc::new(listing);
    }
}

/// What the client knows of the room that it is in.
#[derive(Clone, Debug)]
pub struct RoomView {
    pub room: Option<(RoomId, Name)>,
    /// This computer's own number in the room.
    pub member: MemberId,
    pub rules: Rules,
    /// The maps that the gamemaster can choose from.
    pub catalogue: Arc<Vec<MapInfo>>,
    pub playlist: Vec<MapInfo>,
    pub stage: Stage,
    pub players: BTreeMap<PlayerId, PlayerInfo>,
    pub pings_ms: BTreeMap<PlayerId, u16>,
    /// Who asks to be let in, and who is kept out. Only the gamemaster is told.
    pub access: AccessInfo,
    /// Where each guest connects from. Only the host is told.
    pub addresses: BTreeMap<MemberId, SocketAddr>,
    /// The last game's results, until the next game begins.
    pub results: Option<Arc<Results>>,
}

impl Default for RoomView {
    fn default() -> RoomView {
        RoomView {
            room: None,
            member: MemberId(0),
            rules: Rules::default(),
            catalogue: Arc::default(),
            playlist: Vec::new(),
            stage: Stage::Lobby { starts_at: None },
            players: BTreeMap::new(),
            pings_ms: BTreeMap::new(),
            access: AccessInfo::default(),
            addresses: BTreeMap::new(),
            results: None,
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

    pub fn am_gamemaster(&self) -> bool {
        self.my_players().any(|player| player.gamemaster)
    }

    pub fn am_ready(&self) -> bool {
        self.my_players().any(|player| player.ready)
    }

    pub fn am_in_game(&self) -> bool {
        self.my_players().any(|player| player.in_game)
    }

    /// Changes the view as the room is expected to change for this request. See [`Request::is_edit`].
    pub fn assume_edit(&mut self, edit: &Request) {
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
                let playlist: Vec<MapInfo> = names.iter().filter_map(offered).collect();
                if !playlist.is_empty() {
                    self.set_playlist(playlist);
                }
            }
            Request::Gamemaster(GamemasterRequest::AskFirst(asks)) => self.access.asks_first = *asks,
            Request::Gamemaster(GamemasterRequest::Decide { applicant, .. }) => {
                self.access.applicants.retain(|waiting| waiting.id != *applicant);
            }
            _ => {}
        }
    }

    /// None removes the player.
    pub(super) fn set_player(&mut self, id: PlayerId, info: Option<PlayerInfo>) {
        let Some(info) = info else {
            self.players.remove(&id);
            self.pings_ms.remove(&id);
            return;
        };
        let state = match (info.reconnecting, info.ready) {
            (true, _) => "reconnecting",
            (false, true) => "ready",
            (false, false) => "not ready",
        };
        log::debug!("{} is {state}", info.profile.name);
        self.players.insert(id, info);
    }

    pub(super) fn set_catalogue(&mut self, mut maps: Vec<MapInfo>) {
        maps.truncate(LIST_MAX);
        self.catalogue = Arc::new(maps);
    }

    pub(super) fn set_playlist(&mut self, mut maps: Vec<MapInfo>) {
        maps.truncate(PLAYLIST_MAX);
        self.playlist = maps;
    }

    pub(super) fn set_addresses(&mut self, addresses: Vec<(MemberId, SocketAddr)>) {
        self.addresses = addresses.into_iter().take(WORMS_MAX).collect();
    }

    /// True if someone new asks to be let in.
    pub(super) fn set_access(&mut self, mut access: AccessInfo) -> bool {
        access.applicants.truncate(LIST_MAX);
        let has_newcomer = access.applicants.iter().any(|applicant| !self.access.applicants.contains(applicant));
        self.access = access;
        has_newcomer
    }

    pub(super) fn set_results(&mut self, mut results: Results) {
        if let Results::Game(GameResult { standings, .. }) = &mut results {
            standings.truncate(LIST_MAX);
            for standing in standings.iter_mut() {
                standing.scores.truncate(LIST_MAX);
            }
            let scores = standings.iter().map(|standing| format!("{} {}", standing.profile.name, standing.total()));
            log::debug!("Game over: {}", scores.collect::<Vec<_>>().join(", "));
        }
        self.results = Some(Arc::new(results));
    }
}
