//! A dedicated server's rooms and accounts, in virtual time.

use crate::sim::*;
use crate::sim_directory::*;
use networmrace::engine::bots::Level;
use networmrace::engine::rules::Rules;
use networmrace::net::client::Status;
use networmrace::net::protocol::*;
use networmrace::net::room::{FillerBots, RoomKind};
use networmrace::net::server::ServerConfig;
use networmrace::text::ChatLine;
use networmrace::wording;
use rand::{RngExt, SeedableRng};

#[test]
fn one_room_is_entered_at_once_and_several_are_listed_live() {
    let mut sim = Sim::with(config(), 1);
    let ann = sim.join(&["Ann"]);
    assert_eq!(sim.room_of(ann), Some("Open"));
    sim.ask_server(ann, create("Den", None));
    let bob = sim.join(&["Bob"]);
    let listed = |sim: &Sim| -> Vec<_> {
        sim.nodes[bob]
            .client
            .directory()
            .listing
            .rooms
            .iter()
            .map(|room| (room.name.to_string(), room.players))
            .collect()
    };
    assert_eq!(sim.status(bob), &Status::Outside);
    assert_eq!(listed(&sim), vec![("Open".into(), 0), ("Den".into(), 1)]);

    sim.ask_server(ann, enter(1));
    sim.run(90.0);
    assert_eq!(sim.status(bob), &Status::Outside);
    assert_eq!(listed(&sim), vec![("Open".into(), 1)]);
}

#[test]
fn the_creator_is_gamemaster_and_the_role_passes_on_with_the_open_requests() {
    let mut sim = Sim::with(config(), 1);
    let [ann, bob, cat] = ["Ann", "Bob", "Cat"].map(|player| sim.join(&[player]));
    sim.ask_server(ann, create("Den", None));
    sim.ask_server(bob, enter(2));
    sim.ask(ann, Request::Gamemaster(GamemasterRequest::AskFirst(true)));
    sim.ask_server(cat, enter(2));
    assert_eq!(sim.names(bob, |player| player.gamemaster), vec!["0 Ann".to_owned()]);
    assert_eq!(sim.status(cat), &Status::Waiting { game_running: false });

    sim.nodes[ann].client.leave();
    sim.run(0.1);
    let applicant = sim.view(bob).access.applicants[0].clone();
    assert_eq!(sim.last_line(bob).as_str(), "Bob is the gamemaster now");
    assert_eq!(applicant.address, None);
    assert_eq!(sim.view(bob).addresses.len(), 0);
    sim.ask(bob, Request::Gamemaster(GamemasterRequest::Decide { applicant: applicant.id, accept: true }));
    assert_eq!(sim.names(cat, |player| player.gamemaster), ["1 Bob"]);
}

#[test]
fn games_in_two_rooms_stay_apart_and_a_player_switches_in_mid_round() {
    let mut sim = Sim::with(config(), 1);
    let [ann, bob, cat] = ["Ann", "Bob", "Cat"].map(|player| sim.join(&[player]));
    sim.ask_server(cat, create("Den", None));
    for node in [ann, bob, cat] {
        sim.ask(node, Request::Ready(true));
    }
    sim.ask(cat, Request::Gamemaster(GamemasterRequest::Start));
    sim.ask(cat, Request::Chat(ChatLine::new("alone").unwrap()));
    sim.run(4.5);
    sim.ask_server(bob, enter(2));
    sim.run(0.3);
    assert_eq!(
        [ann, bob, cat].map(|node| (sim.round_at(node).worms().len(), sim.nodes[node].client.stats().desyncs)),
        [(2, 0), (1, 0), (1, 0)]
    );
    assert_eq!(sim.last_line(ann).as_str(), "Bob left");
    assert_eq!(sim.log(bob).len(), 0);
}

#[test]
fn a_link_lost_while_switching_leads_to_the_new_seat_but_never_past_a_request() {
    for asks in [false, true] {
        let mut sim = Sim::with(config(), 1);
        let [ann, bob] = ["Ann", "Bob"].map(|player| sim.join(&[player]));
        sim.ask_server(ann, create("Den", None));
        sim.ask(ann, Request::Gamemaster(GamemasterRequest::AskFirst(asks)));
        sim.nodes[bob].frozen_until = sim.after(999.0);
        sim.forge(bob, Packet::message(&Request::Directory(enter(2))));
        let again =
            sim.add_remote(EntryRequest::Rejoin(sim.nodes[bob].client.token().unwrap()), LinkQuality::default());
        sim.run(0.1);
        assert_eq!(sim.room_of(again), (!asks).then_some("Den"));
    }
}

