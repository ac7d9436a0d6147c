//! Rooms, passwords, bans and logins.

use crate::driver::*;
use egui::Key;
use networmrace::app::Launch;
use networmrace::net::address::Address;
use networmrace::net::client::Client;
use networmrace::net::room::RoomKind;
use networmrace::net::server::ServerConfig;
use networmrace::text::Name;
use winit::keyboard::KeyCode;

#[test]
fn a_player_creates_a_room_and_another_finds_it_switches_and_inherits_it() {
    let server = open_server();
    let address = Address::from(server.address().unwrap());
    let mut hal = Window::open(Launch::Join(address.clone()), "");
    hal.click_each(&["Rooms", "Create a room", "Preset: party"]);
    hal.fill("Name of the room", "Den");
    hal.click("Create");
    hal.wait_for("In \u{201c}Den\u{201d} at");
    hal.wait_for("Start the game");

    let mut ann = Window::in_folder(Launch::Join(address), folder_with("nickname = 'Ann'"));
    ann.wait_for("SURVIVAL");
    ann.click("Open room: Classic · waiting, 0 of 64");
    // The list of rooms is also titled "Rooms", so the button is looked for only once the lobby is there.
    ann.wait_for("Game settings");
    ann.click("Rooms");
    ann.click("Den: Party · waiting, 1 of 64");
    hal.wait_for("Ann joined");
    hal.click_each(&["Kick Ann", "Kick"]);
    ann.wait_for("You are not in that room");
    hal.click("Ask me before a player joins");
    ann.click_each(&["OK", "Den: Party · waiting · its gamemaster is asked first, 1 of 64"]);
    ann.wait_for("Waiting for the gamemaster");
    hal.click("Accept");
    ann.wait_for("Game settings");
    hal.click_each(&["Rooms", "Leave the room"]);
    ann.wait_for("Ann is the gamemaster now");
    ann.wait_for("Start the game");
    hal.wait_for("is asked first, 1 of 64");
}

#[test]
fn a_hosts_password_is_asked_for_and_a_ban_holds_until_lifted() {
    let mut host = Window::open(HOST, "ask_before_joining = false");
    let address = host.shared_address();
    host.click("Invite friends");
    host.fill("Password", "sésame");
    host.click("Set");
    host.wait_for("The room has a password");
    host.key(Key::Escape);

    let mut ann = Window::in_folder(Launch::Join(address.clone()), folder_with("nickname = 'Ann'"));
    for (typed, answer) in [("sesame", "That password is wrong"), ("se\u{301}same", "Game settings")] {
        ann.wait_for("Enter the room");
        ann.fill("Password", typed);
        ann.key(Key::Enter);
        ann.wait_for(answer);
    }
    assert!(!ann.shows("That password is wrong"), "a refusal does not follow the player into the room");
    host.click_each(&["Kick Ann", "Ban", "Invite friends", "Remove the password"]);
    ann.wait_for("You are banned.");
    host.wait_for("Set");
    let banned = guest(&address, "Bob", false);
    host.wait_for_client(&banned, Client::has_ended);
    host.click("Lift all bans");
    host.wait_until(|host| !host.shows("Lift all bans"));
    host.wait_for_client(&guest(&address, "Bob", false), |client| client.token().is_some());
}

#[test]
fn a_player_added_outside_a_room_outlasts_a_wrong_password() {
    let mut config = ServerConfig::with_room(Name::new("Den").unwrap(), RoomKind::Open, Default::default());
    config.rooms[0].password = Some("sesame".to_owned().try_into().unwrap());
    let server = server_on(0, config);
    let mut hal = Window::open(Launch::Join(server.address().unwrap().into()), "");
    hal.click_each(&["Cancel", "My settings", "Add a player"]);
    for key in [KeyCode::KeyA, KeyCode::KeyD] {
        hal.tap(key);
    }
    for key in [Key::Escape; 2] {
        hal.key(key);
    }
    hal.click("Den, with a password: Classic · waiting, 0 of 64");
    hal.fill("Password", "wrong");
    hal.key(Key::Enter);
    hal.wait_for("That password is wrong");
    assert_eq!(hal.quit().settings.players().len(), 2);
}

#[test]
fn typing_at_once_in_the_login_goes_into_the_password_and_the_first_waits_for_a_look_at_the_key() {
    let server = open_server();
    let mut window = Window::open(Launch::Join(server.address().unwrap().into()), "");
    let other = guest(&server.address().unwrap().into(), "Ann", false);
    window.wait_for("PLAYERS · 2 OF 64");
    let key = other.fingerprint().unwrap();
    window.click_each(&["Rooms", "Log in"]);
    for is_first_password in [true, false] {
        window.wait_until(|window| window.shows("Log in to this server") && window.control("Password").is_focused());
        window.fill("Password", "guess");
        window.key(Key::Enter);
        if is_first_password {
            window.wait_for("Is this the right server?");
            assert!(window.shows(&key.to_string()));
            assert!(!window.shows("is wrong"));
            window.click("Trust this key");
        }
        window.wait_for("The name or the password is wrong");
    }
}

#[test]
fn no_password_goes_to_a_server_with_a_new_key_without_asking() {
    let mut config = ServerConfig::with_room(Name::new("Locked").unwrap(), RoomKind::Open, Default::default());
    config.rooms[0].password = Some("secret".to_owned().try_into().unwrap());
    let server = server_on(0, config.clone());
    let bound = server.address().unwrap();
    let mut window = Window::open(Launch::Join(bound.into()), "");
    window.wait_for("Enter the room");
    let folder = window.quit().folder;

    drop(server);
    let _reborn = server_on(bound.port(), config);
    let mut window = Window::in_folder(Launch::Join(bound.into()), folder);
    for answer in ["Send nothing", "Trust the new key"] {
        window.wait_for("Enter the room");
        window.fill("Password", "secret");
        window.key(Key::Enter);
        window.wait_for("key has changed");
        window.click(answer);
        if answer == "Send nothing" {
            window.click("Locked, with a password: Classic · waiting, 0 of 64");
        }
    }
    window.wait_for("Game settings");
}

#[test]
fn opening_to_the_internet_says_what_else_would_work() {
    let mut host = Window::open(HOST, "");
    let port = host.shared_address().port;
    host.click_each(&["Invite friends", "Open to the internet"]);
    host.wait_for("listens on 127.0.0.1 only");
    assert!(host.shows(&format!("Forward UDP port {port}")));
    assert!(host.shows("IPv6"));
    assert!(host.shows("dedicated server"));
}
