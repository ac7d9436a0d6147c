//! The file of `serve --config`. settings/server.toml is the example.

use crate::engine::bots::Level;
use crate::engine::rules::Rules;
use crate::net::protocol::Password;
use crate::net::room::{FillerBots, RoomConfig, RoomKind};
use crate::net::server::Limits;
use crate::storage::file;
use crate::text::{ChatLine, Name};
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
            name: Name::new(crate::TITLE).expect("it is a name"),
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
        let text = file::read(path).map_err(|error| format!("{} cannot be read: {error}", path.display()))?;
        toml_edit::de::from_str(&text).map_err(|error| {
            format!("{} cannot be read: {}", path.display(), super::server_lists::locate(&text, &error))
        })
    }

    pub fn plans(
        &self,
        (default_preset, default_maps): (&str, &[Name]),
        rules_of: impl Fn(&str) -> Result<Rules, String>,
    ) -> Result<Vec<RoomConfig>, String> {
        let only = [RoomEntry {
            name: Name::new("Open room").expect("it is a name"),
            preset: None,
            maps: None,
            fill_with_bots_to: None,
            bot_level: None,
            password: None,
        }];
        let mut plans: Vec<RoomConfig> = Vec::new();
        for RoomEntry { name, preset, maps, fill_with_bots_to, bot_level, password } in
            if self.rooms.is_empty() { &only } else { &self.rooms[..] }
        {
            let rules = rules_of(preset.as_deref().unwrap_or(default_preset))?;
            let fault = |cause: &dyn std::fmt::Display| format!("The room \u{201c}{name}\u{201d}: {cause}");
            rules
                .check(fill_with_bots_to.unwrap_or(0).max(2).into())
                .map_err(|cause| fault(&crate::wording::unplayable(&cause)))?;
            if fill_with_bots_to.is_some_and(|players| u32::from(players) > rules.player_limit) {
                return Err(fault(&format!("fill_with_bots_to is above the player limit of {}.", rules.player_limit)));
            }
            if plans.iter().any(|plan| plan.name.reads_like(name)) {
                return Err(fault(&"another room has that name."));
            }
            let filler_bots = fill_with_bots_to
                .map(|player_count| FillerBots { player_count, level: bot_level.unwrap_or(Level::Normal) });
            plans.push(RoomConfig {
                password: password.clone(),
                filler_bots,
                maps: maps.as_deref().unwrap_or(default_maps).to_vec(),
                ..RoomConfig::new(name.clone(), RoomKind::Open, rules)
            });
        }
        if plans.len() > self.limits.rooms.into() {
            Err("There are more rooms than limits.rooms allows.".into())
        } else {
            Ok(plans)
        }
    }
}

fn read_greeting<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<ChatLine>, D::Error> {
    let text = String::deserialize(deserializer)?;
    (!text.trim().is_empty()).then(|| ChatLine::new(&text)).transpose().map_err(de::Error::custom)
}

/// serde's own complaint would repeat the value.
fn read_password<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Password>, D::Error> {
    Password::deserialize(deserializer)
        .map(Some)
        .or(Err(de::Error::custom("a password is 1 to 128 characters in quotes")))
}

fn read_level<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Level>, D::Error> {
    let word = String::deserialize(deserializer)?;
    let level = Level::ALL.into_iter().find(|level| format!("{level:?}").eq_ignore_ascii_case(word.trim()));
    level.map(Some).ok_or_else(|| de::Error::custom("expected \"easy\", \"normal\" or \"hard\""))
}
