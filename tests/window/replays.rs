//! Recording, the list of replays and the viewer.

use crate::driver::*;
use egui::Key;
use networmrace::app::Launch;

const RELEASED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/replays/format-1-party.wormreplay");

#[test]
fn a_round_ends_with_its_close_up_and_is_then_in_the_list() {
    let mut window = Window::open(
        HOST,
        "ask_before_joining = false\nalways_ready = true\n[rules]\ncountdown_s = 1\nfield_width_px = 640",
    );
    let _bob = guest(&window.shared_address(), "Bob", true);
    window.wait_for("2 of 2 are ready");
    window.click("Start the game");
    window.wait_for("Replay of the deciding moment");
    let mut window = Window::in_folder(Launch::Title, window.quit().folder);
    window.click("Replays");
    window.wait_for("Not finished");
    assert!(window.shows("Hal "));
    assert!(window.shows("Bob "));
    window.click("Keep");
    window.wait_for("Kept · ");
}

#[test]
fn a_replay_opens_from_the_command_line_and_a_file_that_is_none_is_named() {
    let mut window = Window::open(Launch::Replay(RELEASED.into()), "");
    window.wait_for(" / 0:");
    for key in [Key::Space, Key::ArrowRight] {
        window.key(key);
    }
    window.wait_for("0:05.");
    Window::open(Launch::Replay(concat!(env!("CARGO_MANIFEST_DIR"), "/README.md").into()), "")
        .wait_for("It is not a replay.");
}

#[test]
fn a_folder_that_cannot_be_written_is_reported_and_the_game_goes_on() {
    let folder = folder_with("nickname = 'Hal'");
    std::fs::write(folder.path().join("replays"), "in the way").unwrap();
    let mut window = Window::in_folder(Launch::Title, folder);
    window.click("Arena with bots");
    window.wait_for(" got ");
    window.click_each(&["Menu", "End the game"]);
    window.wait_for("Could not record to");
}
