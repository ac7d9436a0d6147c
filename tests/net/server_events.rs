//! What a server emits for its operator's log and for a recorder.

use crate::sim::*;
use crate::sim_directory::*;
use networmrace::engine::Simulation;
use networmrace::net::play_event::PlayEvent;
use networmrace::net::protocol::*;

#[test]
fn the_log_has_news_logins_and_admins_changes_in_order_but_no_chat() {
    let mut sim = with_accounts(config());
    let bob = sim.join(&["Bob"]);
    sim.ask(bob, Request::Chat("hello".parse().unwrap()));
    sim.ask_server(bob, log_in("Root", "guess"));
    let admin = sim.operator(Some("Root"));
    sim.operate(admin, AdminRequest::Players);
    let kick = AdminRequest::Kick { player: name("Bob"), room: None, reason: None, ban: false };
    sim.operate(admin, kick.clone());
    sim.operate(admin, kick);
    sim.operate(admin, AdminRequest::Close { room: name("Open"), reason: None });
    let expected = [
        "Open: Bob joined",
        "A wrong password was given for the account Root",
        "Open: Bob was kicked out",
        "Root asks to kick Bob. Done.",
        "Root asks to kick Bob. There is no player \u{201c}Bob\u{201d}.",
        "Room 1 (Open) is closed",
        "Root asks to close the room Open. Done.",
    ];
    assert_eq!(sim.server_log, expected);
}

#[test]
fn play_events_hold_every_tick_once_whether_a_round_ends_or_is_cut_short() {
    let mut sim = Sim::playing(quick_rules(), &["Ann"]);
    sim.run_until(20.0, |sim| sim.round().outcome().is_some());
    let first_length = sim.round().tick();
    sim.run_until(20.0, |sim| sim.room().live().unwrap().header().number == 2 && sim.round().tick() == 70);
    sim.forge(HOST, Packet::message(&Request::Gamemaster(GamemasterRequest::EndGame)));
    sim.run(0.1);

    assert_eq!(sim.server_play_events.pop(), Some(PlayEvent::Over(None)));
    let mut lengths = Vec::new();
    for event in sim.server_play_events {
        match event {
            PlayEvent::Round { .. } => lengths.push(0),
            PlayEvent::Ticks(ticks) => {
                let length = lengths.last_mut().unwrap();
                assert_eq!(ticks.range().start, *length);
                *length = ticks.range().end;
            }
            PlayEvent::Over(_) => panic!("the game ended twice"),
        }
    }
    assert_eq!(lengths, [first_length, 70]);
}
