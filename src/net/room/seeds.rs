//! A room's source of chance, and of the ids that tell its rounds apart.

use crate::net::protocol::RoomId;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

/// What tells one round from the next.
pub struct RoundSeeds {
    pub round_id: u8,
    /// The quarter of a tick on which the room's ticks fall. Rooms take the four in turn, so that a busy server sends
    /// in small bursts and still wakes seldom.
    pub tick_phase: u8,
    pub seed: u64,
    pub bot_seed: u64,
}

/// Draws the seeds of one room.
pub struct SeedSource {
    rng: Pcg32,
    last_round_id: u8,
    tick_phase: u8,
}

impl SeedSource {
    pub fn new(room: RoomId, seed: u64) -> SeedSource {
        SeedSource {
            rng: Pcg32::seed_from_u64(seed),
            // Ids start anywhere, so that a datagram from a client's last room does not pass for one of this room.
            last_round_id: seed as u8,
            tick_phase: (room.0 % 4) as u8,
        }
    }

    pub fn draw_round(&mut self) -> RoundSeeds {
        self.last_round_id = self.last_round_id.wrapping_add(1);
        RoundSeeds {
            round_id: self.last_round_id,
            tick_phase: self.tick_phase,
            seed: self.rng.next_u64(),
            bot_seed: self.rng.next_u64(),
        }
    }

    pub fn draw_name_seed(&mut self) -> u32 {
        self.rng.next_u32()
    }
}
