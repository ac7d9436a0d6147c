//! Rooms, the server and the client: in virtual time, and on real loopback sockets.

mod chaos;
mod edits;
mod fighting;
mod games;
mod guards;
mod hall;
mod joining;
mod lag;
mod limits;
mod operating;
mod racing;
mod replays;
mod results;
mod rooms;
mod sim;
mod sockets;
mod wire;
