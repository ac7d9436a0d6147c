//! Playing together. The room, the server and the client are state machines that take the time and
//! packets and return packets; only `shell` and `reach` know of sockets, threads and clocks.

pub mod address;
mod bucket;
pub mod client;
pub mod colour;
pub mod discovery;
mod loss;
pub mod play_event;
pub mod protocol;
pub mod room;
pub mod server;
mod throttle;
pub mod time;
pub mod transport;
