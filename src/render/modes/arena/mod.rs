//! Arena's view: a shoot-out among blocks and crates.

mod blocks;
mod card;
mod clock;
mod events;
mod health;
mod hit_indicators;
mod kill_feed;
mod laser_beams;
mod view;

pub use view::ArenaView;
