//! The server's rooms. A fault in one closes that one alone.

use super::RoomConfig;
use crate::engine::Mode;
use crate::engine::rules::Preset;
use crate::map::Library;
use crate::net::play_event::PlayEvent;
use crate::net::protocol::*;
use crate::net::room::{Notice, Room, RoomKind};
use crate::net::time::ServerTime;
use crate::text::Name;
use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};

struct HostedRoom {
    room: Room,
    plan: RoomConfig,
    /// None for a permanent room.
    created_from: Option<PeerIdentity>,
}

/// What the rooms have for the server to do.
pub enum Mail {
    To(MemberId, Notice),
    Closed(RoomId, DisconnectReason),
}

#[derive(Default)]
pub struct Rooms {
    entries: BTreeMap<RoomId, HostedRoom>,
    library: Library,
    /// If games are recorded.
    pub takes: Option<Vec<(RoomId, PlayEvent)>>,
    opened: u32,
    mail: VecDeque<Mail>,
}

impl Rooms {
    pub fn open(&mut self, plan: RoomConfig, created_from: Option<PeerIdentity>, seed: u64) -> RoomId {
        self.opened += 1;
        self.entries.insert(
            RoomId(self.opened),
            HostedRoom { room: Room::new(&plan, self.library.clone(), seed, self.opened), plan, created_from },
        );
        RoomId(self.opened)
    }

    pub fn set_library(&mut self, library: Library) {
        self.each(|room| room.set_library(library.clone()));
        self.library = library;
    }

    pub fn close(&mut self, id: RoomId, farewell: DisconnectReason) {
        if let Some(mut entry) = self.entries.remove(&id) {
            entry.room.wrap_film(None);
            self.takes
                .iter_mut()
                .for_each(|all| all.extend(entry.room.takes.take().into_iter().flatten().map(|take| (id, take))));
            log::info!("Room {} ({}) is closed", id.0, entry.plan.name);
            self.mail.push_back(Mail::Closed(id, farewell));
        }
    }

    pub fn get(&self, id: RoomId) -> Option<&Room> {
        self.entries.get(&id).map(|entry| &entry.room)
    }

    pub fn iter(&self) -> impl Iterator<Item = (RoomId, &Room)> {
        self.entries.iter().map(|(&id, entry)| (id, &entry.room))
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn count_from(&self, household: PeerIdentity) -> usize {
        self.entries.values().filter(|entry| entry.created_from == Some(household)).count()
    }

    /// In the rooms that were created from that address, or with none, from any.
    pub fn guests_bots(&self, from: Option<PeerIdentity>) -> usize {
        let is_counted =
            |entry: &&HostedRoom| entry.created_from.is_some() && (from.is_none() || entry.created_from == from);
        self.entries.values().filter(is_counted).map(|entry| entry.room.bot_count()).sum()
    }

    pub fn named(&self, name: &Name) -> Option<RoomId> {
        self.entries.iter().find(|(_, entry)| entry.plan.name.reads_like(name)).map(|(&id, _)| id)
    }

    pub fn poll_mail(&mut self) -> Option<Mail> {
        self.mail.pop_front()
    }

    /// None if there is no such room, or `act` broke it.
    pub fn with<R>(&mut self, id: RoomId, act: impl FnOnce(&mut Room) -> R) -> Option<R> {
        let HostedRoom { room, plan, created_from } = self.entries.get_mut(&id)?;
        room.takes = self.takes.as_ref().map(|_| room.takes.take().unwrap_or_default());
        // A room that panicked is thrown away whole, so nothing half changed is ever seen.
        let result = catch_unwind(AssertUnwindSafe(|| act(room))).ok();
        if result.is_none() {
            let fresh = created_from.is_none().then(|| plan.clone()).filter(|plan| plan.kind == RoomKind::Open);
            room.takes = None;
            self.takes.iter_mut().for_each(|all| all.push((id, PlayEvent::Over(None))));
            self.close(id, DisconnectReason::RoomFault);
            fresh.map(|plan| self.open(plan, None, id.0.into()));
            return None;
        }
        self.mail.extend(std::iter::from_fn(|| room.poll_notice()).map(|(member, notice)| Mail::To(member, notice)));
        self.takes
            .iter_mut()
            .zip(&mut room.takes)
            .for_each(|(all, new)| all.extend(new.drain(..).map(|take| (id, take))));
        if created_from.is_some() && room.is_empty() {
            self.close(id, DisconnectReason::RoomClosed(None));
        }
        result
    }

    pub fn each(&mut self, mut act: impl FnMut(&mut Room)) {
        for id in self.entries.keys().copied().collect::<Vec<_>>() {
            self.with(id, &mut act);
        }
    }

    pub fn next_wake(&self) -> Option<ServerTime> {
        self.entries.values().filter_map(|entry| entry.room.next_wake()).min()
    }

    pub fn listing(&self, presets: &[Preset]) -> Listing {
        let name_of = |preset: &Preset| Name::new(&preset.name).ok();
        let mode_info = |&mode: &Mode| ModePresets {
            mode,
            presets: presets.iter().filter(|preset| preset.rules.mode == mode).filter_map(name_of).collect(),
        };
        let rooms = self.entries.iter().map(|(&id, HostedRoom { room, plan, created_from })| RoomInfo {
            id,
            name: plan.name.clone(),
            mode: room.rules().mode,
            preset: presets.iter().find(|preset| preset.rules.play_like(room.rules())).and_then(name_of),
            players: room.player_count() as u8,
            bots: room.bot_count() as u8,
            limit: room.rules().player_limit as u8,
            running: room.live().is_some(),
            locked: room.is_locked(),
            asks_first: room.asks_first(),
            permanent: created_from.is_none(),
        });
        Listing { rooms: rooms.collect(), modes: Mode::ALL.iter().map(mode_info).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nickname::nickname;

    #[test]
    fn a_fault_closes_one_room_and_a_permanent_one_opens_afresh() {
        let mut rooms = Rooms::default();
        let [broken, sound] =
            [0, 1].map(|nth| rooms.open(RoomConfig::new(nickname(nth), RoomKind::Open, Default::default()), None, 0));
        assert_eq!(rooms.with::<()>(broken, |_| panic!("a fault")), None);
        assert!(matches!(rooms.poll_mail(), Some(Mail::Closed(id, DisconnectReason::RoomFault)) if id == broken));
        assert_eq!(
            (rooms.with(sound, |room| room.is_empty()), rooms.named(&nickname(0))),
            (Some(true), Some(RoomId(3)))
        );
    }
}
