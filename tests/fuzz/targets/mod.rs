//! The targets that the fuzzer in fuzz/ runs. Each target takes any bytes, and must neither panic nor hang.

pub mod client;
pub mod map;
pub mod replay;
pub mod server;
pub mod snapshot;
pub mod typed;

use networmrace::net::colour::Colour;
use networmrace::net::protocol::{EntryRequest, JoinRequest, Os, Packet, PlayerGroup, Profile};
use networmrace::text::Name;
use serde::de::DeserializeOwned;

/// Any bytes, as a message or as a datagram.
fn raw_packet(is_message: bool, bytes: Vec<u8>) -> Packet {
    if is_message { Packet::Message(bytes.into()) } else { Packet::Datagram(bytes.into()) }
}

fn name(text: &str) -> Name {
    Name::new(text).unwrap()
}

fn join_request(nickname: &str) -> EntryRequest {
    let players = PlayerGroup::of_one(Profile { name: name(nickname), colour: Colour::PALETTE[0] });
    EntryRequest::Join(JoinRequest { players, os: Os::Linux, always_ready: true })
}

/// Reads values from `bytes` until one fails. The encoding is the wire's own, so most mutations stay well formed.
fn decode_steps<T: DeserializeOwned>(mut bytes: &[u8]) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || {
        let config = bincode::config::standard().with_limit::<{ 1 << 16 }>();
        let (step, used) = bincode::serde::decode_from_slice(bytes, config).ok()?;
        bytes = &bytes[used..];
        Some(step)
    })
}

/// The reverse of [`decode_steps`].
fn encode_steps<T: serde::Serialize>(steps: impl IntoIterator<Item = T>) -> Vec<u8> {
    steps.into_iter().flat_map(|step| networmrace::net::protocol::codec::encode(&step)).collect()
}
