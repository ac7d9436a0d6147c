//! The members and players of a room, with distinct names and colours.

use super::Origin;
use crate::engine::Side;
use crate::engine::bots::Level;
use crate::engine::rules::Rules;
use crate::map::MapId;
use crate::net::colour::Colour;
use crate::net::protocol::*;
use crate::net::token_bucket::TokenBucket;
use crate::nickname::nickname;
use crate::text::Name;
use std::collections::BTreeMap;

pub struct Member {
    pub origin: Origin,
    pub os: Os,
    /// By slot.
    pub players: Vec<PlayerId>,
    pub ready: bool,
    pub always_ready: bool,
    pub reconnecting: bool,
    /// It has been told the room's state, so that changes make sense to it.
    pub briefed: bool,
    pub ping_ms: u16,
    /// A map that it is getting, and how many percent of it it has.
    pub lacks: Option<(MapId, u8)>,
    /// The round that it last showed it has.
    pub follows: Option<u8>,
    pub chat: TokenBucket,
    pub changes: TokenBucket,
    pub starts: TokenBucket,
    pub repairs: TokenBucket,
}

pub struct Player {
    pub profile: Profile,
    pub driver: Driver,
    pub team: Option<Side>,
}

#[derive(Default)]
pub struct Roster {
    pub members: BTreeMap<MemberId, Member>,
    pub players: BTreeMap<PlayerId, Player>,
    pub gamemaster: Option<MemberId>,
}

impl Roster {
    /// The member who has been here longest, of those whose link is up if there is one.
    pub fn heir(&self) -> Option<MemberId> {
        self.members.iter().min_by_key(|(_, member)| member.reconnecting).map(|(&id, _)| id)
    }

    pub fn is_gamemaster(&self, player: &Player) -> bool {
        matches!(player.driver, Driver::Person { member, slot: 0, .. } if Some(member) == self.gamemaster)
    }

    pub fn records(&self, room: RoomId) -> impl Iterator<Item = PlayerSummary> {
        self.players.iter().map(move |(&number, player)| {
            let member = self.member_of(player);
            let (os, ping_ms, address) =
                (member.map(|m| m.os), member.map(|m| m.ping_ms), member.and_then(|m| m.origin.address()));
            PlayerSummary {
                room,
                number,
                name: player.profile.name.clone(),
                gamemaster: self.is_gamemaster(player),
                os,
                ping_ms,
                address,
            }
        })
    }

    pub fn audience(&self) -> Vec<MemberId> {
        self.members.iter().filter(|(_, member)| member.briefed).map(|(&id, _)| id).collect()
    }

    /// None for a bot.
    pub fn member_of(&self, player: &Player) -> Option<&Member> {
        self.members.get(&player.driver.member()?)
    }

    pub fn ready_players(&self) -> Vec<PlayerId> {
        let is_ready =
            |player: &Player| self.member_of(player).is_none_or(|member| member.ready && !member.reconnecting);
        self.players.iter().filter(|(_, player)| is_ready(player)).map(|(&id, _)| id).collect()
    }

    pub fn bots(&self) -> Vec<PlayerId> {
        self.players.iter().filter(|(_, player)| player.driver.member().is_none()).map(|(&id, _)| id).collect()
    }

    /// Whether `party` can be seated once the players for whom `gives_way` holds are gone.
    pub fn check(
        &self,
        party: &PlayerGroup,
        gives_way: impl Fn(&Player) -> bool,
        rules: &Rules,
    ) -> Result<(), DisconnectReason> {
        let others = self.players.values().filter(|player| !gives_way(player));
        let mut names: Vec<&Name> = others.map(|player| &player.profile.name).collect();
        let total = names.len() + party.profiles().len();
        // Whoever opens a room gets in, whatever its limit.
        if total > (rules.player_limit as usize).max(self.players.len()) && !self.players.is_empty() {
            return Err(DisconnectReason::RoomFull);
        }
        for Profile { name, .. } in party.profiles() {
            if names.iter().any(|taken| taken.reads_like(name)) {
                return Err(DisconnectReason::NameTaken(name.clone()));
            }
            names.push(name);
        }
        Ok(())
    }

    pub fn add_member(
        &mut self,
        id: MemberId,
        origin: Origin,
        application: &JoinRequest,
        rules: &Rules,
    ) -> Vec<PlayerId> {
        let member = Member {
            origin,
            os: application.os,
            players: Vec::new(),
            ready: application.always_ready,
            always_ready: application.always_ready,
            reconnecting: false,
            briefed: false,
            ping_ms: 0,
            lacks: None,
            follows: None,
            chat: TokenBucket::default(),
            changes: TokenBucket::default(),
            starts: TokenBucket::default(),
            repairs: TokenBucket::default(),
        };
        self.members.insert(id, member);
        self.seat(id, &application.players, rules)
    }

