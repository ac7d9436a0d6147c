//! A bad link between two loopback ports, for measurements. It ends by printing the IP bytes a
//! second for each client, at the 75th percentile so that the breaks between rounds do not flatter.

use clap::Parser;
use crossbeam_channel::{Sender, unbounded};
use rand::{RngExt, SeedableRng};
use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::{Duration, Instant};

#[derive(Parser)]
struct Options {
    listen: u16,
    server: u16,
    /// In ms
    #[arg(long, default_value_t = 0.0)]
    rtt: f64,
    /// Plus or minus this many ms, each way
    #[arg(long, default_value_t = 0.0)]
    jitter: f64,
    /// In percent, each way
    #[arg(long, default_value_t = 0.0)]
    loss: f64,
    /// What the server can send to all clients together; the rest queues up
    #[arg(long, default_value_t = f64::INFINITY)]
    kbit_s: f64,
    /// Its start and its length, in seconds
    #[arg(long, num_args = 2)]
    outage: Vec<f64>,
    #[arg(long, default_value_t = 30)]
    seconds: u64,
}

/// A datagram from a client, or from the server for the client given.
struct Arrival {
    bytes: Vec<u8>,
    client: SocketAddr,
    is_down: bool,
}

fn listen(port: u16, for_client: Option<SocketAddr>, arrivals: Sender<Arrival>) -> Arc<UdpSocket> {
    let socket = Arc::new(UdpSocket::bind((Ipv4Addr::LOCALHOST, port)).expect("the port is free"));
    let (reader, mut buffer) = (socket.clone(), [0; 2048]);
    std::thread::spawn(move || {
        while let Ok((length, from)) = reader.recv_from(&mut buffer) {
            _ = arrivals.send(Arrival {
                bytes: buffer[..length].to_vec(),
                client: for_client.unwrap_or(from),
                is_down: for_client.is_some(),
            });
        }
    });
    socket
}

fn main() -> std::io::Result<()> {
    let Options { listen: port, server, rtt, jitter, loss, kbit_s, outage, seconds } = Options::parse();
    let ((arrivals, inbox), started, mut chance) = (unbounded(), Instant::now(), rand_pcg::Pcg32::seed_from_u64(1));
    let (front, end) = (listen(port, None, arrivals.clone()), started + Duration::from_secs(seconds));
    let (mut backs, mut delayed) = (BTreeMap::new(), BTreeMap::<Instant, Arrival>::new());
    let mut bytes_by_second = [BTreeMap::new(), BTreeMap::new()];
    let mut uplink_free = started;
    while Instant::now() < end {
        if let Ok(arrival) = inbox.recv_deadline(delayed.keys().next().map_or(end, |&due| due.min(end))) {
            let now_s = started.elapsed().as_secs_f64();
            *bytes_by_second[usize::from(arrival.is_down)].entry(now_s as u64).or_insert(0) += arrival.bytes.len() + 28;
            let is_cut = matches!(outage[..], [start, length] if (start..start + length).contains(&now_s));
            if !is_cut && !chance.random_bool(loss / 100.0) {
                let delay_ms = (rtt / 2.0 + chance.random_range(-jitter..=jitter)).max(0.0);
                let mut sent = Instant::now();
                if arrival.is_down {
                    uplink_free = uplink_free.max(sent)
                        + Duration::from_secs_f64((arrival.bytes.len() + 28) as f64 / (kbit_s * 125.0));
                    sent = uplink_free;
                }
                delayed.insert(sent + Duration::from_secs_f64(delay_ms / 1000.0), arrival);
            }
        }
        for (_, Arrival { bytes, client, is_down }) in delayed.extract_if(..=Instant::now(), |_, _| true) {
            let back = backs.entry(client).or_insert_with(|| listen(0, Some(client), arrivals.clone()));
            if is_down { front.send_to(&bytes, client) } else { back.send_to(&bytes, (Ipv4Addr::LOCALHOST, server)) }?;
        }
    }
    let [up, down] = bytes_by_second.map(|seconds| {
        let mut seconds: Vec<usize> = seconds.into_values().collect();
        seconds.sort_unstable();
        seconds.get(seconds.len() * 3 / 4).map_or(0, |bytes| bytes / backs.len().max(1))
    });
    println!(r#"{{"clients": {}, "up_Bps": {up}, "down_Bps": {down}}}"#, backs.len());
    Ok(())
}
