//! A UDP socket that counts its bytes.

use mio::net::UdpSocket;
use quinn_proto::Transmit;
use quinn_udp::{RecvMeta, UdpSocketState};
use socket2::{Domain, Socket, Type};
use std::io::{self, IoSliceMut};
use std::net::SocketAddr;

pub struct Wire {
    pub socket: UdpSocket,
    /// It answers from the address that was asked, which a host with several needs. Wine lacks its options.
    state: Option<UdpSocketState>,
    pub outgoing: Vec<u8>,
    /// Received and sent, at IP level.
    pub bytes: [u64; 2],
    /// Where the last packet was to go and why the system refused it, if it did.
    pub send_failure: Option<(SocketAddr, io::Error)>,
}

pub fn ip_bytes(payload: usize, address: SocketAddr) -> u64 {
    payload as u64 + if address.ip().to_canonical().is_ipv4() { 28 } else { 48 }
}

impl Wire {
    pub fn bind(address: SocketAddr, buffer_bytes: usize) -> io::Result<Wire> {
        let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
        if address.is_ipv6() {
            // Windows' default is IPv6 only.
            socket.set_only_v6(false)?;
        }
        socket.bind(&address.into())?;
        socket.set_recv_buffer_size(buffer_bytes)?;
        socket.set_nonblocking(true)?;
        let socket = UdpSocket::from_std(socket.into());
        Ok(Wire {
            state: UdpSocketState::new((&socket).into()).ok(),
            socket,
            outgoing: Vec::new(),
            bytes: [0; 2],
            send_failure: None,
        })
    }

    /// Returns how many of `buffers` it has filled.
    pub fn receive(&self, buffers: &mut [IoSliceMut], metas: &mut [RecvMeta]) -> io::Result<usize> {
        if let Some(state) = &self.state {
            return self.socket.try_io(|| state.recv((&self.socket).into(), buffers, metas));
        }
        let (len, addr) = self.socket.recv_from(&mut buffers[0])?;
        metas[0] = RecvMeta { addr, len, stride: len, ..RecvMeta::default() };
        Ok(1)
    }

    /// A packet that the system will not take is as good as lost, which QUIC copes with.
    pub fn send(&mut self, transmit: &Transmit, copies: usize) {
        let (&Transmit { destination, size, src_ip, .. }, socket) = (transmit, &self.socket);
        let contents = &self.outgoing[..size];
        let packet = quinn_udp::Transmit { destination, ecn: None, contents, segment_size: None, src_ip };
        for _ in 0..copies {
            let sent = match &self.state {
                Some(state) => state.try_send(socket.into(), &packet),
                None => socket.send_to(contents, destination).map(drop),
            };
            let error = sent.inspect_err(|error| log::debug!("Could not send a packet: {error}")).err();
            // A full buffer is only a lost packet.
            let refusal = error.filter(|error| error.kind() != io::ErrorKind::WouldBlock);
            self.send_failure = refusal.map(|error| (destination, error));
            self.bytes[1] += ip_bytes(size, destination);
        }
        self.outgoing.clear();
    }
}