#[test]
fn a_gamemaster_request_still_on_its_way_from_the_room_before_is_merely_late() {
    let mut sim = Sim::with(config(), 1);
    let ann = sim.join(&["Ann"]);
    sim.ask_server(ann, create("Den", None));
    sim.nodes[ann].client.request(&Request::Directory(enter(1)));
    sim.ask(ann, Request::Gamemaster(GamemasterRequest::Start));
    assert!(sim.status(ann) == &Status::Joined);
    assert!(sim.room().live().is_none());
}

#[test]
fn in_a_room_without_a_gamemaster_a_newcomer_can_end_a_pause() {
    let mut config =
        ServerConfig::with_room(name("Open"), RoomKind::Open, Rules { anyone_pauses: true, ..slow_rules() });
    config.rooms[0].filler_bots = Some(FillerBots { player_count: 2, level: Level::Easy });
    let mut sim = Sim::with(config, 1);
    let ann = sim.join(&["Ann"]);
    sim.ask(ann, Request::Ready(true));
    sim.run(5.0);
    sim.ask(ann, Request::Pause);
    let bob = sim.join(&["Bob"]);
    assert_eq!(sim.view(bob).stage, Stage::Playing { paused_by: Some(name("Ann")) });
    sim.ask(bob, Request::Resume);
    assert_eq!(sim.view(bob).stage, Stage::Playing { paused_by: None });
}

#[test]
fn a_room_that_will_not_have_you_leaves_you_where_you_were() {
    let mut sim = Sim::with(config(), 1);
    let [ann, bob] = ["Ann", "Bob"].map(|player| sim.join(&[player]));
    sim.ask_server(ann, create("Den", Some(password("right"))));
    let guess = |typed| DirectoryRequest::Enter { room: RoomId(2), password: Some(password(typed)) };
    let mut attempts =
        vec![(enter(9), DisconnectReason::RoomClosed(None)), (enter(2), DisconnectReason::PasswordNeeded)];
    attempts.extend(vec![(guess("wrong"), DisconnectReason::WrongPassword); 8]);
    for (request, why) in attempts.into_iter().chain([(guess("right"), DisconnectReason::TooManyGuesses)]) {
        sim.ask_server(bob, request);
        assert_eq!(sim.refusal(bob), Some(why.into()));
        assert_eq!(sim.room_of(bob), Some("Open"));
    }
    sim.run(10.0);
    sim.ask_server(bob, guess("right"));
    assert_eq!(sim.room_of(bob), Some("Den"));
}

#[test]
fn a_kick_gives_its_reason_and_a_ban_covers_the_whole_ipv6_network() {
    let mut sim = Sim::with(config(), 1);
    let ann = sim.join(&["Ann"]);
    sim.ask_server(ann, create("Den", None));
    let reason = ChatLine::new("rude").ok();
    for (address, why) in [
        ("2001:db8::1", DisconnectReason::Kicked(reason.clone())),
        ("2001:db8::2", DisconnectReason::Banned(reason.clone())),
    ] {
        let bob = sim.join_from(address, "Bob");
        sim.ask_server(bob, enter(2));
        sim.ask(
            ann,
            Request::Gamemaster(GamemasterRequest::Kick {
                player: PlayerId(1),
                reason: reason.clone(),
                ban: matches!(why, DisconnectReason::Banned(_)),
            }),
        );
        assert_eq!(sim.status(bob), &Status::Outside);
        assert_eq!(sim.refusal(bob), Some(why.into()));
    }
    let [near, far] = ["2001:db8::ffff:3", "2001:db8:0:1::3"].map(|address| sim.join_from(address, "Bob"));
    for node in [near, far] {
        sim.ask_server(node, enter(2));
    }
    assert_eq!(sim.refusal(near), Some(DisconnectReason::Banned(reason).into()));
    assert_eq!(sim.room_of(far), Some("Den"));
}

#[test]
fn bots_fill_a_room_and_make_way_for_people() {
    let mut config = ServerConfig::with_room(name("Open"), RoomKind::Open, Rules { target_score: 99, ..quick_rules() });
    config.rooms[0].filler_bots = Some(FillerBots { player_count: 3, level: Level::Easy });
    let mut sim = Sim::with(config, 1);
    let is_bot = |player: &PlayerInfo| player.driver.member().is_none();
    sim.run(30.0);
    assert!(sim.room().live().is_none());
    assert!(sim.room().roster().player_count() == 3);
    for (player, bots) in [("Ann", 2), ("Bob", 1)] {
        let node = sim.join(&[player]);
        sim.ask(node, Request::Ready(true));
        sim.run_until(60.0, |sim| sim.view(node).am_in_game() && sim.nodes[node].client.active_round().is_some());
        assert_eq!(sim.names(node, is_bot).len(), bots);
        assert_eq!(sim.round().worms().len(), 3);
    }
}

