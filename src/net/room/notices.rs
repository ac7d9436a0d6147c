//! Telling members what has changed. The room's state is compared with what was last published, so
//! no code that changes the room can forget to announce it.

use super::{Notice, Origin, Room};
use crate::engine::rules::Rules;
use crate::map::MapInfo;
use crate::net::protocol::*;
use crate::net::time::{Pace, ServerTime};
use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::time::Duration;

const PINGS_EVERY: Duration = Duration::from_secs(2);

/// What the members have been told.
#[derive(Default)]
pub struct Noticeboard {
    /// The players or applicants may have changed.
    touched: bool,
    rules: Option<Rules>,
    players: BTreeMap<PlayerId, PlayerInfo>,
    catalogue: Vec<MapInfo>,
    playlist: Vec<MapInfo>,
    stage: Option<Stage>,
    pace: Option<(u8, Pace)>,
    door: AccessInfo,
    addresses: Vec<(MemberId, SocketAddr)>,
    pings_ms: BTreeMap<PlayerId, u16>,
    pings_due: ServerTime,
}

impl Noticeboard {
    pub fn touch(&mut self) {
        self.touched = true;
    }

    /// The gamemaster is new, or on a new connection, and has been told nothing.
    pub fn forget_gamemaster(&mut self) {
        (self.door, self.addresses) = Default::default();
    }

    /// All that the others already know.
    pub fn brief(&self, member: MemberId, outbox: &mut VecDeque<(MemberId, Notice)>) {
        let players = self.players.iter().map(|(&id, info)| Update::Player(id, Some(info.clone())));
        let pings = Update::PingsMs(self.pings_ms.iter().map(|(&id, &ms)| (id, ms)).collect());
        let updates = self
            .rules
            .map(Update::Rules)
            .into_iter()
            .chain(players)
            .chain([pings, Update::Catalogue(self.catalogue.clone()), Update::Playlist(self.playlist.clone())])
            .chain(self.stage.clone().map(Update::Stage));
        outbox.extend(updates.map(|update| (member, Notice::Update(update))));
    }
}

/// Stores `now`, and returns it if it is news.
fn changed<T: Clone + PartialEq>(known: &mut T, now: T) -> Option<T> {
    (*known != now).then(|| {
        known.clone_from(&now);
        now
    })
}

impl Room {
    pub(super) fn broadcast(&mut self, update: &Update) {
        self.outbox.extend(self.roster.audience().into_iter().map(|member| (member, Notice::Update(update.clone()))));
    }

    pub fn announce(&mut self, news: News) {
        if !matches!(news, News::Chat(..)) {
            log::info!("{}: {}", self.name, crate::wording::news(&news));
        }
        self.broadcast(&Update::News(news));
    }

    pub(super) fn send_snapshot(&mut self, member: MemberId) {
        if let Some(live) = self.live() {
            self.outbox.push_back((member, Notice::Update(Update::Round(Box::new(live.snapshot())))));
        }
    }

    pub(super) fn publish(&mut self) {
        let mut updates = Vec::new();
        if std::mem::take(&mut self.board.touched) {
            updates.extend(changed(&mut self.board.rules, Some(self.rules)).flatten().map(Update::Rules));
            let offered = self.library.maps().iter().filter(|map| map.info.mode == self.rules.mode);
            updates.extend(
                changed(&mut self.board.catalogue, offered.map(|map| map.info.clone()).collect())
                    .map(Update::Catalogue),
            );
            let playlist = self.playlist.iter().map(|map| map.info.clone()).collect();
            updates.extend(changed(&mut self.board.playlist, playlist).map(Update::Playlist));
            let players = self.player_infos();
            let gone = self.board.players.keys().filter(|id| !players.contains_key(id));
            updates.extend(gone.map(|&id| Update::Player(id, None)));
            let new = players.iter().filter(|(id, info)| self.board.players.get(id) != Some(info));
            updates.extend(new.map(|(&id, info)| Update::Player(id, Some(info.clone()))));
            self.board.pings_ms.retain(|id, _| players.contains_key(id));
            self.board.players = players;
            self.publish_to_gamemaster();
        }
        let stage = match self.game() {
            Some(game) => Stage::Playing { paused_by: game.paused_by().cloned() },
            None => Stage::Lobby { starts_at: self.starts_at() },
        };
        updates.extend(changed(&mut self.board.stage, Some(stage)).flatten().map(Update::Stage));
        // A round's first pace is in its snapshot.
        let pace = self.live().map(|live| (live.header().id, live.pace()));
        if let (Some((round, pace)), Some((known_round, known))) = (pace, std::mem::replace(&mut self.board.pace, pace))
        {
            updates.extend((round == known_round && pace != known).then_some(Update::Pace(pace)));
        }
        updates.iter().for_each(|update| self.broadcast(update));
    }

    /// Only a clear change is sent, so that a lobby at rest is not redrawn.
    pub(super) fn publish_pings(&mut self, now: ServerTime) {
        if now < self.board.pings_due {
            return;
        }
        self.board.pings_due = now + PINGS_EVERY;
        let pings =
            self.roster.members.values().flat_map(|member| member.players.iter().map(|&id| (id, member.ping_ms)));
        let is_news = |(id, ms): &(PlayerId, u16)| {
            self.board.pings_ms.get(id).is_none_or(|known| known.abs_diff(*ms) > 3 + known / 10)
        };
        let news: Vec<_> = pings.filter(is_news).collect();
        if !news.is_empty() {
            self.board.pings_ms.extend(news.iter().copied());
            self.broadcast(&Update::PingsMs(news));
        }
    }

    /// Only the host, on whose computer the packets arrive anyway, is shown addresses.
    fn publish_to_gamemaster(&mut self) {
        let Some(gamemaster) = self.roster.gamemaster.filter(|id| self.roster.members[id].briefed) else { return };
        let is_host = self.roster.members[&gamemaster].origin == Origin::Host;
        let applicants = self.door.applicants.iter().map(|(&id, (application, address))| Applicant {
            id,
            players: application.players.clone(),
            address: is_host.then_some(*address),
        });
        let door = AccessInfo {
            applicants: applicants.collect(),
            asks_first: self.asks_first(),
            is_locked: self.is_locked(),
            bans: self.door.bans.len() as u16,
        };
        let addresses = self
            .roster
            .members
            .iter()
            .filter(|_| is_host)
            .filter_map(|(&id, member)| Some((id, member.origin.address()?)));
        let updates = [
            changed(&mut self.board.door, door).map(Update::Access),
            changed(&mut self.board.addresses, addresses.collect()).map(Update::Addresses),
        ];
        self.outbox.extend(updates.into_iter().flatten().map(|update| (gamemaster, Notice::Update(update))));
    }

    fn player_infos(&self) -> BTreeMap<PlayerId, PlayerInfo> {
        let infos = self.roster.players.iter().map(|(&id, player)| {
            let member = self.roster.member_of(player);
            let info = PlayerInfo {
                profile: player.profile.clone(),
                driver: player.driver,
                team: player.team,
                gamemaster: self.roster.is_gamemaster(player),
                ready: member.is_none_or(|member| member.ready),
                in_game: self.game().is_some_and(|game| game.includes(id)),
                reconnecting: member.is_some_and(|member| member.reconnecting),
                loading_percent: member.and_then(|member| member.lacks).map(|(_, percent)| percent),
            };
            (id, info)
        });
        infos.collect()
    }
}
