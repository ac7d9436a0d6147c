//! The beeps of the countdown before a round starts or resumes.

use crate::net::protocol::RoundHeader;
use crate::render::frame::{FrameContext, FrameState, SoundCue};
use std::sync::Arc;

/// A frame that comes later than this after the start plays no "Go".
const GO_LATEST_S: f32 = 0.3;

/// Plays each number of a countdown once, even if the estimate of the server's clock steps back.
#[derive(Default)]
pub struct CountdownSound {
    last: Option<SoundedNumber>,
}

struct SoundedNumber {
    round: Arc<RoundHeader>,
    number: i32,
}

impl CountdownSound {
    pub fn play_if_due(&mut self, frame: &FrameContext, state: &FrameState) {
        if state.countdown_s <= -GO_LATEST_S {
            self.last = None;
            return;
        }
        let number = state.countdown_s.ceil() as i32;
        let was_played =
            self.last.as_ref().is_some_and(|last| last.round.is_of_same_round(&state.header) && last.number <= number);
        if !was_played {
            (frame.play_sound)(if number > 0 { SoundCue::Count } else { SoundCue::Go }, 0.0);
            self.last = Some(SoundedNumber { round: state.header.clone(), number });
        }
    }
}
