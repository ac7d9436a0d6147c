#![no_main]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| networmrace_fuzz::map::run(bytes));
