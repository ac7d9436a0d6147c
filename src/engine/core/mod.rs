//! The engine's vocabulary: units, geometry, keys, ids, randomness, and the lists of modes and power-ups.

pub mod geometry;
mod ids;
pub mod keys;
mod mode;
mod power_ups;
pub mod random;
pub mod units;

pub use ids::{Side, WORMS_MAX, WormId};
pub use mode::Mode;
pub use power_ups::{PowerUp, PowerUpInfo, Target};
