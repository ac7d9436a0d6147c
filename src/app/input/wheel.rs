//! Zooming with a mouse wheel or a trackpad.

use egui::{Event, MouseWheelSource, MouseWheelUnit};

pub const PERCENT_A_NOTCH: f32 = 10.0;
/// A trackpad reports a stream of small distances. This far counts as one notch of a wheel.
const POINTS_A_NOTCH: f32 = 80.0;

/// Adds up wheel events into whole percents of zoom.
#[derive(Clone, Copy, Default)]
pub struct WheelZoom {
    /// The part of a percent that earlier events left over.
    remainder: f32,
}

impl WheelZoom {
    /// The change of zoom, in percent, that these events ask for.
    pub fn take(&mut self, events: &[Event]) -> f32 {
        for event in events {
            let notches = match *event {
                // The fingers have left the trackpad.
                Event::MouseWheel { source: MouseWheelSource::Momentum, .. } => 0.0,
                Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => delta.y / POINTS_A_NOTCH,
                Event::MouseWheel { delta, .. } => delta.y,
                _ => 0.0,
            };
            self.remainder += notches.clamp(-1.0, 1.0) * PERCENT_A_NOTCH;
        }
        let whole = self.remainder.trunc();
        self.remainder -= whole;
        whole
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The change of zoom after `count` frames with one event each.
    fn zoom_after(count: usize, unit: MouseWheelUnit, distance: f32, source: MouseWheelSource) -> f32 {
        let delta = egui::vec2(0.0, distance);
        let events =
            [Event::MouseWheel { unit, delta, source, phase: egui::TouchPhase::Move, modifiers: Default::default() }];
        let mut wheel = WheelZoom::default();
        (0..count).map(|_| wheel.take(&events)).sum()
    }

    #[test]
    fn a_short_swipe_on_a_trackpad_zooms_as_far_as_one_notch_of_a_wheel() {
        assert_eq!(zoom_after(1, MouseWheelUnit::Line, 1.0, MouseWheelSource::Wheel), 10.0);
        assert_eq!(zoom_after(40, MouseWheelUnit::Point, 2.0, MouseWheelSource::Trackpad), 10.0);
        assert_eq!(zoom_after(32, MouseWheelUnit::Line, -1.0 / 32.0, MouseWheelSource::Unknown), -10.0);
        assert_eq!(zoom_after(40, MouseWheelUnit::Point, 30.0, MouseWheelSource::Momentum), 0.0);
    }
}
