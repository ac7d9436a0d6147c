//! The English for what the engine, the server and the client report as data. The window and the
//! command line both take their sentences from here.

mod connection;
mod mode_texts;
mod numbers;

pub use connection::ending;
pub use mode_texts::{ModeTexts, mode_texts};
pub use numbers::{capitalised, counted, lap_time, ordinal, stopwatch};
