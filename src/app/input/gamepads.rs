//! Gamepads, on a thread that sleeps until one is touched, plugged in or pulled out.

use super::{Binding, Control, Controls, Press};
use crate::app::crash_report::catch_harmless_panic;
use egui::Key;
use gilrs::ev::filter::{Filter, Jitter, axis_dpad_to_button, deadzone};
use gilrs::{Axis, Button, Event, EventType, Gamepad, Gilrs, GilrsBuilder};

/// A stick counts as pushed beyond this tilt.
const PUSH_TILT: f32 = 0.5;
/// A stick counts as released within this tilt. The gap to [`PUSH_TILT`] keeps it from fluttering.
const RELEASE_TILT: f32 = 0.35;

/// Starts the thread that passes the gamepads' presses to `controls`.
pub fn listen(controls: Controls, context: egui::Context) {
    std::thread::spawn(move || catch_harmless_panic(|| read_pads(controls, &context)));
}

fn read_pads(controls: Controls, context: &egui::Context) {
    // `next_input` filters the events and updates the state itself.
    let builder = GilrsBuilder::new().with_force_feedback(false).with_default_filters(false).set_update_state(false);
    let mut gilrs = match builder.build() {
        Ok(gilrs) => gilrs,
        Err(error) => return log::warn!("No gamepads: {error}"),
    };
    let mut pads = Pads { controls, pushed: Vec::new() };
    loop {
        // On Windows, gilrs can panic if a pad's first input arrives before the event that announces the pad.
        let Some(Some((pad, input))) = catch_harmless_panic(|| next_input(&mut gilrs)) else { continue };
        pads.apply(pad, input);
        context.request_repaint();
    }
}

/// Waits for one event. Returns the pad's number and its input, unless the event means nothing to the game.
fn next_input(gilrs: &mut Gilrs) -> Option<(u16, PadInput)> {
    let mut event = gilrs.next_event_blocking(None)?;
    let is_dpad_axis = is_from_dpad_axis(&gilrs.gamepad(event.id), &event);
    // The dead zone would move a D-pad axis off centre, and drop a first push to the left or up as "still 0".
    if !is_dpad_axis {
        event = event.filter_ev(&axis_dpad_to_button, gilrs)?;
        event = event.filter_ev(&Jitter::new(), gilrs)?;
        event = event.filter_ev(&deadzone, gilrs)?;
    }
    gilrs.update(&event);
    let input = PadInput::from_event(event.event, is_dpad_axis)?;
    Some((usize::from(event.id) as u16 + 1, input))
}

/// Whether an event comes from an axis that serves two opposite directions of a D-pad, as in the mapping
/// `dpleft:-a0,dpright:+a0`. gilrs keeps only the last of the two, and reports the whole axis as that one button.
fn is_from_dpad_axis(gamepad: &Gamepad, event: &Event) -> bool {
    let (EventType::ButtonPressed(button, code)
    | EventType::ButtonReleased(button, code)
    | EventType::ButtonChanged(button, _, code)) = event.event
    else {
        return false;
    };
    let Some(directions) = dpad_directions(button) else { return false };
    // gilrs has no other way to tell an axis from a button.
    let is_axis = gamepad.deadzone(code).is_some();
    let mapped = directions.map(|direction| gamepad.button_code(direction));
    is_axis && mapped.contains(&Some(code)) && mapped.contains(&None)
}

/// Returns the directions at the low and the high end of the D-pad axis that a button lies on.
fn dpad_directions(button: Button) -> Option<[Button; 2]> {
    match button {
        Button::DPadLeft | Button::DPadRight => Some([Button::DPadLeft, Button::DPadRight]),
        Button::DPadUp | Button::DPadDown => Some([Button::DPadUp, Button::DPadDown]),
        _ => None,
    }
}

/// A change on one pad.
enum PadInput {
    Pressed(Button),
    Released(Button),
    /// An axis has moved. `value` runs from -1 at the first of its `ends` to 1 at the second.
    Tilted {
        ends: [Source; 2],
        value: f32,
    },
    Unplugged,
}

