//! Circuit's view: a race round a track.

mod card;
mod events;
mod guidance;
mod results;
mod track;
mod view;

pub use view::CircuitView;
