//! The server's rooms: opening, listing and closing them. A fault in one room closes that room alone.

use super::ServerEvent;
use crate::engine::Mode;
use crate::engine::rules::{Preset, Rules};
use crate::map::Library;
use crate::net::play_event::PlayEvent;
use crate::net::protocol::*;
use crate::net::room::{MemberEvent, Room, RoomConfig, RoomEvent, RoomKind};
use crate::net::time::ServerTime;
use crate::text::Name;
use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};

struct DirectoryEntry {
    room: Room,
    /// The config is kept so that the room can be opened afresh after a fault.
    config: RoomConfig,
    /// The peer who created the room. A permanent room has none.
    creator: Option<PeerIdentity>,
}

/// What the rooms have for the server's clients.
pub enum DirectoryEvent {
    Member(MemberId, MemberEvent),
    RoomClosed(RoomId, DisconnectReason),
}

/// The events of all rooms, sorted by whom they are for.
#[derive(Default)]
struct EventQueues {
    for_clients: VecDeque<DirectoryEvent>,
    for_operator: VecDeque<ServerEvent>,
    play: VecDeque<(RoomId, PlayEvent)>,
}

impl EventQueues {
    fn take_from(&mut self, id: RoomId, room: &mut Room) {
        while let Some(event) = room.poll_event() {
            match event {
                RoomEvent::Member(member, event) => self.for_clients.push_back(DirectoryEvent::Member(member, event)),
                RoomEvent::News(news) => {
                    self.for_operator.push_back(ServerEvent::RoomNews { room: room.name().clone(), news });
                }
                RoomEvent::Play(event) => self.play.push_back((id, event)),
            }
        }
    }

    fn report_closed(&mut self, id: RoomId, name: Name, reason: DisconnectReason) {
        self.for_operator.push_back(ServerEvent::RoomClosed { id, name });
        self.for_clients.push_back(DirectoryEvent::RoomClosed(id, reason));
    }
}

/// All rooms of a server, and what a new one is made from.
#[derive(Default)]
pub struct RoomDirectory {
    entries: BTreeMap<RoomId, DirectoryEntry>,
    rooms_opened: u32,
    /// [`RoomDirectory::check_new_room`] fails once this many rooms are open.
    rooms_max: usize,
    presets: Vec<Preset>,
    library: Library,
    events: EventQueues,
}

impl RoomDirectory {
    pub fn new(rooms_max: usize, presets: Vec<Preset>, library: Library) -> RoomDirectory {
        RoomDirectory { rooms_max, presets, library, ..RoomDirectory::default() }
    }

    pub fn get(&self, id: RoomId) -> Option<&Room> {
        self.entries.get(&id).map(|entry| &entry.room)
    }

    pub fn iter(&self) -> impl Iterator<Item = (RoomId, &Room)> {
        self.entries.iter().map(|(&id, entry)| (id, &entry.room))
    }

    /// The room, if there is exactly one.
    pub fn only_room(&self) -> Option<RoomId> {
        self.entries.keys().next().copied().filter(|_| self.entries.len() == 1)
    }

    pub fn find_by_name(&self, name: &Name) -> Option<RoomId> {
        self.iter().find(|(_, room)| room.name().reads_like(name)).map(|(id, _)| id)
    }

    pub fn count_created_by(&self, peer: PeerIdentity) -> usize {
        self.entries.values().filter(|entry| entry.creator == Some(peer)).count()
    }

    /// Counts the bots in the created rooms for whose creator `is_counted` holds.
    pub fn count_bots_in_created_rooms(&self, is_counted: impl Fn(PeerIdentity) -> bool) -> usize {
        let entries = self.entries.values().filter(|entry| entry.creator.is_some_and(&is_counted));
        entries.map(|entry| entry.room.roster().bot_count()).sum()
    }

    /// When a room next has something to play.
    pub fn next_wake(&self) -> Option<ServerTime> {
        self.entries.values().filter_map(|entry| entry.room.next_wake()).min()
    }

    pub fn listing(&self) -> Listing {
        Listing {
            modes: Mode::ALL.iter().map(|&mode| self.presets_of(mode)).collect(),
            rooms: self.entries.iter().map(|(&id, entry)| self.room_info(id, entry)).collect(),
        }
    }

    fn presets_of(&self, mode: Mode) -> ModePresets {
        let presets = self.presets.iter().filter(|preset| preset.rules.mode == mode);
        ModePresets { mode, presets: presets.filter_map(preset_name).collect() }
    }

