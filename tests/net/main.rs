//! Rooms, the server and the client: in virtual time, and on real loopback sockets.

mod arena;
mod bad_messages;
mod chaos;
mod circuit;
mod commands;
mod edits;
mod games;
mod joining;
mod lag;
mod limits;
mod replays;
mod results;
mod rooms;
mod server_events;
mod sim;
mod sim_directory;
mod sockets;
mod transports;
mod wire;
