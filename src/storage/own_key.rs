//! The key that this computer hosts with. It is kept so that guests know the host again.

use super::file;
use crate::net::transport::ServerKey;
use std::io;
use std::path::Path;

/// Makes a key the first time. If that cannot be saved, it serves for this run. A broken file is left
/// alone and is an error, since every client would warn about a new key.
pub fn load(folder: &Path) -> Result<ServerKey, String> {
    let path = folder.join("server.key");
    let _lock = file::lock(folder);
    let fault = |cause: &dyn std::fmt::Display| {
        format!("{} cannot be read: {cause}. Restore it, or delete it to get a new key.", path.display())
    };
    match std::fs::read(&path) {
        Ok(bytes) => ServerKey::from_pkcs8(&bytes).map_err(|error| fault(&error)),
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            let key = ServerKey::generate();
            if let Err(error) = crate::disk::write(&path, key.to_pkcs8()) {
                log::warn!("Could not save {}, so the key will change at the next start: {error}", path.display());
            }
            Ok(key)
        }
        Err(error) => Err(fault(&error)),
    }
}
