//! Each mode's view, which draws its rounds and plays their sounds. Circuit and Arena share `driving`.

mod arena;
mod circuit;
mod driving;
mod mode_view;
pub mod survival;

pub use mode_view::ModeView;

use crate::engine::Mode;

/// A fresh view for one round of `mode`.
pub fn new_view(mode: Mode) -> Box<dyn ModeView> {
    match mode {
        Mode::Survival => Box::<survival::SurvivalView>::default(),
        Mode::Circuit => Box::<circuit::CircuitView>::default(),
        Mode::Arena => Box::<arena::ArenaView>::default(),
    }
}
