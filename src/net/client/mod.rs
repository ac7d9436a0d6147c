//! The client: joins, keeps in step with the server, and finds its way back after a dropped link.
//!
//! [`Client`] does no I/O. Packets and the time go in through `receive` and `advance`, and what is to be
//! sent or shown comes out through `poll_action` and `poll_event`.

mod autopilot;
mod clock;
mod datagrams;
mod events;
mod map_fetcher;
mod message_log;
mod receive;
mod round;
mod scene;
mod snapshot_loader;
mod status;
mod view;

pub use autopilot::Autopilot;
pub use datagrams::LinkStats;
pub use events::{ClientEvent, ClientState, RoundStatus};
pub use map_fetcher::{MapFetcher, MapJob, MapJobResult, MapStatus};
pub use message_log::{LogEntry, MessageLog};
pub use round::{ClientRound, ClientStats};
pub use scene::{GLIDE_DISTANCE_MAX_PX, Head, Scene, interpolate_worm};
pub use status::{Ending, Status};
pub use view::{DirectoryView, RoomView};

use super::play_event::PlayEvent;
use super::protocol::*;
use super::time::ServerTime;
use crate::engine::keys::Keys;
use clock::Clock;
use datagrams::DatagramLink;
use snapshot_loader::SnapshotLoader;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// How long a server has to answer the first time.
const ANSWER_WITHIN: Duration = Duration::from_secs(5);
/// A shorter outage is waited out on the connection that there is.
const RECONNECT_AFTER: Duration = Duration::from_secs(4);
const RECONNECT_EVERY: Duration = Duration::from_millis(2500);
/// How often a client that is out of step asks for a snapshot.
const REPAIR_EVERY: Duration = Duration::from_millis(1500);
/// How long the client sleeps when it has nothing to send.
const IDLE_WAKE: Duration = Duration::from_millis(100);

/// What the client wants its transport to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Drop the connection, if any, and open a new one.
    Connect,
    Send(Traffic),
}

/// One computer's side of a connection to a server.
pub struct Client {
    /// What the client says after its hello. Once it has a seat, that is its rejoin token.
    entry: EntryRequest,
    /// True for the host's own client, whose channel to the server cannot be lost.
    is_in_process: bool,
    status: Status,
    link: DatagramLink,
    last_connect: Instant,
    last_repair_request: Option<Instant>,
    last_heard: Instant,
    directory: DirectoryView,
    view: RoomView,
    /// Edits that were sent on this connection and that the server has not answered yet, oldest first.
    edits_on_the_way: VecDeque<Request>,
    requests_taken: u64,
    active_round: Option<ClientRound>,
    /// The round stands still while a snapshot is being loaded.
    loader: Option<SnapshotLoader>,
    pub maps: MapFetcher,
    /// The keys that each local player holds.
    held: [Keys; LOCAL_PLAYERS_MAX],
    stats: ClientStats,
    revision: u64,
    actions: VecDeque<Action>,
    events: VecDeque<ClientEvent>,
}

