//! Starting, playing and leaving a game.

use crate::driver::*;
use egui::Key;
use networmrace::app::Launch;
use networmrace::engine::keys::Keys;
use networmrace::engine::rules::Rules;
use networmrace::engine::{Simulation, WormId};
use networmrace::net::client::Client;
use winit::keyboard::KeyCode;

fn hosts_keys(client: &Client) -> Option<Keys> {
    Some(client.active_round()?.round().worm_state(WormId(0)).keys)
}

#[test]
fn enter_alone_starts_a_game_against_bots() {
    let mut window = Window::open(Launch::Title, "more_players = [{ nickname = 'Away' }]");
    window.key(Key::Enter);
    window.wait_for("Round 1");
    assert_eq!(window.texts().iter().filter(|text| text.ends_with(": 0 points")).count(), 4);
    window.key(Key::Escape);
    window.wait_for("Paused by Hal");
    window.key(Key::Escape);
    window.wait_until(|window| !window.shows("Paused"));
    let settings = window.quit().settings;
    assert_eq!((settings.rules, settings.players().len()), (Rules::default(), 2));
}

#[test]
fn a_game_is_played_by_keyboard_alone_to_its_results() {
    let mut host = Window::open(HOST, &format!("ask_before_joining = false\n{QUICK}"));
    let _ann = guest(&host.shared_address(), "Ann", true);
    host.wait_for("1 of 2 are ready");
    host.key(Key::Enter);
    host.wait_for("2 of 2 are ready");
    host.key(Key::Enter);
    host.wait_for("One round decides");
    host.wait_for("Results");
    assert!(host.shows("wins the game"));
    assert!(host.shows("Scores by round"));
    host.key(Key::Escape);
    host.wait_for("1 of 2 are ready");
}

#[test]
fn a_number_still_being_typed_counts_when_the_game_starts() {
    let mut window = Window::open(Launch::Title, SLOW);
    window.click_each(&["Play on this computer", "Add a bot: Easy", "Game"]);
    window.fill("Target score, as a number", "7");
    window.click("Start the game");
    window.wait_for("First to 7 points");
}

#[test]
fn a_gamemaster_who_starts_unready_is_asked_and_so_is_one_who_leaves_guests_in_mid_game() {
    let mut host = Window::open(HOST, &format!("ask_before_joining = false\n{SLOW}"));
    let ann = guest(&host.shared_address(), "Ann", true);
    host.wait_for("1 of 2 are ready");
    host.click_each(&["Start the game", "Only watch"]);
    host.wait_for("You are watching");
    host.click_each(&["Menu", "Leave game", "Stay", "Menu", "End the game", "Start the game", "Play"]);
    host.wait_for("Hal: 0 points");
    host.click_each(&["Menu", "Leave game", "Leave game"]);
    host.wait_for_client(&ann, Client::has_ended);
}

#[test]
fn training_shows_the_time_and_keeps_the_personal_best() {
    let mut window = Window::open(Launch::Title, QUICK);
    window.click("Play on this computer");
    window.click("Start the game");
    window.wait_for("None yet");
    window.wait_for("A new personal best!");
    let shown = window.texts().into_iter().find(|text| text.starts_with("0:")).unwrap();
    window.click("Play again");
    window.wait_for("PERSONAL BEST");
    assert!(window.shows(&shown));
    let Closed { settings, records, .. } = window.quit();
    assert!(records.training_best_s(&settings.rules) >= Some(2.0));
    assert_eq!(records.training_best_s(&Rules::default()), None);
}

#[test]
fn a_request_during_a_round_leaves_the_steering_keys_alone() {
    let mut host = Window::open(HOST, &format!("always_ready = true\n{SLOW}"));
    let address = host.shared_address();
    let ann = guest(&address, "Ann", true);
    host.click("Accept");
    host.wait_for("2 of 2 are ready");
    host.click("Start the game");
    let _bob = guest(&address, "Bob", false);
    host.wait_for("wants to join");
    assert!(host.press(KeyCode::ArrowUp));
    host.key(Key::Space);
    host.wait_for_client(&ann, |client| hosts_keys(client) == Some(Keys::GAS));
    assert!(host.shows("wants to join"));

    host.controls.set_focused(false);
    host.wait_for_client(&ann, |client| hosts_keys(client) == Some(Keys::NONE));
    host.key(Key::F3);
    assert!(["Frame time", "Round trip", "Loss", "Margin", "Bytes a second"].iter().all(|figure| host.shows(figure)));
    host.key(Key::Enter);
    host.fill("Chat", "gg");
    host.key(Key::Enter);
    host.wait_for("Hal: gg");

    host.key(Key::Escape);
    host.click("Game settings");
    assert!(host.shows("Playing"));
    assert!(host.shows("the rules are locked"));
    host.key(Key::Escape);
    host.key(Key::Escape);
    host.click("End the game");
    host.wait_for_client(&ann, |client| client.active_round().is_none());
}

#[test]
fn a_notice_waits_until_the_game_is_over() {
    let mut window = Window::open(Launch::Title, SLOW);
    std::fs::create_dir_all(window.folder.path().join(".lock")).unwrap();
    std::fs::write(window.folder.path().join("replays"), "not a folder").unwrap();
    window.click_each(&["Play on this computer", "Start the game", "Mute"]);
    // Recording fails three seconds into the round, and saving the settings sooner.
    window.wait_until(|window| window.texts().iter().any(|text| text.starts_with("0:05.")));
    assert!(!window.shows("not saved"));
    assert!(!window.shows("Not recorded"));
    assert!(window.press(KeyCode::ArrowLeft));
    window.click_each(&["Menu", "End the game"]);
    window.wait_for("Settings not saved");
    window.click("OK");
    window.wait_for("Not recorded");
}
