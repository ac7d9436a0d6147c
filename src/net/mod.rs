//! Playing together.
//!
//! `room`, `server` and `client` are state machines that take the time and packets, and return packets and events.
//! Only `transport` and `discovery` know of sockets, threads and clocks.

pub mod address;
pub mod client;
pub mod colour;
pub mod discovery;
mod loss;
pub mod origin;
pub mod play_event;
pub mod protocol;
mod rate_limiter;
pub mod room;
pub mod server;
pub mod time;
mod token_bucket;
pub mod transport;
