//! The real threads and QUIC, on loopback.

use crate::sim::{entry, name, quick_rules};
use networmrace::net::client::{Client, Status};
use networmrace::net::protocol::*;
use networmrace::net::room::RoomKind;
use networmrace::net::server::ServerConfig;
use networmrace::net::transport::{
    ClientThread, Destination, ListenAddress, ServerKey, ServerStartError, ServerThread, ServerThreadOptions,
};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

const V4: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

fn host(ip: IpAddr, port: u16, kind: RoomKind) -> Result<ServerThread, ServerStartError> {
    ServerThread::start(
        ServerConfig::with_room(name("Room"), kind, quick_rules()),
        ServerThreadOptions { listen: Some(ListenAddress { ip: Some(ip), port }), ..ServerThreadOptions::default() },
    )
}

fn join(address: SocketAddr, name: &str) -> ClientThread {
    ClientThread::start(Destination::Remote(address.into()), entry(&[name]), Default::default()).unwrap()
}

/// Waits until `is_done` holds. The time limit only keeps a failure from hanging.
#[track_caller]
fn until(session: &ClientThread, is_done: impl Fn(&Client) -> bool) {
    let started = Instant::now();
    while !session.with_client(|client| is_done(client)) {
        assert!(
            started.elapsed() < Duration::from_secs(90),
            "{:?}",
            session.with_client(|client| client.status().clone())
        );
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn a_host_and_a_guest_play_a_game_and_the_port_is_free_at_once_afterwards() {
    let server = host(V4, 0, RoomKind::Embedded { ask_first: true }).unwrap();
    let address = server.address().unwrap();
    assert!(matches!(host(V4, address.port(), RoomKind::Open), Err(ServerStartError::PortInUse(_))));
    let guest = join(address, "Ann");
    let own = ClientThread::start(Destination::Own(&server), entry(&["Host"]), Default::default()).unwrap();
    let ask_as_host = |request| own.send(Request::Gamemaster(request));

    until(&own, |client| !client.view().access.applicants.is_empty());
    ask_as_host(GamemasterRequest::Decide {
        applicant: own.with_client(|client| client.view().access.applicants[0].id),
        accept: true,
    });
    until(&guest, |client| *client.status() == Status::Joined);
    for session in [&own, &guest] {
        session.send(Request::Ready(true));
    }
    until(&own, |client| client.view().players.values().filter(|player| player.ready).count() == 2);
    ask_as_host(GamemasterRequest::Start);
    for session in [&own, &guest] {
        until(session, |client| client.view().results.is_some());
    }
    let outcome =
        |session: &ClientThread| session.with_client(|client| (client.view().results.clone(), client.stats().desyncs));
    assert_eq!(outcome(&guest), (outcome(&own).0, 0));

    drop(own);
    drop(server);
    assert!(host(V4, address.port(), RoomKind::Open).is_ok());
    until(&guest, Client::has_ended);
    assert_eq!(guest.ending(), Some(networmrace::net::client::Ending::Closed(DisconnectReason::GamemasterLeft)));
}

#[test]
fn ipv6_works_where_the_system_has_it_and_is_a_clear_error_where_not() {
    match host(Ipv6Addr::LOCALHOST.into(), 0, RoomKind::Open) {
        Ok(server) => until(&join(server.address().unwrap(), "Ann"), |client| client.view().players.len() == 1),
        Err(error) => assert!(matches!(error, ServerStartError::Listen(..)) && UdpSocket::bind("[::1]:0").is_err()),
    }
}

#[test]
fn host_names_work_and_leaving_is_seen() {
    let server = host(V4, 0, RoomKind::Open).unwrap();
    let by_name = format!("localhost:{}", server.address().unwrap().port()).parse().unwrap();
    let bob = ClientThread::start(Destination::Remote(by_name), entry(&["Bob"]), Default::default()).unwrap();
    let cat = join(server.address().unwrap(), "Cat");
    until(&bob, |client| client.view().players.len() == 2);
    drop(cat);
    until(&bob, |client| client.view().players.len() == 1);
}

#[test]
fn a_game_on_one_computer_opens_no_socket() {
    let server = ServerThread::start(
        ServerConfig::with_room(name("Room"), RoomKind::Embedded { ask_first: false }, quick_rules()),
        ServerThreadOptions::default(),
    )
    .unwrap();
    let own = ClientThread::start(Destination::Own(&server), entry(&["Ann", "Bob"]), Default::default()).unwrap();
    until(&own, |client| client.view().players.len() == 2);
    assert_eq!(server.address(), None);
    assert_eq!(own.bytes(), [0, 0]);
}

#[test]
fn a_client_whose_address_changes_keeps_its_seat() {
    let server = host(V4, 0, RoomKind::Embedded { ask_first: false }).unwrap();
    let own = ClientThread::start(Destination::Own(&server), entry(&["Host"]), Default::default()).unwrap();
    // A router that can be told to use another outside port, or to stop.
    let [inside, first, second] = [(); 3].map(|()| UdpSocket::bind((V4, 0)).unwrap());
    for socket in [&inside, &first, &second] {
        socket.set_nonblocking(true).unwrap();
    }
    let in_use = AtomicUsize::new(0);
    let started = Instant::now();
    let guest = join(inside.local_addr().unwrap(), "Ann");
    let outsides = [&first, &second];
    let server_address = server.address().unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let mut buffer = [0; 2000];
            let mut client = None;
            while let Some(outside) =
                outsides.get(in_use.load(Ordering::Relaxed)).filter(|_| started.elapsed().as_secs() < 90)
            {
                while let Ok((length, from)) = inside.recv_from(&mut buffer) {
                    client = Some(from);
                    outside.send_to(&buffer[..length], server_address).unwrap();
                }
                while let (Ok(length), Some(client)) = (outside.recv(&mut buffer), client) {
                    inside.send_to(&buffer[..length], client).unwrap();
                }
                std::thread::sleep(Duration::from_millis(1));
            }
        });
        for outside in outsides {
            until(&own, |client| client.view().addresses.values().eq([&outside.local_addr().unwrap()]));
            let ready = outside.local_addr().unwrap() == first.local_addr().unwrap();
            until(&guest, |client| *client.status() == Status::Joined);
            guest.send(Request::Ready(ready));
            until(&guest, |client| client.view().am_ready() == ready);
            in_use.fetch_add(1, Ordering::Relaxed);
        }
    });
    assert_eq!(own.with_client(|client| client.view().players.len()), 2);
}

