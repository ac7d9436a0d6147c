//! The `networmrace` executable. All of its work is done in the library, starting from `cli`.

#![windows_subsystem = "windows"]

fn main() -> std::process::ExitCode {
    // A double click on Windows should open no console, but a command that is typed in one should print there.
    #[cfg(windows)]
    // SAFETY: `AttachConsole` takes no pointer, and only fails if there is no console.
    unsafe {
        use windows_sys::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};
        AttachConsole(ATTACH_PARENT_PROCESS);
    }
    networmrace::cli::main()
}
