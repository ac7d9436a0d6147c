//! A UDP socket for QUIC, which counts its bytes.

use mio::net::UdpSocket;
use quinn_proto::Transmit;
use quinn_udp::{RecvMeta, UdpSocketState};
use socket2::{Domain, Type};
use std::io::{self, IoSliceMut};
use std::net::SocketAddr;

const IPV4_AND_UDP_HEADER_BYTES: u64 = 28;
const IPV6_AND_UDP_HEADER_BYTES: u64 = 48;

/// How many bytes have passed through a socket, IP and UDP headers included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ByteCounts {
    pub received: u64,
    pub sent: u64,
}

/// A non-blocking UDP socket.
pub struct Socket {
    pub udp: UdpSocket,
    /// This lets a host with several addresses answer from the one that was asked. Wine lacks the options for it.
    state: Option<UdpSocketState>,
    /// The buffer into which QUIC writes the packet for [`Socket::send`].
    pub outgoing: Vec<u8>,
    pub byte_counts: ByteCounts,
    /// Where the last packet was to go and why the system refused it, if it did.
    pub send_failure: Option<(SocketAddr, io::Error)>,
}

/// The size of the IP packet that carries a UDP payload to or from `address`.
pub fn ip_packet_bytes(payload_bytes: usize, address: SocketAddr) -> u64 {
    let is_ipv4 = address.ip().to_canonical().is_ipv4();
    payload_bytes as u64 + if is_ipv4 { IPV4_AND_UDP_HEADER_BYTES } else { IPV6_AND_UDP_HEADER_BYTES }
}

impl Socket {
    pub fn bind(address: SocketAddr, receive_buffer_bytes: usize) -> io::Result<Socket> {
        let socket = socket2::Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
        if address.is_ipv6() {
            // Windows' default is IPv6 only.
            socket.set_only_v6(false)?;
        }
        socket.bind(&address.into())?;
        socket.set_recv_buffer_size(receive_buffer_bytes)?;
        socket.set_nonblocking(true)?;
        let udp = UdpSocket::from_std(socket.into());
        Ok(Socket {
            state: UdpSocketState::new((&udp).into()).ok(),
            udp,
            outgoing: Vec::new(),
            byte_counts: ByteCounts::default(),
            send_failure: None,
        })
    }

    /// Reads datagrams, and returns how many of `buffers` it has filled.
    pub fn receive(&self, buffers: &mut [IoSliceMut], metas: &mut [RecvMeta]) -> io::Result<usize> {
        if let Some(state) = &self.state {
            return self.udp.try_io(|| state.recv((&self.udp).into(), buffers, metas));
        }
        let (len, addr) = self.udp.recv_from(&mut buffers[0])?;
        metas[0] = RecvMeta { addr, len, stride: len, ..RecvMeta::default() };
        Ok(1)
    }

    /// Sends the packet in `outgoing`. One that the system will not take is as good as lost, which QUIC copes with.
    pub fn send(&mut self, transmit: &Transmit, copies: usize) {
        let &Transmit { destination, size, src_ip, .. } = transmit;
        let contents = &self.outgoing[..size];
        let packet = quinn_udp::Transmit { destination, ecn: None, contents, segment_size: None, src_ip };
        for _ in 0..copies {
            let sent = match &self.state {
                Some(state) => state.try_send((&self.udp).into(), &packet),
                None => self.udp.send_to(contents, destination).map(drop),
            };
            self.send_failure = None;
            if let Err(error) = sent {
                log::debug!("Could not send a packet: {error}");
                // A full buffer is only a lost packet.
                if error.kind() != io::ErrorKind::WouldBlock {
                    self.send_failure = Some((destination, error));
                }
            }
            self.byte_counts.sent += ip_packet_bytes(size, destination);
        }
        self.outgoing.clear();
    }
}
