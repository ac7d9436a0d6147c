//! A room: who is in it, who may ask for what, and the game that they play.
//!
//! [`Room`] checks each request and coordinates its parts, each of which owns its own data.

mod access;
mod config;
mod events;
mod game;
mod key_queue;
mod live_round;
mod playlist;
mod publisher;
mod request_limits;
mod roster;
mod seeds;
mod standings;
mod start_timer;

pub use access::AccessControl;
pub use config::{FillerBots, RoomConfig, RoomKind};
pub use events::{MemberEvent, RoomEvent};
pub use live_round::LiveRound;
pub use roster::Roster;

use super::origin::Origin;
use super::play_event::PlayEvent;
use super::protocol::*;
use super::time::ServerTime;
use crate::engine::Simulation;
use crate::engine::rules::Rules;
use crate::map::{Library, Map, MapId};
use crate::text::{ChatLine, Name};
use access::Application;
use events::RoomEvents;
use game::{Game, GameStep};
use playlist::Playlist;
use publisher::{Publisher, RoomState};
use roster::{MapDownload, Player};
use seeds::SeedSource;
use start_timer::StartTimer;
use std::sync::Arc;

/// Why a member is no longer in the room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Departure {
    Left,
    Kicked,
    /// The member's seat was held, and it did not come back.
    Lost,
}

/// Whether a room is between games or in one.
enum Phase {
    Lobby(StartTimer),
    Playing(Box<Game>),
}

impl Phase {
    fn new_lobby() -> Phase {
        Phase::Lobby(StartTimer::default())
    }

    fn game(&self) -> Option<&Game> {
        match self {
            Phase::Lobby(_) => None,
            Phase::Playing(game) => Some(game),
        }
    }

    fn starts_at(&self) -> Option<ServerTime> {
        match self {
            Phase::Lobby(timer) => timer.starts_at(),
            Phase::Playing(_) => None,
        }
    }
}

/// One room of a server. It does no I/O: whatever it has to say comes out of [`Room::poll_event`].
pub struct Room {
    name: Name,
    kind: RoomKind,
    filler_bots: Option<FillerBots>,
    rules: Rules,
    playlist: Playlist,
    roster: Roster,
    access: AccessControl,
    phase: Phase,
    seeds: SeedSource,
    publisher: Publisher,
    events: RoomEvents,
}

impl Room {
    pub fn new(id: RoomId, config: &RoomConfig, library: Library, seed: u64) -> Room {
        let asks_first = match config.kind {
            RoomKind::Embedded { ask_first } | RoomKind::Created { ask_first } => ask_first,
            RoomKind::Open => false,
        };
        Room {
            name: config.name.clone(),
            kind: config.kind,
            filler_bots: config.filler_bots,
            rules: config.rules,
            playlist: Playlist::new(library, config.rules.mode, config.maps.clone()),
            roster: Roster::default(),
            access: AccessControl::new(config.password.clone(), asks_first),
            phase: Phase::new_lobby(),
            seeds: SeedSource::new(id, seed),
            publisher: Publisher::default(),
            events: RoomEvents::default(),
        }
    }

