//! The members and players of a room, with distinct names and colours.

use super::request_limits::RequestLimits;
use crate::engine::Side;
use crate::engine::bots::Level;
use crate::engine::rules::Rules;
use crate::map::MapId;
use crate::net::colour::Colour;
use crate::net::origin::Origin;
use crate::net::protocol::*;
use crate::nickname::nickname;
use crate::text::Name;
use std::collections::BTreeMap;
use std::net::SocketAddr;

/// How many nicknames are tried for a new bot.
const BOT_NAMES_TRIED: u32 = 256;

/// One computer in the room.
pub struct Member {
    pub origin: Origin,
    os: Os,
    /// The member's players, by slot. There is at least one.
    players: Vec<PlayerId>,
    pub is_ready: bool,
    pub is_always_ready: bool,
    pub is_reconnecting: bool,
    /// Whether the member has been sent the room's state, so that changes make sense to it.
    pub is_attached: bool,
    pub ping_ms: u16,
    pub download: Option<MapDownload>,
    /// The id of the round that the member's last datagram showed it to have.
    pub loaded_round: Option<u8>,
    pub limits: RequestLimits,
}

impl Member {
    pub fn players(&self) -> &[PlayerId] {
        &self.players
    }
}

/// A map that a member lacks, and how much of it has arrived.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct MapDownload {
    pub map: MapId,
    pub percent: u8,
}

/// A person or a bot in the room.
pub struct Player {
    pub profile: Profile,
    pub driver: Driver,
    pub team: Option<Side>,
}

impl Player {
    pub fn is_bot(&self) -> bool {
        self.driver.member().is_none()
    }
}

/// Everyone in a room.
#[derive(Default)]
pub struct Roster {
    members: BTreeMap<MemberId, Member>,
    players: BTreeMap<PlayerId, Player>,
    gamemaster: Option<MemberId>,
}

impl Roster {
    pub fn has_no_people(&self) -> bool {
        self.members.is_empty()
    }

    pub fn player_count(&self) -> usize {
        self.players.len()
    }

    pub fn bot_count(&self) -> usize {
        self.players.values().filter(|player| player.is_bot()).count()
    }

    pub fn summaries(&self, room: RoomId) -> impl Iterator<Item = PlayerSummary> {
        self.players.iter().map(move |(&number, player)| {
            let member = self.member_of(number);
            PlayerSummary {
                room,
                number,
                name: player.profile.name.clone(),
                gamemaster: self.is_gamemaster(player),
                os: member.map(|member| member.os),
                ping_ms: member.map(|member| member.ping_ms),
                address: member.and_then(|member| member.origin.address()),
            }
        })
    }

    /// What a ban of this player would key on. A bot and the host have no identity.
    pub fn identity_of(&self, player: PlayerId) -> Option<PeerIdentity> {
        self.member_of(player)?.origin.identity()
    }

    pub(super) fn gamemaster(&self) -> Option<MemberId> {
        self.gamemaster
    }

    pub(super) fn members(&self) -> impl Iterator<Item = (MemberId, &Member)> {
        self.members.iter().map(|(&id, member)| (id, member))
    }

    pub(super) fn member(&self, id: MemberId) -> Option<&Member> {
        self.members.get(&id)
    }

    pub(super) fn member_mut(&mut self, id: MemberId) -> Option<&mut Member> {
        self.members.get_mut(&id)
    }

    /// The member at whose computer a player sits. A bot has none.
    pub(super) fn member_of(&self, player: PlayerId) -> Option<&Member> {
        self.members.get(&self.players.get(&player)?.driver.member()?)
    }

    pub(super) fn find_player(&self, id: PlayerId) -> Option<&Player> {
        self.players.get(&id)
    }

    /// A player who is known to be in the room.
    pub(super) fn player(&self, id: PlayerId) -> &Player {
        &self.players[&id]
    }

    /// The profile under which a member speaks, which is that of its first player.
    pub(super) fn first_profile(&self, member: MemberId) -> &Profile {
        &self.player(self.members[&member].players[0]).profile
    }

    /// The player's team, or without teams a side of their own.
    pub(super) fn side_of(&self, player: PlayerId) -> Side {
        self.player(player).team.unwrap_or(Side(player.0))
    }

    pub(super) fn attached_members(&self) -> impl Iterator<Item = MemberId> {
        self.members().filter(|(_, member)| member.is_attached).map(|(id, _)| id)
    }

    pub(super) fn addresses(&self) -> Vec<(MemberId, SocketAddr)> {
        self.members().filter_map(|(id, member)| Some((id, member.origin.address()?))).collect()
    }

    /// The bots, and the people who are ready and connected.
    pub(super) fn ready_players(&self) -> Vec<PlayerId> {
        let is_ready =
            |&id: &PlayerId| self.member_of(id).is_none_or(|member| member.is_ready && !member.is_reconnecting);
        self.players.keys().copied().filter(is_ready).collect()
    }

