//! The settings file, as players edit it.

use crate::driver::*;
use networmrace::app::Launch;
use networmrace::app::input::KeyMap;
use networmrace::app::store::{LocalPlayer, Settings, Store};
use networmrace::net::colour::Colour;
use networmrace::text::Name;
use std::fs;
use std::process::Command;
use tempfile::TempDir;

fn text(folder: &TempDir) -> String {
    fs::read_to_string(folder.path().join("settings.toml")).unwrap()
}

fn change(folder: &TempDir, change: impl FnOnce(&mut Settings)) {
    change(&mut Store::open(folder.path()).settings);
}

fn read(text: &str) -> Result<Settings, String> {
    let store = Store::open(folder_with(text).path());
    store.load_fault().map_or(Ok(store.settings.clone()), |fault| Err(fault.to_owned()))
}

#[test]
fn a_first_launch_saves_its_nickname_with_the_commented_defaults() {
    let folder = TempDir::new().unwrap();
    let print = || {
        Command::new(env!("CARGO_BIN_EXE_networmrace"))
            .arg("settings")
            .arg("--config-dir")
            .arg(folder.path())
            .output()
            .unwrap()
    };
    let (first, second) = (print(), print());
    assert_eq!(
        (&first.stdout, String::from_utf8(first.stderr.clone()).unwrap().trim()),
        (&second.stdout, folder.path().join("settings.toml").to_str().unwrap())
    );
    let (printed, mut defaults) = (read(str::from_utf8(&first.stdout).unwrap()).unwrap(), Settings::default());
    defaults.set_players(vec![LocalPlayer {
        nickname: printed.players()[0].nickname.clone(),
        ..defaults.players().remove(0)
    }]);
    assert!(printed == defaults && text(&folder).contains("# Hosting"));
}

#[test]
fn a_file_of_format_1_opens_whole() {
    let file = include_str!("settings-format-1.toml");
    let settings = read(file).unwrap();
    let saved: serde_json::Value = toml_edit::de::from_str(&settings.to_toml()).unwrap();
    for (key, value) in toml_edit::de::from_str::<serde_json::Map<_, _>>(file).unwrap() {
        assert_holds(&saved[&key], &value);
    }
}

/// Tables may have gained keys.
fn assert_holds(saved: &serde_json::Value, stored: &serde_json::Value) {
    match stored {
        serde_json::Value::Object(table) => table.iter().for_each(|(key, value)| assert_holds(&saved[key], value)),
        serde_json::Value::Array(list) => {
            list.iter().enumerate().for_each(|(nth, value)| assert_holds(&saved[nth], value))
        }
        value => assert_eq!(saved, value),
    }
}

#[test]
fn a_file_reads_the_same_as_people_save_and_type_it() {
    let clean =
        "nickname = \"みみず\"\ncolour = \"#29a4fc\"\n[keys]\nleft = \"KeyA\"\n[rules]\nsteering_style = \"quantum\"\n";
    let typed =
        "\u{feff}nickname = ' みみず'\r\ncolour = 'BLUE'\r\nkeys.left = 'a'\r\nrules = { steering_style = 'Quantum' }";
    assert_eq!(read(typed).unwrap(), read(clean).unwrap());
}

#[test]
fn saving_keeps_comments_unknown_keys_and_another_copys_changes() {
    let folder = folder_with(
        "# mine\nnickname = 'Hal'\nmuted = false  # for now\nfuture = 1\n\n[[more_players]]\n# my sister\nnickname = 'Ann'\n",
    );
    let mut slower = Store::open(folder.path());
    change(&folder, |settings| (settings.muted, settings.rules.gaps) = (true, true));
    let mut players = slower.settings.players();
    (players[1].colour, slower.settings.always_ready) = (Colour::PALETTE[2], true);
    slower.settings.set_players(players);
    drop(slower);
    let (saved, settings) = (text(&folder), read(&text(&folder)).unwrap());
    assert!(
        ["# mine", "muted = true  # for now", "future = 1", "# my sister"].iter().all(|kept| saved.contains(kept)),
        "{saved}"
    );
    assert!(settings.always_ready && settings.rules.gaps && settings.players()[1].colour == Colour::PALETTE[2]);
}

#[test]
fn local_players_come_and_go_between_launches() {
    let folder = TempDir::new().unwrap();
    for count in [3, 8, 1, 2] {
        let player = |nth| LocalPlayer {
            nickname: Name::new(&format!("P{count}-{nth}")).unwrap(),
            colour: Colour::PALETTE[nth],
            keys: KeyMap::EMPTY,
        };
        let players: Vec<LocalPlayer> = (0..count).map(player).collect();
        change(&folder, |settings| {
            settings.set_players(players.clone());
            settings.rules.teams = count as u32 % 2 * 2;
        });
        assert_eq!(read(&text(&folder)).unwrap().players(), players, "{}", text(&folder));
    }
}

#[test]
fn a_broken_file_is_explained_and_never_overwritten() {
    let cases = [
        ("muted = true\nport = 0", "line 2"),
        ("nickname = Hal", "line 1"),
        ("volume_percent = 300", "from 0 to 100"),
        ("[rules]\nworm_width_px = 1", "from 2 to 24"),
        ("format = 2", "a later version"),
        (&"#".repeat(300_000), "larger than 256 KiB"),
    ];
    for (broken, cause) in cases {
        let mut window = Window::in_folder(Launch::Title, folder_with(broken));
        window.sees(cause);
        ["OK", "My settings", "Mute"].into_iter().for_each(|label| window.click(label));
        assert_eq!(text(&window.quit().0), broken);
    }
}

#[test]
fn a_disk_that_takes_nothing_is_reported_once() {
    let folder = folder_with("nickname = 'Hal'");
    fs::create_dir(folder.path().join(".lock")).unwrap();
    let mut window = Window::in_folder(Launch::Title, folder);
    ["My settings", "Mute", "OK", "Trail patterns", "Reduced motion"].into_iter().for_each(|label| window.click(label));
    assert!(!window.shows("could not be saved") && !window.quit().1.muted);
}

#[test]
fn the_commented_defaults_are_the_defaults_and_true_may_be_typed_in_any_case() {
    let read = |text: &str| Store::open(folder_with(&format!("nickname = 'True'\n{text}")).path()).settings.clone();
    assert_eq!(read(include_str!("../../settings/defaults.toml")), read(""));
    let typed = read("muted = True\nrecord_games = FALSE");
    assert_eq!((typed.muted, typed.record_games, typed.players()[0].nickname.as_str()), (true, false, "True"));
}

#[test]
fn the_65th_preset_is_refused() {
    let folder = folder_with("");
    let save =
        |nth: usize| networmrace::app::store::presets::save(folder.path(), &format!("P{nth}"), &Default::default());
    assert_eq!((0..99).position(|nth| save(nth).is_err_and(|fault| fault.contains("64 presets"))), Some(64));
}
