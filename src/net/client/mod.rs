//! The client: joins, keeps in step with the server, and finds its way back after a dropped link.

mod arrival;
mod clock;
mod hearing;
mod link;
mod maps;
mod pilot;
mod play;
mod scene;
mod view;

pub use link::LinkStats;
pub use maps::{MapChore, MapChoreDone, MapStatus, Maps};
pub use pilot::Pilot;
pub use play::{ClientStats, Play};
pub use scene::{Head, LEAP_PX, Scene, between};
pub use view::{DirectoryView, Line, LogEntry, RoomView};

use super::play_event::PlayEvent;
use super::protocol::*;
use super::time::ServerTime;
use crate::engine::keys::Keys;
use arrival::Arrival;
use clock::Clock;
use link::Link;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

const ANSWER_WITHIN: Duration = Duration::from_secs(5);
/// A shorter outage is ridden out on the connection that there is.
const REDIAL_AFTER: Duration = Duration::from_secs(4);
const REDIAL_EVERY: Duration = Duration::from_millis(2500);
const REPAIR_EVERY: Duration = Duration::from_millis(1500);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Connecting,
    /// Connected, but in no room.
    Outside,
    Waiting {
        game_running: bool,
    },
    Joined,
    Reconnecting,
    Ended(Ending),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    DisconnectReason(DisconnectReason),
    NoAnswer,
    Lost,
    /// The shell could not even dial, for this reason.
    Unreachable(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Drop the connection, if any, and open a new one.
    Dial,
    Send(Traffic),
}

pub struct Client {
    entry: Entry,
    /// The host's own channel, on which silence means nothing.
    in_process: bool,
    status: Status,
    link: Link,
    dialled: Instant,
    repair_asked: Option<Instant>,
    last_heard: Instant,
    hall: DirectoryView,
    view: RoomView,
    /// Edits that were sent on this connection and that the server has not answered yet, oldest first.
    edits_on_the_way: VecDeque<Request>,
    play: Option<Play>,
    pub maps: Maps,
    /// For a recorder, if there is one to fetch them.
    pub takes: Option<Vec<PlayEvent>>,
    /// While there is one, `play` stands still.
    arrival: Option<Arrival>,
    held: [Keys; LOCAL_PLAYERS_MAX],
    tally: ClientStats,
    revision: u64,
    outbox: VecDeque<Action>,
}

impl Client {
    pub fn new(now: Instant, entry: Entry, in_process: bool) -> Client {
        let mut client = Client {
            entry,
            in_process,
            status: Status::Connecting,
            link: Link::default(),
            dialled: now,
            repair_asked: None,
            last_heard: now,
            hall: DirectoryView::default(),
            view: RoomView::default(),
            edits_on_the_way: VecDeque::new(),
            play: None,
            maps: Maps::default(),
            takes: None,
            arrival: None,
            held: Default::default(),
            tally: ClientStats::default(),
            revision: 0,
            outbox: VecDeque::new(),
        };
        client.dial(now);
        client
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    pub fn hall(&self) -> &DirectoryView {
        &self.hall
    }

    pub fn view(&self) -> &RoomView {
        &self.view
    }

    /// The room as it will be once the server has made our edits. Controls show this, so that a second
    /// click builds on the first, however long the round trip is.
    pub fn expected_view(&self) -> RoomView {
        let mut view = self.view.clone();
        for edit in &self.edits_on_the_way {
            view.expect(edit);
        }
        view
    }

    pub fn play(&self) -> Option<&Play> {
        self.play.as_ref()
    }

    pub fn tally(&self) -> ClientStats {
        self.tally
    }

    /// Changes whenever there is something new to show, other than moving worms.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn token(&self) -> Option<RejoinToken> {
        if let Entry::Rejoin(token) = self.entry { Some(token) } else { None }
    }

    pub fn link_stats(&self) -> LinkStats {
        self.link.stats()
    }

    /// The server's time at which an input sent now will safely have arrived. That is the time shown.
    pub fn moment(&self, now: Instant) -> Option<ServerTime> {
        self.link.clock.as_ref().map(|clock| clock.ahead(now))
    }

    /// The predicted round, smoothed for drawing.
    pub fn scene(&mut self, now: Instant) -> Option<Scene> {
        let moment = self.moment(now);
        Some(self.play.as_mut()?.scene(now, moment))
    }

    pub fn poll_action(&mut self) -> Option<Action> {
        self.outbox.pop_front()
    }

    /// Dropped unless the server is listening.
    pub fn request(&mut self, request: &Request) {
        if !self.is_heard() || self.has_ended() {
            return;
        }
        self.send(Packet::message(request));
        if request.is_edit() {
            self.edits_on_the_way.push_back(request.clone());
            self.revision += 1;
        }
    }

    pub fn hold(&mut self, now: Instant, slot: usize, keys: Keys) {
        self.held[slot] = if keys == Keys::GONE { keys.without(Keys::OIL) } else { keys };
        self.steer(now);
    }

    pub fn map_chore_done(&mut self, done: MapChoreDone) {
        self.maps.chore_done(done);
        self.revision += 1;
    }

