//! Sockets, threads and clocks around the state machines.

mod admission;
mod chores;
mod client_thread;
mod config;
mod framing;
mod host;
mod identity;
mod link;
mod network;
mod pipe;
mod quic;
mod send_failure;
mod serving;
mod wire;

pub use chores::{Records, hash_password};
pub use client_thread::{ClientThread, Destination, Keeping};
pub use host::{Host, HostError, HostOptions, Listen};
pub use identity::{Fingerprint, Identity};
pub use quic::{Quic, QuicEvent};