#[test]
fn an_account_reserves_its_nickname_and_lasts_through_a_reconnection() {
    let mut sim = with_accounts(config());
    let ann = sim.join(&["ANN"]);
    let bob = sim.join(&["Bob"]);
    sim.ask(bob, Request::Players(group(&["Bob", "root"])));
    assert_eq!(sim.status(ann), &Status::Outside);
    assert_eq!(sim.refusal(ann), Some(DisconnectReason::NameReserved(name("ANN")).into()));
    assert_eq!(sim.refusal(bob), Some(DisconnectReason::NameReserved(name("root")).into()));
    sim.ask_server(ann, log_in("Ann", "Root"));
    assert_eq!(sim.refusal(ann), Some(Refusal::WrongLogin));
    sim.ask_server(ann, log_in("ann", "Ann"));
    sim.ask_server(ann, enter(1));
    sim.nodes[ann].cut_until = sim.after(20.0);
    sim.run(23.0);
    sim.ask_server(ann, create("Den", None));
    assert_eq!(sim.room_of(ann), Some("Den"));
}

#[test]
fn guests_can_be_kept_from_joining_or_from_creating_rooms() {
    for guests_may_join in [false, true] {
        let mut sim = with_accounts(ServerConfig { guests_may_join, guests_may_create_rooms: false, ..config() });
        let bob = sim.join(&["Bob"]);
        sim.ask_server(bob, create("Den", None));
        assert_eq!(sim.room_of(bob).is_some(), guests_may_join);
        assert_eq!(sim.refusal(bob), Some(DisconnectReason::LoginNeeded.into()));
        sim.ask_server(bob, log_in("Ann", "Ann"));
        sim.ask_server(bob, create("Den", None));
        assert_eq!(sim.room_of(bob), Some("Den"));
    }
}

#[test]
fn only_wrong_logins_are_throttled() {
    let mut sim = with_accounts(config());
    let node = sim.operator(None);
    for _ in 0..20 {
        sim.ask_server(node, log_in("Root", "Root"));
    }
    assert_eq!(sim.refusal(node), None);
    for _ in 0..9 {
        sim.ask_server(node, log_in("Root", "guess"));
    }
    assert_eq!(sim.refusal(node), Some(DisconnectReason::TooManyGuesses.into()));
}

#[test]
fn changing_anything_or_seeing_addresses_needs_an_admin_who_still_is_one() {
    let mut sim = with_accounts(config());
    let bob = sim.join(&["Bob"]);
    let [guest, player, admin] = [None, Some("Ann"), Some("Root")].map(|account| sim.operator(account));
    let close = AdminRequest::Close { room: name("1"), reason: ChatLine::new("Bedtime").ok() };
    for (node, sees_addresses) in [(guest, false), (player, false), (admin, true)] {
        let AdminReply::Players(players) = sim.operate(node, AdminRequest::Players) else { panic!("no players") };
        assert_eq!(players[0].address.is_some(), sees_addresses);
        sim.operate(node, close.clone());
        assert_eq!(sim.refusal(node).is_none(), sees_addresses);
        assert_eq!(sim.disconnect_reason(bob).is_some(), sees_addresses);
    }
    assert_eq!(wording::disconnect_reason(sim.disconnect_reason(bob).unwrap()), "The room was closed: Bedtime");
    sim.server.set_accounts(Vec::new());
    sim.operate(admin, AdminRequest::Bans);
    assert_eq!(sim.refusal(admin), Some(Refusal::NotAdmin));
}

