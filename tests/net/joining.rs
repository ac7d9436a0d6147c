//! Joining a room and being in its lobby: numbers, names, colours, requests to the gamemaster and chat.

use crate::sim::*;
use networmrace::engine::bots::Level;
use networmrace::engine::rules::Rules;
use networmrace::net::client::{Ending, Status};
use networmrace::net::protocol::*;
use networmrace::net::room::RoomKind;
use networmrace::text::{ChatLine, Name};
use networmrace::wording;

fn room_that_asks_first() -> Sim {
    Sim::new(RoomKind::Embedded { ask_first: true }, quick_rules(), 1)
}

#[test]
fn the_host_is_player_0_and_others_get_the_lowest_free_number() {
    let mut sim = Sim::lobby(quick_rules(), &["Ann", "Bob"]);
    sim.nodes[1].client.leave();
    sim.run(0.1);
    let pair = sim.join(&["Червяк", "みみず"]);
    assert_eq!(sim.names(pair, |_| true), ["0 Host", "1 Червяк", "2 Bob", "3 みみず"]);
    assert_eq!(sim.names(pair, |player| player.gamemaster), ["0 Host"]);
    assert_eq!(sim.log(2), ["Ann left", "Червяк joined", "みみず joined"]);
}

#[test]
fn players_who_pick_one_colour_are_given_different_ones() {
    let sim = Sim::lobby(quick_rules(), &["Ann", "Bob"]);
    let colours: Vec<String> = sim.view(1).players.values().map(|player| player.profile.colour.to_string()).collect();
    assert_eq!(colours, ["#f02d26", "#ffe529", "#29a4fc"]);
}

#[test]
fn a_bot_gives_up_its_colour_to_a_person() {
    let mut sim = Sim::new(RoomKind::Embedded { ask_first: false }, quick_rules(), 1);
    sim.ask_as_host(GamemasterRequest::AddBot(Level::Easy));
    sim.join(&["Ann"]);
    let colours: Vec<String> = sim.view(1).players.values().map(|player| player.profile.colour.to_string()).collect();
    assert_eq!(colours, ["#f02d26", "#29a4fc", "#ffe529"]);
}

#[test]
fn applicants_wait_as_long_as_it_takes_and_are_decided_one_by_one() {
    let mut sim = room_that_asks_first();
    let [ann, bob, cat] = ["Ann", "Bob", "Cat"].map(|name| sim.join(&[name]));
    sim.run(120.0);
    assert_eq!(sim.status(ann), &Status::Waiting { game_running: false });
    let applicants = sim.view(HOST).access.applicants.clone();
    assert_eq!(applicants.len(), 3);
    assert_eq!(applicants[0].address.unwrap().to_string().as_str(), "192.0.2.1:4000");

    sim.nodes[cat].client.leave();
    sim.ask_as_host(GamemasterRequest::Decide { applicant: applicants[0].id, accept: true });
    sim.ask_as_host(GamemasterRequest::Decide { applicant: applicants[1].id, accept: false });
    sim.ask_as_host(GamemasterRequest::Decide { applicant: applicants[2].id, accept: true });
    assert_eq!(sim.status(ann), &Status::Joined);
    assert_eq!(sim.disconnect_reason(bob), Some(&DisconnectReason::Refused));
    assert_eq!(sim.view(HOST).access.applicants.len(), 0);
    assert_eq!(sim.view(HOST).players.len(), 2);
}

#[test]
fn an_applicant_is_told_that_a_game_is_running_and_vanishes_if_it_crashes() {
    let mut sim = room_that_asks_first();
    sim.ask(HOST, Request::Ready(true));
    sim.ask_as_host(GamemasterRequest::Start);
    let ann = sim.join(&["Ann"]);
    assert_eq!(sim.status(ann), &Status::Waiting { game_running: true });
    sim.nodes[ann].frozen_until = sim.after(99.0);
    sim.run_until(13.0, |sim| sim.view(HOST).access.applicants.is_empty());
}

