//! Playing together. The room, the server and the client are state machines that take the time and
//! packets and return packets; only `shell` and `reach` know of sockets, threads and clocks.

pub mod address;
mod bucket;
pub mod client;
pub mod colour;
mod loss;
pub mod protocol;
pub mod reach;
pub mod room;
pub mod server;
pub mod shell;
pub mod take;
mod throttle;
pub mod time;
