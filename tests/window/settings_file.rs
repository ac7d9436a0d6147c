//! The settings file, as players edit it.

use crate::driver::*;
use networmrace::app::Launch;
use networmrace::net::colour::Colour;
use networmrace::storage::{Binding, Control, KeyMap, LocalPlayer, SavedData, Settings, SettingsFile, Store};
use networmrace::text::Name;
use std::fs;
use std::process::Command;
use tempfile::TempDir;
use winit::keyboard::KeyCode;

fn text(folder: &TempDir) -> String {
    fs::read_to_string(folder.path().join("settings.toml")).unwrap()
}

fn change(folder: &TempDir, change: impl FnOnce(&mut Settings)) {
    change(Store::open(folder.path()).settings_mut());
}

fn read_all(text: &str) -> Result<SavedData, String> {
    let store = Store::open(folder_with(text).path());
    match store.load_fault() {
        Some(fault) => Err(fault.to_owned()),
        None => Ok(store.data().clone()),
    }
}

fn read(text: &str) -> Result<Settings, String> {
    Ok(read_all(text)?.settings)
}

/// Runs the `settings` command. Returns its stdout and its stderr.
fn print_settings(folder: &TempDir) -> (String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_networmrace"));
    let output = command.arg("settings").arg("--config-dir").arg(folder.path()).output().unwrap();
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_first_launch_saves_its_nickname_with_the_commented_defaults() {
    let folder = TempDir::new().unwrap();
    let (first, path) = print_settings(&folder);
    let (second, _) = print_settings(&folder);
    assert_eq!(first, second);
    assert_eq!(path.trim(), folder.path().join("settings.toml").to_str().unwrap());

    let printed = read(&first).unwrap();
    let mut defaults = Settings::default();
    edit_players(&mut defaults, |players| players[0].nickname = printed.players()[0].nickname.clone());
    assert_eq!(printed, defaults);
    assert!(text(&folder).contains("# Hosting"));
}

#[test]
fn a_file_of_format_1_opens_whole() {
    let file = include_str!("settings-format-1.toml");
    let saved: serde_json::Value = toml_edit::de::from_str(&read_all(file).unwrap().to_toml()).unwrap();
    for (key, value) in toml_edit::de::from_str::<serde_json::Map<_, _>>(file).unwrap() {
        assert_holds(&saved[&key], &value);
    }
}

/// Tables may have gained keys.
fn assert_holds(saved: &serde_json::Value, stored: &serde_json::Value) {
    match stored {
        serde_json::Value::Object(table) => {
            for (key, value) in table {
                assert_holds(&saved[key], value);
            }
        }
        serde_json::Value::Array(list) => {
            for (index, value) in list.iter().enumerate() {
                assert_holds(&saved[index], value);
            }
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
    change(&folder, |settings| {
        settings.muted = true;
        settings.rules.gaps = true;
    });
    edit_players(slower.settings_mut(), |players| players[1].colour = Colour::PALETTE[2]);
    slower.settings_mut().always_ready = true;
    drop(slower);
    let saved = text(&folder);
    let settings = read(&saved).unwrap();
    assert!(
        ["# mine", "muted = true  # for now", "future = 1", "# my sister"].iter().all(|kept| saved.contains(kept)),
        "{saved}"
    );
    assert!(settings.always_ready);
    assert!(settings.rules.gaps);
    assert!(settings.players()[1].colour == Colour::PALETTE[2]);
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
        ("muted = true\n[keys\nleft = 'a'", "Line 2"),
        ("format = 2", "a later version"),
        (&"#".repeat(300_000), "larger than 256 KiB"),
    ];
    for (broken, cause) in cases {
        let mut window = Window::in_folder(Launch::Title, folder_with(broken));
        window.wait_for(cause);
        window.click_each(&["OK", "My settings", "Mute"]);
        assert_eq!(text(&window.quit().folder), broken);
    }
}

#[test]
fn a_disk_that_takes_nothing_is_reported_once() {
    let folder = folder_with("nickname = 'Hal'");
    fs::create_dir(folder.path().join(".lock")).unwrap();
    let mut window = Window::in_folder(Launch::Title, folder);
    window.click_each(&["My settings", "Mute", "OK", "Trail patterns", "Reduced motion"]);
    assert!(!window.shows("could not be saved"));
    assert!(!window.quit().settings.muted);
}

#[test]
fn the_commented_defaults_are_the_defaults_and_true_may_be_typed_in_any_case() {
    let read = |text: &str| Store::open(folder_with(&format!("nickname = 'True'\n{text}")).path()).settings().clone();
    assert_eq!(read(include_str!("../../settings/defaults.toml")), read(""));
    let typed = read("muted = True\nrecord_games = FALSE");
    assert_eq!((typed.muted, typed.record_games, typed.players()[0].nickname.as_str()), (true, false, "True"));
}

#[test]
fn the_65th_preset_is_refused() {
    let folder = folder_with("");
    let save = |nth: usize| networmrace::storage::presets::save(folder.path(), &format!("P{nth}"), &Default::default());
    assert_eq!((0..99).position(|nth| save(nth).is_err_and(|fault| fault.contains("64 presets"))), Some(64));
}

fn faults_of(text: &str) -> Vec<String> {
    SettingsFile::parse(text).unwrap().faults
}

fn player(name: &str, left: KeyCode) -> LocalPlayer {
    let mut keys = KeyMap::EMPTY;
    keys.set(Control::Left, Binding::Key(left));
    LocalPlayer { nickname: name.parse().unwrap(), colour: Colour::PALETTE[1], keys }
}

fn edit_players(settings: &mut Settings, edit: impl FnOnce(&mut Vec<LocalPlayer>)) {
    let mut players = settings.players();
    edit(&mut players);
    settings.set_players(players);
}

#[test]
fn a_bad_value_costs_only_itself_and_stays_until_its_setting_is_changed() {
    for bad in
        ["50.5", "300", "'loud'", "loud", "50,5  # half", "\"50", "[50", "[\n  50 60,\n]", "{ a = 1 }", "", "\u{a0}50"]
    {
        let line = format!("volume_percent = {bad}\n");
        let folder = folder_with(&format!("nickname = 'Ann'\n{line}port = 5001\n[keys]\nleft = 'a'\n"));
        assert_eq!(faults_of(&text(&folder)), ["Line 2: volume_percent must be a whole number from 0 to 100."]);

        change(&folder, |settings| settings.muted = true);
        let settings = read(&text(&folder)).unwrap();
        assert!(settings.muted && settings.port.get() == 5001 && settings.volume_percent.0 == 70, "{bad}");
        assert_eq!(settings.players()[0].nickname.as_str(), "Ann");
        assert!(text(&folder).contains(&line), "{}", text(&folder));

        change(&folder, |settings| settings.volume_percent.0 = 20);
        assert!(text(&folder).contains("volume_percent = 20\n"));
        assert!(faults_of(&text(&folder)).is_empty());
    }
}

#[test]
fn each_fault_is_named_with_its_line_and_what_is_allowed() {
    let cases = [
        ("muted = true\nport = 0", "Line 2: port must be a whole number from 1 to 65535."),
        ("nickname = Hal", "Line 1: nickname must be 1 to 20 characters in quotes."),
        ("\u{feff}muted = yes\r\n", "Line 1: muted must be true or false."),
        ("[rules]\ngaps = true\nworm_width_px = 1", "Line 3: rules.worm_width_px must be a whole number from 2 to 24."),
        ("recent_addresses = [\n'a',\n'1.2.3',\n]", "Line 3: entry 2 of recent_addresses must be an address in quotes"),
        ("keys = 'wasd'", "Line 1: keys must be a table that begins with [keys]."),
        ("keys = ['a', 'd', 'w', 's', 'q', 'e']", "Line 1: keys must be a table"),
        ("[[more_players]]\nnickname = 'Bo'\nkeys.left = 'Escape'", "Line 3: more_players.keys.left must be a key"),
        (&"[[more_players]]\n".repeat(8), "Line 8: entry 8 of more_players must be left out"),
        ("port = 1\nport = 2", "Line 2: This key is set twice"),
        ("port = 1\nMy settings", "Line 2: This is not a setting."),
    ];
    for (text, fault) in cases {
        let faults = faults_of(text);
        assert!(faults.len() == 1 && faults[0].starts_with(fault), "{text}: {faults:?}");
    }
}

#[test]
fn every_setting_can_say_what_it_takes() {
    let defaults: serde_json::Map<_, _> = toml_edit::de::from_str(&SavedData::default().to_toml()).unwrap();
    for (key, default) in defaults {
        let faults = faults_of(&format!("{key} = 0.5"));
        let is_table = default.is_object() || key == "more_players";
        assert!(faults.len() == 1 && faults[0].contains("a table") == is_table, "{key}: {faults:?}");
    }
}

#[test]
fn the_window_and_the_command_name_a_bad_value() {
    const FAULT: &str = "Line 2: volume_percent must be a whole number from 0 to 100.";
    let mut window = Window::in_folder(Launch::Title, folder_with("port = 5001\nvolume_percent = 50.5\n"));
    window.wait_for(FAULT);
    let folder = window.quit().folder;
    let (stdout, stderr) = print_settings(&folder);
    assert!(stderr.contains(FAULT));
    assert!(stdout.contains("port = 5001"));
}

#[test]
fn a_file_in_another_encoding_is_to_be_saved_as_utf_8() {
    let utf_16: Vec<u8> = "\u{feff}nickname = 'Zoë'".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [&utf_16[..], b"nickname = 'Zo\xeb'"] {
        let folder = folder_with("");
        fs::write(folder.path().join("settings.toml"), bytes).unwrap();
        assert!(Store::open(folder.path()).load_fault().unwrap().ends_with("Save it as UTF-8."));
    }
}

#[test]
fn a_key_that_is_left_out_is_never_another_players_and_a_real_clash_is_named() {
    let two_keys = "nickname = 'Hal'\n[[more_players]]\nnickname = 'Bo'\nkeys = { left = 'a', right = 'd' }\n";
    let keys = read(two_keys).unwrap().players()[1].keys;
    assert_eq!(
        Control::ALL.map(|control| keys.get(control).to_string()),
        ["KeyA", "KeyD", "none", "none", "none", "none"]
    );
    assert_eq!(read("[[more_players]]").unwrap().players()[1].keys, KeyMap::EMPTY);

    let takes_a_default = two_keys.replace("'d'", "'Up'");
    assert_eq!(read(&takes_a_default).unwrap().players()[0].keys.get(Control::Gas), Binding::None);
    assert!(faults_of(two_keys).is_empty());
    assert!(faults_of(&takes_a_default).is_empty());

    let clash = format!("{two_keys}[keys]\ngas = 'd'");
    assert_eq!(faults_of(&clash), ["Line 4: KeyD is the right key of Bo, and also the gas key of Hal."]);
}

#[test]
fn changing_one_key_keeps_the_others_that_the_file_left_to_their_defaults() {
    let folder = folder_with("nickname = 'Hal'");
    let mut keys = KeyMap::default();
    keys.set(Control::Left, Binding::Key(KeyCode::KeyA));
    change(&folder, |settings| edit_players(settings, |players| players[0].keys = keys));
    assert_eq!(read(&text(&folder)).unwrap().players()[0].keys, keys);
}

#[test]
fn two_running_copies_keep_each_others_players_addresses_and_records() {
    let folder = folder_with("nickname = 'Hal'");
    change(&folder, |settings| {
        edit_players(settings, |players| players.extend([player("Ann", KeyCode::KeyA), player("Bob", KeyCode::KeyC)]))
    });
    let mut first = Store::open(folder.path());
    let mut second = Store::open(folder.path());
    edit_players(first.settings_mut(), |players| players[1] = player("Cat", KeyCode::KeyD));
    first.settings_mut().remember_address(&"one".parse().unwrap());
    first.records_mut().add_training(&Default::default(), 30.0);
    edit_players(second.settings_mut(), |players| {
        players[2].nickname = "Bobby".parse().unwrap();
        players.push(player("Dan", KeyCode::KeyE));
    });
    second.settings_mut().remember_address(&"two".parse().unwrap());
    second.records_mut().add_training(&Default::default(), 20.0);
    drop(first);
    drop(second);

    let SavedData { settings: saved, records, .. } = read_all(&text(&folder)).unwrap();
    let names: Vec<String> = saved.players().iter().map(|player| player.nickname.to_string()).collect();
    assert_eq!(names, ["Hal", "Bobby", "Cat", "Dan"]);
    assert_eq!(Vec::from_iter(saved.recent_addresses.iter().map(|address| address.host())), ["two", "one"]);
    assert_eq!(records.training_best_s(&Default::default()), Some(30.0));
}

#[test]
fn a_change_that_could_not_be_saved_is_saved_once_it_can_be() {
    let folder = folder_with("nickname = 'Hal'");
    fs::create_dir(folder.path().join(".lock")).unwrap();
    let mut window = Window::in_folder(Launch::Title, folder);
    window.click_each(&["My settings", "Mute"]);
    window.wait_for("could not be saved");
    fs::remove_dir(window.folder.path().join(".lock")).unwrap();
    assert!(window.quit().settings.muted);
}

#[test]
fn temporary_files_left_by_a_kill_are_cleared_away_and_no_others() {
    let folder = folder_with("nickname = 'Hal'");
    let an_hour_ago = std::time::SystemTime::now() - std::time::Duration::from_secs(3600);
    let names = [".networmrace-draft-AbC123", ".rejoin-AbC123", ".tmpAbC123", "notes.txt"];
    for name in names {
        fs::File::create(folder.path().join(name)).unwrap().set_modified(an_hour_ago).unwrap();
    }
    let folder = Window::in_folder(Launch::Title, folder).quit().folder;
    assert_eq!(names.map(|name| folder.path().join(name).exists()), [false, false, true, true]);
}
