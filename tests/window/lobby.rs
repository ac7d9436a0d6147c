//! Hosting, joining and the lobby.

use crate::driver::*;
use egui::Key;
use egui_kittest::kittest::{NodeT, Queryable};
use networmrace::app::Launch;
use networmrace::engine::rules::{Preset, Rules};
use networmrace::net::address::Address;
use networmrace::net::client::{Client, Ending, Status};
use networmrace::net::protocol::{DisconnectReason, RejoinToken};
use networmrace::net::transport::ServerKey;
use networmrace::storage::RejoinTicket;
use std::net::Ipv4Addr;

#[test]
fn each_applicant_has_a_request_until_it_is_answered_or_gives_up() {
    let mut host = Window::open(HOST, "");
    let address = host.shared_address();
    let requests = |window: &Window| window.harness.query_all_by_label("Accept").count();
    let [ann, bob, cat] = [("Ann", 1), ("Bob", 2), ("Cat", 3)].map(|(name, count)| {
        let session = guest(&address, name, false);
        host.wait_until(|window| requests(window) == count);
        session
    });
    assert!(host.shows("Request"));
    assert!(host.shows("Bob"));
    assert!(host.shows("wants to join from 127.0.0.1:"));

    drop(cat);
    host.wait_until(|window| requests(window) == 2);
    host.key(Key::F6);
    host.wait_for_client(&ann, Client::has_ended);
    host.wait_until(|window| requests(window) == 1);
    host.click("Accept");
    host.wait_for("Bob joined");
    assert!(ann.ending() == Some(Ending::Closed(DisconnectReason::Refused)));
    assert!(requests(&host) == 0);
    assert!(host.shows("macOS · 127.0.0.1:"));

    host.click("Kick Bob");
    host.fill("A reason, if you want to give one", "Not today");
    host.click("Kick");
    host.wait_for_client(&bob, Client::has_ended);
    assert_eq!(bob.ending(), Some(Ending::Closed(DisconnectReason::Kicked("Not today".parse().ok()))));
}

#[test]
fn a_guest_waits_can_cancel_and_is_told_when_the_gamemaster_leaves() {
    let mut host = Window::open(HOST, "");
    let address = host.shared_address();
    let mut ann = Window::in_folder(Launch::Join(address.clone()), folder_with("nickname = 'Ann'"));
    ann.wait_for("Waiting for the gamemaster");
    ann.click("Cancel");
    host.click("Ask me before a player joins");

    ann.click("Join");
    ann.fill("Address", "1.2.3");
    ann.key(Key::Enter);
    ann.wait_for("neither an IP address nor a host name");
    ann.fill("Address", &format!(" {address} "));
    ann.key(Key::Enter);
    ann.wait_for("Game settings");
    assert!(!ann.shows("Start the game"));
    assert!(!ann.shows("Kick"));
    assert!(ann.control("Party").accesskit_node().is_disabled());

    host.click("Leave game");
    ann.wait_for("The gamemaster left");
    ann.key(Key::Enter);
    ann.click("Join");
    assert!(ann.shows(&address.to_string()));
    assert!(ann.quit().settings.recent_addresses == [address]);
}

#[test]
fn the_typed_address_and_the_mode_in_help_outlast_their_dialogs() {
    let mut window = Window::open(Launch::Title, "");
    window.click("Join");
    window.fill("Address", "10.1.2.");
    window.click_each(&["Back", "Join"]);
    assert_eq!(window.control("Address").value().as_deref(), Some("10.1.2."));
    window.click("Back");

    window.click_each(&["Arena with bots", "Menu", "Leave game"]);
    window.key(Key::F1);
    assert!(window.shows("Gives back half"));
}

#[test]
fn a_port_in_use_is_named_and_another_can_be_tried() {
    let server = open_server();
    let port = server.address().unwrap().port();
    let mut window =
        Window::open(Launch::Host { bind: Some(Ipv4Addr::LOCALHOST.into()), port: None }, &format!("port = {port}"));
    window.wait_for(&format!("UDP port {port} is in use"));
    drop(server);
    window.click("Try again");
    assert_eq!(window.shared_address().port, port);
}

#[test]
fn rules_reach_the_guests_live_are_checked_and_are_remembered() {
    let mut host = Window::open(HOST, "ask_before_joining = false");
    let ann = guest(&host.shared_address(), "Ann", true);
    host.click("Cycles");
    host.click("Worms");
    assert!(host.shows("Turn step"));
    assert!(!host.shows("Turn rate"));
    host.fill("Minimum speed, as a number", "300");
    host.key(Key::Enter);
    let expected = Rules { min_speed_px_s: 300, ..Preset::named("cycles").unwrap().rules };
    host.wait_for_client(&ann, |client| client.view().rules == expected);
    assert!(host.shows("is above the maximum speed"));
    assert!(host.control("Start the game").accesskit_node().is_disabled());
    assert_eq!(host.quit().settings.rules, expected);
}