fn bots(address: SocketAddr, arguments: &[&str]) -> (bool, serde_json::Value, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_networmrace"))
        .args(["bots", &address.to_string(), "--json"])
        .args(arguments)
        .output()
        .unwrap();
    (
        output.status.success(),
        serde_json::from_slice(&output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn the_bots_command_plays_and_reports() {
    let server = host(V4, 0, RoomKind::Open).unwrap();
    let (succeeded, report, _) = bots(server.address().unwrap(), &["--count", "3", "--seconds", "9"]);
    assert!(succeeded, "{report}");
    assert!(report["ticks"].as_u64() > Some(0), "{report}");
    assert!(report["inputs"].as_u64() > Some(0), "{report}");
    assert_eq!([&report["joined"], &report["dropped"], &report["desyncs"]], [3, 0, 0]);
}

#[test]
fn a_host_that_does_not_answer_is_named_with_udp_and_the_port() {
    let silent = UdpSocket::bind((V4, 0)).unwrap();
    let (succeeded, report, message) = bots(silent.local_addr().unwrap(), &[]);
    let expected = format!("No answer from 127.0.0.1 on UDP port {}", silent.local_addr().unwrap().port());
    assert!(!succeeded, "{message}");
    assert!(report["joined"] == 0, "{message}");
    assert!(message.contains(&expected), "{message}");
}

#[test]
fn a_rejoin_token_goes_only_to_the_server_whose_key_it_came_with() {
    let server = host(V4, 0, RoomKind::Open).unwrap();
    let address = server.address().unwrap();
    let first = join(address, "Ann");
    until(&first, |client| *client.status() == Status::Joined);
    let token = first.with_client(|client| client.token().unwrap());
    let rejoin = |key| {
        ClientThread::start(Destination::Pinned(address.into(), key), EntryRequest::Rejoin(token), Default::default())
            .unwrap()
    };

    // This server would honour the token, so the seat shows whether it was sent.
    let expecting_another = rejoin(ServerKey::generate().fingerprint());
    until(&expecting_another, Client::has_ended);
    assert_eq!(expecting_another.with_client(|client| client.directory().server.clone()), None);
    assert_eq!(first.ending(), None);

    until(&rejoin(first.fingerprint().unwrap()), |client| *client.status() == Status::Joined);
    until(&first, Client::has_ended);
}

/// Linux refuses to send to loopback's broadcast address, as it does where there is no route.
#[cfg(target_os = "linux")]
#[test]
fn a_packet_that_this_computer_will_not_send_is_not_blamed_on_the_host() {
    let session = join((Ipv4Addr::new(127, 255, 255, 255), 5000).into(), "Ann");
    until(&session, Client::has_ended);
    let words = networmrace::wording::ending(&session.ending().unwrap(), session.address());
    assert!(words.starts_with("This computer could not send anything to 127.255.255.255"), "{words}");
}
