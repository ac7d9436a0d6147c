//! The English for what the engine, the server and the client report as data. The window and the
//! command line both take their sentences from here.

mod connection;
mod items;
mod log_events;
mod mode_texts;
mod modes;
mod news;
mod numbers;
mod refusals;
mod rules;
mod server;

pub use connection::ending;
pub use items::{power_up_effect, power_up_name, weapon_effect, weapon_name};
pub use log_events::{log_event, log_event_after_name, round_event};
pub use mode_texts::{ModeTexts, mode_texts};
pub use modes::map_noun;
pub use news::{news, news_after_name, os_name};
pub use numbers::{capitalised, counted, lap_time, ordinal, stopwatch};
pub use refusals::{disconnect_reason, refusal};
pub use rules::{rule_group_title, rule_help, rule_label, rule_value, unplayable};
pub use server::{PERMANENT_MAPPING_WARNING, mapping_advice, mapping_fault, server_event, server_start_error};
