use crate::driver::*;
use egui::Key;
use networmrace::app::Launch;

#[test]
fn one_click_starts_a_fight_and_the_camera_is_switched_zoomed_and_remembered() {
    let mut window = Window::open(Launch::Title, "");
    window.click("Arena with bots");
    window.sees("Hal: 100 health, Peashooter, 0 kills");
    [Key::C, Key::Plus, Key::Plus].into_iter().for_each(|key| window.key(key));
    window.sees("View from above (C)");
    let settings = window.quit().1;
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
    host.sees("2 of 2 are ready");
    host.click("Start the game");
    host.sees("Hal: 100 health");
    let mut ann = Window::in_folder(Launch::Join(address), folder_with("nickname = 'Ann'\nchase_camera = true"));
    ann.sees("Hal: 100 health");
    ann.key(Key::N);
    ann.sees("Bob: 100 health");
    ann.click("I am ready");
    ann.sees("Ann: 0 kills");
    host.sees("Ann: 0 kills");
}
