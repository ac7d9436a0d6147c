//! `networmrace serve`.

use super::Failure;
use crate::app::store::presets;
use crate::engine::rules::{Preset, Rules};
use crate::net::address::Address;
use crate::net::room::Hosting;
use crate::net::shell::{Host, Listen};
use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;

pub fn run(ip: Option<IpAddr>, port: u16, preset: &str, config_dir: Option<PathBuf>) -> Result<(), Failure> {
    let rules = find_rules(preset, config_dir)?;
    rules.check(2)?;
    let interruptions = super::interruptions()?;
    let host = Host::start(Some(Listen { ip, port }), Hosting::Open, rules)?;
    let bound = host.address().expect("it listens");
    let addresses: Vec<String> = Address::to_share(bound).iter().map(Address::to_string).collect();
    log::info!("Serving {preset} on UDP port {}. Join at {}", bound.port(), addresses.join(" or "));
    while interruptions.recv_timeout(Duration::from_secs(5)).is_err() {
        if !host.is_running() {
            return Err("The server has stopped after a fault.".into());
        }
    }
    Ok(())
}

fn find_rules(name: &str, config_dir: Option<PathBuf>) -> Result<Rules, String> {
    let mut known: Vec<String> = Preset::shipped().iter().map(|preset| preset.name.clone()).collect();
    if let Some(preset) = Preset::named(name) {
        return Ok(preset.rules);
    }
    for (saved, preset) in config_dir.iter().flat_map(|folder| presets::load(folder)) {
        if saved.to_lowercase() == name.to_lowercase() {
            return preset.map(|preset| preset.rules);
        }
        known.push(saved);
    }
    Err(format!("There is no preset {name:?}. There are: {}.", known.join(", ")))
}
