//! Circuit in the window.

use crate::driver::*;
use egui::Key;
use networmrace::app::Launch;
use networmrace::engine::keys::Keys;
use winit::keyboard::KeyCode;

const RACE: &str = "[rules]\nmode = 'circuit'\ncountdown_s = 1\n";
const RING: &str = "width = 100\nline = [[400, 700], [700, 400], [400, 100], [100, 400]]\n";

#[test]
fn one_click_starts_a_cup_against_bots() {
    let mut window = Window::open(Launch::Title, "");
    window.click("Circuit with bots");
    window.wait_for("Race 1 of 4");
    window.wait_for("Lap 1/3, 3 shots and 2 oil");
}

#[test]
fn a_two_key_player_is_asked_for_a_fire_key_and_gets_automatic_gas() {
    let mut window = Window::open(Launch::Title, &format!("{RACE}[keys]\ngas = 'none'\nbrake = 'none'"));
    window.click_each(&["Play on this computer", "Add a bot: Easy"]);
    window.wait_for("2 OF 64");
    window.click("Start the game");
    window.wait_for("Press the key for Fire");
    window.key(Key::Escape);
    assert!(window.shows("Game settings"));
    assert!(!window.shows("Press the key"));
    window.click("Start the game");
    window.tap(KeyCode::KeyM);
    window.wait_for("Race 1 of 4");
    assert_eq!(window.controls.held(0), Keys::GAS);
}

#[test]
fn a_track_dropped_into_the_folder_is_chosen_remembered_and_sent_to_a_guest() {
    let mut host = Window::open(HOST, &format!("ask_before_joining = false\n{RACE}"));
    let mut ann = Window::in_folder(Launch::Join(host.shared_address()), folder_with("nickname = 'Ann'"));
    host.wait_for("Ann joined");
    for (name, toml) in [("Ring", RING), ("Broken", "line = 1")] {
        std::fs::create_dir_all(host.folder.path().join("maps").join(name)).unwrap();
        std::fs::write(host.folder.path().join("maps").join(name).join("map.toml"), toml).unwrap();
    }
    host.click_each(&["Look again", "Ring, not chosen", "Meadow, played 1st"]);
    host.wait_for("The map in \"Broken\" is left out. map.toml, line 1");
    ann.wait_for("Ring, played 4th");
    ann.wait_until(|ann| std::fs::read_dir(ann.folder.path().join("map-cache")).is_ok_and(|files| files.count() == 1));
    assert_eq!(
        host.quit().settings.maps.iter().map(|name| name.as_str()).collect::<Vec<_>>(),
        ["Downtown", "Dunes", "Pretzel", "Ring"]
    );
}
