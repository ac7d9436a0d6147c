//! Arena in the window.

use crate::driver::*;
use egui::Key;
use networmrace::app::Launch;

#[test]
fn one_click_starts_a_fight_and_the_camera_is_switched_zoomed_and_remembered() {
    let mut window = Window::open(Launch::Title, "");
    window.click("Arena with bots");
    window.wait_for("Hal: 100 health, Peashooter, 0 kills");
    for key in [Key::C, Key::Plus, Key::Plus] {
        window.key(key);
    }
    window.wait_for("View from above (C)");
    let settings = window.quit().settings;
    assert_eq!((settings.chase_camera, settings.chase_zoom_percent.0), (true, 120));
}

#[test]
fn a_spectator_chooses_whom_to_follow_and_then_drops_in() {
    let mut host = Window::open(
        HOST,
        "ask_before_joining = false\nalways_ready = true\n[rules]\nmode = 'arena'\ncountdown_s = 10",
    );
    let address = host.shared_address();
    let _bob = guest(&address, "Bob", true);
    host.wait_for("2 of 2 are ready");
    host.click("Start the game");
    host.wait_for("Hal: 100 health");
    let mut ann = Window::in_folder(Launch::Join(address), folder_with("nickname = 'Ann'\nchase_camera = true"));
    ann.wait_for("Hal: 100 health");
    ann.key(Key::N);
    ann.wait_for("Bob: 100 health");
    ann.click("I am ready");
    ann.wait_for("Ann: 0 kills");
    host.wait_for("Ann: 0 kills");
}
