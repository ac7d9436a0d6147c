//! QUIC's settings, chosen for a game and not for a web server.

use super::ServerKey;
use quinn_proto::congestion::{Controller, ControllerFactory};
use quinn_proto::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use quinn_proto::{
    AckFrequencyConfig, ClientConfig, EndpointConfig, RandomConnectionIdGenerator, ServerConfig, TransportConfig,
};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, ring, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{DigitallySignedStruct, SignatureScheme};
use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The TLS server name and application protocol. The game's version is checked later, so that the player can be told.
pub const NAME: &str = "networmrace";

fn transport(accepts_stream: bool) -> Arc<TransportConfig> {
    // Acknowledgements ride on the game's own datagrams where they can.
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(8u32.into())
        .max_ack_delay(Some(Duration::from_millis(100)))
        .reordering_threshold(0u32.into());
    let mut config = TransportConfig::default();
    config
        .max_concurrent_bidi_streams(u32::from(accepts_stream).into())
        .max_concurrent_uni_streams(0u32.into())
        .stream_receive_window((64u32 << 10).into())
        .receive_window((64u32 << 10).into())
        // A snapshot or map in flight leaves a third of the congestion window to the datagrams.
        .send_window(42 << 10)
        .datagram_receive_buffer_size(Some(64 << 10))
        .datagram_send_buffer_size(12 << 10)
        .initial_rtt(Duration::from_millis(100))
        .mtu_discovery_config(None)
        .max_idle_timeout(Some(quinn_proto::VarInt::from_u32(20_000).into()))
        .ack_frequency_config(Some(acks))
        .congestion_controller_factory(Arc::new(FixedWindow));
    Arc::new(config)
}

#[allow(deprecated, reason = "rustls prefers aws-lc for its post-quantum keys, but ring needs only a C compiler")]
fn provider() -> Arc<CryptoProvider> {
    Arc::new(ring::default_provider())
}

pub fn server(key: &ServerKey) -> ServerConfig {
    let (certificate, key) = key.self_signed_certificate();
    let mut tls = rustls::ServerConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&rustls::version::TLS13])
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(vec![certificate], key.into()))
        .expect("ring supports TLS 1.3 and its own keys");
    tls.alpn_protocols = vec![NAME.into()];
    tls.send_tls13_tickets = 0;
    let mut config =
        ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls).expect("ring has QUIC's cipher")));
    config
        .transport_config(transport(true))
        .max_incoming(super::admission::HANDSHAKES_MAX)
        .incoming_buffer_size(16 << 10)
        .incoming_buffer_size_total(1 << 20);
    config
}

pub fn client() -> ClientConfig {
    let provider = provider();
    let mut tls = rustls::ClientConfig::builder_with_provider(provider.clone())
        .with_protocol_versions(&[&rustls::version::TLS13])
        .expect("ring supports TLS 1.3")
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(AcceptAnyCertificate(provider)))
        .with_no_client_auth();
    tls.alpn_protocols = vec![NAME.into()];
    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls).expect("ring has QUIC's cipher")));
    config.transport_config(transport(false));
    config
}

/// The endpoint's settings. A client's socket has only one connection, which needs no id. That saves 8 bytes a
/// datagram.
pub fn endpoint(is_server: bool) -> Arc<EndpointConfig> {
    let mut config = EndpointConfig::default();
    if !is_server {
        config.cid_generator(|| Box::new(RandomConnectionIdGenerator::new(0)));
    }
    Arc::new(config)
}

/// A verifier that accepts any certificate, because nobody vouches for a friend's computer. The handshake only proves
/// that the server has the key that it shows. Whether that is the usual key is asked before a password is sent.
#[derive(Debug)]
struct AcceptAnyCertificate(Arc<CryptoProvider>);

impl ServerCertVerifier for AcceptAnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signed, &self.0.signature_verification_algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signed, &self.0.signature_verification_algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.signature_verification_algorithms.supported_schemes()
    }
}

/// A congestion controller whose window never changes. The game sends a few kB/s whatever happens, so a window that
/// shrank on random loss would only stall it.
#[derive(Clone, Copy)]
struct FixedWindow;

impl Controller for FixedWindow {
    fn on_congestion_event(&mut self, _: Instant, _: Instant, _: bool, _: u64) {}

    fn on_mtu_update(&mut self, _: u16) {}

    fn window(&self) -> u64 {
        64 << 10
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(*self)
    }

    fn initial_window(&self) -> u64 {
        self.window()
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

impl ControllerFactory for FixedWindow {
    fn build(self: Arc<Self>, _: Instant, _: u16) -> Box<dyn Controller> {
        Box::new(*self)
    }
}
