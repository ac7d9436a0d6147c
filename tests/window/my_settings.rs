//! My settings, key capture and Help.

use crate::driver::*;
use egui::Key;
use egui_kittest::kittest::NodeT;
use networmrace::app::Launch;
use networmrace::app::input::Press;
use networmrace::engine::keys::Keys;
use networmrace::engine::survival::PowerUp;
use networmrace::net::colour::Colour;
use networmrace::storage::{Binding, Control};
use winit::keyboard::KeyCode;

#[test]
fn my_settings_survive_a_restart() {
    let mut window = Window::open(Launch::Title, "");
    window.click("My settings");
    window.fill("Nickname", "Zoë Червяк");
    window.click_each(&["Pink", "I am always ready", "Mute", "Trail patterns", "Left key of Zoë Червяк: ArrowLeft"]);
    // On a French keyboard.
    window.controls.press(Press { binding: Binding::Key(KeyCode::KeyA), character: Some("q".into()) });
    window.wait_for("Left key of Zoë Червяк: KeyA");

    let Closed { folder, settings, .. } = window.quit();
    let player = &settings.players()[0];
    assert_eq!(
        (player.nickname.as_str(), player.colour, player.keys.get(Control::Left).label(&settings.key_labels)),
        ("Zoë Червяк", Colour::PALETTE[4], "Q".into())
    );
    assert!(settings.always_ready);
    assert!(settings.muted);
    assert!(settings.trail_patterns);
    Window::in_folder(HOST, folder).wait_until(|window| window.texts().contains(&"Ready".to_owned()));
}

#[test]
fn a_player_is_added_by_pressing_keys_and_a_clash_is_caught() {
    let mut window = Window::open(Launch::Title, "");
    window.click("Play on this computer");
    window.click("Add a player");
    for (key, answer) in [
        (KeyCode::ArrowUp, "Hal already uses ↑"),
        (KeyCode::ShiftLeft, "Press the key for Right"),
        (KeyCode::ShiftLeft, "L Shift is already Left"),
        (KeyCode::Numpad1, "Press the key for Gas"),
    ] {
        window.tap(key);
        window.wait_for(answer);
    }
    window.key(Key::Escape);
    window.wait_for("PLAYERS · 2 OF 64");

    for key in [KeyCode::ShiftLeft, KeyCode::ShiftRight, KeyCode::Digit1, KeyCode::ArrowRight] {
        window.press(key);
    }
    assert!(window.shows("L Shift is down"));
    assert!(window.shows("→ is down"));
    assert!(!window.shows("Num 1 is down"));
    assert_eq!([window.controls.held(0), window.controls.held(1)], [Keys::RIGHT, Keys::LEFT]);
    assert_eq!(window.quit().settings.players()[1].keys.get(Control::Right), Binding::Key(KeyCode::Numpad1));
}

#[test]
fn a_nickname_changes_in_the_lobby_and_is_locked_in_a_game() {
    let mut window = Window::open(Launch::Title, SLOW);
    window.click("Play on this computer");
    window.click("My settings");
    window.fill("Nickname", " ");
    window.wait_for("It needs at least one visible character");
    window.fill("Nickname", "Hanna");
    window.click("Close My settings");
    window.wait_for("Hanna");
    window.click("Start the game");
    window.click("Menu");
    window.click("My settings");
    assert!(window.control("Nickname").accesskit_node().is_disabled());
    assert!(window.control("Pink").accesskit_node().is_disabled());
}

#[test]
fn help_gives_each_power_ups_effect_target_and_duration() {
    let mut window = Window::open(Launch::Title, "");
    window.key(Key::F1);
    assert!(window.shows("Mirror · 5 s"));
    assert!(window.shows("The others' keys are reversed"));
    assert!(window.shows("AGAINST THE OTHERS"));
    assert_eq!(window.texts().iter().filter(|text| text.contains(" · ")).count(), PowerUp::ALL.len());
    window.key(Key::Escape);
    assert!(!window.shows("How to play"));
}
