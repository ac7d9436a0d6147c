//! Keeps the screen on during a game, since gamepads and watching do not count as activity.

use crossbeam_channel::Sender;

/// For as long as it lives. The system is asked on a thread, since it may be slow to answer.
pub struct Awake {
    _until_dropped: Sender<()>,
}

impl Awake {
    pub fn begin() -> Awake {
        let (until_dropped, dropped) = crossbeam_channel::bounded(0);
        let keep_awake = move || {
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
        };
        std::thread::spawn(|| crate::app::crash_report::catch_harmless_panic(keep_awake));
        Awake { _until_dropped: until_dropped }
    }
}