/// A seed draws any request at any time. Afterwards everyone must agree with the server on where they are.
#[test]
fn after_any_comings_and_goings_all_agree_on_who_is_where() {
    for seed in 0..std::env::var("SEEDS").map_or(24, |seeds| seeds.parse().unwrap()) {
        let mut sim = with_accounts(ServerConfig::with_room(name("Open"), RoomKind::Open, quick_rules()));
        let admin = sim.operator(Some("Root"));
        let mut rng = rand_pcg::Pcg32::seed_from_u64(seed);
        for step in 0..300 {
            let node = rng.random_range(1..sim.nodes.len().max(2)).min(sim.nodes.len() - 1);
            let rooms = sim.server.listing().rooms;
            let room = rooms.get(rng.random_range(0..rooms.len().max(1))).map_or(0, |room| room.id.0);
            let view = sim.view(node);
            let player = PlayerId(rng.random_range(0..4));
            let request = match rng.random_range(0..16) {
                0 | 1 => {
                    let quality =
                        LinkQuality { round_trip_ms: rng.random_range(0..300), loss: 0.1, ..LinkQuality::default() };
                    sim.add_remote(entry(&[&format!("P{}", step % 9)]), quality);
                    continue;
                }
                _ if node == admin => continue,
                2 => {
                    sim.nodes[node].cut_until = sim.after(rng.random_range(0.0..6.0));
                    continue;
                }
                3 if step % 4 == 0 => {
                    let close = AdminRequest::Close { room: name(&room.to_string()), reason: None };
                    sim.ask_server(admin, DirectoryRequest::Admin(close));
                    continue;
                }
                4 => Request::Directory(create(&format!("R{}", step % 5), None)),
                5..8 => Request::Directory(enter(room)),
                8 => Request::Directory(DirectoryRequest::LeaveRoom),
                9 => Request::Players(group(
                    &[&format!("P{}", step % 9), &format!("Q{step}")][..1 + step % 2]
                        .iter()
                        .map(|name| name.as_str())
                        .collect::<Vec<_>>(),
                )),
                _ if !view.am_gamemaster() => Request::Ready(true),
                10 => Request::Gamemaster(GamemasterRequest::AskFirst(rng.random())),
                11 => Request::Gamemaster(GamemasterRequest::Kick { player, reason: None, ban: false }),
                _ => Request::Gamemaster(view.access.applicants.first().map_or(GamemasterRequest::Start, |first| {
                    GamemasterRequest::Decide { applicant: first.id, accept: step % 3 > 0 }
                })),
            };
            sim.ask(node, request);
        }
        for node in &mut sim.nodes {
            node.quality.loss = 0.0;
        }
        sim.run(75.0);

        let AdminReply::Players(records) = sim.operate(admin, AdminRequest::Players) else { panic!("seed {seed}") };
        let mut believed = Vec::new();
        for node in 1..sim.nodes.len() {
            let view = sim.view(node);
            let fault = Some(DisconnectReason::RoomFault);
            assert!(sim.disconnect_reason(node) != fault.as_ref(), "seed {seed}");
            assert!(sim.refusal(node) != fault.map(Refusal::from), "seed {seed}");
            if let (Status::Joined, Some((room, _))) = (sim.status(node), &view.room) {
                assert_eq!(
                    view.players.len(),
                    records.iter().filter(|record| record.room == *room).count(),
                    "seed {seed}"
                );
                believed.extend(
                    view.my_players().map(|player| (*room, player.profile.name.to_string(), player.gamemaster)),
                );
            }
        }
        let mut truth: Vec<_> =
            records.iter().map(|record| (record.room, record.name.to_string(), record.gamemaster)).collect();
        believed.sort();
        truth.sort();
        assert_eq!(believed, truth, "seed {seed}");
    }
}

#[test]
fn filler_bots_give_up_their_seats_and_their_names_even_in_mid_round() {
    let mut config =
        ServerConfig::with_room(name("Open"), RoomKind::Open, Rules { start_area_percent: 90, ..slow_rules() });
    config.rooms[0].filler_bots = Some(FillerBots { player_count: 63, level: Level::Easy });
    let mut sim = Sim::with(config, 1);
    sim.run(0.1);
    let [ann, bob] = ["Ann", "Bob"].map(|name| sim.add_remote(entry(&[name]), LinkQuality::default()));
    sim.run(0.2);
    assert_eq!([sim.status(ann), sim.status(bob)], [&Status::Joined; 2]);

    for node in [ann, bob] {
        sim.ask(node, Request::Ready(true));
    }
    sim.run_until(10.0, |sim| sim.room().live().is_some());
    let bots_name = sim.view(ann).players[&PlayerId(0)].profile.name.to_string();
    let family = sim.join(&["Cat", "Dan", &bots_name]);
    sim.ask(family, Request::Players(group(&["Cat", "Dan", &bots_name, "Eve"])));
    assert_eq!(sim.view(family).my_players().count(), 4);
    assert_eq!(sim.room().roster().player_count(), 64);
    assert_eq!(sim.room().roster().bot_count(), 58);
}
