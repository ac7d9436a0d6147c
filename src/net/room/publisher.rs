//! Telling members what has changed. The room's state is compared with what was last published, so no code that
//! changes the room can forget to announce it.

use super::access::AccessControl;
use super::events::RoomEvents;
use super::game::Game;
use super::playlist::Playlist;
use super::roster::Roster;
use crate::engine::rules::Rules;
use crate::map::MapInfo;
use crate::net::origin::Origin;
use crate::net::protocol::{AccessInfo, MemberId, PlayerId, PlayerInfo, Stage, Update};
use crate::net::time::{Pace, ServerTime};
use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

const PINGS_EVERY: Duration = Duration::from_secs(2);

/// The parts of a room that its members are told about.
pub struct RoomState<'a> {
    pub rules: &'a Rules,
    pub playlist: &'a Playlist,
    pub roster: &'a Roster,
    pub access: &'a AccessControl,
    pub game: Option<&'a Game>,
    pub starts_at: Option<ServerTime>,
}

/// Holds what the members have been told, and sends them the differences.
#[derive(Default)]
pub struct Publisher {
    /// Whether the rules, maps, players or access may have changed. The stage and the pace are compared every time.
    is_dirty: bool,
    rules: Option<Rules>,
    players: BTreeMap<PlayerId, PlayerInfo>,
    catalogue: Vec<MapInfo>,
    playlist: Vec<MapInfo>,
    stage: Option<Stage>,
    pace: Option<RoundPace>,
    access: AccessInfo,
    addresses: Vec<(MemberId, SocketAddr)>,
    pings_ms: BTreeMap<PlayerId, u16>,
    pings_due: ServerTime,
}

#[derive(Clone, Copy)]
struct RoundPace {
    round_id: u8,
    pace: Pace,
}

impl Publisher {
    pub fn mark_dirty(&mut self) {
        self.is_dirty = true;
    }

    /// Forgets what only the gamemaster was told, because the gamemaster or their connection is new.
    pub fn reset_gamemaster(&mut self) {
        self.access = AccessInfo::default();
        self.addresses.clear();
    }

    /// Sends one member all that the others already know.
    pub fn send_state(&self, member: MemberId, events: &mut RoomEvents) {
        if let Some(rules) = self.rules {
            events.send(member, Update::Rules(rules));
        }
        for (&id, info) in &self.players {
            events.send(member, Update::Player(id, Some(info.clone())));
        }
        events.send(member, Update::PingsMs(self.pings_ms.iter().map(|(&id, &ms)| (id, ms)).collect()));
        events.send(member, Update::Catalogue(self.catalogue.clone()));
        events.send(member, Update::Playlist(self.playlist.clone()));
        if let Some(stage) = &self.stage {
            events.send(member, Update::Stage(stage.clone()));
        }
    }

    /// Sends the members whatever has changed since the last call.
    pub fn publish(&mut self, room: &RoomState, events: &mut RoomEvents) {
        if self.is_dirty {
            self.is_dirty = false;
            self.publish_to_gamemaster(room, events);
            self.publish_rules_and_maps(room, events);
            self.publish_players(room, events);
        }
        self.publish_stage(room, events);
        self.publish_pace(room, events);
    }

    /// Sends the pings that have changed clearly, so that a lobby at rest is not redrawn.
    pub fn publish_pings(&mut self, now: ServerTime, roster: &Roster, events: &mut RoomEvents) {
        if now < self.pings_due {
            return;
        }
        self.pings_due = now + PINGS_EVERY;
        let mut changed = Vec::new();
        for (_, member) in roster.members() {
            for &player in member.players() {
                if self.pings_ms.get(&player).is_none_or(|known| known.abs_diff(member.ping_ms) > 3 + known / 10) {
                    self.pings_ms.insert(player, member.ping_ms);
                    changed.push((player, member.ping_ms));
                }
            }
        }
        if !changed.is_empty() {
            events.broadcast(roster, &Update::PingsMs(changed));
        }
    }

    /// Only the host, on whose computer the packets arrive anyway, is shown addresses.
    fn publish_to_gamemaster(&mut self, room: &RoomState, events: &mut RoomEvents) {
        let Some(id) = room.roster.gamemaster() else { return };
        let Some(gamemaster) = room.roster.member(id).filter(|member| member.is_attached) else { return };
        let is_host = gamemaster.origin == Origin::Host;
        if store_if_changed(&mut self.access, room.access.info(is_host)) {
            events.send(id, Update::Access(self.access.clone()));
        }
        let addresses = if is_host { room.roster.addresses() } else { Vec::new() };
        if store_if_changed(&mut self.addresses, addresses) {
            events.send(id, Update::Addresses(self.addresses.clone()));
        }
    }

    fn publish_rules_and_maps(&mut self, room: &RoomState, events: &mut RoomEvents) {
        if store_if_changed(&mut self.rules, Some(*room.rules)) {
            events.broadcast(room.roster, &Update::Rules(*room.rules));
        }
        if store_if_changed(&mut self.catalogue, room.playlist.catalogue(room.rules.mode)) {
            events.broadcast(room.roster, &Update::Catalogue(self.catalogue.clone()));
        }
        if store_if_changed(&mut self.playlist, room.playlist.infos()) {
            events.broadcast(room.roster, &Update::Playlist(self.playlist.clone()));
        }
    }

    fn publish_players(&mut self, room: &RoomState, events: &mut RoomEvents) {
        let players = room.roster.player_infos(|player| room.game.is_some_and(|game| game.includes(player)));
        for &id in self.players.keys() {
            if !players.contains_key(&id) {
                events.broadcast(room.roster, &Update::Player(id, None));
            }
        }
        for (&id, info) in &players {
            if self.players.get(&id) != Some(info) {
                events.broadcast(room.roster, &Update::Player(id, Some(info.clone())));
            }
        }
        self.pings_ms.retain(|id, _| players.contains_key(id));
        self.players = players;
    }

    fn publish_stage(&mut self, room: &RoomState, events: &mut RoomEvents) {
        let stage = match room.game {
            Some(game) => Stage::Playing { paused_by: game.paused_by().cloned() },
            None => Stage::Lobby { starts_at: room.starts_at },
        };
        if self.stage.as_ref() != Some(&stage) {
            events.broadcast(room.roster, &Update::Stage(stage.clone()));
            self.stage = Some(stage);
        }
    }

    /// A round's first pace is in its snapshot, so only a change within a round is sent.
    fn publish_pace(&mut self, room: &RoomState, events: &mut RoomEvents) {
        let current = room.game.map(|game| RoundPace { round_id: game.live.header().id, pace: game.live.pace() });
        if let Some(current) = current
            && let Some(known) = self.pace
            && current.round_id == known.round_id
            && current.pace != known.pace
        {
            events.broadcast(room.roster, &Update::Pace(current.pace));
        }
        self.pace = current;
    }
}

/// Stores `current` in `known`, and returns whether it differed.
fn store_if_changed<T: PartialEq>(known: &mut T, current: T) -> bool {
    let has_changed = *known != current;
    *known = current;
    has_changed
}
