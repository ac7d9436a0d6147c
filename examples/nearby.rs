//! Prints what the Join screen would list, each time that it changes.

use networmrace::net::address::Address;
use networmrace::net::discovery::{LanBrowser, LanGame};
use serde_json::{Value, json};
use std::time::{Duration, Instant};

fn describe(LanGame { advert, address, ping_ms }: &LanGame) -> Value {
    json!({
        "name": advert.name.as_str(),
        "address": Address::from(*address).to_string(),
        "players": advert.players,
        "running": advert.running,
        "locked": advert.locked,
        "ping_ms": ping_ms,
    })
}

fn main() {
    let seconds = std::env::args().nth(1).map_or(3, |text| text.parse().expect("a number of seconds"));
    let started = Instant::now();
    let (changed, changes) = crossbeam_channel::unbounded();
    let browser = LanBrowser::start(move || _ = changed.send(()));
    while changes.recv_deadline(started + Duration::from_secs(seconds)).is_ok() {
        let games: Vec<Value> = browser.games().iter().map(describe).collect();
        println!("{}", json!({ "after_ms": started.elapsed().as_millis(), "count": games.len(), "games": games }));
    }
}
