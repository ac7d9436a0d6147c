//! Rooms, the server and the client: in virtual time, and on real loopback sockets.

mod chaos;
mod fighting;
mod games;
mod guards;
mod joining;
mod lag;
mod operating;
mod racing;
mod replays;
mod rooms;
mod sim;
mod sockets;
