//! The system's window. Keys are read here, by their place on the keyboard, before eframe sees them.

use super::input::{Controls, Press};
use super::{App, Launch, crash_report, placement};
use crate::TITLE;
use crate::storage::{self, Binding};
use eframe::{EframeWinitApplication, UserEvent};
use std::cell::{Cell, OnceCell};
use std::error::Error;
use std::path::Path;
use std::rc::Rc;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, ElementState, MouseButton, RawKeyEvent, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, KeyCode, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;
use winit::window::WindowId;

/// Opens the window, and returns when it has been closed.
pub fn run(config_dir: &Path, launch: Launch) -> Result<(), Box<dyn Error>> {
    return_large_buffers_to_system();
    let window = || open(config_dir, launch).map_err(|error| error.to_string());
    if let Err(words) = crash_report::run_with_reports(storage::data_folder(config_dir), window) {
        crash_report::show_message_box(&words);
        return Err(words.into());
    }
    Ok(())
}

/// glibc would otherwise keep the 30 MiB in which a track was painted.
fn return_large_buffers_to_system() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these only set two numbers of the allocator's, under its own lock.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 2 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 8 << 20);
    }
}

fn open(config_dir: &Path, launch: Launch) -> Result<(), Box<dyn Error>> {
    let event_loop = EventLoop::<UserEvent>::with_user_event()
        .build()
        .map_err(|error| format!("Could not open a window: {error}"))?;
    #[cfg(target_os = "linux")]
    let takes_dropped_files = !winit::platform::wayland::EventLoopExtWayland::is_wayland(&event_loop);
    #[cfg(not(target_os = "linux"))]
    let takes_dropped_files = true;

    let screen = Rc::new(Cell::new(None));
    let controls = Controls::default();
    let context = OnceCell::new();
    let create_app: eframe::AppCreator = Box::new(|creation| {
        let context = context.get_or_init(|| creation.egui_ctx.clone());
        if screen.get().is_some_and(placement::should_maximise) {
            context.send_viewport_cmd(egui::ViewportCommand::Maximized(true));
        }
        #[cfg(any(feature = "gamepads", not(target_os = "linux")))]
        super::input::gamepads::listen(controls.clone(), context.clone());
        let mut app = App::new(context, config_dir, controls.clone(), launch);
        app.services.takes_dropped_files = takes_dropped_files;
        app.services.connect_devices();
        Ok(Box::new(app))
    });
    let eframe = eframe::create_native(TITLE, native_options(screen.clone())?, create_app, &event_loop);
    event_loop.run_app(&mut NativeWindow { eframe, controls: &controls, context: &context, screen: &screen })?;

    // eframe ends without an error, and without creating the app, when it finds no OpenGL.
    if context.get().is_none() {
        return Err(
            "Could not open a window. The game needs OpenGL 2.1 or later, which comes with your graphics driver."
                .into(),
        );
    }
    Ok(())
}

fn native_options(screen: Rc<Cell<Option<egui::Rect>>>) -> Result<eframe::NativeOptions, Box<dyn Error>> {
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon.png"))?;
    Ok(eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default().with_title(TITLE).with_app_id("networmrace").with_icon(icon),
        window_builder: Some(Box::new(move |window| placement::place(window, screen.get()))),
        dithering: false,
        // The chase camera needs it.
        depth_buffer: 24,
        ..Default::default()
    })
}

/// With both Shifts down, Windows tells a window of only the last release, and it fakes releases
/// around the numpad. Its raw input has neither fault.
fn is_read_from_raw_input(code: KeyCode) -> bool {
    cfg!(windows) && matches!(code, KeyCode::ShiftLeft | KeyCode::ShiftRight)
}

/// The number that [`Binding::Mouse`] gives a button.
fn mouse_button_number(button: MouseButton) -> u16 {
    match button {
        MouseButton::Left => 1,
        MouseButton::Right => 2,
        MouseButton::Middle => 3,
        MouseButton::Back => 4,
        MouseButton::Forward => 5,
        MouseButton::Other(number) => number.saturating_add(6),
    }
}

/// Stands between winit and eframe, and gives keys and mouse buttons to the controls first.
struct NativeWindow<'a> {
    eframe: EframeWinitApplication<'a>,
    controls: &'a Controls,
    /// Empty until eframe has created the app.
    context: &'a OnceCell<egui::Context>,
    /// The main screen, which is known only once the event loop runs, just before eframe opens the window.
    screen: &'a Cell<Option<egui::Rect>>,
}

impl NativeWindow<'_> {
    /// True if the event is used up, and eframe must not see it.
    fn give_to_controls(&self, event: &WindowEvent) -> bool {
        match event {
            // winit makes up presses for keys that are down when the focus comes back.
            WindowEvent::KeyboardInput { event, is_synthetic: true, .. } if event.state.is_pressed() => false,
            WindowEvent::KeyboardInput { event, .. } => {
                let PhysicalKey::Code(code) = event.physical_key else { return false };
                let character = match event.key_without_modifiers() {
                    Key::Character(text) => Some(text.into()),
                    _ => None,
                };
                !is_read_from_raw_input(code)
                    && self.press_or_release(Press { binding: Binding::Key(code), character }, event.state)
            }
            WindowEvent::MouseInput { button, state, .. } => self.press_or_release(
                Press { binding: Binding::Mouse(mouse_button_number(*button)), character: None },
                *state,
            ),
            WindowEvent::Focused(false) => {
                self.controls.release_keyboard_and_mouse();
                false
            }
            _ => false,
        }
    }

    /// True if it was a press, and is used up.
    fn press_or_release(&self, press: Press, state: ElementState) -> bool {
        if state.is_pressed() {
            return self.controls.press(press);
        }
        self.controls.release(|binding| binding == press.binding);
        false
    }

    fn request_repaint(&self) {
        if let Some(context) = self.context.get() {
            context.request_repaint();
        }
    }
}

impl ApplicationHandler<UserEvent> for NativeWindow<'_> {
    fn window_event(&mut self, event_loop: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        if self.give_to_controls(&event) {
            self.request_repaint();
        } else {
            self.eframe.window_event(event_loop, window, event);
        }
    }

    /// winit sends these only while the window has the focus.
    fn device_event(&mut self, event_loop: &ActiveEventLoop, device: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::Key(RawKeyEvent { physical_key: PhysicalKey::Code(code), state }) = event
            && is_read_from_raw_input(code)
        {
            self.press_or_release(Press { binding: Binding::Key(code), character: None }, state);
            self.request_repaint();
        }
        self.eframe.device_event(event_loop, device, event);
    }

    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.screen.set(placement::main_screen(event_loop));
        self.eframe.resumed(event_loop);
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        self.eframe.new_events(event_loop, cause);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: UserEvent) {
        self.eframe.user_event(event_loop, event);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.eframe.about_to_wait(event_loop);
    }

    fn suspended(&mut self, event_loop: &ActiveEventLoop) {
        self.eframe.suspended(event_loop);
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.eframe.exiting(event_loop);
    }
}