#[test]
fn the_rules_scroll_to_follow_the_keyboard() {
    let mut host = Window::open(HOST, "");
    host.click_each(&["Worms", "Field", "Game"]);
    host.control("Classic").focus();
    for _ in 0..40 {
        host.key(Key::Tab);
        let focused = host.harness.get_by(|node| node.is_focused()).rect();
        assert!(focused.max.y < 700.0, "{focused:?}");
    }
}

#[test]
fn a_saved_preset_is_offered_from_then_on() {
    let mut host = Window::open(HOST, "[rules]\nworm_width_px = 12");
    host.click("Save as a preset");
    for (name, answer) in [("../up", "Use only letters"), ("Party", "already a preset"), ("fat", "Your own preset.")] {
        host.fill("Preset name", name);
        host.click("Save");
        host.wait_for(answer);
    }
    host.click("Classic");
    host.click("Fat");
    host.click("Delete");
    assert!(!host.shows("Fat"));
    assert!(host.folder.path().join("presets").read_dir().unwrap().count() == 0);
    assert_eq!(host.quit().settings.rules.worm_width_px, 12);
}

#[test]
fn chat_shows_markup_and_escapes_as_plain_text() {
    let mut host = Window::open(HOST, "");
    host.wait_for("Chat");
    host.fill("Chat", "<b>hi</b> \u{202e}there");
    host.key(Key::Enter);
    host.wait_for("Hal: <b>hi</b> there");
}

#[test]
fn a_seat_left_by_a_crash_is_offered_and_taken_again() {
    let server = open_server();
    let address = Address::from(server.address().unwrap());
    let crashed = guest(&address, "Ann", false);
    Window::open(Launch::Title, "").wait_for_client(&crashed, |client| *client.status() == Status::Joined);
    // With a token that the server has forgotten, or that is for another key, it joins afresh.
    let token = crashed.with_client(|client| client.token().unwrap());
    let key = crashed.fingerprint().unwrap();
    let other_key = ServerKey::generate().fingerprint();
    for (token, key, name, players) in
        [(token, other_key, "Bob", 2), (token, key.clone(), "Ann", 1), (RejoinToken([0; 16]), key, "Hal", 1)]
    {
        let folder = folder_with(&format!("nickname = '{name}'"));
        let ticket = RejoinTicket { address: address.clone(), key, token };
        std::fs::write(folder.path().join(".rejoin-1"), toml_edit::ser::to_string(&ticket).unwrap()).unwrap();
        let mut window = Window::in_folder(Launch::Title, folder);
        window.click("Rejoin");
        window.wait_for(&format!("PLAYERS · {players} OF 64"));
        window.wait_for(name);
        assert_eq!(RejoinTicket::find(window.folder.path()), None);
    }
    assert_eq!(crashed.ending(), Some(Ending::Closed(DisconnectReason::Replaced)));
}

#[test]
fn a_ticket_is_left_behind_when_asked_and_lasts_until_discarded() {
    let folder = folder_with("");
    let ticket = RejoinTicket {
        address: "::1".parse().unwrap(),
        key: ServerKey::generate().fingerprint(),
        token: RejoinToken([7; 16]),
    };
    ticket.clone().keep(folder.path()).leave_behind();
    for _ in 0..2 {
        assert_eq!(RejoinTicket::find(folder.path()).unwrap().ticket, ticket);
    }
    ticket.discard(folder.path());
    assert_eq!(RejoinTicket::find(folder.path()), None);
}

#[test]
fn a_running_copy_keeps_its_seat_to_itself_and_leaves_no_ticket() {
    let server = open_server();
    let mut window = Window::open(Launch::Join(server.address().unwrap().into()), "");
    let tickets = |folder: &std::path::Path| {
        folder
            .read_dir()
            .unwrap()
            .flatten()
            .filter(|file| {
                file.metadata().is_ok_and(|file| file.len() > 0)
                    && file.file_name().to_string_lossy().starts_with(".rejoin")
            })
            .count()
    };
    window.wait_until(|window| tickets(window.folder.path()) == 1);
    assert_eq!(RejoinTicket::find(window.folder.path()), None);
    assert_eq!(tickets(window.quit().folder.path()), 0);
}

#[test]
fn the_lobby_fits_the_usable_part_of_small_scaled_screens() {
    // 1366 x 768 at 150%, 1920 x 1080 at 200%, and the least that the window can be dragged to.
    for size in [[911.0, 432.0], [960.0, 460.0], [440.0, 290.0]] {
        let mut host = Window::open(HOST, "");
        host.wait_for("Start the game");
        let context = host.harness.ctx.clone();
        for _ in 0..3 {
            host.harness.set_size(egui::Vec2::from(size) / context.zoom_factor());
            host.harness.run_steps(2);
        }
        assert!((context.content_rect().size() * context.zoom_factor() - size.into()).length() < 1.0);
        for label in ["I am ready", "Start the game", "Leave game", "My settings", "Add a player"] {
            assert!(context.content_rect().contains_rect(host.control(label).rect()), "{label} at {size:?}");
        }
    }
}