    /// If a member has more players than `party`, takes out one whom the party no longer names.
    pub fn take_surplus(&mut self, member: MemberId, party: &PlayerGroup) -> Option<PlayerId> {
        let players =
            &mut self.members.get_mut(&member).filter(|member| member.players.len() > party.profiles().len())?.players;
        let is_dropped =
            |id: &PlayerId| party.profiles().iter().all(|profile| profile.name != self.players[id].profile.name);
        Some(players.remove(players.iter().rposition(is_dropped)?))
    }

    /// Gives a member's slots these profiles, and returns the players who are new.
    pub fn seat(&mut self, member: MemberId, party: &PlayerGroup, rules: &Rules) -> Vec<PlayerId> {
        let (os, mut players) = (self.members[&member].os, self.members[&member].players.clone());
        let known = players.len();
        for (slot, wish) in (0..).zip(party.profiles()) {
            let driver = Driver::Person { member, slot, os };
            match players.get(usize::from(slot)).copied() {
                Some(id) => {
                    let profile = self.with_free_colour(wish.clone(), id, driver);
                    self.players.entry(id).and_modify(|player| (player.profile, player.driver) = (profile, driver));
                }
                None => players.push(self.add_player(wish.clone(), driver, rules)),
            }
        }
        players.iter().for_each(|&person| self.recolour_bots_that_clash_with(person));
        let added = players[known..].to_vec();
        self.members.entry(member).and_modify(|member| member.players = players);
        added
    }

    pub fn add_bot(&mut self, level: Level, first_name: u32, rules: &Rules) -> Result<PlayerId, DisconnectReason> {
        if self.players.len() >= rules.player_limit as usize {
            return Err(DisconnectReason::RoomFull);
        }
        let is_free = |name: &Name| !self.players.values().any(|player| player.profile.name.reads_like(name));
        let words_taken: Vec<&str> =
            self.players.values().flat_map(|player| player.profile.name.as_str().split(' ')).collect();
        let words_shared = |name: &Name| name.as_str().split(' ').filter(|word| words_taken.contains(word)).count();
        let name = (0..256).map(|nth| nickname(first_name % 256 + nth)).filter(is_free).min_by_key(words_shared);
        let profile = Profile { name: name.ok_or(DisconnectReason::RoomFull)?, colour: Colour::PALETTE[0] };
        Ok(self.add_player(profile, Driver::Bot(level), rules))
    }

    /// Puts the players into the rules' teams in turn.
    pub fn deal_teams(&mut self, rules: &Rules) {
        let ready = self.ready_players();
        let mut players: Vec<_> = self.players.iter_mut().collect();
        players.sort_by_key(|(id, _)| !ready.contains(id));
        for (nth, (_, player)) in (0u32..).zip(players) {
            player.team = nth.checked_rem(rules.teams).map(|team| Side(team as u8));
        }
    }

    fn add_player(&mut self, wish: Profile, driver: Driver, rules: &Rules) -> PlayerId {
        let id = (0..=u8::MAX).map(PlayerId).find(|id| !self.players.contains_key(id)).expect("at most 64 are taken");
        let size = |team: &Side| self.players.values().filter(|player| player.team == Some(*team)).count();
        let team = (0..rules.teams as u8).map(Side).min_by_key(size);
        self.players.insert(id, Player { profile: self.with_free_colour(wish, id, driver), driver, team });
        id
    }

    /// People give way only to people.
    fn with_free_colour(&self, wish: Profile, id: PlayerId, driver: Driver) -> Profile {
        let counts = |other: &Player| driver.member().is_none() || other.driver.member().is_some();
        let others = self.players.iter().filter(|&(&other, player)| other != id && counts(player));
        let taken: Vec<Colour> = others.map(|(_, player)| player.profile.colour).collect();
        Profile { colour: wish.colour.distinct_from(&taken), ..wish }
    }

    fn recolour_bots_that_clash_with(&mut self, person: PlayerId) {
        let theirs = [self.players[&person].profile.colour];
        let clashes = |bot: &Player| {
            bot.driver.member().is_none() && bot.profile.colour.distinct_from(&theirs) != bot.profile.colour
        };
        for id in self.players.iter().filter(|(_, player)| clashes(player)).map(|(&id, _)| id).collect::<Vec<_>>() {
            let profile = self.with_free_colour(self.players[&id].profile.clone(), id, self.players[&id].driver);
            self.players.entry(id).and_modify(|bot| bot.profile = profile);
        }
    }
}
