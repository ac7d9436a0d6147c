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
    ["Rooms", "Create a room", "Preset: party"].into_iter().for_each(|label| hal.click(label));
    hal.fill("Name of the room", "Den");
    hal.click("Create");
    hal.sees("In \u{201c}Den\u{201d} at");
    hal.sees("Start the game");

    let mut ann = Window::in_folder(Launch::Join(address), folder_with("nickname = 'Ann'"));
    ann.sees("SURVIVAL");
    ann.click("Open room: Classic · waiting, 0 of 64");
    ann.click("Rooms");
    ann.click("Den: Party · waiting, 1 of 64");
    hal.sees("Ann joined");
    ["Kick Ann", "Kick"].into_iter().for_each(|label| hal.click(label));
    ann.sees("You are not in that room");
    hal.click("Ask me before a player joins");
    ["OK", "Den: Party · waiting · its gamemaster is asked first, 1 of 64"]
        .into_iter()
        .for_each(|label| ann.click(label));
    ann.sees("Waiting for the gamemaster");
    hal.click("Accept");
    ann.sees("Game settings");
    ["Rooms", "Leave the room"].into_iter().for_each(|label| hal.click(label));
    ann.sees("Ann is the gamemaster now");
    ann.sees("Start the game");
    hal.sees("is asked first, 1 of 64");
}

#[test]
fn a_hosts_password_is_asked_for_and_a_ban_holds_until_lifted() {
    let mut host = Window::open(HOST, "ask_before_joining = false");
    let address = host.shared_address();
    host.click("Invite friends");
    host.fill("Password", "sésame");
    host.click("Set");
    host.sees("The room has a password");
    host.key(Key::Escape);

    let mut ann = Window::in_folder(Launch::Join(address.clone()), folder_with("nickname = 'Ann'"));
    for (typed, answer) in [("sesame", "That password is wrong"), ("se\u{301}same", "Game settings")] {
        ann.sees("Enter the room");
        ann.fill("Password", typed);
        ann.key(Key::Enter);
        ann.sees(answer);
    }
    ["Kick Ann", "Ban", "Invite friends", "Remove the password"].into_iter().for_each(|label| host.click(label));
    ann.sees("You are banned.");
    host.sees("Set");
    let banned = guest(&address, "Bob", false);
    host.until_client(&banned, Client::has_ended);
    host.click("Lift all bans");
    host.until(|host| !host.shows("Lift all bans"));
    host.until_client(&guest(&address, "Bob", false), |client| client.token().is_some());
}

#[test]
fn a_player_added_outside_a_room_outlasts_a_wrong_password() {
    let mut config = ServerConfig::with_room(Name::new("Den").unwrap(), RoomKind::Open, Default::default());
    config.rooms[0].password = Some("sesame".to_owned().try_into().unwrap());
    let server = server_on(0, config);
    let mut hal = Window::open(Launch::Join(server.address().unwrap().into()), "");
    ["Cancel", "My settings", "Add a player"].into_iter().for_each(|label| hal.click(label));
    [KeyCode::KeyA, KeyCode::KeyD].into_iter().for_each(|key| hal.tap(key));
    [Key::Escape; 2].into_iter().for_each(|key| hal.key(key));
    hal.click("Den, with a password: Classic · waiting, 0 of 64");
    hal.fill("Password", "wrong");
    hal.key(Key::Enter);
    hal.sees("That password is wrong");
    assert_eq!(hal.quit().1.players().len(), 2);
}

#[test]
fn typing_at_once_in_the_login_goes_into_the_password_and_the_first_waits_for_a_look_at_the_key() {
    let server = open_server();
    let mut window = Window::open(Launch::Join(server.address().unwrap().into()), "");
    let other = guest(&server.address().unwrap().into(), "Ann", false);
    window.sees("PLAYERS · 2 OF 64");
    let key = other.fingerprint().unwrap();
    ["Rooms", "Log in"].into_iter().for_each(|label| window.click(label));
    for is_first_password in [true, false] {
        window.until(|window| window.shows("Log in to this server") && window.control("Password").is_focused());
        window.fill("Password", "guess");
        window.key(Key::Enter);
        if is_first_password {
            window.sees("Is this the right server?");
            assert!(window.shows(&key.to_string()) && !window.shows("is wrong"));
            window.click("Trust this key");
        }
        window.sees("The name or the password is wrong");
    }
}

#[test]
fn no_password_goes_to_a_server_with_a_new_key_without_asking() {
    let mut config = ServerConfig::with_room(Name::new("Locked").unwrap(), RoomKind::Open, Default::default());
    config.rooms[0].password = Some("secret".to_owned().try_into().unwrap());
    let server = server_on(0, config.clone());
    let bound = server.address().unwrap();
    let mut window = Window::open(Launch::Join(bound.into()), "");
    window.sees("Enter the room");
    let (folder, _) = window.quit();

    drop(server);
    let _reborn = server_on(bound.port(), config);
    let mut window = Window::in_folder(Launch::Join(bound.into()), folder);
    for answer in ["Send nothing", "Trust the new key"] {
        window.sees("Enter the room");
        window.fill("Password", "secret");
        window.key(Key::Enter);
        window.sees("key has changed");
        window.click(answer);
        if answer == "Send nothing" {
            window.click("Locked, with a password: Classic · waiting, 0 of 64");
        }
    }
    window.sees("Game settings");
}

#[test]
fn opening_to_the_internet_says_what_else_would_work() {
    let mut host = Window::open(HOST, "");
    let port = host.shared_address().port;
    ["Invite friends", "Open to the internet"].into_iter().for_each(|label| host.click(label));
    host.sees("listens on 127.0.0.1 only");
    assert!(host.shows(&format!("Forward UDP port {port}")) && host.shows("IPv6") && host.shows("dedicated server"));
}