    pub(super) fn bots(&self) -> Vec<PlayerId> {
        self.players.iter().filter(|(_, player)| player.is_bot()).map(|(&id, _)| id).collect()
    }

    /// What the members are told about each player.
    pub(super) fn player_infos(&self, is_in_game: impl Fn(PlayerId) -> bool) -> BTreeMap<PlayerId, PlayerInfo> {
        let infos = self.players.iter().map(|(&id, player)| {
            let member = self.member_of(id);
            let info = PlayerInfo {
                profile: player.profile.clone(),
                driver: player.driver,
                team: player.team,
                gamemaster: self.is_gamemaster(player),
                ready: member.is_none_or(|member| member.is_ready),
                in_game: is_in_game(id),
                reconnecting: member.is_some_and(|member| member.is_reconnecting),
                loading_percent: member.and_then(|member| member.download).map(|download| download.percent),
            };
            (id, info)
        });
        infos.collect()
    }

    /// Checks that there are seats and free names for `group`, once the players for whom `gives_way` holds are gone.
    pub(super) fn check_group(
        &self,
        group: &PlayerGroup,
        gives_way: impl Fn(&Player) -> bool,
        rules: &Rules,
    ) -> Result<(), DisconnectReason> {
        let staying = self.players.values().filter(|player| !gives_way(player));
        let mut names: Vec<&Name> = staying.map(|player| &player.profile.name).collect();
        let total = names.len() + group.profiles().len();
        // Whoever opens a room gets in, whatever its limit.
        if total > (rules.player_limit as usize).max(self.players.len()) && !self.players.is_empty() {
            return Err(DisconnectReason::RoomFull);
        }
        for Profile { name, .. } in group.profiles() {
            if names.iter().any(|taken| taken.reads_like(name)) {
                return Err(DisconnectReason::NameTaken(name.clone()));
            }
            names.push(name);
        }
        Ok(())
    }

    /// The bots whose names or seats `group` needs, if it takes the place of the players that `replacing` has now.
    pub(super) fn bots_in_the_way(
        &self,
        group: &PlayerGroup,
        replacing: Option<MemberId>,
        rules: &Rules,
    ) -> Vec<PlayerId> {
        let has_wanted_name = |&bot: &PlayerId| {
            group.profiles().iter().any(|profile| profile.name.reads_like(&self.player(bot).profile.name))
        };
        let (mut in_the_way, others): (Vec<_>, Vec<_>) = self.bots().into_iter().partition(has_wanted_name);
        let replaced = replacing.map_or(0, |member| self.members[&member].players.len());
        let total = self.players.len() - in_the_way.len() - replaced + group.profiles().len();
        let surplus = total.saturating_sub(rules.player_limit as usize);
        in_the_way.extend(others.into_iter().rev().take(surplus));
        in_the_way
    }

    /// Adds a member, and returns its players.
    pub(super) fn add_member(
        &mut self,
        id: MemberId,
        origin: Origin,
        request: &JoinRequest,
        rules: &Rules,
    ) -> Vec<PlayerId> {
        let member = Member {
            origin,
            os: request.os,
            players: Vec::new(),
            is_ready: request.always_ready,
            is_always_ready: request.always_ready,
            is_reconnecting: false,
            is_attached: false,
            ping_ms: 0,
            download: None,
            loaded_round: None,
            limits: RequestLimits::default(),
        };
        self.members.insert(id, member);
        self.set_profiles(id, &request.players, rules)
    }

    /// Removes a member, and returns its players. The caller must then remove each of those.
    pub(super) fn remove_member(&mut self, id: MemberId) -> Vec<PlayerId> {
        self.members.remove(&id).map(|member| member.players).unwrap_or_default()
    }

    pub(super) fn remove_player(&mut self, id: PlayerId) -> Option<Player> {
        self.players.remove(&id)
    }

    pub(super) fn appoint_gamemaster_if_none(&mut self, member: MemberId) {
        self.gamemaster.get_or_insert(member);
    }

    /// Makes the member who has been here longest the gamemaster, preferring those whose link is up.
    pub(super) fn pass_on_gamemaster(&mut self) -> Option<MemberId> {
        self.gamemaster = self.members().min_by_key(|(_, member)| member.is_reconnecting).map(|(id, _)| id);
        self.gamemaster
    }

    /// Takes back the readiness of the members for whom `applies_to` holds, unless they are always ready.
    pub(super) fn reset_readiness(&mut self, applies_to: impl Fn(&Member) -> bool) {
        for member in self.members.values_mut() {
            if applies_to(member) {
                member.is_ready = member.is_always_ready;
            }
        }
    }

    /// If a member has more players than `group`, frees the slot of one whom the group no longer names. The caller
    /// must then remove that player.
    pub(super) fn free_surplus_slot(&mut self, member: MemberId, group: &PlayerGroup) -> Option<PlayerId> {
        let slots = &mut self.members.get_mut(&member)?.players;
        if slots.len() <= group.profiles().len() {
            return None;
        }
        let is_dropped =
            |id: &PlayerId| group.profiles().iter().all(|profile| profile.name != self.players[id].profile.name);
        let slot = slots.iter().rposition(is_dropped)?;
        Some(slots.remove(slot))
    }

