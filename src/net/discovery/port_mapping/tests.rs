//! Port mapping against a router in memory, with no sockets and no waiting.

use super::lease::Lease;
use super::notes::NoteFile;
use super::removal::clear_leftovers;
use super::renewer::LeaseRenewer;
use super::router::{MappingEntry, Router};
use super::{MappingFault, MappingState};
use igd_next::{
    AddPortError, GetExternalIpError, GetGenericPortMappingEntryError, PortMappingEntry, PortMappingProtocol,
    RemovePortError, RequestError,
};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::panic::{AssertUnwindSafe, catch_unwind};
use tempfile::TempDir;

const ROUTER_IP: IpAddr = IpAddr::V4(Ipv4Addr::new(192, 168, 1, 1));
const PUBLIC_IP: IpAddr = IpAddr::V4(Ipv4Addr::new(203, 0, 113, 7));
const SERVER: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::new(192, 168, 1, 20)), 5000);
const NEIGHBOUR: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::new(192, 168, 1, 30)), 5000);

/// A router that gives the errors into which igd-next turns UPnP's codes.
#[derive(Default)]
struct FakeRouter {
    table: RefCell<BTreeMap<u16, MappingEntry>>,
    /// The ports that were granted, once for each time.
    grants: RefCell<Vec<u16>>,
    takes_only_permanent_leases: bool,
    gives_718_for_own_mapping: bool,
    hides_its_list: bool,
    refuses_to_add: Cell<bool>,
    loses_answer_to_add: bool,
    is_silent: Cell<bool>,
}

fn timeout() -> RequestError {
    RequestError::IoError(io::ErrorKind::TimedOut.into())
}

impl Router for &FakeRouter {
    fn ip(&self) -> IpAddr {
        ROUTER_IP
    }

    fn public_ip(&self) -> Result<IpAddr, GetExternalIpError> {
        if self.is_silent.get() { Err(GetExternalIpError::RequestError(timeout())) } else { Ok(PUBLIC_IP) }
    }

    fn add(&self, entry: &MappingEntry, lease_s: u32) -> Result<(), AddPortError> {
        if self.is_silent.get() {
            return Err(AddPortError::RequestError(timeout()));
        }
        if self.refuses_to_add.get() {
            return Err(AddPortError::ActionNotAuthorized);
        }
        if self.takes_only_permanent_leases && lease_s != 0 {
            return Err(AddPortError::OnlyPermanentLeasesSupported);
        }
        let mut table = self.table.borrow_mut();
        if let Some(old) = table.get(&entry.public_port)
            && (old.local != entry.local || self.gives_718_for_own_mapping)
        {
            return Err(AddPortError::PortInUse);
        }
        table.insert(entry.public_port, entry.clone());
        self.grants.borrow_mut().push(entry.public_port);
        if self.loses_answer_to_add { Err(AddPortError::RequestError(timeout())) } else { Ok(()) }
    }

    fn remove(&self, public_port: u16) -> Result<(), RemovePortError> {
        if self.is_silent.get() {
            return Err(RemovePortError::RequestError(timeout()));
        }
        match self.table.borrow_mut().remove(&public_port) {
            Some(_) => Ok(()),
            None => Err(RemovePortError::NoSuchPortMapping),
        }
    }

    fn listed_at(&self, index: u32) -> Result<PortMappingEntry, GetGenericPortMappingEntryError> {
        if self.is_silent.get() {
            return Err(timeout().into());
        }
        if self.hides_its_list {
            return Err(RequestError::ErrorCode(401, "Invalid Action".into()).into());
        }
        let Some(entry) = self.table.borrow().values().nth(index as usize).cloned() else {
            return Err(RequestError::ErrorCode(713, "SpecifiedArrayIndexInvalid".into()).into());
        };
        Ok(PortMappingEntry {
            remote_host: String::new(),
            external_port: entry.public_port,
            protocol: PortMappingProtocol::UDP,
            internal_port: entry.local.port(),
            internal_client: entry.local.ip().to_string(),
            enabled: true,
            port_mapping_description: entry.description,
            lease_duration: 0,
        })
    }
}

impl FakeRouter {
    fn open_ports(&self) -> Vec<u16> {
        self.table.borrow().keys().copied().collect()
    }

