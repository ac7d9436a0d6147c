//! Sockets, threads and clocks around the state machines.

mod admission;
mod chores;
mod client_thread;
mod client_transport;
mod config;
mod framing;
mod host;
mod identity;
mod link;

mod pipe;
mod quic;
mod quic_client;
mod serving;
mod wire;

pub use chores::{Records, hash_password};
pub use client_thread::{ClientOptions, ClientThread, Destination};
pub use host::{Host, HostError, HostOptions, Listen};
pub use identity::{Fingerprint, Identity};
pub use quic::{Quic, QuicEvent};
