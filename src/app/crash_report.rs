//! Writes `fault.log` after a failed start or a panic, and tells the player where it is. A game that was
//! started by a double click has no terminal, so the last lines of its log go into that file too.

use crate::disk;
use log::{Log, Metadata, Record};
use parking_lot::Mutex;
use std::backtrace::Backtrace;
use std::cell::Cell;
use std::collections::VecDeque;
use std::io::IsTerminal;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

const FILE_NAME: &str = "fault.log";
const RECENT_LINES_MAX: usize = 200;

static RECENT_LINES: Mutex<VecDeque<String>> = Mutex::new(VecDeque::new());
/// A sentence that says where the last panic's report is, until the player has been told.
static UNREPORTED_PANIC: Mutex<Option<String>> = Mutex::new(None);

thread_local! {
    /// True while this thread runs code whose panic the game does without.
    static IS_PANIC_HARMLESS: Cell<bool> = const { Cell::new(false) };
}

/// Passes log lines on to the logger inside it, and keeps the last of them for a crash report.
pub struct RecentLinesLogger(pub env_logger::Logger);

impl Log for RecentLinesLogger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        self.0.enabled(metadata)
    }

    fn log(&self, record: &Record) {
        if self.0.matches(record) {
            self.0.log(record);
            keep_line(format!("{} {}", record.level(), record.args()));
        }
    }

    fn flush(&self) {}
}

/// Runs the window. If it fails, or any thread panics, a report is written into `folder`. The error is
/// in words for the player.
pub fn run_with_reports(folder: PathBuf, window: impl FnOnce() -> Result<(), String>) -> Result<(), String> {
    let path = folder.join(FILE_NAME);
    install_panic_hook(path.clone());
    match panic::catch_unwind(AssertUnwindSafe(window)) {
        Ok(Ok(())) => Ok(()),
        Ok(Err(cause)) => Err(format!("{cause}\n{}", write_report(&path, cause.clone()))),
        Err(_) => Err(format!(
            "The game has stopped after a fault of its own.\n{}",
            take_unreported_panic().unwrap_or_default()
        )),
    }
}

/// Runs a library that the game can do without, such as that for sound. If it panics, that is logged,
/// the player is not told, and the result is None.
pub fn catch_harmless_panic<R>(work: impl FnOnce() -> R) -> Option<R> {
    let was_harmless = IS_PANIC_HARMLESS.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_PANIC_HARMLESS.set(was_harmless);
    result.ok()
}

/// A sentence that says where the report is, if a thread has panicked since the last call.
pub(super) fn take_unreported_panic() -> Option<String> {
    UNREPORTED_PANIC.lock().take()
}

/// Shows the words in a message box of the system's, unless there is a terminal to read them in.
pub(super) fn show_message_box(words: &str) {
    if std::io::stderr().is_terminal() {
        return;
    }
    let message = native_dialog::DialogBuilder::message().set_level(native_dialog::MessageLevel::Error);
    // A failure can be ignored, since the words go to standard error as well.
    _ = message.set_title(crate::TITLE).set_text(words).alert().show();
}

fn install_panic_hook(report_path: PathBuf) {
    let default_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if IS_PANIC_HARMLESS.get() {
            return log::warn!("A library {panic}");
        }
        default_hook(panic);
        let thread = std::thread::current();
        let cause =
            format!("The thread {} {panic}\n{}", thread.name().unwrap_or("without a name"), Backtrace::force_capture());
        *UNREPORTED_PANIC.lock() = Some(write_report(&report_path, cause));
    }));
}

/// Returns a sentence that tells the player where the report is.
fn write_report(path: &Path, cause: String) -> String {
    use std::env::consts::{ARCH, OS};
    keep_line(cause);
    let heading = format!("{} {}, {OS} {ARCH}, {}", crate::TITLE, env!("CARGO_PKG_VERSION"), jiff::Timestamp::now());
    let lines = RECENT_LINES.lock().make_contiguous().join("\n");
    match disk::write(path, format!("{heading}\n{lines}\n")) {
        Ok(()) => format!("The details are in {}", path.display()),
        Err(error) => format!("The details could not be saved to {}: {error}", path.display()),
    }
}

fn keep_line(line: String) {
    let mut lines = RECENT_LINES.lock();
    if lines.len() == RECENT_LINES_MAX {
        lines.pop_front();
    }
    lines.push_back(line);
}
