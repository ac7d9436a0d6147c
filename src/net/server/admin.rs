//! Carrying out an operator's requests.

use super::bans::BanList;
use super::directory::RoomDirectory;
use crate::net::protocol::*;
use crate::net::room::{RoomConfig, RoomKind};
use crate::text::{ChatLine, Name};
use rand::RngExt;
use rand::rngs::StdRng;

/// The parts of a server that an operator can read and change. The server checks who may ask for what.
pub struct AdminHandler<'a> {
    pub rooms: &'a mut RoomDirectory,
    pub bans: &'a mut BanList,
    pub secrets: &'a mut StdRng,
    /// A guest is shown no address, and nobody in a room with a password.
    pub is_admin: bool,
}

impl AdminHandler<'_> {
    pub fn carry_out(&mut self, request: AdminRequest) -> Result<AdminReply, Refusal> {
        match request {
            AdminRequest::Rooms => Ok(AdminReply::Rooms(self.rooms.listing())),
            AdminRequest::Players => Ok(AdminReply::Players(self.players().collect())),
            AdminRequest::Bans => Ok(AdminReply::Bans(self.bans.to_vec())),
            AdminRequest::Create { name, preset } => {
                let rules = self.rooms.check_new_room(&name, &preset)?;
                let config = RoomConfig::new(name, RoomKind::Open, rules);
                Ok(AdminReply::Created(self.rooms.open(config, None, self.secrets.random())))
            }
            AdminRequest::Close { room, reason } => {
                self.rooms.close(self.find_room(&room)?, DisconnectReason::RoomClosed(reason));
                Ok(AdminReply::Done)
            }
            AdminRequest::Kick { player, room, reason, ban } => {
                let player = self.find_player(&player, room.as_ref())?;
                self.kick(player, reason, ban)
            }
            AdminRequest::BanAddress { address, reason } => {
                self.ban(Ban { peer: address.into(), player: None, reason })
            }
            AdminRequest::Unban(address) => {
                self.bans.lift(address.into())?;
                Ok(AdminReply::Done)
            }
            AdminRequest::Say { room: Some(room), line } => {
                self.rooms.update(self.find_room(&room)?, |room| room.announce(News::Operator(line)));
                Ok(AdminReply::Done)
            }
            AdminRequest::Say { room: None, line } => {
                self.rooms.update_all(|room| room.announce(News::Operator(line.clone())));
                Ok(AdminReply::Done)
            }
        }
    }

    fn players(&self) -> impl Iterator<Item = PlayerSummary> {
        self.rooms
            .iter()
            .filter(|(_, room)| self.is_admin || !room.access().is_locked())
            .flat_map(|(id, room)| room.roster().summaries(id))
            .map(|player| PlayerSummary { address: player.address.filter(|_| self.is_admin), ..player })
    }

    /// Finds a room by number or name. The number comes first, so that no player can name a room to pass for another.
    fn find_room(&self, name: &Name) -> Result<RoomId, Refusal> {
        let numbered = name.as_str().parse().ok().map(RoomId).filter(|&id| self.rooms.get(id).is_some());
        numbered.or_else(|| self.rooms.find_by_name(name)).ok_or_else(|| Refusal::NoSuchRoom(name.clone()))
    }

    fn find_player(&self, name: &Name, room: Option<&Name>) -> Result<PlayerSummary, Refusal> {
        let room = room.map(|room| self.find_room(room)).transpose()?;
        let mut found =
            self.players().filter(|player| player.name.reads_like(name) && room.is_none_or(|room| room == player.room));
        let first = found.next().ok_or_else(|| Refusal::NoSuchPlayer(name.clone()))?;
        if found.next().is_some() { Err(Refusal::SeveralPlayers(name.clone())) } else { Ok(first) }
    }

    /// A player with no identity to ban, such as a bot, is only kicked out.
    fn kick(&mut self, player: PlayerSummary, reason: Option<ChatLine>, is_ban: bool) -> Result<AdminReply, Refusal> {
        let identity = self.rooms.get(player.room).and_then(|room| room.roster().identity_of(player.number));
        if is_ban && let Some(peer) = identity {
            return self.ban(Ban { peer, player: Some(player.name), reason });
        }
        self.rooms.update(player.room, |room| room.expel(player.number, DisconnectReason::Kicked(reason)));
        Ok(AdminReply::Done)
    }

    fn ban(&mut self, ban: Ban) -> Result<AdminReply, Refusal> {
        self.bans.add(ban.clone())?;
        self.rooms.update_all(|room| room.expel_banned(&ban));
        Ok(AdminReply::Bans(vec![ban]))
    }
}
