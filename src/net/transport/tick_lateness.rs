//! Measuring how punctually the server sends its ticks.

use crate::net::server::ServerEvent;
use std::time::Duration;

const BIN_MICROS: usize = 100;
const BIN_COUNT: usize = 500;

/// A histogram of how long after a tick was due its last packet had left. The last bin also counts all later ones.
pub struct TickLateness {
    bins: [u64; BIN_COUNT],
}

impl TickLateness {
    pub fn new() -> TickLateness {
        TickLateness { bins: [0; BIN_COUNT] }
    }

    pub fn record(&mut self, lateness: Duration) {
        let bin = lateness.as_micros() as usize / BIN_MICROS;
        self.bins[bin.min(BIN_COUNT - 1)] += 1;
    }

    /// The event for the operator, unless no tick was recorded.
    pub fn summary(&self) -> Option<ServerEvent> {
        Some(ServerEvent::TickLateness { median_ms: self.percentile_ms(50)?, p99_ms: self.percentile_ms(99)? })
    }

    /// The upper edge of the bin that holds this percentile.
    fn percentile_ms(&self, percent: u64) -> Option<f32> {
        let total: u64 = self.bins.iter().sum();
        let mut counted = 0;
        for (bin, count) in self.bins.iter().enumerate() {
            counted += count;
            if counted > 0 && counted * 100 >= total * percent {
                return Some(((bin + 1) * BIN_MICROS) as f32 / 1000.0);
            }
        }
        None
    }
}
