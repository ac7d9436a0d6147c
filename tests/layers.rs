//! Checks that imports between folders run one way, in the order that docs/architecture.md gives.

use std::fs;
use std::path::{Path, PathBuf};

/// Each folder may import only from those before it.
const TOP_FOLDERS: &[&str] = &["engine", "map", "net", "replay", "wording", "storage", "ui", "render", "app", "cli"];
const ENGINE_FOLDERS: &[&str] = &["core", "rules", "simulation", "modes"];
const NET_FOLDERS: &[&str] = &["protocol", "room", "server", "client", "discovery", "transport"];
const REPLAY_FOLDERS: &[&str] = &["format", "playback", "record"];
const RENDER_FOLDERS: &[&str] = &["paint", "chase", "frame", "hud", "modes", "field", "menu", "export"];

fn source_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(source_files(&path));
        } else {
            files.push(path);
        }
    }
    files
}

/// The lines in `parent`'s folders that name a later folder. `module_path` is how the code refers to `parent`.
fn upward_imports(parent: &str, module_path: &str, order: &[&str]) -> Vec<String> {
    let parent = Path::new(env!("CARGO_MANIFEST_DIR")).join(parent);
    let mut found = Vec::new();
    for (index, folder) in order.iter().enumerate() {
        let forbidden: Vec<String> =
            order[index + 1..].iter().map(|later| format!("{module_path}::{later}::")).collect();
        for file in source_files(&parent.join(folder)) {
            for line in fs::read_to_string(&file).unwrap().lines() {
                let code = line.split("//").next().unwrap_or_default().replace(';', "::");
                if forbidden.iter().any(|path| code.contains(path)) {
                    found.push(format!("{}: {}", file.display(), line.trim()));
                }
            }
        }
    }
    found
}

#[test]
fn no_folder_imports_from_a_later_one() {
    let mut found = upward_imports("src", "crate", TOP_FOLDERS);
    found.extend(upward_imports("src/engine", "crate::engine", ENGINE_FOLDERS));
    found.extend(upward_imports("src/net", "crate::net", NET_FOLDERS));
    found.extend(upward_imports("src/replay", "crate::replay", REPLAY_FOLDERS));
    found.extend(upward_imports("src/render", "crate::render", RENDER_FOLDERS));
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn an_import_against_the_order_is_found() {
    assert!(!upward_imports("src", "crate", &["app", "engine"]).is_empty());
}
