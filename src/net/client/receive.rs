//! What the client does with the server's updates and datagrams.

use super::{Client, ClientEvent, ClientRound, Clock, DatagramLink, RoomView, SnapshotLoader, Status};
use crate::engine::{Side, Simulation};
use crate::net::play_event::PlayEvent;
use crate::net::protocol::*;
use std::sync::Arc;
use std::time::Instant;

impl Client {
    pub(super) fn receive_update(&mut self, now: Instant, update: Update) {
        self.revision += 1;
        match update {
            Update::Greeting { server, .. } => self.directory.server = Some(server),
            Update::Listing(listing) => self.directory.set_listing(listing),
            Update::LoggedIn(name) => self.directory.account = Some(name),
            Update::Admin(reply) => self.directory.reply = Some(Arc::new(reply)),
            Update::Waiting { game_running } => self.set_status(Status::Waiting { game_running }),
            Update::Outside(reason) => self.leave_room(reason),
            Update::Welcome { token, member, room, now: server_now } => {
                self.entry = EntryRequest::Rejoin(token);
                self.link.start_clock(Clock::new(now, server_now));
                if member != self.view.member {
                    self.events.push_back(ClientEvent::EnteredRoom);
                }
                self.view = RoomView { member, room: Some(room), ..RoomView::default() };
                if let Some(active_round) = &mut self.active_round {
                    active_round.forget_own_changes();
                }
            }
            Update::EditsHandled(count) => {
                let count = self.edits_on_the_way.len().min(count as usize);
                self.edits_on_the_way.drain(..count);
            }
            Update::News(news) => self.events.push_back(ClientEvent::News(news)),
            Update::Refused(refusal) => self.events.push_back(ClientEvent::Refused(refusal)),

            Update::Player(id, info) => self.view.set_player(id, info),
            Update::PingsMs(pings) => self.view.pings_ms.extend(pings),
            Update::Rules(rules) => self.view.rules = rules,
            Update::Catalogue(maps) => self.view.set_catalogue(maps),
            Update::Playlist(maps) => {
                self.view.set_playlist(maps);
                self.update_wanted_maps();
            }
            Update::MapPiece { map, from, bytes } => self.maps.add_piece(map, from, &bytes),
            Update::Addresses(addresses) => self.view.set_addresses(addresses),
            Update::Access(access) => {
                if self.view.set_access(access) {
                    self.events.push_back(ClientEvent::ApplicantArrived);
                }
            }

            Update::Stage(stage) => self.set_stage(stage),
            Update::Round(snapshot) => self.begin_snapshot(snapshot),
            Update::Pace(pace) => {
                if let Some(active_round) = &mut self.active_round {
                    active_round.set_pace(pace);
                }
                if let Some(loader) = &mut self.loader {
                    loader.snapshot.pace = pace;
                }
            }
            Update::DropIn { round, entrant, side } => self.add_drop_in(round, entrant, side),
            Update::GameOver(results) => {
                self.view.set_results(results);
                self.events.push_back(ClientEvent::Play(PlayEvent::Over(self.view.results.clone())));
                self.events.push_back(ClientEvent::GameOver);
            }
        }
    }

    pub(super) fn receive_datagram(&mut self, now: Instant, datagram: &ServerDatagram) {
        self.link.receive(now, datagram, self.active_round.as_ref());
        if self.loader.is_some() {
            return;
        }
        let Some(server_time) = self.server_time(now) else { return };
        let (Some(active_round), Some(progress)) = (&mut self.active_round, &datagram.progress) else { return };
        let was_missing_ticks = active_round.is_missing_ticks();
        let known_events = active_round.round().event_count();
        let tick_before = active_round.round().tick();
        active_round.confirm(server_time, progress, &mut self.stats);

        if active_round.round().tick() > tick_before && !active_round.has_diverged() {
            self.events.push_back(ClientEvent::Play(PlayEvent::Ticks(progress.ticks.clone())));
        }
        for index in known_events..active_round.round().event_count() {
            if let Some(event) = active_round.round().log_event(index) {
                self.events.push_back(ClientEvent::InRound(active_round.header().clone(), event));
            }
            self.revision += 1;
        }
        if active_round.is_missing_ticks() && !was_missing_ticks {
            self.send_datagram(now, false);
        }
    }

    /// Plays a slice of the snapshot that is being loaded. Once it is loaded, the ticks since it was
    /// made are asked for as missing.
    pub(super) fn load_snapshot_slice(&mut self) {
        let Some(mut loader) = self.loader.take() else { return };
        match loader.play_slice(&self.maps) {
            Ok(None) => self.loader = Some(loader),
            Ok(Some(loaded)) => {
                let replaced = self.active_round.take();
                self.active_round =
                    Some(ClientRound::new(&loader.snapshot, loaded, self.view.member, replaced, &mut self.stats));
                self.report_round_header(true);
                self.events.push_back(ClientEvent::Play(PlayEvent::Ticks(loader.snapshot.history)));
                self.revision += 1;
            }
            Err(fault) => log::warn!("Dropped a bad snapshot from the server: {fault:?}"),
        }
    }

    fn leave_room(&mut self, reason: Option<DisconnectReason>) {
        self.entry = EntryRequest::Browse(None);
        self.link = DatagramLink::default();
        self.view = RoomView::default();
        self.drop_round();
        self.update_wanted_maps();
        self.set_status(Status::Outside);
        self.events.push_back(ClientEvent::LeftRoom);
        if let Some(reason) = reason {
            self.events.push_back(ClientEvent::Refused(reason.into()));
        }
    }

    fn set_stage(&mut self, stage: Stage) {
        match stage {
            Stage::Lobby { .. } => {
                self.drop_round();
                self.events.push_back(ClientEvent::ReturnedToLobby);
            }
            Stage::Playing { .. } => self.view.results = None,
        }
        self.view.stage = stage;
    }

    fn drop_round(&mut self) {
        self.active_round = None;
        self.loader = None;
        self.events.push_back(ClientEvent::Play(PlayEvent::Over(None)));
    }

    fn begin_snapshot(&mut self, snapshot: Box<Snapshot>) {
        let loader = match SnapshotLoader::new(snapshot) {
            Ok(loader) => loader,
            Err(fault) => return log::warn!("Dropped a bad snapshot from the server: {fault:?}"),
        };
        self.active_round.take_if(|active_round| !active_round.header().is_of_same_round(&loader.snapshot.header));
        self.loader = Some(loader);
        self.update_wanted_maps();
        self.load_snapshot_slice();
    }

    fn add_drop_in(&mut self, round_id: u8, entrant: Entrant, side: Side) {
        match (&mut self.loader, &mut self.active_round) {
            (Some(loader), _) if loader.snapshot.header.id == round_id => loader.admit(entrant, side),
            (None, Some(active_round)) if active_round.header().id == round_id => {
                active_round.admit(entrant, side, self.view.member);
                self.report_round_header(false);
            }
            _ => {}
        }
    }

    fn report_round_header(&mut self, is_snapshot: bool) {
        let Some(active_round) = &self.active_round else { return };
        self.events.push_back(ClientEvent::Play(PlayEvent::Round {
            header: active_round.header().clone(),
            map: active_round.map().cloned(),
            viewer: Some(self.view.member),
            is_snapshot,
        }));
    }

    /// The map of a round that is waiting comes first, and then those of the playlist.
    fn update_wanted_maps(&mut self) {
        let urgent = self.loader.iter().filter_map(|loader| loader.snapshot.header.map.as_ref());
        self.maps.set_wanted(urgent.chain(&self.view.playlist).cloned().collect());
    }
}
