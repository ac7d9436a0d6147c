//! `serve`, `accounts`, `admin` and `bots --rooms`, as an operator runs them on loopback.

use networmrace::net::protocol::{Hello, Os, Packet, Traffic};
use networmrace::net::transport::QuicEndpoint;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

const PASSWORD: &str = "correct horse";

fn game_command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_networmrace"));
    command.arg("--config-dir").arg(folder).args(arguments).env_remove("RUST_LOG");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Runs the game, and returns what it printed, or its complaint if it failed.
fn run(folder: &Path, arguments: &[&str], input: &str) -> Result<String, String> {
    let mut child = game_command(folder, arguments).spawn().unwrap();
    // The command may have no use for the input, and be gone already.
    _ = write!(child.stdin.take().unwrap(), "{input}\r\n");
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

/// A process that is killed when this is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Starts a server, and returns it with its address.
fn serve(folder: &Path, port: &str, more: &[&str]) -> (Running, String) {
    let mut child =
        game_command(folder, &[&["serve", "--bind", "127.0.0.1", "--port", port], more].concat()).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
    let first = log.next().unwrap();
    std::thread::spawn(move || log.count());
    (Running(child), first.split_once("Join at ").expect(&first).1.to_owned())
}

fn until(mut is_done: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_done() {
        assert!(started.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(100));
    }
}

#[test]
fn accounts_are_hashed_private_and_checked() {
    let folder = TempDir::new().unwrap();
    let accounts = |arguments: &[&str], input| run(folder.path(), &[&["accounts"], arguments].concat(), input);
    assert_eq!(accounts(&["list"], ""), Ok("NAME  ROLE\n".into()));
    assert!(accounts(&["add", "Root"], "short").unwrap_err().contains("at least 8"));
    accounts(&["add", "Root", "--admin"], PASSWORD).and(accounts(&["add", "Zoë"], PASSWORD)).unwrap();
    assert!(accounts(&["add", "ROOT"], PASSWORD).unwrap_err().contains("already an account"));
    assert_eq!(accounts(&["list"], ""), Ok("NAME  ROLE\nRoot  admin\nZoë   player\n".into()));

    let path = folder.path().join("accounts.toml");
    let stored = std::fs::read_to_string(&path).unwrap();
    assert!(stored.matches("$argon2id$").count() == 2);
    assert!(!stored.contains(PASSWORD));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&path.metadata().unwrap().permissions()) & 0o777, 0o600);
    assert!(accounts(&["remove", "zoë"], "").is_ok());
    assert!(accounts(&["remove", "zoë"], "").is_err());

    std::fs::write(&path, stored.replace("admin = true", "admin = maybe")).unwrap();
    assert!(accounts(&["add", "Ann"], PASSWORD).unwrap_err().contains("line 6"));
    assert!(std::fs::read_to_string(&path).unwrap().contains("maybe"));
}

#[test]
fn an_operator_runs_a_server_whose_key_and_bans_last() {
    let server_folder = TempDir::new().unwrap();
    let admin_folder = TempDir::new().unwrap();
    let (server, address) = serve(server_folder.path(), "0", &["--config", "settings/server.toml"]);
    run(server_folder.path(), &["accounts", "add", "Root", "--admin"], PASSWORD).unwrap();
    let ask = |arguments: &[&str], password| {
        run(admin_folder.path(), &[&["admin", &address, "--json"], arguments].concat(), password)
    };
    let guest = |arguments: &[&str]| ask(arguments, "").map(|text| text.parse::<Value>().unwrap());
    let admin = |arguments: &[&str]| {
        ask(&[&["--user", "Root"], arguments].concat(), PASSWORD).map(|text| text.parse::<Value>().unwrap())
    };

    assert_eq!(
        guest(&["modes"]),
        Ok(
            json!([{ "name": "Survival", "presets": ["classic", "kurve", "party", "cycles"] }, { "name": "Circuit", "presets": ["circuit", "pure"] }, { "name": "Arena", "presets": ["arena", "squads"] }])
        )
    );
    assert_eq!(guest(&["say", "hello"]), Err("That needs an admin account. Log in with --user.\n".into()));
    assert_eq!(ask(&["--user", "Root", "rooms"], "wrong"), Err("The name or the password is wrong.\n".into()));
    assert_eq!(admin(&["create", "Late", "--preset", "cycles"]), Ok(json!({ "room": 4 })));
    admin(&["close", "party"]).unwrap();
    let table = run(admin_folder.path(), &["admin", &address, "rooms"], "").unwrap();
    assert_eq!(table.lines().last(), Some("4     Late     Survival  cycles   0/64     no       no        yes"));

    let mut bot = Running(game_command(admin_folder.path(), &["bots", &address]).spawn().unwrap());
    until(|| guest(&["players"]).unwrap()[0]["name"].is_string());
    let seen = guest(&["players"]).unwrap();
    let known = admin(&["players"]).unwrap();
    assert!(seen[0]["address"].is_null());
    assert!(known[0]["address"].as_str().unwrap().starts_with("127.0.0.1:"));
    admin(&["ban", seen[0]["name"].as_str().unwrap(), "--reason", "No bots"]).unwrap();
    until(|| bot.0.try_wait().unwrap().is_some() && server_folder.path().join("bans.toml").exists());

    let port = address.rsplit(':').next().unwrap();
    drop(server);
    let server = serve(server_folder.path(), port, &[]);
    assert!(run(admin_folder.path(), &["bots", &address], "").unwrap_err().contains("You are banned: No bots"));
    admin(&["unban", "127.0.0.1"]).unwrap();

    drop(server);
    std::fs::remove_file(server_folder.path().join("server.key")).unwrap();
    let _server = serve(server_folder.path(), port, &[]);
    assert!(admin(&["bans"]).unwrap_err().contains("No password was sent"));
    assert!(admin(&["--trust-new-key", "rooms"]).is_ok());
    assert!(admin(&["rooms"]).is_ok());
}

