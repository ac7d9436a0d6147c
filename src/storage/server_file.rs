//! The file of `serve --config`. settings/server.toml is the example.

use super::file;
use crate::engine::bots::Level;
use crate::engine::rules::Rules;
use crate::net::protocol::Password;
use crate::net::room::{FillerBots, RoomConfig, RoomKind};
use crate::net::server::Limits;
use crate::text::{ChatLine, Name};
use crate::wording;
use serde::{Deserialize, Deserializer, de};
use std::path::Path;

/// A mistyped key is an error, since it might have been meant to keep guests out.
#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ServerFile {
    pub name: Name,
    #[serde(deserialize_with = "read_greeting")]
    pub greeting: Option<ChatLine>,
    pub announce: bool,
    pub open_to_internet: bool,
    pub guests_may_join: bool,
    pub guests_may_create_rooms: bool,
    pub limits: Limits,
    rooms: Vec<RoomEntry>,
}

/// What a room plays if its entry does not say.
#[derive(Clone, Copy)]
pub struct RoomDefaults<'a> {
    pub preset: &'a str,
    pub maps: &'a [Name],
}

/// One `[[rooms]]` table.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct RoomEntry {
    name: Name,
    preset: Option<String>,
    maps: Option<Vec<Name>>,
    fill_with_bots_to: Option<u8>,
    #[serde(default, deserialize_with = "read_level")]
    bot_level: Option<Level>,
    #[serde(default, deserialize_with = "read_password")]
    password: Option<Password>,
}

impl Default for ServerFile {
    fn default() -> ServerFile {
        ServerFile {
            name: Name::new(crate::TITLE).expect("the game's title is a valid name"),
            greeting: None,
            announce: true,
            open_to_internet: false,
            guests_may_join: true,
            guests_may_create_rooms: true,
            limits: Limits::default(),
            rooms: Vec::new(),
        }
    }
}

impl ServerFile {
    pub fn load(path: &Path) -> Result<ServerFile, String> {
        let unreadable = |cause: String| format!("{} cannot be read: {cause}", path.display());
        let text = file::read(path).map_err(|error| unreadable(error.to_string()))?;
        file::parse_without_quoting(&text).map_err(unreadable)
    }

    /// The rooms that the server opens. A file that lists none gets one, named "Open room".
    /// `rules_of` looks up a preset by its name.
    pub fn room_configs(
        &self,
        defaults: RoomDefaults,
        rules_of: impl Fn(&str) -> Result<Rules, String>,
    ) -> Result<Vec<RoomConfig>, String> {
        let open_room = [RoomEntry::open_room()];
        let entries = if self.rooms.is_empty() { &open_room } else { &self.rooms[..] };
        let mut configs: Vec<RoomConfig> = Vec::new();
        for entry in entries {
            let rules = rules_of(entry.preset.as_deref().unwrap_or(defaults.preset))?;
            let fault = |cause: String| format!("The room \u{201c}{}\u{201d}: {cause}", entry.name);
            entry.check(&rules).map_err(fault)?;
            if configs.iter().any(|config| config.name.reads_like(&entry.name)) {
                return Err(fault("another room has that name.".into()));
            }
            configs.push(entry.to_config(rules, defaults.maps));
        }
        if configs.len() > self.limits.rooms.into() {
            return Err("There are more rooms than limits.rooms allows.".into());
        }
        Ok(configs)
    }
}

impl RoomEntry {
    fn open_room() -> RoomEntry {
        RoomEntry {
            name: Name::new("Open room").expect("it is a valid name"),
            preset: None,
            maps: None,
            fill_with_bots_to: None,
            bot_level: None,
            password: None,
        }
    }

    /// Checks that this room's bots can play by `rules`.
    fn check(&self, rules: &Rules) -> Result<(), String> {
        let filled_to = self.fill_with_bots_to.unwrap_or(0);
        rules.check(filled_to.max(2).into()).map_err(|cause| wording::unplayable(&cause))?;
        if u32::from(filled_to) > rules.player_limit {
            return Err(format!("fill_with_bots_to is above the player limit of {}.", rules.player_limit));
        }
        Ok(())
    }

    fn to_config(&self, rules: Rules, default_maps: &[Name]) -> RoomConfig {
        let level = self.bot_level.unwrap_or(Level::Normal);
        RoomConfig {
            password: self.password.clone(),
            filler_bots: self.fill_with_bots_to.map(|player_count| FillerBots { player_count, level }),
            maps: self.maps.as_deref().unwrap_or(default_maps).to_vec(),
            ..RoomConfig::new(self.name.clone(), RoomKind::Open, rules)
        }
    }
}

/// An empty greeting counts as none.
fn read_greeting<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<ChatLine>, D::Error> {
    let text = String::deserialize(deserializer)?;
    if text.trim().is_empty() {
        return Ok(None);
    }
    ChatLine::new(&text).map(Some).map_err(de::Error::custom)
}

/// The error is our own, because serde's would repeat the password.
fn read_password<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Password>, D::Error> {
    match Password::deserialize(deserializer) {
        Ok(password) => Ok(Some(password)),
        Err(_) => Err(de::Error::custom("a password is 1 to 128 characters in quotes")),
    }
}

fn read_level<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Level>, D::Error> {
    let word = String::deserialize(deserializer)?;
    let level = Level::ALL.into_iter().find(|level| format!("{level:?}").eq_ignore_ascii_case(word.trim()));
    level.map(Some).ok_or_else(|| de::Error::custom("expected \"easy\", \"normal\" or \"hard\""))
}
