//! kira's output on Linux, over the PulseAudio protocol, which PipeWire speaks too. Unlike ALSA it
//! needs no headers to build and no library to start.

use super::synth::SAMPLE_RATE;
use kira::backend::{Backend, Renderer};
use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{ChannelMap, PlaybackStreamParams, SampleFormat, SampleSpec};
use pulseaudio::{AsPlaybackSource, Client, ClientError, PlaybackStream};
use std::os::unix::net::UnixStream;

const COOKIE_BYTES: usize = 256;
const FRAME_BYTES: usize = 2 * size_of::<f32>();
const LATENCY_MS: u32 = 30;

pub struct Pulse {
    client: Client,
    stream: Option<PlaybackStream>,
}

impl Backend for Pulse {
    type Settings = ();
    type Error = ClientError;

    fn setup((): (), _: usize) -> Result<(Pulse, u32), ClientError> {
        let socket_path = pulseaudio::socket_path_from_env().ok_or(ClientError::ServerUnavailable)?;
        let socket = UnixStream::connect(socket_path)?;
        // A server knows its own user without a cookie, but still wants one of the right length,
        // and `Client::from_env` sends none if there is no file.
        let cookie = pulseaudio::cookie_path_from_env()
            .and_then(|path| std::fs::read(path).ok())
            .unwrap_or(vec![0; COOKIE_BYTES]);
        let client = Client::new_unix(c"Net Worm Race", socket, Some(cookie))?;
        Ok((Pulse { client, stream: None }, SAMPLE_RATE))
    }

    fn start(&mut self, mut renderer: Renderer) -> Result<(), ClientError> {
        let mut samples = Vec::new();
        let fill = move |bytes: &mut [u8]| {
            samples.resize(bytes.len() / FRAME_BYTES * 2, 0.0);
            renderer.on_start_processing();
            renderer.process(&mut samples, 2);
            let (slots, _) = bytes.as_chunks_mut();
            for (slot, sample) in slots.iter_mut().zip(&samples) {
                *slot = sample.to_le_bytes();
            }
            samples.len() * size_of::<f32>()
        };
        let parameters = PlaybackStreamParams {
            sample_spec: SampleSpec { format: SampleFormat::Float32Le, channels: 2, sample_rate: SAMPLE_RATE },
            channel_map: ChannelMap::stereo(),
            // The default is two seconds.
            buffer_attr: BufferAttr {
                target_length: SAMPLE_RATE * LATENCY_MS / 1000 * FRAME_BYTES as u32,
                ..Default::default()
            },
            flags: StreamFlags { adjust_latency: true, ..Default::default() },
            ..Default::default()
        };
        let creating = self.client.create_playback_stream(parameters, fill.as_playback_source());
        self.stream = Some(pollster::block_on(creating)?);
        Ok(())
    }
}