    /// Gives a member's slots these profiles, and returns the players who are new.
    pub(super) fn set_profiles(&mut self, member: MemberId, group: &PlayerGroup, rules: &Rules) -> Vec<PlayerId> {
        let os = self.members[&member].os;
        let mut slots = self.members[&member].players.clone();
        let old_count = slots.len();
        for (slot, wanted) in (0..).zip(group.profiles()) {
            let driver = Driver::Person { member, slot, os };
            match slots.get(usize::from(slot)) {
                Some(&id) => self.update_player(id, wanted.clone(), driver),
                None => slots.push(self.add_player(wanted.clone(), driver, rules)),
            }
        }
        for &person in &slots {
            self.recolour_bots_that_clash_with(person);
        }
        let added = slots[old_count..].to_vec();
        if let Some(member) = self.members.get_mut(&member) {
            member.players = slots;
        }
        added
    }

    /// Adds a bot with a free name that shares as few words as possible with the others.
    pub(super) fn add_bot(
        &mut self,
        level: Level,
        name_seed: u32,
        rules: &Rules,
    ) -> Result<PlayerId, DisconnectReason> {
        if self.players.len() >= rules.player_limit as usize {
            return Err(DisconnectReason::RoomFull);
        }
        let names = || self.players.values().map(|player| &player.profile.name);
        let words_taken: Vec<&str> = names().flat_map(|name| name.as_str().split(' ')).collect();
        let name = (0..BOT_NAMES_TRIED)
            .map(|nth| nickname(name_seed % BOT_NAMES_TRIED + nth))
            .filter(|name| !names().any(|taken| taken.reads_like(name)))
            .min_by_key(|name| name.as_str().split(' ').filter(|word| words_taken.contains(word)).count())
            .ok_or(DisconnectReason::RoomFull)?;
        Ok(self.add_player(Profile { name, colour: Colour::PALETTE[0] }, Driver::Bot(level), rules))
    }

    /// Moves a player to a team, if the rules have that team.
    pub(super) fn set_team(&mut self, player: PlayerId, team: Side, rules: &Rules) {
        if u32::from(team.0) < rules.teams
            && let Some(player) = self.players.get_mut(&player)
        {
            player.team = Some(team);
        }
    }

    /// Puts the players into the rules' teams in turn, those who are ready first.
    pub(super) fn deal_teams(&mut self, rules: &Rules) {
        let ready = self.ready_players();
        let mut players: Vec<_> = self.players.iter_mut().collect();
        players.sort_by_key(|(id, _)| !ready.contains(id));
        for (nth, (_, player)) in (0u32..).zip(players) {
            player.team = nth.checked_rem(rules.teams).map(|team| Side(team as u8));
        }
    }

    fn is_gamemaster(&self, player: &Player) -> bool {
        matches!(player.driver, Driver::Person { member, slot: 0, .. } if Some(member) == self.gamemaster)
    }

    /// Adds a player with the lowest free number, in the smallest team.
    fn add_player(&mut self, wanted: Profile, driver: Driver, rules: &Rules) -> PlayerId {
        let id = (0..=u8::MAX).map(PlayerId).find(|id| !self.players.contains_key(id)).expect("at most 64 are taken");
        let team_size = |team: &Side| self.players.values().filter(|player| player.team == Some(*team)).count();
        let team = (0..rules.teams as u8).map(Side).min_by_key(team_size);
        let profile = self.with_free_colour(wanted, id, driver);
        self.players.insert(id, Player { profile, driver, team });
        id
    }

    fn update_player(&mut self, id: PlayerId, wanted: Profile, driver: Driver) {
        let profile = self.with_free_colour(wanted, id, driver);
        if let Some(player) = self.players.get_mut(&id) {
            player.profile = profile;
            player.driver = driver;
        }
    }

    /// The profile with a colour that stands out. A person's colour gives way only to other people's.
    fn with_free_colour(&self, wanted: Profile, id: PlayerId, driver: Driver) -> Profile {
        let is_bot = driver.member().is_none();
        let rivals = self.players.iter().filter(|&(&other_id, other)| other_id != id && (is_bot || !other.is_bot()));
        let taken: Vec<Colour> = rivals.map(|(_, player)| player.profile.colour).collect();
        Profile { colour: wanted.colour.distinct_from(&taken), ..wanted }
    }

    fn recolour_bots_that_clash_with(&mut self, person: PlayerId) {
        let taken = [self.player(person).profile.colour];
        for id in self.bots() {
            let Player { profile, driver, .. } = self.player(id);
            if profile.colour.distinct_from(&taken) != profile.colour {
                self.update_player(id, profile.clone(), *driver);
            }
        }
    }
}
