//! The list of game modes.

use serde::{Deserialize, Serialize};
use strum::{VariantArray, VariantNames};

/// A way to play. Its position in this list is its number on the wire, so add a new one at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, VariantArray, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Mode {
    Survival,
    Circuit,
    Arena,
}

impl Mode {
    pub const ALL: &[Mode] = <Mode as VariantArray>::VARIANTS;

    /// The mode's name, which never changes: file names and JSON output use it.
    pub fn name(self) -> &'static str {
        match self {
            Mode::Survival => "Survival",
            Mode::Circuit => "Circuit",
            Mode::Arena => "Arena",
        }
    }
}
