//! The English for what the engine, the server and the client report as data. The window and the
//! command line both take their sentences from here.

mod connection;
mod mode_texts;
mod news;
mod numbers;
mod refusals;
mod server;

pub use connection::ending;
pub use mode_texts::{ModeTexts, mode_texts};
pub use news::{news, news_after_name, os_name};
pub use numbers::{capitalised, counted, lap_time, ordinal, stopwatch};
pub use refusals::{disconnect_reason, refusal};
pub use server::{PERMANENT_MAPPING_WARNING, mapping_advice, mapping_fault, server_event, server_start_error};
