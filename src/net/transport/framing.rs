//! Messages on a byte stream: each follows its length, as four little-endian bytes.

use bytes::{Buf, Bytes, BytesMut};
use std::collections::VecDeque;

const HEADER_BYTES: usize = 4;
/// This many bytes may wait for a slow reader, beyond one snapshot.
const BACKLOG_BYTES_MAX: usize = 256 << 10;

/// A message, or the backlog of messages, is larger than it may be.
#[derive(Debug, PartialEq, Eq)]
pub struct Oversized;

/// Cuts the bytes that arrive into messages.
pub struct FrameReader {
    buffer: BytesMut,
    message_bytes_max: usize,
}

impl FrameReader {
    pub fn new(message_bytes_max: usize) -> FrameReader {
        FrameReader { buffer: BytesMut::new(), message_bytes_max }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
    }

    /// Takes the next message, if all of it has arrived.
    pub fn pop(&mut self) -> Result<Option<Bytes>, Oversized> {
        let Some((&header, rest)) = self.buffer.split_first_chunk() else { return Ok(None) };
        match u32::from_le_bytes(header) as usize {
            length if length > self.message_bytes_max => Err(Oversized),
            length if length > rest.len() => Ok(None),
            length => {
                self.buffer.advance(header.len());
                Ok(Some(self.buffer.split_to(length).freeze()))
            }
        }
    }
}

/// Holds messages until the stream takes them.
#[derive(Default)]
pub struct FrameWriter {
    chunks: VecDeque<Bytes>,
    bytes: usize,
}

impl FrameWriter {
    pub fn push(&mut self, message: Bytes) -> Result<(), Oversized> {
        self.bytes += HEADER_BYTES + message.len();
        self.chunks.extend([Bytes::copy_from_slice(&(message.len() as u32).to_le_bytes()), message]);
        let largest = || self.chunks.iter().map(Bytes::len).max().unwrap_or(0);
        if self.bytes > BACKLOG_BYTES_MAX && self.bytes - largest() > BACKLOG_BYTES_MAX {
            Err(Oversized)
        } else {
            Ok(())
        }
    }

    /// Offers what waits to `write`, which returns how much it took, until it takes nothing.
    pub fn drain(&mut self, mut write: impl FnMut(&[u8]) -> Option<usize>) {
        while let Some(chunk) = self.chunks.front_mut() {
            if !chunk.is_empty() {
                let Some(taken) = write(chunk) else { return };
                chunk.advance(taken);
                self.bytes -= taken;
            }
            if chunk.is_empty() {
                self.chunks.pop_front();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_survive_being_cut_into_single_bytes() {
        let messages = [&b"first"[..], b"", b"third"].map(Bytes::from_static);
        let mut writer = FrameWriter::default();
        for message in &messages {
            writer.push(message.clone()).unwrap();
        }
        let mut reader = FrameReader::new(5);
        let mut read = Vec::new();
        writer.drain(|bytes| {
            reader.push(&bytes[..1]);
            if let Some(message) = reader.pop().unwrap() {
                read.push(message);
            }
            Some(1)
        });
        assert_eq!(read, messages);
        reader.push(&[6, 0, 0, 0]);
        assert_eq!(reader.pop(), Err(Oversized));
    }

    #[test]
    fn a_reader_that_takes_nothing_cannot_grow_the_backlog() {
        let mut writer = FrameWriter::default();
        assert_eq!(writer.push(vec![0; 4 << 20].into()), Ok(()));
        assert_eq!((0..).position(|_| writer.push(vec![0; 1020].into()).is_err()), Some(255));
    }
}