    pub fn name(&self) -> &Name {
        &self.name
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    pub fn access(&self) -> &AccessControl {
        &self.access
    }

    /// The round that is being played, if any.
    pub fn live(&self) -> Option<&LiveRound> {
        self.phase.game().map(|game| &game.live)
    }

    /// A map of the playlist.
    pub fn map(&self, id: MapId) -> Option<&Map> {
        self.playlist.find(id)
    }

    /// An embedded room lets nobody in before its host, so that the host is player 0.
    pub fn awaits_host(&self) -> bool {
        matches!(self.kind, RoomKind::Embedded { .. }) && self.roster.gamemaster().is_none()
    }

    /// When the room next has something to play.
    pub fn next_wake(&self) -> Option<ServerTime> {
        match &self.phase {
            Phase::Lobby(timer) => timer.starts_at(),
            Phase::Playing(game) => game.next_wake(),
        }
    }

    pub fn poll_event(&mut self) -> Option<RoomEvent> {
        self.events.pop()
    }

    pub fn announce(&mut self, news: News) {
        self.events.announce(&self.roster, news);
    }

    pub fn set_library(&mut self, library: Library) {
        self.playlist.set_library(library);
        self.refresh_playlist();
    }

    fn refresh_playlist(&mut self) {
        // A game keeps the maps that it began with.
        if self.phase.game().is_none() {
            self.playlist.refresh(self.rules.mode);
        }
        self.publisher.mark_dirty();
    }

    fn publish(&mut self) {
        let state = RoomState {
            rules: &self.rules,
            playlist: &self.playlist,
            roster: &self.roster,
            access: &self.access,
            game: self.phase.game(),
            starts_at: self.phase.starts_at(),
        };
        self.publisher.publish(&state, &mut self.events);
    }

    fn send_snapshot(&mut self, member: MemberId) {
        if let Some(game) = self.phase.game() {
            self.events.send(member, Update::Round(Box::new(game.live.snapshot())));
        }
    }
}

// Joining and leaving.
impl Room {
    /// Checks that a request to join would get in, or as far as the gamemaster. The caller checks the password.
    pub fn check_join(&self, origin: Origin, request: &JoinRequest) -> Result<(), DisconnectReason> {
        self.access.check_bans(origin)?;
        self.check_group(&request.players, None)?;
        self.access.check_queue(origin)
    }

    /// Admits a member whose request has passed [`Room::check_join`], or has it wait for the gamemaster.
    pub fn join(&mut self, member: MemberId, origin: Origin, request: JoinRequest) {
        let application = Application { request, origin };
        if origin != Origin::Host && self.access.asks_first() {
            self.access.add_applicant(member, application);
            self.events.send(member, Update::Waiting { game_running: self.phase.game().is_some() });
        } else {
            self.admit(member, &application);
        }
        self.publisher.mark_dirty();
    }

    /// Sends a member on a new connection the room's whole state. Its keys start afresh.
    pub fn attach(&mut self, id: MemberId, origin: Origin) {
        self.publish();
        self.publisher.send_state(id, &mut self.events);
        if let Some(member) = self.roster.member_mut(id) {
            member.origin = origin;
            member.is_attached = true;
            member.is_reconnecting = false;
        }
        if let Phase::Playing(game) = &mut self.phase {
            game.live.restart_key_queue(id);
        }
        if self.roster.gamemaster() == Some(id) {
            self.publisher.reset_gamemaster();
        }
        self.send_snapshot(id);
        self.publisher.mark_dirty();
    }

    pub fn set_reconnecting(&mut self, id: MemberId, is_reconnecting: bool) {
        if let Some(member) = self.roster.member_mut(id)
            && member.is_reconnecting != is_reconnecting
        {
            member.is_reconnecting = is_reconnecting;
            self.publisher.mark_dirty();
        }
    }

    /// Removes a member with all its players, or an applicant.
    pub fn remove_member(&mut self, member: MemberId, departure: Departure) {
        self.access.remove_applicant(member);
        for player in self.roster.remove_member(member) {
            self.remove_player(player, departure);
        }
        if self.roster.gamemaster() == Some(member) {
            if let Some(successor) = self.roster.pass_on_gamemaster() {
                self.announce(News::NewGamemaster(self.roster.first_profile(successor).clone()));
            }
            self.publisher.reset_gamemaster();
        }
        self.publisher.mark_dirty();
    }

    /// Turns a player out. A person goes with all the players at their computer.
    pub fn expel(&mut self, player: PlayerId, reason: DisconnectReason) {
        match self.roster.find_player(player).map(|player| player.driver) {
            Some(Driver::Bot(_)) => self.remove_player(player, Departure::Left),
            Some(Driver::Person { member, .. }) => self.expel_member(member, reason),
            None => {}
        }
    }

