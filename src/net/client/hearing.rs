//! What the client makes of the server's updates and datagrams.

use super::{Arrival, Client, Clock, Link, Play, RoomView, Status};
use crate::engine::Simulation;
use crate::net::play_event::PlayEvent;
use crate::net::protocol::*;
use std::sync::Arc;
use std::time::Instant;

impl Client {
    pub(super) fn read_update(&mut self, now: Instant, update: Update) {
        self.revision += 1;
        match update {
            Update::Greeting { server, .. } => self.hall.server = Some(server),
            Update::Listing(listing) => self.hall.set_listing(listing),
            Update::LoggedIn(name) => self.hall.account = Some(name),
            Update::Admin(reply) => self.hall.reply = Some(Arc::new(reply)),
            Update::Waiting { game_running } => self.set_status(Status::Waiting { game_running }),
            Update::Outside(why) => {
                (self.entry, self.link, self.play, self.view) =
                    (Entry::Browse(None), Link::default(), None, RoomView::default());
                self.arrival = None;
                self.film(|| PlayEvent::Over(None));
                self.want_maps();
                why.into_iter().for_each(|why| self.view.apply(now, Update::Refused(why.into())));
                self.set_status(Status::Outside);
            }
            Update::Welcome { token, member, room, now: server_now } => {
                self.entry = Entry::Rejoin(token);
                self.link.welcome(Clock::new(now, server_now));
                self.view.welcome(member, room);
                self.play.iter_mut().for_each(Play::forget_own_changes);
            }
            Update::Round(snapshot) => match Arrival::new(snapshot) {
                Ok(arrival) => {
                    self.play.take_if(|play| !play.header().is_of_same_round(&arrival.snapshot.header));
                    self.arrival = Some(arrival);
                    self.want_maps();
                    self.play_snapshot();
                }
                Err(fault) => log::warn!("Dropped a bad snapshot from the server: {fault}"),
            },
            Update::Pace(pace) => {
                self.play.iter_mut().for_each(|play| play.set_pace(pace));
                self.arrival.iter_mut().for_each(|arrival| arrival.snapshot.pace = pace);
            }
            Update::DropIn { round, entrant, side } => match (&mut self.arrival, &mut self.play) {
                (Some(arrival), _) if arrival.snapshot.header.id == round => arrival.admit(entrant, side),
                (None, Some(play)) if play.header().id == round => {
                    play.admit(entrant, side, self.view.member);
                    self.film_round(false);
                }
                _ => {}
            },
            Update::MapPiece { map, from, bytes } => self.maps.take_piece(map, from, &bytes),
            Update::EditsHandled(count) => {
                let count = self.edits_on_the_way.len().min(count as usize);
                self.edits_on_the_way.drain(..count);
            }
            Update::GameOver(results) => {
                self.view.apply(now, Update::GameOver(results));
                let results = self.view.results.clone();
                self.film(|| PlayEvent::Over(results));
            }
            update => {
                if matches!(update, Update::Stage(Stage::Lobby { .. })) {
                    (self.play, self.arrival) = (None, None);
                    self.film(|| PlayEvent::Over(None));
                }
                let is_playlist = matches!(update, Update::Playlist(_));
                self.view.apply(now, update);
                is_playlist.then(|| self.want_maps());
            }
        }
    }

    pub(super) fn film(&mut self, take: impl FnOnce() -> PlayEvent) {
        if let Some(takes) = &mut self.takes {
            takes.push(take());
        }
    }

    fn film_round(&mut self, is_snapshot: bool) {
        if let Some((takes, play)) = self.takes.as_mut().zip(self.play.as_ref()) {
            takes.push(PlayEvent::Round {
                header: play.header().clone(),
                map: play.map().cloned(),
                viewer: Some(self.view.member),
                is_snapshot,
            });
        }
    }

    fn want_maps(&mut self) {
        let urgent = self.arrival.iter().filter_map(|arrival| arrival.snapshot.header.map.as_ref());
        self.maps.want(urgent.chain(&self.view.playlist).cloned().collect());
    }

    /// The ticks since it was made are then asked for as missing.
    pub(super) fn play_snapshot(&mut self) {
        let Some(mut arrival) = self.arrival.take() else { return };
        match arrival.work(&self.maps) {
            Ok(None) => self.arrival = Some(arrival),
            Ok(Some(begun)) => {
                self.play =
                    Some(Play::new(&arrival.snapshot, begun, self.view.member, self.play.take(), &mut self.tally));
                self.film_round(true);
                self.film(|| PlayEvent::Ticks(arrival.snapshot.history));
                self.revision += 1;
            }
            Err(fault) => log::warn!("Dropped a bad snapshot from the server: {fault}"),
        }
    }

    pub(super) fn read_down(&mut self, now: Instant, down: &Down) {
        self.link.hear(now, down, self.play.as_ref());
        let play = self.play.as_mut().filter(|_| self.arrival.is_none());
        if let (Some(moment), Some(play), Some(progress)) =
            (self.link.clock.as_ref().map(|clock| clock.ahead(now)), play, &down.progress)
        {
            let (was_missing, known_events) = (play.is_missing_ticks(), play.round().event_count());
            let before = play.round().tick();
            play.confirm(moment, progress, &mut self.tally);
            if let Some(takes) = self.takes.as_mut().filter(|_| play.round().tick() > before && !play.has_diverged()) {
                takes.push(PlayEvent::Ticks(progress.ticks.clone()));
            }
            for event in known_events..play.round().event_count() {
                play.round().deed(event).into_iter().for_each(|deed| self.view.log_deed(now, play.header(), deed));
                self.revision += 1;
            }
            if play.is_missing_ticks() && !was_missing {
                self.send_up(now, false);
            }
        }
    }
}
