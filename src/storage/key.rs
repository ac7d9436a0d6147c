//! The key that this computer hosts with. It is kept so that guests know the host again.

use super::file;
use crate::net::transport::ServerKey;
use std::io;
use std::path::Path;

/// Makes one the first time. If that cannot be saved, it serves for this run. A broken one is left
/// alone and is an error, since every client would warn about a replacement.
pub fn load(folder: &Path) -> Result<ServerKey, String> {
    let (path, _lock) = (folder.join("server.key"), file::lock(folder));
    let fault = |cause: &dyn std::fmt::Display| {
        format!("{} cannot be read: {cause}. Restore it, or delete it to get a new key.", path.display())
    };
    match std::fs::read(&path) {
        Ok(bytes) => ServerKey::from_pkcs8(&bytes).map_err(|error| fault(&error)),
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            let identity = ServerKey::generate();
            if let Err(error) = file::write(&path, identity.to_pkcs8()) {
                log::warn!("Could not save {}, so the key will change at the next start: {error}", path.display());
            }
            Ok(identity)
        }
        Err(error) => Err(fault(&error)),
    }
}
