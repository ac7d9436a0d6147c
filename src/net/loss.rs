//! Measuring the share of numbered datagrams that did not arrive.

/// This many of the newest datagrams are not counted, because they may only be out of order.
const GRACE: u32 = 4;

/// Remembers which of the last 128 datagrams are missing.
#[derive(Debug, Default)]
pub struct LossMeter {
    newest: Option<u8>,
    /// Bit n is set if the datagram n before the newest is missing.
    missing: u128,
}

impl LossMeter {
    /// Notes that the datagram with this number has arrived.
    pub fn record(&mut self, number: u8) {
        let ahead = number.wrapping_sub(*self.newest.get_or_insert(number)) as i8;
        if ahead > 0 {
            let skipped = (1 << ahead) - 2;
            self.missing = self.missing << ahead | skipped;
            self.newest = Some(number);
        } else {
            self.missing &= !1u128.unbounded_shl(ahead.unsigned_abs().into());
        }
    }

    pub fn percent(&self) -> u8 {
        ((self.missing >> GRACE).count_ones() * 100).div_ceil(u128::BITS - GRACE) as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn percent(numbers: impl Iterator<Item = u32>) -> u8 {
        let mut meter = LossMeter::default();
        for number in numbers {
            meter.record(number as u8);
        }
        meter.percent()
    }

    #[test]
    fn only_missing_datagrams_count() {
        assert_eq!(percent((0..1000).flat_map(|number| [number ^ 1; 2])), 0);
        assert_eq!(percent((0..1000).filter(|number| number % 4 != 0)), 25);
    }
}
