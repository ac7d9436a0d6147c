fn main() -> std::process::ExitCode {
    networmrace::cli::main()
}
