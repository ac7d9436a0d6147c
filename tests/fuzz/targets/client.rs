//! Any sequence of updates, datagrams and raw bytes from a server, while a bot steers and frames are made.

use super::{encoded, entry, server, steps};
use networmrace::net::client::{Client, Pilot};
use networmrace::net::protocol::*;
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

#[derive(Serialize, Deserialize)]
pub enum Step {
    /// In hundredths of a second.
    Wait(u8),
    Update(Update),
    Down(ServerDatagram),
    Raw(bool, Vec<u8>),
    Close(Option<DisconnectReason>),
}

pub fn play(steps: impl Iterator<Item = Step>) -> Client {
    let (mut now, mut pilot) = (Instant::now(), Pilot::new(0));
    let mut client = Client::new(now, entry("Bob"), false);

    for step in steps {
        let packet = match step {
            Step::Wait(hundredths) => {
                now += Duration::from_millis(10 * u64::from(hundredths));
                client.advance(now);
                pilot.fly(now, &mut client);
                client.scene(now).inspect(|scene| assert!(scene.position.is_finite()));
                client.next_wake(now);
                if let Some(job) = client.maps.poll_job() {
                    client.finish_map_job(job.run(None));
                }
                client.state(now);
                while client.poll_action().is_some() {}
                continue;
            }
            Step::Close(farewell) => {
                client.receive(now, Traffic::Close(farewell));
                continue;
            }
            Step::Update(update) => Packet::message(&update),
            Step::Down(down) => Packet::datagram(&down),
            Step::Raw(is_message, bytes) => [Packet::Datagram, Packet::Message][usize::from(is_message)](bytes.into()),
        };
        client.receive(now, Traffic::Packet(packet));
    }
    client
}

pub fn run(bytes: &[u8]) {
    play(steps(bytes).take(300));
}

/// What a real server sends.
pub fn seeds() -> Vec<Vec<u8>> {
    let step = |(nth, packet): (usize, Packet)| {
        let step = match packet {
            Packet::Message(bytes) => Step::Update(codec::decode(&bytes).unwrap()),
            Packet::Datagram(bytes) => Step::Down(codec::decode(&bytes).unwrap()),
        };
        std::iter::once(step).chain((nth % 5 == 0).then_some(Step::Wait(40)))
    };
    server::seeds()
        .iter()
        .map(|seed| encoded(server::play(seed).heard.into_iter().enumerate().flat_map(step)))
        .collect()
}
