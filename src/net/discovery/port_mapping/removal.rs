//! Removing mappings from a router: this run's, and those that a killed run left.

use super::notes::NoteFile;
use super::router::{Lookup, MappingEntry, Router, look_up};
use igd_next::RemovePortError;
use std::net::IpAddr;
use std::path::Path;

/// Removes each leftover that is noted in `config_dir`. With no such note, `find_router` is not called.
pub fn clear_leftovers<R: Router>(config_dir: &Path, find_router: impl Fn(IpAddr) -> Option<R>) {
    for path in NoteFile::paths(config_dir) {
        let Some((note, content)) = NoteFile::take_leftover(path) else { continue };
        // The computer may be on another network today. The note then stays for a later start.
        let Some(router) = find_router(content.router_ip) else { continue };
        let MappingEntry { public_port, description, .. } = &content.entry;
        let lookup = look_up(&router, *public_port);
        if matches!(lookup, Lookup::Unlisted) {
            log::warn!(
                "The router does not say whether UDP port {public_port} is still open. \
                 If its settings list \u{201c}{description}\u{201d}, remove that."
            );
        }
        remove_if_ours(&router, &content.entry, lookup, Some(note));
    }
}

/// Removes the mapping only if `lookup` shows it exactly as it was asked for.
pub fn remove_if_ours(router: &impl Router, entry: &MappingEntry, lookup: Lookup, note: Option<NoteFile>) {
    match lookup {
        Lookup::Mapped(listed) if listed == *entry => return remove(router, entry, note),
        Lookup::NoAnswer => return,
        Lookup::Mapped(_) | Lookup::Free | Lookup::Unlisted => {}
    }
    if let Some(note) = note {
        note.delete();
    }
}

/// Removes a mapping and its note. If the router fails to, the note stays so that the next start tries again.
pub fn remove(router: &impl Router, entry: &MappingEntry, note: Option<NoteFile>) {
    let port = entry.public_port;
    match router.remove(port) {
        Ok(()) | Err(RemovePortError::NoSuchPortMapping) => {
            log::info!("Closed UDP port {port} on the router");
            if let Some(note) = note {
                note.delete();
            }
        }
        Err(error) => {
            let cause = crate::text::quote::<200>(&error.to_string());
            log::warn!("Could not close UDP port {port} on the router, and will try again at the next start: {cause}");
        }
    }
}
