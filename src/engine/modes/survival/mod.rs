//! Survival: worms leave trails, and the last one alive wins.

mod blast;
mod bots;
mod crashes;
mod drops;
mod effects;
mod events;
mod gaps;
mod recording;
mod round;
mod simulation;
mod starts;
mod steering;
pub mod trails;
mod tuning;
mod worm;

pub use crate::engine::core::{PowerUp, PowerUpInfo, Target};
pub use drops::{DROP_RADIUS, DroppedPowerUp};
pub use effects::Effect;
pub use events::{Event, Hit};
pub(super) use recording::Decoder;
pub use round::Round;
pub(super) use simulation::INFO;
pub use simulation::{History, RenderState};
pub use steering::Turning;
pub use trails::Mark;
pub use tuning::{Acceleration, Tuning};
pub use worm::Worm;