    /// Turns out every member and applicant whom `ban` is against.
    pub fn expel_banned(&mut self, ban: &Ban) {
        self.dismiss_banned_applicants(ban);
        let banned = self.roster.members().filter(|(_, member)| member.origin.identity() == Some(ban.peer));
        let banned: Vec<MemberId> = banned.map(|(id, _)| id).collect();
        for member in banned {
            self.expel_member(member, DisconnectReason::Banned(ban.reason.clone()));
        }
    }

    fn expel_member(&mut self, member: MemberId, reason: DisconnectReason) {
        self.events.dismiss(member, reason);
        self.remove_member(member, Departure::Kicked);
    }

    fn dismiss_banned_applicants(&mut self, ban: &Ban) {
        for applicant in self.access.remove_banned_applicants(ban) {
            self.events.dismiss(applicant, DisconnectReason::Banned(ban.reason.clone()));
        }
        self.publisher.mark_dirty();
    }

    fn admit(&mut self, member: MemberId, Application { request, origin }: &Application) {
        // The room may have filled while the gamemaster was deciding.
        if let Err(reason) = self.check_group(&request.players, None) {
            self.events.dismiss(member, reason);
            return;
        }
        self.make_way_for(&request.players, None);
        self.events.admit(member);
        if *origin == Origin::Host || matches!(self.kind, RoomKind::Created { .. }) {
            self.roster.appoint_gamemaster_if_none(member);
        }
        for player in self.roster.add_member(member, *origin, request, &self.rules) {
            self.announce_joined(player);
        }
    }

    fn announce_joined(&mut self, player: PlayerId) {
        self.announce(News::Joined(self.roster.player(player).profile.clone()));
    }

    fn remove_player(&mut self, player: PlayerId, departure: Departure) {
        let Some(Player { profile, .. }) = self.roster.remove_player(player) else { return };
        if let Phase::Playing(game) = &mut self.phase {
            game.remove(player);
        }
        self.announce(match departure {
            Departure::Left => News::Left(profile),
            Departure::Kicked => News::Kicked(profile),
            Departure::Lost => News::Lost(profile),
        });
        self.publisher.mark_dirty();
    }

    /// Checks that `group` can be seated, in place of the players that `replacing` has now. Filler bots do not count.
    fn check_group(&self, group: &PlayerGroup, replacing: Option<MemberId>) -> Result<(), DisconnectReason> {
        let gives_way = |player: &Player| match player.driver.member() {
            Some(member) => Some(member) == replacing,
            None => self.filler_bots.is_some(),
        };
        self.roster.check_group(group, gives_way, &self.rules)
    }

    /// Removes the filler bots whose seats or names `group` needs, even in the middle of a round.
    fn make_way_for(&mut self, group: &PlayerGroup, replacing: Option<MemberId>) {
        if self.filler_bots.is_some() {
            for bot in self.roster.bots_in_the_way(group, replacing, &self.rules) {
                self.remove_player(bot, Departure::Left);
            }
        }
    }

    /// Adds or removes filler bots until the room has the size that it should.
    fn adjust_filler_bots(&mut self) {
        let Some(FillerBots { player_count, level }) = self.filler_bots else { return };
        while self.roster.player_count() > player_count.into()
            && let Some(bot) = self.roster.bots().pop()
        {
            self.remove_player(bot, Departure::Left);
        }
        while self.roster.player_count() < player_count.into()
            && self.roster.add_bot(level, self.seeds.draw_name_seed(), &self.rules).is_ok()
        {
            self.publisher.mark_dirty();
        }
    }
}

// What members send.
impl Room {
    pub fn handle_datagram(&mut self, from: MemberId, origin: Origin, datagram: &ClientDatagram) {
        let download = datagram.map_request.and_then(|request| self.download_of(request));
        let Some(member) = self.roster.member_mut(from) else { return };
        member.ping_ms = datagram.ping_ms;
        member.loaded_round = datagram.steering.as_ref().map(|steering| steering.round);
        if member.origin != origin || member.download != download {
            member.origin = origin;
            member.download = download;
            self.publisher.mark_dirty();
        }
        if let Phase::Playing(game) = &mut self.phase
            && let Some(steering) = &datagram.steering
        {
            game.live.steer(from, steering);
        }
    }

