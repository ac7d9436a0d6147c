//! From the lobby into a game, from round to round, and back.

use super::game::{Game, Step};
use super::{Phase, Room, RoomKind, live, roster};
use crate::net::play_event::PlayEvent;
use crate::net::protocol::*;
use crate::net::time::ServerTime;
use rand::Rng;
use std::sync::Arc;
use std::time::Duration;

/// A room without a gamemaster starts this long after all are ready...
const START_AFTER_ALL: Duration = Duration::from_secs(3);
/// ...or this long after the first is.
const START_AFTER_FIRST: Duration = Duration::from_secs(15);

impl Room {
    pub(super) fn starts_at(&self) -> Option<ServerTime> {
        let Phase::Lobby { first_ready, all_ready } = self.phase else { return None };
        [first_ready.map(|since| since + START_AFTER_FIRST), all_ready.map(|since| since + START_AFTER_ALL)]
            .into_iter()
            .flatten()
            .min()
    }

    pub(super) fn advance_lobby(&mut self, now: ServerTime) {
        let Phase::Lobby { first_ready, all_ready } = &mut self.phase else { return };
        if self.hosting != RoomKind::Open {
            return;
        }
        let present = || self.roster.members.values().filter(|member| !member.reconnecting);
        let any = present().any(|member| member.ready);
        *first_ready = any.then(|| first_ready.unwrap_or(now));
        *all_ready = (any && present().all(|member| member.ready)).then(|| all_ready.unwrap_or(now));
        if self.starts_at().is_some_and(|at| now >= at) {
            let mut players = self.roster.ready_players();
            if players.windows(2).all(|pair| self.roster.players[&pair[0]].team == self.roster.players[&pair[1]].team) {
                self.roster.deal_teams(&self.rules);
            }
            while self.rules.check(players.len()).is_err() && players.pop().is_some() {}
            if self.start(now, players).is_err() {
                self.phase = Phase::FRESH_LOBBY;
            }
        }
    }

    pub(super) fn start(&mut self, now: ServerTime, players: Vec<PlayerId>) -> Result<(), Refusal> {
        let draw = self.draw_round();
        self.phase =
            Phase::Playing(Box::new(Game::new(now, &self.rules, &self.roster, players, self.playlist.clone(), draw)?));
        self.begin_round();
        Ok(())
    }

    fn draw_round(&mut self) -> live::Draw {
        self.rounds_begun = self.rounds_begun.wrapping_add(1);
        live::Draw {
            id: self.rounds_begun,
            beat: self.beat,
            seed: self.seeds.next_u64(),
            bot_seed: self.seeds.next_u64(),
        }
    }

    fn begin_round(&mut self) {
        self.board.touch();
        self.publish();
        for member in self.roster.audience() {
            self.send_snapshot(member);
        }
    }

    pub(super) fn advance_game(&mut self, now: ServerTime) {
        let Phase::Playing(game) = &mut self.phase else { return };
        let drop_ins = game.drop_in(&self.roster);
        // With no gamemaster to end it, training must not keep a newcomer waiting.
        let is_in_the_way = self.hosting == RoomKind::Open
            && game.live.header().setup.is_training()
            && self.roster.ready_players().len() > 1;
        if self.roster.members.is_empty() || game.is_deserted() || is_in_the_way {
            return self.end_game(None);
        }
        let step = game.advance(now, &self.roster);
        self.takes.iter_mut().for_each(|takes| game.live.film(false, takes));
        for news in drop_ins {
            self.broadcast(&news);
            self.board.touch();
        }
        match step {
            Step::Continues => {}
            Step::Over(results) => self.end_game(Some(results)),
            Step::NextRound => {
                self.fill_with_bots();
                let draw = self.draw_round();
                let Phase::Playing(game) = &mut self.phase else { return };
                match game.next_round(now, &self.roster, draw) {
                    Ok(()) => self.begin_round(),
                    Err(_) => self.end_game(None),
                }
            }
        }
    }

    /// Tells a recorder that the game, if there is one, goes no further.
    pub fn wrap_film(&mut self, results: Option<&Results>) {
        if let (Phase::Playing(game), Some(takes)) = (&mut self.phase, &mut self.takes) {
            game.live.film(true, takes);
            takes.push(PlayEvent::Over(results.cloned().map(Arc::new)));
        }
    }

    pub(super) fn end_game(&mut self, results: Option<Results>) {
        self.wrap_film(results.as_ref());
        let Phase::Playing(game) = std::mem::replace(&mut self.phase, Phase::FRESH_LOBBY) else { return };
        // Whoever got ready while watching has been waiting for the next game.
        let played = |member: &&mut roster::Member| member.players.iter().any(|&player| game.includes(player));
        self.roster.members.values_mut().filter(played).for_each(|member| member.ready = member.always_ready);
        if let Some(Results::Game(result)) = &results {
            self.maps_played += result.rounds as usize;
        }
        match results {
            Some(results) => self.broadcast(&Update::GameOver(results)),
            None => self.announce(News::EndedEarly),
        }
        self.pick_maps();
    }
}
