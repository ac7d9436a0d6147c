//! Sockets, threads and clocks around the state machines.

mod config;
mod framing;
mod host;
mod link;
mod network;
mod pipe;
mod quic;
mod session;

pub use host::{Host, HostError, Listen};
pub use quic::{Quic, QuicEvent};
pub use session::{Destination, Session};
