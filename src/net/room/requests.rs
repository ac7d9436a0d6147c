//! Each request, checked against its sender's role and the room's phase.

use super::Origin;
use super::{Departure, Phase, Room, RoomKind};
use crate::engine::Side;
use crate::engine::rules::Rules;
use crate::net::protocol::*;
use crate::net::time::ServerTime;
use crate::net::token_bucket::Rate;
use rand::Rng;
use std::time::Duration;

const CHAT: Rate = Rate { burst: 5, every: Duration::from_secs(1) };
/// Of what everyone must then be told. A nickname changes with each letter that is typed.
const CHANGES: Rate = Rate { burst: 60, every: Duration::from_millis(250) };
/// Lining up a full room takes milliseconds, which a dedicated server's other rooms would wait for.
const STARTS: Rate = Rate { burst: 10, every: Duration::from_secs(2) };
const REPAIRS: Rate = Rate { burst: 2, every: Duration::from_secs(1) };

impl Room {
    /// No honest client is ever refused with [`Refusal::NotGamemaster`].
    pub fn handle(&mut self, now: ServerTime, from: MemberId, request: Request) -> Result<(), Refusal> {
        let is_gamemaster = self.roster.gamemaster == Some(from);
        let Some(member) = self.roster.members.get_mut(&from) else { return Ok(()) };
        let (speaker, players) = (self.roster.players[&member.players[0]].profile.clone(), member.players.clone());
        let is_playing =
            matches!(&self.phase, Phase::Playing(game) if players.iter().any(|&player| game.includes(player)));
        // With no gamemaster, someone who paused and walked away must not hold up those who come.
        let is_unwatched = self.hosting == RoomKind::Open && request == Request::Resume;
        let may_pause = is_gamemaster || (self.rules.anyone_pauses && is_playing) || is_unwatched;
        let is_allowed = match request {
            _ if member.origin == Origin::Host => true,
            Request::Gamemaster(GamemasterRequest::Start) => member.starts.take(STARTS, now),
            Request::Gamemaster(_) | Request::Chat(_) | Request::Repair => true,
            _ => member.changes.take(CHANGES, now),
        };
        if !is_allowed {
            return Err(Refusal::TooFast);
        }
        self.board.touch();
        match request {
            Request::Ready(ready) => member.ready = ready || is_playing,
            Request::AlwaysReady(always) => (member.always_ready, member.ready) = (always, member.ready || always),
            Request::Players(_) if is_playing => return Err(Refusal::GameRunning),
            Request::Players(party) => self.change_party(from, &party)?,
            Request::Team(player, _) if !is_gamemaster && !players.contains(&player) => {}
            Request::Team(player, team) => self.change_team(player, team)?,
            Request::Chat(_) if !member.chat.take(CHAT, now) => return Err(Refusal::TooFast),
            Request::Chat(line) => self.announce(News::Chat(speaker, line)),
            Request::Pause | Request::Resume if !may_pause => {
                return Err(Refusal::MayNotPause);
            }
            Request::Pause | Request::Resume => {
                if let Phase::Playing(game) = &mut self.phase {
                    game.set_paused(now, (request == Request::Pause).then_some(speaker.name));
                }
            }
            Request::Repair if member.repairs.take(REPAIRS, now) => self.send_snapshot(from),
            Request::Repair | Request::Directory(_) => {}
            Request::Gamemaster(order) if is_gamemaster => self.obey(now, order)?,
            Request::Gamemaster(_) => return Err(Refusal::NotGamemaster),
        }
        Ok(())
    }

    fn obey(&mut self, now: ServerTime, order: GamemasterRequest) -> Result<(), Refusal> {
        match order {
            GamemasterRequest::Rules(_) | GamemasterRequest::Maps(_) | GamemasterRequest::Start
                if self.game().is_some() =>
            {
                return Err(Refusal::GameRunning);
            }
            GamemasterRequest::Rules(rules) => self.change_rules(rules),
            GamemasterRequest::Maps(mut names) => {
                names.truncate(MAPS_CHOSEN_MAX);
                (self.maps_chosen, self.maps_played) = (names, 0);
                self.pick_maps();
            }
            GamemasterRequest::Start => self.start(now, self.roster.ready_players())?,
            GamemasterRequest::EndGame => self.end_game(None),
            GamemasterRequest::Kick { player, reason, ban } => self.kick(player, reason, ban),
            GamemasterRequest::LiftBans => self.door.bans.clear(),
            GamemasterRequest::Password(password) => self.door.password = password,
            GamemasterRequest::AddBot(level) => {
                let bot = self.roster.add_bot(level, self.seeds.next_u32(), &self.rules)?;
                self.announce(News::Joined(self.roster.players[&bot].profile.clone()));
            }
            GamemasterRequest::AskFirst(asks) => {
                if let RoomKind::Embedded { ask_first } | RoomKind::Created { ask_first } = &mut self.hosting {
                    *ask_first = asks;
                }
            }
            GamemasterRequest::Decide { applicant, accept } => self.decide(applicant, accept),
        }
        Ok(())
    }

    /// Players agreed to the old rules, so they are asked again.
    fn change_rules(&mut self, rules: Rules) {
        let old = std::mem::replace(&mut self.rules, rules);
        self.maps_played *= usize::from(old.mode == rules.mode);
        self.pick_maps();
        if old.teams != rules.teams {
            self.roster.deal_teams(&rules);
        }
        if old != rules {
            self.roster.members.values_mut().for_each(|member| member.ready = member.always_ready);
        }
    }

    fn change_party(&mut self, member: MemberId, party: &PlayerGroup) -> Result<(), Refusal> {
        self.check_party(party, Some(member))?;
        self.make_way_for(party, Some(member));
        while let Some(player) = self.roster.take_surplus(member, party) {
            self.remove_player(player, Departure::Left);
        }
        for player in self.roster.seat(member, party, &self.rules) {
            self.announce(News::Joined(self.roster.players[&player].profile.clone()));
        }
        Ok(())
    }

    fn change_team(&mut self, player: PlayerId, team: Side) -> Result<(), Refusal> {
        if self.game().is_some_and(|game| game.includes(player)) {
            return Err(Refusal::GameRunning);
        }
        if let Some(player) = self.roster.players.get_mut(&player).filter(|_| u32::from(team.0) < self.rules.teams) {
            player.team = Some(team);
        }
        Ok(())
    }
}
