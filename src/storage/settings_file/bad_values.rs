//! Finds the values that the settings do not take, and says what they do take.

use super::players;
use crate::engine::rules::Rule;
use crate::net::colour::Colour;
use crate::net::protocol::LOCAL_PLAYERS_MAX;
use crate::storage::file::line_at;
use crate::storage::{Binding, Control};
use crate::storage::{SavedData, Settings};
use crate::text::{self, Name};
use serde::Deserialize;
use serde_json::{Value, json};
use std::fmt;
use toml_edit::{Document, DocumentMut, Item};

/// The way to one value in the file, such as `more_players`, the second, `keys`, `left`.
#[derive(Clone, Debug, Default)]
pub struct KeyPath(Vec<Step>);

#[derive(Clone, Debug)]
enum Step {
    Key(String),
    Index(usize),
}

/// The smallest parts of the file without which it can be read, with those of a list in their order.
pub fn find(text: &str) -> Result<Vec<KeyPath>, String> {
    let whole: Value = toml_edit::de::from_str(text).map_err(|error| error.message().to_owned())?;
    let mut bad = Vec::new();
    collect(&KeyPath::default(), &whole, &mut bad);
    Ok(bad)
}

fn collect(path: &KeyPath, value: &Value, bad: &mut Vec<KeyPath>) {
    if path.takes(value.clone()) {
        return;
    }
    match value {
        Value::Object(table) if path.takes(json!({})) => {
            for (key, inner) in table {
                collect(&path.then(Step::Key(key.clone())), inner, bad);
            }
        }
        Value::Array(list) if path.takes(json!([])) => {
            for (index, inner) in list.iter().enumerate() {
                let path = path.then(Step::Index(index));
                if path.is_surplus_player() { bad.push(path) } else { collect(&path, inner, bad) }
            }
        }
        _ => bad.push(path.clone()),
    }
}

impl KeyPath {
    pub fn of_binding(slot: usize, control: Control) -> KeyPath {
        let player = match slot.checked_sub(1) {
            Some(index) => KeyPath(vec![Step::Key(players::KEY.into()), Step::Index(index)]),
            None => KeyPath::default(),
        };
        player.then(Step::Key("keys".into())).then(Step::Key(control.name_in_file().into()))
    }

    fn then(&self, step: Step) -> KeyPath {
        KeyPath(self.0.iter().cloned().chain([step]).collect())
    }

    fn keys(&self) -> Vec<&str> {
        self.0.iter().filter_map(|step| if let Step::Key(key) = step { Some(key.as_str()) } else { None }).collect()
    }

    fn is_surplus_player(&self) -> bool {
        matches!(&self.0[..], [Step::Key(key), Step::Index(index)] if key == players::KEY && index + 1 >= LOCAL_PLAYERS_MAX)
    }

    /// Whether a file that holds only `value`, at this path, can be read.
    fn takes(&self, value: Value) -> bool {
        let file = self.0.iter().rev().fold(value, |inner, step| match step {
            Step::Key(key) => json!({ key: inner }),
            Step::Index(_) => json!([inner]),
        });
        // serde would also take a list in place of a table, as its values in order.
        let is_list_for_table = |value: &Value| value.is_array() || value.get("keys").is_some_and(Value::is_array);
        let mut players = file.get(players::KEY).and_then(Value::as_array).into_iter().flatten();
        !is_list_for_table(&file) && !players.any(is_list_for_table) && SavedData::deserialize(file).is_ok()
    }

    pub fn line_in(&self, document: &Document<String>) -> usize {
        let mut item = document.as_item();
        let mut offset = 0;
        for step in &self.0 {
            let inner = match step {
                Step::Key(key) => item.get(key),
                Step::Index(index) => item.get(index),
            };
            let Some(inner) = inner else { break };
            offset = inner.span().map_or(offset, |span| span.start);
            item = inner;
        }
        line_at(document.raw(), offset)
    }

    pub fn remove_from(&self, document: &mut DocumentMut) {
        let Some((last, steps)) = self.0.split_last() else { return };
        let mut parent = document.as_item_mut();
        for step in steps {
            parent = match step {
                Step::Key(key) => &mut parent[key],
                Step::Index(index) => &mut parent[index],
            };
        }
        match (last, parent) {
            (Step::Index(index), Item::ArrayOfTables(tables)) => _ = tables.remove(*index),
            (Step::Index(index), list) => _ = list.as_array_mut().map(|list| list.remove(*index)),
            (Step::Key(key), table) => _ = table.as_table_like_mut().map(|table| table.remove(key)),
        }
    }

    /// The values that are allowed here, in a player's words.
    pub fn allowed_values(&self) -> String {
        if self.is_surplus_player() {
            return format!("left out, since one computer takes at most {LOCAL_PLAYERS_MAX} players");
        }
        let defaults = Settings::default();
        let within =
            |range: std::ops::RangeInclusive<u8>| format!("a whole number from {} to {}", range.start(), range.end());
        let name = format!("1 to {} characters in quotes", Name::CHARS_MAX);
        let keys = self.keys();
        let is_list_entry = matches!(self.0.last(), Some(Step::Index(_)));
        match keys.strip_prefix(&[players::KEY]).unwrap_or(&keys) {
            [] => "a table that begins with [[more_players]]".into(),
            ["format"] => Settings::FORMAT.to_string(),
            ["nickname"] | ["key_labels", _] => name,
            ["colour"] => format!("a colour in quotes, such as \"#29a4fc\" or one of {}", Colour::NAMES.join(", ")),
            ["port"] => format!("a whole number from 1 to {}", u16::MAX),
            ["volume_percent"] => within(defaults.volume_percent.range()),
            ["ui_scale_percent"] => within(defaults.ui_scale_percent.range()),
            ["chase_zoom_percent"] => within(defaults.chase_zoom_percent.range()),
            ["keys", _] => Binding::ALLOWED.into(),
            ["rules", key] if let Some(rule) = Rule::keyed(key) => rule.kind.to_string(),
            ["recent_addresses"] if is_list_entry => "an address in quotes, such as \"192.168.1.20\"".into(),
            ["maps"] if is_list_entry => format!("a map's name of {name}"),
            ["recent_addresses" | "maps"] => "a list such as [\"one\", \"two\"]".into(),
            ["training_best_s" | "best_lap_s", _] => "a number of seconds".into(),
            ["known_servers" | "login_servers", _] => "a server's key in quotes".into(),
            _ if self.takes(json!(true)) => "true or false".into(),
            _ => format!("a table that begins with [{}]", keys.join(".")),
        }
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Step::Index(index)) = self.0.last() {
            write!(f, "entry {} of ", index + 1)?;
        }
        f.write_str(&text::quote::<80>(&self.keys().join(".")))
    }
}
