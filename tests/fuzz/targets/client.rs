//! Gives a client any sequence of updates, datagrams and raw bytes, while a bot steers and scenes are made.

use super::{decode_steps, encode_steps, join_request, raw_packet, server};
use networmrace::net::client::{Autopilot, Client};
use networmrace::net::protocol::*;
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

/// One thing that happens to the client.
#[derive(Serialize, Deserialize)]
pub enum Step {
    Wait { hundredths: u8 },
    Update(Update),
    Datagram(ServerDatagram),
    Raw { is_message: bool, bytes: Vec<u8> },
    Close(Option<DisconnectReason>),
}

/// Puts a new client through `steps`, and returns it.
pub fn play(steps: impl Iterator<Item = Step>) -> Client {
    let mut now = Instant::now();
    let mut autopilot = Autopilot::new(0);
    let mut client = Client::new(now, join_request("Bob"), false);

    for step in steps {
        let packet = match step {
            Step::Wait { hundredths } => {
                now += Duration::from_millis(10 * u64::from(hundredths));
                client.advance(now);
                autopilot.steer(now, &mut client);
                if let Some(scene) = client.scene(now) {
                    assert!(scene.position.is_finite());
                }
                client.next_wake(now);
                if let Some(job) = client.maps.poll_job() {
                    client.finish_map_job(job.run(None));
                }
                client.state(now);
                while client.poll_action().is_some() {}
                continue;
            }
            Step::Close(reason) => {
                client.receive(now, Traffic::Close(reason));
                continue;
            }
            Step::Update(update) => Packet::message(&update),
            Step::Datagram(datagram) => Packet::datagram(&datagram),
            Step::Raw { is_message, bytes } => raw_packet(is_message, bytes),
        };
        client.receive(now, Traffic::Packet(packet));
    }
    client
}

pub fn run(bytes: &[u8]) {
    play(decode_steps(bytes).take(300));
}

/// Each seed is what a real server sends in one of the server target's seeds.
pub fn seeds() -> Vec<Vec<u8>> {
    server::seeds().iter().map(|seed| encode_steps(steps_for(server::play(seed).sent_to_second_client))).collect()
}

/// The steps that deliver `packets`, with a pause after every fifth.
fn steps_for(packets: Vec<Packet>) -> Vec<Step> {
    let mut steps = Vec::new();
    for (index, packet) in packets.into_iter().enumerate() {
        steps.push(match packet {
            Packet::Message(bytes) => Step::Update(codec::decode(&bytes).unwrap()),
            Packet::Datagram(bytes) => Step::Datagram(codec::decode(&bytes).unwrap()),
        });
        if index % 5 == 0 {
            steps.push(Step::Wait { hundredths: 40 });
        }
    }
    steps
}