impl Client {
    pub fn new(now: Instant, entry: EntryRequest, is_in_process: bool) -> Client {
        let mut client = Client {
            entry,
            is_in_process,
            status: Status::Connecting,
            link: DatagramLink::default(),
            last_connect: now,
            last_repair_request: None,
            last_heard: now,
            directory: DirectoryView::default(),
            view: RoomView::default(),
            edits_on_the_way: VecDeque::new(),
            requests_taken: 0,
            active_round: None,
            loader: None,
            maps: MapFetcher::default(),
            held: Default::default(),
            stats: ClientStats::default(),
            revision: 0,
            actions: VecDeque::new(),
            events: VecDeque::new(),
        };
        client.connect(now);
        client
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.status, Status::Ended(_))
    }

    pub fn directory(&self) -> &DirectoryView {
        &self.directory
    }

    /// The room as the server last described it.
    pub fn view(&self) -> &RoomView {
        &self.view
    }

    /// The room as it will be once the server has made our edits. Controls show this, so that a second
    /// click builds on the first, however long the round trip is.
    pub fn expected_view(&self) -> RoomView {
        let mut view = self.view.clone();
        for edit in &self.edits_on_the_way {
            view.assume_edit(edit);
        }
        view
    }

    pub fn active_round(&self) -> Option<&ClientRound> {
        self.active_round.as_ref()
    }

    pub fn stats(&self) -> ClientStats {
        self.stats
    }

    pub fn link_stats(&self) -> LinkStats {
        self.link.stats()
    }

    pub fn token(&self) -> Option<RejoinToken> {
        if let EntryRequest::Rejoin(token) = self.entry { Some(token) } else { None }
    }

    /// A number that changes whenever [`Client::state`] may have.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn state(&self, now: Instant) -> ClientState {
        let game_starts_at = match (&self.view.stage, self.server_time(now)) {
            (&Stage::Lobby { starts_at: Some(start) }, Some(server_now)) => now.checked_add(start - server_now),
            _ => None,
        };
        let maps = self.view.catalogue.iter().chain(&self.view.playlist);
        ClientState {
            status: self.status.clone(),
            directory: self.directory.clone(),
            room: self.expected_view(),
            requests_taken: self.requests_taken,
            token: self.token(),
            game_starts_at,
            maps: maps.map(|info| (info.id, self.maps.status(info))).collect(),
            round: self.active_round.as_ref().map(ClientRound::status),
        }
    }

    /// The server's time at which an input sent now will safely have arrived. The screen shows that time.
    pub fn server_time(&self, now: Instant) -> Option<ServerTime> {
        self.link.clock.as_ref().map(|clock| clock.ahead(now))
    }

    /// The predicted round, smoothed for drawing.
    pub fn scene(&mut self, now: Instant) -> Option<Scene> {
        let server_time = self.server_time(now);
        Some(self.active_round.as_mut()?.scene(now, server_time))
    }

    pub fn poll_action(&mut self) -> Option<Action> {
        self.actions.pop_front()
    }

    pub fn poll_event(&mut self) -> Option<ClientEvent> {
        self.events.pop_front()
    }

    /// Sends a request, or drops it if the server is not listening.
    pub fn request(&mut self, request: &Request) {
        self.requests_taken += 1;
        if request.is_edit() {
            self.revision += 1;
        }
        if !self.is_server_listening() || self.has_ended() {
            return;
        }
        self.send(Packet::message(request));
        if request.is_edit() {
            self.edits_on_the_way.push_back(request.clone());
        }
    }

    /// Sets the keys that the local player in `slot` holds from now on.
    pub fn hold(&mut self, now: Instant, slot: usize, keys: Keys) {
        // All six keys at once would say that the player has left.
        self.held[slot] = if keys == Keys::GONE { keys.without(Keys::OIL) } else { keys };
        self.send_key_changes(now);
    }

    pub fn set_local_maps(&mut self, library: crate::map::Library) {
        self.maps.local = library;
        self.revision += 1;
    }

    pub fn finish_map_job(&mut self, result: MapJobResult) {
        self.maps.finish_job(result);
        self.revision += 1;
    }

    pub fn leave(&mut self) {
        if !self.has_ended() {
            self.actions.push_back(Action::Send(Traffic::Close(Some(DisconnectReason::Left))));
            self.end(Ending::Closed(DisconnectReason::Left));
        }
    }

    pub fn end(&mut self, ending: Ending) {
        self.events.push_back(ClientEvent::Play(PlayEvent::Over(None)));
        self.set_status(Status::Ended(ending));
    }

    /// Takes what has come from the server. A bad message is logged and dropped.
    pub fn receive(&mut self, now: Instant, traffic: Traffic) {
        if self.has_ended() {
            return;
        }
        let packet = match traffic {
            Traffic::Packet(packet) => packet,
            Traffic::Close(reason) => return self.handle_close(reason),
        };
        self.last_heard = now;
        if let Err(error) = self.receive_packet(now, &packet) {
            log::warn!("Dropped a bad message from the server: {error}");
        }
        if self.link.clock.is_some() {
            self.set_status(Status::Joined);
        }
    }

    /// Does whatever is due by `now`.
    pub fn advance(&mut self, now: Instant) {
        self.handle_silence(now);
        if self.has_ended() {
            return;
        }
        self.load_snapshot_slice();
        self.send_key_changes(now);
        self.link.set_map_request(self.maps.next_request());
        if self.next_datagram_due(now).is_some_and(|due| due <= now) {
            self.send_datagram(now, false);
        }
        let has_just_asked = self.last_repair_request.is_some_and(|asked| now - asked < REPAIR_EVERY);
        if self.active_round.as_ref().is_some_and(ClientRound::has_diverged) && !has_just_asked && self.loader.is_none()
        {
            self.last_repair_request = Some(now);
            if self.is_server_listening() {
                self.send(Packet::message(&Request::Repair));
            }
        }
    }

    /// When [`Client::advance`] next has something to do.
    pub fn next_wake(&self, now: Instant) -> Instant {
        if self.loader.as_ref().is_some_and(SnapshotLoader::is_under_way) {
            return now;
        }
        // Keys held through a countdown are sent as it ends.
        let countdown_left = self
            .server_time(now)
            .zip(self.active_round.as_ref())
            .map(|(time, active_round)| active_round.pace().at - time);
        let countdown_ends = countdown_left.filter(|left| !left.is_zero()).map(|left| now + left.min(ANSWER_WITHIN));
        [self.next_datagram_due(now), countdown_ends].into_iter().flatten().min().unwrap_or(now + IDLE_WAKE)
    }

    fn receive_packet(&mut self, now: Instant, packet: &Packet) -> Result<(), codec::DecodeError> {
        match packet {
            Packet::Message(bytes) => self.receive_update(now, codec::decode(bytes)?),
            Packet::Datagram(bytes) => self.receive_datagram(now, &codec::decode(bytes)?),
        }
        Ok(())
    }

    fn connect(&mut self, now: Instant) {
        self.link = DatagramLink::default();
        self.last_connect = now;
        self.edits_on_the_way.clear();
        self.actions.push_back(Action::Connect);
        self.send(Packet::message(&Hello::OURS));
        self.send(Packet::message(&self.entry));
    }

    fn handle_close(&mut self, reason: Option<DisconnectReason>) {
        match (reason, &self.status) {
            (None | Some(DisconnectReason::Busy), Status::Joined | Status::Reconnecting) if !self.is_in_process => {
                self.link.clock = None;
                self.set_status(Status::Reconnecting);
            }
            (Some(reason), _) => self.end(Ending::Closed(reason)),
            (None, Status::Connecting) => self.end(Ending::NoAnswer),
            (None, _) => self.end(Ending::Lost),
        }
    }

    fn handle_silence(&mut self, now: Instant) {
        let silence = if self.is_in_process { Duration::ZERO } else { now - self.last_heard };
        match self.status {
            Status::Connecting if silence >= ANSWER_WITHIN => self.end(Ending::NoAnswer),
            Status::Outside | Status::Waiting { .. } if silence >= SILENCE_MAX => self.end(Ending::Lost),
            Status::Joined if silence >= QUIET_MAX => self.set_status(Status::Reconnecting),
            Status::Reconnecting if silence >= SEAT_HELD_FOR => self.end(Ending::Lost),
            Status::Reconnecting => {
                let was_welcomed = self.link.clock.is_some();
                let is_dead =
                    if was_welcomed { silence >= RECONNECT_AFTER } else { now - self.last_connect >= RECONNECT_EVERY };
                if is_dead {
                    self.connect(now);
                }
            }
            _ => {}
        }
    }

    fn send_key_changes(&mut self, now: Instant) {
        if let (Some(server_time), Some(active_round)) = (self.server_time(now), &mut self.active_round)
            && active_round.queue_key_changes(server_time, &self.held)
        {
            self.send_datagram(now, true);
        }
    }

    fn is_server_listening(&self) -> bool {
        self.link.clock.is_some() || matches!(self.status, Status::Outside | Status::Waiting { .. })
    }

    /// The client sends datagrams outside a room too, to show that it is still there.
    fn next_datagram_due(&self, now: Instant) -> Option<Instant> {
        self.is_server_listening().then(|| self.link.next_due(now, self.active_round.as_ref()))
    }

    fn send_datagram(&mut self, now: Instant, has_new_keys: bool) {
        let datagram = self.link.next_datagram(now, self.active_round.as_ref(), has_new_keys);
        self.send(Packet::datagram(&datagram));
    }

    fn send(&mut self, packet: Packet) {
        self.actions.push_back(Action::Send(Traffic::Packet(packet)));
    }

    fn set_status(&mut self, status: Status) {
        if self.status != status && !self.has_ended() {
            log::debug!("Status: {status:?}");
            self.status = status;
            self.revision += 1;
        }
    }
}
