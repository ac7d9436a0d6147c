#![windows_subsystem = "windows"]

fn main() -> std::process::ExitCode {
    // A double click brings no console with it, but a command typed in one prints there.
    #[cfg(windows)]
    // SAFETY: it takes no pointer, and only fails if there is no console.
    unsafe {
        use windows_sys::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};
        AttachConsole(ATTACH_PARENT_PROCESS);
    }
    networmrace::cli::main()
}
