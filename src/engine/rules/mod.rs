//! What the gamemaster can set: the table of rules, the presets, and how both are stored.

mod derived;
mod presets;
mod rule;
mod stored;
mod table;
mod unplayable;

pub use presets::Preset;
pub use rule::{Group, Kind, Rule};
pub use table::{Frequency, RuleId, Rules, SPEED_MAX_PX_S, SPEED_MIN_PX_S, Style};
pub use unplayable::Unplayable;

impl Default for Rules {
    /// The Classic preset.
    fn default() -> Rules {
        Preset::shipped()[0].rules
    }
}
