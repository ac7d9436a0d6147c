//! Turning messages into bytes and back. This is the only place that knows bincode.

use bincode::config;
use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The largest message of a client is a join request for eight players with 80-byte names.
pub const REQUEST_BYTES_MAX: usize = 2 << 10;
/// The largest message of a server is the snapshot of the longest round, had 64 players changed keys on every tick.
pub const UPDATE_BYTES_MAX: usize = 8 << 20;

/// Why bytes are not the message that was expected.
#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    #[error("{0}")]
    Invalid(#[from] bincode::error::DecodeError),
    #[error("bytes follow the message")]
    Trailing,
}

pub fn encode(content: &impl Serialize) -> Bytes {
    bincode::serde::encode_to_vec(content, config::standard()).expect("messages are plain data").into()
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, DecodeError> {
    // The limit is on the decoded size; without one, a false length aborts the process.
    let (content, used) = if bytes.len() <= REQUEST_BYTES_MAX {
        bincode::serde::decode_from_slice(bytes, config::standard().with_limit::<{ 16 * REQUEST_BYTES_MAX }>())
    } else {
        bincode::serde::decode_from_slice(bytes, config::standard().with_limit::<{ 2 * UPDATE_BYTES_MAX }>())
    }?;
    if used == bytes.len() { Ok(content) } else { Err(DecodeError::Trailing) }
}