    fn room_info(&self, id: RoomId, DirectoryEntry { room, creator, .. }: &DirectoryEntry) -> RoomInfo {
        RoomInfo {
            id,
            name: room.name().clone(),
            mode: room.rules().mode,
            preset: self.presets.iter().find(|preset| preset.rules.play_like(room.rules())).and_then(preset_name),
            players: room.roster().player_count() as u8,
            bots: room.roster().bot_count() as u8,
            limit: room.rules().player_limit as u8,
            running: room.live().is_some(),
            locked: room.access().is_locked(),
            asks_first: room.access().asks_first(),
            permanent: creator.is_none(),
        }
    }

    /// Checks that a room of this name can be opened, and returns the rules of its preset.
    pub fn check_new_room(&self, name: &Name, preset: &Name) -> Result<Rules, Refusal> {
        if self.entries.len() >= self.rooms_max {
            return Err(Refusal::TooManyRooms);
        }
        if self.find_by_name(name).is_some() {
            return Err(Refusal::RoomNameTaken(name.clone()));
        }
        let found = self.presets.iter().find(|known| preset_name(known).is_some_and(|known| known.reads_like(preset)));
        found.map(|preset| preset.rules).ok_or_else(|| Refusal::NoSuchPreset(preset.clone()))
    }

    /// Opens a room. One that has a `creator` closes when its last person leaves.
    pub fn open(&mut self, config: RoomConfig, creator: Option<PeerIdentity>, seed: u64) -> RoomId {
        self.rooms_opened += 1;
        let id = RoomId(self.rooms_opened);
        let room = Room::new(id, &config, self.library.clone(), seed);
        self.entries.insert(id, DirectoryEntry { room, config, creator });
        id
    }

    pub fn close(&mut self, id: RoomId, reason: DisconnectReason) {
        let Some(mut entry) = self.entries.remove(&id) else { return };
        entry.room.shut_down();
        self.events.take_from(id, &mut entry.room);
        self.events.report_closed(id, entry.config.name, reason);
    }

    pub fn set_library(&mut self, library: Library) {
        self.update_all(|room| room.set_library(library.clone()));
        self.library = library;
    }

    /// Changes a room and collects its events. Returns `None` if there is no such room, or if `change` panicked.
    pub fn update<R>(&mut self, id: RoomId, change: impl FnOnce(&mut Room) -> R) -> Option<R> {
        let DirectoryEntry { room, creator, .. } = self.entries.get_mut(&id)?;
        let Ok(result) = catch_unwind(AssertUnwindSafe(|| change(room))) else {
            self.discard_after_fault(id);
            return None;
        };
        self.events.take_from(id, room);
        if creator.is_some() && room.roster().has_no_people() {
            self.close(id, DisconnectReason::RoomClosed(None));
        }
        Some(result)
    }

    pub fn update_all(&mut self, mut change: impl FnMut(&mut Room)) {
        let ids: Vec<RoomId> = self.entries.keys().copied().collect();
        for id in ids {
            self.update(id, &mut change);
        }
    }

    /// Throws away a room that panicked, with its events, so that nothing half changed is ever seen.
    fn discard_after_fault(&mut self, id: RoomId) {
        let Some(DirectoryEntry { config, creator, .. }) = self.entries.remove(&id) else { return };
        self.events.play.push_back((id, PlayEvent::Over(None)));
        self.events.report_closed(id, config.name.clone(), DisconnectReason::RoomFault);
        if creator.is_none() && config.kind == RoomKind::Open {
            self.open(config, None, id.0.into());
        }
    }

    pub fn poll_event(&mut self) -> Option<DirectoryEvent> {
        self.events.for_clients.pop_front()
    }

    pub fn poll_server_event(&mut self) -> Option<ServerEvent> {
        self.events.for_operator.pop_front()
    }

    pub fn poll_play_event(&mut self) -> Option<(RoomId, PlayEvent)> {
        self.events.play.pop_front()
    }
}

fn preset_name(preset: &Preset) -> Option<Name> {
    Name::new(&preset.name).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nickname::nickname;

    #[test]
    fn a_fault_closes_one_room_and_a_permanent_one_opens_afresh() {
        let mut rooms = RoomDirectory::default();
        let broken = rooms.open(RoomConfig::new(nickname(0), RoomKind::Open, Rules::default()), None, 0);
        let sound = rooms.open(RoomConfig::new(nickname(1), RoomKind::Open, Rules::default()), None, 0);
        assert_eq!(rooms.update::<()>(broken, |_| panic!("a fault")), None);
        let event = rooms.poll_event();
        assert!(matches!(event, Some(DirectoryEvent::RoomClosed(id, DisconnectReason::RoomFault)) if id == broken));
        assert_eq!(rooms.poll_play_event(), Some((broken, PlayEvent::Over(None))));
        assert_eq!(rooms.update(sound, |room| room.roster().has_no_people()), Some(true));
        assert_eq!(rooms.find_by_name(&nickname(0)), Some(RoomId(3)));
    }
}