    fn map_for_another_program(&self, public_port: u16, local: SocketAddr) {
        let entry = MappingEntry { public_port, local, description: "Another program".into() };
        self.table.borrow_mut().insert(public_port, entry);
    }
}

/// Hosts a game and then leaves. Each of `events` happens during one pause, before a renewal or a retry.
fn host(router: &FakeRouter, config: &TempDir, events: &[&dyn Fn()]) -> Vec<MappingState> {
    let reports = RefCell::new(Vec::new());
    let events = RefCell::new(events.iter());
    let renewer = LeaseRenewer {
        config_dir: Some(config.path()),
        find_router: &|| Ok((router, SERVER)),
        is_wanted_after: &|pause| {
            if pause.is_zero() {
                return true;
            }
            let Some(event) = events.borrow_mut().next() else { return false };
            event();
            true
        },
        report: &|mapping| reports.borrow_mut().push(mapping),
    };
    renewer.run();
    let mut reports = reports.into_inner();
    reports.dedup();
    reports
}

/// Leaves what a kill leaves: the mapping on the router, and its note unlocked.
fn leave_leftover(router: &FakeRouter, config: &TempDir) {
    let lease = Lease::open(&router, 5000, SERVER, Some(config.path())).unwrap();
    router.is_silent.set(true);
    drop(lease);
    router.is_silent.set(false);
    assert_eq!(note_count(config), 1);
}

fn start_again(router: &FakeRouter, config: &TempDir) {
    clear_leftovers(config.path(), |ip| (ip == ROUTER_IP).then_some(router));
}

fn note_count(config: &TempDir) -> usize {
    NoteFile::paths(config.path()).len()
}

fn open_at(port: u16, is_permanent: bool) -> MappingState {
    MappingState::Open { address: SocketAddr::new(PUBLIC_IP, port), is_permanent }
}

fn config_folder() -> TempDir {
    TempDir::new().unwrap()
}

#[test]
fn a_port_is_renewed_and_closed_and_the_host_learns_whether_it_is_permanent() {
    for is_permanent in [false, true] {
        let router = FakeRouter { takes_only_permanent_leases: is_permanent, ..FakeRouter::default() };
        let config = config_folder();
        let reports = host(&router, &config, &[&|| assert_eq!(note_count(&config), 1), &|| ()]);
        assert_eq!(reports, [open_at(5000, is_permanent)]);
        assert_eq!(*router.grants.borrow(), [5000; 3]);
        assert!(router.open_ports().is_empty());
        assert_eq!(note_count(&config), 0);
    }
}

#[test]
fn a_failed_renewal_removes_the_mapping() {
    for hides_its_list in [false, true] {
        let router = FakeRouter { takes_only_permanent_leases: true, hides_its_list, ..FakeRouter::default() };
        let config = config_folder();
        let reports = host(&router, &config, &[&|| router.refuses_to_add.set(true)]);
        assert!(matches!(reports.last(), Some(MappingState::Failed(MappingFault::Refused(_)))), "{reports:?}");
        assert!(router.open_ports().is_empty());
        assert_eq!(note_count(&config), 0);
    }
}

#[test]
fn a_mapping_whose_answer_was_lost_is_removed() {
    let router = FakeRouter { loses_answer_to_add: true, ..FakeRouter::default() };
    host(&router, &config_folder(), &[]);
    assert_eq!(*router.grants.borrow(), [5000]);
    assert!(router.open_ports().is_empty());
}

#[test]
fn a_panic_removes_the_mapping() {
    let router = FakeRouter::default();
    let outcome = catch_unwind(AssertUnwindSafe(|| host(&router, &config_folder(), &[&|| panic!("a fault")])));
    assert!(outcome.is_err());
    assert_eq!(*router.grants.borrow(), [5000]);
    assert!(router.open_ports().is_empty());
}

#[test]
fn error_718_on_a_renewal_keeps_the_port() {
    for hides_its_list in [false, true] {
        for is_permanent in [false, true] {
            let router = FakeRouter {
                gives_718_for_own_mapping: true,
                takes_only_permanent_leases: is_permanent,
                hides_its_list,
                ..FakeRouter::default()
            };
            let is_still_open = || assert_eq!(router.open_ports(), [5000]);
            let reports = host(&router, &config_folder(), &[&is_still_open, &is_still_open]);
            assert_eq!(reports, [open_at(5000, is_permanent)]);
            // A lease with a time limit has to be granted anew, or it would run out.
            assert_eq!(router.grants.borrow().len(), if is_permanent { 1 } else { 3 });
            assert!(router.open_ports().is_empty());
        }
    }
}

