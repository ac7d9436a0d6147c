//! A double-clicked game has no terminal. So its last lines of log are kept, and a failed start or
//! a panic writes them to a file and says where that is.

use log::{Log, Metadata, Record};
use parking_lot::Mutex;
use std::backtrace::Backtrace;
use std::cell::Cell;
use std::collections::VecDeque;
use std::io::IsTerminal;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

const LINES_MAX: usize = 200;
const FILE_NAME: &str = "fault.log";

static LINES: Mutex<VecDeque<String>> = Mutex::new(VecDeque::new());
/// Where the last panic was written down, in words, until the player is told.
static UNTOLD: Mutex<Option<String>> = Mutex::new(None);

thread_local! {
    /// True while this thread runs code whose panic the game does without.
    static IS_PANIC_HARMLESS: Cell<bool> = const { Cell::new(false) };
}

/// Runs a library that the game can do without, such as that for sound. If it panics, that is logged,
/// the player is not told, and the result is None.
pub fn catch_harmless_panic<R>(work: impl FnOnce() -> R) -> Option<R> {
    let was_harmless = IS_PANIC_HARMLESS.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_PANIC_HARMLESS.set(was_harmless);
    result.ok()
}

/// Logs as the one inside it does, and keeps the last lines.
pub struct Logbook(pub env_logger::Logger);

impl Log for Logbook {
    fn enabled(&self, metadata: &Metadata) -> bool {
        self.0.enabled(metadata)
    }

    fn log(&self, record: &Record) {
        if self.0.matches(record) {
            self.0.log(record);
            note(format!("{} {}", record.level(), record.args()));
        }
    }

    fn flush(&self) {}
}

fn note(line: String) {
    let mut lines = LINES.lock();
    if lines.len() == LINES_MAX {
        lines.pop_front();
    }
    lines.push_back(line);
}

/// Returns the words that tell the player where it is.
fn write_down(path: &Path, cause: String) -> String {
    note(cause);
    let (version, system) = (env!("CARGO_PKG_VERSION"), [std::env::consts::OS, std::env::consts::ARCH].join(" "));
    let lines = LINES.lock().make_contiguous().join("\n");
    match crate::disk::write(
        path,
        format!("{} {version}, {system}, {}\n{lines}\n", crate::TITLE, jiff::Timestamp::now()),
    ) {
        Ok(()) => format!("The details are in {}", path.display()),
        Err(error) => format!("The details could not be saved to {}: {error}", path.display()),
    }
}

/// After a panic on another thread, which the window has outlived.
pub(super) fn untold() -> Option<String> {
    UNTOLD.lock().take()
}

/// Runs the window. Its failure, or a panic on any thread, is written down in `folder`.
pub fn watch(folder: PathBuf, window: impl FnOnce() -> Result<(), String>) -> Result<(), String> {
    let (path, print) = (folder.join(FILE_NAME), panic::take_hook());
    let for_hook = path.clone();
    panic::set_hook(Box::new(move |panic| {
        if IS_PANIC_HARMLESS.get() {
            return log::warn!("A library {panic}");
        }
        print(panic);
        let thread = std::thread::current().name().unwrap_or("without a name").to_owned();
        let words = write_down(&for_hook, format!("The thread {thread} {panic}\n{}", Backtrace::force_capture()));
        *UNTOLD.lock() = Some(words);
    }));
    match panic::catch_unwind(AssertUnwindSafe(window)) {
        Ok(Ok(())) => Ok(()),
        Ok(Err(cause)) => Err(format!("{cause}\n{}", write_down(&path, cause.clone()))),
        Err(_) => Err(format!("The game has stopped after a fault of its own.\n{}", untold().unwrap_or_default())),
    }
}

/// In a box of the system's, unless there is a terminal to read it in.
pub fn tell(words: &str) {
    if !std::io::stderr().is_terminal() {
        let message = native_dialog::DialogBuilder::message().set_level(native_dialog::MessageLevel::Error);
        // The words go to standard error as well.
        _ = message.set_title(crate::TITLE).set_text(words).alert().show();
    }
}
