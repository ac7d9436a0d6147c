//! What the fuzzer in fuzz/ runs. Each target takes any bytes, and must neither panic nor hang.

pub mod client;
pub mod map;
pub mod replay;
pub mod server;
pub mod snapshot;
pub mod typed;

use networmrace::net::colour::Colour;
use networmrace::net::protocol::{EntryRequest, JoinRequest, Os, PlayerGroup, Profile};
use networmrace::text::Name;
use serde::de::DeserializeOwned;

fn name(text: &str) -> Name {
    Name::new(text).unwrap()
}

fn entry(nickname: &str) -> EntryRequest {
    let party = PlayerGroup::of_one(Profile { name: name(nickname), colour: Colour::PALETTE[0] });
    EntryRequest::Join(JoinRequest { players: party, os: Os::Linux, always_ready: true })
}

/// The steps that `bytes` hold in the wire's own encoding, so that most mutations stay well formed.
fn steps<T: DeserializeOwned>(mut bytes: &[u8]) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || {
        let config = bincode::config::standard().with_limit::<{ 1 << 16 }>();
        let (step, used) = bincode::serde::decode_from_slice(bytes, config).ok()?;
        bytes = &bytes[used..];
        Some(step)
    })
}

fn encoded<T: serde::Serialize>(steps: impl IntoIterator<Item = T>) -> Vec<u8> {
    steps.into_iter().flat_map(|step| networmrace::net::protocol::codec::encode(&step)).collect()
}
