//! The presets that a player has saved, one TOML file each.

use super::file;
use crate::engine::rules::{Preset, Rules};
use std::path::{Path, PathBuf};

const PRESETS_MAX: usize = 64;

fn folder(config_dir: &Path) -> PathBuf {
    config_dir.join("presets")
}

/// Each by its name, in order, or why it cannot be read.
pub fn load(config_dir: &Path) -> Vec<(String, Result<Preset, String>)> {
    let entries = std::fs::read_dir(folder(config_dir)).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<PathBuf> =
        entries.filter(|path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))).collect();
    paths.sort();
    let read = |path: &PathBuf| {
        let name = path.file_stem()?.to_str().filter(|name| !name.starts_with('.'))?.to_owned();
        let preset = file::read(path)
            .map_err(|error| error.to_string())
            .and_then(|text| Preset::read(&name, &text).map_err(|error| error.to_string()));
        Some((name, preset.map_err(|fault| format!("{} cannot be read.\n{fault}", path.display()))))
    };
    paths.iter().filter_map(read).take(PRESETS_MAX).collect()
}

/// Never replaces a preset. Returns the name that it has.
pub fn save(config_dir: &Path, name: &str, rules: &Rules) -> Result<String, String> {
    let name = crate::disk::file_stem::<20>(name)?;
    let stem = name.to_uppercase();
    let saved = load(config_dir);
    if Preset::named(&name).is_some() || saved.iter().any(|(other, _)| other.to_uppercase() == stem) {
        return Err(format!("There is already a preset named \u{201c}{name}\u{201d}."));
    }
    if saved.len() >= PRESETS_MAX {
        return Err(format!("There are already {PRESETS_MAX} presets in {}.", folder(config_dir).display()));
    }
    let (path, values) =
        (folder(config_dir).join(format!("{name}.toml")), toml_edit::ser::to_string_pretty(rules).expect("plain data"));
    file::write(&path, format!("# Your own preset.\n\n{values}"))
        .map_err(|error| format!("Could not save {}: {error}", path.display()))?;
    Ok(name)
}

/// `name` is one that [`load`] gave.
pub fn delete(config_dir: &Path, name: &str) -> Result<(), String> {
    let path = folder(config_dir).join(format!("{name}.toml"));
    std::fs::remove_file(&path).map_err(|error| format!("Could not delete {}: {error}", path.display()))
}
