//! Keeps the screen on during a game, since the system does not count gamepads and watching as activity.

use super::crash_report::catch_harmless_panic;
use crossbeam_channel::{Receiver, Sender};

/// Keeps the screen on for as long as it lives. The system is asked on a thread, since it may be slow to answer.
pub struct KeepAwake {
    _until_dropped: Sender<()>,
}

impl KeepAwake {
    pub fn start() -> KeepAwake {
        let (until_dropped, dropped) = crossbeam_channel::bounded(0);
        std::thread::spawn(move || catch_harmless_panic(|| keep_awake_until(&dropped)));
        KeepAwake { _until_dropped: until_dropped }
    }
}

fn keep_awake_until(dropped: &Receiver<()>) {
    let request = keepawake::Builder::default()
        .display(true)
        // Windows sends an idle computer to sleep even while its display is kept on. On Linux this would
        // also ask logind, and a refusal there would cancel the request for the display.
        .idle(cfg!(windows))
        .reason("A game is running")
        .app_name(crate::TITLE)
        .app_reverse_domain("networmrace")
        .create();
    match request {
        Ok(_granted) => _ = dropped.recv(),
        Err(error) => log::debug!("The screen may go to sleep: {error}"),
    }
}
