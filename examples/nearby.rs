//! Prints what the Join screen would list, each time that it changes.

use networmrace::net::address::Address;
use networmrace::net::discovery::{LanBrowser, LanGame};
use std::time::{Duration, Instant};

fn main() {
    let seconds = std::env::args().nth(1).map_or(3, |text| text.parse().expect("a number of seconds"));
    let ((tell, changes), started) = (crossbeam_channel::unbounded(), Instant::now());
    let browser = LanBrowser::start(move || _ = tell.send(()));
    while changes.recv_deadline(started + Duration::from_secs(seconds)).is_ok() {
        let describe = |LanGame { advert, address, ping_ms }: &LanGame| {
            let (name, address) = (advert.name.as_str(), Address::from(*address).to_string());
            serde_json::json!({ "name": name, "address": address, "players": advert.players, "running": advert.running, "locked": advert.locked, "ping_ms": ping_ms })
        };
        let games: Vec<_> = browser.games().iter().map(describe).collect();
        println!(
            "{}",
            serde_json::json!({ "after_ms": started.elapsed().as_millis(), "count": games.len(), "games": games })
        );
    }
}
