//! Where each kind of file is kept. `config_dir` is the folder with settings.toml.

use crate::replay::ReplayFolder;
use directories::{ProjectDirs, UserDirs};
use std::path::{Path, PathBuf};

/// The oldest automatic recordings are deleted beyond this.
const REPLAYS_BYTES_MAX: u64 = 200 << 20;

/// The system's config folder for the game, which is used unless `--config-dir` names another.
pub fn default_folder() -> Option<PathBuf> {
    Some(system_folders()?.config_dir().to_owned())
}

/// Large files go to the system's data folder, or with `--config-dir` beside the settings.
pub fn data_folder(config_dir: &Path) -> PathBuf {
    match system_folders() {
        Some(system) if system.config_dir() == config_dir => system.data_local_dir().to_owned(),
        _ => config_dir.to_owned(),
    }
}

/// The player's own maps.
pub fn maps_folder(config_dir: &Path) -> PathBuf {
    data_folder(config_dir).join("maps")
}

/// Maps that came from servers.
pub fn map_cache_folder(config_dir: &Path) -> PathBuf {
    data_folder(config_dir).join("map-cache")
}

pub fn ghosts_folder(config_dir: &Path) -> PathBuf {
    data_folder(config_dir).join("ghosts")
}

pub fn replay_folder(config_dir: &Path) -> ReplayFolder {
    ReplayFolder { folder: data_folder(config_dir).join("replays"), budget_bytes: REPLAYS_BYTES_MAX }
}

/// Exported pictures go to the system's folder for pictures, or with `--config-dir` beside the settings.
pub fn pictures_folder(config_dir: &Path) -> PathBuf {
    if default_folder().as_deref() == Some(config_dir)
        && let Some(user) = UserDirs::new()
        && let Some(pictures) = user.picture_dir()
    {
        return pictures.join(crate::TITLE);
    }
    data_folder(config_dir).join("pictures")
}

fn system_folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "networmrace")
}