#[test]
fn a_port_that_another_computer_has_taken_is_left_to_it() {
    let router = FakeRouter::default();
    let config = config_folder();
    let reports = host(&router, &config, &[&|| router.map_for_another_program(5000, NEIGHBOUR)]);
    assert_eq!(reports, [open_at(5000, false), MappingState::Asking, open_at(5001, false)]);
    assert_eq!(router.open_ports(), [5000]);
    assert_eq!(note_count(&config), 0);
}

#[test]
fn the_same_port_is_opened_after_the_router_restarts() {
    let router = FakeRouter::default();
    router.map_for_another_program(5000, NEIGHBOUR);
    let switch_off = || {
        router.table.borrow_mut().clear();
        router.is_silent.set(true);
    };
    let reports = host(&router, &config_folder(), &[&switch_off, &|| router.is_silent.set(false)]);
    assert_eq!(*router.grants.borrow(), [5001, 5001]);
    assert_eq!(reports.last(), Some(&open_at(5001, false)));
}

#[test]
fn a_leftover_is_removed_at_the_first_start_that_reaches_its_router() {
    let router = FakeRouter::default();
    let config = config_folder();
    router.map_for_another_program(80, NEIGHBOUR);
    leave_leftover(&router, &config);

    clear_leftovers(config.path(), |_| None::<&FakeRouter>);
    router.is_silent.set(true);
    start_again(&router, &config);
    assert_eq!(router.open_ports(), [80, 5000]);

    router.is_silent.set(false);
    start_again(&router, &config);
    assert_eq!(router.open_ports(), [80]);
    assert_eq!(note_count(&config), 0);
}

#[test]
fn no_router_is_looked_for_without_a_leftover() {
    let router = &FakeRouter::default();
    let config = config_folder();
    let start = || clear_leftovers(config.path(), |_| -> Option<&FakeRouter> { panic!("a router was looked for") });
    start();
    // The note of a running copy is no leftover, even if that copy took it over from a killed one.
    leave_leftover(router, &config);
    let running = Lease::open(&router, 5000, SERVER, Some(config.path())).unwrap();
    start();
    let note_path = NoteFile::paths(config.path()).remove(0);
    drop(running);
    start();
    std::fs::write(note_path, "not a note").unwrap();
    start();
}

#[test]
fn a_mapping_that_is_no_longer_the_leftover_stays() {
    for local in [NEIGHBOUR, SERVER] {
        let router = FakeRouter::default();
        let config = config_folder();
        leave_leftover(&router, &config);
        router.map_for_another_program(5000, local);
        start_again(&router, &config);
        assert_eq!(router.open_ports(), [5000]);
        assert_eq!(note_count(&config), 0);
    }
}

#[test]
fn a_mapping_stays_if_the_router_does_not_say_whose_it_is() {
    let router = FakeRouter { hides_its_list: true, ..FakeRouter::default() };
    let config = config_folder();
    leave_leftover(&router, &config);
    start_again(&router, &config);
    assert_eq!(router.open_ports(), [5000]);
}

#[test]
fn a_copy_with_another_config_folder_takes_over_a_leftovers_port_and_keeps_it() {
    for gives_718_for_own_mapping in [false, true] {
        let router = FakeRouter { gives_718_for_own_mapping, ..FakeRouter::default() };
        let killed_config = config_folder();
        leave_leftover(&router, &killed_config);
        let start_killed_copy = || {
            start_again(&router, &killed_config);
            assert_eq!(router.open_ports(), [5000]);
        };
        assert_eq!(host(&router, &config_folder(), &[&start_killed_copy]), [open_at(5000, false)]);
    }
}

#[test]
fn a_port_opens_even_if_no_note_can_be_written() {
    let config = config_folder();
    std::fs::write(config.path().join("open-ports"), "a file in the folder's place").unwrap();
    assert_eq!(host(&FakeRouter::default(), &config, &[]), [open_at(5000, false)]);
}