    /// A download's progress in steps of 10%, so that the others are not told of every piece.
    fn download_of(&self, MapRequest { map, received }: MapRequest) -> Option<MapDownload> {
        let packed_bytes = self.playlist.find(map)?.info.packed_bytes;
        let tenths = u64::from(received.unwrap_or(u32::MAX)) * 10 / u64::from(packed_bytes);
        Some(MapDownload { map, percent: tenths.min(10) as u8 * 10 })
    }

    /// Checks a request against its sender's role and the room's phase, and carries it out.
    ///
    /// No honest client is ever refused with [`Refusal::NotGamemaster`].
    pub fn handle_request(&mut self, now: ServerTime, from: MemberId, request: Request) -> Result<(), Refusal> {
        let is_gamemaster = self.roster.gamemaster() == Some(from);
        let Some(member) = self.roster.member_mut(from) else { return Ok(()) };
        if !member.limits.try_take(now, member.origin, &request) {
            // A client that still needs a snapshot asks again by itself.
            return if request == Request::Repair { Ok(()) } else { Err(Refusal::TooFast) };
        }
        let is_playing = self.phase.game().is_some_and(|game| game.includes_any_of(member));
        let may_pause = is_gamemaster || (self.rules.anyone_pauses && is_playing);
        // Anyone may resume in an open room, so that someone who paused and walked away holds nobody up.
        let may_resume = may_pause || self.kind == RoomKind::Open;
        self.publisher.mark_dirty();
        match request {
            Request::Ready(is_ready) => member.is_ready = is_ready || is_playing,
            Request::AlwaysReady(is_always_ready) => {
                member.is_always_ready = is_always_ready;
                member.is_ready |= is_always_ready;
            }
            Request::Players(_) if is_playing => return Err(Refusal::GameRunning),
            Request::Players(group) => self.change_players(from, &group)?,
            Request::Team(player, _) if !is_gamemaster && !member.players().contains(&player) => {}
            Request::Team(player, _) if self.phase.game().is_some_and(|game| game.includes(player)) => {
                return Err(Refusal::GameRunning);
            }
            Request::Team(player, team) => self.roster.set_team(player, team, &self.rules),
            Request::Chat(line) => self.announce(News::Chat(self.roster.first_profile(from).clone(), line)),
            Request::Pause if may_pause => {
                if let Phase::Playing(game) = &mut self.phase {
                    game.pause(now, self.roster.first_profile(from).name.clone());
                }
            }
            Request::Resume if may_resume => {
                if let Phase::Playing(game) = &mut self.phase {
                    game.resume(now);
                }
            }
            Request::Pause | Request::Resume => return Err(Refusal::MayNotPause),
            Request::Repair => self.send_snapshot(from),
            Request::Gamemaster(request) if is_gamemaster => self.handle_gamemaster_request(now, request)?,
            Request::Gamemaster(_) => return Err(Refusal::NotGamemaster),
            Request::Directory(_) => {}
        }
        Ok(())
    }