impl PadInput {
    fn from_event(event: EventType, is_dpad_axis: bool) -> Option<PadInput> {
        match event {
            // gilrs gives a button's value from 0 to 1, so the axis rests at a half.
            EventType::ButtonChanged(button, value, _) if is_dpad_axis => {
                let ends = dpad_directions(button)?.map(Source::Button);
                Some(PadInput::Tilted { ends, value: value * 2.0 - 1.0 })
            }
            // The presses that gilrs derives from such an axis can name the opposite direction.
            _ if is_dpad_axis => None,
            EventType::ButtonPressed(button, _) => Some(PadInput::Pressed(button)),
            EventType::ButtonReleased(button, _) => Some(PadInput::Released(button)),
            EventType::AxisChanged(axis, value, _) => Some(PadInput::stick(axis, value)),
            EventType::Disconnected => Some(PadInput::Unplugged),
            _ => None,
        }
    }

    fn stick(axis: Axis, value: f32) -> PadInput {
        PadInput::Tilted { ends: [Source::StickLow(axis), Source::StickHigh(axis)], value }
    }
}

/// Something on a pad that can be pushed.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Button(Button),
    /// A stick, pushed left or down.
    StickLow(Axis),
    /// A stick, pushed right or up.
    StickHigh(Axis),
}

impl Source {
    /// What it does in a round.
    fn control(self) -> Option<Control> {
        match self {
            Source::Button(Button::DPadLeft | Button::LeftTrigger) => Some(Control::Left),
            Source::Button(Button::DPadRight | Button::RightTrigger) => Some(Control::Right),
            Source::StickLow(Axis::LeftStickX) => Some(Control::Left),
            Source::StickHigh(Axis::LeftStickX) => Some(Control::Right),
            Source::Button(Button::South | Button::RightTrigger2) => Some(Control::Gas),
            Source::Button(Button::East | Button::LeftTrigger2) => Some(Control::Brake),
            Source::Button(Button::West) => Some(Control::Fire),
            Source::Button(Button::North) => Some(Control::Oil),
            _ => None,
        }
    }

    /// The key that it stands for in the menus.
    fn menu_key(self) -> Option<Key> {
        match self {
            Source::Button(Button::DPadLeft) | Source::StickLow(Axis::LeftStickX) => Some(Key::ArrowLeft),
            Source::Button(Button::DPadRight) | Source::StickHigh(Axis::LeftStickX) => Some(Key::ArrowRight),
            Source::Button(Button::DPadUp) | Source::StickHigh(Axis::LeftStickY) => Some(Key::ArrowUp),
            Source::Button(Button::DPadDown) | Source::StickLow(Axis::LeftStickY) => Some(Key::ArrowDown),
            Source::Button(Button::RightTrigger) => Some(Key::Tab),
            Source::Button(Button::South) => Some(Key::Enter),
            Source::Button(Button::East | Button::Start) => Some(Key::Escape),
            _ => None,
        }
    }
}

/// Turns the pads' input into presses and releases.
struct Pads {
    controls: Controls,
    /// What is pushed now, with the number of its pad.
    pushed: Vec<(u16, Source)>,
}

impl Pads {
    fn apply(&mut self, pad: u16, input: PadInput) {
        match input {
            PadInput::Pressed(button) => self.set(pad, Source::Button(button), true),
            PadInput::Released(button) => self.set(pad, Source::Button(button), false),
            PadInput::Tilted { ends, value } => self.tilt(pad, ends, value),
            PadInput::Unplugged => self.unplug(pad),
        }
    }

    fn set(&mut self, pad: u16, source: Source, is_pushed: bool) {
        let was_pushed = self.pushed.contains(&(pad, source));
        if is_pushed && !was_pushed {
            self.push(pad, source);
        } else if was_pushed && !is_pushed {
            self.release(pad, source);
        }
    }

    /// A push that the game does not take works the menus.
    fn push(&mut self, pad: u16, source: Source) {
        self.pushed.push((pad, source));
        let press = source.control().map(|control| Press { binding: Binding::Pad(pad, control), character: None });
        let is_taken = press.is_some_and(|press| self.controls.press(press));
        if !is_taken && let Some(key) = source.menu_key() {
            self.controls.push_menu_key(key);
        }
    }