    pub fn leave(&mut self) {
        if !self.has_ended() {
            self.outbox.push_back(Action::Send(Traffic::Close(Some(DisconnectReason::Left))));
            self.end(Ending::DisconnectReason(DisconnectReason::Left));
        }
    }

    pub fn end(&mut self, ending: Ending) {
        self.film(|| PlayEvent::Over(None));
        self.set_status(Status::Ended(ending));
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.status, Status::Ended(_))
    }

    /// A bad message is logged and dropped.
    pub fn receive(&mut self, now: Instant, traffic: Traffic) {
        if self.has_ended() {
            return;
        }
        let read = match traffic {
            Traffic::Close(farewell) => return self.closed(farewell),
            Traffic::Packet(Packet::Message(bytes)) => {
                codec::decode(&bytes).map(|update| self.read_update(now, update))
            }
            Traffic::Packet(Packet::Datagram(bytes)) => codec::decode(&bytes).map(|down| self.read_down(now, &down)),
        };
        self.last_heard = now;
        if let Err(garbled) = read {
            log::warn!("Dropped a bad message from the server: {garbled}");
        }
        if self.link.clock.is_some() {
            self.set_status(Status::Joined);
        }
    }

    pub fn advance(&mut self, now: Instant) {
        self.watch_silence(now);
        if self.has_ended() {
            return;
        }
        self.play_snapshot();
        self.steer(now);
        self.link.set_fetch(self.maps.fetch());
        if self.next_up(now).is_some_and(|due| due <= now) {
            self.send_up(now, false);
        }
        let has_asked = self.repair_asked.is_some_and(|asked| now - asked < REPAIR_EVERY);
        if self.play.as_ref().is_some_and(Play::has_diverged) && !has_asked && self.arrival.is_none() {
            self.repair_asked = Some(now);
            self.request(&Request::Repair);
        }
    }

    pub fn next_wake(&self, now: Instant) -> Instant {
        if self.arrival.as_ref().is_some_and(Arrival::is_under_way) {
            return now;
        }
        // Keys held through a countdown are sent as it ends.
        let until_start = self.moment(now).zip(self.play.as_ref()).map(|(moment, play)| play.pace().at - moment);
        let start = until_start.filter(|wait| !wait.is_zero()).map(|wait| now + wait.min(ANSWER_WITHIN));
        self.next_up(now).into_iter().chain(start).min().unwrap_or(now + Duration::from_millis(100))
    }

    fn dial(&mut self, now: Instant) {
        (self.link, self.dialled) = (Link::default(), now);
        self.edits_on_the_way.clear();
        self.outbox.push_back(Action::Dial);
        self.send(Packet::message(&Hello::OURS));
        self.send(Packet::message(&self.entry));
    }

    fn closed(&mut self, farewell: Option<DisconnectReason>) {
        match (farewell, &self.status) {
            (None | Some(DisconnectReason::Busy), Status::Joined | Status::Reconnecting) if !self.in_process => {
                self.link.clock = None;
                self.set_status(Status::Reconnecting);
            }
            (Some(farewell), _) => self.end(Ending::DisconnectReason(farewell)),
            (None, Status::Connecting) => self.end(Ending::NoAnswer),
            (None, _) => self.end(Ending::Lost),
        }
    }

    fn watch_silence(&mut self, now: Instant) {
        let silence = if self.in_process { Duration::ZERO } else { now - self.last_heard };
        match self.status {
            Status::Connecting if silence >= ANSWER_WITHIN => self.end(Ending::NoAnswer),
            Status::Outside | Status::Waiting { .. } if silence >= SILENCE_MAX => self.end(Ending::Lost),
            Status::Joined if silence >= QUIET_MAX => self.set_status(Status::Reconnecting),
            Status::Reconnecting if silence >= SEAT_HELD_FOR => self.end(Ending::Lost),
            Status::Reconnecting => {
                let is_dead = if self.link.clock.is_some() {
                    silence >= REDIAL_AFTER
                } else {
                    now - self.dialled >= REDIAL_EVERY
                };
                if is_dead {
                    self.dial(now);
                }
            }
            _ => {}
        }
    }

    fn steer(&mut self, now: Instant) {
        if let (Some(moment), Some(play)) = (self.moment(now), &mut self.play)
            && play.steer(moment, &self.held)
        {
            self.send_up(now, true);
        }
    }

    fn is_heard(&self) -> bool {
        self.link.clock.is_some() || matches!(self.status, Status::Outside | Status::Waiting { .. })
    }

    /// Outside a room too, to show that it is still there.
    fn next_up(&self, now: Instant) -> Option<Instant> {
        self.is_heard().then(|| self.link.next_up(now, self.play.as_ref()))
    }

    fn send_up(&mut self, now: Instant, has_new_keys: bool) {
        let up = self.link.up(now, self.play.as_ref(), has_new_keys);
        self.send(Packet::datagram(&up));
    }

    fn send(&mut self, packet: Packet) {
        self.outbox.push_back(Action::Send(Traffic::Packet(packet)));
    }

    fn set_status(&mut self, status: Status) {
        if self.status != status && !self.has_ended() {
            log::debug!("Status: {status:?}");
            self.status = status;
            self.revision += 1;
        }
    }
}