    fn handle_gamemaster_request(&mut self, now: ServerTime, request: GamemasterRequest) -> Result<(), Refusal> {
        match request {
            GamemasterRequest::Rules(_) | GamemasterRequest::Maps(_) | GamemasterRequest::Start
                if self.phase.game().is_some() =>
            {
                return Err(Refusal::GameRunning);
            }
            GamemasterRequest::Rules(rules) => self.change_rules(rules),
            GamemasterRequest::Maps(names) => {
                self.playlist.choose(names);
                self.refresh_playlist();
            }
            GamemasterRequest::Start => self.start_game(now, self.roster.ready_players())?,
            GamemasterRequest::EndGame => self.end_game(None),
            GamemasterRequest::Kick { player, reason, ban } => self.kick(player, reason, ban),
            GamemasterRequest::LiftBans => self.access.lift_bans(),
            GamemasterRequest::Password(password) => self.access.set_password(password),
            GamemasterRequest::AddBot(level) => {
                let bot = self.roster.add_bot(level, self.seeds.draw_name_seed(), &self.rules)?;
                self.announce_joined(bot);
            }
            GamemasterRequest::AskFirst(asks) => self.access.set_asks_first(asks && self.kind != RoomKind::Open),
            GamemasterRequest::Decide { applicant, accept } => match self.access.remove_applicant(applicant) {
                Some(application) if accept => self.admit(applicant, &application),
                Some(_) => self.events.dismiss(applicant, DisconnectReason::Refused),
                None => {}
            },
        }
        Ok(())
    }

    fn change_rules(&mut self, rules: Rules) {
        let old = std::mem::replace(&mut self.rules, rules);
        if old.mode != rules.mode {
            self.playlist.rewind();
        }
        self.refresh_playlist();
        if old.teams != rules.teams {
            self.roster.deal_teams(&rules);
        }
        // The players agreed to the old rules, so they are asked again.
        if old != rules {
            self.roster.reset_readiness(|_| true);
        }
    }

    fn change_players(&mut self, member: MemberId, group: &PlayerGroup) -> Result<(), Refusal> {
        self.check_group(group, Some(member))?;
        self.make_way_for(group, Some(member));
        while let Some(player) = self.roster.free_surplus_slot(member, group) {
            self.remove_player(player, Departure::Left);
        }
        for player in self.roster.set_profiles(member, group, &self.rules) {
            self.announce_joined(player);
        }
        Ok(())
    }

    /// A ban spares the others at that address who are already in, because at a LAN party that is everyone.
    fn kick(&mut self, id: PlayerId, reason: Option<ChatLine>, is_ban: bool) {
        let Some(player) = self.roster.find_player(id) else { return };
        if player.driver.member() == self.roster.gamemaster() {
            return;
        }
        if is_ban && let Some(peer) = self.roster.identity_of(id) {
            let ban = Ban { peer, player: Some(player.profile.name.clone()), reason: reason.clone() };
            self.dismiss_banned_applicants(&ban);
            self.access.add_ban(ban);
        }
        self.expel(id, if is_ban { DisconnectReason::Banned(reason) } else { DisconnectReason::Kicked(reason) });
    }
}

// The course of play: from the lobby into a game, from round to round, and back.
impl Room {
    /// Plays what is due by `now`, and tells the members what has changed.
    pub fn advance(&mut self, now: ServerTime) {
        match self.phase {
            Phase::Lobby(_) => self.advance_lobby(now),
            Phase::Playing(_) => self.advance_game(now),
        }
        self.publish();
        self.publisher.publish_pings(now, &self.roster, &mut self.events);
    }

    /// Lets the bots choose their keys for the next tick. This can wait until the last tick has been sent.
    pub fn plan_bot_moves(&mut self) {
        if let Phase::Playing(game) = &mut self.phase {
            game.live.plan_bot_moves();
        }
    }

    /// Emits the last play events of a running game, because the room is about to be dropped.
    pub fn shut_down(&mut self) {
        self.report_game_over(None);
    }

    fn advance_lobby(&mut self, now: ServerTime) {
        self.adjust_filler_bots();
        if self.kind == RoomKind::Open
            && let Phase::Lobby(timer) = &mut self.phase
        {
            timer.update(now, &self.roster);
            if timer.starts_at().is_some_and(|start| now >= start) {
                self.start_game_without_gamemaster(now);
            }
        }
    }

