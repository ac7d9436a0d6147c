//! A bad link between two loopback ports, for measurements.
//!
//! It ends by printing the IP bytes a second for each client. The figure is the 75th percentile, so that the breaks
//! between rounds do not flatter it.

use clap::Parser;
use crossbeam_channel::Sender;
use rand::{RngExt, SeedableRng};
use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::{Duration, Instant};

const IP_AND_UDP_HEADER_BYTES: usize = 28;
const BYTES_PER_KBIT: f64 = 125.0;

#[derive(Parser)]
struct Options {
    /// The port that clients connect to
    listen: u16,
    /// The server's port
    server: u16,
    /// The round trip, in ms
    #[arg(long, default_value_t = 0.0)]
    rtt: f64,
    /// The most that a packet is early or late, in ms each way
    #[arg(long, default_value_t = 0.0)]
    jitter: f64,
    /// The share of packets that are lost, in percent each way
    #[arg(long, default_value_t = 0.0)]
    loss: f64,
    /// What the server can send to all clients together; the rest queues up
    #[arg(long, default_value_t = f64::INFINITY)]
    kbit_s: f64,
    /// The start and the length of an outage, in seconds
    #[arg(long, num_args = 2)]
    outage: Vec<f64>,
    #[arg(long, default_value_t = 30)]
    seconds: u64,
}

/// A datagram from `client`, or from the server for `client`.
struct Datagram {
    bytes: Vec<u8>,
    client: SocketAddr,
    is_from_server: bool,
}

/// The IP bytes that went one way in each second.
#[derive(Default)]
struct ByteRate(BTreeMap<u64, usize>);

impl ByteRate {
    fn add(&mut self, second: u64, bytes: usize) {
        *self.0.entry(second).or_default() += bytes;
    }

    fn percentile_75(&self) -> usize {
        let mut seconds: Vec<usize> = self.0.values().copied().collect();
        seconds.sort_unstable();
        seconds.get(seconds.len() * 3 / 4).copied().unwrap_or(0)
    }
}

/// Opens a socket whose datagrams go to `arrivals`. A socket `for_client` is that client's way to the server.
fn listen(port: u16, for_client: Option<SocketAddr>, arrivals: Sender<Datagram>) -> Arc<UdpSocket> {
    let socket = Arc::new(UdpSocket::bind((Ipv4Addr::LOCALHOST, port)).expect("the port is free"));
    let reader = socket.clone();
    std::thread::spawn(move || {
        let mut buffer = [0; 2048];
        while let Ok((length, from)) = reader.recv_from(&mut buffer) {
            _ = arrivals.send(Datagram {
                bytes: buffer[..length].to_vec(),
                client: for_client.unwrap_or(from),
                is_from_server: for_client.is_some(),
            });
        }
    });
    socket
}

fn main() -> std::io::Result<()> {
    let Options { listen: port, server, rtt, jitter, loss, kbit_s, outage, seconds } = Options::parse();
    let started = Instant::now();
    let end = started + Duration::from_secs(seconds);
    let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
    let (arrivals, arrived) = crossbeam_channel::unbounded();
    let to_clients = listen(port, None, arrivals.clone());
    let mut to_server_by_client = BTreeMap::new();
    let mut delayed = BTreeMap::<Instant, Datagram>::new();
    let mut up = ByteRate::default();
    let mut down = ByteRate::default();
    let mut uplink_free_at = started;
    while Instant::now() < end {
        let next_due = delayed.keys().next().map_or(end, |&due| due.min(end));
        if let Ok(datagram) = arrived.recv_deadline(next_due) {
            let now_s = started.elapsed().as_secs_f64();
            let ip_bytes = datagram.bytes.len() + IP_AND_UDP_HEADER_BYTES;
            let rate = if datagram.is_from_server { &mut down } else { &mut up };
            rate.add(now_s as u64, ip_bytes);
            let is_cut = matches!(outage[..], [start, length] if (start..start + length).contains(&now_s));
            if !is_cut && !rng.random_bool(loss / 100.0) {
                let delay_ms = (rtt / 2.0 + rng.random_range(-jitter..=jitter)).max(0.0);
                let mut sent = Instant::now();
                if datagram.is_from_server {
                    let sending_takes = Duration::from_secs_f64(ip_bytes as f64 / (kbit_s * BYTES_PER_KBIT));
                    uplink_free_at = uplink_free_at.max(sent) + sending_takes;
                    sent = uplink_free_at;
                }
                delayed.insert(sent + Duration::from_secs_f64(delay_ms / 1000.0), datagram);
            }
        }
        for (_, Datagram { bytes, client, is_from_server }) in delayed.extract_if(..=Instant::now(), |_, _| true) {
            let to_server =
                to_server_by_client.entry(client).or_insert_with(|| listen(0, Some(client), arrivals.clone()));
            if is_from_server {
                to_clients.send_to(&bytes, client)?;
            } else {
                to_server.send_to(&bytes, (Ipv4Addr::LOCALHOST, server))?;
            }
        }
    }
    let clients = to_server_by_client.len();
    let up = up.percentile_75() / clients.max(1);
    let down = down.percentile_75() / clients.max(1);
    println!(r#"{{"clients": {clients}, "up_Bps": {up}, "down_Bps": {down}}}"#);
    Ok(())
}