    /// A control stays held while another of its sources is pushed.
    fn release(&mut self, pad: u16, source: Source) {
        self.pushed.retain(|&pushed| pushed != (pad, source));
        let Some(control) = source.control() else { return };
        let is_still_held =
            self.pushed.iter().any(|&(other, source)| other == pad && source.control() == Some(control));
        if !is_still_held {
            self.controls.release(|held| held == Binding::Pad(pad, control));
        }
    }

    fn tilt(&mut self, pad: u16, [low, high]: [Source; 2], value: f32) {
        for (source, tilt) in [(low, -value), (high, value)] {
            if tilt > PUSH_TILT {
                self.set(pad, source, true);
            } else if tilt < RELEASE_TILT {
                self.set(pad, source, false);
            }
        }
    }

    fn unplug(&mut self, pad: u16) {
        self.pushed.retain(|&(other, _)| other != pad);
        self.controls.release(|held| matches!(held, Binding::Pad(other, _) if other == pad));
    }
}

#[cfg(test)]
mod tests {
    use super::super::InputMode;
    use super::*;
    use crate::engine::keys::Keys;
    use crate::storage::KeyMap;

    /// Pads whose first one steers the only player.
    fn one_player_on_a_pad() -> (Controls, Pads) {
        let controls = Controls::default();
        let mut map = KeyMap::EMPTY;
        for control in Control::ALL {
            map.set(control, Binding::Pad(1, control));
        }
        controls.set_key_maps(vec![map]);
        (controls.clone(), Pads { controls, pushed: Vec::new() })
    }

    #[test]
    fn a_pad_steers_in_a_round_works_the_menus_outside_one_and_lets_go_when_pulled_out() {
        let (controls, mut pads) = one_player_on_a_pad();
        pads.set(1, Source::Button(Button::South), true);
        assert_eq!(controls.take_menu_keys(), [Key::Enter]);

        controls.set_mode(InputMode::Driving);
        pads.set(1, Source::Button(Button::South), false);
        let held = [-0.4, -0.6, -0.4, 0.9].map(|tilt| {
            pads.apply(1, PadInput::stick(Axis::LeftStickX, tilt));
            controls.held(0)
        });
        assert_eq!(held, [Keys::NONE, Keys::LEFT, Keys::LEFT, Keys::RIGHT]);
        assert_eq!(controls.take_menu_keys(), []);
        pads.unplug(1);
        assert_eq!(controls.held(0), Keys::NONE);
        pads.set(2, Source::Button(Button::DPadLeft), true);
        assert_eq!(controls.held(0), Keys::LEFT);
    }

    /// Sends what gilrs reports when a D-pad axis, which it takes for `button`, moves to `value`.
    fn move_dpad_axis(pads: &mut Pads, button: Button, value: f32) {
        let code = button.to_nec().unwrap();
        let derived =
            if value > 0.75 { EventType::ButtonPressed(button, code) } else { EventType::ButtonReleased(button, code) };
        for event in [derived, EventType::ButtonChanged(button, value, code)] {
            if let Some(input) = PadInput::from_event(event, true) {
                pads.apply(1, input);
            }
        }
    }

    #[test]
    fn a_dpad_made_of_two_axes_has_all_four_directions() {
        let (controls, mut pads) = one_player_on_a_pad();

        // Which of the two buttons gilrs names depends on their order in the pad's mapping.
        for button in [Button::DPadUp, Button::DPadDown] {
            for value in [0.0, 0.5, 1.0, 0.5] {
                move_dpad_axis(&mut pads, button, value);
            }
            assert_eq!(controls.take_menu_keys(), [Key::ArrowUp, Key::ArrowDown]);
        }

        controls.set_mode(InputMode::Driving);
        let steps = [(0.0, Keys::LEFT), (0.498, Keys::NONE), (1.0, Keys::RIGHT), (0.0, Keys::LEFT), (0.5, Keys::NONE)];
        for (value, held) in steps {
            move_dpad_axis(&mut pads, Button::DPadRight, value);
            assert_eq!(controls.held(0), held, "at {value}");
        }
    }
}
