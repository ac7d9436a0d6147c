//! The OS window. Keys are read here, by their physical place, before eframe sees them.

use crate::TITLE;
use crate::app::input::{Controls, Press};
use crate::app::{App, Launch};
use crate::app::{crash_report, placement};
use crate::storage::Binding;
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

pub fn run(config_dir: &Path, launch: Launch) -> Result<(), Box<dyn Error>> {
    give_back_large_buffers();
    let window = || open(config_dir, launch).map_err(|error| error.to_string());
    Ok(crash_report::watch(crate::storage::data_folder(config_dir), window)
        .inspect_err(|words| crash_report::tell(words))?)
}

/// glibc would otherwise keep the 30 MiB in which a track was painted.
fn give_back_large_buffers() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these only set two numbers of the allocator's, under its own lock.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 2 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 8 << 20);
    }
}

fn open(config_dir: &Path, launch: Launch) -> Result<(), Box<dyn Error>> {
    let no_window = |cause: &dyn Error| format!("Could not open a window: {cause}");
    let event_loop = EventLoop::<UserEvent>::with_user_event().build().map_err(|error| no_window(&error))?;
    let viewport = egui::ViewportBuilder::default()
        .with_title(TITLE)
        .with_app_id("networmrace")
        .with_icon(eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon.png"))?);
    let screen = Rc::new(Cell::new(None));
    let known_screen = screen.clone();
    let options = eframe::NativeOptions {
        viewport,
        window_builder: Some(Box::new(move |window| placement::place(window, known_screen.get()))),
        dithering: false,
        depth_buffer: 24,
        ..Default::default()
    };
    #[cfg(target_os = "linux")]
    let takes_dropped_files = !winit::platform::wayland::EventLoopExtWayland::is_wayland(&event_loop);
    #[cfg(not(target_os = "linux"))]
    let takes_dropped_files = true;
    let (controls, context) = (Controls::default(), OnceCell::new());
    let create: eframe::AppCreator = Box::new(|creation| {
        let context = context.get_or_init(|| creation.egui_ctx.clone());
        #[cfg(any(feature = "gamepads", not(target_os = "linux")))]
        crate::app::input::gamepads::listen(controls.clone(), context.clone());
        if screen.get().is_some_and(placement::should_maximise) {
            context.send_viewport_cmd(egui::ViewportCommand::Maximized(true));
        }
        let mut app = App::new(context, config_dir, controls.clone(), launch).with_devices();
        app.takes_dropped_files = takes_dropped_files;
        Ok(Box::new(app))
    });
    let eframe = eframe::create_native(TITLE, options, create, &event_loop);
    event_loop.run_app(&mut Window { eframe, controls: &controls, context: &context, screen: screen.clone() })?;
    context.get().map(drop).ok_or_else(|| {
        "Could not open a window. The game needs OpenGL 2.1 or later, which comes with your graphics driver.".into()
    })
}

/// With both Shifts down, Windows tells a window of only the last release, and it fakes releases
/// around the numpad. Its raw input has neither fault.
fn is_read_raw(code: KeyCode) -> bool {
    cfg!(windows) && matches!(code, KeyCode::ShiftLeft | KeyCode::ShiftRight)
}

struct Window<'a> {
    eframe: EframeWinitApplication<'a>,
    controls: &'a Controls,
    context: &'a OnceCell<egui::Context>,
    /// The main screen, which is known only once the event loop runs, just before eframe opens the window.
    screen: Rc<Cell<Option<egui::Rect>>>,
}

impl Window<'_> {
    /// True if the event is used up.
    fn steer(&self, event: &WindowEvent) -> bool {
        let (press, state) = match event {
            // winit makes up presses for keys that are down when the focus comes back.
            WindowEvent::KeyboardInput { event, is_synthetic, .. } if !(*is_synthetic && event.state.is_pressed()) => {
                let PhysicalKey::Code(code) = event.physical_key else { return false };
                if is_read_raw(code) {
                    return false;
                }
                let character =
                    if let Key::Character(text) = event.key_without_modifiers() { Some(text.into()) } else { None };
                (Press { binding: Binding::Key(code), character }, event.state)
            }
            WindowEvent::MouseInput { button, state, .. } => {
                let number = match *button {
                    MouseButton::Left => 1,
                    MouseButton::Right => 2,
                    MouseButton::Middle => 3,
                    MouseButton::Back => 4,
                    MouseButton::Forward => 5,
                    MouseButton::Other(number) => number.saturating_add(6),
                };
                (Press { binding: Binding::Mouse(number), character: None }, *state)
            }
            WindowEvent::Focused(false) => {
                self.controls.release_keys();
                return false;
            }
            _ => return false,
        };
        self.pass_on(press, state)
    }

    fn pass_on(&self, press: Press, state: ElementState) -> bool {
        if !state.is_pressed() {
            self.controls.release(|binding| binding == press.binding);
        }
        state.is_pressed() && self.controls.press(press)
    }
}

impl ApplicationHandler<UserEvent> for Window<'_> {
    fn window_event(&mut self, event_loop: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        if self.steer(&event) {
            self.context.get().inspect(|context| context.request_repaint());
        } else {
            self.eframe.window_event(event_loop, window, event);
        }
    }

    /// winit sends these only while the window has the focus.
    fn device_event(&mut self, event_loop: &ActiveEventLoop, device: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::Key(RawKeyEvent { physical_key: PhysicalKey::Code(code), state }) = event
            && is_read_raw(code)
        {
            self.pass_on(Press { binding: Binding::Key(code), character: None }, state);
            self.context.get().inspect(|context| context.request_repaint());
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
