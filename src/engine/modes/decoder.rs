//! Playing back a recorded round of any mode.

use super::{History, Layout, RenderState, arena, circuit, survival};
use crate::engine::core::Mode;
use crate::engine::core::units::Tick;
use crate::engine::simulation::recording::{ModeDecoder, ReplaySource};

/// Rebuilds a round's history and render state from its recording. It only goes forward: to go back, make a new one.
pub trait ReplayDecoder {
    /// Brings the history up to a later tick.
    fn advance_to(&mut self, source: &dyn ReplaySource, tick: Tick);

    /// All that happened before the tick that the decoder was last advanced to. Advance it at least once first.
    fn history(&self) -> History<'_>;

    /// What is drawn at `tick`, which is the tick that the decoder was last advanced to, or the next.
    fn render_state(&self, source: &dyn ReplaySource, tick: Tick) -> Option<RenderState>;

    /// Whether a replay's timeline marks events of this kind.
    fn is_marked(&self, event_kind: u8) -> bool;
}

impl Mode {
    /// A decoder for a round of this mode that was played on `layout`.
    pub fn replay_decoder(self, layout: Option<&Layout>) -> Box<dyn ReplayDecoder> {
        match self {
            Mode::Survival => Box::<survival::Decoder>::default(),
            Mode::Circuit => Box::<circuit::Decoder>::default(),
            Mode::Arena => Box::new(arena::Decoder::new(layout.and_then(Layout::arena).cloned())),
        }
    }
}

/// Makes a mode's decoder a [`ReplayDecoder`], by wrapping its results in the mode's variant.
macro_rules! impl_replay_decoder {
    ($decoder:ty, $variant:ident) => {
        impl ReplayDecoder for $decoder {
            fn advance_to(&mut self, source: &dyn ReplaySource, tick: Tick) {
                ModeDecoder::advance_to(self, source, tick);
            }

            fn history(&self) -> History<'_> {
                History::$variant(ModeDecoder::history(self))
            }

            fn render_state(&self, source: &dyn ReplaySource, tick: Tick) -> Option<RenderState> {
                ModeDecoder::render_state(self, source, tick).map(RenderState::$variant)
            }

            fn is_marked(&self, event_kind: u8) -> bool {
                ModeDecoder::is_marked(self, event_kind)
            }
        }
    };
}

impl_replay_decoder!(survival::Decoder, Survival);
impl_replay_decoder!(circuit::Decoder, Circuit);
impl_replay_decoder!(arena::Decoder, Arena);
