//! The modes, each in a folder whose `Round` is a `Simulation`. Circuit and Arena share `driving`.
//! No mode knows another; only the files beside this one tell them apart.

pub mod arena;
pub mod circuit;
mod decoder;
pub mod driving;
mod info;
mod layout;
mod round;
pub mod survival;

pub use decoder::ReplayDecoder;
pub use layout::Layout;
pub use round::{History, RenderState, Round};
