//! What an operator can ask. Whatever changes anything, or shows an address, needs an admin account.

use super::peer::ConnectionId;
use super::{RoomConfig, Server, ServerJob};
use crate::net::protocol::*;
use crate::net::room::{Room, RoomKind};
use crate::text::Name;
use rand::RngExt;

/// Keeps their file within what is read back.
const BANS_MAX: usize = 256;

impl Server {
    pub(super) fn operate(&mut self, id: ConnectionId, request: AdminRequest) -> Result<AdminReply, Refusal> {
        let admin = self.account_of(id).filter(|account| account.admin).map(|account| account.name.clone());
        match (&admin, &request) {
            (None, AdminRequest::Players) => self.check_standing(id)?,
            (_, AdminRequest::Rooms) | (Some(_), AdminRequest::Players | AdminRequest::Bans) => {}
            (Some(admin), _) => {
                let result = self.carry_out(request.clone(), true);
                log::info!(
                    "{}",
                    crate::wording::server_event(&super::ServerEvent::AdminRequest {
                        admin: admin.clone(),
                        request,
                        refusal: result.clone().err()
                    })
                );
                return result;
            }
            (None, _) => return Err(Refusal::NotAdmin),
        }
        self.carry_out(request, admin.is_some())
    }

    fn carry_out(&mut self, request: AdminRequest, is_admin: bool) -> Result<AdminReply, Refusal> {
        match request {
            AdminRequest::Rooms => return Ok(AdminReply::Rooms(self.listing())),
            AdminRequest::Players => {
                // Who is behind a password is not for guests to see.
                let is_shown =
                    |record: &PlayerSummary| is_admin || !self.rooms.get(record.room).is_some_and(Room::is_locked);
                let records = self
                    .records()
                    .filter(is_shown)
                    .map(|record| PlayerSummary { address: record.address.filter(|_| is_admin), ..record });
                return Ok(AdminReply::Players(records.collect()));
            }
            AdminRequest::Bans => return Ok(AdminReply::Bans(self.config.bans.clone())),
            AdminRequest::Create { name, preset } => {
                let rules = self.check_new_room(&name, &preset)?;
                return Ok(AdminReply::Created(self.rooms.open(
                    RoomConfig::new(name, RoomKind::Open, rules),
                    None,
                    self.secrets.random(),
                )));
            }
            AdminRequest::Close { room, reason } => {
                self.rooms.close(self.find_room(&room)?, DisconnectReason::RoomClosed(reason))
            }
            AdminRequest::Kick { player, room, reason, ban } => {
                let record = self.find_player(&player, room.as_ref())?;
                match record.address.filter(|_| ban) {
                    Some(address) => {
                        return self.ban(Ban { peer: address.ip().into(), player: Some(record.name), reason });
                    }
                    None => {
                        _ = self
                            .rooms
                            .with(record.room, |room| room.expel(record.number, DisconnectReason::Kicked(reason)))
                    }
                }
            }
            AdminRequest::BanAddress { address, reason } => {
                return self.ban(Ban { peer: address.into(), player: None, reason });
            }
            AdminRequest::Unban(address) => {
                let index =
                    self.config.bans.iter().position(|ban| ban.peer == address.into()).ok_or(Refusal::NotBanned)?;
                self.config.bans.remove(index);
                self.chores.push_back(ServerJob::SaveBans(self.config.bans.clone()));
            }
            AdminRequest::Say { room: Some(room), line } => {
                self.rooms.with(self.find_room(&room)?, |room| room.announce(News::Operator(line)));
            }
            AdminRequest::Say { room: None, line } => {
                self.rooms.each(|room| room.announce(News::Operator(line.clone())))
            }
        }
        Ok(AdminReply::Done)
    }

    fn records(&self) -> impl Iterator<Item = PlayerSummary> {
        self.rooms.iter().flat_map(|(id, room)| room.records(id))
    }

    /// A number comes first, so that no player can name a room to stand in for another.
    fn find_room(&self, name: &Name) -> Result<RoomId, Refusal> {
        let numbered = name.as_str().parse().ok().map(RoomId).filter(|&id| self.rooms.get(id).is_some());
        numbered.or_else(|| self.rooms.named(name)).ok_or_else(|| Refusal::NoSuchRoom(name.clone()))
    }

    fn find_player(&self, name: &Name, room: Option<&Name>) -> Result<PlayerSummary, Refusal> {
        let room = room.map(|room| self.find_room(room)).transpose()?;
        let mut found =
            self.records().filter(|record| record.name.reads_like(name) && room.is_none_or(|room| room == record.room));
        match (found.next(), found.next()) {
            (Some(record), None) => Ok(record),
            (Some(_), Some(_)) => Err(Refusal::SeveralPlayers(name.clone())),
            (None, _) => Err(Refusal::NoSuchPlayer(name.clone())),
        }
    }

    fn ban(&mut self, ban: Ban) -> Result<AdminReply, Refusal> {
        self.config.bans.retain(|older| older.peer != ban.peer);
        if self.config.bans.len() >= BANS_MAX {
            return Err(Refusal::TooManyBans);
        }
        self.rooms.each(|room| room.expel_all(&ban));
        self.config.bans.push(ban.clone());
        self.chores.push_back(ServerJob::SaveBans(self.config.bans.clone()));
        Ok(AdminReply::Bans(vec![ban]))
    }
}