#[test]
fn each_refusal_has_its_own_reason() {
    let mut sim = Sim::lobby(Rules { player_limit: 3, ..quick_rules() }, &["Ann"]);
    let twin = sim.join(&["ANN "]);
    let pair = sim.join(&["Bob", "Cat"]);
    assert_eq!(sim.disconnect_reason(twin), Some(&DisconnectReason::NameTaken(Name::new("ANN").unwrap())));
    assert_eq!(sim.disconnect_reason(pair), Some(&DisconnectReason::RoomFull));
    sim.ask_as_host(GamemasterRequest::AddBot(Level::Easy));
    sim.ask_as_host(GamemasterRequest::AddBot(Level::Easy));
    assert_eq!(sim.view(HOST).players.len(), 3);
    assert_eq!(sim.last_line(HOST).as_str(), "The room is full.");

    let unheard = sim.add_remote(entry(&["Dan"]), LinkQuality::default());
    sim.nodes[unheard].cut_until = sim.after(99.0);
    sim.run(5.1);
    assert_eq!(sim.status(unheard), &Status::Ended(Ending::NoAnswer));
}

#[test]
fn a_room_takes_64_players_and_16_applicants() {
    let mut sim = Sim::new(RoomKind::Open, quick_rules(), 1);
    let nodes: Vec<usize> =
        (0..65).map(|nth| sim.add_remote(entry(&[&format!("P{nth}")]), LinkQuality::default())).collect();
    sim.run(0.1);
    assert_eq!(sim.view(nodes[63]).players.len(), 64);
    assert_eq!(sim.disconnect_reason(nodes[64]), Some(&DisconnectReason::RoomFull));

    let mut sim = room_that_asks_first();
    let last = (0..17).map(|nth| sim.join(&[&format!("P{nth}")])).fold(0, usize::max);
    assert_eq!(sim.view(HOST).access.applicants.len(), 16);
    assert_eq!(sim.disconnect_reason(last), Some(&DisconnectReason::Busy));
}

#[test]
fn a_kicked_player_is_told_and_cannot_rejoin_with_the_token() {
    let mut sim = Sim::playing(slow_rules(), &["Ann", "Bob"]);
    let token = sim.nodes[1].client.token().unwrap();
    sim.ask_as_host(GamemasterRequest::Kick { player: PlayerId(1), reason: None, ban: false });
    let again = sim.add_remote(EntryRequest::Rejoin(token), LinkQuality::default());
    sim.run(0.1);
    assert_eq!(sim.disconnect_reason(1), Some(&DisconnectReason::Kicked(None)));
    assert_eq!(sim.disconnect_reason(again), Some(&DisconnectReason::SeatGone));
    assert_eq!(sim.last_line(2), "Ann was kicked out");
}

#[test]
fn only_the_host_sees_addresses_and_all_see_pings() {
    let mut sim = Sim::lobby(quick_rules(), &["Ann"]);
    sim.add_remote(entry(&["Far"]), LinkQuality { round_trip_ms: 120, ..LinkQuality::default() });
    sim.run(5.0);
    assert_eq!(sim.view(HOST).addresses.len(), 2);
    assert_eq!(sim.view(1).addresses.len(), 0);
    assert!(sim.view(1).pings_ms[&PlayerId(2)].abs_diff(120) <= 8, "{:?}", sim.view(1).pings_ms);
}

#[test]
fn chat_carries_its_true_sender_and_is_rate_limited() {
    let mut sim = Sim::lobby(quick_rules(), &["Ann", "Bob"]);
    for _ in 0..8 {
        sim.nodes[1].client.request(&Request::Chat(ChatLine::new("hi").unwrap()));
    }
    sim.run(0.1);
    assert_eq!(sim.log(2), ["Ann: hi"; 5]);
    assert_eq!(sim.last_line(1), wording::refusal(&Refusal::TooFast));
}

#[test]
fn local_players_and_names_change_in_the_lobby_but_not_in_a_game() {
    let mut sim = Sim::lobby(slow_rules(), &["Ann"]);
    sim.ask(1, Request::Players(group(&["Anna", "Bob", "Cat"])));
    sim.ask(1, Request::Players(group(&["Anna", "Cat"])));
    sim.ask(1, Request::Players(group(&["host"])));
    assert_eq!(sim.last_line(1), "The name \u{201c}host\u{201d} is taken. Choose another in My settings.");
    sim.ask_as_host(GamemasterRequest::Start);
    sim.ask(1, Request::Players(group(&["Dan"])));
    assert_eq!(sim.last_line(1), wording::refusal(&Refusal::GameRunning));
    assert_eq!(sim.names(HOST, |player| player.in_game), ["0 Host", "1 Anna", "3 Cat"]);
    assert!(sim.log(HOST).contains(&"Bob left".to_owned()));
}
