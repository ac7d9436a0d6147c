//! The fault log. This test has a process of its own, because a panic hook applies to the whole process.

use networmrace::app::crash_report;

#[test]
fn a_panic_is_written_down_and_the_player_is_told_where() {
    let folder = tempfile::tempdir().unwrap();
    let message = crash_report::run_with_reports(folder.path().into(), || panic!("a bent worm")).unwrap_err();
    let log = folder.path().join("fault.log");
    assert!(message.contains(log.to_str().unwrap()), "{message}");
    let written = std::fs::read_to_string(&log).unwrap();
    assert!(written.contains("a bent worm") && written.contains("crash_report.rs:"), "{written}");

    assert_eq!(crash_report::catch_harmless_panic::<()>(|| panic!("no sound card")), None);
    assert_eq!(std::fs::read_to_string(&log).unwrap(), written, "a library's panic that is caught is only logged");
}
