//! The text of settings.toml. One bad value does not affect the others, and saving changes only what the
//! player changed.

mod bad_values;
mod masked_lines;
mod players;

use super::{SavedData, Settings, file};
use crate::storage::{Binding, Control, KeyMap};
use bad_values::KeyPath;
use masked_lines::MaskedLines;
use toml_edit::{Document, DocumentMut};

/// At most this many of a file's faults are reported.
const FAULTS_LISTED_MAX: usize = 32;

/// settings.toml as it was read.
pub struct SettingsFile {
    /// The file's good values, and the defaults for the rest.
    pub data: SavedData,
    /// What is wrong with single values, each as a sentence that begins with its line.
    pub faults: Vec<String>,
    /// The whole file, bad values included.
    document: DocumentMut,
    masked_lines: MaskedLines,
}

impl SettingsFile {
    /// Fails only if the file's structure is broken, or it is from a later version.
    pub fn parse(text: &str) -> Result<SettingsFile, String> {
        let (parsed, masked_lines) = MaskedLines::parse_around(text)?;
        if parsed.get("format").and_then(|format| format.as_integer()) > Some(Settings::FORMAT.into()) {
            return Err("It is from a later version of the game.".into());
        }

        let mut faults: Vec<(usize, String)> = masked_lines.ignored().collect();
        let document = parsed.clone().into_mut();
        let mut good_values = document.clone();
        let bad_paths = bad_values::find(parsed.raw())?;
        for path in bad_paths.iter().take(FAULTS_LISTED_MAX) {
            faults.push((path.line_in(&parsed), format!("{path} must be {}.", path.allowed_values())));
        }
        // The last is removed first, so that the indices of the others in its list stay valid.
        for path in bad_paths.iter().rev() {
            path.remove_from(&mut good_values);
        }

        let mut data: SavedData =
            toml_edit::de::from_document(good_values.clone()).map_err(|error| error.message().to_owned())?;
        unbind_default_keys_in_use(&mut data.settings, &good_values);
        faults.extend(key_clashes(&data.settings, &parsed));
        faults.sort();
        faults.truncate(FAULTS_LISTED_MAX);
        let faults = faults.into_iter().map(|(line, fault)| format!("Line {line}: {fault}")).collect();
        Ok(SettingsFile { data, faults, document, masked_lines })
    }

    pub fn has_nickname(&self) -> bool {
        self.document.contains_key("nickname")
    }

    /// The keys that this version does not know, as dotted paths.
    pub fn unknown_keys(&self) -> Vec<String> {
        file::unknown_keys(self.document.as_table(), document_of(&self.data).as_table())
    }

    /// The file's text with the changes from `before` to `after` made in it. Comments, unknown keys,
    /// bad values and what another running copy has saved since `before` all stay.
    pub fn with_changes(mut self, before: &SavedData, after: &SavedData) -> String {
        let mut wanted = after.clone();
        wanted.add_changes_from(&self.data, before);
        let mut old = document_of(before);
        let mut new = document_of(&wanted);
        // A nickname that was drawn at random is saved, so that it stays.
        if !self.has_nickname() {
            old.remove("nickname");
        }
        // Once any keys change, the first player's are written in full, and no default comes into it.
        let key_maps = |settings: &Settings| Vec::from_iter(settings.players().into_iter().map(|player| player.keys));
        if key_maps(&before.settings) != key_maps(&after.settings) {
            for control in Control::ALL.into_iter().filter(|&control| !lists_key(&self.document, control)) {
                old["keys"][control.name_in_file()] = toml_edit::Item::None;
            }
        }
        old.remove(players::KEY);
        new.remove(players::KEY);
        file::merge(self.document.as_table_mut(), Some(old.as_table()), new.as_table());
        players::merge(&mut self.document, &self.data.settings, &before.settings, &after.settings);
        self.masked_lines.restore(self.document.to_string())
    }
}

fn document_of(data: &SavedData) -> DocumentMut {
    data.to_toml().parse().expect("it was just written")
}

/// Whether the file gives the first player a key for `control`.
fn lists_key(document: &DocumentMut, control: Control) -> bool {
    document.get("keys").and_then(|keys| keys.get(control.name_in_file())).is_some()
}

/// The first player has a default for keys that the file leaves out, but not one that the file gives another use.
fn unbind_default_keys_in_use(settings: &mut Settings, document: &DocumentMut) {
    let mut players = settings.players();
    let left_out: Vec<Control> = Control::ALL.into_iter().filter(|&control| !lists_key(document, control)).collect();
    let mut listed: Vec<KeyMap> = players.iter().map(|player| player.keys).collect();
    for &control in &left_out {
        listed[0].set(control, Binding::None);
    }
    for control in left_out {
        if listed.iter().any(|keys| keys.control_of(players[0].keys.get(control)).is_some()) {
            players[0].keys.set(control, Binding::None);
        }
    }
    settings.set_players(players);
}

/// Each use of a key after its first, with its line.
fn key_clashes(settings: &Settings, parsed: &Document<String>) -> Vec<(usize, String)> {
    let players = settings.players();
    let mut clashes = Vec::new();
    for (slot, player) in players.iter().enumerate() {
        for control in Control::ALL {
            let binding = player.keys.get(control);
            let mut uses =
                players.iter().enumerate().filter_map(|(slot, owner)| Some((slot, owner.keys.control_of(binding)?)));
            if let Some((first_slot, first_control)) = uses.next().filter(|&first| first != (slot, control)) {
                let words = format!(
                    "{binding} is the {} key of {}, and also the {} key of {}.",
                    control.name_in_file(),
                    player.nickname,
                    first_control.name_in_file(),
                    players[first_slot].nickname
                );
                clashes.push((KeyPath::of_binding(slot, control).line_in(parsed), words));
            }
        }
    }
    clashes
}
