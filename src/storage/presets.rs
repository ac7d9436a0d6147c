//! The presets that a player has saved, one TOML file each.

use super::file;
use crate::disk;
use crate::engine::rules::{Preset, Rules};
use std::path::{Path, PathBuf};

const PRESETS_MAX: usize = 64;

/// One file in the presets folder.
pub struct SavedPreset {
    /// The file's name, without its ending.
    pub name: String,
    /// The preset, or why the file cannot be read.
    pub preset: Result<Preset, String>,
}

/// All saved presets, in the order of their names.
pub fn load(config_dir: &Path) -> Vec<SavedPreset> {
    let entries = std::fs::read_dir(folder(config_dir)).into_iter().flatten().flatten();
    let is_toml = |path: &PathBuf| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(is_toml).collect();
    paths.sort();
    paths.iter().filter_map(|path| load_one(path)).take(PRESETS_MAX).collect()
}

/// Never replaces a preset. Returns the name that the new one has.
pub fn save(config_dir: &Path, name: &str, rules: &Rules) -> Result<String, String> {
    let name = disk::file_stem::<20>(name)?;
    let saved = load(config_dir);
    if Preset::named(&name).is_some() || saved.iter().any(|other| other.name.to_uppercase() == name.to_uppercase()) {
        return Err(format!("There is already a preset named \u{201c}{name}\u{201d}."));
    }
    if saved.len() >= PRESETS_MAX {
        return Err(format!("There are already {PRESETS_MAX} presets in {}.", folder(config_dir).display()));
    }
    let path = path_of(config_dir, &name);
    let values = toml_edit::ser::to_string_pretty(rules).expect("it is plain data");
    disk::write(&path, format!("# Your own preset.\n\n{values}"))
        .map_err(|error| format!("Could not save {}: {error}", path.display()))?;
    Ok(name)
}

/// `name` must be one that [`load`] gave.
pub fn delete(config_dir: &Path, name: &str) -> Result<(), String> {
    let path = path_of(config_dir, name);
    std::fs::remove_file(&path).map_err(|error| format!("Could not delete {}: {error}", path.display()))
}

/// None for a hidden file.
fn load_one(path: &Path) -> Option<SavedPreset> {
    let name = path.file_stem()?.to_str().filter(|name| !name.starts_with('.'))?.to_owned();
    let preset = match file::read(path) {
        Ok(text) => Preset::read(&name, &text).map_err(|error| error.to_string()),
        Err(error) => Err(error.to_string()),
    };
    Some(SavedPreset { name, preset: preset.map_err(|fault| format!("{} cannot be read.\n{fault}", path.display())) })
}

fn folder(config_dir: &Path) -> PathBuf {
    config_dir.join("presets")
}

fn path_of(config_dir: &Path, name: &str) -> PathBuf {
    folder(config_dir).join(format!("{name}.toml"))
}