#[cfg(unix)]
#[test]
fn bots_play_in_rooms_of_their_own_and_are_told_when_the_server_stops() {
    let folder = TempDir::new().unwrap();
    let (server, address) = serve(folder.path(), "0", &[]);
    let bots =
        game_command(folder.path(), &["bots", &address, "--count", "7", "--rooms", "3", "--json"]).spawn().unwrap();
    until(|| {
        let rooms: Value = run(folder.path(), &["admin", &address, "rooms", "--json"], "").unwrap().parse().unwrap();
        let running = rooms.as_array().unwrap().iter().filter(|room| room["running"] == true);
        running.map(|room| room["players"].as_u64().unwrap()).product::<u64>() == 3 * 2 * 2
    });
    Command::new("sh").args(["-c", &format!("kill {}", server.0.id())]).status().unwrap();
    assert_eq!(String::from_utf8(bots.wait_with_output().unwrap().stderr).unwrap(), "The server was stopped.\n");
}

#[test]
fn a_mistake_in_the_servers_file_is_named() {
    let folder = TempDir::new().unwrap();
    let cases = [
        ("name = 'x'\nguest_may_join = false", "line 2: unknown field `guest_may_join`"),
        ("[[rooms]]\nname = 'x'\npreset = 'clasic'", "There is no preset \"clasic\""),
        ("[[rooms]]\nname = 'x'\n[[rooms]]\nname = 'X'", "another room has that name"),
        ("[[rooms]]\nname = 'x'\nfill_with_bots_to = 65", "above the player limit"),
        ("[[rooms]]\nname = 'x'\npassword = hunter2", "line 3"),
        ("[[rooms]]\nname = 'x'\npassword = 271828", "in quotes"),
    ];
    for (text, cause) in cases {
        let path = folder.path().join("server.toml");
        std::fs::write(&path, text).unwrap();
        let complaint =
            run(folder.path(), &["serve", "--bind", "127.0.0.1", "--config", path.to_str().unwrap()], "").unwrap_err();
        assert!(complaint.contains(cause), "{complaint}");
        assert!(!complaint.contains("hunter2"), "{complaint}");
        assert!(!complaint.contains("271828"), "{complaint}");
    }
}

#[test]
fn the_1025th_account_is_refused() {
    let folder = TempDir::new().unwrap();
    let entries: String = (0..1024).map(|nth| format!("[[entries]]\nname = 'P{nth}'\nhash = ''\n")).collect();
    std::fs::write(folder.path().join("accounts.toml"), format!("format = 1\n{entries}")).unwrap();
    assert!(run(folder.path(), &["accounts", "add", "Ann"], PASSWORD).unwrap_err().contains("1024 accounts already"));
}

#[test]
fn escapes_and_direction_overrides_in_a_forged_name_reach_no_terminal() {
    let folder = TempDir::new().unwrap();
    let (_server, address) = serve(folder.path(), "0", &[]);
    let (mut quic, id) = QuicEndpoint::connect(Instant::now(), address.parse().unwrap()).unwrap();
    // These are the bytes of an `EntryRequest::Join`, but with a name that has passed no check.
    let entry = (0u8, [("A\u{1b}[2J\u{202e}n\r\nn\u{9b}", [255u8; 3])].to_vec(), Os::Linux, false);
    for packet in [Packet::message(&Hello::OURS), Packet::message(&entry)] {
        quic.send(Instant::now(), id, Traffic::Packet(packet));
    }
    until(|| {
        quic.receive(Instant::now());
        quic.flush(Instant::now());
        run(folder.path(), &["admin", &address, "players"], "").unwrap().contains("1     A[2Jn n  no")
    });
}

#[cfg(target_os = "linux")]
#[test]
fn a_window_that_cannot_open_leaves_a_log_and_says_where() {
    let folder = TempDir::new().unwrap();
    let output = game_command(folder.path(), &[]).env_clear().env("PATH", "").output().unwrap();
    let told = String::from_utf8(output.stderr).unwrap();
    let log = folder.path().join("fault.log");
    assert!(!output.status.success(), "{told}");
    assert!(told.contains(log.to_str().unwrap()), "{told}");
    assert!(std::fs::read_to_string(log).unwrap().contains("Could not open a window"));
}

#[test]
fn a_map_that_no_room_could_play_is_named() {
    let complaint =
        run(TempDir::new().unwrap().path(), &["serve", "--bind", "127.0.0.1", "--map", "dunes"], "").unwrap_err();
    assert!(complaint.contains("is for Circuit. Use it with a preset such as circuit"), "{complaint}");
}
