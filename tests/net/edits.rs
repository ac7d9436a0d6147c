//! Controls show the room as it will be, so a second click within a round trip builds on the first.

use crate::sim::*;
use networmrace::engine::rules::{Preset, Rules};
use networmrace::engine::{Mode, Side};
use networmrace::net::client::RoomView;
use networmrace::net::protocol::*;

/// A host with a guest, 400 ms from their own room.
fn slow_lobby(rules: Rules) -> Sim {
    let mut sim = Sim::lobby(rules, &["Ann"]);
    sim.nodes[HOST].quality.round_trip_ms = 400;
    sim
}

/// Clicks `count` times, 100 ms apart. Checks that what is shown only ever changes with a click, and
/// that the room ends up like that.
fn click<T: PartialEq + std::fmt::Debug>(
    sim: &mut Sim,
    count: usize,
    shown: impl Fn(&RoomView) -> T,
    request_for: impl Fn(T) -> Request,
) -> T {
    let expected = |sim: &Sim| shown(&sim.nodes[HOST].client.expected_view());
    for nth in 1..=count {
        let request = request_for(expected(sim));
        sim.nodes[HOST].client.request(&request);
        let after_click = expected(sim);
        for _ in 0..if nth < count { 5 } else { 50 } {
            sim.run(0.02);
            assert_eq!(expected(sim), after_click);
        }
    }
    assert_eq!(shown(sim.view(HOST)), expected(sim));
    expected(sim)
}

#[test]
fn each_map_click_drops_one_more() {
    let mut sim = slow_lobby(Preset::first_of(Mode::Circuit).rules);
    let names = |view: &RoomView| Vec::from_iter(view.playlist.iter().map(|map| map.name.clone()));
    let left = click(&mut sim, 3, names, |names| Request::Gamemaster(GamemasterRequest::Maps(names[1..].to_vec())));
    assert_eq!(left, [name("Pretzel")]);
}

#[test]
fn each_click_on_a_team_moves_on_by_one() {
    let mut sim = slow_lobby(Rules { teams: 4, ..quick_rules() });
    let team = |view: &RoomView| view.players[&PlayerId(0)].team.unwrap();
    assert_eq!(click(&mut sim, 3, team, |team| Request::Team(PlayerId(0), Side(team.0 + 1))), Side(3));
}

#[test]
fn a_switch_that_is_clicked_twice_is_as_it_was() {
    let mut sim = slow_lobby(slow_rules());
    assert!(click(&mut sim, 2, RoomView::am_ready, |is_ready| Request::Ready(!is_ready)));
    assert!(!click(
        &mut sim,
        2,
        |view| view.access.asks_first,
        |asks| Request::Gamemaster(GamemasterRequest::AskFirst(!asks))
    ));
    sim.ask_as_host(GamemasterRequest::Start);
    sim.run(1.0);
    let is_paused = |view: &RoomView| view.stage != Stage::Playing { paused_by: None };
    assert!(!click(&mut sim, 2, is_paused, |is_paused| if is_paused { Request::Resume } else { Request::Pause }));
}

#[test]
fn an_edit_that_is_refused_is_taken_back() {
    let mut sim = Sim::playing(slow_rules(), &["Ann"]);
    sim.nodes[1].client.request(&Request::Pause);
    assert_ne!(sim.nodes[1].client.expected_view().stage, Stage::Playing { paused_by: None });
    sim.run(0.1);
    assert_eq!(sim.nodes[1].client.expected_view().stage, Stage::Playing { paused_by: None });
}
