//! The English for what the engine, the server and the client report as data. The window and the
//! command line both take their sentences from here.

mod numbers;

pub use numbers::{capitalised, counted, lap_time, ordinal, stopwatch};