    /// Starts a game, and mends what a gamemaster would be told to mend: a single team, or too many players.
    fn start_game_without_gamemaster(&mut self, now: ServerTime) {
        let mut players = self.roster.ready_players();
        if players.windows(2).all(|pair| self.roster.player(pair[0]).team == self.roster.player(pair[1]).team) {
            self.roster.deal_teams(&self.rules);
        }
        while !players.is_empty() && self.rules.check(players.len()).is_err() {
            players.pop();
        }
        if self.start_game(now, players).is_err() {
            self.phase = Phase::new_lobby();
        }
    }

    fn start_game(&mut self, now: ServerTime, players: Vec<PlayerId>) -> Result<(), Refusal> {
        let seeds = self.seeds.draw_round();
        let game = Game::new(now, &self.rules, &self.roster, players, self.playlist.maps().to_vec(), &seeds)?;
        self.phase = Phase::Playing(Box::new(game));
        self.announce_round();
        Ok(())
    }

    fn announce_round(&mut self) {
        self.publisher.mark_dirty();
        self.publish();
        if let Some(game) = self.phase.game() {
            self.events.broadcast(&self.roster, &Update::Round(Box::new(game.live.snapshot())));
            self.events.report_play(game.live.header_event());
        }
    }

    fn advance_game(&mut self, now: ServerTime) {
        let Phase::Playing(game) = &mut self.phase else { return };
        let drop_ins = game.admit_drop_ins(&self.roster);
        if !drop_ins.is_empty() {
            self.events.report_play(game.live.header_event());
        }
        // An open room has no gamemaster to end training, which must not keep a newcomer waiting.
        let keeps_someone_waiting = self.kind == RoomKind::Open
            && game.live.header().setup.is_training()
            && self.roster.ready_players().len() > 1;
        if self.roster.has_no_people() || game.has_no_players() || keeps_someone_waiting {
            self.end_game(None);
            return;
        }
        let tick_before = game.live.round().tick();
        let step = game.advance(now, &self.roster);
        if let Some(ticks) = game.live.completed_seconds_event(tick_before) {
            self.events.report_play(ticks);
        }
        for drop_in in drop_ins {
            self.events.broadcast(&self.roster, &drop_in);
            self.publisher.mark_dirty();
        }
        match step {
            GameStep::Continue => {}
            GameStep::StartNextRound => self.start_next_round(now),
            GameStep::End(results) => self.end_game(Some(results)),
        }
    }

    fn start_next_round(&mut self, now: ServerTime) {
        self.adjust_filler_bots();
        let Phase::Playing(game) = &mut self.phase else { return };
        match game.start_next_round(now, &self.roster, &self.seeds.draw_round()) {
            Ok(()) => self.announce_round(),
            Err(_) => self.end_game(None),
        }
    }

    /// Returns to the lobby. A game without results was ended early.
    fn end_game(&mut self, results: Option<Results>) {
        self.report_game_over(results.as_ref());
        let Phase::Playing(game) = std::mem::replace(&mut self.phase, Phase::new_lobby()) else { return };
        // Whoever got ready while watching has been waiting for the next game, and stays ready.
        self.roster.reset_readiness(|member| game.includes_any_of(member));
        if let Some(Results::Game(result)) = &results {
            self.playlist.skip_played(result.rounds);
        }
        match results {
            Some(results) => self.events.broadcast(&self.roster, &Update::GameOver(results)),
            None => self.announce(News::EndedEarly),
        }
        self.refresh_playlist();
    }

    fn report_game_over(&mut self, results: Option<&Results>) {
        let Some(game) = self.phase.game() else { return };
        if let Some(ticks) = game.live.unfinished_second_event() {
            self.events.report_play(ticks);
        }
        self.events.report_play(PlayEvent::Over(results.cloned().map(Arc::new)));
    }
}
