//! Sockets, threads and clocks around the state machines.

mod admission;
mod client_thread;
mod client_transport;
mod framing;
mod in_process;
mod poller;
mod quic_client;
mod quic_config;
mod quic_connection;
mod quic_endpoint;
mod server_jobs;
mod server_key;
mod server_loop;
mod server_thread;
mod server_transport;
mod socket;
mod tick_lateness;

pub use client_thread::{ClientOptions, ClientThread, Destination};
pub use poller::{Poller, Waker};
pub use quic_endpoint::QuicEndpoint;
pub use server_jobs::{ServerStorage, hash_password};
pub use server_key::{Fingerprint, ServerKey};
pub use server_thread::{ListenAddress, ServerStartError, ServerThread, ServerThreadOptions};
pub use server_transport::{ServerTransport, TransportEvent};
