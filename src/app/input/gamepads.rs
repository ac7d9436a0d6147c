//! Gamepads, on a thread that sleeps until one is touched, plugged in or pulled out.

use super::{Binding, Control, Controls, Press};
use egui::Key;
use gilrs::{Axis, Button, EventType, GilrsBuilder};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// A stick counts as pushed past the first and as released within the second, so it cannot flutter.
const STICK: (f32, f32) = (0.5, 0.35);

pub fn listen(controls: Controls, context: egui::Context) {
    std::thread::spawn(move || {
        let Ok(mut gilrs) = GilrsBuilder::new()
            .with_force_feedback(false)
            .build()
            .inspect_err(|error| log::warn!("No gamepads: {error}"))
        else {
            return;
        };
        let mut pads = Pads { controls, pushed: Vec::new() };
        loop {
            // On Windows it can panic on a pad's first input, if that overtakes the news of the pad.
            let Ok(Some(event)) = catch_unwind(AssertUnwindSafe(|| gilrs.next_event_blocking(None))) else { continue };
            let pad = usize::from(event.id) as u16 + 1;
            match event.event {
                EventType::ButtonPressed(button, _) => pads.set(pad, Source::Button(button), true),
                EventType::ButtonReleased(button, _) => pads.set(pad, Source::Button(button), false),
                EventType::AxisChanged(axis, value, _) => pads.tilt(pad, axis, value),
                EventType::Disconnected => pads.unplug(pad),
                _ => continue,
            }
            context.request_repaint();
        }
    });
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Button(Button),
    /// True for right or up.
    Stick(Axis, bool),
}

impl Source {
    fn meaning(self) -> (Option<Control>, Option<Key>) {
        match self {
            Source::Button(Button::DPadLeft) | Source::Stick(Axis::LeftStickX, false) => {
                (Some(Control::Left), Some(Key::ArrowLeft))
            }
            Source::Button(Button::DPadRight) | Source::Stick(Axis::LeftStickX, true) => {
                (Some(Control::Right), Some(Key::ArrowRight))
            }
            Source::Button(Button::DPadUp) | Source::Stick(Axis::LeftStickY, true) => (None, Some(Key::ArrowUp)),
            Source::Button(Button::DPadDown) | Source::Stick(Axis::LeftStickY, false) => (None, Some(Key::ArrowDown)),
            Source::Button(Button::LeftTrigger) => (Some(Control::Left), None),
            Source::Button(Button::RightTrigger) => (Some(Control::Right), Some(Key::Tab)),
            Source::Button(Button::South) => (Some(Control::Gas), Some(Key::Enter)),
            Source::Button(Button::East) => (Some(Control::Brake), Some(Key::Escape)),
            Source::Button(Button::West) => (Some(Control::Fire), None),
            Source::Button(Button::North) => (Some(Control::Oil), None),
            Source::Button(Button::RightTrigger2) => (Some(Control::Gas), None),
            Source::Button(Button::LeftTrigger2) => (Some(Control::Brake), None),
            Source::Button(Button::Start) => (None, Some(Key::Escape)),
            _ => (None, None),
        }
    }
}

struct Pads {
    controls: Controls,
    pushed: Vec<(u16, Source)>,
}

impl Pads {
    fn set(&mut self, pad: u16, source: Source, is_pushed: bool) {
        if self.pushed.contains(&(pad, source)) == is_pushed {
            return;
        }
        let (control, menu_key) = source.meaning();
        let binding = control.map(|control| Binding::Pad(pad, control));
        if is_pushed {
            self.pushed.push((pad, source));
            if !binding.is_some_and(|binding| self.controls.press(Press { binding, character: None })) {
                menu_key.inspect(|&key| self.controls.push_menu_key(key));
            }
        } else {
            self.pushed.retain(|&pushed| pushed != (pad, source));
            let is_still_held =
                self.pushed.iter().any(|&(other, source)| other == pad && source.meaning().0 == control);
            self.controls.release(|held| Some(held) == binding && !is_still_held);
        }
    }

    fn tilt(&mut self, pad: u16, axis: Axis, value: f32) {
        for (source, tilt) in [(Source::Stick(axis, false), -value), (Source::Stick(axis, true), value)] {
            if !(STICK.1..=STICK.0).contains(&tilt) {
                self.set(pad, source, tilt > STICK.0);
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
    use super::super::{KeyMap, Mode};
    use super::*;
    use crate::engine::keys::Keys;

    #[test]
    fn a_pad_steers_in_a_round_works_the_menus_outside_one_and_lets_go_when_pulled_out() {
        let (controls, mut map) = (Controls::default(), KeyMap::EMPTY);
        Control::ALL.into_iter().for_each(|control| map.set(control, Binding::Pad(1, control)));
        controls.set_maps(vec![map]);
        let mut pads = Pads { controls: controls.clone(), pushed: Vec::new() };
        pads.set(1, Source::Button(Button::South), true);
        assert_eq!(controls.take_menu_keys(), [Key::Enter]);

        controls.set_mode(Mode::Driving);
        pads.set(1, Source::Button(Button::South), false);
        let held = [-0.4, -0.6, -0.4, 0.9].map(|tilt| {
            pads.tilt(1, Axis::LeftStickX, tilt);
            controls.held(0)
        });
        assert_eq!((held, controls.take_menu_keys()), ([Keys::NONE, Keys::LEFT, Keys::LEFT, Keys::RIGHT], vec![]));
        pads.unplug(1);
        assert_eq!(controls.held(0), Keys::NONE);
        pads.set(2, Source::Button(Button::DPadLeft), true);
        assert_eq!(controls.held(0), Keys::LEFT);
    }
}
